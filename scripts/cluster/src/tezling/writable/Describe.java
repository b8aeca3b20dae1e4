package tezling.writable;

import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.nio.charset.StandardCharsets;
import org.apache.commons.codec.binary.Hex;
import org.apache.hadoop.io.DataInputBuffer;
import org.apache.hadoop.io.Writable;
import org.apache.hadoop.io.WritableComparable;
import org.apache.hadoop.io.WritableComparator;
import org.apache.hadoop.typedbytes.TypedBytesWritable;
import org.apache.hadoop.util.ReflectionUtils;

/**
 * For each line "class,hex,hex" of two serialized values, prints the first one's hash, the sign of
 * their comparison, and the first one's toString in hex.
 */
public final class Describe {
  private Describe() {}

  public static void main(String[] args) throws Exception {
    BufferedReader in = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
    StringBuilder out = new StringBuilder();
    for (String line; (line = in.readLine()) != null; ) {
      String[] fields = line.split(",", -1);
      Class<?> type = Class.forName(fields[0]);
      byte[] a = Hex.decodeHex(fields[1].toCharArray());
      byte[] b = Hex.decodeHex(fields[2].toCharArray());
      Writable value = (Writable) ReflectionUtils.newInstance(type, null);
      DataInputBuffer buffer = new DataInputBuffer();
      buffer.reset(a, a.length);
      value.readFields(buffer);
      int order = WritableComparator.get(type.asSubclass(WritableComparable.class))
          .compare(a, 0, a.length, b, 0, b.length);
      // Random bytes are no typed value, so they have no text.
      String text = value instanceof TypedBytesWritable ? "" : value.toString();
      out.append(value.hashCode()).append(',').append(Integer.signum(order)).append(',')
          .append(Hex.encodeHex(text.getBytes(StandardCharsets.UTF_8))).append('\n');
    }
    System.out.print(out);
  }
}
