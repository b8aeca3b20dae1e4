package io.github.tezling.hive;

import java.util.Locale;
import org.apache.hadoop.hive.ql.exec.TextRecordReader;
import org.apache.hadoop.hive.ql.exec.TextRecordWriter;
import org.apache.hadoop.hive.ql.plan.ScriptDesc;
import org.apache.hadoop.hive.ql.plan.TableDesc;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfo;

/** Exports a TRANSFORM whose command reads and writes lines of delimited text. */
final class Transform {
  static final String JSON_SERDE = "org.apache.hadoop.hive.serde2.DelimitedJSONSerDe";

  private Transform() {}

  /** Returns a Transform message, and adds the result's columns to output. */
  static Message export(Vertex vertex, ScriptDesc desc, Row input, Row output) throws Refusal {
    Settings.require(vertex.conf, "hive.transform.escape.input", "false");
    Settings.require(vertex.conf, "hive.script.auto.progress", "false");
    Settings.require(vertex.conf, "hive.lazysimple.extended_boolean_literal", "false");
    Vertex.refuseIf(desc.getInRecordWriterClass() != TextRecordWriter.class || desc.getOutRecordReaderClass() != TextRecordReader.class
        || desc.getErrRecordReaderClass() != TextRecordReader.class, "TRANSFORM with records that are not lines");
    boolean asJson = desc.getScriptInputInfo().getSerdeClassName().equals(JSON_SERDE);
    for (int i = 0; i < input.size(); i++) {
      String type = input.column(i).getTypeString();
      Vertex.refuseIf(type.contains(Expressions.INSTANT) || !type.equals(type.toLowerCase(Locale.ROOT)), "TRANSFORM of " + type);
    }
    Message transform = new Message()
        .put("command", desc.getScriptCmd())
        .put("to_command", delimiters(desc.getScriptInputInfo(), asJson))
        .put("nested_as_json", asJson);
    TableDesc written = desc.getScriptOutputInfo();
    Tables.addColumns(output, "", written);
    for (TypeInfo type : Tables.types(written)) {
      Vertex.refuseIf(type.getTypeName().matches(".*(interval_|" + Expressions.INSTANT + ").*"), "TRANSFORM to " + type);
      transform.put("types", Expressions.type(type));
    }
    return transform.put("from_command", delimiters(written, false).put("columns", output.size()));
  }

  private static Message delimiters(TableDesc table, boolean asJson) throws Refusal {
    Vertex.refuseIf(!asJson && !table.getSerdeClassName().equals(Formats.TEXT_SERDE), "TRANSFORM with " + table.getSerdeClassName());
    Formats.checkText(table.getProperties(), Refusal.Code.HIVE_OPERATOR);
    return Formats.delimiters(table.getProperties());
  }
}
