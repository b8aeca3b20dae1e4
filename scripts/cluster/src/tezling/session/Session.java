package tezling.session;

import java.util.ArrayList;
import java.util.List;
import org.apache.hadoop.conf.Configured;
import org.apache.hadoop.util.Tool;
import org.apache.hadoop.util.ToolRunner;
import org.apache.tez.client.TezClient;
import org.apache.tez.dag.api.TezConfiguration;
import org.apache.tez.examples.TezExampleBase;

/**
 * Runs several of Tez's examples in one session, so that they share the cost of starting an AM.
 *
 * <p>Arguments: the session's -D settings, then for each example its class, its own arguments and
 * ";". A DAG that fails does not stop the next; the exit status is 1 if any did.
 */
public final class Session extends Configured implements Tool {
  public static void main(String[] args) throws Exception {
    System.exit(ToolRunner.run(new TezConfiguration(), new Session(), args));
  }

  @Override
  public int run(String[] args) throws Exception {
    TezClient session = TezClient.create("session", new TezConfiguration(getConf()), true);
    session.start();
    try {
      boolean failed = false;
      List<String> words = new ArrayList<>();
      for (String arg : args) {
        if (arg.equals(";")) {
          failed |= runExample(session, words.remove(0), words) != 0;
          words.clear();
        } else {
          words.add(arg);
        }
      }
      return failed ? 1 : 0;
    } finally {
      session.stop();
    }
  }

  private int runExample(TezClient session, String name, List<String> args) throws Exception {
    TezExampleBase example =
        Class.forName(name).asSubclass(TezExampleBase.class).getConstructor().newInstance();
    return example.run(new TezConfiguration(getConf()), args.toArray(new String[0]), session);
  }
}
