package io.github.tezling.hive;

import java.util.Arrays;
import java.util.List;
import java.util.Properties;
import org.apache.hadoop.hive.ql.plan.TableDesc;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfo;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfoFactory;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfoUtils;

/** Reads the columns from the properties of a table, or of an edge's key or value. */
final class Tables {
  private Tables() {}

  static List<TypeInfo> types(TableDesc table) {
    return types(table.getProperties());
  }

  static List<TypeInfo> types(Properties properties) {
    return TypeInfoUtils.getTypeInfosFromTypeString(properties.getProperty("columns.types", ""));
  }

  static List<String> names(Properties properties) {
    return Arrays.asList(properties.getProperty("columns", "").split(properties.getProperty("column.name.delimiter", ",")));
  }

  static void addColumns(Row row, String prefix, TableDesc table) {
    List<String> names = names(table.getProperties());
    List<TypeInfo> types = types(table);
    for (int i = 0; i < types.size(); i++) {
      // That SerDe ignores the declared types.
      row.add(prefix + names.get(i), TextTables.CSV_SERDE.equals(table.getSerdeClassName()) ? TypeInfoFactory.stringTypeInfo : types.get(i));
    }
  }
}
