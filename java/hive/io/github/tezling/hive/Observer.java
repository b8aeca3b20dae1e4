package io.github.tezling.hive;

import java.io.IOException;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.StringJoiner;
import java.util.WeakHashMap;
import org.apache.hadoop.hive.conf.HiveConf;
import org.apache.hadoop.hive.ql.exec.tez.TezTask;
import org.apache.hadoop.hive.ql.hooks.HookContext;
import org.apache.hadoop.hive.ql.session.SessionState;
import org.apache.tez.common.counters.TaskCounter;
import org.apache.tez.common.counters.TezCounters;

/** Records what tezling would make of queries that run without it. internal/admin/assess reads the records. */
final class Observer {
  /** The setting that switches the observing mode on. */
  static final String DIRECTORY = "tezling.assess.dir";

  private static final int VERSION = 1;
  private static final int MAX_TEXT = 10_000;
  /** Hive gives its hooks the same context before and after a query. */
  private static final Map<HookContext, Verdict> RUNNING = Collections.synchronizedMap(new WeakHashMap<>());

  private Observer() {}

  static boolean isOn(HiveConf conf) {
    return !conf.getTrimmed(DIRECTORY, "").isEmpty();
  }

  static void begin(HookContext context, Verdict verdict) {
    RUNNING.put(context, verdict);
  }

  static void finish(HookContext context, List<TezTask> tasks) throws IOException, InterruptedException {
    Verdict verdict = RUNNING.remove(context);
    if (verdict == null) {
      return;
    }
    StringJoiner dags = new StringJoiner(",", "[", "]");
    for (int i = 0; i < tasks.size(); i++) {
      TezCounters counters = tasks.get(i).getTezCounters();
      // Hive runs only some of the DAGs that it plans.
      if (counters != null) {
        dags.add(describe(verdict.dags.get(i), counters.findCounter(TaskCounter.CPU_MILLISECONDS).getValue()));
      }
    }
    HiveConf conf = context.getConf();
    String query = context.getQueryPlan().getQueryStr();
    String text = conf.getBoolean("tezling.assess.text", false) ? ",\"text\":" + quote(query.substring(0, Math.min(query.length(), MAX_TEXT))) : "";
    String record = "{\"version\":" + VERSION + ",\"time\":" + quote(Instant.now().toString()) + ",\"hive\":" + quote(Release.VERSION)
        + ",\"query_id\":" + quote(conf.get("hive.query.id", "")) + ",\"dags\":" + dags + text + "}\n";
    RecordLog log = RecordLog.of(conf.getTrimmed(DIRECTORY), conf);
    log.add(record);
    // Any other client may exit next.
    if (!SessionState.get().isHiveServerQuery()) {
      log.await();
    }
  }

  private static String describe(Map<String, Refusal> vertices, long cpuMillis) {
    StringJoiner obstacles = new StringJoiner(",", "[", "]");
    vertices.forEach((vertex, refusal) -> {
      if (refusal != null) {
        obstacles.add("{\"vertex\":" + quote(vertex) + ",\"code\":" + quote(refusal.code.name()) + ",\"reason\":" + quote(refusal.getMessage()) + "}");
      }
    });
    return "{\"cpu_ms\":" + cpuMillis + ",\"vertices\":" + vertices.size() + ",\"obstacles\":" + obstacles + "}";
  }

  /** The releases of Hive have no library for JSON in common. */
  private static String quote(String text) {
    StringBuilder json = new StringBuilder("\"");
    for (char c : text.toCharArray()) {
      if (c < ' ' || c > '~' || c == '"' || c == '\\') {
        json.append(String.format(Locale.ROOT, "\\u%04x", (int) c));
      } else {
        json.append(c);
      }
    }
    return json.append('"').toString();
  }
}
