import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.io.PrintWriter;
import java.lang.management.ManagementFactory;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.time.ZoneId;
import java.util.*;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hive.common.type.Timestamp;
import org.apache.hadoop.hive.conf.HiveConf;
import org.apache.hadoop.hive.ql.exec.Utilities;
import org.apache.hadoop.hive.ql.exec.vector.*;
import org.apache.hadoop.hive.ql.io.parquet.MapredParquetInputFormat;
import org.apache.hadoop.hive.ql.io.parquet.serde.ArrayWritableObjectInspector;
import org.apache.hadoop.hive.ql.io.parquet.timestamp.NanoTime;
import org.apache.hadoop.hive.ql.io.parquet.timestamp.NanoTimeUtils;
import org.apache.hadoop.hive.ql.io.parquet.vector.VectorizedParquetRecordReader;
import org.apache.hadoop.hive.ql.plan.MapWork;
import org.apache.hadoop.hive.serde2.ColumnProjectionUtils;
import org.apache.hadoop.hive.serde2.io.*;
import org.apache.hadoop.hive.serde2.objectinspector.*;
import org.apache.hadoop.hive.serde2.typeinfo.*;
import org.apache.hadoop.io.*;
import org.apache.hadoop.mapred.*;
import org.apache.parquet.column.ParquetProperties;
import org.apache.parquet.example.data.Group;
import org.apache.parquet.example.data.simple.SimpleGroup;
import org.apache.parquet.hadoop.ParquetFileWriter;
import org.apache.parquet.hadoop.ParquetWriter;
import org.apache.parquet.hadoop.example.ExampleParquetWriter;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;
import org.apache.parquet.io.api.Binary;
import org.apache.parquet.schema.*;

/**
 * Writes Parquet files with parquet-mr, and reads them with Hive's readers. Each line of input is a
 * command, with tabs between its words. ZONE becomes the JVM's, and settings may follow as KEY=VALUE.
 *
 * <pre>
 * write FILE COLUMNS ROWS ZONE      random rows, which depend only on the columns
 * lineitem FILE COLUMNS ROWS ZONE   rows like those of TPC-H
 * vectors FILE STRUCT OUT ZONE      a line in OUT for each row that the vectorized reader gives
 * rows FILE STRUCT OUT ZONE         the same of the row reader
 * time FILE STRUCT COLUMNS ZONE     prints the least CPU nanoseconds of several vectorized scans
 * clocks FILE LEGACY OUT ZONE       for each line of a Julian day and nanoseconds, what Hive shows
 * </pre>
 */
public class Oracle {
  static final String[] PIECES = {"a", "b", "Z", " ", " ", "\t", "\u00e9", "\u4e16", "\ud83d\ude00", "the quick "};
  static final double[] ODD_NUMBERS = {Double.NaN, Double.NEGATIVE_INFINITY, -0.0, 1e-39, 1e-46, 3.5e38, Float.MAX_VALUE};
  static final int JULIAN_DAY_OF_1970 = 2440588;
  static Random random;

  public static void main(String[] args) throws Exception {
    BufferedReader in = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
    for (String line; (line = in.readLine()) != null; ) {
      String[] words = line.split("\t");
      JobConf conf = new JobConf(false);
      for (int i = 5; i < words.length; i++) {
        conf.set(words[i].split("=")[0], words[i].split("=")[1]);
      }
      TimeZone.setDefault(TimeZone.getTimeZone(words[4]));
      Path path = new Path(words[1]);
      try {
        switch (words[0]) {
          case "vectors" -> listVectors(conf, path, describe(conf, words[2], null), words[3]);
          case "rows" -> listRows(conf, path, describe(conf, words[2], null), words[3]);
          case "time" -> time(conf, path, describe(conf, words[2], words[3]));
          case "clocks" -> clocks(words[1], Boolean.parseBoolean(words[2]), words[3], ZoneId.systemDefault());
          default -> write(conf, path, words[2], Integer.parseInt(words[3]), words[0].equals("lineitem"));
        }
      } catch (Exception e) {
        throw new IllegalStateException(line, e);
      }
    }
  }

  static void write(JobConf conf, Path path, String columns, int rows, boolean lineitem) throws Exception {
    MessageType schema = MessageTypeParser.parseMessageType("message m {" + columns + "}");
    Map<String, String> footer = new HashMap<>();
    conf.getPropsWithPrefix("writer.").forEach((key, value) -> footer.put("writer." + key, value));
    var builder = ExampleParquetWriter.builder(path).withType(schema).withConf(conf).withExtraMetaData(footer)
        .withWriteMode(ParquetFileWriter.Mode.OVERWRITE)
        .withCompressionCodec(CompressionCodecName.valueOf(conf.get("codec", "UNCOMPRESSED")))
        .withWriterVersion(ParquetProperties.WriterVersion.fromString(conf.get("version", "v1")))
        .withDictionaryEncoding(conf.getInt("dictionary.bytes", 1) > 0)
        .withDictionaryPageSize(Math.max(conf.getInt("dictionary.bytes", 1 << 20), 1))
        .withPageRowCountLimit(conf.getInt("page.rows", 20_000))
        .withMinRowCountForPageSizeCheck(1)
        .withRowGroupSize(conf.getLong("group.bytes", 128 << 20));
    for (Type column : schema.getFields()) {
      // Hive's vectorized reader fails on a dictionary of these.
      if (column.toString().contains("int32") && column.toString().contains(",false)")) {
        builder.withDictionaryEncoding(column.getName(), false);
      }
    }
    // The writer's own builder offers this only for floats.
    var encodings = ParquetWriter.Builder.class.getDeclaredField("encodingPropsBuilder");
    encodings.setAccessible(true);
    ((ParquetProperties.Builder) encodings.get(builder)).withExtendedByteStreamSplitEncoding(conf.getBoolean("split", false));
    random = new Random(1);
    try (var writer = builder.build()) {
      for (int row = 0; row < rows; row++) {
        Group group = new SimpleGroup(schema);
        for (int c = 0; c < schema.getFieldCount(); c++) {
          if (lineitem) {
            fillLineitem(group, c, row);
          } else if (schema.getType(c).isPrimitive() && !schema.getType(c).isRepetition(Type.Repetition.REPEATED)) {
            fill(group, c, row, conf);
          }
        }
        writer.write(group);
      }
    }
    Files.deleteIfExists(java.nio.file.Path.of(path.getParent().toString(), "." + path.getName() + ".crc"));
  }

  /** Every so many rows a column changes its manner, so that all kinds of run occur, and pages differ. */
  static void fill(Group group, int c, int row, JobConf conf) {
    PrimitiveType type = group.getType().getType(c).asPrimitiveType();
    Random stretch = new Random((row / conf.getInt("stretch", 300) * 1000L + c) * 0x9E3779B97F4A7C15L);
    int nulls = stretch.nextInt(8);
    int bits = 1 + stretch.nextInt(64);
    long base = stretch.nextLong() >> stretch.nextInt(64);
    int manner = stretch.nextInt(7);
    if (type.isRepetition(Type.Repetition.OPTIONAL) && (nulls == 0 || nulls < 3 && random.nextInt(4) == 0)) {
      return;
    }
    long n = switch (manner) {
      case 0 -> base;
      case 1 -> base + row * 3L;
      case 2 -> base - (long) row * row;
      case 3 -> random.nextInt(40) == 0 ? random.nextLong() >>> 24 : random.nextInt(300) - 140;
      case 4 -> row / 5 % 3;
      default -> random.nextLong() >> (64 - bits);
    };
    LogicalTypeAnnotation meaning = type.getLogicalTypeAnnotation();
    if (meaning instanceof LogicalTypeAnnotation.DecimalLogicalTypeAnnotation decimal) {
      addDecimal(group, c, BigInteger.valueOf(n).pow(manner == 6 ? 3 : 1).remainder(BigInteger.TEN.pow(decimal.getPrecision())));
      return;
    }
    double real = manner == 3 && n % 3 == 0 ? ODD_NUMBERS[Math.floorMod(n, ODD_NUMBERS.length)] : n / 7.0;
    long second = n * 86_413 % (manner % 2 == 0 ? 4_000_000_000L : 62_000_000_000L);
    switch (type.getPrimitiveTypeName()) {
      case BOOLEAN -> group.add(c, (n & 1) == 1);
      case FLOAT -> group.add(c, (float) real);
      case DOUBLE -> group.add(c, real);
      case INT32 -> group.add(c, (int) (meaning instanceof LogicalTypeAnnotation.IntLogicalTypeAnnotation i
          ? n << -i.getBitWidth() >> -i.getBitWidth() & (i.isSigned() ? -1 : (1L << i.getBitWidth()) - 1)
          : meaning == null ? n : n % 800_000));
      case INT64 -> group.add(c, meaning instanceof LogicalTypeAnnotation.TimestampLogicalTypeAnnotation t
          ? second * (long) Math.pow(1000, t.getUnit().ordinal() + 1) + n % 1000 : n);
      case INT96 -> group.add(c, int96(second, Math.floorMod(n, 1_000_000_000)).toBinary());
      case FIXED_LEN_BYTE_ARRAY ->
          group.add(c, Binary.fromConstantByteArray(Arrays.copyOf(text(n).getBytes(StandardCharsets.UTF_8), type.getTypeLength())));
      default -> {
        byte[] bytes = text(n >>> bits / 2).repeat(conf.getInt("repeats", 1)).getBytes(StandardCharsets.UTF_8);
        // Hive's row reader fails on a CHAR whose last byte begins a character.
        if (manner == 6 && bytes.length > 1 && conf.getBoolean("broken", false)) {
          bytes[random.nextInt(bytes.length - 1)] = (byte) (random.nextInt() | 0x80);
        }
        group.add(c, Binary.fromConstantByteArray(bytes));
      }
    }
  }

  /** Avoids the days on which Hive fails: a February 29 that only the Julian calendar has. */
  static NanoTime int96(long second, int nanos) {
    long day = Math.floorDiv(second, 86_400);
    boolean mayFail = day < -141_427 && Math.floorMod(day + 719_471, 36_525) == 0;
    return new NanoTime((int) day + JULIAN_DAY_OF_1970 + (mayFail ? 5 : 0), Math.floorMod(second, 86_400) * 1_000_000_000L + nanos);
  }

  static String text(long n) {
    StringBuilder text = new StringBuilder();
    for (; n != 0 && text.length() < 12; n /= 10) {
      text.append(PIECES[(int) Math.abs(n % 10)]);
    }
    return text.toString();
  }

  static void addDecimal(Group group, int c, BigInteger digits) {
    PrimitiveType type = group.getType().getType(c).asPrimitiveType();
    byte[] least = digits.toByteArray();
    switch (type.getPrimitiveTypeName()) {
      case INT32 -> group.add(c, digits.intValue());
      case INT64 -> group.add(c, digits.longValue());
      case BINARY -> group.add(c, Binary.fromConstantByteArray(least));
      default -> {
        byte[] padded = new byte[type.getTypeLength()];
        Arrays.fill(padded, (byte) (least[0] >> 7));
        System.arraycopy(least, 0, padded, padded.length - least.length, least.length);
        group.add(c, Binary.fromConstantByteArray(padded));
      }
    }
  }

  static final String[] WORDS = "furiously slyly carefully regular final ironic even packages requests sleep wake above the".split(" ");

  static void fillLineitem(Group group, int c, int row) {
    long order = row / 4 * 5L;
    int day = (int) (order * 7919 % 2400);
    switch (c) {
      case 0 -> group.add(c, order);
      case 1, 2 -> group.add(c, 1L + random.nextInt(c == 1 ? 200_000 : 10_000));
      case 3 -> group.add(c, 1 + row % 4);
      case 4 -> addDecimal(group, c, BigInteger.valueOf(100 + 100 * random.nextInt(50)));
      case 5 -> addDecimal(group, c, BigInteger.valueOf((1 + random.nextInt(50)) * (90_000L + random.nextInt(120_000))));
      case 6, 7 -> addDecimal(group, c, BigInteger.valueOf(random.nextInt(c == 6 ? 11 : 9)));
      case 8 -> group.add(c, day > 1200 ? "N" : pick("A", "R"));
      case 9 -> group.add(c, day > 1200 ? "O" : "F");
      case 10, 11, 12 -> group.add(c, 8036 + day + random.nextInt(121));
      case 13 -> group.add(c, pick("DELIVER IN PERSON", "COLLECT COD", "NONE", "TAKE BACK RETURN"));
      case 14 -> group.add(c, pick("REG AIR", "AIR", "RAIL", "SHIP", "TRUCK", "MAIL", "FOB"));
      default -> group.add(c, String.join(" ", pick(WORDS), pick(WORDS), pick(WORDS), pick(WORDS)).substring(random.nextInt(4)));
    }
  }

  static String pick(String... choices) {
    return choices[random.nextInt(choices.length)];
  }

  /** Sets a table's columns as a task has them, and wants either those at some positions or all. */
  static StructTypeInfo describe(JobConf conf, String struct, String positions) {
    StructTypeInfo table = (StructTypeInfo) TypeInfoUtils.getTypeInfoFromTypeString(struct);
    conf.set("columns", String.join(",", table.getAllStructFieldNames()));
    conf.set("columns.types", String.join(",", table.getAllStructFieldTypeInfos().stream().map(TypeInfo::getTypeName).toList()));
    List<Integer> wanted = new ArrayList<>();
    for (int i = 0; i < table.getAllStructFieldNames().size(); i++) {
      if (positions == null || List.of(positions.split(",")).contains("" + i)) {
        wanted.add(i);
      }
    }
    ColumnProjectionUtils.appendReadColumns(conf, wanted);
    return table;
  }

  static FileSplit split(JobConf conf, Path path) throws Exception {
    long size = FileSystem.getLocal(conf).getFileStatus(path).getLen();
    return new FileSplit(path, conf.getLong("start", 0), conf.getLong("length", size), new String[0]);
  }

  static VectorizedParquetRecordReader openVectors(JobConf conf, Path path, StructTypeInfo table) throws Exception {
    VectorizedRowBatchCtx context = new VectorizedRowBatchCtx();
    context.init(new ArrayWritableObjectInspector(table), new String[0]);
    MapWork work = new MapWork();
    work.setVectorMode(true);
    work.setVectorizedRowBatchCtx(context);
    HiveConf.setVar(conf, HiveConf.ConfVars.PLAN, "file:" + path + ".plan");
    Utilities.setMapWork(conf, work);
    return new VectorizedParquetRecordReader(split(conf, path), conf);
  }

  static void listVectors(JobConf conf, Path path, StructTypeInfo table, String outName) throws Exception {
    VectorExtractRow extractor = new VectorExtractRow();
    extractor.init(table.getAllStructFieldTypeInfos().toArray(new TypeInfo[0]));
    Object[] values = new Object[extractor.getCount()];
    try (var reader = openVectors(conf, path, table); PrintWriter out = new PrintWriter(outName)) {
      for (VectorizedRowBatch batch = reader.createValue(); reader.next(null, batch); out.flush()) {
        for (int row = 0; row < batch.size; row++) {
          extractor.extractRow(batch, row, values);
          for (int c = 0; c < values.length; c++) {
            // Operators see the vector's bytes, whose spaces the extractor changes for a CHAR.
            if (values[c] != null && batch.cols[c] instanceof BytesColumnVector v) {
              int i = v.isRepeating ? 0 : row;
              values[c] = new BytesWritable(Arrays.copyOfRange(v.vector[i], v.start[i], v.start[i] + v.length[i]));
            }
            out.print(show(values[c], table.getAllStructFieldTypeInfos().get(c)) + " ");
          }
          out.println();
        }
      }
    }
  }

  static void listRows(JobConf conf, Path path, StructTypeInfo table, String outName) throws Exception {
    StructObjectInspector inspector = new ArrayWritableObjectInspector(table);
    try (var reader = new MapredParquetInputFormat().getRecordReader(split(conf, path), conf, Reporter.NULL);
        PrintWriter out = new PrintWriter(outName)) {
      for (ArrayWritable row = reader.createValue(); reader.next(null, row); out.println()) {
        for (StructField field : inspector.getAllStructFieldRefs()) {
          var column = (PrimitiveObjectInspector) field.getFieldObjectInspector();
          out.print(show(column.getPrimitiveWritableObject(inspector.getStructFieldData(row, field)), column.getTypeInfo()) + " ");
        }
      }
    }
  }

  static String show(Object value, TypeInfo type) {
    if (value == null) {
      return "NULL";
    } else if (value instanceof BooleanWritable b) {
      return b.get() ? "1" : "0";
    } else if (value instanceof FloatWritable f) {
      return show(f.get());
    } else if (value instanceof org.apache.hadoop.io.DoubleWritable d) {
      return show(d.get());
    } else if (value instanceof HiveDecimalWritable d) {
      return d.getHiveDecimal().bigDecimalValue().setScale(((DecimalTypeInfo) type).scale()).unscaledValue().toString();
    } else if (value instanceof DateWritableV2 d) {
      return Integer.toString(d.getDays());
    } else if (value instanceof TimestampWritableV2 t) {
      return show(t.getTimestamp());
    } else if (value instanceof HiveCharWritable c) {
      return show(c.getStrippedValue(), type);
    } else if (value instanceof HiveVarcharWritable v) {
      return show(v.getTextValue(), type);
    } else if (value instanceof BinaryComparable b) {
      return "x" + HexFormat.of().formatHex(b.getBytes(), 0, b.getLength());
    }
    return value.toString();
  }

  static String show(double d) {
    return Double.isNaN(d) ? "NaN" : Long.toHexString(Double.doubleToLongBits(d));
  }

  static String show(Timestamp t) {
    return BigDecimal.valueOf(t.toEpochSecond(), -9).add(BigDecimal.valueOf(t.getNanos())).toPlainString();
  }

  static void clocks(String inName, boolean legacy, String outName, ZoneId zone) throws Exception {
    try (PrintWriter out = new PrintWriter(outName)) {
      for (String line : Files.readAllLines(java.nio.file.Path.of(inName))) {
        NanoTime stored = new NanoTime(Integer.parseInt(line.split(" ")[0]), Long.parseLong(line.split(" ")[1]));
        try {
          out.println(show(NanoTimeUtils.getTimestamp(stored, zone, legacy)));
        } catch (RuntimeException e) {
          out.println("fails");
        }
      }
    }
  }

  static void time(JobConf conf, Path path, StructTypeInfo table) throws Exception {
    long least = Long.MAX_VALUE;
    for (int round = 0; round < 12; round++) {
      long start = ManagementFactory.getThreadMXBean().getCurrentThreadCpuTime();
      try (var reader = openVectors(conf, path, table)) {
        for (VectorizedRowBatch batch = reader.createValue(); reader.next(null, batch); ) {
          batch.size = 0;
        }
      }
      least = Math.min(least, ManagementFactory.getThreadMXBean().getCurrentThreadCpuTime() - start);
    }
    System.out.println(least);
  }
}
