package io.github.tezling.hive;

import java.util.Locale;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hive.conf.HiveConf;
import org.apache.hadoop.hive.ql.exec.Operator;
import org.apache.hadoop.hive.ql.exec.Utilities;
import org.apache.hadoop.hive.ql.io.AcidUtils;
import org.apache.hadoop.hive.ql.plan.DynamicPartitionCtx;
import org.apache.hadoop.hive.ql.plan.FileSinkDesc;
import org.apache.hadoop.hive.ql.plan.TableDesc;

/** Exports a FileSink: where its files go, and which rows go to each. */
final class Sink {
  /** A stand-in for the name of a task's file. */
  private static final String TASK = "0";

  private final Vertex vertex;
  private final Operator<?> operator;
  private final FileSinkDesc desc;
  private final TableDesc table;
  private final Row input;
  private final Message sink = new Message();
  private final boolean deletes;
  private final boolean isDirect;
  private final boolean inPlace;

  Sink(Vertex vertex, Operator<?> operator, Row input) {
    this.vertex = vertex;
    this.operator = operator;
    this.input = input;
    desc = (FileSinkDesc) operator.getConf();
    isDirect = Api.getOr(desc, "isDirectInsert", false);
    table = desc.getTableInfo();
    deletes = desc.getWriteType() == AcidUtils.Operation.DELETE;
    inPlace = desc.isMmTable() || isDirect;
  }

  /** The flag says that the rows come in the order of an edge. */
  Message export(boolean inOrder) throws Refusal {
    check();
    int width = putColumns();
    boolean hasEvents = desc.getWriteType() != AcidUtils.Operation.NOT_ACID && !desc.isMmTable();
    refuseIf(hasEvents && !isDirect, "writing a transactional table without direct insert");
    refuseIf(!inOrder && (deletes || desc.getDpSortState() != FileSinkDesc.DPSortState.NONE), "a sink that counts on the order of a table or a join");
    new SinkFormats(vertex.conf, desc, hasEvents).put(sink);
    putPaths(hasEvents);
    if (desc.getDynPartCtx() != null && desc.getDynPartCtx().getNumDPCols() > 0) {
      sink.put("partitions", partitions(desc.getDynPartCtx(), width));
    } else {
      refuseIf(width != input.size(), "a sink whose columns differ from its input's");
    }
    if (desc.isMultiFileSpray()) {
      int version = table.getBucketingVersion() == 2 ? 2 : 1;
      Message buckets = new Message().put("count", desc.getTotalFiles()).put("tasks", desc.getTotalFiles() / desc.getNumFiles());
      sink.put("buckets", vertex.putAll(buckets.put("version", version), "columns", Send.hashable(Api.expressions(desc, "getPartitionCols"), version), input));
    }
    if (desc.isGatherStats()) {
      String key = Utilities.join(table.getTableName().toLowerCase(Locale.ROOT), desc.getStaticSpec());
      sink.put("statistics", statistics(vertex.conf, operator, desc.getTmpStatsDir(), key, desc.isStatsReliable()));
    }
    return putCounters();
  }

  private void check() throws Refusal {
    if (desc.isTemporary() || desc.isMaterialization()) {
      Settings.require(vertex.conf, "hive.exec.temporary.table.storage", "default");
    }
    refuseIf(table.isNonNative(), "writing through a storage handler");
    refuseIf(Api.getOr(desc, "isCompactionTable", false), "compaction");
    refuseIf(desc.getWriteType() == AcidUtils.Operation.UPDATE, "UPDATE with hive.split.update=false");
    refuseIf(desc.getLbCtx() != null && desc.getLbCtx().isSkewedStoredAsDir(), "writing skewed values to directories");
    refuseIf(!desc.isMultiFileSpray() && desc.getTotalFiles() != 1, "writing several files from a task");
    Fields.check(table);
  }

  /** Returns how many columns of the input go into the files. */
  private int putColumns() throws Refusal {
    int width = deletes ? 1 : Tables.types(table).size();
    refuseIf(width > input.size(), "a sink whose columns differ from its input's");
    for (int i = 0; i < width; i++) {
      sink.put("columns", vertex.expressions.printable(input.column(i), input));
    }
    return width;
  }

  /** The branches of a UNION have a directory each. With dynamic partitions or a transaction it lies further down. */
  private void putPaths(boolean hasEvents) {
    boolean linked = desc.isLinkedFileSink();
    boolean shares = inPlace || desc.getDynPartCtx() != null && Release.CURRENT.unitesPartitions();
    Path directory = linked && shares ? desc.getParentDir() : desc.getDirName();
    boolean hasBranch = linked && !isDirect && (desc.isMmTable() || desc.getDynPartCtx() != null);
    String branch = hasBranch ? desc.getDirName().getName() : null;
    if (!inPlace) {
      String work = Utilities.toTempPath(TASK).toString();
      sink.put("directory", Utilities.toTempPath(directory).toString())
          .put("work_directory", Utilities.toTaskTempPath(directory).toString())
          .put("work_prefix", work.substring(0, work.length() - TASK.length()))
          .put("inner", hasBranch ? branch : "");
      return;
    }
    long write = desc.getTableWriteId();
    String delta = AcidUtils.baseOrDeltaSubdir(desc.getInsertOverwrite(), write, write, desc.getStatementId());
    sink.put("directory", directory.toString())
        .put("inner", hasBranch ? delta + "/" + branch : delta)
        .put("transaction", new Message()
            .word("events", !hasEvents ? "NONE" : deletes ? "DELETIONS" : "INSERTIONS")
            .put("write_id", write)
            .put("statement", desc.getStatementId())
            .put("last_statement", desc.getMaxStmtId())
            .put("overwrites", desc.getInsertOverwrite())
            .put("manifests", manifests(directory, delta) + (hasBranch ? "/" + branch : "")));
  }

  private String manifests(Path directory, String delta) {
    String partition = directory.toString();
    String root = desc.getStaticSpec() == null ? partition : partition.substring(0, partition.length() - desc.getStaticSpec().length());
    long write = desc.getTableWriteId();
    boolean ofDeletion = desc.getAcidOperation() == AcidUtils.Operation.DELETE;
    Path manifests = new Path(root, Release.CURRENT.manifests(ofDeletion ? AcidUtils.deleteDeltaSubdir(write, write, desc.getStatementId()) : delta));
    return manifests + (desc.getInsertOverwrite() ? "_" + desc.getStatementId() : "");
  }

  private Message partitions(DynamicPartitionCtx context, int first) throws Refusal {
    Fields.check(context);
    boolean byBucket = desc.getDpSortState() == FileSinkDesc.DPSortState.PARTITION_BUCKET_SORTED;
    Message partitions = new Message()
        .put("default_name", context.getDefaultPartitionName())
        .put("limit", context.getMaxPartitionsPerNode())
        .put("sorted", desc.getDpSortState() != FileSinkDesc.DPSortState.NONE);
    int column = first;
    for (String name : context.getDPColNames()) {
      String type = input.column(column).getTypeString();
      refuseIf(type.matches("binary|interval.*|.*>|" + Expressions.INSTANT), "a dynamic partition of " + type);
      partitions.put("names", name.toLowerCase(Locale.ROOT)).put("values", vertex.expressions.export(input.column(column++), input));
    }
    if (byBucket && !deletes) {
      refuseIf(desc.isMultiFileSpray() || !input.column(column).getTypeString().equals("string"), "sorting by a bucket of another form");
      partitions.put("bucket", vertex.expressions.export(input.column(column), input));
    }
    return desc.getDestPath() == null || desc.getInsertOverwrite() ? partitions : partitions.put("table", desc.getDestPath().toString());
  }

  /** Returns a Statistics message. */
  static Message statistics(HiveConf conf, Operator<?> operator, String directory, String key, boolean mustSucceed) throws Refusal {
    Settings.require(conf, "hive.stats.dbclass", "fs");
    return Release.CURRENT.stateStatistics(new Message(), operator)
        .put("directory", directory).put("key", key.replaceAll("/+$", "")).put("must_succeed", mustSucceed);
  }

  private Message putCounters() {
    String counter = "RECORDS_OUT_" + desc.getDestTableId();
    if (Api.getOr(desc, "isDeleteOfSplitUpdate", false)) {
      return sink;
    }
    if (table.getTableName() == null) {
      return sink.put("counters", counter);
    }
    sink.put("counters", counter + "_" + table.getTableName().toLowerCase(Locale.ROOT));
    return Release.CURRENT.countsRowsOfTables() ? sink.put("counters", "TOTAL_TABLE_ROWS_WRITTEN") : sink;
  }

  static void refuseIf(boolean found, String what) throws Refusal {
    if (found) {
      throw new Refusal(Refusal.Code.OUTPUT_FORMAT, what + " has no Go twin");
    }
  }
}
