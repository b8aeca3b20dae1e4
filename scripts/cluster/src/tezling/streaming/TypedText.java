package tezling.streaming;

import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.nio.charset.StandardCharsets;
import org.apache.commons.codec.binary.Hex;
import org.apache.hadoop.typedbytes.TypedBytesWritable;

/** For each line with a typedbytes value, prints its toString. Both are in hex. */
public final class TypedText {
  private TypedText() {}

  public static void main(String[] args) throws Exception {
    BufferedReader in = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
    StringBuilder out = new StringBuilder();
    for (String line; (line = in.readLine()) != null; ) {
      String text = new TypedBytesWritable(Hex.decodeHex(line.toCharArray())).toString();
      out.append(Hex.encodeHex(text.getBytes(StandardCharsets.UTF_8))).append('\n');
    }
    System.out.print(out);
  }
}
