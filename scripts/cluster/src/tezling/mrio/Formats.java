package tezling.mrio;

import java.io.BufferedOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.DataOutputBuffer;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.io.Writable;
import org.apache.hadoop.io.WritableUtils;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapred.Reporter;
import org.apache.hadoop.mapreduce.InputFormat;
import org.apache.hadoop.mapreduce.InputSplit;
import org.apache.hadoop.mapreduce.RecordReader;
import org.apache.hadoop.mapreduce.TaskAttemptContext;
import org.apache.hadoop.mapreduce.TaskAttemptID;
import org.apache.hadoop.mapreduce.task.TaskAttemptContextImpl;
import org.apache.hadoop.util.ReflectionUtils;

/**
 * Reads ranges of files with input formats. Standard input has a count of cases, each with a
 * format, a count of settings and them, a file, and a count of ranges and them. For each range,
 * standard output gets the split's class, the split, the records, and the exception that ended them
 * or nothing, each after its size.
 */
public final class Formats {
  private Formats() {}

  public static void main(String[] args) throws Exception {
    org.apache.log4j.LogManager.getLoggerRepository().setThreshold("OFF");
    DataInputStream in = new DataInputStream(System.in);
    DataOutputStream out = new DataOutputStream(new BufferedOutputStream(System.out));
    for (int cases = WritableUtils.readVInt(in); cases > 0; cases--) {
      Class<?> type = Class.forName(Text.readString(in));
      JobConf conf = new JobConf(false);
      for (int n = WritableUtils.readVInt(in); n > 0; n--) {
        conf.set(Text.readString(in), Text.readString(in));
      }
      Object format = ReflectionUtils.newInstance(type, conf);
      Path file = new Path(Text.readString(in));
      for (int n = WritableUtils.readVInt(in); n > 0; n--) {
        Writable split = split(type, conf, file, WritableUtils.readVLong(in), WritableUtils.readVLong(in));
        DataOutputBuffer bytes = new DataOutputBuffer();
        split.write(bytes);
        Text.writeString(out, split.getClass().getName());
        emit(bytes, out);
        String failure = "";
        try {
          if (!(format instanceof org.apache.hadoop.mapred.InputFormat)) {
            readNew((InputFormat<?, ?>) format, (InputSplit) split, conf, bytes);
          } else {
            readOld(format, (org.apache.hadoop.mapred.InputSplit) split, conf, bytes);
          }
        } catch (IOException e) {
          failure = e.toString();
        }
        emit(bytes, out);
        Text.writeString(out, failure);
      }
    }
    out.flush();
  }

  private static void emit(DataOutputBuffer bytes, DataOutputStream out) throws Exception {
    WritableUtils.writeVInt(out, bytes.getLength());
    bytes.writeTo(out);
    bytes.reset();
  }

  /** A combined split has the range and then the file's first byte. */
  private static Writable split(Class<?> format, JobConf conf, Path file, long start, long length) {
    boolean newApi = !org.apache.hadoop.mapred.InputFormat.class.isAssignableFrom(format);
    String[] hosts = {};
    if (!format.getSimpleName().startsWith("Combine")) {
      return newApi
          ? new org.apache.hadoop.mapreduce.lib.input.FileSplit(file, start, length, hosts)
          : new org.apache.hadoop.mapred.FileSplit(file, start, length, hosts);
    }
    Path[] files = {file, file};
    long[] starts = {start, 0};
    long[] lengths = {length, 1};
    return newApi
        ? new org.apache.hadoop.mapreduce.lib.input.CombineFileSplit(files, starts, lengths, hosts)
        : new org.apache.hadoop.mapred.lib.CombineFileSplit(conf, files, starts, lengths, hosts);
  }

  private static void readNew(InputFormat<?, ?> format, InputSplit split, JobConf conf, DataOutputBuffer out)
      throws Exception {
    TaskAttemptContext context = new TaskAttemptContextImpl(conf, new TaskAttemptID());
    try (RecordReader<?, ?> reader = format.createRecordReader(split, context)) {
      reader.initialize(split, context);
      while (reader.nextKeyValue()) {
        ((Writable) reader.getCurrentKey()).write(out);
        ((Writable) reader.getCurrentValue()).write(out);
      }
    }
  }

  @SuppressWarnings("unchecked")
  private static void readOld(
      Object format, org.apache.hadoop.mapred.InputSplit split, JobConf conf, DataOutputBuffer out)
      throws Exception {
    try (org.apache.hadoop.mapred.RecordReader<Writable, Writable> reader =
        ((org.apache.hadoop.mapred.InputFormat<Writable, Writable>) format)
            .getRecordReader(split, conf, Reporter.NULL)) {
      Writable key = reader.createKey();
      Writable value = reader.createValue();
      while (reader.next(key, value)) {
        key.write(out);
        value.write(out);
      }
    }
  }
}
