package io.github.tezling.hive;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Says where the vertices of a query run. */
final class Verdict {
  /** A line names so many vertices. Hive's own log has all. */
  private static final int MAX_NAMED = 5;

  /** For each DAG, its vertices with their obstacles. That of a native one is null. */
  final List<Map<String, Refusal>> dags = new ArrayList<>();

  /** Returns a line such as "7 of 8 vertices native; Map 3 stays on the JVM: the function my_udf has no twin". */
  String describe() {
    List<String> staying = new ArrayList<>();
    int all = 0;
    for (Map<String, Refusal> dag : dags) {
      all += dag.size();
      dag.forEach((vertex, refusal) -> {
        if (refusal != null) {
          staying.add(vertex + " stays on the JVM: " + refusal.getMessage());
        }
      });
    }
    StringBuilder line = new StringBuilder().append(all - staying.size()).append(" of ").append(all).append(" vertices native");
    staying.stream().limit(MAX_NAMED).forEach(vertex -> line.append("; ").append(vertex));
    if (staying.size() > MAX_NAMED) {
      line.append("; ").append(staying.size() - MAX_NAMED).append(" more stay on the JVM");
    }
    return line.toString().replaceAll("\\p{Cntrl}", " ");
  }
}
