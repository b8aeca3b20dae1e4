package io.github.tezling.conditional;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import org.apache.tez.dag.api.InputDescriptor;
import org.apache.tez.dag.api.VertexManagerPlugin;
import org.apache.tez.dag.api.VertexManagerPluginContext;
import org.apache.tez.dag.api.VertexManagerPluginContext.ScheduleTaskRequest;
import org.apache.tez.dag.api.event.VertexState;
import org.apache.tez.dag.api.event.VertexStateUpdate;
import org.apache.tez.runtime.api.Event;
import org.apache.tez.runtime.api.OutputStatistics;
import org.apache.tez.runtime.api.TaskAttemptIdentifier;
import org.apache.tez.runtime.api.events.VertexManagerEvent;
import org.apache.tez.runtime.library.shuffle.impl.ShuffleUserPayloads.VertexManagerEventPayloadProto;

/**
 * Passes what Tez tells one vertex of a group on to the group's decision. The vertex is declared with -1 tasks,
 * because one that is already running never finishes when it is reduced to none.
 */
abstract class GroupManager extends VertexManagerPlugin {
  Spec spec;
  Decision decision;
  String vertex;
  final Splits splits = new Splits();
  final SlowStart sources = new SlowStart();
  private volatile boolean initializing;
  private boolean started;
  private int tasks = -1;
  private int scheduled;

  GroupManager(VertexManagerPluginContext context) {
    super(context);
  }

  /** Gives the vertex its tasks and returns their number, or returns -1 to wait. */
  abstract int configure();

  /** Is called once, before the first task is scheduled. */
  abstract void beforeTasks();

  @Override
  public void initialize() throws IOException {
    VertexManagerPluginContext context = getContext();
    spec = new Spec(context.getUserPayload());
    vertex = context.getVertexName();
    decision = Decision.join(spec, vertex, this, context.getDAGAttemptNumber() == 1);
    context.vertexReconfigurationPlanned();
    for (String source : context.getInputVertexEdgeProperties().keySet()) {
      context.registerForVertexStateUpdates(source, EnumSet.of(VertexState.CONFIGURED, VertexState.SUCCEEDED));
    }
    // The last branch waits for an answer that is late, which leaves the first free to receive it.
    if (!spec.isVirtual() && vertex.equals(spec.lastBranch())) {
      context.registerForVertexStateUpdates(spec.control, EnumSet.of(VertexState.SUCCEEDED));
    }
    context.registerForVertexStateUpdates(vertex, EnumSet.of(VertexState.INITIALIZING));
  }

  @Override
  public void onVertexStateUpdated(VertexStateUpdate update) throws ChoiceFailure, InterruptedException {
    String other = update.getVertexName();
    if (other.equals(vertex)) {
      initializing = true;
    } else if (other.equals(spec.control)) {
      decision.controlSucceeded();
    } else if (update.getVertexState() == VertexState.CONFIGURED) {
      sources.configured(other, getContext().getVertexNumTasks(other));
    } else if (measures(other)) {
      int count = getContext().getVertexNumTasks(other);
      // Tez throws when asked for the statistics of a vertex without tasks.
      OutputStatistics totals = count == 0 ? null : getContext().getVertexStatistics(other).getOutputStatistics(vertex);
      decision.upstreamSucceeded(other, count,
          totals == null ? 0 : totals.getDataSize(), totals == null ? 0 : totals.getItemsProcessed());
    }
    advanceGroup();
  }

  @Override
  public void onVertexManagerEventReceived(VertexManagerEvent event) throws ChoiceFailure, IOException {
    TaskAttemptIdentifier attempt = event.getProducerAttemptIdentifier();
    String producer = attempt.getTaskIdentifier().getVertexIdentifier().getName();
    byte[] payload = new byte[event.getUserPayload().remaining()];
    event.getUserPayload().duplicate().get(payload);
    if (producer.equals(spec.control)) {
      String text = new String(payload, StandardCharsets.UTF_8);
      if (text.startsWith(Choice.PREFIX)) {
        decision.answer(text.substring(Choice.PREFIX.length()));
      }
    } else if (measures(producer)) {
      VertexManagerEventPayloadProto sizes = VertexManagerEventPayloadProto.parseFrom(payload);
      decision.count(producer, getContext().getVertexNumTasks(producer), attempt, sizes.getOutputSize(), sizes.getNumRecord());
    } else {
      return;
    }
    advanceGroup();
  }

  @Override
  public void onRootVertexInitialized(String input, InputDescriptor descriptor, List<Event> events) {
    getContext().addRootInputEvents(input, splits.take(input, descriptor, events));
    advance();
  }

  @Override
  public synchronized void onVertexStarted(List<TaskAttemptIdentifier> completions) {
    started = true;
    completions.forEach(sources::completed);
    advance();
  }

  @Override
  public void onSourceTaskCompleted(TaskAttemptIdentifier attempt) {
    sources.completed(attempt);
    advance();
  }

  private boolean measures(String upstream) {
    return vertex.equals(spec.meters.get(upstream));
  }

  /** Holds no lock, since it takes those of the other managers. */
  private void advanceGroup() throws ChoiceFailure {
    decision.consider();
    decision.managers.values().forEach(GroupManager::advance);
  }

  private synchronized void advance() {
    if (initializing && tasks < 0) {
      tasks = configure();
    }
    if (!started) {
      return;
    }
    int due = sources.due(getContext().getInputVertexEdgeProperties().keySet(), tasks);
    if (due <= scheduled) {
      return;
    }
    if (scheduled == 0) {
      beforeTasks();
    }
    List<ScheduleTaskRequest> requests = new ArrayList<>();
    while (scheduled < due) {
      requests.add(ScheduleTaskRequest.create(scheduled++, null));
    }
    getContext().scheduleTasks(requests);
  }

  /** Whether an initializer will count the vertex's splits. */
  boolean hasSplits() {
    Set<String> names = getContext().getVertexInputNames();
    return spec.splits && names != null && !names.isEmpty();
  }
}
