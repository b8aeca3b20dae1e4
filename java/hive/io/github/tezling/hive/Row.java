package io.github.tezling.hive;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.apache.hadoop.hive.ql.plan.ExprNodeColumnDesc;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfo;

/** The columns that an operator yields. Hive finds them by name, and Go by position. */
class Row implements Expressions.Columns {
  private final List<String> names = new ArrayList<>();
  private final List<TypeInfo> types = new ArrayList<>();

  final void add(String name, TypeInfo type) {
    names.add(name.toLowerCase(Locale.ROOT));
    types.add(type);
  }

  final void addAll(Row other) {
    names.addAll(other.names);
    types.addAll(other.types);
  }

  /** Returns an expression for the column of a name in lower case, or null. */
  final ExprNodeColumnDesc find(String name) {
    return names.contains(name) ? column(names.indexOf(name)) : null;
  }

  final int size() {
    return names.size();
  }

  /** Returns an expression for the column at an index. */
  final ExprNodeColumnDesc column(int index) {
    return new ExprNodeColumnDesc(types.get(index), names.get(index), null, false);
  }

  @Override
  public int position(ExprNodeColumnDesc column) throws Refusal {
    int index = names.indexOf(column.getColumn().toLowerCase(Locale.ROOT));
    if (index < 0) {
      throw new Refusal(Refusal.Code.HIVE_OPERATOR, "the column " + column.getColumn() + " has no Go twin");
    }
    // Hive's two engines then disagree on which type counts.
    if (!types.get(index).equals(column.getTypeInfo())) {
      throw new Refusal(Refusal.Code.HIVE_TYPE,
          "the plan reads a column of " + types.get(index) + " as " + column.getTypeInfo());
    }
    return index;
  }
}
