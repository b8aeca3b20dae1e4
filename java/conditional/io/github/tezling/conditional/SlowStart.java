package io.github.tezling.conditional;

import java.util.BitSet;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import org.apache.tez.runtime.api.TaskAttemptIdentifier;
import org.apache.tez.runtime.api.TaskIdentifier;

/** Follows a vertex's producers, so that its tasks do not hold containers long before they have input. */
final class SlowStart {
  // The defaults of Tez's ShuffleVertexManager.
  private static final double FIRST_TASK = 0.25;
  private static final double ALL_TASKS = 0.75;

  private final Map<String, Integer> tasks = new HashMap<>();
  private final Map<String, BitSet> finished = new HashMap<>();

  synchronized void configured(String producer, int count) {
    tasks.put(producer, count);
  }

  /** Returns -1 until the producer is configured. */
  synchronized int tasks(String producer) {
    return tasks.getOrDefault(producer, -1);
  }

  synchronized void completed(TaskAttemptIdentifier attempt) {
    TaskIdentifier task = attempt.getTaskIdentifier();
    finishedOf(task.getVertexIdentifier().getName()).set(task.getIdentifier());
  }

  /** Returns how many of the vertex's tasks should have been scheduled, going by the slowest producer. */
  synchronized int due(Set<String> producers, int all) {
    double done = 1;
    for (String producer : producers) {
      int count = tasks(producer);
      if (count < 0) {
        return 0;
      }
      if (count > 0) {
        done = Math.min(done, (double) finishedOf(producer).cardinality() / count);
      }
    }
    double share = (done - FIRST_TASK) / (ALL_TASKS - FIRST_TASK);
    return (int) Math.ceil(all * Math.max(0, Math.min(share, 1)));
  }

  private BitSet finishedOf(String producer) {
    return finished.computeIfAbsent(producer, name -> new BitSet());
  }
}
