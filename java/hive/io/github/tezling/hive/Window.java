package io.github.tezling.hive;

import java.util.Iterator;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.hadoop.hive.ql.plan.ExprNodeDesc;
import org.apache.hadoop.hive.ql.plan.PTFDesc;
import org.apache.hadoop.hive.ql.plan.ptf.PTFExpressionDef;
import org.apache.hadoop.hive.ql.plan.ptf.PTFInputDef;
import org.apache.hadoop.hive.ql.plan.ptf.PTFQueryInputDef;
import org.apache.hadoop.hive.ql.plan.ptf.PartitionedTableFunctionDef;
import org.apache.hadoop.hive.ql.plan.ptf.WindowFunctionDef;
import org.apache.hadoop.hive.ql.plan.ptf.WindowTableFunctionDef;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfo;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfoUtils;

/** Exports the window functions that share a partitioning and an order. A limit on their rank only saves work. */
final class Window {
  private Window() {}

  /** Tells whether all functions of an operator are noop or its kin, which pass their partitions on. */
  static boolean changesNothing(PTFDesc desc) {
    for (PTFInputDef def = desc.getFuncDef(); !(def instanceof PTFQueryInputDef); def = def.getInput()) {
      if (!((PartitionedTableFunctionDef) def).getResolverClassName().startsWith("org.apache.hadoop.hive.ql.udf.ptf.Noop")) {
        return false;
      }
    }
    return true;
  }

  /** Returns a Window message, and adds the result's columns to output. */
  static Message export(Vertex vertex, PTFDesc desc, Row input, Row output) throws Refusal {
    Vertex.refuseIf(desc.getFuncDef().getClass() != WindowTableFunctionDef.class
        || !(desc.getFuncDef().getInput() instanceof PTFQueryInputDef), "a partitioned table function");
    Vertex.refuseIf(desc.getLlInfo() != null && Fields.isSet(desc.getLlInfo().getLeadLagExprs()), "lead or lag inside an aggregate");
    WindowTableFunctionDef table = (WindowTableFunctionDef) desc.getFuncDef();
    Fields.check(table);
    Message window = new Message();
    List<ExprNodeDesc> partition = nodes(table.getPartition().getExpressions());
    List<ExprNodeDesc> order = nodes(table.getOrder().getExpressions());
    Vertex.refuseIf(Stream.concat(partition.stream(), order.stream()).anyMatch(key -> key.getTypeString().endsWith(">")),
        "a window by a nested type");
    vertex.putAll(window, "partition", partition, input);
    vertex.putAll(window, "order", order, input);
    int maxRows = Integer.parseInt(Api.setting(vertex.conf, "hive.join.cache.size").trim());
    boolean streams = !vertex.expressions.vectorized && table.getWindowFunctions().stream().allMatch(WindowCall::canStream);
    Iterator<TypeInfo> results = outputTypes(table).iterator();
    for (WindowFunctionDef function : table.getWindowFunctions()) {
      TypeInfo result = results.next();
      WindowCall call = new WindowCall(vertex, function, streams);
      call.checkFrame(order, maxRows);
      call.checkArguments(partition, order);
      window.put("calls", call.export(result, table.getOrder().getExpressions().get(0), input));
      output.add(function.getAlias(), result);
    }
    output.addAll(input);
    return window;
  }

  /** The functions' results come first. Their inspectors would tell too, but are lost when Hive copies the branch of a UNION. */
  private static List<TypeInfo> outputTypes(WindowTableFunctionDef table) {
    return TypeInfoUtils.getTypeInfosFromTypeString(table.getOutputShape().getSerdeProps().get("columns.types"));
  }

  private static List<ExprNodeDesc> nodes(List<? extends PTFExpressionDef> list) {
    return list.stream().map(PTFExpressionDef::getExprNode).collect(Collectors.toList());
  }
}
