package tezling.writable;

import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.apache.commons.codec.DecoderException;
import org.apache.commons.codec.binary.Hex;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.DataInputBuffer;
import org.apache.hadoop.io.NullWritable;
import org.apache.hadoop.io.RawComparator;
import org.apache.hadoop.io.SequenceFile;
import org.apache.hadoop.io.Writable;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapreduce.Partitioner;
import org.apache.hadoop.util.ReflectionUtils;

/**
 * Asks comparators and partitioners about keys. A line is "class|settings|split points|keys", with
 * lists of hex strings, each ended by a comma; settings are names and values in turn. The answer is
 * the sign of each pair of keys, or each key's partition, or "error" if the class refuses.
 */
public final class Keys {
  private Keys() {}

  public static void main(String[] args) throws Exception {
    BufferedReader in = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
    JobConf defaults = new JobConf();
    defaults.set("fs.defaultFS", "file:///");
    defaults.set("fs.file.impl", "org.apache.hadoop.fs.RawLocalFileSystem");
    for (String line; (line = in.readLine()) != null; ) {
      String[] fields = line.split("\\|", -1);
      JobConf conf = new JobConf(defaults);
      List<byte[]> settings = decode(fields[1]);
      for (int i = 0; i < settings.size(); i += 2) {
        conf.set(text(settings.get(i)), text(settings.get(i + 1)));
      }
      if (!fields[2].isEmpty()) {
        writeSplitPoints(conf, decode(fields[2]));
      }
      Object subject;
      try {
        subject = ReflectionUtils.newInstance(Class.forName(fields[0]), conf);
      } catch (RuntimeException e) {
        System.out.println("error");
        continue;
      }
      System.out.println(answer(subject, conf, decode(fields[3])));
    }
  }

  @SuppressWarnings("unchecked")
  private static List<Integer> answer(Object subject, JobConf conf, List<byte[]> keys) throws Exception {
    List<Integer> answers = new ArrayList<>();
    for (byte[] a : keys) {
      if (subject instanceof Partitioner) {
        answers.add(((Partitioner<Object, Object>) subject).getPartition(key(conf, a), null, conf.getNumReduceTasks()));
        continue;
      }
      for (byte[] b : keys) {
        // In a sort buffer, something follows each key.
        answers.add(Integer.signum(((RawComparator<?>) subject).compare(
            Arrays.copyOf(a, a.length + 2), 0, a.length, Arrays.copyOf(b, b.length + 2), 0, b.length)));
      }
    }
    return answers;
  }

  private static void writeSplitPoints(JobConf conf, List<byte[]> points) throws Exception {
    try (SequenceFile.Writer out = SequenceFile.createWriter(conf,
        SequenceFile.Writer.file(new Path(conf.get("mapreduce.totalorderpartitioner.path"))),
        SequenceFile.Writer.compression(SequenceFile.CompressionType.NONE),
        SequenceFile.Writer.keyClass(conf.getOutputKeyClass()),
        SequenceFile.Writer.valueClass(NullWritable.class))) {
      for (byte[] point : points) {
        out.append(key(conf, point), NullWritable.get());
      }
    }
  }

  private static Writable key(JobConf conf, byte[] serialized) throws Exception {
    Writable key = (Writable) ReflectionUtils.newInstance(conf.getOutputKeyClass(), null);
    DataInputBuffer buffer = new DataInputBuffer();
    buffer.reset(serialized, serialized.length);
    key.readFields(buffer);
    return key;
  }

  private static List<byte[]> decode(String list) throws DecoderException {
    List<byte[]> items = new ArrayList<>();
    String[] words = list.split(",", -1);
    for (int i = 0; i < words.length - 1; i++) {
      items.add(Hex.decodeHex(words[i].toCharArray()));
    }
    return items;
  }

  private static String text(byte[] utf8) {
    return new String(utf8, StandardCharsets.UTF_8);
  }
}
