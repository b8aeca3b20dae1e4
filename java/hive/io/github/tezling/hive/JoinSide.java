package io.github.tezling.hive;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.apache.hadoop.hive.ql.plan.BaseWork;
import org.apache.hadoop.hive.ql.plan.ExprNodeConstantDesc;
import org.apache.hadoop.hive.ql.plan.ExprNodeDesc;
import org.apache.hadoop.hive.ql.plan.ExprNodeGenericFuncDesc;
import org.apache.hadoop.hive.ql.plan.MapJoinDesc;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDFOPAnd;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDFOPEqual;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfo;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfoFactory;

/** What a join needs of one of its inputs. */
final class JoinSide {
  /** An expression, at first on the side's own row, and later on that of the sides joined so far. */
  static final class Value {
    final TypeInfo type;
    Message expression;

    Value(TypeInfo type, Message expression) {
      this.type = type;
      this.expression = expression;
    }

    void moveTo(int column) throws Refusal {
      expression = Expressions.column(type, column);
    }
  }

  final List<Value> outputs = new ArrayList<>();
  final List<Value> keys = new ArrayList<>();
  /** By another side, what a row must meet to match any of that side's. */
  final Map<Integer, Value> filters = new TreeMap<>();

  /** The edge, if the side is merged. */
  Message edge;
  /** Otherwise, unless it is the join's own input, the Operator that yields its table. */
  Message table;
  boolean shared;

  private final Vertex vertex;
  private final MapJoinDesc desc;
  private final byte position;

  JoinSide(Vertex vertex, MapJoinDesc desc, int position) {
    this.vertex = vertex;
    this.desc = desc;
    this.position = (byte) position;
  }

  /** Takes the side's rows from operators of this vertex. */
  JoinSide on(Row row) throws Refusal {
    addAll(keys, desc.getKeys().get(position), row);
    return withColumnsOf(row);
  }

  /** Takes them from one of a reducer's inputs, as a table unless they are merged. */
  JoinSide shuffled(Edges.Input input, boolean merged) throws Refusal {
    if (merged) {
      edge = input.edge.put("key_bytes", true);
      TypeInfo bytes = TypeInfoFactory.binaryTypeInfo;
      keys.add(new Value(bytes, Expressions.column(bytes, input.row.size())));
    } else {
      addAll(keys, input.keyColumns(), input.row);
      table = tableFrom(input);
    }
    return withColumnsOf(input.row);
  }

  /** Takes them from the edge of a map join. */
  JoinSide sent() throws Refusal {
    Edges.Input input = vertex.edges.table(desc.getParentToInput().get((int) position));
    table = tableFrom(input);
    shared = input.broadcast;
    addAll(keys, input.keyColumns(), input.row);
    addAll(outputs, tableColumns(input), input.row);
    Map<Integer, ExprNodeDesc> conditions = conditions();
    Vertex.refuseIf(conditions.size() > (vertex.expressions.vectorized ? 0 : 1), "a map join with such filters on its table");
    for (int other : conditions.keySet()) {
      // The sender has applied them. Its last column has a bit for each side that the row must not match.
      ExprNodeDesc passes = new ExprNodeGenericFuncDesc(TypeInfoFactory.booleanTypeInfo, new GenericUDFOPEqual(),
          Arrays.asList(input.row.column(input.row.size() - 1), new ExprNodeConstantDesc(TypeInfoFactory.shortTypeInfo, (short) 0)));
      filters.put(other, value(passes, input.row));
    }
    return this;
  }

  /** Takes them from the further work that a sort-merge bucket join has for each smaller side. */
  JoinSide computedBy(BaseWork work) throws Refusal {
    table = vertex.root(work, work.getName(), new Operators(vertex, row -> {
      Message select = new Message();
      List<Value> values = on(row).values();
      for (int i = 0; i < values.size(); i++) {
        select.put("columns", values.get(i).expression);
        values.get(i).moveTo(i);
      }
      return new Message().put("select", select).put("children", tableLeaf());
    }));
    return this;
  }

  private List<Value> values() {
    List<Value> all = new ArrayList<>(outputs);
    all.addAll(keys);
    all.addAll(filters.values());
    return all;
  }

  private static Message tableFrom(Edges.Input input) {
    return new Message().put("receive", input.edge).put("children", tableLeaf());
  }

  private static Message tableLeaf() {
    return new Message().put("table", true);
  }

  /** A column that repeats a key is left out of the table's values. */
  private List<ExprNodeDesc> tableColumns(Edges.Input input) throws Refusal {
    List<ExprNodeDesc> columns = new ArrayList<>();
    int[] indices = desc.getValueIndex(position);
    if (indices == null) {
      desc.getRetainList().get(position).forEach(value -> columns.add(input.row.column(input.keys + value)));
    } else {
      Arrays.stream(indices).forEach(index -> columns.add(input.row.column(index >= 0 ? index : input.keys - index - 1)));
    }
    Vertex.refuseIf(columns.size() != desc.getExprs().get(position).size(), "a map join with columns to spare");
    return columns;
  }

  private JoinSide withColumnsOf(Row row) throws Refusal {
    addAll(outputs, desc.getExprs().get(position), row);
    for (Map.Entry<Integer, ExprNodeDesc> condition : conditions().entrySet()) {
      filters.put(condition.getKey(), value(condition.getValue(), row));
    }
    return this;
  }

  /** Hive lists a side's filters in a row, beside pairs of another side and how many of them concern it. */
  private Map<Integer, ExprNodeDesc> conditions() throws Refusal {
    Map<Integer, ExprNodeDesc> conditions = new TreeMap<>();
    List<ExprNodeDesc> all = desc.getFilters().getOrDefault(position, new ArrayList<>());
    int[] pairs = desc.getFilterMap() == null ? null : desc.getFilterMap()[position];
    int next = 0;
    for (int i = 0; pairs != null && i < pairs.length; i += 2) {
      List<ExprNodeDesc> terms = new ArrayList<>(all.subList(next, next + pairs[i + 1]));
      next += terms.size();
      if (!terms.isEmpty()) {
        ExprNodeDesc earlier = conditions.put(pairs[i], terms.size() == 1
            ? terms.get(0) : new ExprNodeGenericFuncDesc(TypeInfoFactory.booleanTypeInfo, new GenericUDFOPAnd(), terms));
        Vertex.refuseIf(earlier != null, "a join that lists a side twice");
      }
    }
    Vertex.refuseIf(next != all.size() || next > 0 && desc.isNoOuterJoin(), "an inner join with a filter on one side");
    return conditions;
  }

  private void addAll(List<Value> values, List<ExprNodeDesc> expressions, Row row) throws Refusal {
    for (ExprNodeDesc expression : expressions) {
      values.add(value(expression, row));
    }
  }

  private Value value(ExprNodeDesc expression, Row row) throws Refusal {
    return new Value(expression.getTypeInfo(), vertex.expressions.export(expression, row));
  }
}
