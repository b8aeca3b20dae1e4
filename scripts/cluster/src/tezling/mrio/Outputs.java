package tezling.mrio;

import java.io.DataInputStream;
import java.nio.ByteBuffer;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.io.Writable;
import org.apache.hadoop.io.WritableFactories;
import org.apache.hadoop.io.WritableUtils;
import org.apache.tez.dag.api.UserPayload;
import org.apache.tez.mapreduce.output.MROutput;
import org.apache.tez.runtime.api.OutputContext;
import org.apache.tez.runtime.library.api.KeyValueWriter;

/**
 * Writes and commits with Tez's MROutput, as task 7. Standard input has a count of cases, each with
 * a payload, the classes of keys and values, and a count of records followed by them.
 */
public final class Outputs {
  private Outputs() {}

  public static void main(String[] args) throws Exception {
    org.apache.log4j.LogManager.getLoggerRepository().setThreshold("WARN");
    DataInputStream in = new DataInputStream(System.in);
    for (int cases = WritableUtils.readVInt(in); cases > 0; cases--) {
      byte[] payload = new byte[WritableUtils.readVInt(in)];
      in.readFully(payload);
      Writable key = instance(Text.readString(in));
      Writable value = instance(Text.readString(in));
      MROutput output =
          new MROutput(
              Contexts.of(OutputContext.class, UserPayload.create(ByteBuffer.wrap(payload)), 7), 1);
      output.initialize();
      KeyValueWriter writer = output.getWriter();
      for (int records = WritableUtils.readVInt(in); records > 0; records--) {
        key.readFields(in);
        value.readFields(in);
        writer.write(key, value);
      }
      output.flush();
      if (output.isCommitRequired()) {
        output.commit();
      }
      output.close();
    }
  }

  private static Writable instance(String name) throws ClassNotFoundException {
    return WritableFactories.newInstance(Class.forName(name).asSubclass(Writable.class));
  }
}
