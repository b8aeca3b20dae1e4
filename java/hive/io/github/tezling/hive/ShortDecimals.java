package io.github.tezling.hive;

import java.math.BigDecimal;
import java.util.List;
import org.apache.hadoop.hive.ql.plan.ExprNodeConstantDesc;
import org.apache.hadoop.hive.ql.plan.ExprNodeDesc;
import org.apache.hadoop.hive.ql.plan.ExprNodeGenericFuncDesc;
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
  DIVIDES,
  ROUNDS;

  private static final int MAX_DIGITS = 18;

  /** Tells whether the vectorized engine may get a call wrong. */
  boolean goesWrong(TypeInfo result, List<ExprNodeDesc> args) {
    if (this == ROUNDS) {
      return args.get(0) instanceof ExprNodeGenericFuncDesc && isShort(args.get(0).getTypeInfo());
    }
    if (this == NO_USE || this != COMPARES && !isShort(result)) {
      return false;
    }
    int whole = 0;
    int scale = 0;
    boolean anyDecimal = false;
    for (ExprNodeDesc arg : args) {
      TypeInfo type = arg.getTypeInfo();
      if (!isExact(type)) {
        continue;
      }
      if (arg instanceof ExprNodeConstantDesc) {
        whole = Math.max(whole, wholeDigitsOfValue(((ExprNodeConstantDesc) arg).getValue()));
      } else if (!isShort(type)) {
        return false;
      } else {
        whole = Math.max(whole, wholeDigits(type));
        scale = Math.max(scale, scale(type));
        anyDecimal |= type instanceof DecimalTypeInfo;
      }
    }
    if (args.stream().anyMatch(ShortDecimals::isNarrowingCast)) {
      return true;
    }
    if (this == COMPARES) {
      return anyDecimal && whole + scale > MAX_DIGITS;
    }
    return this == DIVIDES
        && !(args.get(1) instanceof ExprNodeConstantDesc)
        && precision(args.get(0).getTypeInfo()) + scale(result) <= MAX_DIGITS;
  }

  private static boolean isNarrowingCast(ExprNodeDesc e) {
    if (!(e instanceof ExprNodeGenericFuncDesc && ((ExprNodeGenericFuncDesc) e).getGenericUDF() instanceof GenericUDFToDecimal)) {
      return false;
    }
    TypeInfo from = e.getChildren().get(0).getTypeInfo();
    return isShort(e.getTypeInfo()) && isExact(from) && wholeDigits(from) > wholeDigits(e.getTypeInfo());
  }

  private static boolean isExact(TypeInfo type) {
    return type.getTypeName().matches("(tiny|small|big)?int|decimal.*");
  }

  private static boolean isShort(TypeInfo type) {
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

  private static int wholeDigitsOfValue(Object value) {
    BigDecimal number = value == null ? BigDecimal.ZERO : new BigDecimal(value.toString());
    return number.signum() == 0 ? 0 : number.precision() - number.scale();
  }
}
