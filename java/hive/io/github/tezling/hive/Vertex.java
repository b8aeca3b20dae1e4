package io.github.tezling.hive;

import java.util.ArrayList;
import java.util.List;
import org.apache.hadoop.hive.conf.HiveConf;
import org.apache.hadoop.hive.ql.exec.CommonMergeJoinOperator;
import org.apache.hadoop.hive.ql.exec.Operator;
import org.apache.hadoop.hive.ql.plan.BaseWork;
import org.apache.hadoop.hive.ql.plan.ExprNodeDesc;
import org.apache.hadoop.hive.ql.plan.MapJoinDesc;
import org.apache.hadoop.hive.ql.plan.MapWork;
import org.apache.hadoop.hive.ql.plan.MergeJoinWork;
import org.apache.hadoop.hive.ql.plan.ReduceWork;
import org.apache.hadoop.hive.ql.plan.TezWork;

/** Exports one vertex, and holds what the exports of its operators share. */
final class Vertex {
  final HiveConf conf;
  final Edges edges;
  final Semijoins semijoins = new Semijoins();
  final Expressions expressions;
  /** What computes the smaller sides of a sort-merge bucket join. */
  final List<BaseWork> sideWorks = new ArrayList<>();

  private final BaseWork work;
  private final BaseWork main;

  Vertex(HiveConf conf, TezWork dag, BaseWork work) {
    this.conf = conf;
    this.work = work;
    main = work instanceof MergeJoinWork ? ((MergeJoinWork) work).getMainWork() : work;
    if (work instanceof MergeJoinWork) {
      sideWorks.addAll(((MergeJoinWork) work).getBaseWorkList());
    }
    edges = new Edges(dag, work);
    expressions = new Expressions(conf, main.getVectorMode(), semijoins);
  }

  Message export() throws Refusal {
    Message vertex = semijoins.await(main, edges);
    Message root = root(main, null, new Operators(this, null));
    // The operators come first, since their reasons say more.
    Fields.check(work);
    edges.checkAllUsed();
    return vertex
        .put("mode", expressions.mode())
        .put("counter_group", Api.setting(conf, "hive.counters.group.name"))
        .put("root", root);
  }

  /** Returns the Operator that starts a work. A scan reads the named input, or else that of its table. */
  Message root(BaseWork part, String input, Operators operators) throws Refusal {
    refuseIf(part.getVectorMode() != main.getVectorMode(), "a vertex that is vectorized in part");
    refuseIf(!(part instanceof MapWork || part instanceof ReduceWork), "a vertex of " + part.getClass().getName());
    Message root = part instanceof MapWork
        ? new Scan(this, (MapWork) part).export(input, operators)
        : reducer((ReduceWork) part, operators);
    Fields.check(part);
    return root;
  }

  private Message reducer(ReduceWork reduce, Operators operators) throws Refusal {
    Operator<?> first = reduce.getReducer();
    if (first.getClass() == CommonMergeJoinOperator.class && sideWorks.isEmpty()) {
      Join join = new Join(this, ((CommonMergeJoinOperator) first).getConf());
      Edges.Input driver = join.merging(reduce);
      return new Message().put("receive", driver.edge).put("children", operators.finish(first, join));
    }
    // A dynamically partitioned hash join lists its tables among the inputs.
    boolean partitioned = first.getConf() instanceof MapJoinDesc && ((MapJoinDesc) first.getConf()).isDynamicPartitionHashJoin();
    refuseIf(!partitioned && reduce.getTagToInput().size() != 1, "a reducer with several inputs and no join");
    Edges.Input input = edges.shuffled(reduce, partitioned ? reduce.getTag() : 0);
    Message child = operators.inOrder(input.sorted).export(first, input.row);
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
