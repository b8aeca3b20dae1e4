package io.github.tezling.hive;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Base64;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.zip.DeflaterOutputStream;
import org.apache.hadoop.hive.conf.HiveConf;
import org.apache.hadoop.hive.ql.exec.Utilities;
import org.apache.hadoop.hive.ql.exec.tez.TezTask;
import org.apache.hadoop.hive.ql.hooks.ExecuteWithHookContext;
import org.apache.hadoop.hive.ql.hooks.HookContext;
import org.apache.hadoop.hive.ql.plan.BaseWork;
import org.apache.hadoop.hive.ql.plan.TezWork;
import org.apache.hadoop.hive.ql.plan.UnionWork;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Tells tezling's containers how to run each vertex of a query, or why it needs Java. Name it in
 * hive.exec.pre.hooks. It only adds settings to the query, never fails one, and is safe for
 * concurrent sessions.
 */
public final class Hook implements ExecuteWithHookContext {
  private static final Logger LOG = LoggerFactory.getLogger(Hook.class);

  /** With a vertex's name, the setting that holds its export: Base64 of zlib of a Vertex message. */
  private static final String PLAN = "tezling.hive.plan.";

  private static final int VERSION = 1;

  /** Half of what internal/hive/plan reads, which also bounds Hive's own plan. */
  private static final int MAX_SIZE = 32 << 20;

  /** Hive makes the hook by reflection. */
  public Hook() {}

  @Override
  public void run(HookContext context) {
    try {
      export(context.getConf(), Utilities.getTezTasks(context.getQueryPlan().getRootTasks()));
    } catch (Exception | LinkageError | StackOverflowError e) {
      LOG.warn("tezling could not export this query, which stays on the JVM", e);
    }
  }

  private static void export(HiveConf conf, List<TezTask> tasks) throws IOException {
    if (tasks.isEmpty()) {
      return;
    }
    forgetEarlierAttempt(conf);
    Pools pools = new Pools(conf);
    for (TezTask task : tasks) {
      for (BaseWork work : task.getWork().getAllWork()) {
        if (!(work instanceof UnionWork)) {
          pools.add(work, export(conf, task.getWork(), work));
        }
      }
    }
    pools.choose(tasks);
  }

  /** TRANSFORM makes a variable of each setting, and a command cannot start with a very long one. */
  private static void hideFromScripts(HiveConf conf, String key) {
    HiveConf.ConfVars setting = HiveConf.ConfVars.HIVE_SCRIPT_ENV_BLACKLIST;
    Set<String> hidden = new LinkedHashSet<>(Arrays.asList(conf.getVar(setting).split(",")));
    hidden.add(key);
    conf.setVar(setting, String.join(",", hidden));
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

  /** Returns whether Go can run the vertex. */
  private static boolean export(HiveConf conf, TezWork dag, BaseWork work) throws IOException {
    try {
      put(conf, work, describe(conf, dag, work));
      return true;
    } catch (Refusal refusal) {
      LOG.info("tezling: {} stays on the JVM: {}", work.getName(), refusal.getMessage());
      Message why = new Message().put("code", refusal.code.name()).put("reason", refusal.getMessage());
      put(conf, work, new Message().put("refusal", why));
      return false;
    }
  }

  private static Message describe(HiveConf conf, TezWork dag, BaseWork work) throws Refusal {
    try {
      Settings.check(conf);
      if (conf.get(PLAN + work.getName()) != null) {
        throw new Refusal(Refusal.Code.HIVE_PLAN, "two DAGs of the query have a vertex of this name");
      }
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

  private static void put(HiveConf conf, BaseWork work, Message vertex) throws IOException {
    vertex.put("version", VERSION).put("query_id", conf.get("hive.query.id", "")).put("name", work.getName());
    ByteArrayOutputStream packed = new ByteArrayOutputStream();
    try (OutputStream out = new DeflaterOutputStream(packed)) {
      out.write(vertex.toString().getBytes(StandardCharsets.US_ASCII));
    }
    hideFromScripts(conf, PLAN + work.getName());
    conf.set(PLAN + work.getName(), Base64.getEncoder().encodeToString(packed.toByteArray()));
  }
}
