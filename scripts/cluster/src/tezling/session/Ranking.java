package tezling.session;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.InputStream;
import java.nio.ByteBuffer;
import java.util.Map;
import java.util.jar.JarEntry;
import java.util.jar.JarOutputStream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.BytesWritable;
import org.apache.hadoop.io.DoubleWritable;
import org.apache.hadoop.io.IntWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.mapreduce.lib.input.TextInputFormat;
import org.apache.hadoop.mapreduce.lib.output.TextOutputFormat;
import org.apache.hadoop.yarn.api.records.LocalResource;
import org.apache.hadoop.yarn.api.records.LocalResourceType;
import org.apache.hadoop.yarn.api.records.LocalResourceVisibility;
import org.apache.hadoop.yarn.api.records.URL;
import org.apache.tez.client.TezClient;
import org.apache.tez.dag.api.DAG;
import org.apache.tez.dag.api.Edge;
import org.apache.tez.dag.api.EdgeProperty;
import org.apache.tez.dag.api.ProcessorDescriptor;
import org.apache.tez.dag.api.TezConfiguration;
import org.apache.tez.dag.api.UserPayload;
import org.apache.tez.dag.api.Vertex;
import org.apache.tez.examples.TezExampleBase;
import org.apache.tez.examples.WordCount;
import org.apache.tez.mapreduce.input.MRInput;
import org.apache.tez.mapreduce.output.MROutput;
import org.apache.tez.mapreduce.processor.SimpleMRProcessor;
import org.apache.tez.runtime.api.ProcessorContext;
import org.apache.tez.runtime.library.api.KeyValueWriter;
import org.apache.tez.runtime.library.api.KeyValuesReader;
import org.apache.tez.runtime.library.conf.OrderedPartitionedKVEdgeConfig;
import org.apache.tez.runtime.library.partitioner.HashPartitioner;
import org.slf4j.LoggerFactory;

/**
 * Ranks words with a Go vertex between two that only a JVM can run.
 *
 * <p>Arguments: the input, the output, the Go program and its processor's parameters.
 */
public final class Ranking extends TezExampleBase {
  /** Has no Go twin, unlike its superclass. */
  public static final class Split extends WordCount.TokenProcessor {
    public Split(ProcessorContext context) {
      super(context);
    }
  }

  /** Reads tuples of a descending int64 and a text without zero bytes. */
  public static final class Print extends SimpleMRProcessor {
    public Print(ProcessorContext context) {
      super(context);
    }

    @Override
    public void run() throws Exception {
      KeyValuesReader ranks = (KeyValuesReader) getInputs().get("Summation").getReader();
      KeyValueWriter out = (KeyValueWriter) getOutputs().get("Output").getWriter();
      while (ranks.next()) {
        byte[] tuple = ((BytesWritable) ranks.getCurrentKey()).copyBytes();
        long count = ~ByteBuffer.wrap(tuple).getLong() ^ Long.MIN_VALUE;
        String word = new String(tuple, Long.BYTES, tuple.length - Long.BYTES - 2, UTF_8);
        for (Object half : ranks.getCurrentValues()) {
          out.write(new Text(word + " " + count), half);
        }
      }
    }
  }

  @Override
  protected int runJob(String[] args, TezConfiguration conf, TezClient client) throws Exception {
    FileSystem fs = FileSystem.get(conf);
    Vertex split = Vertex.create("Tokenizer", ProcessorDescriptor.create(Split.class.getName()));
    split.addDataSource(
        "Input",
        MRInput.createConfigBuilder(new Configuration(conf), TextInputFormat.class, args[0])
            .build());

    UserPayload parameters = UserPayload.create(ByteBuffer.wrap(args[3].getBytes(UTF_8)));
    Vertex rank =
        Vertex.create(
                "Summation", ProcessorDescriptor.create("main.Rank").setUserPayload(parameters), 3)
            .setTaskLaunchCmdOpts("-Dtezling.program=ranker")
            // None of these may send its tasks to a JVM.
            .setConf("tezling.enabled", "false")
            .setConf("tezling.strict", "true")
            .setConf("tezling.jvm.vertices", "Summation");

    Vertex print = Vertex.create("Print", ProcessorDescriptor.create(Print.class.getName()), 1);
    print.addDataSink(
        "Output",
        MROutput.createConfigBuilder(new Configuration(conf), TextOutputFormat.class, args[1])
            .build());

    DAG dag = DAG.create("Ranking").addVertex(split).addVertex(rank).addVertex(print);
    dag.addEdge(Edge.create(split, rank, ordered(conf, Text.class, IntWritable.class)));
    dag.addEdge(Edge.create(rank, print, ordered(conf, BytesWritable.class, DoubleWritable.class)));
    // With equal files everywhere, only the JVM options keep the containers apart.
    dag.addTaskLocalFiles(
        Map.of(
            "ranker", resource(fs, new Path(args[2])),
            "ranking.jar", resource(fs, jar(fs, new Path(args[2] + ".jar")))));
    return runDag(dag, false, LoggerFactory.getLogger(Ranking.class));
  }

  private static EdgeProperty ordered(Configuration conf, Class<?> key, Class<?> value) {
    return OrderedPartitionedKVEdgeConfig.newBuilder(
            key.getName(), value.getName(), HashPartitioner.class.getName())
        .setFromConfiguration(conf)
        .build()
        .createDefaultEdgeProperty();
  }

  private static Path jar(FileSystem fs, Path path) throws Exception {
    if (fs.exists(path)) {
      return path;
    }
    try (JarOutputStream jar = new JarOutputStream(fs.create(path))) {
      for (Class<?> type : Ranking.class.getNestMembers()) {
        String name = type.getName().replace('.', '/') + ".class";
        jar.putNextEntry(new JarEntry(name));
        try (InputStream compiled = type.getResourceAsStream("/" + name)) {
          compiled.transferTo(jar);
        }
      }
    }
    return path;
  }

  private static LocalResource resource(FileSystem fs, Path path) throws Exception {
    FileStatus file = fs.getFileStatus(path);
    return LocalResource.newInstance(
        URL.fromPath(file.getPath()),
        LocalResourceType.FILE,
        LocalResourceVisibility.APPLICATION,
        file.getLen(),
        file.getModificationTime());
  }

  @Override
  protected int validateArgs(String[] args) {
    return args.length == 4 ? 0 : 2;
  }

  @Override
  protected void printUsage() {
    System.err.println("Usage: Ranking in out program parameters");
  }
}
