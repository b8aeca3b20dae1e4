package io.github.tezling.hive;

import java.util.List;
import java.util.Locale;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hive.ql.exec.Utilities;
import org.apache.hadoop.hive.ql.io.AcidUtils;
import org.apache.hadoop.hive.ql.plan.FileSinkDesc;
import org.apache.hadoop.hive.ql.plan.TableDesc;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfo;

/**
 * Exports the FileSink that holds a query's rows for its client, or those of a WITH clause for a later DAG.
 * Go does not compress them, which their readers do not mind.
 */
final class Results {
  private static final String IO = "org.apache.hadoop.hive.ql.io.";

  /** Hive's way to name a task's file while it is written, applied to a stand-in for the task. */
  private static final String TASK = "0";

  private Results() {}

  static Message export(Vertex vertex, FileSinkDesc desc, Row input) throws Refusal {
    TableDesc table = desc.getTableInfo();
    String format = table.getOutputFileFormatClassName();
    if (desc.isMaterialization()) {
      Settings.require(vertex.conf, "hive.exec.temporary.table.storage", "default");
    }
    refuseIf(!desc.getIsQuery() && !desc.isMaterialization() || desc.getWriteType() != AcidUtils.Operation.NOT_ACID || desc.getLbCtx() != null,
        "writing to a table or a directory");
    refuseIf(!table.getSerdeClassName().equals(Formats.TEXT_SERDE), "writing results with " + table.getSerdeClassName());
    boolean sequenceFile = format.equals(IO + "HiveSequenceFileOutputFormat");
    refuseIf(!sequenceFile && !format.equals(IO + "HiveIgnoreKeyTextOutputFormat"), "writing results as " + format);
    refuseIf(desc.getTotalFiles() != 1, "writing several files from a task");
    Fields.check(table);

    Message results = new Message();
    List<TypeInfo> types = Tables.types(table);
    refuseIf(types.size() != input.size(), "a result whose columns differ from its input's");
    for (int i = 0; i < types.size(); i++) {
      results.put("columns", vertex.expressions.printable(input.column(i), input));
    }
    String work = new Path(Utilities.toTaskTempPath(desc.getDirName()), Utilities.toTempPath(TASK)).toString();
    Formats.checkText(table.getProperties(), Refusal.Code.OUTPUT_FORMAT);
    results.put("text", Formats.delimiters(table.getProperties()))
        .put("sequence_file", sequenceFile)
        .put("work_prefix", work.substring(0, work.length() - TASK.length()))
        .put("final_prefix", Utilities.toTempPath(desc.getDirName()) + "/");
    String counter = "RECORDS_OUT_" + desc.getDestTableId();
    if (table.getTableName() == null) {
      return results.put("counters", counter);
    }
    return results.put("counters", counter + "_" + table.getTableName().toLowerCase(Locale.ROOT))
        .put("counters", "TOTAL_TABLE_ROWS_WRITTEN");
  }

  private static void refuseIf(boolean found, String what) throws Refusal {
    if (found) {
      throw new Refusal(Refusal.Code.OUTPUT_FORMAT, what + " has no Go twin");
    }
  }
}
