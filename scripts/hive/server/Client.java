package tezling.server;

import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.StringJoiner;
import org.apache.hive.jdbc.HiveStatement;

/**
 * Answers statements over JDBC, as tezling.hive.Shell does. An answer also has the client's "log".
 * These statements are its own:
 *
 * <pre>
 * !start QUERY  does not wait for the query's end
 * !cancel       cancels that query
 * </pre>
 */
public final class Client {
  private final Connection connection;
  private HiveStatement started;

  private Client(Connection connection) {
    this.connection = connection;
  }

  /** Takes a JDBC URL. */
  public static void main(String[] args) throws IOException, SQLException {
    PrintStream answers = new PrintStream(System.out, true, StandardCharsets.UTF_8);
    System.setOut(System.err);
    ObjectMapper json = new ObjectMapper();
    BufferedReader statements = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
    try (Connection connection = DriverManager.getConnection(args[0])) {
      Client client = new Client(connection);
      for (String line = statements.readLine(); line != null; line = statements.readLine()) {
        answers.println(json.writeValueAsString(client.answer(json.readValue(line, String.class))));
      }
    }
  }

  private Map<String, Object> answer(String text) {
    try {
      if (text.startsWith("!start ")) {
        started = (HiveStatement) connection.createStatement();
        started.executeAsync(text.substring("!start ".length()));
        return Map.of();
      }
      if (text.equals("!cancel")) {
        started.cancel();
        return Map.of();
      }
      try (HiveStatement statement = (HiveStatement) connection.createStatement()) {
        List<String> rows = statement.execute(text) ? rows(statement.getResultSet()) : List.of();
        return Map.of("rows", rows, "log", String.join("\n", statement.getQueryLog(false, 100_000)));
      }
    } catch (SQLException e) {
      return Map.of("error", e.toString());
    }
  }

  private static List<String> rows(ResultSet result) throws SQLException {
    List<String> rows = new ArrayList<>();
    while (result.next()) {
      StringJoiner row = new StringJoiner("\t");
      for (int i = 1; i <= result.getMetaData().getColumnCount(); i++) {
        row.add(Objects.requireNonNullElse(result.getString(i), "NULL"));
      }
      rows.add(row.toString());
    }
    return rows;
  }
}
