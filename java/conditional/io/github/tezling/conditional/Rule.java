package io.github.tezling.conditional;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Picks the branch of the first case whose limits all hold, once further output cannot change that. */
final class Rule {
  private final List<Case> cases = new ArrayList<>();

  private static final class Case {
    String branch;
    final List<Limit> limits = new ArrayList<>();
  }

  private static final class Limit {
    final long below;
    final boolean records;
    final String upstream;

    Limit(String text) {
      String[] fields = text.split(" ", 3);
      below = Long.parseLong(fields[0]);
      records = fields[1].equals("records");
      upstream = fields[2];
    }
  }

  void add(String branch, List<String> limits) {
    Case added = new Case();
    added.branch = branch;
    limits.forEach(limit -> added.limits.add(new Limit(limit)));
    cases.add(added);
  }

  List<String> upstreams() {
    List<String> names = new ArrayList<>();
    cases.forEach(c -> c.limits.forEach(limit -> names.add(limit.upstream)));
    return names;
  }

  boolean isEmpty() {
    return cases.isEmpty();
  }

  /** Returns null while the answer is open, and the empty string if no case holds. */
  String choose(Map<String, Figures> upstreams) {
    for (Case c : cases) {
      boolean broken = false;
      boolean complete = true;
      for (Limit limit : c.limits) {
        Figures figures = upstreams.get(limit.upstream);
        broken |= (limit.records ? figures.records : figures.bytes) >= limit.below;
        complete &= figures.complete;
      }
      if (!broken) {
        return complete ? c.branch : null;
      }
    }
    return "";
  }
}
