package tezling.hive;

import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.nio.charset.StandardCharsets;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.Map;
import java.util.Properties;
import org.apache.hadoop.hive.ql.metadata.HiveException;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDAFBloomFilter.GenericUDAFBloomFilterEvaluator;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDAFEvaluator;
import org.apache.hadoop.hive.serde2.AbstractSerDe;
import org.apache.hadoop.hive.serde2.SerDeException;
import org.apache.hadoop.hive.serde2.binarysortable.BinarySortableSerDe;
import org.apache.hadoop.hive.serde2.lazy.LazySimpleSerDe;
import org.apache.hadoop.hive.serde2.lazybinary.LazyBinarySerDe2;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspectorUtils;
import org.apache.hadoop.hive.serde2.objectinspector.StructField;
import org.apache.hadoop.hive.serde2.objectinspector.StructObjectInspector;
import org.apache.hadoop.io.BinaryComparable;
import org.apache.hadoop.io.BytesWritable;
import org.apache.hive.common.util.Murmur3;

/**
 * The oracle for rows on an edge. A line of input has a row's types, its directions, its orders of
 * NULLs, and its bytes as a key in hex. Its line of output has, in hex, the row as a key, as a value
 * and as text, and then the hash of the key, the two hashes of the columns, and a Bloom filter for
 * 20 values that has the first column's.
 */
public final class EdgeBytes {
  private static final HexFormat HEX = HexFormat.of();

  private EdgeBytes() {}

  public static void main(String[] args) throws Exception {
    Map<String, AbstractSerDe[]> serdes = new HashMap<>();
    BufferedReader in = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.US_ASCII));
    for (String line = in.readLine(); line != null; line = in.readLine()) {
      String[] words = line.split(" ");
      String layout = line.substring(0, line.lastIndexOf(' '));
      if (!serdes.containsKey(layout)) {
        serdes.put(layout, serdes(words));
      }
      System.out.println(describe(serdes.get(layout), HEX.parseHex(words[3])));
    }
  }

  private static AbstractSerDe[] serdes(String[] words) throws SerDeException {
    Properties properties = new Properties();
    StringBuilder names = new StringBuilder("c");
    for (int i = 1; i < words[1].length(); i++) {
      names.append(",c").append(i);
    }
    properties.setProperty("columns", names.toString());
    properties.setProperty("columns.types", words[0]);
    properties.setProperty("serialization.sort.order", words[1]);
    properties.setProperty("serialization.sort.order.null", words[2]);
    AbstractSerDe[] serdes = {new BinarySortableSerDe(), new LazyBinarySerDe2(), new LazySimpleSerDe()};
    for (AbstractSerDe serde : serdes) {
      serde.initialize(null, properties, null);
    }
    return serdes;
  }

  @SuppressWarnings("deprecation") // the old hash
  private static String describe(AbstractSerDe[] serdes, byte[] key) throws SerDeException, HiveException {
    Object row = serdes[0].deserialize(new BytesWritable(key));
    StructObjectInspector inspector = (StructObjectInspector) serdes[0].getObjectInspector();
    StringBuilder out = new StringBuilder();
    for (AbstractSerDe serde : serdes) {
      BinaryComparable bytes = (BinaryComparable) serde.serialize(row, inspector);
      out.append(HEX.formatHex(bytes.getBytes(), 0, bytes.getLength())).append(' ');
    }
    ObjectInspector[] columns = inspector.getAllStructFieldRefs().stream()
        .map(StructField::getFieldObjectInspector).toArray(ObjectInspector[]::new);
    Object[] values = inspector.getStructFieldsDataAsList(row).toArray();
    return out.append(Murmur3.hash32(key, key.length, 0))
        .append(' ').append(ObjectInspectorUtils.getBucketHashCode(values, columns))
        .append(' ').append(ObjectInspectorUtils.getBucketHashCodeOld(values, columns))
        .append(' ').append(columns[0].getTypeName().startsWith("interval") ? "" : bloom(values[0], columns[0])).toString();
  }

  private static String bloom(Object value, ObjectInspector column) throws HiveException {
    GenericUDAFBloomFilterEvaluator evaluator = new GenericUDAFBloomFilterEvaluator();
    evaluator.setHintEntries(20);
    evaluator.setMaxEntries(20);
    evaluator.init(GenericUDAFEvaluator.Mode.COMPLETE, new ObjectInspector[] {column});
    var filter = evaluator.getNewAggregationBuffer();
    evaluator.iterate(filter, new Object[] {value});
    return HEX.formatHex(((BytesWritable) evaluator.terminate(filter)).copyBytes());
  }
}
