package io.github.tezling.hive;

import java.util.ArrayList;
import java.util.List;
import org.apache.hadoop.hive.conf.HiveConf;
import org.apache.hadoop.hive.ql.exec.CommonMergeJoinOperator;
import org.apache.hadoop.hive.ql.exec.Operator;
import org.apache.hadoop.hive.ql.plan.BaseWork;
import org.apache.hadoop.hive.ql.plan.ExprNodeDesc;
import org.apache.hadoop.hive.ql.plan.MapWork;
import org.apache.hadoop.hive.ql.plan.MergeJoinWork;
import org.apache.hadoop.hive.ql.plan.ReduceWork;
import org.apache.hadoop.hive.ql.plan.TezWork;

/** Exports one vertex, and holds what the exports of its operators share. */
final class Vertex {
  final HiveConf conf;
  final Edges edges;
  final Expressions expressions;

  private final BaseWork work;
  private final BaseWork main;

  Vertex(HiveConf conf, TezWork dag, BaseWork work) {
    this.conf = conf;
    this.work = work;
    main = work instanceof MergeJoinWork ? ((MergeJoinWork) work).getMainWork() : work;
    edges = new Edges(dag, work);
    expressions = new Expressions(conf, main.getVectorMode());
  }

  Message export() throws Refusal {
    Message root = main instanceof MapWork ? new Scan(this, (MapWork) main).export() : reducer();
    // The operators come first, since their reasons say more.
    Fields.check(work);
    Fields.check(main);
    edges.checkAllUsed();
    return new Message()
        .put("mode", expressions.mode())
        .put("counter_group", HiveConf.getVar(conf, HiveConf.ConfVars.HIVE_COUNTER_GROUP))
        .put("root", root);
  }

  private Message reducer() throws Refusal {
    if (!(main instanceof ReduceWork)) {
      throw new Refusal(Refusal.Code.HIVE_OPERATOR, "a vertex of " + main.getClass().getName() + " has no Go twin");
    }
    ReduceWork reduce = (ReduceWork) main;
    Operator<?> first = reduce.getReducer();
    Operators operators = new Operators(this);
    if (first.getClass() == CommonMergeJoinOperator.class) {
      Join join = new Join(this, ((CommonMergeJoinOperator) first).getConf());
      return operators.finish(first, "merge_join", join.merging(reduce), join.output);
    }
    Edges.Input input = edges.shuffled(reduce, 0);
    Message child = operators.export(first, input.row);
    if (reduce.getTagToInput().size() != 1) {
      throw new Refusal(Refusal.Code.HIVE_OPERATOR, "a reducer with several inputs and no merge join has no Go twin");
    }
    return new Message().put("receive", input.edge).put("children", child);
  }

  /** Adds expressions on a row to a repeated field. */
  Message putAll(Message message, String field, List<ExprNodeDesc> list, Row row) throws Refusal {
    for (ExprNodeDesc expression : list == null ? new ArrayList<ExprNodeDesc>() : list) {
      message.put(field, expressions.export(expression, row));
    }
    return message;
  }

  static void refuseIf(boolean found, String what) throws Refusal {
    if (found) {
      throw new Refusal(Refusal.Code.HIVE_OPERATOR, what + " has no Go twin");
    }
  }
}
