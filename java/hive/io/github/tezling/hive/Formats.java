package io.github.tezling.hive;

import java.io.ByteArrayOutputStream;
import java.util.Arrays;
import java.util.List;
import java.util.Properties;
import java.util.regex.Pattern;
import org.apache.hadoop.hive.conf.HiveConf;
import org.apache.hadoop.hive.ql.plan.PartitionDesc;
import org.apache.hadoop.hive.ql.plan.TableDesc;
import org.apache.hadoop.hive.serde2.SerDeException;
import org.apache.hadoop.hive.serde2.SerDeUtils;
import org.apache.hadoop.hive.serde2.lazy.LazySerDeParameters;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfo;

/** Exports how the files of a partition are read. */
final class Formats {
  static final String TEXT_SERDE = "org.apache.hadoop.hive.serde2.lazy.LazySimpleSerDe";

  private static final String IO = "org.apache.hadoop.hive.ql.io.";
  private static final String TEXT_FORMAT = "org.apache.hadoop.mapred.TextInputFormat";

  /** Hive copies a table's properties into the settings of its reader. These could change what it reads. */
  private static final Pattern READER_SETTING =
      Pattern.compile("(textinputformat|mapreduce|mapred|io|orc|parquet|hive\\.(exec|io|orc|parquet))\\..*");

  private static final Pattern WRITER_SETTING = Pattern.compile(
      "orc\\.(compress(ion)?(\\..*)?|stripe\\..*|row\\.index\\.stride|create\\.index|bloom\\.filter\\..*|block\\..*"
      + "|dictionary\\..*|encoding\\.strategy|write\\.format)"
      + "|parquet\\.(compress(ion)?|(block|page|dictionary\\.page)\\.size|enable\\.dictionary|writer\\.version|bloom\\.filter\\..*)");

  private Formats() {}

  /** Returns a Format message. The flag says that the vertex uses the last of the columns that Hive would read. */
  static Message export(HiveConf conf, TableDesc table, PartitionDesc partition, boolean readsLastNeeded)
      throws Refusal {
    Properties properties = SerDeUtils.createOverlayedProperties(table.getProperties(), partition.getProperties());
    String format = partition.getInputFileFormatClassName();
    String serde = partition.getSerdeClassName();
    refuseProperties(properties, Refusal.Code.INPUT_FORMAT, "storage_handler");
    for (String key : properties.stringPropertyNames()) {
      if (READER_SETTING.matcher(key).matches() && !WRITER_SETTING.matcher(key).matches()) {
        refuseProperties(properties, Refusal.Code.INPUT_FORMAT, key);
      }
    }
    if (!format.equals(TEXT_FORMAT)) {
      refuseProperties(properties, Refusal.Code.INPUT_FORMAT, "skip.header.line.count", "skip.footer.line.count");
    }
    if (format.equals(IO + "orc.OrcInputFormat") && serde.equals(IO + "orc.OrcSerde")) {
      return new Message().put("orc", orc(conf));
    }
    if (format.equals(IO + "parquet.MapredParquetInputFormat") && serde.equals(IO + "parquet.serde.ParquetHiveSerDe")) {
      return new Message().put("parquet", parquet(conf));
    }
    TextTables text = new TextTables(conf, table, properties);
    if (format.equals(TEXT_FORMAT) && TextTables.knows(serde)) {
      return text.withMargins(text.export(serde, readsLastNeeded), partition.getTableDesc());
    }
    if (format.equals("org.apache.hadoop.mapred.SequenceFileInputFormat") && serde.equals(TEXT_SERDE)) {
      return text.export(serde, readsLastNeeded);
    }
    throw new Refusal(Refusal.Code.INPUT_FORMAT, "a table of " + format + " with " + serde + " has no Go twin");
  }

  /** Tells whether each line of a partition's files is a row. */
  static boolean hasPlainLines(PartitionDesc partition) {
    return partition.getInputFileFormatClassName().equals(TEXT_FORMAT)
        && partition.getTableDesc().getProperties().stringPropertyNames().stream().noneMatch(key -> key.startsWith("skip."));
  }

  /** Refuses what Hive's reader would make of some columns of a partition otherwise than Go's. */
  static void checkReader(HiveConf conf, TableDesc table, PartitionDesc partition, List<TypeInfo> read, boolean byRows)
      throws Refusal {
    String serde = partition.getSerdeClassName();
    boolean isParquet = serde.endsWith("ParquetHiveSerDe");
    if (isParquet && byRows) {
      // Hive then ignores a column that the files have and the partition lacks.
      checkSameColumns(table, SerDeUtils.createOverlayedProperties(table.getProperties(), partition.getProperties()));
    }
    if (serde.equals(TextTables.CSV_SERDE) != TextTables.CSV_SERDE.equals(table.getSerdeClassName())) {
      throw new Refusal(Refusal.Code.INPUT_FORMAT, "a table that is partly of OpenCSVSerde has no Go twin");
    }
    for (TypeInfo type : read) {
      if (type.getTypeName().equals(Expressions.INSTANT)) {
        Settings.require(conf, "hive.local.time.zone", "LOCAL");
        Vertex.refuseIf(!serde.equals(TEXT_SERDE), "reading " + Expressions.INSTANT + " with " + serde);
      }
      // Hive leaves it encoded if the field before it has an escape.
      Vertex.refuseIf(!byRows && serde.equals(TEXT_SERDE) && type.getTypeName().contains("binary") && table.getProperties().containsKey("escape.delim"),
          "a vectorized read of a binary from text with escapes");
      if (serde.endsWith("OrcSerde") && !type.getTypeName().equals(Expressions.type(type))) {
        throw new Refusal(Refusal.Code.HIVE_TYPE, "reading " + type + " from ORC has no twin, since a field's name has capitals");
      }
    }
  }

  private static Message orc(HiveConf conf) throws Refusal {
    Settings.require(conf, "orc.skip.corrupt.data", "false");
    Settings.require(conf, "hive.exec.orc.skip.corrupt.data", "false");
    Settings.require(conf, "orc.force.positional.evolution.level", "1");
    Settings.require(conf, "orc.tolerate.missing.schema", "true");
    Settings.require(conf, "hive.exec.orc.tolerate.missing.schema", "true");
    return Release.CURRENT.stateOrcReader(new Message())
        .put("by_position", conf.getBoolean("orc.force.positional.evolution", false))
        .put("case_sensitive", conf.getBoolean("orc.schema.evolution.case.sensitive", true))
        .put("proleptic_by_default", conf.getBoolean("orc.proleptic.gregorian.default", false));
  }

  private static Message parquet(HiveConf conf) {
    return new Message()
        .put("by_position", conf.getBoolean("parquet.column.index.access", false))
        .put("proleptic_dates_by_default", conf.getBoolean("hive.parquet.date.proleptic.gregorian.default", false))
        .put("skip_foreign_zones", conf.getBoolean("hive.parquet.timestamp.skip.conversion", true))
        .put("legacy_zones_by_default", conf.getBoolean("hive.parquet.timestamp.legacy.conversion.enabled", true));
  }

  static void checkSameColumns(TableDesc table, Properties partition) throws Refusal {
    refuseColumnsIf(!Tables.types(table).equals(Tables.types(partition)) || !Tables.names(table.getProperties()).equals(Tables.names(partition)));
  }

  static void refuseColumnsIf(boolean found) throws Refusal {
    if (found) {
      throw new Refusal(Refusal.Code.INPUT_FORMAT, "a partition with other columns than its table has no Go twin");
    }
  }

  /** Refuses the properties of text that have no twin. */
  static void checkText(Properties properties, Refusal.Code code) throws Refusal {
    refuseProperties(properties, code, "timestamp.formats", "hive.serialization.decode.binary.as.base64");
    if (!properties.getProperty("serialization.encoding", "UTF-8").matches("(?i)UTF-?8")) {
      refuseProperties(properties, code, "serialization.encoding");
    }
  }

  /** Returns a Delimited message that lacks the number of columns. */
  static Message delimiters(Properties properties) {
    LazySerDeParameters parameters;
    try {
      parameters = new LazySerDeParameters(null, properties, TEXT_SERDE);
    } catch (SerDeException e) {
      throw new IllegalStateException(e);
    }
    ByteArrayOutputStream escaped = new ByteArrayOutputStream();
    for (int b = 0; b < parameters.getNeedsEscape().length; b++) {
      if (parameters.getNeedsEscape()[b]) {
        escaped.write(b);
      }
    }
    return new Message()
        .put("separator", new byte[] {parameters.getSeparators()[0]})
        .put("inner", Arrays.copyOfRange(parameters.getSeparators(), 1, parameters.getSeparators().length))
        .put("null", parameters.getNullSequence().copyBytes())
        .put("escape", parameters.isEscaped() ? new byte[] {parameters.getEscapeChar()} : new byte[0])
        .put("escaped", escaped.toByteArray())
        .put("last_takes_rest", parameters.isLastColumnTakesRest());
  }

  private static void refuseProperties(Properties properties, Refusal.Code code, String... keys) throws Refusal {
    for (String key : keys) {
      if (properties.getProperty(key) != null) {
        throw new Refusal(code, "the table property " + key + " has no Go twin");
      }
    }
  }
}
