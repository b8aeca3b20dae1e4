package io.github.tezling.conditional;

import java.util.Map;
import org.apache.tez.dag.api.EdgeProperty;
import org.apache.tez.dag.api.EdgeProperty.DataMovementType;
import org.apache.tez.dag.api.VertexManagerPluginContext;

/** Gives a vertex its tasks if its branch is chosen, and otherwise none. It is public only so that Tez can construct it. */
public final class BranchManager extends GroupManager {
  public BranchManager(VertexManagerPluginContext context) {
    super(context);
  }

  @Override
  int configure() {
    Choice choice = decision.choice();
    if (choice == null) {
      return -1;
    }
    int tasks = spec.branches.get(choice.branch).contains(vertex) ? parallelism() : 0;
    if (tasks > 0) {
      getContext().reconfigureVertex(splits.specs(), splits.locations(), tasks);
    } else if (tasks == 0) {
      getContext().reconfigureVertex(0, null, null);
      // A restarted AM takes a configured vertex from its manager, and then fails on splits that have no task.
      if (!hasSplits() || !feedsOnlySkipped(choice)) {
        getContext().doneReconfiguringVertex();
      }
    }
    return tasks;
  }

  /** Until this call, a restarted AM computes the vertex's splits again. */
  @Override
  void beforeTasks() {
    getContext().doneReconfiguringVertex();
  }

  private boolean feedsOnlySkipped(Choice choice) {
    return getContext().getOutputVertexEdgeProperties().keySet().stream()
        .allMatch(consumer -> spec.isMember(consumer) && !spec.branches.get(choice.branch).contains(consumer));
  }

  private int parallelism() {
    if (spec.tasks >= 0) {
      return spec.tasks;
    }
    if (hasSplits()) {
      return splits.count();
    }
    for (Map.Entry<String, EdgeProperty> edge : getContext().getInputVertexEdgeProperties().entrySet()) {
      if (edge.getValue().getDataMovementType() == DataMovementType.ONE_TO_ONE) {
        return sources.tasks(edge.getKey());
      }
    }
    throw new IllegalStateException("vertex " + vertex + " needs a parallelism, a source or a one-to-one edge");
  }
}
