package io.github.tezling.conditional;

import java.util.HashMap;
import java.util.Map;
import org.apache.tez.runtime.api.TaskAttemptIdentifier;

/** Sums one upstream vertex's output. Each task counts once, with its latest attempt. */
final class Tally {
  private final Map<Integer, Report> reports = new HashMap<>();
  private long bytes;
  private long records;
  private int tasks = -1;
  private boolean succeeded;

  private static final class Report {
    int attempt;
    long bytes;
    long records;
  }

  void count(TaskAttemptIdentifier attempt, long newBytes, long newRecords) {
    Report report = reports.computeIfAbsent(attempt.getTaskIdentifier().getIdentifier(), task -> new Report());
    if (attempt.getIdentifier() < report.attempt) {
      return;
    }
    bytes += newBytes - report.bytes;
    records += newRecords - report.records;
    report.attempt = attempt.getIdentifier();
    report.bytes = newBytes;
    report.records = newRecords;
  }

  /** Only the vertex's success tells of tasks that never started the output, for they send nothing. */
  void update(int taskCount, boolean vertexSucceeded) {
    tasks = taskCount;
    succeeded |= vertexSucceeded;
  }

  Figures figures() {
    int finished = succeeded ? tasks : reports.size();
    return new Figures(bytes, records, finished, tasks, finished == tasks);
  }
}
