package io.github.tezling.hive;

import java.io.IOException;
import java.nio.file.Paths;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** A command that runs a file of queries over JDBC, with tezling off and on, and compares their rows and their CPU. */
public final class Compare {
  private static final String USAGE = "usage: java -cp tezling-hive.jar:HIVE_JDBC.jar " + Compare.class.getName() + " JDBC_URL FILE.sql\n"
      + "HIVE_USER and HIVE_PASSWORD give a login. The exit code is 1 if a query differs or fails, and 2 if none ran in Go or could be run.";
  private static final String SWITCH = "SET tez.task.tezling.enabled=";
  private static final String LINE = "%-6s %-10s %10s %14s %14s %12s%n";

  private final Connection connection;
  private int queries;
  private int faults;
  private long nativeTasks;
  private long javaMillis;
  private long goMillis;

  private Compare(Connection connection) {
    this.connection = connection;
  }

  /** Takes a JDBC URL and a file. */
  public static void main(String[] args) throws ReflectiveOperationException {
    if (args.length != 2) {
      exit(USAGE);
    }
    List<String> statements = statementsOf(args[1]);
    int code = 0;
    try (Connection connection = DriverManager.getConnection(args[0], System.getenv("HIVE_USER"), System.getenv("HIVE_PASSWORD"))) {
      code = new Compare(connection).run(statements);
    } catch (SQLException e) {
      // The driver's messages quote the URL, which may hold secrets.
      exit(String.valueOf(e.getMessage()).replace(args[0], "the URL").replaceAll("(?i)((password|jwt|secret)\\w*=)[^;?#\\s]*", "$1..."));
    }
    System.exit(code);
  }

  private static void exit(String message) {
    System.err.println(message);
    System.exit(2);
  }

  private static List<String> statementsOf(String file) {
    List<String> statements = new ArrayList<>();
    try {
      statements = Statements.read(Paths.get(file));
    } catch (IOException e) {
      exit(file + " cannot be read as UTF-8, or as UTF-16 with a byte order mark: " + e);
    }
    for (String statement : statements) {
      if (!Statements.isQuery(statement) && !Statements.isOfSession(statement)) {
        exit("Nothing was run, since this statement could change data: " + statement.split("\\R", 2)[0]);
      }
    }
    if (statements.stream().noneMatch(Statements::isQuery)) {
      exit(file + " has no query");
    }
    return statements;
  }

  /** Returns the exit code. */
  private int run(List<String> statements) throws SQLException, ReflectiveOperationException {
    execute("SET hive.tez.exec.print.summary=true");
    execute("SET hive.query.results.cache.enabled=false");
    System.out.printf(LINE, "Query", "Result", "Rows", "CPU off", "CPU on", "Tasks in Go");
    for (String statement : statements) {
      if (Statements.isQuery(statement)) {
        compare(statement);
      } else {
        execute(statement);
      }
    }
    System.out.printf(LINE, "All", faults == 0 ? "same" : faults + " not", "", seconds(javaMillis), seconds(goMillis), nativeTasks);
    if (nativeTasks == 0) {
      System.out.println("No task is known to have run in Go. Check that tezling is on, and that hive.server2.logging.operation.enabled is.");
    }
    return faults > 0 ? 1 : nativeTasks == 0 ? 2 : 0;
  }

  private void execute(String text) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      statement.execute(text);
    }
  }

  private void compare(String query) throws SQLException, ReflectiveOperationException {
    execute(SWITCH + false);
    Outcome off = new Outcome(connection, query);
    execute(SWITCH + true);
    Outcome on = new Outcome(connection, query);
    String result = off.error != null || on.error != null ? "failed" : off.agreesWith(on) ? "same" : "DIFFERENT";
    faults += result.equals("same") ? 0 : 1;
    long inGo = orZero(on.counter("NATIVE_TASKS"));
    nativeTasks += inGo;
    if (result.equals("same")) {
      javaMillis += orZero(off.counter("CPU_MILLISECONDS"));
      goMillis += orZero(on.counter("CPU_MILLISECONDS"));
    }
    System.out.printf(LINE, ++queries, result, off.size() == on.size() ? off.size() : off.size() + " / " + on.size(),
        seconds(off.counter("CPU_MILLISECONDS")), seconds(on.counter("CPU_MILLISECONDS")), inGo + " of " + (inGo + orZero(on.counter("JVM_TASKS"))));
    remark("off: ", off.error);
    remark("on: ", on.error);
    remark("", on.verdict != null && on.verdict.matches(".*(JVM|observing).*") ? on.verdict : null);
  }

  private static void remark(String label, String text) {
    if (text != null) {
      System.out.println("       " + label + text);
    }
  }

  private static long orZero(Long count) {
    return count == null ? 0 : count;
  }

  private static String seconds(Long millis) {
    return millis == null ? "-" : String.format(Locale.ROOT, "%.1f s", millis / 1000.0);
  }
}
