package tezling.bench;

import java.lang.reflect.Field;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.Callable;
import org.apache.hadoop.mapreduce.Cluster;
import org.apache.hadoop.util.GenericOptionsParser;
import org.apache.tez.client.TezClient;
import org.apache.tez.dag.api.TezConfiguration;
import org.apache.tez.examples.TezExampleBase;

/**
 * Runs a stock job's DAG several times in one session, and pauses around each to be measured.
 *
 * <p>Arguments: -D settings, the number of DAGs, the class of a Tez example or of a MapReduce
 * program, and its own arguments.
 */
public final class Repeat {
  private Repeat() {}

  public static void main(String[] args) throws Exception {
    int settings = 0;
    while (args[settings].startsWith("-D")) {
      settings++;
    }
    int count = Integer.parseInt(args[settings]);
    Class<?> program = Class.forName(args[settings + 1]);
    String[] own = Arrays.copyOfRange(args, settings + 2, args.length);

    if (TezExampleBase.class.isAssignableFrom(program)) {
      TezConfiguration conf = new TezConfiguration();
      new GenericOptionsParser(conf, Arrays.copyOf(args, settings));
      TezExampleBase example = (TezExampleBase) program.getConstructor().newInstance();
      TezClient session = TezClient.create("bench", conf, true);
      System.exit(
          inSession(
              session, count, () -> example.run(new TezConfiguration(conf), own, session) == 0));
    }

    Field providers = Cluster.class.getDeclaredField("frameworkLoader");
    providers.setAccessible(true);
    providers.set(null, List.of(SessionRunner.provider(count)));
    String[] line = Arrays.copyOf(args, settings + own.length);
    System.arraycopy(own, 0, line, settings, own.length);
    program.getMethod("main", String[].class).invoke(null, (Object) line);
  }

  /** Returns an exit status. The first DAG that does not succeed ends the session. */
  static int inSession(TezClient session, int count, Callable<Boolean> dag) throws Exception {
    session.start();
    try {
      session.waitTillReady();
      pause();
      for (int i = 0; i < count; i++) {
        if (!dag.call()) {
          return 1;
        }
        pause();
      }
      return 0;
    } finally {
      session.stop();
    }
  }

  /** The other side is Job.AtPause in internal/testkit/minicluster. */
  private static void pause() throws Exception {
    System.out.print("minicluster: paused\n");
    System.out.flush();
    if (System.in.read() < 0) {
      throw new IllegalStateException("standard input ended during a pause");
    }
  }
}
