import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.io.PrintWriter;
import java.lang.management.ManagementFactory;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.charset.StandardCharsets;
import java.util.HexFormat;
import java.util.Random;
import java.util.TimeZone;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hive.common.type.HiveDecimal;
import org.apache.hadoop.hive.ql.exec.vector.*;
import org.apache.orc.*;

/**
 * Writes ORC files, and reads them with Hive's reader. Each line of input is a command:
 *
 * <pre>
 * write FILE SCHEMA ROWS ZONE [KEY=VALUE...]   random rows, from a JVM in that zone
 * lineitem FILE SCHEMA ROWS ZONE [KEY=VALUE...] rows like those of TPC-H
 * read FILE SCHEMA OUT ZONE [KEY=VALUE...]     a line in OUT for each row, as the table's schema has it
 * time FILE SCHEMA COLUMNS ZONE                prints the least CPU nanoseconds of several scans
 * </pre>
 */
public class Oracle {
  static final String[] PIECES = {"a", "b", "Z", " ", " ", "\t", "\u00e9", "\u4e16", "\ud83d\ude00", "the quick "};
  static final String[] WORDS = ("furiously slyly carefully blithely quickly regular final ironic even bold special pending"
      + " express silent packages requests accounts deposits foxes ideas theodolites pinto beans instructions"
      + " sleep wake are cajole haggle nag use boost about above according to the across after").split(" ");
  static Random random;
  static int repeats; // how often each string is written in its value

  public static void main(String[] args) throws Exception {
    BufferedReader in = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
    for (String line; (line = in.readLine()) != null; ) {
      String[] words = line.split(" ");
      Configuration conf = new Configuration(false);
      conf.set("orc.force.positional.evolution", "true");
      for (int i = 5; i < words.length; i++) {
        conf.set(words[i].split("=")[0], words[i].split("=")[1]);
      }
      TimeZone.setDefault(TimeZone.getTimeZone(words[4]));
      Path path = new Path(words[1]);
      TypeDescription schema = TypeDescription.fromString(words[2]);
      random = new Random(path.getName().hashCode());
      repeats = conf.getInt("repeats", 1);
      switch (words[0]) {
        case "read" -> read(conf, path, schema, words[3]);
        case "time" -> time(conf, path, schema, words[3]);
        default -> write(conf, path, schema, Integer.parseInt(words[3]), words[0].equals("lineitem"));
      }
    }
  }

  static void write(Configuration conf, Path path, TypeDescription schema, int rows, boolean lineitem) throws Exception {
    OrcFile.WriterOptions options = OrcFile.writerOptions(conf).setSchema(schema).overwrite(true)
        .fileSystem(FileSystem.getLocal(conf).getRaw());
    int stripeRows = conf.getInt("stripe.rows", Integer.MAX_VALUE);
    try (Writer writer = OrcFile.createWriter(path, options)) {
      VectorizedRowBatch batch = lineitem ? schema.createRowBatchV2() : schema.createRowBatch();
      for (int row = 0; row < rows; row++) {
        for (int c = 0; c < batch.numCols; c++) {
          if (lineitem) {
            fillLineitem(batch.cols[c], batch.size, c, row);
          } else {
            fill(batch.cols[c], batch.size, schema.getChildren().get(c), row, conf.getBoolean("modern", false));
          }
        }
        boolean endsStripe = (row + 1) % stripeRows == 0;
        if (++batch.size == batch.getMaxSize() || endsStripe || row == rows - 1) {
          for (ColumnVector v : batch.cols) {
            // The numbers are then stored as they are.
            if (v instanceof DateColumnVector dates) {
              dates.setUsingProlepticCalendar(options.getProlepticGregorian());
            } else if (v instanceof TimestampColumnVector times) {
              times.setUsingProlepticCalendar(options.getProlepticGregorian());
            }
          }
          writer.addRowBatch(batch);
          batch.reset();
        }
        if (endsStripe) {
          writer.writeIntermediateFooter();
        }
      }
    }
  }

  /** Every 700 rows a column changes its manner, so that all kinds of run occur, and groups differ. */
  static void fill(ColumnVector v, int i, TypeDescription type, int row, boolean modern) {
    Random stretch = new Random((row / 700 * 1000L + type.getId()) * 0x9E3779B97F4A7C15L);
    int nulls = stretch.nextInt(8);
    int bits = 1 + stretch.nextInt(64);
    long base = stretch.nextLong() >> stretch.nextInt(64);
    int manner = stretch.nextInt(7);
    if (type.getCategory() == TypeDescription.Category.LIST || nulls == 0 || nulls < 3 && random.nextInt(4) == 0) {
      v.noNulls = false;
      v.isNull[i] = true;
      return;
    }
    long n = switch (manner) {
      case 0 -> base;
      case 1 -> base + row * 3L;
      case 2 -> base - (long) row * row;
      case 3 -> random.nextInt(40) == 0 ? random.nextLong() >>> 24 : random.nextInt(100) - 20;
      case 4 -> row / 5 % 3;
      default -> random.nextLong() >> (64 - bits);
    };
    switch (type.getCategory()) {
      case BOOLEAN -> ((LongColumnVector) v).vector[i] = n & 1;
      case BYTE -> ((LongColumnVector) v).vector[i] = (byte) n;
      case SHORT -> ((LongColumnVector) v).vector[i] = (short) n;
      case INT -> ((LongColumnVector) v).vector[i] = (int) n;
      case LONG -> ((LongColumnVector) v).vector[i] = n;
      case DATE -> ((LongColumnVector) v).vector[i] = modern ? n % 30_000 : n % 800_000;
      case FLOAT -> ((DoubleColumnVector) v).vector[i] = n % 997 == 5 ? Double.NaN : (float) (n / 7.0);
      case DOUBLE -> ((DoubleColumnVector) v).vector[i] = n % 997 == 5 ? Double.NaN : n / 7.0;
      case DECIMAL -> {
        BigInteger digits = BigInteger.valueOf(n).pow(manner == 6 ? 3 : 1).remainder(BigInteger.TEN.pow(type.getPrecision()));
        ((DecimalColumnVector) v).vector[i].set(HiveDecimal.create(new BigDecimal(digits, type.getScale())));
      }
      case TIMESTAMP -> {
        int nanos = random.nextInt(1_000_000_000);
        nanos -= nanos % (int) Math.pow(10, random.nextInt(10));
        nanos = random.nextInt(9) == 0 ? nanos % 1_000_000 : nanos;
        long span = modern || manner % 2 == 0 ? 4_000_000_000L : 65_000_000_000L;
        ((TimestampColumnVector) v).time[i] = (manner < 2 ? n : n * 86_413) % span * 1000 + nanos / 1_000_000;
        ((TimestampColumnVector) v).nanos[i] = nanos;
      }
      default -> {
        StringBuilder text = new StringBuilder();
        for (long rest = n >>> bits / 2; rest != 0 && text.length() < 12; rest /= 10) {
          text.append(PIECES[(int) Math.abs(rest % 10)]);
        }
        byte[] bytes = text.toString().repeat(repeats).getBytes(StandardCharsets.UTF_8);
        if (manner == 6 && bytes.length > 0 && type.getMaxLength() > 99) {
          bytes[random.nextInt(bytes.length)] = (byte) random.nextInt();
        }
        ((BytesColumnVector) v).setVal(i, bytes);
      }
    }
  }

  static long order;
  static int line;

  static void fillLineitem(ColumnVector v, int i, int column, int row) {
    if (column == 0 && (row == 0 || random.nextInt(8 - line) == 0)) {
      order += order % 8 == 7 ? 25 : 1;
      line = 0;
    }
    if (v instanceof LongColumnVector numbers) {
      numbers.vector[i] = switch (column) {
        case 0 -> order;
        case 1 -> 1 + random.nextInt(200_000);
        case 2 -> 1 + random.nextInt(10_000);
        case 3 -> ++line;
        case 4 -> 100 * (1 + random.nextInt(50));
        case 5 -> (1 + random.nextInt(50)) * (90_000L + random.nextInt(120_000));
        case 6 -> random.nextInt(11);
        case 7 -> random.nextInt(9);
        default -> 8036 + order * 7919 % 2400 + random.nextInt(121);
      };
      return;
    }
    String text = switch (column) {
      case 8 -> order * 7919 % 2400 > 1200 ? "N" : pick("A", "R");
      case 9 -> order * 7919 % 2400 > 1200 ? "O" : "F";
      case 13 -> pick("DELIVER IN PERSON", "COLLECT COD", "NONE", "TAKE BACK RETURN");
      case 14 -> pick("REG AIR", "AIR", "RAIL", "SHIP", "TRUCK", "MAIL", "FOB");
      default -> String.join(" ", pick(WORDS), pick(WORDS), pick(WORDS), pick(WORDS)).substring(random.nextInt(4));
    };
    ((BytesColumnVector) v).setVal(i, text.getBytes(StandardCharsets.UTF_8));
  }

  static String pick(String... choices) {
    return choices[random.nextInt(choices.length)];
  }

  static RecordReader open(Configuration conf, Path path, TypeDescription schema, boolean[] include) throws Exception {
    var options = org.apache.hadoop.hive.ql.io.orc.OrcFile.readerOptions(conf).filesystem(FileSystem.getLocal(conf).getRaw());
    return org.apache.hadoop.hive.ql.io.orc.OrcFile.createReader(path, options)
        .rowsOptions(new Reader.Options(conf).schema(schema).include(include), conf);
  }

  static void read(Configuration conf, Path path, TypeDescription schema, String outName) throws Exception {
    try (RecordReader rows = open(conf, path, schema, null); PrintWriter out = new PrintWriter(outName)) {
      VectorizedRowBatch batch = schema.createRowBatch();
      while (rows.nextBatch(batch)) {
        for (int row = 0; row < batch.size; row++) {
          for (ColumnVector v : batch.cols) {
            if (!(v instanceof ListColumnVector)) {
              out.print(show(v, v.isRepeating ? 0 : row) + " ");
            }
          }
          out.println();
        }
      }
    }
  }

  static String show(ColumnVector v, int i) {
    if (!v.noNulls && v.isNull[i]) {
      return "NULL";
    } else if (v instanceof LongColumnVector numbers) {
      return Long.toString(numbers.vector[i]);
    } else if (v instanceof DoubleColumnVector numbers) {
      return Double.isNaN(numbers.vector[i]) ? "NaN" : Long.toHexString(Double.doubleToLongBits(numbers.vector[i]));
    } else if (v instanceof DecimalColumnVector numbers) {
      return numbers.vector[i].getHiveDecimal().bigDecimalValue().setScale(numbers.scale).unscaledValue().toString();
    } else if (v instanceof TimestampColumnVector times) {
      return BigDecimal.valueOf(Math.floorDiv(times.time[i], 1000), -9).add(BigDecimal.valueOf(times.nanos[i])).toPlainString();
    }
    BytesColumnVector strings = (BytesColumnVector) v;
    return strings.length[i] == 0 ? "x" : "x" + HexFormat.of().formatHex(strings.vector[i], strings.start[i], strings.start[i] + strings.length[i]);
  }

  static void time(Configuration conf, Path path, TypeDescription schema, String columns) throws Exception {
    boolean[] include = new boolean[schema.getMaximumId() + 1];
    include[0] = true;
    for (String column : columns.split(",")) {
      include[Integer.parseInt(column) + 1] = true;
    }
    long least = Long.MAX_VALUE;
    for (int round = 0; round < 12; round++) {
      long start = ManagementFactory.getThreadMXBean().getCurrentThreadCpuTime();
      try (RecordReader rows = open(conf, path, schema, include)) {
        VectorizedRowBatch batch = schema.createRowBatchV2();
        while (rows.nextBatch(batch)) {
          batch.size = 0;
        }
      }
      least = Math.min(least, ManagementFactory.getThreadMXBean().getCurrentThreadCpuTime() - start);
    }
    System.out.println(least);
  }
}
