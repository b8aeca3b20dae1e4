package io.github.tezling.conditional;

import java.util.Map;

/** A virtual control vertex's logic. It runs in the AM, and needs a public constructor without parameters. */
public interface Chooser {
  /**
   * Is asked whenever the figures may have changed, from one thread at a time, until it answers.
   *
   * @param upstreams the figures of each measured vertex, by its name
   * @param argument what the client gave with the class
   * @return a branch, or null to wait. Null fails the DAG once all figures are complete.
   */
  String choose(Map<String, Figures> upstreams, String argument) throws Exception;
}
