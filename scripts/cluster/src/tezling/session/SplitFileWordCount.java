package tezling.session;

import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.IntWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.mapreduce.MRJobConfig;
import org.apache.hadoop.mapreduce.lib.input.FileInputFormat;
import org.apache.hadoop.mapreduce.lib.input.TextInputFormat;
import org.apache.hadoop.mapreduce.lib.output.TextOutputFormat;
import org.apache.tez.client.TezClient;
import org.apache.tez.dag.api.DAG;
import org.apache.tez.dag.api.Edge;
import org.apache.tez.dag.api.ProcessorDescriptor;
import org.apache.tez.dag.api.TezConfiguration;
import org.apache.tez.dag.api.Vertex;
import org.apache.tez.examples.TezExampleBase;
import org.apache.tez.examples.WordCount;
import org.apache.tez.mapreduce.hadoop.MRInputHelpers;
import org.apache.tez.mapreduce.output.MROutput;
import org.apache.tez.runtime.library.conf.OrderedPartitionedKVEdgeConfig;
import org.apache.tez.runtime.library.partitioner.HashPartitioner;
import org.slf4j.LoggerFactory;

/**
 * Tez's WordCount, with splits that reach the tasks in a file instead of in events, which no stock
 * example does. It takes WordCount's arguments.
 */
public final class SplitFileWordCount extends TezExampleBase {
  @Override
  protected void printUsage() {
    System.err.println("Usage: SplitFileWordCount in out partitions");
  }

  @Override
  protected int validateArgs(String[] args) {
    return args.length == 3 ? 0 : 2;
  }

  @Override
  protected int runJob(String[] args, TezConfiguration conf, TezClient client) throws Exception {
    Configuration input = new Configuration(conf);
    input.setBoolean("mapred.mapper.new-api", true);
    input.set(MRJobConfig.INPUT_FORMAT_CLASS_ATTR, TextInputFormat.class.getName());
    input.set(FileInputFormat.INPUT_DIR, args[0]);
    Path splits = FileSystem.get(conf).makeQualified(new Path(args[1] + ".splits"));

    Vertex tokenizer =
        Vertex.create(
            "Tokenizer", ProcessorDescriptor.create(WordCount.TokenProcessor.class.getName()));
    tokenizer.addDataSource(
        "Input", MRInputHelpers.configureMRInputWithLegacySplitGeneration(input, splits, false));

    Vertex summation =
        Vertex.create(
            "Summation",
            ProcessorDescriptor.create(WordCount.SumProcessor.class.getName()),
            Integer.parseInt(args[2]));
    summation.addDataSink(
        "Output",
        MROutput.createConfigBuilder(new Configuration(conf), TextOutputFormat.class, args[1])
            .build());

    OrderedPartitionedKVEdgeConfig edge =
        OrderedPartitionedKVEdgeConfig.newBuilder(
                Text.class.getName(), IntWritable.class.getName(), HashPartitioner.class.getName())
            .setFromConfiguration(conf)
            .build();
    DAG dag = DAG.create("SplitFileWordCount").addVertex(tokenizer).addVertex(summation);
    dag.addEdge(Edge.create(tokenizer, summation, edge.createDefaultEdgeProperty()));
    return runDag(dag, false, LoggerFactory.getLogger(SplitFileWordCount.class));
  }
}
