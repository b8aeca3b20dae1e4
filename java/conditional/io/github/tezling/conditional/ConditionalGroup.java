package io.github.tezling.conditional;

import java.io.IOException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.tez.common.TezUtils;
import org.apache.tez.dag.api.DAG;
import org.apache.tez.dag.api.Edge;
import org.apache.tez.dag.api.EdgeManagerPluginDescriptor;
import org.apache.tez.dag.api.EdgeProperty;
import org.apache.tez.dag.api.EdgeProperty.DataMovementType;
import org.apache.tez.dag.api.ProcessorDescriptor;
import org.apache.tez.dag.api.UserPayload;
import org.apache.tez.dag.api.Vertex;
import org.apache.tez.dag.api.VertexManagerPluginDescriptor;
import org.apache.tez.runtime.library.processor.SleepProcessor;

/** Builds a conditional group for a Java client. Each submission of a DAG needs a new one. */
public final class ConditionalGroup {
  private final String name;
  private final Path record;
  private final Configuration spec = new Configuration(false);
  private final List<List<Vertex>> branches = new ArrayList<>();
  private final Map<Vertex, Integer> tasks = new LinkedHashMap<>();
  private final Set<String> measured = new HashSet<>();
  private int cases;
  private Vertex control;

  /**
   * @param name that of the control vertex
   * @param stagingDir a qualified directory that the AM can write to, such as tez.staging-dir
   */
  public ConditionalGroup(String name, Path stagingDir) {
    this.name = name;
    record = new Path(stagingDir, "choice-" + UUID.randomUUID());
    spec.set("control", name);
    spec.set("record", record.toString());
  }

  /** Starts a branch, which is named as this vertex. A parallelism of -1 needs a source or a one-to-one edge. */
  public Vertex branch(String vertex, ProcessorDescriptor processor, int parallelism) {
    branches.add(new ArrayList<>());
    return extend(vertex, processor, parallelism);
  }

  /** Adds a vertex to the latest branch. */
  public Vertex extend(String vertex, ProcessorDescriptor processor, int parallelism) {
    if (branches.isEmpty()) {
      throw new IllegalStateException("the group " + name + " has no branch for " + vertex);
    }
    List<Vertex> branch = branches.get(branches.size() - 1);
    spec.set("branch." + (branches.size() - 1) + "." + branch.size(), vertex);
    Vertex added = Vertex.create(vertex, processor, -1);
    branch.add(added);
    tasks.put(added, parallelism);
    return added;
  }

  /** Makes an edge to a vertex of the group. A vertex from outside is measured on the first of its edges. */
  public Edge edge(Vertex from, Vertex to, EdgeProperty property) throws IOException {
    if (!tasks.containsKey(to)) {
      throw new IllegalArgumentException(to.getName() + " is not in the group " + name);
    }
    if (tasks.containsKey(from) && branches.stream().noneMatch(branch -> branch.contains(from) && branch.contains(to))) {
      throw new IllegalArgumentException(from.getName() + " can feed only its own branch of " + name + ", not " + to.getName());
    }
    if (!tasks.containsKey(from) && measured.add(from.getName())) {
      spec.set("upstream." + (measured.size() - 1), from.getName());
      spec.set("meter." + (measured.size() - 1), to.getName());
    }
    if (property.getDataMovementType() != DataMovementType.SCATTER_GATHER) {
      return Edge.create(from, to, property);
    }
    if (tasks.get(to) < 1) {
      throw new IllegalArgumentException(to.getName() + " reads partitions, so it needs a fixed parallelism");
    }
    EdgeManagerPluginDescriptor manager = EdgeManagerPluginDescriptor.create(FixedPartitions.class.getName())
        .setUserPayload(payload(new Configuration(false), to));
    return Edge.create(from, to, EdgeProperty.create(manager, property.getDataSourceType(),
        property.getSchedulingType(), property.getEdgeSource(), property.getEdgeDestination()));
  }

  /** Adds a case to the rule. */
  public ConditionalGroup whenBytesBelow(Vertex upstream, long bytes, Vertex branch) {
    spec.set("limit." + cases + ".0", bytes + " bytes " + upstream.getName());
    return otherwise(branch);
  }

  /** Adds a case to the rule. */
  public ConditionalGroup whenRecordsBelow(Vertex upstream, long records, Vertex branch) {
    spec.set("limit." + cases + ".0", records + " records " + upstream.getName());
    return otherwise(branch);
  }

  /** Ends the rule with a case that always holds. */
  public ConditionalGroup otherwise(Vertex branch) {
    spec.set("case." + cases++, branch.getName());
    return this;
  }

  /** Leaves the choice to a class, which the AM must have among its jars. */
  public ConditionalGroup byClass(Class<? extends Chooser> chooser, String argument) {
    spec.set("class", chooser.getName());
    spec.set("argument", argument);
    return this;
  }

  /** Leaves the choice to a task, whose processor uses {@link ControlTask}. Returns the control vertex. */
  public Vertex byTask(ProcessorDescriptor processor) {
    control = Vertex.create(name, processor, -1);
    tasks.put(control, 1);
    return control;
  }

  /** Adds the group's vertices to a DAG. Their sources and edges are made before this call, and the edges added after it. */
  public void addTo(DAG dag) throws IOException {
    if (branches.isEmpty() || (control == null ? 0 : 1) + (cases == 0 ? 0 : 1) + (spec.getRaw("class") == null ? 0 : 1) != 1) {
      throw new IllegalStateException("the group " + name + " needs branches, and one of a rule, a class and a task");
    }
    if (control == null) {
      byTask(ProcessorDescriptor.create(SleepProcessor.class.getName())); // Tez wants a name; it never runs
    }
    for (Vertex vertex : tasks.keySet()) {
      Class<?> manager = vertex == control ? ControlManager.class : BranchManager.class;
      Configuration own = new Configuration(spec);
      own.setBoolean("splits", vertex.getDataSources().stream().anyMatch(source -> source.getInputInitializerDescriptor() != null));
      dag.addVertex(vertex.setVertexManagerPlugin(
          VertexManagerPluginDescriptor.create(manager.getName()).setUserPayload(payload(own, vertex))));
    }
  }

  /** Returns the choice, or null if there is none yet. */
  public Choice choice(Configuration conf) throws IOException {
    return new ChoiceFile(record, conf).read();
  }

  private UserPayload payload(Configuration conf, Vertex vertex) throws IOException {
    conf.setInt("tasks", tasks.get(vertex));
    return TezUtils.createUserPayloadFromConf(conf);
  }
}
