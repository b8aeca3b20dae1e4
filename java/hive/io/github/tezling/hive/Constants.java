package io.github.tezling.hive;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.hadoop.hive.common.type.Date;
import org.apache.hadoop.hive.common.type.HiveBaseChar;
import org.apache.hadoop.hive.common.type.HiveDecimal;
import org.apache.hadoop.hive.common.type.HiveIntervalDayTime;
import org.apache.hadoop.hive.common.type.HiveIntervalYearMonth;
import org.apache.hadoop.hive.common.type.Timestamp;
import org.apache.hadoop.hive.common.type.TimestampTZ;
import org.apache.hadoop.hive.ql.plan.ExprNodeConstantDesc;
import org.apache.hadoop.hive.ql.plan.ExprNodeDesc;
import org.apache.hadoop.hive.ql.plan.ExprNodeGenericFuncDesc;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDF;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDFArray;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDFMap;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDFStruct;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspectorConverters;
import org.apache.hadoop.hive.serde2.typeinfo.BaseCharTypeInfo;
import org.apache.hadoop.hive.serde2.typeinfo.DecimalTypeInfo;
import org.apache.hadoop.hive.serde2.typeinfo.PrimitiveTypeInfo;
import org.apache.hadoop.hive.serde2.typeinfo.StructTypeInfo;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfo;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfoFactory;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfoUtils;

/** Exports Java values. */
final class Constants {
  private Constants() {}

  /** Returns a Constant. A value that its type would change is refused, since the engines differ on it. */
  static Message export(TypeInfo type, Object value) throws Refusal {
    Message constant = new Message();
    if (value == null) {
      return constant;
    }
    PrimitiveTypeInfo primitive = (PrimitiveTypeInfo) type;
    if (!primitive.getPrimitiveJavaClass().isInstance(value)) {
      throw misfit(type);
    }
    switch (primitive.getPrimitiveCategory()) {
      case BOOLEAN:
        return constant.put("integer", (Boolean) value ? 1 : 0);
      case BYTE:
      case SHORT:
      case INT:
      case LONG:
        return constant.put("integer", ((Number) value).longValue());
      case FLOAT:
      case DOUBLE:
        return constant.put("float_bits", Double.doubleToLongBits(((Number) value).doubleValue()));
      case DECIMAL:
        return constant.put("digits", digits((DecimalTypeInfo) type, (HiveDecimal) value));
      case STRING:
        return constant.put("text", (String) value);
      case VARCHAR:
        return constant.put("text", within(type, ((HiveBaseChar) value).getValue()));
      case CHAR:
        return constant.put("text", within(type, withoutPadding(((HiveBaseChar) value).getValue())));
      case BINARY:
        return constant.put("text", (byte[]) value);
      case DATE:
        return constant.put("integer", ((Date) value).toEpochDay());
      case TIMESTAMP:
        return constant.put("digits", nanos(((Timestamp) value).toEpochSecond(), ((Timestamp) value).getNanos()));
      case TIMESTAMPLOCALTZ:
        return constant.put("digits", nanos(((TimestampTZ) value).getEpochSecond(), ((TimestampTZ) value).getNanos()));
      case INTERVAL_DAY_TIME:
        HiveIntervalDayTime interval = (HiveIntervalDayTime) value;
        return constant.put("digits", nanos(interval.getTotalSeconds(), interval.getNanos()));
      case INTERVAL_YEAR_MONTH:
        return constant.put("integer", ((HiveIntervalYearMonth) value).getTotalMonths());
      default:
        throw misfit(type);
    }
  }

  /** Returns the call that makes a nested value of constants. */
  static ExprNodeDesc asCall(TypeInfo type, Object value) throws Refusal {
    List<Object> items = new ArrayList<>();
    GenericUDF function = type instanceof StructTypeInfo ? new GenericUDFStruct() : new GenericUDFArray();
    if (value instanceof Map) {
      function = new GenericUDFMap();
      ((Map<?, ?>) value).forEach((key, mapped) -> Collections.addAll(items, key, mapped));
    } else if (value instanceof List) {
      items.addAll((List<?>) value);
    } else {
      throw misfit(type);
    }
    List<TypeInfo> parts = Twin.parts(type);
    List<ExprNodeDesc> args = new ArrayList<>();
    for (Object item : items) {
      args.add(new ExprNodeConstantDesc(parts.get(args.size() % parts.size()), item));
    }
    return new ExprNodeGenericFuncDesc(type, function, args);
  }

  /** Gives a struct, such as a row of VALUES, the type of its fellows, if it differs only by fields that are a bare NULL. */
  static ExprNodeDesc withTypedNulls(ExprNodeDesc row, TypeInfo type) {
    if (!(type instanceof StructTypeInfo) || !(row.getTypeInfo() instanceof StructTypeInfo) || type.equals(row.getTypeInfo())) {
      return row;
    }
    List<TypeInfo> has = Twin.parts(row.getTypeInfo());
    List<TypeInfo> wants = Twin.parts(type);
    if (has.size() != wants.size()
        || IntStream.range(0, has.size()).anyMatch(i -> !has.get(i).equals(wants.get(i)) && !has.get(i).equals(TypeInfoFactory.voidTypeInfo))) {
      return row;
    }
    if (row instanceof ExprNodeConstantDesc) {
      return new ExprNodeConstantDesc(type, ((ExprNodeConstantDesc) row).getValue());
    }
    // A NULL has the same bytes in any type.
    boolean isStruct = row instanceof ExprNodeGenericFuncDesc && ((ExprNodeGenericFuncDesc) row).getGenericUDF() instanceof GenericUDFStruct;
    return isStruct ? new ExprNodeGenericFuncDesc(type, new GenericUDFStruct(), row.getChildren()) : row;
  }

  /** Returns a call of struct. */
  static ExprNodeDesc struct(List<ExprNodeDesc> fields) {
    List<String> names = new ArrayList<>();
    List<TypeInfo> types = new ArrayList<>();
    for (ExprNodeDesc field : fields) {
      names.add("col" + (names.size() + 1));
      types.add(field.getTypeInfo());
    }
    return new ExprNodeGenericFuncDesc(TypeInfoFactory.getStructTypeInfo(names, types), new GenericUDFStruct(), fields);
  }

  private static String digits(DecimalTypeInfo type, HiveDecimal value) throws Refusal {
    BigDecimal number = value.bigDecimalValue();
    if (number.scale() > type.scale()) {
      throw misfit(type);
    }
    BigInteger digits = number.setScale(type.scale()).unscaledValue();
    if (digits.abs().compareTo(BigInteger.TEN.pow(type.precision())) >= 0) {
      throw misfit(type);
    }
    return digits.toString();
  }

  private static String withoutPadding(String text) {
    int end = text.length();
    while (end > 0 && text.charAt(end - 1) == ' ') {
      end--;
    }
    return text.substring(0, end);
  }

  private static String within(TypeInfo type, String text) throws Refusal {
    if (text.codePointCount(0, text.length()) > ((BaseCharTypeInfo) type).getLength()) {
      throw misfit(type);
    }
    return text;
  }

  private static String nanos(long seconds, int nanos) {
    return BigInteger.valueOf(seconds).multiply(BigInteger.TEN.pow(9)).add(BigInteger.valueOf(nanos)).toString();
  }

  private static Refusal misfit(TypeInfo type) {
    return new Refusal(Refusal.Code.HIVE_TYPE, "a constant does not fit its type, " + type.getTypeName());
  }

  /** Converts a value of one type's Java class to that of another, as Hive's operators do. */
  static Object convert(Object value, TypeInfo from, TypeInfo to) {
    return ObjectInspectorConverters.getConverter(
        TypeInfoUtils.getStandardJavaObjectInspectorFromTypeInfo(from),
        TypeInfoUtils.getStandardJavaObjectInspectorFromTypeInfo(to)).convert(value);
  }
}
