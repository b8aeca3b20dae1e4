package io.github.tezling.hive;

import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.hadoop.hive.conf.HiveConf;
import org.apache.hadoop.hive.ql.plan.ExprNodeColumnDesc;
import org.apache.hadoop.hive.ql.plan.ExprNodeConstantDesc;
import org.apache.hadoop.hive.ql.plan.ExprNodeDesc;
import org.apache.hadoop.hive.ql.plan.ExprNodeGenericFuncDesc;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDF;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDFBridge;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfo;

/** Exports the expressions of one vertex, if Go has a twin for every call and type in them. */
final class Expressions {
  /** Also the limit of internal/hive/plan. */
  private static final int MAX_DEPTH = 200;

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
    return new Message().put("vectorized", vectorized);
  }

  /** Returns an Expression. */
  Message export(ExprNodeDesc e, Columns columns) throws Refusal {
    return export(e, columns, 1);
  }

  /** Returns an Expression for a value of the type's Java class, not its Writable, or for null. */
  Message constant(TypeInfo type, Object javaValue) throws Refusal {
    return typed(type).put("constant", Constants.export(type, javaValue));
  }

  /** Returns the name of a type that Go has. */
  static String type(TypeInfo type) throws Refusal {
    if (Twin.kind(type) == 0) {
      throw new Refusal(Refusal.Code.HIVE_TYPE, "the type " + type.getTypeName() + " has no twin");
    }
    return type.getTypeName();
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
      return constant(e.getTypeInfo(), ((ExprNodeConstantDesc) e).getValue());
    }
    if (e.getClass() != ExprNodeGenericFuncDesc.class) {
      throw new Refusal(Refusal.Code.HIVE_PLAN, "the expression " + e.getClass().getName() + " has no twin");
    }
    ExprNodeGenericFuncDesc call = (ExprNodeGenericFuncDesc) e;
    if (Semijoins.is(call)) {
      return semijoins.export(call, this, columns);
    }
    if (StructIn.is(call)) {
      return export(StructIn.rewrite(call), columns, depth);
    }
    String function = javaClass(call.getGenericUDF());
    Twin twin = Twins.FUNCTIONS.get(function);
    if (twin == null) {
      String name = call.getFuncText() == null ? function : call.getFuncText() + " (" + function + ")";
      throw new Refusal(Refusal.Code.HIVE_FUNCTION, "the function " + name + " has no twin");
    }
    Message exported = new Message().put("function", function);
    for (ExprNodeDesc arg : call.getChildren()) {
      exported.put("args", export(ShortDecimals.asUsedBy(call, arg, columns), columns, depth + 1));
    }
    if (!twin.takes(call.getTypeInfo(), call.getChildren(), vectorized)) {
      throw new Refusal(Refusal.Code.HIVE_TYPE, "the function " + twin.name + " has no twin for (" + types(call.getChildren()) + ")");
    }
    checkSettings(twin);
    return typed(call.getTypeInfo()).put("call", exported);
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

  private void checkSettings(Twin twin) throws Refusal {
    require(SETTINGS);
    if (vectorized) {
      require(VECTORIZED_SETTINGS);
    }
    // Hive changes case by the JVM's locale. That of the tasks is not known, so this one stands for it.
    if (twin.name.matches("upper|lower") && Locale.getDefault().getLanguage().matches("tr|az|lt")) {
      throw new Refusal(Refusal.Code.SETTING, "the function " + twin.name + " has no twin in the JVM's locale");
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
