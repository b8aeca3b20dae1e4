package io.github.tezling.hive;

import java.util.Arrays;
import java.util.stream.Stream;
import org.apache.hadoop.hive.common.type.DataTypePhysicalVariation;
import org.apache.hadoop.hive.ql.exec.Operator;
import org.apache.hadoop.hive.ql.exec.vector.VectorAggregationDesc;
import org.apache.hadoop.hive.ql.exec.vector.VectorizationContext;
import org.apache.hadoop.hive.ql.exec.vector.VectorizationOperator;
import org.apache.hadoop.hive.ql.exec.vector.expressions.ConvertDecimal64ToDecimal;
import org.apache.hadoop.hive.ql.exec.vector.expressions.VectorExpression;
import org.apache.hadoop.hive.ql.exec.vector.expressions.aggregates.VectorUDAFBloomFilter;
import org.apache.hadoop.hive.ql.exec.vector.ptf.VectorPTFEvaluatorBase;
import org.apache.hadoop.hive.ql.exec.vector.udf.VectorUDFAdaptor;
import org.apache.hadoop.hive.ql.metadata.HiveException;
import org.apache.hadoop.hive.ql.plan.ExprNodeColumnDesc;
import org.apache.hadoop.hive.ql.plan.VectorDesc;
import org.apache.hadoop.hive.ql.plan.VectorFilterDesc;
import org.apache.hadoop.hive.ql.plan.VectorGroupByDesc;
import org.apache.hadoop.hive.ql.plan.VectorMapJoinDesc;
import org.apache.hadoop.hive.ql.plan.VectorMapJoinInfo;
import org.apache.hadoop.hive.ql.plan.VectorPTFDesc;
import org.apache.hadoop.hive.ql.plan.VectorPTFInfo;
import org.apache.hadoop.hive.ql.plan.VectorReduceSinkDesc;
import org.apache.hadoop.hive.ql.plan.VectorReduceSinkInfo;
import org.apache.hadoop.hive.ql.plan.VectorSelectDesc;
import org.apache.hadoop.hive.ql.plan.VectorTopNKeyDesc;

/**
 * Finds the vector expressions that Hive has wired wrongly.
 *
 * <p>If an argument is a decimal that is computed in a long, and the call needs a full decimal, Hive
 * inserts a conversion and builds the call anew. It then forgets the arguments that are plain columns,
 * so a * b * c may be 0 in every row. Types do not tell when that happens; the vector expressions do.
 */
final class VectorPlan {
  private final VectorizationContext context;
  /** Whether the operator's expressions were exported on the row of {@link #seenBy}. */
  private final boolean knowsLongs;

  VectorPlan(VectorizationOperator operator, boolean knowsLongs) {
    context = operator.getInputVectorizationContext();
    this.knowsLongs = knowsLongs;
  }

  /** Returns an operator's input, which also knows how that operator holds its decimals. */
  static Row seenBy(Operator<?> operator, Row input) {
    if (!(operator instanceof VectorizationOperator)) {
      return input;
    }
    VectorPlan plan = new VectorPlan((VectorizationOperator) operator, true);
    Row row = new Row() {
      @Override
      public int position(ExprNodeColumnDesc column) throws Refusal {
        return input.position(column);
      }

      @Override
      public boolean isHeldInLongs(ExprNodeColumnDesc column) {
        return plan.isHeldInLongs(column);
      }
    };
    row.addAll(input);
    return row;
  }

  private boolean isHeldInLongs(ExprNodeColumnDesc column) {
    try {
      int index = context.getInputColumnIndex(column.getColumn());
      return context.getDataTypePhysicalVariation(index) == DataTypePhysicalVariation.DECIMAL_64;
    } catch (HiveException unknown) {
      throw new IllegalStateException(unknown);
    }
  }

  /** Refuses an operator that would not compute what its descriptor says. */
  static void check(Operator<?> operator) throws Refusal {
    if (operator instanceof VectorizationOperator) {
      VectorDesc desc = ((VectorizationOperator) operator).getVectorDesc();
      // A join has expressions on other rows too.
      new VectorPlan((VectorizationOperator) operator, !(desc instanceof VectorMapJoinDesc)).check(desc);
    }
  }

  private void check(VectorDesc desc) throws Refusal {
    if (desc instanceof VectorFilterDesc) {
      check(((VectorFilterDesc) desc).getPredicateExpression());
    } else if (desc instanceof VectorSelectDesc) {
      check(((VectorSelectDesc) desc).getSelectExpressions());
    } else if (Api.is(desc, "VectorTopNKeyDesc")) {
      check(((VectorTopNKeyDesc) desc).getKeyExpressions());
    } else if (desc instanceof VectorGroupByDesc) {
      check(((VectorGroupByDesc) desc).getKeyExpressions());
      for (VectorAggregationDesc aggregate : ((VectorGroupByDesc) desc).getVecAggrDescs()) {
        check(aggregate.getInputExpression());
        Vertex.refuseIf(hashesShortDecimals(aggregate), "a Bloom filter of decimals that Hive holds in a long");
      }
    } else if (desc instanceof VectorMapJoinDesc) {
      check(((VectorMapJoinDesc) desc).getAllBigTableKeyExpressions());
      check(((VectorMapJoinDesc) desc).getAllBigTableValueExpressions());
      VectorMapJoinInfo join = ((VectorMapJoinDesc) desc).getVectorMapJoinInfo();
      check(join == null ? null : Api.getOr(join, "getBigTableFilterExpressions", new VectorExpression[0]));
    } else if (desc instanceof VectorPTFDesc) {
      check(((VectorPTFDesc) desc).getVectorPTFInfo());
      Vertex.refuseIf(swapsColumns((VectorPTFDesc) desc), "a window whose PARTITION BY columns Hive mixes up");
    } else if (desc instanceof VectorReduceSinkDesc) {
      check(((VectorReduceSinkDesc) desc).getVectorReduceSinkInfo());
    }
  }

  private static boolean hashesShortDecimals(VectorAggregationDesc aggregate) {
    return aggregate.getVecAggrClass() == VectorUDAFBloomFilter.class
        && aggregate.getInputExpression().getOutputDataTypePhysicalVariation() == DataTypePhysicalVariation.DECIMAL_64;
  }

  private void check(VectorPTFInfo window) throws Refusal {
    check(window.getPartitionExpressions());
    check(window.getOrderExpressions());
    // In Hive 3 a function has one argument.
    for (Object args : Api.<Object[]>get(window, "getEvaluatorInputExpressions")) {
      check(args instanceof VectorExpression ? new VectorExpression[] {(VectorExpression) args} : (VectorExpression[]) args);
    }
  }

  /** Where Hive buffers a partition, it fills the partition's columns by their place in PARTITION BY. */
  private static boolean swapsColumns(VectorPTFDesc desc) {
    VectorPTFInfo window = desc.getVectorPTFInfo();
    if (Arrays.stream(VectorPTFDesc.getEvaluators(desc, window)).allMatch(VectorPTFEvaluatorBase::streamsResult)) {
      return false;
    }
    int[] filled = Arrays.stream(window.getKeyInputColumnMap())
        .filter(column -> Arrays.stream(window.getOrderColumnMap()).noneMatch(sorted -> sorted == column))
        .toArray();
    return filled.length > 0 && !Arrays.equals(filled, Arrays.copyOf(window.getPartitionColumnMap(), filled.length));
  }

  private void check(VectorReduceSinkInfo sink) throws Refusal {
    if (sink != null) {
      check(sink.getReduceSinkKeyExpressions());
      check(sink.getReduceSinkValueExpressions());
      check(sink.getReduceSinkPartitionExpressions());
    }
  }

  void check(VectorExpression... expressions) throws Refusal {
    for (VectorExpression e : expressions == null ? new VectorExpression[0] : expressions) {
      if (e == null) {
        continue;
      }
      Release.CURRENT.checkVectorized(e);
      if (!Fields.isSet(e.getChildExpressions())) {
        checkCast(e);
        continue;
      }
      for (VectorExpression child : e.getChildExpressions()) {
        if (!isSkippedCast(child, e)) {
          check(child);
        }
      }
      if (Arrays.stream(e.getChildExpressions()).anyMatch(VectorPlan::convertsCall) && !readsOnlyItsChildren(e)) {
        throw new Refusal(Refusal.Code.HIVE_TYPE, "a call on a short decimal result, which Hive miscomputes, has no twin");
      }
    }
  }

  /** Hive neither rounds a column that it holds in longs, nor checks it for overflow. */
  private void checkCast(VectorExpression e) throws Refusal {
    try {
      if ((e instanceof ConvertDecimal64ToDecimal || Api.is(e, "Decimal64ColScaleUp"))
          && ShortDecimals.loses(context.getTypeInfo(inputsOf(e)[0]), e.getOutputTypeInfo())) {
        throw new Refusal(Refusal.Code.HIVE_TYPE, "a cast of a short decimal to fewer digits, which Hive miscomputes, has no twin");
      }
    } catch (HiveException unknown) {
      throw new IllegalStateException(unknown);
    }
  }

  /** These are the casts that {@link ShortDecimals#asUsedBy} leaves out. */
  private boolean isSkippedCast(VectorExpression arg, VectorExpression call) {
    return knowsLongs && Release.CURRENT.skipsCastsInDivisions() && arg instanceof ConvertDecimal64ToDecimal && !convertsCall(arg)
        && call.getClass().getSimpleName().matches("Decimal(Col|Scalar)DivideDecimal(Column|Scalar)")
        && !ShortDecimals.isShort(call.getOutputTypeInfo());
  }

  private static boolean convertsCall(VectorExpression e) {
    return e instanceof ConvertDecimal64ToDecimal && e.getChildExpressions() != null;
  }

  private static boolean readsOnlyItsChildren(VectorExpression e) {
    if (e instanceof VectorUDFAdaptor) {
      return ((VectorUDFAdaptor) e).getArgDescs().length == 1;
    }
    int[] children = Arrays.stream(e.getChildExpressions()).mapToInt(VectorExpression::getOutputColumnNum).toArray();
    return Arrays.equals(inputsOf(e), children);
  }

  /** In Hive 3 each class has fields of its own for them. */
  private static int[] inputsOf(VectorExpression e) {
    Object all = Api.field(e, "inputColumnNum");
    if (all instanceof int[]) {
      return Arrays.stream((int[]) all).filter(column -> column >= 0).toArray();
    }
    return Stream.of("inputColumnNum", "inputColumn", "colNum", "colNum1", "colNum2")
        .map(name -> Api.field(e, name)).filter(Integer.class::isInstance).mapToInt(Integer.class::cast).toArray();
  }
}
