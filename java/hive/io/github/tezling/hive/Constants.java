package io.github.tezling.hive;

import java.math.BigDecimal;
import java.math.BigInteger;
import org.apache.hadoop.hive.common.type.Date;
import org.apache.hadoop.hive.common.type.HiveBaseChar;
import org.apache.hadoop.hive.common.type.HiveDecimal;
import org.apache.hadoop.hive.common.type.HiveIntervalDayTime;
import org.apache.hadoop.hive.common.type.HiveIntervalYearMonth;
import org.apache.hadoop.hive.common.type.Timestamp;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspectorConverters;
import org.apache.hadoop.hive.serde2.typeinfo.BaseCharTypeInfo;
import org.apache.hadoop.hive.serde2.typeinfo.DecimalTypeInfo;
import org.apache.hadoop.hive.serde2.typeinfo.PrimitiveTypeInfo;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfo;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfoUtils;

/** Exports the Java values of flat types. */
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
      case INTERVAL_DAY_TIME:
        HiveIntervalDayTime interval = (HiveIntervalDayTime) value;
        return constant.put("digits", nanos(interval.getTotalSeconds(), interval.getNanos()));
      case INTERVAL_YEAR_MONTH:
        return constant.put("integer", ((HiveIntervalYearMonth) value).getTotalMonths());
      default:
        throw misfit(type);
    }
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
