package tezling.session;

import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.io.NullWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.mapreduce.lib.input.TextInputFormat;
import org.apache.hadoop.mapreduce.lib.output.TextOutputFormat;
import org.apache.tez.client.TezClient;
import org.apache.tez.dag.api.DAG;
import org.apache.tez.dag.api.Edge;
import org.apache.tez.dag.api.EdgeProperty;
import org.apache.tez.dag.api.ProcessorDescriptor;
import org.apache.tez.dag.api.TezConfiguration;
import org.apache.tez.dag.api.Vertex;
import org.apache.tez.examples.CartesianProduct;
import org.apache.tez.examples.HashJoinExample;
import org.apache.tez.examples.TezExampleBase;
import org.apache.tez.mapreduce.input.MRInput;
import org.apache.tez.mapreduce.output.MROutput;
import org.apache.tez.runtime.library.conf.UnorderedKVEdgeConfig;
import org.apache.tez.runtime.library.conf.UnorderedPartitionedKVEdgeConfig;
import org.apache.tez.runtime.library.partitioner.HashPartitioner;
import org.slf4j.LoggerFactory;

/**
 * A hash join that has unordered edges on both sides, and runs in the JVM: its keys go on to be
 * paired with some labels. The stock processors dictate the names of the vertices.
 *
 * <p>Arguments: the streamed side, the hash side, the labels and the output.
 */
public final class MixedJoin extends TezExampleBase {
  @Override
  protected int runJob(String[] args, TezConfiguration conf, TezClient client) throws Exception {
    String key = Text.class.getName();
    String value = NullWritable.class.getName();
    EdgeProperty partitioned =
        UnorderedPartitionedKVEdgeConfig.newBuilder(key, value, HashPartitioner.class.getName())
            .setFromConfiguration(conf)
            .build()
            .createDefaultEdgeProperty();
    EdgeProperty broadcast =
        UnorderedKVEdgeConfig.newBuilder(key, value)
            .setFromConfiguration(conf)
            .build()
            .createDefaultBroadcastEdgeProperty();

    DAG dag = DAG.create("MixedJoin").setConf("tezling.jvm.vertices", "Vertex1");
    Vertex join = add(dag, "Vertex1", HashJoinExample.HashJoinProcessor.class, 1);
    Vertex pair = add(dag, "joinOutput", CartesianProduct.JoinProcessor.class, 2);
    pair.addDataSink(
        "Output",
        MROutput.createConfigBuilder(new Configuration(conf), TextOutputFormat.class, args[3])
            .build());
    dag.addEdge(Edge.create(lines(dag, "streamingSide", conf, args[0]), join, partitioned))
        .addEdge(Edge.create(lines(dag, "hashSide", conf, args[1]), join, broadcast))
        .addEdge(Edge.create(join, pair, partitioned))
        .addEdge(Edge.create(lines(dag, "Vertex2", conf, args[2]), pair, broadcast))
        .addEdge(Edge.create(lines(dag, "Vertex3", conf, args[0]), pair, broadcast));
    return runDag(dag, false, LoggerFactory.getLogger(MixedJoin.class));
  }

  private static Vertex add(DAG dag, String name, Class<?> processor, int tasks) {
    Vertex vertex = Vertex.create(name, ProcessorDescriptor.create(processor.getName()), tasks);
    dag.addVertex(vertex);
    return vertex;
  }

  private static Vertex lines(DAG dag, String name, Configuration conf, String path) {
    return add(dag, name, HashJoinExample.ForwardingProcessor.class, -1)
        .addDataSource(
            "lines",
            MRInput.createConfigBuilder(new Configuration(conf), TextInputFormat.class, path)
                .build());
  }

  @Override
  protected int validateArgs(String[] args) {
    return args.length == 4 ? 0 : 2;
  }

  @Override
  protected void printUsage() {
    System.err.println("Usage: MixedJoin streamed hashed labels output");
  }
}
