package io.github.tezling.conditional;

import java.io.IOException;
import org.apache.tez.common.TezUtils;
import org.apache.tez.dag.api.EdgeManagerPluginContext;
import org.apache.tez.dag.api.EdgeManagerPluginOnDemand;

/**
 * A scatter-gather edge that knows its partitions while its consumer has -1 tasks, or none. Its payload is a
 * Configuration with their number under "tasks". It is public only so that Tez can construct it.
 */
public final class FixedPartitions extends EdgeManagerPluginOnDemand {
  private int partitions;

  public FixedPartitions(EdgeManagerPluginContext context) {
    super(context);
  }

  @Override
  public void initialize() throws IOException {
    partitions = Integer.parseInt(TezUtils.createConfFromUserPayload(getContext().getUserPayload()).get("tasks"));
  }

  @Override
  public void prepareForRouting() {}

  @Override
  public int getNumDestinationTaskPhysicalInputs(int consumer) {
    return getContext().getSourceVertexNumTasks();
  }

  @Override
  public int getNumSourceTaskPhysicalOutputs(int producer) {
    return partitions;
  }

  @Override
  public int getNumDestinationConsumerTasks(int producer) {
    return partitions;
  }

  @Override
  public int routeInputErrorEventToSource(int consumer, int input) {
    return input;
  }

  @Override
  public EventRouteMetadata routeDataMovementEventToDestination(int producer, int partition, int consumer) {
    return partition == consumer ? EventRouteMetadata.create(1, new int[] {producer}) : null;
  }

  @Override
  public CompositeEventRouteMetadata routeCompositeDataMovementEventToDestination(int producer, int consumer) {
    return CompositeEventRouteMetadata.create(1, producer, consumer);
  }

  @Override
  public EventRouteMetadata routeInputSourceTaskFailedEventToDestination(int producer, int consumer) {
    return EventRouteMetadata.create(1, new int[] {producer});
  }
}
