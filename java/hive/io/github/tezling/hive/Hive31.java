package io.github.tezling.hive;

import java.util.Arrays;
import java.util.List;
import java.util.Properties;
import java.util.regex.Pattern;
import org.apache.hadoop.hive.conf.HiveConf;
import org.apache.hadoop.hive.ql.exec.FileSinkOperator;
import org.apache.hadoop.hive.ql.exec.Operator;
import org.apache.hadoop.hive.ql.exec.vector.VectorAggregationDesc;
import org.apache.hadoop.hive.ql.exec.vector.VectorizationOperator;
import org.apache.hadoop.hive.ql.exec.vector.reducesink.VectorReduceSinkUniformHashOperator;
import org.apache.hadoop.hive.ql.io.AcidUtils;
import org.apache.hadoop.hive.ql.io.orc.OrcFile;
import org.apache.hadoop.hive.ql.parse.WindowingSpec.WindowType;
import org.apache.hadoop.hive.ql.plan.AggregationDesc;
import org.apache.hadoop.hive.ql.plan.ExprNodeColumnDesc;
import org.apache.hadoop.hive.ql.plan.ExprNodeDesc;
import org.apache.hadoop.hive.ql.plan.FileSinkDesc;
import org.apache.hadoop.hive.ql.plan.GroupByDesc;
import org.apache.hadoop.hive.ql.plan.JoinDesc;
import org.apache.hadoop.hive.ql.plan.LimitDesc;
import org.apache.hadoop.hive.ql.plan.OperatorDesc;
import org.apache.hadoop.hive.ql.plan.PTFDesc;
import org.apache.hadoop.hive.ql.plan.PartitionDesc;
import org.apache.hadoop.hive.ql.plan.ReduceSinkDesc;
import org.apache.hadoop.hive.ql.plan.ScriptDesc;
import org.apache.hadoop.hive.ql.plan.SelectDesc;
import org.apache.hadoop.hive.ql.plan.TableScanDesc;
import org.apache.hadoop.hive.ql.plan.UDTFDesc;
import org.apache.hadoop.hive.ql.plan.VectorGroupByDesc;
import org.apache.hadoop.hive.ql.plan.VectorPTFDesc;
import org.apache.hadoop.hive.ql.plan.VectorSelectDesc;
import org.apache.hadoop.hive.ql.plan.ptf.BoundaryDef;
import org.apache.hadoop.hive.ql.plan.ptf.WindowFrameDef;
import org.apache.hadoop.hive.ql.plan.ptf.WindowFunctionDef;
import org.apache.hadoop.hive.ql.plan.ptf.WindowTableFunctionDef;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDAFEvaluator;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDAFMkCollectionEvaluator;
import org.apache.hadoop.hive.serde2.SerDeUtils;
import org.apache.hadoop.hive.serde2.typeinfo.DecimalTypeInfo;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfo;
import org.apache.hive.common.util.HashCodeUtil;

/** Hive 3.1.3. Its aggregate of column statistics is in {@link ComputeStats}. */
final class Hive31 extends Hive40 {
  /** The text of these is parsed in another way. Dates, for one, roll over. */
  private static final Pattern LENIENT = Pattern.compile("date|timestamp.*|binary|.*>");
  private static final Pattern HAS_BINARY = Pattern.compile("(.*[<:,])?binary([,>].*)?");
  private static final Pattern RANKS = Pattern.compile("(?i)rank|dense_rank|row_number");

  Hive31(String number) {
    super(number);
  }

  private static void refuseIf(boolean found, String what) throws Refusal {
    refuseIf(found, Refusal.Code.HIVE_OPERATOR, what);
  }

  @Override
  String twinOf(String function) {
    return function.equals("org.apache.hadoop.hive.ql.udf.UDFToString") ? Expressions.TO_STRING : function;
  }

  @Override
  void checkOperator(Operator<?> operator) throws Refusal {
    super.checkOperator(operator);
    OperatorDesc desc = operator.getConf();
    boolean vectorized = operator instanceof VectorizationOperator;
    refuseIf(desc instanceof ScriptDesc, "TRANSFORM");
    refuseIf(desc instanceof UDTFDesc && Api.is(((UDTFDesc) desc).getGenericUDTF(), "GenericUDTFStack"), "the function stack");
    refuseIf(vectorized && desc instanceof LimitDesc && Fields.isSet(((LimitDesc) desc).getOffset()), "a vectorized OFFSET");
    if (desc instanceof JoinDesc) {
      JoinDesc join = (JoinDesc) desc;
      // Hive may take one key's filter for the next one's.
      refuseIf(!join.isNoOuterJoin() && join.getFilters().values().stream().anyMatch(Fields::isSet), "an outer join with a filter on one side");
    } else if (desc instanceof SelectDesc && vectorized) {
      checkSelect((SelectDesc) desc, (VectorizationOperator) operator);
    } else if (desc instanceof GroupByDesc) {
      checkAggregates(operator);
    } else if (desc instanceof PTFDesc && ((PTFDesc) desc).getFuncDef() instanceof WindowTableFunctionDef) {
      checkWindow(operator, (WindowTableFunctionDef) ((PTFDesc) desc).getFuncDef());
    } else if (desc instanceof ReduceSinkDesc) {
      refuseIf(Fields.isSet(((ReduceSinkDesc) desc).getBucketCols())
          || Api.expressions(desc, "getKeyCols").stream().anyMatch(key -> key.getExprString().contains("_bucket_number")), "sorting by bucket");
    } else if (desc instanceof FileSinkDesc) {
      checkSink((FileSinkDesc) desc);
    }
  }

  /** Hive drops a cast that leaves a vector as it is, and with it the computing of its argument. */
  private static void checkSelect(SelectDesc select, VectorizationOperator operator) throws Refusal {
    VectorSelectDesc vectors = (VectorSelectDesc) operator.getVectorDesc();
    for (int i = 0; !select.isSelStarNoCompute() && i < select.getColList().size(); i++) {
      int column = vectors.getProjectedOutputColumns()[i];
      List<ExprNodeDesc> args = select.getColList().get(i).getChildren();
      refuseIf(args != null && args.stream().anyMatch(arg -> !(arg instanceof ExprNodeColumnDesc))
          && Arrays.stream(vectors.getSelectExpressions()).noneMatch(e -> e.getOutputColumnNum() == column), "a cast that Hive leaves out");
    }
  }

  private static void checkAggregates(Operator<?> operator) throws Refusal {
    for (AggregationDesc aggregate : Api.aggregates((GroupByDesc) operator.getConf())) {
      // It takes an array for a partial result.
      refuseIf(aggregate.getGenericUDAFEvaluator() instanceof GenericUDAFMkCollectionEvaluator
          && aggregate.getMode() == GenericUDAFEvaluator.Mode.COMPLETE, "collecting values in one step");
    }
    if (operator instanceof VectorizationOperator) {
      for (VectorAggregationDesc aggregate : ((VectorGroupByDesc) ((VectorizationOperator) operator).getVectorDesc()).getVecAggrDescs()) {
        // It counts a part twice.
        refuseIf(aggregate.getVecAggrClass().getSimpleName().matches("VectorUDAFVar(Final|Partial2)"), "merging variances in a vectorized vertex");
      }
    }
  }

  private static void checkWindow(Operator<?> operator, WindowTableFunctionDef window) throws Refusal {
    boolean vectorized = operator instanceof VectorizationOperator;
    // Without an order of its own, the vectorized operator starts anew with each batch.
    refuseIf(vectorized && !((VectorPTFDesc) ((VectorizationOperator) operator).getVectorDesc()).getIsPartitionOrderBy(),
        "a vectorized window without ORDER BY");
    for (WindowFunctionDef function : window.getWindowFunctions()) {
      WindowFrameDef frame = function.getWindowFrame();
      if (RANKS.matcher(function.getName()).matches()) {
        continue;
      }
      refuseIf(vectorized, "the vectorized window function " + function.getName());
      refuseIf(frame.getWindowType() == WindowType.RANGE && (hasDistance(frame.getStart()) || hasDistance(frame.getEnd())), "a RANGE with a distance");
      // It is 0 for a frame of NULLs, once the partition has had a value.
      refuseIf(function.getName().equalsIgnoreCase("sum") && !frame.isStartUnbounded(), "sum over a moving frame");
    }
  }

  private static boolean hasDistance(BoundaryDef bound) {
    return !bound.isUnbounded() && !bound.isCurrentRow();
  }

  private static void checkSink(FileSinkDesc sink) throws Refusal {
    Refusal.Code code = Refusal.Code.OUTPUT_FORMAT;
    String serde = sink.getTableInfo().getSerdeClassName();
    refuseIf(sink.getWriteType() != AcidUtils.Operation.NOT_ACID || sink.isMmTable(), code, "writing a transactional table");
    refuseIf(serde.endsWith("ParquetHiveSerDe"), code, "writing Parquet");
    refuseIf(sink.getDpSortState() == FileSinkDesc.DPSortState.PARTITION_BUCKET_SORTED, code, "sorting by bucket");
    boolean hasBinary = Tables.types(sink.getTableInfo()).stream().anyMatch(type -> HAS_BINARY.matcher(type.getTypeName()).matches());
    refuseIf(hasBinary && !serde.endsWith("OrcSerde"), code, "writing a binary as text");
  }

  @Override
  void checkScan(TableScanDesc scan, PartitionDesc partition, List<TypeInfo> read, boolean byRows) throws Refusal {
    super.checkScan(scan, partition, read, byRows);
    Refusal.Code code = Refusal.Code.INPUT_FORMAT;
    String serde = partition.getSerdeClassName();
    refuseIf(scan.isTranscationalTable(), code, "reading a transactional table");
    refuseIf(serde.endsWith("ParquetHiveSerDe"), code, "reading Parquet");
    if (serde.endsWith("OrcSerde")) {
      return;
    }
    Properties table = partition.getTableDesc().getProperties();
    refuseIf(table.containsKey("skip.footer.line.count"), code, "skipping footer lines");
    refuseIf(!Tables.types(table).equals(Tables.types(SerDeUtils.createOverlayedProperties(table, partition.getProperties()))),
        code, "a partition of text with other columns than its table");
    for (TypeInfo type : read) {
      // The row reader takes no blanks around a decimal.
      refuseIf(LENIENT.matcher(type.getTypeName()).matches() || byRows && type instanceof DecimalTypeInfo, code, "reading " + type + " from text");
    }
  }

  @Override
  boolean skipsCastsInDivisions() {
    return false;
  }

  @Override
  Message stateMode(Message mode) {
    return mode.put("years_of_era", true).put("julian_fields", true).put("like_within_lines", true);
  }

  @Override
  Message stateOrcReader(Message orc) {
    return orc.put("ignores_calendars", true).put("widens_floats_as_text", true);
  }

  @Override
  Message stateOrcWriter(Message orc, OrcFile.WriterOptions options, Properties table, HiveConf conf) {
    return orc.put("stride", Math.max(options.getRowIndexStride(), 0)).put("proleptic", true).put("for_old_readers", true);
  }

  @Override
  Message stateStatistics(Message statistics, Operator<?> operator) {
    int branch = operator instanceof FileSinkOperator ? Api.get(operator, "getIndexForTezUnion") : -1;
    return statistics.put("in_kryo_3", true).put("suffix", branch == -1 ? "" : "_" + branch);
  }

  @Override
  @SuppressWarnings("deprecation") // only later releases deprecate this hash
  void stateKeyHash(Message send, Operator<?> operator, EdgeKey key) {
    if (operator instanceof VectorReduceSinkUniformHashOperator) {
      byte[] nulls = key.ofNulls();
      send.put("hash_of_nulls", HashCodeUtil.calculateBytesHashCode(nulls, 0, nulls.length));
    }
  }

  @Override
  int bucketingVersion(Operator<?> send) {
    return Api.<Integer>get(send, "getBucketingVersion") == 2 ? 2 : 1;
  }

  @Override
  boolean unitesPartitions() {
    return true;
  }

  @Override
  boolean countsRowsOfTables() {
    return false;
  }
}
