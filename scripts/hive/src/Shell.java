package tezling.hive;

import java.nio.file.Files;
import java.nio.file.Paths;
import java.util.ArrayList;
import java.util.List;
import org.apache.hadoop.hive.conf.HiveConf;
import org.apache.hadoop.hive.ql.IDriver;
import org.apache.hadoop.hive.ql.processors.CommandProcessor;
import org.apache.hadoop.hive.ql.processors.CommandProcessorFactory;
import org.apache.hadoop.hive.ql.session.SessionState;
import org.apache.hadoop.util.GenericOptionsParser;

/**
 * Runs statements in one Hive session, and stops at the first that fails.
 *
 * <p>Arguments: -D settings, a local directory, then the statements. The rows of statement number
 * N, counted from 0, go to the file N in the directory.
 */
public final class Shell {
  private Shell() {}

  public static void main(String[] args) {
    try {
      HiveConf conf = new HiveConf();
      String[] words = new GenericOptionsParser(conf, args).getRemainingArgs();
      SessionState session = SessionState.start(conf);
      try {
        for (int i = 1; i < words.length; i++) {
          Files.write(Paths.get(words[0], Integer.toString(i - 1)), run(conf, words[i]));
        }
      } finally {
        session.close();
      }
    } catch (Exception | LinkageError e) {
      e.printStackTrace();
      System.exit(1);
    }
    // Hive leaves threads that would keep the JVM alive.
    System.exit(0);
  }

  private static List<String> run(HiveConf conf, String statement) throws Exception {
    String[] words = statement.split("\\s+");
    List<String> rows = new ArrayList<>();
    CommandProcessor processor = CommandProcessorFactory.get(words, conf);
    if (!(processor instanceof IDriver)) {
      // SET and ADD take only what follows their own name.
      processor.run(statement.substring(words[0].length()).trim());
      return rows;
    }
    try (IDriver driver = (IDriver) processor) {
      driver.run(statement);
      for (List<String> batch = new ArrayList<>(); driver.getResults(batch); batch.clear()) {
        rows.addAll(batch);
      }
    }
    return rows;
  }
}
