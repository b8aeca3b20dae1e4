package io.github.tezling.hive;

import java.lang.reflect.Method;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** What one run of a query gave over JDBC, and what it cost. */
final class Outcome {
  private static final int MAX_ROWS = 1_000_000;
  /** Sums of doubles depend on the order of their terms. */
  private static final double TOLERANCE = 1e-9;
  private static final Pattern COUNTER = Pattern.compile("\\b(CPU_MILLISECONDS|NATIVE_TASKS|JVM_TASKS): (\\d+)\\s*$");

  /** A row. Its doubles are apart, so that their last digits have little say in how rows sort. */
  private static final class Line implements Comparable<Line> {
    String exact;
    final List<Double> doubles = new ArrayList<>();

    @Override
    public int compareTo(Line other) {
      int order = exact.compareTo(other.exact);
      for (int i = 0; order == 0 && i < doubles.size(); i++) {
        order = doubles.get(i).compareTo(other.doubles.get(i));
      }
      return order;
    }

    boolean isNear(Line other) {
      return exact.equals(other.exact)
          && IntStream.range(0, doubles.size()).allMatch(i -> areNear(doubles.get(i), other.doubles.get(i)));
    }
  }

  /** Null unless the query failed. */
  String error;
  /** The hook's line, or null. */
  String verdict;

  private final List<Line> rows = new ArrayList<>();
  private final Map<String, Long> counters = new HashMap<>();

  Outcome(Connection connection, String query) throws SQLException, ReflectiveOperationException {
    try (Statement statement = connection.createStatement()) {
      statement.setFetchSize(10_000);
      try (ResultSet result = statement.executeQuery(query)) {
        readRows(result);
        readLog(statement);
      } catch (SQLException e) {
        error = String.valueOf(e.getMessage()).split("\\R", 2)[0];
      }
    }
    Collections.sort(rows);
  }

  private static boolean areNear(double x, double y) {
    return Double.compare(x, y) == 0 || Double.isFinite(x - y) && Math.abs(x - y) <= TOLERANCE * Math.abs(x);
  }

  private void readRows(ResultSet result) throws SQLException {
    int width = result.getMetaData().getColumnCount();
    while (result.next()) {
      if (rows.size() == MAX_ROWS) {
        throw new SQLException("the result has more than " + MAX_ROWS + " rows; compare a summary of them");
      }
      Line row = new Line();
      StringBuilder exact = new StringBuilder();
      for (int i = 1; i <= width; i++) {
        Object value = result.getObject(i);
        if (value instanceof Double) {
          row.doubles.add((Double) value);
          exact.append('d');
        } else {
          String text = value instanceof byte[] ? Arrays.toString((byte[]) value) : String.valueOf(value);
          exact.append(value == null ? "n" : text.length() + ":" + text);
        }
      }
      row.exact = exact.toString();
      rows.add(row);
    }
  }

  /** JDBC has no such call, and Hive's driver is no dependency of this jar. */
  private void readLog(Statement statement) throws ReflectiveOperationException {
    Method more = statement.getClass().getMethod("getQueryLog");
    for (List<?> lines = (List<?>) more.invoke(statement); !lines.isEmpty(); lines = (List<?>) more.invoke(statement)) {
      lines.forEach(line -> note(line.toString()));
    }
  }

  private void note(String line) {
    Matcher counter = COUNTER.matcher(line);
    if (counter.find()) {
      counters.merge(counter.group(1), Long.parseLong(counter.group(2)), Long::sum);
    } else if (line.matches(".*tezling: .*vertices native.*")) {
      verdict = line.substring(line.indexOf("tezling: "));
    }
  }

  int size() {
    return rows.size();
  }

  /** Returns null for a counter that the log does not show. */
  Long counter(String name) {
    return counters.get(name);
  }

  /** Tells whether two runs gave the same rows, in any order. */
  boolean agreesWith(Outcome other) {
    return size() == other.size() && IntStream.range(0, size()).allMatch(i -> rows.get(i).isNear(other.rows.get(i)));
  }
}
