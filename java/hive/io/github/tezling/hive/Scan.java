package io.github.tezling.hive;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.stream.Collectors;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hive.common.FileUtils;
import org.apache.hadoop.hive.ql.exec.Operator;
import org.apache.hadoop.hive.ql.exec.TableScanOperator;
import org.apache.hadoop.hive.ql.io.AcidUtils;
import org.apache.hadoop.hive.ql.metadata.VirtualColumn;
import org.apache.hadoop.hive.ql.plan.ExprNodeColumnDesc;
import org.apache.hadoop.hive.ql.plan.MapWork;
import org.apache.hadoop.hive.ql.plan.PartitionDesc;
import org.apache.hadoop.hive.ql.plan.TableDesc;
import org.apache.hadoop.hive.ql.plan.TableScanDesc;
import org.apache.hadoop.hive.ql.plan.VectorPartitionDesc.VectorMapOperatorReadType;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfo;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfoFactory;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfoUtils;

/** Exports the scan of a map vertex. As a row it has the table's columns, numbered as they are first used. */
final class Scan extends Row {
  private final Vertex vertex;
  private final MapWork work;
  private final List<Integer> used = new ArrayList<>();
  private final List<String> partitionColumns = new ArrayList<>();
  private int inFiles;
  private int offset;
  private int rowId;
  private boolean gathersStatistics;

  Scan(Vertex vertex, MapWork work) {
    this.vertex = vertex;
    this.work = work;
  }

  @Override
  public int position(ExprNodeColumnDesc column) throws Refusal {
    int index = super.position(column);
    if (!used.contains(index)) {
      used.add(index);
    }
    return used.indexOf(index);
  }

  /** Returns an Operator message. The input is null if it has the name of its table. */
  Message export(String input, Operators operators) throws Refusal {
    Map<String, Operator<?>> scans = Api.get(work, "getAliasToWork");
    Vertex.refuseIf(scans.size() != 1, "a vertex that scans several tables");
    String alias = scans.keySet().iterator().next();
    Operator<?> operator = scans.get(alias);
    Vertex.refuseIf(operator.getClass() != TableScanOperator.class, "the operator " + operator.getClass().getSimpleName());
    TableScanDesc desc = (TableScanDesc) operator.getConf();
    Fields.check(desc);
    Message scan = new Message().put("input", input == null ? alias : input);
    if (work.getDummyTableScan()) {
      Message message = operators.addChildren(new Message(), operator, this);
      return message.put("scan", scan.put("one_row", true));
    }
    Vertex.refuseIf(desc.getRowLimit() >= 0, "TABLESAMPLE by rows");
    TableDesc table = Api.<Map<String, PartitionDesc>>get(work, "getAliasToPartnInfo").get(alias).getTableDesc();
    addColumns(table);
    int fileName = size();
    add(VirtualColumn.FILENAME.getName(), TypeInfoFactory.stringTypeInfo);
    offset = size();
    add(VirtualColumn.BLOCKOFFSET.getName(), TypeInfoFactory.longTypeInfo);
    rowId = size();
    if (hasEvents(desc)) {
      add(VirtualColumn.ROWID.getName(), VirtualColumn.ROWID.getTypeInfo());
      scan.put("transactional_table", AcidUtils.getFullTableName(desc.getDatabaseName(), desc.getTableName()));
    }
    if (desc.isGatherStats()) {
      scan.put("statistics", Sink.statistics(vertex.conf, operator, desc.getTmpStatsDir(), desc.getStatsAggPrefix(), desc.isStatsReliable()));
      gathersStatistics = true;
    }
    Message message = operators.addChildren(new Message(), operator, this);

    for (int index : used) {
      scan.put("columns", new Message()
          .put("name", column(index).getColumn())
          .put("type", Expressions.type(column(index).getTypeInfo()))
          .put("position", index < inFiles ? index : index - inFiles)
          .put("of_partition", isOfPartition(index))
          .put("is_file_name", index == fileName)
          .put("is_offset", index == offset)
          .put("is_row_id", index == rowId));
    }
    putDirectories(scan, desc, table, last(used) == last(desc.getNeededColumnIDs()));
    return message.put("scan", scan);
  }

  /** The files of an insert-only table are like any others. */
  private static boolean hasEvents(TableScanDesc desc) throws Refusal {
    if (!desc.isTranscationalTable()) {
      return false;
    }
    AcidUtils.AcidOperationalProperties kind = desc.getAcidOperationalProperties();
    Vertex.refuseIf(Api.getOr(kind, "isFetchDeletedRows", false) || Api.getOr(kind, "isFetchBucketId", false)
        || !kind.isInsertOnly() && !kind.isSplitUpdate(),
        "reading a transactional table with the properties " + kind);
    return !kind.isInsertOnly();
  }

  private void addColumns(TableDesc table) {
    Tables.addColumns(this, "", table);
    inFiles = size();
    Properties properties = table.getProperties();
    String names = properties.getProperty("partition_columns", "").trim();
    if (names.isEmpty()) {
      return;
    }
    List<TypeInfo> types = TypeInfoUtils.getTypeInfosFromTypeString(properties.getProperty("partition_columns.types"));
    for (String name : names.split("/")) {
      add(name, types.get(partitionColumns.size()));
      partitionColumns.add(name);
    }
  }

  private boolean isOfPartition(int index) {
    return index >= inFiles && index < inFiles + partitionColumns.size();
  }

  private int last(List<Integer> columns) {
    return columns == null ? inFiles - 1 : columns.stream().filter(i -> i < inFiles).max(Integer::compare).orElse(-1);
  }

  private boolean byRows(PartitionDesc partition) {
    return !work.getVectorMode()
        || partition.getVectorPartitionDesc().getVectorMapOperatorReadType() == VectorMapOperatorReadType.ROW_DESERIALIZE;
  }

  private void putDirectories(Message scan, TableScanDesc desc, TableDesc table, boolean readsLastNeeded) throws Refusal {
    List<String> formats = new ArrayList<>();
    List<TypeInfo> read = new ArrayList<>();
    used.stream().filter(index -> index != rowId).forEach(index -> read.add(column(index).getTypeInfo()));
    List<TypeInfo> stored = used.stream().filter(index -> index < inFiles).map(index -> column(index).getTypeInfo()).collect(Collectors.toList());
    Map<Path, PartitionDesc> partitions = Api.get(work, "getPathToPartitionInfo");
    for (Path path : Api.<Map<Path, ?>>get(work, "getPathToAliases").keySet()) {
      PartitionDesc partition = partitions.get(path);
      Release.CURRENT.checkScan(desc, partition, stored, byRows(partition));
      Message format = Formats.export(vertex.conf, table, partition, readsLastNeeded).put("by_rows", byRows(partition));
      Formats.checkReader(vertex.conf, table, partition, read, byRows(partition));
      Vertex.refuseIf(used.contains(offset) && !Formats.hasPlainLines(partition), "BLOCK__OFFSET__INSIDE__FILE outside plain text");
      Fields.check(partition);
      Fields.check(partition.getTableDesc());
      if (!formats.contains(format.toString())) {
        formats.add(format.toString());
        scan.put("formats", format);
      }
      Message directory = new Message().put("path", path.toString()).put("format", formats.indexOf(format.toString()));
      for (int index : used) {
        if (isOfPartition(index)) {
          directory.put("values", value(partition.getPartSpec(), index));
        }
      }
      scan.put("directories", gathersStatistics ? withName(directory, partition) : directory);
    }
  }

  /** Hive names a partition by its converted values. */
  private Message withName(Message directory, PartitionDesc partition) throws Refusal {
    List<String> values = new ArrayList<>();
    for (String name : partitionColumns) {
      Object value = Constants.convert(partition.getPartSpec().get(name), TypeInfoFactory.stringTypeInfo, column(inFiles + values.size()).getTypeInfo());
      values.add(value == null ? Api.setting(vertex.conf, "hive.exec.default.partition.name") : value.toString());
    }
    return directory.put("name", FileUtils.makePartName(partitionColumns, values));
  }

  /** Converts a partition's value as Hive's map operator does. */
  private Message value(Map<String, String> spec, int index) throws Refusal {
    TypeInfo type = column(index).getTypeInfo();
    Vertex.refuseIf(type.getTypeName().equals(Expressions.INSTANT), "a partition column of " + Expressions.INSTANT);
    String text = spec == null ? null : spec.get(partitionColumns.get(index - inFiles));
    Object value = Constants.convert(text, TypeInfoFactory.stringTypeInfo, type);
    return vertex.expressions.constant(type, value);
  }
}
