package io.github.tezling.conditional;

import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.hadoop.conf.Configuration;
import org.apache.tez.common.TezUtils;
import org.apache.tez.dag.api.UserPayload;

/**
 * A manager's payload: a Configuration with these keys, in which i and j count from 0.
 *
 * <pre>
 * control          the control vertex
 * record           the file for the choice, distinct for each DAG and group
 * branch.i.j       a branch's vertices
 * upstream.i       a measured vertex
 * meter.i          the vertex of the group whose edge from upstream.i is measured
 * case.i           the branch of a rule's case
 * limit.i.j        its limits: "1000 bytes Small" or "10 records Small"
 * class, argument  a Chooser, in place of a rule
 * tasks            the managed vertex's parallelism if it runs, or -1
 * splits           false if none of that vertex's sources has an initializer
 * </pre>
 */
final class Spec {
  final String control;
  final String record;
  /** The vertices of each branch, by the first of them. */
  final Map<String, List<String>> branches = new LinkedHashMap<>();
  /** The meter of each upstream vertex. */
  final Map<String, String> meters = new LinkedHashMap<>();
  final Rule rule = new Rule();
  final String chooser;
  final String argument;
  final int tasks;
  final boolean splits;

  Spec(UserPayload payload) throws IOException {
    // Values are read raw, so that ${ in a name stays text.
    Configuration conf = TezUtils.createConfFromUserPayload(payload);
    control = conf.getRaw("control");
    record = conf.getRaw("record");
    chooser = conf.getRaw("class");
    argument = Objects.toString(conf.getRaw("argument"), "");
    tasks = conf.getInt("tasks", -1);
    splits = conf.getBoolean("splits", true);
    for (int i = 0; conf.getRaw("branch." + i + ".0") != null; i++) {
      List<String> vertices = list(conf, "branch." + i);
      branches.put(vertices.get(0), vertices);
    }
    for (String upstream : list(conf, "upstream")) {
      meters.put(upstream, conf.getRaw("meter." + meters.size()));
    }
    List<String> cases = list(conf, "case");
    for (int i = 0; i < cases.size(); i++) {
      rule.add(cases.get(i), list(conf, "limit." + i));
    }
    for (String upstream : rule.upstreams()) {
      if (!meters.containsKey(upstream)) {
        throw new IllegalArgumentException("the rule of " + control + " names " + upstream + ", which has no edge into the group");
      }
    }
  }

  private static List<String> list(Configuration conf, String key) {
    List<String> values = new ArrayList<>();
    for (String value; (value = conf.getRaw(key + "." + values.size())) != null; ) {
      values.add(value);
    }
    return values;
  }

  boolean isVirtual() {
    return chooser != null || !rule.isEmpty();
  }

  boolean isMember(String vertex) {
    return branches.values().stream().anyMatch(branch -> branch.contains(vertex));
  }

  String firstBranch() {
    return branches.keySet().iterator().next();
  }

  String lastBranch() {
    return new ArrayList<>(branches.keySet()).get(branches.size() - 1);
  }
}
