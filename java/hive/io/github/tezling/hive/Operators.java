package io.github.tezling.hive;

import java.util.List;
import java.util.regex.Pattern;
import org.apache.hadoop.hive.ql.exec.Operator;
import org.apache.hadoop.hive.ql.plan.ExprNodeDesc;
import org.apache.hadoop.hive.ql.plan.FileSinkDesc;
import org.apache.hadoop.hive.ql.plan.FilterDesc;
import org.apache.hadoop.hive.ql.plan.GroupByDesc;
import org.apache.hadoop.hive.ql.plan.LimitDesc;
import org.apache.hadoop.hive.ql.plan.MapJoinDesc;
import org.apache.hadoop.hive.ql.plan.OperatorDesc;
import org.apache.hadoop.hive.ql.plan.ReduceSinkDesc;
import org.apache.hadoop.hive.ql.plan.SelectDesc;
import org.apache.hadoop.hive.ql.plan.TopNKeyDesc;

/** Exports a tree of operators. A vectorized operator has the descriptor of its row twin. */
final class Operators {
  private static final Pattern KNOWN = Pattern.compile("org\\.apache\\.hadoop\\.hive\\.ql\\.exec\\.("
      + "(vector\\.Vector)?(Filter|Select|GroupBy|TopNKey|Limit|MapJoin|ReduceSink|FileSink)"
      + "|vector\\.VectorMapJoinOuterFiltered"
      + "|vector\\.mapjoin\\.VectorMapJoin(Inner|InnerBigOnly|LeftSemi|AntiJoin|Outer|FullOuter)(Long|String|MultiKey)"
      + "|vector\\.reducesink\\.VectorReduceSink(EmptyKey|Long|String|MultiKey|ObjectHash)"
      + ")Operator");

  private final Vertex vertex;

  Operators(Vertex vertex) {
    this.vertex = vertex;
  }

  Message export(Operator<?> operator, Row input) throws Refusal {
    Class<?> type = operator.getClass();
    Vertex.refuseIf(!KNOWN.matcher(type.getName()).matches(), "the operator " + type.getSimpleName());
    // It drops a row whose key is NULL, unless all keys of that row's batch are.
    Vertex.refuseIf(type.getName().endsWith("AntiJoinStringOperator"), "a vectorized anti join on one string");
    OperatorDesc desc = operator.getConf();
    if (desc instanceof FilterDesc) {
      return finish(operator, "filter", vertex.expressions.export(((FilterDesc) desc).getPredicate(), input), input);
    }
    if (desc instanceof SelectDesc) {
      return select(operator, (SelectDesc) desc, input);
    }
    if (desc instanceof GroupByDesc) {
      Row output = new Row();
      return finish(operator, "group_by", GroupBy.export(vertex, (GroupByDesc) desc, input, output), output);
    }
    if (desc instanceof TopNKeyDesc) {
      return finish(operator, "top_n", topN((TopNKeyDesc) desc, input), input);
    }
    if (desc instanceof LimitDesc) {
      return finish(operator, "limit", limit((LimitDesc) desc), input);
    }
    if (desc instanceof MapJoinDesc) {
      Join join = new Join(vertex, (MapJoinDesc) desc);
      return finish(operator, "map_join", join.probing(input), join.output);
    }
    if (desc instanceof ReduceSinkDesc) {
      return finish(operator, "send", Send.export(vertex, (ReduceSinkDesc) desc, input), null);
    }
    return finish(operator, "results", Results.export(vertex, (FileSinkDesc) desc, input), null);
  }

  /** Returns an Operator message of a kind, with the children that take its output. */
  Message finish(Operator<?> operator, String kind, Message details, Row output) throws Refusal {
    Fields.check(operator.getConf());
    VectorPlan.check(operator);
    return children(operator, output).put(kind, details);
  }

  /** Returns an Operator message that still lacks its kind. */
  Message children(Operator<?> operator, Row output) throws Refusal {
    Message message = new Message().put("id", operator.getOperatorId());
    for (Operator<?> child : operator.getChildOperators()) {
      Vertex.refuseIf(output == null, "a sink that has children");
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
    // The operator only saves work. With no keys, every row ties for the first place and passes.
    if (Fields.isSet(desc.getPartitionKeyColumns())) {
      return topN;
    }
    Edges.putOrders(topN, desc.getKeyColumns().size(), desc.getColumnSortOrder(), desc.getNullOrder());
    return vertex.putAll(topN, "keys", desc.getKeyColumns(), input);
  }

  private static Message limit(LimitDesc desc) throws Refusal {
    Vertex.refuseIf(desc.getLeastRows() > 0, "a limit on a sample (hive.limit.optimize.enable)");
    return new Message().put("offset", desc.getOffset() == null ? 0 : desc.getOffset()).put("count", desc.getLimit());
  }
}
