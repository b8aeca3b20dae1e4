package io.github.tezling.hive;

import java.lang.reflect.Field;
import java.lang.reflect.InvocationTargetException;
import java.util.List;
import org.apache.hadoop.hive.conf.HiveConf;
import org.apache.hadoop.hive.ql.plan.AggregationDesc;
import org.apache.hadoop.hive.ql.plan.ExprNodeDesc;
import org.apache.hadoop.hive.ql.plan.GroupByDesc;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfo;

/** Calls what not all releases of Hive have, or what returns another class in some. */
final class Api {
  private Api() {}

  static <T> T get(Object owner, String getter) {
    try {
      return invoke(owner, getter);
    } catch (NoSuchMethodException e) {
      throw new IllegalStateException(e);
    }
  }

  /** Returns what a getter does, or a stand-in where the release has no such getter. */
  static <T> T getOr(Object owner, String getter, T otherwise) {
    try {
      return invoke(owner, getter);
    } catch (NoSuchMethodException absent) {
      return otherwise;
    }
  }

  @SuppressWarnings("unchecked")
  private static <T> T invoke(Object owner, String getter) throws NoSuchMethodException {
    try {
      return (T) owner.getClass().getMethod(getter).invoke(owner);
    } catch (IllegalAccessException | InvocationTargetException e) {
      throw new IllegalStateException(e);
    }
  }

  /** Returns a field of any visibility, or null if there is none of that name. */
  static Object field(Object owner, String name) {
    for (Class<?> type = owner.getClass(); type != null; type = type.getSuperclass()) {
      for (Field field : type.getDeclaredFields()) {
        if (field.getName().equals(name)) {
          return read(field, owner);
        }
      }
    }
    return null;
  }

  static Object read(Field field, Object owner) {
    try {
      field.setAccessible(true);
      return field.get(owner);
    } catch (IllegalAccessException e) {
      throw new IllegalStateException(e);
    }
  }

  /** Tells whether an object is of one of Hive's own classes, which is named without its package. */
  static boolean is(Object object, String simpleName) {
    String name = object.getClass().getName();
    return name.startsWith("org.apache.hadoop.hive.") && name.endsWith("." + simpleName);
  }

  static List<ExprNodeDesc> expressions(Object owner, String getter) {
    return get(owner, getter);
  }

  static List<String> fieldNames(TypeInfo struct) {
    return get(struct, "getAllStructFieldNames");
  }

  static List<AggregationDesc> aggregates(GroupByDesc groupBy) {
    return get(groupBy, "getAggregators");
  }

  static List<ExprNodeDesc> parameters(AggregationDesc aggregate) {
    return get(aggregate, "getParameters");
  }

  /** Returns a setting or its default. The constants that name settings differ between releases. */
  static String setting(HiveConf conf, String key) {
    return conf.get(key, HiveConf.getConfVars(key).getDefaultValue());
  }
}
