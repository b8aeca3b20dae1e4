package io.github.tezling.hive;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Properties;
import java.util.Set;
import org.apache.hadoop.hive.ql.exec.Operator;
import org.apache.hadoop.hive.ql.plan.BaseWork;
import org.apache.hadoop.hive.ql.plan.ReduceSinkDesc;
import org.apache.hadoop.hive.ql.plan.ReduceWork;
import org.apache.hadoop.hive.ql.plan.TableDesc;
import org.apache.hadoop.hive.ql.plan.TezEdgeProperty.EdgeType;
import org.apache.hadoop.hive.ql.plan.TezWork;
import org.apache.hadoop.hive.ql.plan.UnionWork;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfo;

/** The edges of one vertex. Both ends describe an edge from the operator that writes to it. */
final class Edges {
  private static final String SERDES = "org.apache.hadoop.hive.serde2.";

  /** An edge as its reader sees it. The row has the key's columns, then the value's. */
  static final class Input {
    final Row row = new Row();
    Message edge;
    int keys;
    /** The directions of the key's columns, and where their NULLs go. */
    String order;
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
    EdgeType type = dag.getEdgeType(parent, work);
    ReduceSinkDesc writer = writer(parent);
    boolean merged = reduce.getTagToInput().size() > 1 && !writer.getKeyCols().isEmpty();
    Vertex.refuseIf(type != EdgeType.SIMPLE_EDGE && (merged || type != EdgeType.CUSTOM_SIMPLE_EDGE),
        "a reducer's input over a " + type);
    Vertex.refuseIf(!Tables.types(reduce.getKeyDesc()).equals(Tables.types(writer.getKeySerializeInfo()))
        && reduce.getTagToInput().size() == 1, "an edge whose ends disagree on its key");
    return input(parent, writer, reduce.getTagToValueDesc().get(tag));
  }

  /** Returns the input of a map join's table. */
  Input broadcast(String name) throws Refusal {
    BaseWork parent = parent(name);
    EdgeType type = dag.getEdgeType(parent, work);
    Vertex.refuseIf(type != EdgeType.BROADCAST_EDGE, "a map join's input over a " + type);
    ReduceSinkDesc writer = writer(parent);
    return input(parent, writer, writer.getValueSerializeInfo());
  }

  void checkAllUsed() throws Refusal {
    for (BaseWork parent : dag.getParents(work)) {
      Vertex.refuseIf(!used.contains(parent.getName()), "the input from " + parent.getName());
    }
  }

  /** Returns the type of the edge to a child, which may start at a vertex group. */
  EdgeType typeTo(String name) throws Refusal {
    List<BaseWork> sources = new ArrayList<>();
    sources.add(work);
    for (int i = 0; i < sources.size(); i++) {
      for (BaseWork child : dag.getChildren(sources.get(i))) {
        if (child.getName().equals(name)) {
          return dag.getEdgeType(sources.get(i), child);
        }
        if (child instanceof UnionWork) {
          sources.add(child);
        }
      }
    }
    throw new Refusal(Refusal.Code.HIVE_PLAN, "the plan has no edge to " + name);
  }

  private BaseWork parent(String name) throws Refusal {
    for (BaseWork parent : dag.getParents(work)) {
      Vertex.refuseIf(parent instanceof UnionWork, "an input from a UNION");
      if (parent.getName().equals(name)) {
        Vertex.refuseIf(!used.add(name), "reading " + name + " twice");
        return parent;
      }
    }
    throw new Refusal(Refusal.Code.HIVE_PLAN, "the plan has no edge from " + name);
  }

  private ReduceSinkDesc writer(BaseWork parent) throws Refusal {
    List<ReduceSinkDesc> writers = new ArrayList<>();
    for (Operator<?> operator : parent.getAllOperators()) {
      if (operator.getConf() instanceof ReduceSinkDesc && work.getName().equals(operator.getReduceOutputName())) {
        writers.add((ReduceSinkDesc) operator.getConf());
      }
    }
    Vertex.refuseIf(writers.size() != 1, "an edge with " + writers.size() + " writers");
    return writers.get(0);
  }

  private static Input input(BaseWork parent, ReduceSinkDesc writer, TableDesc values) throws Refusal {
    Vertex.refuseIf(!Tables.types(values).equals(Tables.types(writer.getValueSerializeInfo())),
        "an edge whose ends disagree on its value");
    Input input = new Input();
    input.edge = describe(parent.getName(), writer);
    input.order = writer.getOrder() + writer.getNullOrder();
    Tables.addColumns(input.row, "KEY.", writer.getKeySerializeInfo());
    input.keys = input.row.size();
    Tables.addColumns(input.row, "VALUE.", values);
    return input;
  }

  /** Returns an Edge message. */
  static Message describe(String otherEnd, ReduceSinkDesc writer) throws Refusal {
    Vertex.refuseIf(Fields.isSet(writer.getDistinctColumnIndices()), "an aggregate with DISTINCT");
    TableDesc key = writer.getKeySerializeInfo();
    TableDesc value = writer.getValueSerializeInfo();
    Vertex.refuseIf(!key.getSerdeClassName().equals(SERDES + "binarysortable.BinarySortableSerDe"),
        "a key of " + key.getSerdeClassName());
    Vertex.refuseIf(!value.getSerdeClassName().matches(SERDES + "lazybinary.LazyBinarySerDe2?"),
        "a value of " + value.getSerdeClassName());
    Message edge = new Message().put("vertex", otherEnd);
    List<TypeInfo> keyTypes = Tables.types(key);
    for (TypeInfo type : keyTypes) {
      edge.put("key_types", Expressions.type(type));
    }
    for (TypeInfo type : Tables.types(value)) {
      edge.put("value_types", Expressions.type(type));
    }
    Properties properties = key.getProperties();
    putOrders(edge, keyTypes.size(),
        properties.getProperty("serialization.sort.order"), properties.getProperty("serialization.sort.order.null"));
    return edge.put("tag", writer.getSkipTag() ? new byte[0] : new byte[] {(byte) writer.getTag()});
  }

  /** Adds an Order for each column, from Hive's signs: + or -, and a or z for NULLs first or last. */
  static void putOrders(Message message, int columns, String directions, String nulls) {
    for (int i = 0; i < columns; i++) {
      message.put("orders",
          new Message().put("descending", directions.charAt(i) == '-').put("nulls_last", nulls.charAt(i) == 'z'));
    }
  }
}
