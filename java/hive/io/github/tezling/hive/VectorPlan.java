package io.github.tezling.hive;

import java.util.Arrays;
import org.apache.hadoop.hive.ql.exec.Operator;
import org.apache.hadoop.hive.ql.exec.vector.VectorAggregationDesc;
import org.apache.hadoop.hive.ql.exec.vector.VectorizationOperator;
import org.apache.hadoop.hive.ql.exec.vector.expressions.ConvertDecimal64ToDecimal;
import org.apache.hadoop.hive.ql.exec.vector.expressions.VectorExpression;
import org.apache.hadoop.hive.ql.exec.vector.udf.VectorUDFAdaptor;
import org.apache.hadoop.hive.ql.plan.VectorDesc;
import org.apache.hadoop.hive.ql.plan.VectorFilterDesc;
import org.apache.hadoop.hive.ql.plan.VectorGroupByDesc;
import org.apache.hadoop.hive.ql.plan.VectorMapJoinDesc;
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
  private VectorPlan() {}

  /** Refuses an operator that would not compute what its descriptor says. */
  static void check(Operator<?> operator) throws Refusal {
    if (!(operator instanceof VectorizationOperator)) {
      return;
    }
    VectorDesc desc = ((VectorizationOperator) operator).getVectorDesc();
    if (desc instanceof VectorFilterDesc) {
      check(((VectorFilterDesc) desc).getPredicateExpression());
    } else if (desc instanceof VectorSelectDesc) {
      check(((VectorSelectDesc) desc).getSelectExpressions());
    } else if (desc instanceof VectorTopNKeyDesc) {
      check(((VectorTopNKeyDesc) desc).getKeyExpressions());
    } else if (desc instanceof VectorGroupByDesc) {
      check(((VectorGroupByDesc) desc).getKeyExpressions());
      for (VectorAggregationDesc aggregate : ((VectorGroupByDesc) desc).getVecAggrDescs()) {
        check(aggregate.getInputExpression());
      }
    } else if (desc instanceof VectorMapJoinDesc) {
      check(((VectorMapJoinDesc) desc).getAllBigTableKeyExpressions());
      check(((VectorMapJoinDesc) desc).getAllBigTableValueExpressions());
    } else if (desc instanceof VectorReduceSinkDesc) {
      check(((VectorReduceSinkDesc) desc).getVectorReduceSinkInfo());
    }
  }

  private static void check(VectorReduceSinkInfo sink) throws Refusal {
    if (sink != null) {
      check(sink.getReduceSinkKeyExpressions());
      check(sink.getReduceSinkValueExpressions());
      check(sink.getReduceSinkPartitionExpressions());
    }
  }

  static void check(VectorExpression... expressions) throws Refusal {
    for (VectorExpression e : expressions == null ? new VectorExpression[0] : expressions) {
      if (e == null || e.getChildExpressions() == null) {
        continue;
      }
      check(e.getChildExpressions());
      if (Arrays.stream(e.getChildExpressions()).anyMatch(VectorPlan::convertsCall) && !readsOnlyItsChildren(e)) {
        throw new Refusal(Refusal.Code.HIVE_TYPE, "a call on a short decimal result, which Hive miscomputes, has no twin");
      }
    }
  }

  private static boolean convertsCall(VectorExpression e) {
    return e instanceof ConvertDecimal64ToDecimal && e.getChildExpressions() != null;
  }

  private static boolean readsOnlyItsChildren(VectorExpression e) {
    if (e instanceof VectorUDFAdaptor) {
      return ((VectorUDFAdaptor) e).getArgDescs().length == 1;
    }
    int[] inputs = Arrays.stream(e.inputColumnNum).filter(column -> column >= 0).toArray();
    int[] children = Arrays.stream(e.getChildExpressions()).mapToInt(VectorExpression::getOutputColumnNum).toArray();
    return Arrays.equals(inputs, children);
  }
}
