package io.github.tezling.hive;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Base64;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.zip.DeflaterOutputStream;
import org.apache.hadoop.hive.conf.HiveConf;
import org.apache.hadoop.hive.ql.exec.Task;
import org.apache.hadoop.hive.ql.exec.Utilities;
import org.apache.hadoop.hive.ql.exec.tez.TezTask;
import org.apache.hadoop.hive.ql.hooks.ExecuteWithHookContext;
import org.apache.hadoop.hive.ql.hooks.HookContext;
import org.apache.hadoop.hive.ql.plan.BaseWork;
import org.apache.hadoop.hive.ql.plan.ExplainWork;
import org.apache.hadoop.hive.ql.plan.TezWork;
import org.apache.hadoop.hive.ql.plan.UnionWork;
import org.apache.hadoop.hive.ql.session.SessionState;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Tells tezling's containers how to run each vertex of a query, or why it needs Java. Name it in
 * hive.exec.pre.hooks. It only adds settings to the query, never fails one, and is safe for
 * concurrent sessions. To {@linkplain Observer observe} queries, name it in hive.exec.post.hooks too.
 */
public final class Hook implements ExecuteWithHookContext {
  private static final Logger LOG = LoggerFactory.getLogger(Hook.class);

  /** With a vertex's name, the setting that holds its export: Base64 of zlib of a Vertex message. */
  private static final String PLAN = "tezling.hive.plan.";

  private static final int VERSION = 1;

  /** Half of what internal/hive/plan reads, which also bounds Hive's own plan. */
  private static final int MAX_SIZE = 32 << 20;
  private static final AtomicBoolean HAS_WARNED = new AtomicBoolean();

  /** Hive makes the hook by reflection. */
  public Hook() {}

  @Override
  public void run(HookContext context) {
    long start = System.nanoTime();
    try {
      if (Release.CURRENT != null) {
        see(context);
      } else if (!HAS_WARNED.getAndSet(true)) {
        SessionState.getConsole().printError("tezling: the hook does not know Hive " + Release.VERSION + ", so all queries stay on the JVM");
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    } catch (Exception | LinkageError | StackOverflowError e) {
      LOG.warn("tezling could not export this query, which stays on the JVM", e);
    }
    LOG.debug("tezling: the hook took {} microseconds", (System.nanoTime() - start) / 1000);
  }

  private static void see(HookContext context) throws IOException, InterruptedException {
    HiveConf conf = context.getConf();
    List<Task<?>> roots = Api.get(context.getQueryPlan(), "getRootTasks");
    boolean explains = !roots.isEmpty() && roots.get(0).getWork() instanceof ExplainWork;
    List<TezTask> tasks = Utilities.getTezTasks(explains ? Api.get(roots.get(0).getWork(), "getRootTasks") : roots);
    if (context.getHookType() == HookContext.HookType.POST_EXEC_HOOK) {
      Observer.finish(context, tasks);
    }
    if (context.getHookType() != HookContext.HookType.PRE_EXEC_HOOK) {
      return;
    }
    if (tasks.isEmpty()) {
      // CONCATENATE starts a DAG that is in no plan. With no pool, it could take any container.
      if (!Observer.isOn(conf)) {
        Pools.choose(conf, tasks, null);
      }
      return;
    }
    if (Observer.isOn(conf)) {
      observe(context, tasks, explains);
      return;
    }
    Map<String, Message> exports = new LinkedHashMap<>();
    String off = Settings.switchedOffBy(conf);
    Verdict verdict = off == null ? judge(conf, tasks, exports) : null;
    tell(off == null ? verdict.describe() : "switched off by " + off);
    if (!explains) {
      forgetEarlierAttempt(conf);
      for (Map.Entry<String, Message> export : exports.entrySet()) {
        put(conf, export.getKey(), export.getValue());
      }
      Pools.choose(conf, tasks, verdict);
    }
  }

  private static void observe(HookContext context, List<TezTask> tasks, boolean explains) {
    Verdict verdict = judge(context.getConf(), tasks, new HashMap<>());
    boolean isCalledAgain = context.getConf().get("hive.exec.post.hooks", "").contains(Hook.class.getName());
    tell("only observing, since " + Observer.DIRECTORY + " is set: " + verdict.describe()
        + (isCalledAgain ? "" : "; nothing is recorded unless hive.exec.post.hooks names the hook too"));
    if (!explains) {
      Observer.begin(context, verdict);
    }
  }

  /** The console's lines reach the log of a JDBC client. */
  private static void tell(String line) {
    SessionState.getConsole().printInfo("tezling: " + line);
  }

  /** Adds a Vertex message for each vertex to exports, by its name. */
  private static Verdict judge(HiveConf conf, List<TezTask> tasks, Map<String, Message> exports) {
    Verdict verdict = new Verdict();
    for (TezTask task : tasks) {
      Map<String, Refusal> vertices = new LinkedHashMap<>();
      for (BaseWork work : task.getWork().getAllWork()) {
        if (!(work instanceof UnionWork)) {
          vertices.put(work.getName(), export(conf, task.getWork(), work, exports));
        }
      }
      verdict.dags.add(vertices);
    }
    return verdict;
  }

  /** TRANSFORM makes a variable of each setting, and a command cannot start with a very long one. */
  private static void hideFromScripts(HiveConf conf, String key) {
    String setting = "hive.script.operator.env.blacklist";
    Set<String> hidden = new LinkedHashSet<>(Arrays.asList(Api.setting(conf, setting).split(",")));
    hidden.add(key);
    conf.set(setting, String.join(",", hidden));
  }

  /** Hive may compile a failed query again, with the same settings. */
  private static void forgetEarlierAttempt(HiveConf conf) {
    List<String> stale = new ArrayList<>();
    for (Map.Entry<String, String> setting : conf) {
      if (setting.getKey().startsWith(PLAN)) {
        stale.add(setting.getKey());
      }
    }
    stale.forEach(conf::unset);
  }

  /** Returns why the vertex needs Java, or null. */
  private static Refusal export(HiveConf conf, TezWork dag, BaseWork work, Map<String, Message> exports) {
    try {
      if (exports.containsKey(work.getName())) {
        throw new Refusal(Refusal.Code.HIVE_PLAN, "two DAGs of the query have a vertex of this name");
      }
      exports.put(work.getName(), describe(conf, dag, work));
    } catch (Refusal refusal) {
      LOG.info("tezling: {} stays on the JVM: {}", work.getName(), refusal.getMessage());
      Message why = new Message().put("code", refusal.code.name()).put("reason", refusal.getMessage());
      exports.put(work.getName(), new Message().put("refusal", why));
      return refusal;
    }
    return Settings.lists(conf, work) ? new Refusal(Refusal.Code.SETTING, "tezling.jvm.vertices lists it") : null;
  }

  private static Message describe(HiveConf conf, TezWork dag, BaseWork work) throws Refusal {
    try {
      Settings.check(conf);
      Message vertex = new Vertex(conf, dag, work).export();
      if (vertex.toString().length() > MAX_SIZE) {
        throw new Refusal(Refusal.Code.HIVE_PLAN, "the plan has more than " + (MAX_SIZE >> 20) + " MiB");
      }
      return vertex;
    } catch (RuntimeException | LinkageError | StackOverflowError e) {
      // The message could quote the query, so only Hive's own log gets it.
      LOG.warn("tezling could not export {}", work.getName(), e);
      throw new Refusal(Refusal.Code.HIVE_PLAN, "the hook met " + e.getClass().getName() + "; see Hive's log");
    }
  }

  private static void put(HiveConf conf, String name, Message vertex) throws IOException {
    vertex.put("version", VERSION).put("query_id", conf.get("hive.query.id", "")).put("name", name);
    ByteArrayOutputStream packed = new ByteArrayOutputStream();
    try (OutputStream out = new DeflaterOutputStream(packed)) {
      out.write(vertex.toString().getBytes(StandardCharsets.US_ASCII));
    }
    hideFromScripts(conf, PLAN + name);
    conf.set(PLAN + name, Base64.getEncoder().encodeToString(packed.toByteArray()));
  }
}
