package tezling.hive;

import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.FutureTask;
import org.apache.hadoop.hive.conf.HiveConf;
import org.apache.hadoop.hive.ql.hooks.ExecuteWithHookContext;
import org.apache.hadoop.hive.ql.hooks.HookContext;
import org.apache.hadoop.hive.ql.session.SessionState;

/**
 * Holds a second user's statement in an open transaction: before its DAG, or between its DAG and its commit. It runs
 * in the same JVM, since an embedded metastore has no other clients, and it borrows the first user's AM.
 */
public final class Paused implements ExecuteWithHookContext {
  private static CompletableFuture<Void> reached;
  private static CompletableFuture<Void> resumed;
  private static FutureTask<List<String>> statement;

  @Override
  public void run(HookContext context) {
    reached.complete(null);
    resumed.join();
  }

  /** The moment is "pre" or "post". */
  static void start(HiveConf first, String moment, String text) throws Exception {
    HiveConf conf = new HiveConf(first);
    String hooks = "hive.exec." + moment + ".hooks";
    conf.set(hooks, conf.get(hooks, "").isEmpty() ? Paused.class.getName() : conf.get(hooks) + "," + Paused.class.getName());
    conf.unset("hive.session.id");
    SessionState second = new SessionState(conf);
    second.setTezSession(SessionState.get().getTezSession());
    reached = new CompletableFuture<>();
    resumed = new CompletableFuture<>();
    statement = new FutureTask<>(() -> {
      try {
        SessionState.start(second);
        return new Session(conf).run(text);
      } finally {
        reached.completeExceptionally(new IllegalStateException("the statement has ended without a pause"));
      }
    });
    new Thread(statement).start();
    reached.join();
  }

  /** Lets the statement end, and returns its rows. */
  static List<String> resume() throws Exception {
    resumed.complete(null);
    return statement.get();
  }
}
