package io.github.tezling.hive;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.hive.ql.parse.RuntimeValuesInfo;
import org.apache.hadoop.hive.ql.plan.BaseWork;
import org.apache.hadoop.hive.ql.plan.ExprNodeColumnDesc;
import org.apache.hadoop.hive.ql.plan.ExprNodeConstantDesc;
import org.apache.hadoop.hive.ql.plan.ExprNodeDesc;
import org.apache.hadoop.hive.ql.plan.ExprNodeDynamicValueDesc;
import org.apache.hadoop.hive.ql.plan.ExprNodeGenericFuncDesc;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDFBetween;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDFInBloomFilter;
import org.apache.hadoop.hive.serde2.typeinfo.DecimalTypeInfo;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfoFactory;

/**
 * Exports the filters whose bounds or Bloom filter another vertex computes. They only drop rows that a
 * later join would drop. So one that could mean something else in Go is exported as TRUE.
 */
final class Semijoins {
  private static final String ORDERED_ALIKE = "(tiny|small|big)?int|decimal.*|date|timestamp|string";

  /** By its name in the plan, the position of each value among the columns of the awaited edges. */
  private final Map<String, Integer> positions = new HashMap<>();

  /** Returns a Vertex message with the edges that bring the values. */
  Message await(BaseWork work, Edges edges) throws Refusal {
    Message vertex = new Message();
    int first = 0;
    for (Map.Entry<String, RuntimeValuesInfo> source : work.getInputSourceToRuntimeValuesInfo().entrySet()) {
      RuntimeValuesInfo values = source.getValue();
      Edges.Input input = edges.table(source.getKey());
      Row row = new Row();
      Tables.addColumns(row, "", values.getTableDesc());
      for (int i = 0; i < values.getColExprs().size(); i++) {
        int column = input.keys + row.position((ExprNodeColumnDesc) values.getColExprs().get(i));
        positions.put(values.getDynamicValueIDs().get(i), first + column);
      }
      first += input.row.size();
      vertex.put("awaited", input.edge);
    }
    return vertex;
  }

  static boolean is(ExprNodeGenericFuncDesc call) {
    return call.getChildren().stream().anyMatch(ExprNodeDynamicValueDesc.class::isInstance);
  }

  /** Returns an Expression. */
  Message export(ExprNodeGenericFuncDesc call, Expressions expressions, Expressions.Columns columns) throws Refusal {
    List<ExprNodeDesc> args = call.getChildren();
    Class<?> function = call.getGenericUDF().getClass();
    boolean bounds = function == GenericUDFBetween.class && new ExprNodeConstantDesc(false).isSame(args.get(0));
    Vertex.refuseIf(!bounds && function != GenericUDFInBloomFilter.class, "a semijoin filter with " + function.getName());
    ExprNodeDesc subject = args.get(bounds ? 1 : 0);
    List<ExprNodeDesc> values = args.subList(bounds ? 2 : 1, args.size());
    boolean alike = bounds
        ? subject.getTypeString().matches(ORDERED_ALIKE) && values.stream().allMatch(v -> v.getTypeInfo().equals(subject.getTypeInfo()))
        : !(subject.getTypeInfo() instanceof DecimalTypeInfo); // Hive hashes those in two ways
    if (!alike) {
      return expressions.constant(TypeInfoFactory.booleanTypeInfo, true);
    }
    Message exported = new Message().put("function", bounds ? "within" : "in_bloom_filter");
    exported.put("args", expressions.export(subject, columns));
    for (ExprNodeDesc value : values) {
      Integer position = positions.get(((ExprNodeDynamicValueDesc) value).getDynamicValue().getId());
      Vertex.refuseIf(position == null, "a semijoin filter that no vertex computes");
      exported.put("args", Expressions.typed(value.getTypeInfo()).put("awaited", position));
    }
    return Expressions.typed(TypeInfoFactory.booleanTypeInfo).put("call", exported);
  }
}
