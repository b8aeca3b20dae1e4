package tezling.codec;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.IOUtils;
import org.apache.hadoop.io.compress.CompressionCodec;
import org.apache.hadoop.io.compress.CompressionCodecFactory;
import org.apache.hadoop.util.ReflectionUtils;

/**
 * Runs Hadoop's codecs on a JSON array of requests {op, name, settings, data, step}, and answers
 * each with {data} or {error}. The op is compress or decompress, where name is a codec class, or
 * classify, where it is a file's.
 */
public final class Oracle {
  private Oracle() {}

  public static void main(String[] args) throws Exception {
    ObjectMapper json = new ObjectMapper();
    ArrayNode replies = json.createArrayNode();
    for (JsonNode request : json.readTree(System.in)) {
      ObjectNode reply = replies.addObject();
      try {
        reply.put("data", answer(request));
      } catch (IOException | RuntimeException e) {
        reply.put("error", e.toString());
      }
    }
    System.out.write(json.writeValueAsBytes(replies));
    System.out.flush();
  }

  private static byte[] answer(JsonNode request) throws IOException, ClassNotFoundException {
    Configuration conf = new Configuration(false);
    JsonNode settings = request.path("settings");
    settings.fieldNames().forEachRemaining(key -> conf.set(key, settings.get(key).asText()));
    String op = request.get("op").asText();
    String name = request.get("name").asText();
    if (op.equals("classify")) {
      CompressionCodec codec = new CompressionCodecFactory(conf).getCodec(new Path(name));
      return (codec == null ? "" : codec.getClass().getName()).getBytes("UTF-8");
    }
    CompressionCodec codec =
        ReflectionUtils.newInstance(Class.forName(name).asSubclass(CompressionCodec.class), conf);
    byte[] data = request.has("data") ? request.get("data").binaryValue() : new byte[0];
    ByteArrayOutputStream result = new ByteArrayOutputStream();
    // The pool of compressors is avoided: it would carry buffer sizes from one request to the next.
    if (op.equals("decompress")) {
      IOUtils.copyBytes(
          codec.createInputStream(new ByteArrayInputStream(data), codec.createDecompressor()), result, 4096);
      return result.toByteArray();
    }
    int step = request.get("step").asInt();
    try (OutputStream out = codec.createOutputStream(result, codec.createCompressor())) {
      for (int at = 0; at < data.length; at += step) {
        out.write(data, at, Math.min(step, data.length - at));
      }
    }
    return result.toByteArray();
  }
}
