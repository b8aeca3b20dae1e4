package tezling.mapred;

import java.util.ArrayList;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.conf.Configured;
import org.apache.hadoop.util.Tool;
import org.apache.hadoop.util.ToolRunner;

/**
 * Runs several Tools in one JVM, until one fails.
 *
 * <p>Arguments: the -D settings of all, then for each Tool its class, its own arguments and ";".
 */
public final class Sequence extends Configured implements Tool {
  public static void main(String[] args) throws Exception {
    System.exit(ToolRunner.run(new Sequence(), args));
  }

  @Override
  public int run(String[] args) throws Exception {
    List<String> words = new ArrayList<>();
    for (String arg : args) {
      if (!arg.equals(";")) {
        words.add(arg);
        continue;
      }
      Tool tool = Class.forName(words.remove(0)).asSubclass(Tool.class).getConstructor().newInstance();
      if (ToolRunner.run(new Configuration(getConf()), tool, words.toArray(new String[0])) != 0) {
        return 1;
      }
      words.clear();
    }
    return 0;
  }
}
