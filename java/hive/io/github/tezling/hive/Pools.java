package io.github.tezling.hive;

import java.lang.ref.SoftReference;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Iterator;
import java.util.List;
import org.apache.hadoop.hive.conf.HiveConf;
import org.apache.hadoop.hive.ql.exec.tez.TezTask;
import org.apache.hadoop.hive.ql.plan.BaseWork;
import org.apache.hadoop.hive.ql.plan.MapWork;
import org.apache.hadoop.hive.ql.plan.MergeJoinWork;
import org.apache.tez.common.counters.TezCounters;

/**
 * Keeps the containers that become JVMs away from native queries. Tez reuses a container only for
 * tasks that ask for its environment, so a variable there names its pool. Hive has one environment
 * for a query's map vertices and one for its reducers.
 */
final class Pools {
  private static final String VARIABLE = "TEZLING_POOL";
  private static final int MAX_WATCHED = 64;

  /** The DAGs that were given only the Go pool, and have not been seen to end. */
  private static final Deque<SoftReference<TezTask>> WATCHED = new ArrayDeque<>();

  /** Counts the Go pools that a hand-over has spoiled. Sessions share it, as they may share AMs. */
  private static int generation;

  private Pools() {}

  /** The verdict is null if tezling is switched off. */
  static void choose(HiveConf conf, List<TezTask> tasks, Verdict verdict) {
    boolean mapsNative = verdict != null && areNative(conf, tasks, verdict, true);
    boolean reducersNative = verdict != null && areNative(conf, tasks, verdict, false);
    // The counters of a query that needs Java cannot tell whether it has spoiled its Go containers too.
    boolean wholly = mapsNative && reducersNative;
    String go = (wholly ? "go-" : "part-") + generation(tasks, wholly);
    join(conf, "mapreduce.map.env", mapsNative ? go : "jvm");
    join(conf, "mapreduce.reduce.env", reducersNative ? go : "jvm");
  }

  private static boolean areNative(HiveConf conf, List<TezTask> tasks, Verdict verdict, boolean maps) {
    // Only a container that is still Go can fail a strict query with the reason.
    boolean strict = conf.getBoolean("tezling.strict", false);
    for (int i = 0; i < tasks.size(); i++) {
      for (BaseWork work : tasks.get(i).getWork().getAllWork()) {
        BaseWork main = work instanceof MergeJoinWork ? ((MergeJoinWork) work).getMainWork() : work;
        if (main instanceof MapWork == maps && verdict.dags.get(i).get(work.getName()) != null && (!strict || Settings.lists(conf, work))) {
          return false;
        }
      }
    }
    return true;
  }

  private static void join(HiveConf conf, String key, String pool) {
    String others = conf.get(key, conf.get("mapred.child.env", "")).replaceAll(",?" + VARIABLE + "=[\\w-]+$", "");
    conf.set(key, (others.trim().isEmpty() ? "" : others + ",") + VARIABLE + "=" + pool);
  }

  /** A task can still be handed over, as for a file's footer. Later queries then get a new pool. */
  private static synchronized int generation(List<TezTask> tasks, boolean watch) {
    for (Iterator<SoftReference<TezTask>> earlier = WATCHED.iterator(); earlier.hasNext(); ) {
      TezTask task = earlier.next().get();
      TezCounters counters = task == null ? null : task.getTezCounters();
      if (counters != null && handedOver(counters)) {
        generation++;
      }
      if (task == null || counters != null || WATCHED.size() > MAX_WATCHED) {
        earlier.remove();
      }
    }
    if (watch) {
      tasks.forEach(task -> WATCHED.add(new SoftReference<>(task)));
    }
    return generation;
  }

  /** Looking a counter up would create it. */
  private static boolean handedOver(TezCounters counters) {
    for (String group : counters.getGroupNames()) {
      if (group.equals("tezling")) {
        return counters.getGroup(group).findCounter("JVM_TASKS", false) != null;
      }
    }
    return false;
  }
}
