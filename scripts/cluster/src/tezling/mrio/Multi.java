package tezling.mrio;

import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Collections;
import org.apache.hadoop.io.IntWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.io.Writable;
import org.apache.hadoop.io.WritableUtils;
import org.apache.tez.common.counters.TaskCounter;
import org.apache.tez.dag.api.UserPayload;
import org.apache.tez.mapreduce.input.MRInputLegacy;
import org.apache.tez.mapreduce.input.MultiMRInput;
import org.apache.tez.mapreduce.output.MultiMROutput;
import org.apache.tez.runtime.api.InputContext;
import org.apache.tez.runtime.api.OutputContext;
import org.apache.tez.runtime.api.events.InputDataInformationEvent;
import org.apache.tez.runtime.library.api.KeyValueReader;
import org.apache.tez.runtime.library.api.KeyValueWriterWithBasePath;

/**
 * Runs Tez's MultiMRInput, MultiMROutput or MRInputLegacy as task 7, as the argument says: "input",
 * "output" or "legacy". Standard input has a count of cases, each with a payload and a count of
 * items followed by them.
 */
public final class Multi {
  private Multi() {}

  public static void main(String[] args) throws Exception {
    org.apache.log4j.LogManager.getLoggerRepository().setThreshold("WARN");
    DataInputStream in = new DataInputStream(System.in);
    DataOutputStream out = new DataOutputStream(System.out);
    for (int cases = WritableUtils.readVInt(in); cases > 0; cases--) {
      UserPayload payload = UserPayload.create(bytes(in));
      int items = WritableUtils.readVInt(in);
      if (args[0].equals("input")) {
        read(Contexts.of(InputContext.class, payload, 7), items, in, out);
      } else if (args[0].equals("legacy")) {
        readLegacy(Contexts.of(InputContext.class, payload, 7), in, out);
      } else {
        write(Contexts.of(OutputContext.class, payload, 7), items, in);
      }
    }
    out.flush();
  }

  /** Each item is a split. Prints each reader's records and "|", then two counters. */
  private static void read(InputContext context, int splits, DataInputStream in, DataOutputStream out)
      throws Exception {
    MultiMRInput input = new MultiMRInput(context, splits);
    input.initialize();
    for (int i = 0; i < splits; i++) {
      input.handleEvents(
          Collections.singletonList(
              InputDataInformationEvent.createWithSerializedPayload(i, bytes(in))));
    }
    for (KeyValueReader reader : input.getKeyValueReaders()) {
      print(reader, out);
      out.write('|');
    }
    input.close();
    out.writeLong(context.getCounters().findCounter(TaskCounter.INPUT_RECORDS_PROCESSED).getValue());
    out.writeLong(context.getCounters().findCounter(TaskCounter.INPUT_SPLIT_LENGTH_BYTES).getValue());
  }

  /** The one item is a split. Prints its records. */
  private static void readLegacy(InputContext context, DataInputStream in, DataOutputStream out)
      throws Exception {
    MRInputLegacy input = new MRInputLegacy(context, 1);
    input.initialize();
    input.handleEvents(
        Collections.singletonList(InputDataInformationEvent.createWithSerializedPayload(0, bytes(in))));
    input.init();
    print(input.getReader(), out);
    input.close();
  }

  private static void print(KeyValueReader reader, DataOutputStream out) throws IOException {
    while (reader.next()) {
      ((Writable) reader.getCurrentKey()).write(out);
      ((Writable) reader.getCurrentValue()).write(out);
    }
  }

  /** Each item is a Text and an IntWritable, and the key is also the base path. */
  private static void write(OutputContext context, int records, DataInputStream in) throws Exception {
    MultiMROutput output = new MultiMROutput(context, 1);
    output.initialize();
    KeyValueWriterWithBasePath writer = output.getWriter();
    for (int i = 0; i < records; i++) {
      String key = Text.readString(in);
      writer.write(new Text(key), new IntWritable(in.readInt()), key);
    }
    output.flush();
    if (output.isCommitRequired()) {
      output.commit();
    }
    output.close();
  }

  private static ByteBuffer bytes(DataInputStream in) throws IOException {
    byte[] bytes = new byte[WritableUtils.readVInt(in)];
    in.readFully(bytes);
    return ByteBuffer.wrap(bytes);
  }
}
