package io.github.tezling.hive;

import java.io.ByteArrayOutputStream;
import java.util.Objects;
import java.util.Properties;
import java.util.regex.Pattern;
import org.apache.hadoop.hive.conf.HiveConf;
import org.apache.hadoop.hive.ql.plan.PartitionDesc;
import org.apache.hadoop.hive.ql.plan.TableDesc;
import org.apache.hadoop.hive.serde2.SerDeException;
import org.apache.hadoop.hive.serde2.SerDeUtils;
import org.apache.hadoop.hive.serde2.lazy.LazySerDeParameters;

/** Exports how the files of a partition are read. */
final class Formats {
  static final String TEXT_SERDE = "org.apache.hadoop.hive.serde2.lazy.LazySimpleSerDe";

  private static final String IO = "org.apache.hadoop.hive.ql.io.";

  /** The properties of delimited text that must be unset. */
  private static final String[] TEXT_OPTIONS = {
    "skip.header.line.count", "skip.footer.line.count", "serialization.encoding", "timestamp.formats",
    "hive.serialization.decode.binary.as.base64",
  };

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
    if (format.equals(IO + "orc.OrcInputFormat") && serde.equals(IO + "orc.OrcSerde")) {
      return new Message().put("orc", orc(conf));
    }
    if (format.equals(IO + "parquet.MapredParquetInputFormat") && serde.equals(IO + "parquet.serde.ParquetHiveSerDe")) {
      return new Message().put("parquet", parquet(conf, table, properties));
    }
    if (format.equals("org.apache.hadoop.mapred.TextInputFormat") && serde.equals(TEXT_SERDE)) {
      // With escapes, Hive's vectorized reader treats the last field that it reads differently.
      if (!readsLastNeeded && properties.getProperty("escape.delim") != null) {
        throw new Refusal(Refusal.Code.INPUT_FORMAT, "reading an unused column of text with escapes has no Go twin");
      }
      return new Message().put("text", text(conf, table, properties));
    }
    throw new Refusal(Refusal.Code.INPUT_FORMAT, "a table of " + format + " with " + serde + " has no Go twin");
  }

  private static Message orc(HiveConf conf) throws Refusal {
    Settings.require(conf, "orc.skip.corrupt.data", "false");
    Settings.require(conf, "hive.exec.orc.skip.corrupt.data", "false");
    Settings.require(conf, "orc.tolerate.missing.schema", "true");
    Settings.require(conf, "hive.exec.orc.tolerate.missing.schema", "true");
    return new Message()
        .put("by_position", conf.getBoolean("orc.force.positional.evolution", false))
        .put("case_sensitive", conf.getBoolean("orc.schema.evolution.case.sensitive", true))
        .put("proleptic_by_default", conf.getBoolean("orc.proleptic.gregorian.default", false));
  }

  private static Message parquet(HiveConf conf, TableDesc table, Properties properties) throws Refusal {
    checkSameColumns(table, properties);
    return new Message()
        .put("by_position", conf.getBoolean("parquet.column.index.access", false))
        .put("proleptic_dates_by_default", conf.getBoolean("hive.parquet.date.proleptic.gregorian.default", false))
        .put("skip_foreign_zones", conf.getBoolean("hive.parquet.timestamp.skip.conversion", true))
        .put("legacy_zones_by_default", conf.getBoolean("hive.parquet.timestamp.legacy.conversion.enabled", true));
  }

  private static Message text(HiveConf conf, TableDesc table, Properties properties) throws Refusal {
    checkSameColumns(table, properties);
    Settings.require(conf, "hive.lazysimple.extended_boolean_literal", "false");
    Message text = delimited(properties, Refusal.Code.INPUT_FORMAT);
    // Hive's vectorized reader takes the delimiters from the table, and its row reader from the partition.
    if (!text.toString().equals(delimited(table.getProperties(), Refusal.Code.INPUT_FORMAT).toString())) {
      throw new Refusal(Refusal.Code.INPUT_FORMAT, "a partition with other delimiters than its table has no Go twin");
    }
    return text;
  }

  private static void checkSameColumns(TableDesc table, Properties partition) throws Refusal {
    for (String key : new String[] {"columns", "columns.types"}) {
      if (!Objects.equals(table.getProperties().getProperty(key), partition.getProperty(key))) {
        throw new Refusal(Refusal.Code.INPUT_FORMAT, "a partition with other columns than its table has no Go twin");
      }
    }
  }

  /** Returns a Delimited message. */
  static Message delimited(Properties properties, Refusal.Code code) throws Refusal {
    refuseProperties(properties, code, TEXT_OPTIONS);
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
        .put("null", parameters.getNullSequence().copyBytes())
        .put("escape", parameters.isEscaped() ? new byte[] {parameters.getEscapeChar()} : new byte[0])
        .put("escaped", escaped.toByteArray())
        .put("last_takes_rest", parameters.isLastColumnTakesRest())
        .put("columns", parameters.getColumnTypes().size());
  }

  private static void refuseProperties(Properties properties, Refusal.Code code, String... keys) throws Refusal {
    for (String key : keys) {
      if (properties.getProperty(key) != null) {
        throw new Refusal(code, "the table property " + key + " has no Go twin");
      }
    }
  }
}
