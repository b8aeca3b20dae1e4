package tezling.mrio;

import java.io.BufferedOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Paths;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.LongWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.io.Writable;
import org.apache.hadoop.io.WritableUtils;
import org.apache.hadoop.mapred.FileSplit;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapred.LineRecordReader;
import org.apache.hadoop.mapreduce.TaskAttemptContext;
import org.apache.hadoop.mapreduce.TaskAttemptID;
import org.apache.hadoop.mapreduce.task.TaskAttemptContextImpl;

/**
 * Reads ranges of texts with both of Hadoop's LineRecordReaders. The argument is a scratch
 * directory. Standard input has a count of cases, each with a text, a delimiter (empty for none),
 * the maximum line length, and a count of ranges, each a start and a length. For each range and API,
 * old one first, standard output gets its records, each after a 1, and then a 0.
 */
public final class Lines {
  private static final DataOutputStream OUT =
      new DataOutputStream(new BufferedOutputStream(System.out));

  private Lines() {}

  public static void main(String[] args) throws IOException {
    org.apache.log4j.LogManager.getLoggerRepository().setThreshold("WARN");
    DataInputStream in = new DataInputStream(System.in);
    JobConf conf = new JobConf(false);
    conf.set("fs.file.impl", "org.apache.hadoop.fs.RawLocalFileSystem");
    conf.setInt("io.file.buffer.size", 4096);
    java.nio.file.Path file = Paths.get(args[0], "text");
    Path path = new Path(file.toUri());
    for (int cases = WritableUtils.readVInt(in); cases > 0; cases--) {
      Files.write(file, bytes(in));
      byte[] delimiter = bytes(in);
      delimiter = delimiter.length == 0 ? null : delimiter;
      conf.setInt("mapreduce.input.linerecordreader.line.maxlength", WritableUtils.readVInt(in));
      TaskAttemptContext context = new TaskAttemptContextImpl(conf, new TaskAttemptID());
      for (int ranges = WritableUtils.readVInt(in); ranges > 0; ranges--) {
        int start = WritableUtils.readVInt(in);
        int length = WritableUtils.readVInt(in);
        readOld(conf, new FileSplit(path, start, length, new String[0]), delimiter);
        readNew(context, path, start, length, delimiter);
      }
    }
    OUT.flush();
  }

  private static void readOld(JobConf conf, FileSplit split, byte[] delimiter) throws IOException {
    try (LineRecordReader reader = new LineRecordReader(conf, split, delimiter)) {
      LongWritable key = new LongWritable();
      Text value = new Text();
      while (reader.next(key, value)) {
        emit(key, value);
      }
    }
    OUT.write(0);
  }

  private static void readNew(
      TaskAttemptContext context, Path path, int start, int length, byte[] delimiter)
      throws IOException {
    try (org.apache.hadoop.mapreduce.lib.input.LineRecordReader reader =
        new org.apache.hadoop.mapreduce.lib.input.LineRecordReader(delimiter)) {
      reader.initialize(
          new org.apache.hadoop.mapreduce.lib.input.FileSplit(path, start, length, null), context);
      while (reader.nextKeyValue()) {
        emit(reader.getCurrentKey(), reader.getCurrentValue());
      }
    }
    OUT.write(0);
  }

  private static void emit(Writable key, Writable value) throws IOException {
    OUT.write(1);
    key.write(OUT);
    value.write(OUT);
  }

  private static byte[] bytes(DataInputStream in) throws IOException {
    byte[] b = new byte[WritableUtils.readVInt(in)];
    in.readFully(b);
    return b;
  }
}
