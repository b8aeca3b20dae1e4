package io.github.tezling.hive;

import java.util.Arrays;
import java.util.List;
import java.util.Properties;
import org.apache.hadoop.hive.ql.plan.TableDesc;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfo;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfoUtils;

/** Reads the columns from the properties of a table, or of an edge's key or value. */
final class Tables {
  private Tables() {}

  static List<TypeInfo> types(TableDesc table) {
    return TypeInfoUtils.getTypeInfosFromTypeString(table.getProperties().getProperty("columns.types", ""));
  }

  static List<String> names(TableDesc table) {
    Properties properties = table.getProperties();
    return Arrays.asList(properties.getProperty("columns", "").split(properties.getProperty("column.name.delimiter", ",")));
  }

  static void addColumns(Row row, String prefix, TableDesc table) {
    List<String> names = names(table);
    List<TypeInfo> types = types(table);
    for (int i = 0; i < types.size(); i++) {
      row.add(prefix + names.get(i), types.get(i));
    }
  }
}
