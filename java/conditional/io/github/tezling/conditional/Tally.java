package io.github.tezling.conditional;

import java.util.HashMap;
import java.util.Map;
import org.apache.tez.runtime.api.TaskAttemptIdentifier;

/** Sums one upstream vertex's output. Each task counts once, with its latest attempt. */
final class Tally {
  private final Map<Integer, Report> reports = new HashMap<>();
  private long bytes;
  private long records;
  private long leastBytes;
  private long leastRecords;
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

  void expect(int taskCount) {
    tasks = taskCount;
  }

  /**
   * Only the vertex's success tells of tasks that never started the output, for they send nothing. It can overtake
   * a Java task's last report, so the AM's own totals stand in for reports that are missing.
   */
  void succeed(int taskCount, long totalBytes, long totalRecords) {
    tasks = taskCount;
    succeeded = true;
    leastBytes = totalBytes;
    leastRecords = totalRecords;
  }

  Figures figures() {
    if (succeeded && reports.size() < tasks) {
      return new Figures(Math.max(bytes, leastBytes), Math.max(records, leastRecords), tasks, tasks, true);
    }
    int finished = succeeded ? tasks : reports.size();
    return new Figures(bytes, records, finished, tasks, finished == tasks);
  }
}
