package tezling.output;

import com.sun.management.OperatingSystemMXBean;
import java.lang.management.ManagementFactory;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Paths;
import java.util.ArrayList;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.io.IntWritable;
import org.apache.hadoop.io.Text;
import org.apache.tez.common.TezUtils;
import org.apache.tez.common.counters.TaskCounter;
import org.apache.tez.common.counters.TezCounters;
import org.apache.tez.dag.api.UserPayload;
import org.apache.tez.runtime.api.AbstractLogicalOutput;
import org.apache.tez.runtime.library.api.KeyValuesWriter;

/**
 * Takes a file of Texts below 128 bytes, a number of partitions and a directory, and an output's
 * payload on standard input. It writes each Text with its number, and prints the nanoseconds of
 * CPU that the process spent on it and the number of records.
 */
public final class Throughput {
  /** Each warm-up round has this part of the keys and of the buffer, so that it spills and merges. */
  private static final int WARM_UP_SHARE = 10;
  private static final int WARM_UP_ROUNDS = 2;
  private static final String SORT_MB = "tez.runtime.io.sort.mb";

  private Throughput() {}

  public static void main(String[] args) throws Exception {
    byte[] keys = Files.readAllBytes(Paths.get(args[0]));
    int partitions = Integer.parseInt(args[1]);
    Configuration conf = TezUtils.createConfFromUserPayload(UserPayload.create(ByteBuffer.wrap(System.in.readAllBytes())));
    Configuration small = new Configuration(conf);
    small.setInt(SORT_MB, conf.getInt(SORT_MB, 0) / WARM_UP_SHARE);
    for (int round = 0; round < WARM_UP_ROUNDS; round++) {
      write(small, partitions, args[2], "warm" + round, keys, keys.length / WARM_UP_SHARE);
    }
    System.gc();
    OperatingSystemMXBean os = ManagementFactory.getPlatformMXBean(OperatingSystemMXBean.class);
    long start = os.getProcessCpuTime();
    long records = write(conf, partitions, args[2], "measured", keys, keys.length);
    System.out.println((os.getProcessCpuTime() - start) + " " + records);
    System.exit(0); // the sorters leave threads behind
  }

  private static long write(Configuration conf, int partitions, String dir, String id, byte[] keys, int end) throws Exception {
    TezCounters counters = new TezCounters();
    AbstractLogicalOutput output = Outputs.create(
        conf, Outputs.context(TezUtils.createUserPayloadFromConf(conf), dir, id, counters, new ArrayList<>()), partitions);
    output.initialize();
    output.start();
    KeyValuesWriter writer = (KeyValuesWriter) output.getWriter();
    Text key = new Text();
    IntWritable value = new IntWritable();
    for (int at = 0; at < end; at += 1 + keys[at]) {
      key.set(keys, at + 1, keys[at]);
      writer.write(key, value);
      value.set(value.get() + 1);
    }
    output.close();
    return counters.findCounter(TaskCounter.OUTPUT_RECORDS).getValue();
  }
}
