package io.github.tezling.hive;

import java.util.List;
import java.util.Locale;
import org.apache.hadoop.hive.common.type.HiveBaseChar;
import org.apache.hadoop.hive.ql.exec.Operator;
import org.apache.hadoop.hive.ql.exec.vector.expressions.VectorExpression;
import org.apache.hadoop.hive.ql.plan.AggregationDesc;
import org.apache.hadoop.hive.ql.plan.GroupByDesc;
import org.apache.hadoop.hive.ql.plan.PartitionDesc;
import org.apache.hadoop.hive.ql.plan.TableScanDesc;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfo;

/** Hive 4.0.1. What it refuses, 3.1.3 must refuse too. */
class Hive40 extends Release {
  Hive40(String number) {
    super(number);
  }

  /** The vectorized engine encodes these in the default character set of the task's JVM. */
  @Override
  final void checkConstant(TypeInfo type, Object value, boolean vectorized) throws Refusal {
    refuseIf(vectorized && value instanceof HiveBaseChar && value.toString().chars().anyMatch(c -> c > Byte.MAX_VALUE),
        Refusal.Code.HIVE_TYPE, "a constant of " + type + " that is not ASCII");
  }

  @Override
  void checkOperator(Operator<?> operator) throws Refusal {
    if (!(operator.getConf() instanceof GroupByDesc)) {
      return;
    }
    for (AggregationDesc aggregate : Api.aggregates((GroupByDesc) operator.getConf())) {
      // A text that is no number still counts.
      refuseIf(aggregate.getGenericUDAFName().toLowerCase(Locale.ROOT).contains("sum")
          && Api.parameters(aggregate).get(0).getTypeString().matches("string|(var)?char.*"), Refusal.Code.HIVE_FUNCTION, "sum of texts");
    }
  }

  /** These hash stale values where a column repeats, or are a day early east of UTC. */
  @Override
  void checkVectorized(VectorExpression e) throws Refusal {
    String name = e.getClass().getSimpleName();
    refuseIf(name.startsWith("MurmurHash") || name.equals("VectorUDFDayOfWeekString"), Refusal.Code.HIVE_FUNCTION, "the expression " + name);
  }

  /** These have other parsers. */
  @Override
  void checkScan(TableScanDesc scan, PartitionDesc partition, List<TypeInfo> read, boolean byRows) throws Refusal {
    String serde = partition.getSerdeClassName();
    refuseIf(serde.endsWith(".JsonSerDe") || serde.equals(TextTables.CSV_SERDE), Refusal.Code.INPUT_FORMAT, "a table of " + serde);
  }
}
