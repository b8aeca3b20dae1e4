package io.github.tezling.hive;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.apache.hadoop.hive.ql.plan.BaseWork;
import org.apache.hadoop.hive.ql.plan.ExprNodeDesc;
import org.apache.hadoop.hive.ql.plan.JoinCondDesc;
import org.apache.hadoop.hive.ql.plan.JoinDesc;
import org.apache.hadoop.hive.ql.plan.MapJoinDesc;
import org.apache.hadoop.hive.ql.plan.ReduceWork;
import org.apache.hadoop.hive.serde2.typeinfo.DecimalTypeInfo;
import org.apache.hadoop.hive.serde2.typeinfo.PrimitiveTypeInfo;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfo;

/**
 * Exports a join of any number of sides as a chain of joins of two. One side drives the chain, and each
 * step adds another side to its rows. In Hive, condition i joins side i + 1 to one of those before it.
 */
final class Join {
  /** The join's columns, once it has been exported. */
  final Row output = new Row();
  /** Operator messages that lack their children, from the first step to the last. */
  final List<Message> steps = new ArrayList<>();
  /** Whether the rows still come in the order of their keys. */
  boolean keepsOrder;

  private final Vertex vertex;
  private final MapJoinDesc desc;
  private final JoinCondDesc[] conditions;
  private final JoinSide[] sides;

  /** One step: the side that it adds, the one whose key and filter that must suit, and its Kind. */
  private static final class Link {
    final int known;
    final int added;
    final String kind;

    Link(int known, int added, String kind) {
      this.known = known;
      this.added = added;
      this.kind = kind;
    }

    boolean keepsAdded() {
      return kind.equals("RIGHT") || kind.equals("FULL");
    }
  }

  Join(Vertex vertex, MapJoinDesc desc) throws Refusal {
    this.vertex = vertex;
    this.desc = desc;
    conditions = desc.getConds();
    Vertex.refuseIf(conditions[0].getType() == JoinDesc.UNIQUE_JOIN, "UNIQUEJOIN");
    sides = new JoinSide[conditions.length + 1];
    for (int i = 0; i < sides.length; i++) {
      Vertex.refuseIf(desc.getTagOrder()[i] != i, "a join with reordered inputs");
      sides[i] = new JoinSide(vertex, desc, i);
    }
    for (int i = 0; i < conditions.length; i++) {
      Vertex.refuseIf(conditions[i].getLeft() > i || conditions[i].getRight() != i + 1, "a join with reordered inputs");
      Fields.check(conditions[i]);
    }
    if (conditions.length > 1) {
      checkChain();
    }
  }

  /** In these cases Hive does not give what its steps would give one by one. */
  private void checkChain() throws Refusal {
    boolean residual = Fields.isSet(desc.getResidualFilterExprs());
    boolean filtered = desc.getFilters().values().stream().anyMatch(Fields::isSet);
    boolean outer = !desc.isNoOuterJoin();
    Vertex.refuseIf((has(JoinDesc.RIGHT_OUTER_JOIN) || has(JoinDesc.FULL_OUTER_JOIN)) && (residual || filtered)
        || has(JoinDesc.LEFT_SEMI_JOIN) && residual
        || has(JoinDesc.ANTI_JOIN) && (residual || outer)
        || outer && isNullSafe(), "this mix of joins in one operator");
  }

  private boolean has(int type) {
    return Arrays.stream(conditions).anyMatch(condition -> condition.getType() == type);
  }

  private boolean isNullSafe() {
    boolean any = false;
    for (boolean nullSafe : desc.getNullSafes() == null ? new boolean[0] : desc.getNullSafes()) {
      any |= nullSafe;
    }
    return any;
  }

  /** Exports a join that the vertex's own rows drive. Its other sides are edges, or else the given works. */
  void probing(Row input, List<BaseWork> works) throws Refusal {
    int driver = desc.getPosBigTable();
    List<Link> links = links(driver);
    sides[driver].on(input);
    for (Link link : links) {
      JoinSide side = sides[link.added];
      BaseWork work = works.stream().filter(w -> w.getTag() == link.added).findAny().orElse(null);
      Vertex.refuseIf(work == null && !works.isEmpty(), "a sort-merge bucket join that lacks a side");
      side = work == null ? side.sent() : side.computedBy(work);
      Vertex.refuseIf(side.shared && link.keepsAdded(), "a map join that keeps the rows of a broadcast table");
    }
    export(driver, links);
  }

  /** Exports the join of a reducer's inputs, and returns the one that drives it. */
  Edges.Input merging(ReduceWork reduce) throws Refusal {
    int driver = isInnerUpTo(desc.getPosBigTable()) ? desc.getPosBigTable() : 0;
    if (conditions[0].getType() == JoinDesc.RIGHT_OUTER_JOIN) {
      driver = 1;
    }
    List<Link> links = links(driver);
    // Rows without a match come in no order, which only the last step can bear.
    boolean merged = links.subList(0, links.size() - 1).stream().noneMatch(Link::keepsAdded);
    keepsOrder = links.stream().noneMatch(Link::keepsAdded);
    List<Edges.Input> inputs = new ArrayList<>();
    for (int i = 0; i < sides.length; i++) {
      Edges.Input input = vertex.edges.shuffled(reduce, i);
      inputs.add(input);
      Vertex.refuseIf(!input.sorted || !input.order.equals(inputs.get(0).order), "a merge join whose sides are sorted differently");
      checkKeys(typesOf(inputs.get(0).keyColumns()), typesOf(input.keyColumns()));
      sides[i].shuffled(input, merged);
    }
    export(driver, links);
    return inputs.get(driver);
  }

  private static List<TypeInfo> typesOf(List<ExprNodeDesc> columns) {
    return columns.stream().map(ExprNodeDesc::getTypeInfo).collect(Collectors.toList());
  }

  private boolean isInnerUpTo(int side) {
    return Arrays.stream(conditions, 0, side).allMatch(condition -> condition.getType() == JoinDesc.INNER_JOIN);
  }

  private List<Link> links(int driver) throws Refusal {
    List<Link> links = new ArrayList<>();
    if (driver == 1) {
      links.add(new Link(1, 0, kind(conditions[0].getType(), true)));
    } else {
      Vertex.refuseIf(!isInnerUpTo(driver), "an outer join whose large side comes after the second");
      for (int side = 0; side < driver; side++) {
        links.add(new Link(driver, side, "INNER"));
      }
    }
    for (JoinCondDesc condition : Arrays.copyOfRange(conditions, driver, conditions.length)) {
      links.add(new Link(condition.getLeft(), condition.getRight(), kind(condition.getType(), false)));
    }
    return links;
  }

  private static String kind(int type, boolean mirrored) throws Refusal {
    switch (type) {
      case JoinDesc.INNER_JOIN:
        return "INNER";
      case JoinDesc.LEFT_OUTER_JOIN:
        return mirrored ? "RIGHT" : "OUTER";
      case JoinDesc.RIGHT_OUTER_JOIN:
        return mirrored ? "OUTER" : "RIGHT";
      case JoinDesc.FULL_OUTER_JOIN:
        return "FULL";
      default:
        Vertex.refuseIf(mirrored || type != JoinDesc.LEFT_SEMI_JOIN && type != JoinDesc.ANTI_JOIN, "this kind of join");
        return type == JoinDesc.ANTI_JOIN ? "ANTI" : "SEMI";
    }
  }

  private static void checkKeys(List<TypeInfo> these, List<TypeInfo> those) throws Refusal {
    Vertex.refuseIf(these.size() != those.size(), "a join whose sides have different keys");
    for (int i = 0; i < these.size(); i++) {
      TypeInfo a = these.get(i);
      TypeInfo b = those.get(i);
      if (!(a instanceof PrimitiveTypeInfo && b instanceof PrimitiveTypeInfo)
          || ((PrimitiveTypeInfo) a).getPrimitiveCategory() != ((PrimitiveTypeInfo) b).getPrimitiveCategory()
          || a instanceof DecimalTypeInfo && ((DecimalTypeInfo) a).scale() != ((DecimalTypeInfo) b).scale()) {
        throw new Refusal(Refusal.Code.HIVE_TYPE, "a join of " + a + " with " + b + " has no Go twin");
      }
    }
  }

  private void export(int driver, List<Link> links) throws Refusal {
    Map<Integer, JoinSide> joined = new TreeMap<>(Collections.singletonMap(driver, sides[driver]));
    for (int i = 0; i < links.size(); i++) {
      Link link = links.get(i);
      JoinSide added = sides[link.added];
      Message join = match(link);
      joined.put(link.added, added);
      carry(join, joined, added, links.subList(i + 1, links.size()));
      if (i == links.size() - 1) {
        finish(join);
      }
      steps.add(added.edge != null
          ? new Message().put("merge_join", new Message().put("join", join).put("build", added.edge))
          : new Message().put("hash_join", new Message().put("join", join).put("build", added.table).put("shared", added.shared)));
    }
  }

  /** Returns a Join message that lacks its outputs. */
  private Message match(Link link) throws Refusal {
    Message join = new Message().word("kind", link.kind);
    putSide(join, "probe", sides[link.known], link.added);
    putSide(join, "build", sides[link.added], link.known);
    checkKeys(keyTypes(sides[link.known]), keyTypes(sides[link.added]));
    for (boolean nullSafe : isNullSafe() ? desc.getNullSafes() : new boolean[0]) {
      join.put("null_safe", nullSafe);
    }
    return join;
  }

  private static List<TypeInfo> keyTypes(JoinSide side) {
    return side.keys.stream().map(key -> key.type).collect(Collectors.toList());
  }

  private static void putSide(Message join, String role, JoinSide side, int other) {
    side.keys.forEach(key -> join.put(role + "_keys", key.expression));
    JoinSide.Value filter = side.filters.remove(other);
    if (filter != null) {
      join.put(role + "_filter", filter.expression);
    }
  }

  /** Has a step yield the outputs of the sides so far, and what later steps need of them. */
  private static void carry(Message join, Map<Integer, JoinSide> joined, JoinSide added, List<Link> later) throws Refusal {
    int column = 0;
    for (Map.Entry<Integer, JoinSide> entry : joined.entrySet()) {
      JoinSide side = entry.getValue();
      List<JoinSide.Value> values = new ArrayList<>(side.outputs);
      if (later.stream().anyMatch(link -> link.known == entry.getKey())) {
        values.addAll(side.keys);
        values.addAll(side.filters.values());
      }
      for (JoinSide.Value value : values) {
        join.put("outputs", new Message().put("of_build", side == added).put("value", value.expression));
        value.moveTo(column++);
      }
    }
  }

  private void finish(Message lastJoin) throws Refusal {
    for (JoinSide side : sides) {
      Vertex.refuseIf(!side.filters.isEmpty(), "a filter between sides that are not joined to each other");
      side.outputs.forEach(value -> output.add(desc.getOutputColumnNames().get(output.size()), value.type));
    }
    vertex.putAll(lastJoin, "residuals", desc.getResidualFilterExprs(), output);
  }
}
