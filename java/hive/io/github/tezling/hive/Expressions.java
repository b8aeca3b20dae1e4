package io.github.tezling.hive;

import java.time.ZoneId;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.hadoop.hive.conf.HiveConf;
import org.apache.hadoop.hive.ql.plan.ExprNodeColumnDesc;
import org.apache.hadoop.hive.ql.plan.ExprNodeConstantDesc;
import org.apache.hadoop.hive.ql.plan.ExprNodeDesc;
import org.apache.hadoop.hive.ql.plan.ExprNodeDescUtils;
import org.apache.hadoop.hive.ql.plan.ExprNodeFieldDesc;
import org.apache.hadoop.hive.ql.plan.ExprNodeGenericFuncDesc;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDF;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDFArray;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDFBetween;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDFBridge;
import org.apache.hadoop.hive.serde2.typeinfo.PrimitiveTypeInfo;
import org.apache.hadoop.hive.serde2.typeinfo.StructTypeInfo;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfo;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfoFactory;

/** Exports the expressions of one vertex, if Go has a twin for every call and type in them. */
final class Expressions {
  static final String INSTANT = "timestamp with local time zone";

  /** Also the limit of internal/hive/plan. */
  private static final int MAX_DEPTH = 200;

  /** Also the limit of internal/columnar. */
  private static final int MAX_NESTING = 32;

  private static final String FIELD = "org.apache.hadoop.hive.ql.udf.generic.GenericUDFStructField";
  static final String TO_STRING = "org.apache.hadoop.hive.ql.udf.generic.GenericUDFToString";

  /** Settings that change what functions return, each with the value that the twins have. */
  private static final String[][] SETTINGS = {{"hive.compat", "0.12"}};

  private static final String[][] VECTORIZED_SETTINGS = {
    {"hive.vectorized.use.checked.expressions", "false"},
    {"hive.vectorized.if.expr.mode", "better"},
    {"hive.vectorized.adaptor.suppress.evaluate.exceptions", "false"},
    {"hive.test.vectorized.adaptor.override", "false"},
  };

  /** Says where a column lies in an operator's input. */
  interface Columns {
    int position(ExprNodeColumnDesc column) throws Refusal;

    /** Tells whether the vectorized engine holds a column's decimals in longs. */
    default boolean isHeldInLongs(ExprNodeColumnDesc column) {
      return false;
    }
  }

  final boolean vectorized;

  private final HiveConf conf;
  private final Semijoins semijoins;

  Expressions(HiveConf conf, boolean vectorized, Semijoins semijoins) {
    this.semijoins = semijoins;
    this.conf = conf;
    this.vectorized = vectorized;
  }

  /** Returns a Mode. */
  Message mode() {
    String zone = HiveConf.getVar(conf, HiveConf.ConfVars.HIVE_LOCAL_TIME_ZONE).trim();
    return Release.CURRENT.stateMode(new Message())
        .put("shortest_floats", Double.toString(2e23).equals("2.0E23"))
        .put("vectorized", vectorized)
        .put("zone", zone.equalsIgnoreCase("local") ? "" : zone)
        .put("client_zone", ZoneId.systemDefault().getId());
  }

  /** Returns an Expression that Go can write as text. An instant is cast, since that needs a zone. */
  Message printable(ExprNodeDesc e, Columns columns) throws Refusal {
    return e.getTypeString().equals(INSTANT)
        ? call(TO_STRING, TypeInfoFactory.stringTypeInfo, Collections.singletonList(e), columns)
        : export(e, columns);
  }

  /** Returns an Expression. */
  Message export(ExprNodeDesc e, Columns columns) throws Refusal {
    return export(e, columns, 1);
  }

  /** Returns an Expression for a value of the type's Java class, not its Writable, or for null. */
  Message constant(TypeInfo type, Object javaValue) throws Refusal {
    Release.CURRENT.checkConstant(type, javaValue, vectorized);
    return typed(type).put("constant", Constants.export(type, javaValue));
  }

  /** Returns the name of a type that Go has. */
  static String type(TypeInfo type) throws Refusal {
    checkType(type, 0);
    return type.getTypeName().toLowerCase(Locale.ROOT);
  }

  private static void checkType(TypeInfo type, int depth) throws Refusal {
    boolean oddNames = type instanceof StructTypeInfo
        && !String.join("\n", Api.fieldNames(type)).matches("[^:,<>]+");
    if (Twin.kind(type) == 0 || oddNames || depth > 0 && type.getTypeName().equals(INSTANT)) {
      throw new Refusal(Refusal.Code.HIVE_TYPE, "the type " + type.getTypeName() + " has no twin");
    }
    if (depth > MAX_NESTING) {
      throw new Refusal(Refusal.Code.HIVE_TYPE, "a type is nested more than " + MAX_NESTING + " deep");
    }
    for (TypeInfo part : Twin.parts(type)) {
      checkType(part, depth + 1);
    }
  }

  /** Refuses a nested type whose values Hive's operators do not all tell apart as their bytes do. */
  static void checkKey(TypeInfo type) throws Refusal {
    if (!(type instanceof PrimitiveTypeInfo) && type.getTypeName().matches("(.*[<:,])?(map<|float[,>]|double[,>]|char\\(|void[,>]).*")) {
      throw new Refusal(Refusal.Code.HIVE_TYPE, "a key of " + type.getTypeName() + " has no twin");
    }
  }

  /** Returns an Expression for the column at a position. */
  static Message column(TypeInfo type, int position) throws Refusal {
    return typed(type).put("column", position);
  }

  /** Returns an Expression that lacks its kind. */
  static Message typed(TypeInfo type) throws Refusal {
    return new Message().put("type", type(type));
  }

  private Message export(ExprNodeDesc e, Columns columns, int depth) throws Refusal {
    if (depth > MAX_DEPTH) {
      throw new Refusal(Refusal.Code.HIVE_PLAN, "an expression is nested more than " + MAX_DEPTH + " deep");
    }
    if (e.getClass() == ExprNodeColumnDesc.class) {
      return column(e.getTypeInfo(), columns.position((ExprNodeColumnDesc) e));
    }
    if (e.getClass() == ExprNodeConstantDesc.class) {
      Object value = ((ExprNodeConstantDesc) e).getValue();
      return value == null || e.getTypeInfo() instanceof PrimitiveTypeInfo
          ? constant(e.getTypeInfo(), value)
          : export(Constants.asCall(e.getTypeInfo(), value), columns, depth);
    }
    if (e.getClass() == ExprNodeFieldDesc.class) {
      return call(FIELD, null, e.getTypeInfo(), fieldArguments((ExprNodeFieldDesc) e), columns, depth);
    }
    if (e.getClass() != ExprNodeGenericFuncDesc.class) {
      throw new Refusal(Refusal.Code.HIVE_PLAN, "the expression " + e.getClass().getName() + " has no twin");
    }
    ExprNodeGenericFuncDesc call = (ExprNodeGenericFuncDesc) e;
    if (Semijoins.is(call)) {
      return semijoins.export(call, this, columns);
    }
    // The twins of these may compute an argument more than once.
    if ((StructIn.is(call) || call.getGenericUDF() instanceof GenericUDFBetween) && !ExprNodeDescUtils.isDeterministic(call)) {
      throw new Refusal(Refusal.Code.HIVE_FUNCTION, "BETWEEN, or IN of structs, has no twin for a random value");
    }
    if (StructIn.is(call)) {
      return export(StructIn.rewrite(call), columns, depth);
    }
    return call(Release.CURRENT.twinOf(javaClass(call.getGenericUDF())), call, call.getTypeInfo(), arguments(call), columns, depth);
  }

  private static List<ExprNodeDesc> arguments(ExprNodeGenericFuncDesc call) {
    if (Api.is(call.getGenericUDF(), "GenericUDFNDVComputeBitVector")) {
      return Sketches.withBias(call.getChildren());
    }
    if (call.getGenericUDF() instanceof GenericUDFArray) {
      TypeInfo element = Twin.parts(call.getTypeInfo()).get(0);
      return call.getChildren().stream().map(row -> Constants.withTypedNulls(row, element)).collect(Collectors.toList());
    }
    return call.getChildren();
  }

  /** Returns an Expression for a call that is no node of Hive's. */
  Message call(String function, TypeInfo result, List<ExprNodeDesc> args, Columns columns) throws Refusal {
    return call(function, null, result, args, columns, 1);
  }

  /** The node is null if Hive has none for the call. */
  private Message call(String function, ExprNodeGenericFuncDesc node, TypeInfo result, List<ExprNodeDesc> args, Columns columns, int depth)
      throws Refusal {
    Twin twin = Twins.FUNCTIONS.get(function);
    if (twin == null) {
      String name = node == null || node.getFuncText() == null ? function : node.getFuncText() + " (" + function + ")";
      throw new Refusal(Refusal.Code.HIVE_FUNCTION, "the function " + name + " has no twin");
    }
    Message exported = new Message().put("function", function);
    for (ExprNodeDesc arg : args) {
      exported.put("args", export(node == null ? arg : ShortDecimals.asUsedBy(node, arg, columns), columns, depth + 1));
    }
    Twin.Signature signature = twin.find(result, args, vectorized);
    // A map from text counts one of its keys that do not parse, unless it has been copied into a vector.
    boolean countsOddKeys = !vectorized && twin.name.equals("size") && types(args).matches("map<(?!string,).*");
    if (signature == null || countsOddKeys) {
      throw new Refusal(Refusal.Code.HIVE_TYPE, "the function " + twin.name + " has no twin for (" + types(args) + ")");
    }
    checkSettings(twin, signature);
    Release.CURRENT.checkCall(function, twin.name, result, args, vectorized);
    return typed(result).put("call", exported);
  }

  private static List<ExprNodeDesc> fieldArguments(ExprNodeFieldDesc field) {
    TypeInfo owner = field.getDesc().getTypeInfo();
    List<String> names = Api.fieldNames(field.getIsList() ? Twin.parts(owner).get(0) : owner);
    int position = IntStream.range(0, names.size()).filter(i -> names.get(i).equalsIgnoreCase(field.getFieldName())).findFirst().getAsInt();
    return Arrays.asList(field.getDesc(), new ExprNodeConstantDesc(position));
  }

  private static String javaClass(GenericUDF function) {
    return function.getClass() == GenericUDFBridge.class
        ? ((GenericUDFBridge) function).getUdfClassName()
        : function.getClass().getName();
  }

  private static String types(List<ExprNodeDesc> args) {
    Stream<String> names = args.stream().map(ExprNodeDesc::getTypeString);
    // The list of an IN may have thousands of one type.
    return (args.size() > 4 ? names.distinct() : names).collect(Collectors.joining(", "));
  }

  private void checkSettings(Twin twin, Twin.Signature signature) throws Refusal {
    require(SETTINGS);
    if (vectorized) {
      require(VECTORIZED_SETTINGS);
    }
    for (String setting : signature.settings) {
      String[] required = setting.split("=", 2);
      String value = required[0].matches("(user|java)\\..*") ? System.getProperty(required[0], "") : conf.getTrimmed(required[0], "");
      if (!value.matches("(?i)" + required[1])) {
        throw new Refusal(Refusal.Code.SETTING, "the function " + twin.name + " has no twin with " + required[0] + "=" + value);
      }
    }
  }

  private void require(String[][] settings) throws Refusal {
    for (String[] setting : settings) {
      if (!conf.get(setting[0], setting[1]).trim().equalsIgnoreCase(setting[1])) {
        throw new Refusal(Refusal.Code.SETTING, "functions have twins only with " + setting[0] + "=" + setting[1]);
      }
    }
  }
}
