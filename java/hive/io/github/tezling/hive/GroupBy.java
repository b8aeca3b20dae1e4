package io.github.tezling.hive;

import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import org.apache.hadoop.hive.ql.metadata.HiveException;
import org.apache.hadoop.hive.ql.plan.AggregationDesc;
import org.apache.hadoop.hive.ql.plan.ExprNodeDesc;
import org.apache.hadoop.hive.ql.plan.GroupByDesc;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDAFEvaluator;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspector;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfo;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfoUtils;

/** Exports a GROUP BY. */
final class GroupBy {
  private GroupBy() {}

  /** Returns a GroupBy message, and adds the result's columns to output. */
  static Message export(Vertex vertex, GroupByDesc desc, Row input, Row output) throws Refusal {
    Vertex.refuseIf(desc.isGroupingSetsPresent() || desc.pruneGroupingSetId(), "GROUP BY with grouping sets");
    Message groupBy = new Message().put("partial", desc.getMode() == GroupByDesc.Mode.HASH);
    vertex.putAll(groupBy, "keys", desc.getKeys(), input);
    Iterator<String> names = desc.getOutputColumnNames().iterator();
    for (ExprNodeDesc key : desc.getKeys()) {
      output.add(names.next(), key.getTypeInfo());
    }
    for (AggregationDesc aggregate : desc.getAggregators()) {
      Vertex.refuseIf(aggregate.getDistinct(), "an aggregate with DISTINCT");
      Fields.check(aggregate);
      Message message = vertex.putAll(new Message(), "args", aggregate.getParameters(), input);
      checkTwin(aggregate);
      TypeInfo type = resultType(aggregate);
      GenericUDAFEvaluator.Mode mode = aggregate.getMode();
      message.put("function", aggregate.getGenericUDAFEvaluator().getClass().getName())
          .put("merges", mode == GenericUDAFEvaluator.Mode.PARTIAL2 || mode == GenericUDAFEvaluator.Mode.FINAL)
          .put("type", Expressions.type(type));
      groupBy.put("aggregates", message);
      output.add(names.next(), type);
    }
    return groupBy;
  }

  private static void checkTwin(AggregationDesc aggregate) throws Refusal {
    String evaluator = aggregate.getGenericUDAFEvaluator().getClass().getName();
    List<String> types = new ArrayList<>();
    for (ExprNodeDesc argument : aggregate.getParameters()) {
      types.add(argument.getTypeString().replaceAll("\\(.*", ""));
    }
    String arguments = String.join(", ", types);
    if (!Aggregates.SIGNATURES.contains(evaluator + "(" + arguments + ")")) {
      throw new Refusal(Refusal.Code.HIVE_FUNCTION,
          "the aggregate " + aggregate.getGenericUDAFName() + "(" + arguments + ") has no Go twin (" + evaluator + ")");
    }
  }

  /** Asks the evaluator, as Hive's vectorizer does. */
  private static TypeInfo resultType(AggregationDesc aggregate) {
    ObjectInspector[] arguments = aggregate.getParameters().stream()
        .map(argument -> TypeInfoUtils.getStandardWritableObjectInspectorFromTypeInfo(argument.getTypeInfo()))
        .toArray(ObjectInspector[]::new);
    try {
      return TypeInfoUtils.getTypeInfoFromObjectInspector(
          aggregate.getGenericUDAFEvaluator().init(aggregate.getMode(), arguments));
    } catch (HiveException e) {
      throw new IllegalStateException(e);
    }
  }
}
