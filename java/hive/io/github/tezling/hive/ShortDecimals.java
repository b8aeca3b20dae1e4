package io.github.tezling.hive;

import java.math.BigDecimal;
import java.util.List;
import org.apache.hadoop.hive.ql.plan.ExprNodeColumnDesc;
import org.apache.hadoop.hive.ql.plan.ExprNodeConstantDesc;
import org.apache.hadoop.hive.ql.plan.ExprNodeDesc;
import org.apache.hadoop.hive.ql.plan.ExprNodeGenericFuncDesc;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDFOPDivide;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDFOPMinus;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDFOPPlus;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDFToDecimal;
import org.apache.hadoop.hive.serde2.typeinfo.DecimalTypeInfo;
import org.apache.hadoop.hive.serde2.typeinfo.HiveDecimalUtils;
import org.apache.hadoop.hive.serde2.typeinfo.PrimitiveTypeInfo;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfo;

/** What a call does with decimals of up to 18 digits. internal/sql/expr/short.go explains the rules. */
enum ShortDecimals {
  NO_USE,
  COMPARES,
  COMPUTES,
  MULTIPLIES,
  DIVIDES,
  ROUNDS;

  private static final int MAX_DIGITS = 18;

  /** Tells whether the vectorized engine may get a call wrong. */
  boolean goesWrong(TypeInfo result, List<ExprNodeDesc> args) {
    if (this == NO_USE) {
      return false;
    }
    ExprNodeDesc first = args.get(0);
    TypeInfo from = first.getTypeInfo();
    if (this == ROUNDS) {
      return first instanceof ExprNodeGenericFuncDesc && isShort(from);
    }
    if (this != COMPARES && !isShort(result) || args.stream().anyMatch(ShortDecimals::isLong)) {
      return false;
    }
    if (args.stream().anyMatch(ShortDecimals::isDecimal) && args.stream().anyMatch(ShortDecimals::mayExceedItsType)) {
      return true;
    }
    switch (this) {
      case COMPARES:
        return overflowsWhenAligned(args);
      case MULTIPLIES:
        return usedScale(first) + usedScale(args.get(1)) != scale(result);
      case DIVIDES:
        return !(args.get(1) instanceof ExprNodeConstantDesc) && precision(from) + scale(result) <= MAX_DIGITS;
      default:
        return false;
    }
  }

  private static boolean overflowsWhenAligned(List<ExprNodeDesc> args) {
    int whole = 0;
    int scale = 0;
    boolean anyDecimal = false;
    for (ExprNodeDesc arg : args) {
      TypeInfo type = arg.getTypeInfo();
      if (!isExact(type)) {
        continue;
      }
      if (arg instanceof ExprNodeConstantDesc) {
        BigDecimal number = value(arg);
        whole = Math.max(whole, number.signum() == 0 ? 0 : number.precision() - number.scale());
      } else {
        whole = Math.max(whole, wholeDigits(type));
        scale = Math.max(scale, scale(type));
        anyDecimal |= isDecimal(arg);
      }
    }
    return anyDecimal && whole + scale > MAX_DIGITS;
  }

  private static boolean mayExceedItsType(ExprNodeDesc e) {
    if (!isCastToDecimal(e)) {
      return isInteger(e) && mayGrow(e);
    }
    ExprNodeDesc from = e.getChildren().get(0);
    return isInteger(from)
        && (mayGrow(from) || wholeDigits(from.getTypeInfo()) > wholeDigits(e.getTypeInfo()));
  }

  private static boolean mayGrow(ExprNodeDesc e) {
    if (!(e instanceof ExprNodeGenericFuncDesc)) {
      return false;
    }
    Class<?> function = ((ExprNodeGenericFuncDesc) e).getGenericUDF().getClass();
    return function != GenericUDFOPPlus.class && function != GenericUDFOPMinus.class
        || e.getChildren().stream().anyMatch(ExprNodeGenericFuncDesc.class::isInstance);
  }

  /** A long division gets the value of a column that is held in longs, whatever decimal type it is cast to. */
  static ExprNodeDesc asUsedBy(ExprNodeGenericFuncDesc call, ExprNodeDesc arg, Expressions.Columns columns) {
    boolean isLongDivision = call.getGenericUDF() instanceof GenericUDFOPDivide && isLong(call);
    if (!isLongDivision || !isCastToDecimal(arg) || !Release.CURRENT.skipsCastsInDivisions()) {
      return arg;
    }
    ExprNodeDesc from = arg.getChildren().get(0);
    return from instanceof ExprNodeColumnDesc && columns.isHeldInLongs((ExprNodeColumnDesc) from) ? from : arg;
  }

  private static boolean isCastToDecimal(ExprNodeDesc e) {
    return e instanceof ExprNodeGenericFuncDesc && ((ExprNodeGenericFuncDesc) e).getGenericUDF() instanceof GenericUDFToDecimal;
  }

  /** Tells whether a cast may have to round, or may overflow. */
  static boolean loses(TypeInfo from, TypeInfo to) {
    return scale(from) > scale(to) || wholeDigits(from) > wholeDigits(to);
  }

  private static int usedScale(ExprNodeDesc e) {
    return e instanceof ExprNodeConstantDesc ? Math.max(0, value(e).stripTrailingZeros().scale()) : scale(e.getTypeInfo());
  }

  private static boolean isDecimal(ExprNodeDesc e) {
    return e.getTypeInfo() instanceof DecimalTypeInfo;
  }

  private static boolean isInteger(ExprNodeDesc e) {
    return isExact(e.getTypeInfo()) && !isDecimal(e);
  }

  private static boolean isLong(ExprNodeDesc e) {
    return isExact(e.getTypeInfo()) && !(e instanceof ExprNodeConstantDesc) && !isShort(e.getTypeInfo());
  }

  private static boolean isExact(TypeInfo type) {
    return type.getTypeName().matches("(tiny|small|big)?int|decimal.*");
  }

  static boolean isShort(TypeInfo type) {
    return isExact(type) && precision(type) <= MAX_DIGITS;
  }

  private static int precision(TypeInfo type) {
    return HiveDecimalUtils.getPrecisionForType((PrimitiveTypeInfo) type);
  }

  private static int scale(TypeInfo type) {
    return HiveDecimalUtils.getScaleForType((PrimitiveTypeInfo) type);
  }

  private static int wholeDigits(TypeInfo type) {
    return precision(type) - scale(type);
  }

  private static BigDecimal value(ExprNodeDesc constant) {
    Object value = ((ExprNodeConstantDesc) constant).getValue();
    return value == null ? BigDecimal.ZERO : new BigDecimal(value.toString());
  }
}
