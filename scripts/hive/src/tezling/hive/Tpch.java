package tezling.hive;

import io.trino.tpch.TpchColumn;
import io.trino.tpch.TpchEntity;
import io.trino.tpch.TpchTable;
import java.io.Writer;
import java.util.List;
import java.util.StringJoiner;

/**
 * Generates TPC-H at the scale of its argument, and has stock Hive write it, with statistics, into
 * the databases tpch_orc, tpch_parquet and tpch_textfile. A second argument names the only format to write.
 */
public final class Tpch {
  private static final List<String> FORMATS = List.of("orc", "parquet", "textfile");

  private Tpch() {}

  public static void main(String[] commandLine) {
    Session.main(commandLine, (session, args) -> {
      List<String> formats = args.length > 1 ? List.of(args[1]) : FORMATS;
      for (String format : formats) {
        session.run("CREATE DATABASE tpch_" + format);
      }
      for (TpchTable<?> table : TpchTable.getTables()) {
        load(session, table, Double.parseDouble(args[0]), formats);
      }
    });
  }

  private static void load(Session session, TpchTable<?> table, double scale, List<String> formats) throws Exception {
    Generated generated = new Generated(session, table.getTableName());
    try (Writer out = generated.create()) {
      for (TpchEntity row : table.createGenerator(scale, 1, 1)) {
        out.write(row.toLine());
        out.write('\n');
      }
    }
    String columns = columns(table);
    StringBuilder inserts = new StringBuilder();
    for (String format : formats) {
      String name = "tpch_" + format + "." + table.getTableName();
      session.run("CREATE TABLE " + name + columns + " STORED AS " + format);
      inserts.append(" INSERT OVERWRITE TABLE ").append(name).append(" SELECT *");
    }
    generated.copy(columns, inserts.toString());
  }

  private static String columns(TpchTable<?> table) {
    StringJoiner columns = new StringJoiner(", ", " (", ")");
    for (TpchColumn<?> column : table.getColumns()) {
      columns.add(column.getColumnName() + " " + type(column));
    }
    return columns.toString();
  }

  private static String type(TpchColumn<?> column) {
    return switch (column.getType().getBase()) {
      case IDENTIFIER -> "bigint";
      case INTEGER -> "int";
      case DATE -> "date";
      case DOUBLE -> "decimal(12,2)";
      case VARCHAR -> "varchar(" + column.getType().getPrecision().orElseThrow() + ")";
    };
  }
}
