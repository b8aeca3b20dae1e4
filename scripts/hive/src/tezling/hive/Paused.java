package tezling.hive;

import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.FutureTask;
import org.apache.hadoop.hive.conf.HiveConf;
import org.apache.hadoop.hive.ql.exec.tez.TezSessionState;
import org.apache.hadoop.hive.ql.hooks.ExecuteWithHookContext;
import org.apache.hadoop.hive.ql.hooks.HookContext;
import org.apache.hadoop.hive.ql.session.SessionState;

/**
 * Holds a second user's statement in an open transaction: before its DAG, or between its DAG and its commit. It runs
 * in the same JVM, since an embedded metastore has no other clients. The two users take turns with one AM.
 */
public final class Paused implements ExecuteWithHookContext {
  private static CompletableFuture<Void> reached;
  private static CompletableFuture<Void> resumed;
  private static FutureTask<List<String>> statement;

  @Override
  public void run(HookContext context) throws Exception {
    lendAm(() -> {
      reached.complete(null);
      return resumed.join();
    });
  }

  /** The moment is "pre" or "post". */
  static void start(HiveConf first, String moment, String text) throws Exception {
    HiveConf conf = new HiveConf(first);
    String hooks = "hive.exec." + moment + ".hooks";
    conf.set(hooks, conf.get(hooks, "").isEmpty() ? Paused.class.getName() : conf.get(hooks) + "," + Paused.class.getName());
    conf.unset("hive.session.id");
    TezSessionState am = SessionState.get().getTezSession();
    reached = new CompletableFuture<>();
    resumed = new CompletableFuture<>();
    statement = new FutureTask<>(() -> runWith(am, conf, text));
    lendAm(() -> {
      new Thread(statement).start();
      return reached.join();
    });
  }

  private static List<String> runWith(TezSessionState am, HiveConf conf, String text) throws Exception {
    SessionState second = new SessionState(conf);
    second.setTezSession(am);
    try {
      SessionState.start(second);
      return new Session(conf).run(text);
    } finally {
      second.setTezSession(null);
      reached.completeExceptionally(new IllegalStateException("the statement has ended without a pause"));
    }
  }

  /** Lets the statement end, and returns its rows. */
  static List<String> resume() throws Exception {
    return lendAm(() -> {
      resumed.complete(null);
      return statement.get();
    });
  }

  private static <T> T lendAm(Callable<T> meanwhile) throws Exception {
    TezSessionState am = SessionState.get().getTezSession();
    SessionState.get().setTezSession(null);
    try {
      return meanwhile.call();
    } finally {
      SessionState.get().setTezSession(am);
    }
  }
}
