package io.github.tezling.hive;

import java.util.Collections;
import java.util.List;
import java.util.regex.Pattern;
import org.apache.hadoop.hive.ql.exec.Operator;
import org.apache.hadoop.hive.ql.exec.TezDummyStoreOperator;
import org.apache.hadoop.hive.ql.plan.AppMasterEventDesc;
import org.apache.hadoop.hive.ql.plan.CommonMergeJoinDesc;
import org.apache.hadoop.hive.ql.plan.ExprNodeDesc;
import org.apache.hadoop.hive.ql.plan.ExprNodeDescUtils;
import org.apache.hadoop.hive.ql.plan.FilterDesc;
import org.apache.hadoop.hive.ql.plan.ForwardDesc;
import org.apache.hadoop.hive.ql.plan.GroupByDesc;
import org.apache.hadoop.hive.ql.plan.LateralViewForwardDesc;
import org.apache.hadoop.hive.ql.plan.LimitDesc;
import org.apache.hadoop.hive.ql.plan.MapJoinDesc;
import org.apache.hadoop.hive.ql.plan.OperatorDesc;
import org.apache.hadoop.hive.ql.plan.PTFDesc;
import org.apache.hadoop.hive.ql.plan.ReduceSinkDesc;
import org.apache.hadoop.hive.ql.plan.ScriptDesc;
import org.apache.hadoop.hive.ql.plan.SelectDesc;
import org.apache.hadoop.hive.ql.plan.TopNKeyDesc;
import org.apache.hadoop.hive.ql.plan.UDTFDesc;

/** Exports a tree of operators. A vectorized operator has the descriptor of its row twin. */
final class Operators {
  private static final Pattern KNOWN = Pattern.compile("org\\.apache\\.hadoop\\.hive\\.ql\\.exec\\.("
      + "(vector\\.Vector)?(Filter|Select|GroupBy|TopNKey|Limit|MapJoin|ReduceSink|FileSink|AppMasterEvent)"
      + "|CommonMergeJoin|UDTF|Script|Forward|LateralViewForward|(vector\\.ptf\\.Vector)?PTF"
      + "|vector\\.VectorMapJoinOuterFiltered"
      + "|vector\\.mapjoin\\.VectorMapJoin(Inner|InnerBigOnly|LeftSemi|AntiJoin|Outer|FullOuter)(Long|String|MultiKey)"
      + "|vector\\.reducesink\\.VectorReduceSink(EmptyKey|Long|String|MultiKey|ObjectHash)"
      + ")Operator");

  /** Exports the leaf that ends the smaller side of a sort-merge bucket join. */
  interface Table {
    Message of(Row row) throws Refusal;
  }

  private final Vertex vertex;
  private final Table table;
  /** Whether the rows come in the order of an edge. A join that spills does not keep it. */
  private boolean inOrder;

  /** The table is null for the vertex's main operators. */
  Operators(Vertex vertex, Table table) {
    this.vertex = vertex;
    this.table = table;
  }

  Operators inOrder(boolean sorted) {
    Operators operators = new Operators(vertex, table);
    operators.inOrder = sorted;
    return operators;
  }

  Message export(Operator<?> operator, Row row) throws Refusal {
    Row input = VectorPlan.seenBy(operator, row);
    Class<?> type = operator.getClass();
    if (type == TezDummyStoreOperator.class && table != null) {
      return table.of(input);
    }
    Vertex.refuseIf(!KNOWN.matcher(type.getName()).matches(), "the operator " + type.getSimpleName());
    // It drops a row whose key is NULL, unless all keys of that row's batch are.
    Vertex.refuseIf(type.getName().endsWith("AntiJoinStringOperator"), "a vectorized anti join on one string");
    Release.CURRENT.checkOperator(operator);
    OperatorDesc desc = operator.getConf();
    if (desc instanceof FilterDesc) {
      return finish(operator, "filter", vertex.expressions.export(((FilterDesc) desc).getPredicate(), input), input);
    }
    if (desc instanceof SelectDesc) {
      return select(operator, (SelectDesc) desc, input);
    }
    if (desc instanceof GroupByDesc) {
      GroupBy groupBy = new GroupBy(vertex, (GroupByDesc) desc, input);
      Vertex.refuseIf(groupBy.needsOrder() && !inOrder, "a GROUP BY that counts on the order of a table or a join");
      return finish(operator, groupBy.export(), groupBy.output);
    }
    if (desc instanceof ScriptDesc) {
      Row output = new Row();
      return finish(operator, "transform", Transform.export(vertex, (ScriptDesc) desc, input, output), output);
    }
    if (desc instanceof ForwardDesc || desc instanceof PTFDesc && Window.changesNothing((PTFDesc) desc)) {
      return finish(operator, "select", new Message().put("all", true), input);
    }
    if (desc instanceof PTFDesc) {
      Vertex.refuseIf(!inOrder, "a window that counts on the order of a table or a join");
      Row output = new Row();
      return finish(operator, "window", Window.export(vertex, (PTFDesc) desc, input, output), output);
    }
    if (desc instanceof UDTFDesc) {
      return finish(new Expand(vertex, input).ofFunction(operator, operator.getParentOperators().get(0)));
    }
    if (desc instanceof LateralViewForwardDesc) {
      return finish(new Expand(vertex, input).ofLateralView(operator));
    }
    if (Api.is(desc, "TopNKeyDesc")) {
      return finish(operator, "top_n", topN((TopNKeyDesc) desc, input), input);
    }
    if (desc instanceof LimitDesc) {
      return finish(operator, "limit", limit((LimitDesc) desc), input);
    }
    if (desc instanceof MapJoinDesc) {
      Join join = new Join(vertex, (MapJoinDesc) desc);
      join.probing(input, desc instanceof CommonMergeJoinDesc ? vertex.sideWorks : Collections.emptyList());
      return finish(operator, join);
    }
    return sink(operator, input);
  }

  private Message sink(Operator<?> operator, Row input) throws Refusal {
    Vertex.refuseIf(!operator.getChildOperators().isEmpty(), "a sink that has children");
    OperatorDesc desc = operator.getConf();
    if (desc instanceof ReduceSinkDesc) {
      Vertex.refuseIf(((ReduceSinkDesc) desc).isForwarding() && !inOrder, "an edge that counts on the order of a table or a join");
      return finish(operator, Collections.singletonList(Send.export(vertex, operator, input)), null);
    }
    if (desc instanceof AppMasterEventDesc) {
      return finish(operator, "prune", Prune.export(vertex, (AppMasterEventDesc) desc, input), null);
    }
    return finish(operator, "sink", new Sink(vertex, operator, input).export(inOrder), null);
  }

  Message finish(Operator<?> operator, Join join) throws Refusal {
    return inOrder(join.keepsOrder).finish(operator, join.steps, join.output);
  }

  private Message finish(Expand expand) throws Refusal {
    return finish(expand.last, expand.steps, expand.output);
  }

  private Message finish(Operator<?> operator, String kind, Message details, Row output) throws Refusal {
    return finish(operator, Collections.singletonList(new Message().put(kind, details)), output);
  }

  /** Chains the steps that do one operator's work. The last gets its id, and the children that take its output. */
  private Message finish(Operator<?> operator, List<Message> steps, Row output) throws Refusal {
    Fields.check(operator.getConf());
    VectorPlan.check(operator);
    Message chain = addChildren(steps.get(steps.size() - 1), operator, output);
    for (int i = steps.size() - 2; i >= 0; i--) {
      chain = steps.get(i).put("children", chain);
    }
    return chain;
  }

  /** Gives an Operator message its id and its children. */
  Message addChildren(Message message, Operator<?> operator, Row output) throws Refusal {
    message.put("id", operator.getOperatorId());
    for (Operator<?> child : operator.getChildOperators()) {
      message.put("children", export(child, output));
    }
    return message;
  }

  private Message select(Operator<?> operator, SelectDesc desc, Row input) throws Refusal {
    Message select = new Message();
    Row output = new Row();
    if (desc.isSelStarNoCompute()) {
      return finish(operator, "select", select.put("all", true), input);
    }
    List<ExprNodeDesc> columns = desc.getColList();
    for (int i = 0; i < columns.size(); i++) {
      output.add(desc.getOutputColumnNames().get(i), columns.get(i).getTypeInfo());
    }
    return finish(operator, "select", vertex.putAll(select, "columns", columns, input), output);
  }

  private Message topN(TopNKeyDesc desc, Row input) throws Refusal {
    Message topN = new Message().put("n", desc.getTopN());
    List<ExprNodeDesc> keys = desc.getKeyColumns();
    List<ExprNodeDesc> partition = desc.getPartitionKeyColumns() == null ? Collections.emptyList() : desc.getPartitionKeyColumns();
    // The operator only saves work. With no keys, every row ties for the first place and passes.
    if (partition.size() > keys.size() || !ExprNodeDescUtils.isSame(partition, keys.subList(0, partition.size()))) {
      return topN;
    }
    for (int i = 0; i < keys.size(); i++) {
      Expressions.checkKey(keys.get(i).getTypeInfo());
      topN.put("orders", EdgeKey.order(desc.getColumnSortOrder().charAt(i), desc.getNullOrder().charAt(i)));
    }
    return vertex.putAll(topN.put("partition_keys", partition.size()), "keys", keys, input);
  }

  private static Message limit(LimitDesc desc) throws Refusal {
    Vertex.refuseIf(desc.getLeastRows() > 0, "a limit on a sample (hive.limit.optimize.enable)");
    return new Message().put("offset", desc.getOffset() == null ? 0 : desc.getOffset()).put("count", desc.getLimit());
  }
}
