package io.github.tezling.hive;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.hadoop.hive.ql.exec.Operator;
import org.apache.hadoop.hive.ql.plan.BaseWork;
import org.apache.hadoop.hive.ql.plan.ExprNodeDesc;
import org.apache.hadoop.hive.ql.plan.ReduceSinkDesc;
import org.apache.hadoop.hive.ql.plan.ReduceWork;
import org.apache.hadoop.hive.ql.plan.TableDesc;
import org.apache.hadoop.hive.ql.plan.TezEdgeProperty.EdgeType;
import org.apache.hadoop.hive.ql.plan.TezWork;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfo;

/**
 * The edges of one vertex. Both ends describe an edge from the operator that writes to it. A UNION is
 * a group of vertices: in Hive's graph it is the parent of its members, and it has their edges.
 */
final class Edges {
  /** An edge as its reader sees it. The row has the key's columns, then the value's. */
  static final class Input {
    final Row row = new Row();
    Message edge;
    int keys;
    /** The directions of the key's columns, and where their NULLs go. */
    String order;
    boolean sorted;
    boolean broadcast;

    List<ExprNodeDesc> keyColumns() {
      return IntStream.range(0, keys).mapToObj(row::column).collect(Collectors.toList());
    }
  }

  private final TezWork dag;
  private final BaseWork work;
  private final Set<String> used = new HashSet<>();

  Edges(TezWork dag, BaseWork work) {
    this.dag = dag;
    this.work = work;
  }

  /** Returns one of a reducer's own inputs. */
  Input shuffled(ReduceWork reduce, int tag) throws Refusal {
    BaseWork parent = parent(reduce.getTagToInput().get(tag));
    ReduceSinkDesc writer = writer(parent);
    Vertex.refuseIf(!Tables.types(reduce.getKeyDesc()).equals(Tables.types(writer.getKeySerializeInfo()))
        && reduce.getTagToInput().size() == 1, "an edge whose ends disagree on its key");
    return input(parent, writer, reduce.getTagToValueDesc().get(tag));
  }

  /** Returns an input that is read whole before the first row. */
  Input table(String name) throws Refusal {
    BaseWork parent = parent(name);
    ReduceSinkDesc writer = writer(parent);
    return input(parent, writer, writer.getValueSerializeInfo());
  }

  void checkAllUsed() throws Refusal {
    for (BaseWork parent : parents(false)) {
      Vertex.refuseIf(!used.contains(parent.getName()), "the input from " + parent.getName());
    }
  }

  /** Returns the type of the edge to a child, which may start at a group of this vertex. */
  EdgeType typeTo(String name) throws Refusal {
    List<BaseWork> sources = parents(true);
    sources.add(work);
    for (BaseWork source : sources) {
      for (BaseWork child : dag.getChildren(source)) {
        if (child.getName().equals(name) && !contains(source, child)) {
          return dag.getEdgeType(source, child);
        }
      }
    }
    throw new Refusal(Refusal.Code.HIVE_PLAN, "the plan has no edge to " + name);
  }

  private boolean contains(BaseWork group, BaseWork member) {
    return dag.getEdgeType(group, member) == EdgeType.CONTAINS;
  }

  /** Returns the groups that this vertex belongs to, or else its inputs. */
  private List<BaseWork> parents(boolean groups) {
    return dag.getParents(work).stream().filter(parent -> contains(parent, work) == groups).collect(Collectors.toList());
  }

  private BaseWork parent(String name) throws Refusal {
    for (BaseWork parent : parents(false)) {
      if (parent.getName().equals(name)) {
        Vertex.refuseIf(!used.add(name), "reading " + name + " twice");
        return parent;
      }
    }
    throw new Refusal(Refusal.Code.HIVE_PLAN, "the plan has no edge from " + name);
  }

  private ReduceSinkDesc writer(BaseWork parent) throws Refusal {
    List<ReduceSinkDesc> writers = new ArrayList<>();
    for (BaseWork child : dag.getChildren(parent)) {
      if (contains(parent, child)) {
        writers.add(writer(child));
      }
    }
    if (!writers.isEmpty()) {
      Vertex.refuseIf(writers.stream().map(Edges::layout).distinct().count() > 1, "a UNION whose members write different records");
      return writers.get(0);
    }
    for (Operator<?> operator : parent.getAllOperators()) {
      if (operator.getConf() instanceof ReduceSinkDesc && work.getName().equals(operator.getReduceOutputName())) {
        writers.add((ReduceSinkDesc) operator.getConf());
      }
    }
    Vertex.refuseIf(writers.size() != 1, "an edge with " + writers.size() + " writers");
    return writers.get(0);
  }

  private static String layout(ReduceSinkDesc writer) {
    return Tables.types(writer.getKeySerializeInfo()) + writer.getOrder() + writer.getNullOrder()
        + Tables.types(writer.getValueSerializeInfo()) + (writer.getSkipTag() ? "" : writer.getTag());
  }

  private Input input(BaseWork parent, ReduceSinkDesc writer, TableDesc values) throws Refusal {
    Vertex.refuseIf(!Tables.types(values).equals(Tables.types(writer.getValueSerializeInfo())),
        "an edge whose ends disagree on its value");
    Input input = new Input();
    EdgeKey key = new EdgeKey(writer);
    input.edge = keyless(parent.getName(), writer);
    key.putCommon(input.edge, input.row);
    input.keys = input.row.size();
    Tables.addColumns(input.row, "VALUE.", values);
    key.putVariants(input.edge, input.row);
    EdgeType type = dag.getEdgeType(parent, work);
    input.order = writer.getOrder() + writer.getNullOrder();
    // A forwarding writer passes on the order of its own input.
    input.sorted = type == EdgeType.SIMPLE_EDGE || type == EdgeType.ONE_TO_ONE_EDGE && writer.isForwarding() || input.keys == 0;
    input.broadcast = type == EdgeType.BROADCAST_EDGE;
    return input;
  }

  /** Returns an Edge message that lacks its key's columns. */
  static Message keyless(String otherEnd, ReduceSinkDesc writer) throws Refusal {
    checkValueFormat(writer.getValueSerializeInfo());
    Message edge = new Message().put("vertex", otherEnd);
    for (TypeInfo type : Tables.types(writer.getValueSerializeInfo())) {
      edge.put("value_types", Expressions.type(type));
    }
    return edge.put("tag", writer.getSkipTag() ? new byte[0] : new byte[] {(byte) writer.getTag()});
  }

  static void checkValueFormat(TableDesc value) throws Refusal {
    Vertex.refuseIf(!value.getSerdeClassName().matches("org.apache.hadoop.hive.serde2.lazybinary.LazyBinarySerDe2?"),
        "a value of " + value.getSerdeClassName());
  }
}
