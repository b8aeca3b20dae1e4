package tezling.bench;

import java.io.IOException;
import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapreduce.JobID;
import org.apache.hadoop.mapreduce.JobStatus;
import org.apache.hadoop.mapreduce.protocol.ClientProtocol;
import org.apache.hadoop.mapreduce.protocol.ClientProtocolProvider;
import org.apache.hadoop.security.Credentials;
import org.apache.hadoop.yarn.api.records.LocalResource;
import org.apache.tez.client.TezClient;
import org.apache.tez.dag.api.DAG;
import org.apache.tez.dag.api.TezConfiguration;
import org.apache.tez.dag.api.client.DAGStatus;
import org.apache.tez.mapreduce.client.YARNRunner;
import org.apache.tez.mapreduce.client.YarnTezClientProtocolProvider;
import org.apache.tez.mapreduce.hadoop.MRHelpers;
import org.apache.tez.mapreduce.hadoop.MultiStageMRConfToTezTranslator;

/** Repeats the DAG that YARNRunner builds for a job in a session, which YARNRunner never uses. */
final class SessionRunner extends YARNRunner {
  private final Configuration conf;
  private final int count;

  private SessionRunner(Configuration conf, int count) {
    super(conf);
    this.conf = conf;
    this.count = count;
  }

  static ClientProtocolProvider provider(int count) {
    return new YarnTezClientProtocolProvider() {
      @Override
      public ClientProtocol create(Configuration conf) {
        return new SessionRunner(conf, count);
      }
    };
  }

  /** Ends the process, since the program would next ask YARN about a job that it never saw. */
  @Override
  public JobStatus submitJob(JobID id, String submitDir, Credentials tokens) throws IOException {
    try {
      System.exit(repeat(id, submitDir, tokens));
    } catch (Exception e) {
      throw new IOException(e);
    }
    throw new AssertionError();
  }

  private int repeat(JobID id, String submitDir, Credentials tokens) throws Exception {
    Configuration[] stages =
        MultiStageMRConfToTezTranslator.getStageConfs(new JobConf(new TezConfiguration(conf)));
    for (Configuration stage : stages) {
      MRHelpers.translateMRConfToTez(stage, false);
    }
    // A container is reused only by tasks with the same files.
    Map<String, LocalResource> files = inherited("createJobLocalResources", stages[0], submitDir);
    TezConfiguration amConf = inherited("getDAGAMConfFromMRConf");
    amConf.set(TezConfiguration.TEZ_AM_STAGING_DIR, submitDir);
    TezClient session = TezClient.create("bench", amConf, true, files, tokens);
    FileSystem fs = FileSystem.get(conf);
    return Repeat.inSession(
        session,
        count,
        () -> {
          DAG dag = inherited("createDAG", fs, id, stages, submitDir, tokens, files);
          session.waitTillReady();
          DAGStatus status = session.submitDAG(dag).waitForCompletion();
          status.getDiagnostics().forEach(System.err::println);
          return status.getState() == DAGStatus.State.SUCCEEDED;
        });
  }

  /** Calls a private method of YARNRunner. */
  @SuppressWarnings("unchecked")
  private <T> T inherited(String name, Object... args) throws ReflectiveOperationException {
    Method method =
        Arrays.stream(YARNRunner.class.getDeclaredMethods())
            .filter(m -> m.getName().equals(name))
            .findAny()
            .orElseThrow(() -> new NoSuchMethodException(name));
    method.setAccessible(true);
    return (T) method.invoke(this, args);
  }
}
