package io.github.tezling.hive;

import java.io.IOException;
import java.util.Arrays;
import java.util.Properties;
import org.apache.hadoop.hive.conf.HiveConf;
import org.apache.hadoop.hive.ql.exec.Utilities;
import org.apache.hadoop.hive.ql.plan.TableDesc;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfo;
import org.apache.hadoop.mapred.JobConf;

/** Exports how the rows of a text file, or of a SequenceFile of text, are taken apart. */
final class TextTables {
  static final String CSV_SERDE = "org.apache.hadoop.hive.serde2.OpenCSVSerde";

  private static final String JSON_SERDE = "org.apache.hadoop.hive.serde2.JsonSerDe";
  private static final String MULTI_SERDE = "org.apache.hadoop.hive.serde2.MultiDelimitSerDe";

  private final HiveConf conf;
  private final TableDesc table;
  private final Properties properties;

  /** The properties are those of a partition, over those of its table. */
  TextTables(HiveConf conf, TableDesc table, Properties properties) {
    this.conf = conf;
    this.table = table;
    this.properties = properties;
  }

  static boolean knows(String serde) {
    return Arrays.asList(Formats.TEXT_SERDE, CSV_SERDE, JSON_SERDE, MULTI_SERDE).contains(serde);
  }

  /** Returns a Format message. The flag says that the vertex uses the last of the columns that Hive would read. */
  Message export(String serde, boolean readsLastNeeded) throws Refusal {
    Formats.checkText(properties, Refusal.Code.INPUT_FORMAT);
    if (serde.equals(Formats.TEXT_SERDE)) {
      return withStoredTypes(new Message().put("text", delimited(readsLastNeeded)));
    }
    Formats.checkSameColumns(table, properties);
    if (serde.equals(CSV_SERDE)) {
      return new Message().put("csv", csv());
    }
    return serde.equals(JSON_SERDE) ? new Message().put("json", json()) : new Message().put("text", multiDelimited());
  }

  /** A partition keeps the types that its table had when it was added. A type without a twin is named void, which nothing is converted from. */
  private Message withStoredTypes(Message format) {
    if (Tables.types(properties).equals(Tables.types(table))) {
      return format;
    }
    for (TypeInfo type : Tables.types(properties)) {
      try {
        format.put("stored_types", Expressions.type(type));
      } catch (Refusal e) {
        format.put("stored_types", "void");
      }
    }
    return format;
  }

  /** Adds the numbers of header and footer lines to a Format message. */
  Message withMargins(Message format, TableDesc ofPartition) {
    try {
      // Copying the settings would cost a millisecond for each partition.
      boolean hasFooter = ofPartition.getProperties().getProperty("skip.footer.line.count") != null;
      return format.put("header_lines", Utilities.getHeaderCount(ofPartition))
          .put("footer_lines", hasFooter ? Utilities.getFooterCount(ofPartition, new JobConf(conf)) : 0);
    } catch (IOException e) {
      throw new IllegalStateException(e);
    }
  }

  private Message delimited(boolean readsLastNeeded) throws Refusal {
    boolean escaped = properties.getProperty("escape.delim") != null;
    // With escapes, Hive's vectorized reader treats the last field that it reads differently.
    refuseIf(escaped && !readsLastNeeded, "reading an unused column of text with escapes");
    boolean lastIsSpecial = escaped || properties.getProperty("serialization.last.column.takes.rest") != null;
    Formats.refuseColumnsIf(lastIsSpecial && Tables.types(table).size() != Tables.types(properties).size());
    Settings.require(conf, "hive.lazysimple.extended_boolean_literal", "false");
    Message text = Formats.delimiters(properties);
    // Hive's vectorized reader takes the delimiters from the table, and its row reader from the partition.
    refuseIf(!text.toString().equals(Formats.delimiters(table.getProperties()).toString()), "a partition with other delimiters than its table");
    return text.put("columns", Tables.types(properties).size());
  }

  private Message multiDelimited() throws Refusal {
    String between = properties.getProperty("field.delim", "");
    Message text = Formats.delimiters(properties);
    refuseIf(between.isEmpty() || !text.toString().equals(Formats.delimiters(table.getProperties()).toString()),
        "a table of MultiDelimitSerDe without one field.delim");
    return text.put("long_separator", between).put("columns", Tables.types(properties).size());
  }

  private Message csv() throws Refusal {
    String escape = properties.getProperty("escapeChar", "\"");
    String marks = first("separatorChar", ",") + first("quoteChar", "\"") + (escape.startsWith("\"") ? "\\" : first("escapeChar", ""));
    refuseIf(!marks.matches("[\\x01-\\x7f]{3}") || marks.chars().distinct().count() != 3, "CSV without three different marks of ASCII");
    return new Message().put("marks", marks);
  }

  private String first(String key, String otherwise) {
    String value = properties.getProperty(key, otherwise);
    return value.substring(0, Math.min(1, value.length()));
  }

  private Message json() throws Refusal {
    for (String key : new String[] {"text.ignore.extra.fields", "json.stringify.complex.fields"}) {
      refuseIf(!Boolean.parseBoolean(properties.getProperty(key, "true")), "the table property " + key + "=false");
    }
    return new Message().put("empty_lines_are_null", Boolean.parseBoolean(properties.getProperty("text.null.empty.line")));
  }

  private static void refuseIf(boolean found, String what) throws Refusal {
    if (found) {
      throw new Refusal(Refusal.Code.INPUT_FORMAT, what + " has no Go twin");
    }
  }
}
