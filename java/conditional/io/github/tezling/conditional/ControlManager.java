package io.github.tezling.conditional;

import java.io.IOException;
import java.util.Collections;
import org.apache.tez.dag.api.VertexManagerPluginContext;

/**
 * Ends a virtual control vertex when the choice is made, or runs the control task on the final figures.
 *
 * <p>It never reports the vertex as configured, for a restarted AM would then run the task without this manager,
 * and so without figures. Hence a control vertex can have no consumers.
 *
 * <p>It is public only so that Tez can construct it.
 */
public final class ControlManager extends GroupManager {
  public ControlManager(VertexManagerPluginContext context) {
    super(context);
  }

  @Override
  public void initialize() throws IOException {
    if (!getContext().getOutputVertexEdgeProperties().isEmpty()) {
      throw new IllegalArgumentException("the control vertex " + getContext().getVertexName() + " cannot have an outgoing edge");
    }
    super.initialize();
  }

  @Override
  int configure() {
    if (decision.choice() != null) {
      getContext().reconfigureVertex(0, null, null);
      return 0;
    }
    if (spec.isVirtual() || !decision.isMeasured() || hasSplits() && splits.count() < 0) {
      return -1;
    }
    if (splits.count() > 1) {
      throw new IllegalArgumentException("the control vertex " + vertex + " has one task, but its source has "
          + splits.count() + " splits; read the source in another vertex, and broadcast it");
    }
    getContext().reconfigureVertex(splits.specs(), splits.count() == 1 ? splits.locations() : null, 1);
    return 1;
  }

  /** The answer goes to a branch, because the AM could not fail a control vertex that has already succeeded. */
  @Override
  void beforeTasks() {
    getContext().sendEventToProcessor(Collections.singletonList(ControlTask.question(spec.firstBranch(), decision.figures())), 0);
  }
}
