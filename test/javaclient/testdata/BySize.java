import io.github.tezling.conditional.Chooser;
import io.github.tezling.conditional.ConditionalGroup;
import io.github.tezling.conditional.ControlTask;
import io.github.tezling.conditional.Figures;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.NullWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.mapreduce.lib.input.TextInputFormat;
import org.apache.hadoop.mapreduce.lib.output.TextOutputFormat;
import org.apache.hadoop.util.GenericOptionsParser;
import org.apache.hadoop.yarn.api.records.LocalResource;
import org.apache.hadoop.yarn.api.records.LocalResourceType;
import org.apache.hadoop.yarn.api.records.LocalResourceVisibility;
import org.apache.hadoop.yarn.api.records.URL;
import org.apache.tez.client.TezClient;
import org.apache.tez.dag.api.DAG;
import org.apache.tez.dag.api.Edge;
import org.apache.tez.dag.api.EdgeProperty;
import org.apache.tez.dag.api.ProcessorDescriptor;
import org.apache.tez.dag.api.TezConfiguration;
import org.apache.tez.dag.api.Vertex;
import org.apache.tez.dag.api.client.DAGStatus;
import org.apache.tez.mapreduce.input.MRInput;
import org.apache.tez.mapreduce.output.MROutput;
import org.apache.tez.mapreduce.processor.SimpleMRProcessor;
import org.apache.tez.runtime.api.Event;
import org.apache.tez.runtime.api.LogicalInput;
import org.apache.tez.runtime.api.LogicalOutput;
import org.apache.tez.runtime.api.ProcessorContext;
import org.apache.tez.runtime.api.events.CustomProcessorEvent;
import org.apache.tez.runtime.library.api.KeyValueReader;
import org.apache.tez.runtime.library.api.KeyValueWriter;
import org.apache.tez.runtime.library.conf.UnorderedKVEdgeConfig;
import org.apache.tez.runtime.library.conf.UnorderedPartitionedKVEdgeConfig;
import org.apache.tez.runtime.library.partitioner.HashPartitioner;
import org.apache.tez.runtime.library.processor.SimpleProcessor;

/**
 * Copies DIR/in in one session, once for each LOGIC: in one task and together with DIR/extra if it has few lines, and
 * else in two tasks. A LOGIC is "rule", "task", or the argument of {@link ByLines}.
 *
 * <p>Arguments: DIR LOGIC... The jars in DIR/lib go to the AM and the tasks.
 */
public final class BySize {
  /** Its argument is the number of lines that are many. */
  public static final class ByLines implements Chooser {
    @Override
    public String choose(Map<String, Figures> upstreams, String argument) {
      if (argument.equals("stray")) {
        return "Other";
      }
      if (argument.equals("silent")) {
        return null;
      }
      Figures read = upstreams.get("Read");
      if (read.records >= Long.parseLong(argument)) {
        return "Many";
      }
      return read.complete ? "Few" : null;
    }
  }

  public static final class Control extends SimpleProcessor {
    private final CompletableFuture<ControlTask> asked = new CompletableFuture<>();

    public Control(ProcessorContext context) {
      super(context);
    }

    @Override
    public void handleEvents(List<Event> events) {
      asked.complete(new ControlTask((CustomProcessorEvent) events.get(0)));
    }

    @Override
    public void run() throws Exception {
      ControlTask task = asked.get();
      getContext().sendEvents(Collections.singletonList(task.answer(new ByLines().choose(task.upstreams, "2"))));
    }
  }

  public static final class Copy extends SimpleMRProcessor {
    public Copy(ProcessorContext context) {
      super(context);
    }

    @Override
    public void run() throws Exception {
      for (LogicalInput input : getInputs().values()) {
        KeyValueReader reader = (KeyValueReader) input.getReader();
        while (reader.next()) {
          Object line = input instanceof MRInput ? reader.getCurrentValue() : reader.getCurrentKey();
          for (LogicalOutput output : getOutputs().values()) {
            ((KeyValueWriter) output.getWriter()).write(line, NullWritable.get());
          }
        }
      }
    }
  }

  public static void main(String[] all) throws Exception {
    TezConfiguration conf = new TezConfiguration();
    String[] args = new GenericOptionsParser(conf, all).getRemainingArgs();
    FileSystem files = FileSystem.get(conf);
    Path dir = files.makeQualified(new Path(args[0]));
    Map<String, LocalResource> jars = new HashMap<>();
    for (FileStatus jar : files.listStatus(new Path(dir, "lib"))) {
      jars.put(jar.getPath().getName(), LocalResource.newInstance(URL.fromPath(jar.getPath()),
          LocalResourceType.FILE, LocalResourceVisibility.APPLICATION, jar.getLen(), jar.getModificationTime()));
    }
    TezClient client = TezClient.create("BySize", conf, true);
    client.addAppMasterLocalFiles(jars);
    client.start();
    try {
      for (int i = 1; i < args.length; i++) {
        ConditionalGroup group = new ConditionalGroup("Size", dir);
        DAG dag = dag(group, args[i], conf, dir).addTaskLocalFiles(jars);
        DAGStatus status = client.submitDAG(dag).waitForCompletion();
        System.out.println(args[i] + ": " + status.getState() + ", " + group.choice(conf));
      }
    } finally {
      client.stop();
    }
  }

  private static DAG dag(ConditionalGroup group, String logic, Configuration conf, Path dir) throws Exception {
    String key = Text.class.getName();
    String value = NullWritable.class.getName();
    EdgeProperty broadcast = UnorderedKVEdgeConfig.newBuilder(key, value)
        .setFromConfiguration(conf).build().createDefaultBroadcastEdgeProperty();
    EdgeProperty partitioned = UnorderedPartitionedKVEdgeConfig.newBuilder(key, value, HashPartitioner.class.getName())
        .setFromConfiguration(conf).build().createDefaultEdgeProperty();
    ProcessorDescriptor copy = ProcessorDescriptor.create(Copy.class.getName());

    Vertex read = reading(Vertex.create("Read", copy), conf, dir + "/in");
    Vertex few = writing(group.branch("Few", copy, 1), conf, dir + "/" + logic + "/few");
    Vertex extra = reading(group.extend("Extra", copy, -1), conf, dir + "/extra");
    Vertex many = writing(group.branch("Many", copy, 2), conf, dir + "/" + logic + "/many");
    Edge[] edges = {group.edge(read, few, broadcast), group.edge(extra, few, partitioned), group.edge(read, many, partitioned)};
    if (logic.equals("rule")) {
      group.whenRecordsBelow(read, 3, few).otherwise(many);
    } else if (logic.equals("task")) {
      group.byTask(ProcessorDescriptor.create(Control.class.getName()));
    } else {
      group.byClass(ByLines.class, logic);
    }
    DAG dag = DAG.create(logic).addVertex(read);
    group.addTo(dag);
    for (Edge edge : edges) {
      dag.addEdge(edge);
    }
    return dag;
  }

  private static Vertex reading(Vertex vertex, Configuration conf, String path) {
    return vertex.addDataSource("lines", MRInput.createConfigBuilder(new Configuration(conf), TextInputFormat.class, path).build());
  }

  private static Vertex writing(Vertex vertex, Configuration conf, String path) {
    return vertex.addDataSink("copy", MROutput.createConfigBuilder(new Configuration(conf), TextOutputFormat.class, path).build());
  }
}
