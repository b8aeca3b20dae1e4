package io.github.tezling.hive;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.apache.hadoop.hive.ql.plan.ExprNodeDesc;
import org.apache.hadoop.hive.ql.plan.JoinCondDesc;
import org.apache.hadoop.hive.ql.plan.JoinDesc;
import org.apache.hadoop.hive.ql.plan.MapJoinDesc;
import org.apache.hadoop.hive.ql.plan.ReduceWork;
import org.apache.hadoop.hive.serde2.typeinfo.DecimalTypeInfo;
import org.apache.hadoop.hive.serde2.typeinfo.PrimitiveTypeInfo;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfo;

/** Exports a join of two sides. The side whose rows are kept without a match is the one that probes. */
final class Join {
  /** The join's columns, once it has been exported. */
  final Row output = new Row();

  private final Vertex vertex;
  private final MapJoinDesc desc;
  private final String kind;
  private final int probe;
  private final int build;

  Join(Vertex vertex, MapJoinDesc desc) throws Refusal {
    this.vertex = vertex;
    this.desc = desc;
    Vertex.refuseIf(desc.getConds().length != 1, "a join of more than two inputs");
    JoinCondDesc condition = desc.getConds()[0];
    Fields.check(condition);
    Vertex.refuseIf(condition.getLeft() != 0 || condition.getRight() != 1
        || !Arrays.equals(desc.getTagOrder(), new Byte[] {0, 1}), "a join with reordered inputs");
    kind = kind(condition.getType());
    if (condition.getType() == JoinDesc.INNER_JOIN) {
      probe = desc.getPosBigTable();
    } else {
      probe = condition.getType() == JoinDesc.RIGHT_OUTER_JOIN ? 1 : 0;
    }
    build = 1 - probe;
    for (boolean nullSafe : desc.getNullSafes() == null ? new boolean[0] : desc.getNullSafes()) {
      Vertex.refuseIf(nullSafe, "a join on <=>");
    }
    for (byte side = 0; side < 2; side++) {
      Vertex.refuseIf(isFiltered(side), "a join with a filter on one side");
    }
  }

  private boolean isFiltered(byte side) {
    // A side's entry holds pairs: another side, and how many filters apply to it.
    int[] pairs = desc.getFilterMap() == null ? null : desc.getFilterMap()[side];
    for (int i = 1; pairs != null && i < pairs.length; i += 2) {
      if (pairs[i] > 0) {
        return true;
      }
    }
    return Fields.isSet(desc.getFilters().get(side));
  }

  private static String kind(int type) throws Refusal {
    switch (type) {
      case JoinDesc.INNER_JOIN:
        return "INNER";
      case JoinDesc.LEFT_OUTER_JOIN:
      case JoinDesc.RIGHT_OUTER_JOIN:
        return "OUTER";
      case JoinDesc.LEFT_SEMI_JOIN:
        return "SEMI";
      case JoinDesc.ANTI_JOIN:
        return "ANTI";
      default:
        throw new Refusal(Refusal.Code.HIVE_OPERATOR,
            (type == JoinDesc.FULL_OUTER_JOIN ? "FULL OUTER JOIN" : "UNIQUEJOIN") + " has no Go twin");
    }
  }

  /** Returns a MapJoin message. */
  Message probing(Row input) throws Refusal {
    Vertex.refuseIf(probe != desc.getPosBigTable(), "a map join that keeps the rows of its table");
    Fields.check(desc);
    Edges.Input table = vertex.edges.broadcast(desc.getParentToInput().get(build));
    List<ExprNodeDesc> keys = desc.getKeys().get((byte) probe);
    checkKeys(keys, table);
    Message join = export(input, desc.getExprs().get((byte) probe), table, tableColumns(table));
    return vertex.putAll(new Message().put("join", join), "keys", keys, input);
  }

  /** A column that repeats a key is left out of the table's values. */
  private List<ExprNodeDesc> tableColumns(Edges.Input table) throws Refusal {
    List<ExprNodeDesc> columns = new ArrayList<>();
    int[] indices = desc.getValueIndex((byte) build);
    if (indices == null) {
      desc.getRetainList().get((byte) build).forEach(value -> columns.add(table.row.column(table.keys + value)));
    } else {
      Arrays.stream(indices).forEach(index -> columns.add(table.row.column(index >= 0 ? index : table.keys - index - 1)));
    }
    Vertex.refuseIf(columns.size() != desc.getExprs().get((byte) build).size(), "a map join with columns to spare");
    return columns;
  }

  /** Returns a MergeJoin message. */
  Message merging(ReduceWork reduce) throws Refusal {
    Vertex.refuseIf(reduce.getTagToInput().size() != 2, "a sort-merge bucket join");
    Edges.Input left = vertex.edges.shuffled(reduce, probe);
    Edges.Input right = vertex.edges.shuffled(reduce, build);
    Vertex.refuseIf(!left.order.equals(right.order), "a merge join whose sides are sorted differently");
    List<ExprNodeDesc> keys = new ArrayList<>();
    for (int i = 0; i < left.keys; i++) {
      keys.add(left.row.column(i));
    }
    checkKeys(keys, right);
    Message join = export(left.row, desc.getExprs().get((byte) probe), right, desc.getExprs().get((byte) build));
    return new Message().put("join", join).put("probe", left.edge);
  }

  private static void checkKeys(List<ExprNodeDesc> keys, Edges.Input other) throws Refusal {
    Vertex.refuseIf(keys.size() != other.keys, "a join whose sides have different keys");
    for (int i = 0; i < keys.size(); i++) {
      TypeInfo a = keys.get(i).getTypeInfo();
      TypeInfo b = other.row.column(i).getTypeInfo();
      Expressions.type(a);
      if (((PrimitiveTypeInfo) a).getPrimitiveCategory() != ((PrimitiveTypeInfo) b).getPrimitiveCategory()
          || a instanceof DecimalTypeInfo && ((DecimalTypeInfo) a).scale() != ((DecimalTypeInfo) b).scale()) {
        throw new Refusal(Refusal.Code.HIVE_TYPE, "a join of " + a + " with " + b + " has no Go twin");
      }
    }
  }

  private Message export(Row probeRow, List<ExprNodeDesc> probeColumns, Edges.Input buildInput,
      List<ExprNodeDesc> buildColumns) throws Refusal {
    Message join = new Message().word("kind", kind).put("build", buildInput.edge);
    for (int side = 0; side < 2; side++) {
      for (ExprNodeDesc column : side == probe ? probeColumns : buildColumns) {
        Message value = vertex.expressions.export(column, side == probe ? probeRow : buildInput.row);
        join.put("outputs", new Message().put("of_build", side == build).put("value", value));
        output.add(desc.getOutputColumnNames().get(output.size()), column.getTypeInfo());
      }
    }
    return vertex.putAll(join, "residuals", desc.getResidualFilterExprs(), output);
  }
}
