package io.github.tezling.hive;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.apache.hadoop.hive.ql.parse.PTFInvocationSpec.Order;
import org.apache.hadoop.hive.ql.parse.WindowingSpec.WindowType;
import org.apache.hadoop.hive.ql.plan.ExprNodeColumnDesc;
import org.apache.hadoop.hive.ql.plan.ExprNodeConstantDesc;
import org.apache.hadoop.hive.ql.plan.ExprNodeDesc;
import org.apache.hadoop.hive.ql.plan.ExprNodeDescUtils;
import org.apache.hadoop.hive.ql.plan.ptf.BoundaryDef;
import org.apache.hadoop.hive.ql.plan.ptf.OrderExpressionDef;
import org.apache.hadoop.hive.ql.plan.ptf.WindowFrameDef;
import org.apache.hadoop.hive.ql.plan.ptf.WindowFunctionDef;
import org.apache.hadoop.hive.serde2.typeinfo.DecimalTypeInfo;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfo;

/**
 * Exports one window function. Hive has three evaluators for most: a vectorized one, one for streams of
 * rows, and one for whole partitions. The calls that one of them gets wrong are refused.
 */
final class WindowCall {
  private static final String RANKS = "row_number|rank|dense_rank|percent_rank|cume_dist";
  private static final String FRAMED = "count|sum|avg|min|max|first_value|last_value";
  private static final String INTEGER = "(tiny|small|big)?int";
  private static final String FLOAT = "float|double";

  private final Vertex vertex;
  private final WindowFunctionDef function;
  private final WindowFrameDef frame;
  private final String name;
  private final List<ExprNodeDesc> args = new ArrayList<>();
  private final boolean vectorized;
  private final boolean streams;

  WindowCall(Vertex vertex, WindowFunctionDef function, boolean streams) throws Refusal {
    this.vertex = vertex;
    this.function = function;
    this.streams = streams;
    frame = function.getWindowFrame();
    name = function.getName().toLowerCase(Locale.ROOT);
    vectorized = vertex.expressions.vectorized;
    if (function.getArgs() != null && !name.matches(RANKS)) {
      function.getArgs().forEach(arg -> args.add(arg.getExprNode()));
    }
    String evaluator = function.getWFnEval().getClass().getName().toLowerCase(Locale.ROOT);
    String hivesOwn = "org.apache.hadoop.hive.ql.udf.generic.genericudaf" + name.replace("_", "").replace("avg", "average") + "$";
    refuseIf(!name.matches(RANKS + "|ntile|lead|lag|" + FRAMED) || !evaluator.startsWith(hivesOwn), "");
    refuseIf(function.isDistinct(), " with DISTINCT");
    Fields.check(function);
  }

  /** The row engine takes its input as a stream if it can for all functions. */
  static boolean canStream(WindowFunctionDef function) {
    String name = function.getName().toLowerCase(Locale.ROOT);
    WindowFrameDef frame = function.getWindowFrame();
    if (name.matches("row_number|rank|dense_rank|lead|lag")) {
      return true;
    }
    return frame.getWindowType() == WindowType.ROWS && !frame.isEndUnbounded()
        && (!frame.isStartUnbounded() || name.matches(FRAMED) && !name.equals("count"));
  }

  private void refuseIf(boolean found, String how) throws Refusal {
    if (found) {
      throw new Refusal(Refusal.Code.HIVE_FUNCTION, "the window function " + name + how + " has no Go twin");
    }
  }

  private static long offset(BoundaryDef bound) {
    return bound.isUnbounded() ? 0 : bound.getRelativeOffset();
  }

  private boolean isRange() {
    return frame.getWindowType() == WindowType.RANGE;
  }

  private boolean takes(String types) {
    return !args.isEmpty() && args.get(0).getTypeString().matches(types);
  }

  void checkFrame(List<ExprNodeDesc> order, int maxRows) throws Refusal {
    if (!name.matches(FRAMED)) {
      return;
    }
    long start = offset(frame.getStart());
    long end = offset(frame.getEnd());
    boolean whole = frame.isStartUnbounded() && frame.isEndUnbounded();
    refuseIf(!isRange() && Math.abs(start) + Math.abs(end) >= maxRows, " over more rows than hive.join.cache.size");
    refuseIf(streams && start > 0, " over a frame that starts after its row");
    refuseIf(args.isEmpty() && (start > 0 || end < 0), " of * over a frame that lacks its row");
    refuseIf(name.equals("avg") && takes("decimal.*") && !vectorized && !streams && !whole, " of decimals over this frame");
    refuseIf(vectorized && name.equals("first_value") && !frame.isStartUnbounded(), " over a moving frame");
    refuseIf(vectorized && name.matches("min|max") && takes(FLOAT) && !frame.isStartUnbounded(), " of floats over a moving frame");
    boolean running = !isRange() && frame.isStartUnbounded() && frame.getEnd().isCurrentRow();
    refuseIf(vectorized && name.equals("avg") && takes(INTEGER) && running, " of integers over the ROWS so far");
    boolean byFloats = order.stream().anyMatch(key -> key.getTypeString().matches(FLOAT));
    refuseIf(vectorized && isRange() && !whole && byFloats && !name.equals("first_value"), " over a RANGE of floats");
    if (vectorized && name.equals("sum") && takes("decimal.*")) {
      // Without the cache, the second of two equal frames of NULLs has a sum.
      Settings.require(vertex.conf, "hive.ptf.valuecache.size", "10000");
    }
    if (isRange() && (start != 0 || end != 0)) {
      Settings.require(vertex.conf, "hive.default.nulls.last", "true");
      TypeInfo type = order.get(0).getTypeInfo();
      refuseIf(order.size() > 1 || !hasDistances(type), " over a RANGE of " + type);
    }
  }

  /** The vectorized engine keeps a partition's own columns apart from its rows, and then reads zeros for them. */
  void checkArguments(List<ExprNodeDesc> partition, List<ExprNodeDesc> order) throws Refusal {
    boolean apart = vectorized && !ExprNodeDescUtils.isSame(partition, order);
    refuseIf(apart && args.stream().anyMatch(arg -> mentions(arg, partition)), " of a column of its partition");
  }

  private static boolean mentions(ExprNodeDesc e, List<ExprNodeDesc> columns) {
    return e instanceof ExprNodeColumnDesc && ExprNodeDescUtils.indexOf(e, columns) >= 0
        || e.getChildren() != null && e.getChildren().stream().anyMatch(child -> mentions(child, columns));
  }

  /** Hive cuts a difference of decimals to 32 bits. */
  private boolean hasDistances(TypeInfo type) {
    if (type instanceof DecimalTypeInfo) {
      DecimalTypeInfo decimal = (DecimalTypeInfo) type;
      return decimal.precision() - decimal.scale() <= 9 && decimal.precision() < 38;
    }
    return type.getTypeName().matches(INTEGER + "|date|" + FLOAT);
  }

  /** Returns a WindowCall message. */
  Message export(TypeInfo result, OrderExpressionDef order, Row input) throws Refusal {
    Vertex.refuseIf(result.getTypeName().endsWith(">"), "the window function " + name + " with a nested result");
    Message call = new Message().put("function", name).put("type", Expressions.type(result)).put("streams", streams);
    if (name.equals("ntile")) {
      call.put("count", takeCount(0));
    } else if (name.matches("lead|lag")) {
      call.put("count", args.size() > 1 ? takeCount(1) : 1);
      settleDefault();
    } else if (name.endsWith("_value")) {
      call.put("skip_nulls", takeSkipNulls());
    }
    refuseIf(name.matches(FRAMED) && args.size() > 1, " of several arguments");
    refuseIf(name.matches("sum|avg") && !takes(INTEGER + "|" + FLOAT + "|decimal.*"), " of what is no number");
    refuseIf(name.matches("min|max|.*_value|lead|lag") && !args.get(0).getTypeInfo().equals(result), " that converts its argument");
    if (name.matches(FRAMED)) {
      call.put("range", isRange()).put("descending", order.getOrder() == Order.DESC);
      call.put("start", bound(frame.getStart())).put("end", bound(frame.getEnd()));
    }
    return vertex.putAll(call, "args", args, input);
  }

  private static Message bound(BoundaryDef bound) {
    return new Message().put("unbounded", bound.isUnbounded()).put("offset", offset(bound));
  }

  private Object takeConstant(int position) throws Refusal {
    ExprNodeDesc arg = args.remove(position);
    refuseIf(!(arg instanceof ExprNodeConstantDesc) || ((ExprNodeConstantDesc) arg).getValue() == null, " with a variable option");
    return ((ExprNodeConstantDesc) arg).getValue();
  }

  private int takeCount(int position) throws Refusal {
    int count = (Integer) takeConstant(position);
    refuseIf(count <= 0, " of zero");
    return count;
  }

  private boolean takeSkipNulls() throws Refusal {
    boolean skips = args.size() > 1 ? (Boolean) takeConstant(1) : !Api.getOr(function, "respectNulls", true);
    refuseIf(skips && (vectorized || streams && !frame.isStartUnbounded()), " that skips NULLs here");
    return skips;
  }

  /** The value for rows that have no neighbour gets the type of the others. */
  private void settleDefault() throws Refusal {
    if (args.size() < 2) {
      return;
    }
    TypeInfo type = args.get(0).getTypeInfo();
    ExprNodeDesc given = args.get(1);
    refuseIf(vectorized && !(takes(INTEGER) && given.getTypeString().matches(INTEGER)), " with a default that is no integer");
    if (!given.getTypeInfo().equals(type)) {
      refuseIf(!(given instanceof ExprNodeConstantDesc), " with a default of another type");
      args.set(1, new ExprNodeConstantDesc(type, Constants.convert(((ExprNodeConstantDesc) given).getValue(), given.getTypeInfo(), type)));
    }
  }
}
