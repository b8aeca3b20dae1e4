package io.github.tezling.conditional;

import java.util.Collections;
import java.util.Map;

/** A group's decision, with the figures at that moment. */
public final class Choice {
  /** Comes before the branch in a control task's event, and in the record. */
  static final String PREFIX = "branch=";

  public final String branch;
  public final Map<String, Figures> upstreams;

  Choice(String branch, Map<String, Figures> upstreams) {
    this.branch = branch;
    this.upstreams = Collections.unmodifiableMap(upstreams);
  }

  @Override
  public String toString() {
    StringBuilder text = new StringBuilder(branch);
    upstreams.forEach((name, figures) -> text.append("; " + name + " wrote " + figures));
    return text.toString();
  }
}
