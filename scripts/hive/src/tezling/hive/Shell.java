package tezling.hive;

import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.util.Collections;
import java.util.List;
import java.util.Map;

/**
 * Answers statements until its input ends. Each line of input is a statement, as a JSON string. Each
 * line of output is an object with its "rows" or its "error". All else goes to standard error.
 * These statements are its own:
 *
 * <pre>
 * !restore         undoes every SET, which Hive's RESET does not
 * !fetch QUERY     has the client read a table itself, without a DAG
 * !compact         runs a compaction that ALTER TABLE has asked for
 * !pre STATEMENT   holds another user's statement once it has its snapshot
 * !post STATEMENT  holds it just before its commit
 * !resume          lets that statement end, and gives its rows
 * </pre>
 */
public final class Shell {
  private static final ObjectMapper JSON = new ObjectMapper();

  private Shell() {}

  public static void main(String[] commandLine) throws IOException {
    PrintStream answers = new PrintStream(System.out, true, "UTF-8");
    System.setOut(System.err);
    BufferedReader statements = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
    Session.main(commandLine, (session, args) -> {
      for (String line = statements.readLine(); line != null; line = statements.readLine()) {
        answers.println(JSON.writeValueAsString(answer(session, JSON.readValue(line, String.class))));
      }
    });
  }

  private static Map<String, Object> answer(Session session, String statement) {
    try {
      return Collections.singletonMap("rows", rows(session, statement));
    } catch (Exception e) {
      return Collections.singletonMap("error", e.getMessage() == null ? e.toString() : e.getMessage());
    }
  }

  private static List<String> rows(Session session, String statement) throws Exception {
    String[] words = statement.split(" ", 2);
    switch (words[0]) {
      case "!restore":
        return session.restoreSettings();
      case "!fetch":
        return session.fetch(words[1]);
      case "!compact":
        Transactions.compact(session.conf);
        return Collections.emptyList();
      case "!pre":
      case "!post":
        Paused.start(session.conf, words[0].substring(1), words[1]);
        return Collections.emptyList();
      case "!resume":
        return Paused.resume();
      default:
        return session.run(statement);
    }
  }
}
