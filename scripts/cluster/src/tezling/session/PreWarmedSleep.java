package tezling.session;

import org.apache.hadoop.yarn.api.records.Resource;
import org.apache.tez.client.TezClient;
import org.apache.tez.dag.api.DAG;
import org.apache.tez.dag.api.PreWarmVertex;
import org.apache.tez.dag.api.ProcessorDescriptor;
import org.apache.tez.dag.api.TezConfiguration;
import org.apache.tez.dag.api.Vertex;
import org.apache.tez.examples.TezExampleBase;
import org.apache.tez.runtime.library.processor.SleepProcessor;
import org.slf4j.LoggerFactory;

/**
 * Pre-warms a session, and then has one task sleep for a second. SimpleSessionExample cannot show
 * pre-warming, since it gives its vertex no resource and fails in the client.
 */
public final class PreWarmedSleep extends TezExampleBase {
  @Override
  protected int runJob(String[] args, TezConfiguration conf, TezClient client) throws Exception {
    Resource size = Resource.newInstance(512, 1);
    client.preWarm(PreWarmVertex.create("warm", 1, size));
    client.waitTillReady();
    ProcessorDescriptor sleep =
        ProcessorDescriptor.create(SleepProcessor.class.getName())
            .setUserPayload(new SleepProcessor.SleepProcessorConfig(1000).toUserPayload());
    DAG dag = DAG.create("Sleep").addVertex(Vertex.create("sleep", sleep, 1, size));
    return runDag(dag, false, LoggerFactory.getLogger(PreWarmedSleep.class));
  }

  @Override
  protected int validateArgs(String[] args) {
    return args.length == 0 ? 0 : 2;
  }

  @Override
  protected void printUsage() {
    System.err.println("Usage: PreWarmedSleep");
  }
}
