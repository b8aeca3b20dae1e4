package tezling.hive;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.hive.conf.HiveConf;
import org.apache.hadoop.hive.ql.IDriver;
import org.apache.hadoop.hive.ql.processors.CommandProcessor;
import org.apache.hadoop.hive.ql.processors.CommandProcessorFactory;
import org.apache.hadoop.hive.ql.session.SessionState;
import org.apache.hadoop.util.GenericOptionsParser;

/** One session of Hive, with its Tez AM. */
final class Session {
  /** What a program does in a session. */
  interface Work {
    void run(Session session, String[] args) throws Exception;
  }

  private static final String FETCH = "hive.fetch.task.conversion";

  final HiveConf conf;
  private Map<String, String> firstSettings;

  Session(HiveConf conf) {
    this.conf = conf;
  }

  /** Takes -D settings from a command line, does the work with the other words, and ends the JVM. */
  static void main(String[] commandLine, Work work) {
    try {
      new Session(new HiveConf()).open(commandLine, work);
    } catch (Exception | LinkageError e) {
      e.printStackTrace();
      System.exit(1);
    }
    // Hive leaves threads that would keep the JVM alive.
    System.exit(0);
  }

  private void open(String[] commandLine, Work work) throws Exception {
    String[] args = new GenericOptionsParser(conf, commandLine).getRemainingArgs();
    Transactions.prepare(conf);
    SessionState state = SessionState.start(conf);
    firstSettings = rawSettings();
    try {
      work.run(this, args);
    } finally {
      state.close();
    }
  }

  private Map<String, String> rawSettings() {
    Map<String, String> settings = new HashMap<>();
    conf.forEach(setting -> settings.put(setting.getKey(), setting.getValue()));
    return settings;
  }

  /** Brings back the settings with which the session began, and returns no rows. */
  List<String> restoreSettings() {
    rawSettings().keySet().stream().filter(key -> !firstSettings.containsKey(key)).forEach(conf::unset);
    firstSettings.forEach(conf::set);
    return Collections.emptyList();
  }

  /** Returns the rows of a query that needs no task. */
  List<String> fetch(String query) throws Exception {
    String before = conf.get(FETCH);
    conf.set(FETCH, "more");
    try {
      return run(query);
    } finally {
      conf.set(FETCH, before);
    }
  }

  /** Returns a statement's rows, with tabs between the columns. */
  List<String> run(String statement) throws Exception {
    String[] words = statement.trim().split("\\s+");
    List<String> rows = new ArrayList<>();
    CommandProcessor processor = CommandProcessorFactory.get(words, conf);
    if (processor == null) {
      throw new IOException("the statement is empty");
    }
    if (!(processor instanceof IDriver)) {
      // SET and ADD take only what follows their own name.
      check(processor.run(statement.trim().substring(words[0].length()).trim()));
      return rows;
    }
    try (IDriver driver = (IDriver) processor) {
      check(driver.run(statement));
      for (List<String> batch = new ArrayList<>(); driver.getResults(batch); batch.clear()) {
        rows.addAll(batch);
      }
    }
    return rows;
  }

  /** Hive 3 returns a failure, and does not throw it. */
  private static void check(Object response) throws ReflectiveOperationException, IOException {
    if (response instanceof Exception && !response.getClass().getMethod("getResponseCode").invoke(response).equals(0)) {
      throw new IOException(String.valueOf(response.getClass().getMethod("getErrorMessage").invoke(response)));
    }
  }
}
