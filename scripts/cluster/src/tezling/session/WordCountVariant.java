package tezling.session;

import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.io.IntWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.mapreduce.lib.output.TextOutputFormat;
import org.apache.tez.dag.api.DAG;
import org.apache.tez.dag.api.DataSourceDescriptor;
import org.apache.tez.dag.api.Edge;
import org.apache.tez.dag.api.EdgeProperty;
import org.apache.tez.dag.api.ProcessorDescriptor;
import org.apache.tez.dag.api.Vertex;
import org.apache.tez.examples.TezExampleBase;
import org.apache.tez.examples.WordCount;
import org.apache.tez.mapreduce.output.MROutput;
import org.apache.tez.runtime.library.conf.OrderedPartitionedKVEdgeConfig;
import org.apache.tez.runtime.library.partitioner.HashPartitioner;

/** Tez's WordCount with one thing changed, which no stock example does. It takes its arguments. */
abstract class WordCountVariant extends TezExampleBase {
  @Override
  protected void printUsage() {
    System.err.println("Arguments: in out partitions");
  }

  @Override
  protected int validateArgs(String[] args) {
    return args.length == 3 ? 0 : 2;
  }

  DAG wordCount(String[] args, Configuration conf, DataSourceDescriptor source, Class<?> sum) {
    Vertex tokenizer = tokenizer("Tokenizer", source);
    Vertex summation = summation(args, conf, sum);
    return DAG.create(getClass().getSimpleName())
        .addVertex(tokenizer)
        .addVertex(summation)
        .addEdge(Edge.create(tokenizer, summation, edge(conf)));
  }

  static Vertex tokenizer(String name, DataSourceDescriptor source) {
    return Vertex.create(name, ProcessorDescriptor.create(WordCount.TokenProcessor.class.getName()))
        .addDataSource("Input", source);
  }

  static Vertex summation(String[] args, Configuration conf, Class<?> sum) {
    return Vertex.create(
            "Summation", ProcessorDescriptor.create(sum.getName()), Integer.parseInt(args[2]))
        .addDataSink(
            "Output",
            MROutput.createConfigBuilder(new Configuration(conf), TextOutputFormat.class, args[1])
                .build());
  }

  static EdgeProperty edge(Configuration conf) {
    return OrderedPartitionedKVEdgeConfig.newBuilder(
            Text.class.getName(), IntWritable.class.getName(), HashPartitioner.class.getName())
        .setFromConfiguration(conf)
        .build()
        .createDefaultEdgeProperty();
  }
}
