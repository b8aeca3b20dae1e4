package tezling.hive;

import io.trino.tpcds.Results;
import io.trino.tpcds.Table;
import io.trino.tpcds.column.Column;
import io.trino.tpcds.column.ColumnType;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;

/**
 * Generates TPC-DS at the scale of its first argument, and has stock Hive write it as ORC, with statistics,
 * into the database tpcds_orc. If the second is "partitioned", tpcds_partitioned gets the same rows with
 * the facts partitioned by date. Their dates are then rounded down to every eleventh day, in both
 * databases, because the embedded metastore is too slow for 12,000 partitions.
 */
public final class Tpcds {
  private static final int DAYS_IN_PARTITION = 11;

  private static final Map<Table, String> DATES = Map.of(
      Table.STORE_SALES, "ss_sold_date_sk", Table.STORE_RETURNS, "sr_returned_date_sk",
      Table.CATALOG_SALES, "cs_sold_date_sk", Table.CATALOG_RETURNS, "cr_returned_date_sk",
      Table.WEB_SALES, "ws_sold_date_sk", Table.WEB_RETURNS, "wr_returned_date_sk", Table.INVENTORY, "inv_date_sk");

  private final Session session;
  private final double scale;
  private final boolean partitioned;

  private Tpcds(Session session, String[] args) {
    this.session = session;
    scale = Double.parseDouble(args[0]);
    partitioned = args.length > 1 && args[1].equals("partitioned");
  }

  public static void main(String[] commandLine) {
    Session.main(commandLine, (session, args) -> new Tpcds(session, args).load());
  }

  private void load() throws Exception {
    List<Table> tables = Table.getBaseTables().stream().filter(table -> table != Table.DBGEN_VERSION).toList();
    tables.parallelStream().filter(table -> !table.isChild()).forEach(this::generate);
    session.run("CREATE DATABASE tpcds_orc");
    session.run("CREATE DATABASE tpcds_partitioned");
    session.run("SET hive.exec.max.dynamic.partitions.pernode=1000");
    session.run("SET hive.optimize.sort.dynamic.partition.threshold=1");
    for (Table table : tables) {
      copy(table);
    }
  }

  /** A sale's row comes with that of its return, if it has one. */
  private void generate(Table table) {
    try (Writer rows = new Generated(session, table.getName()).create();
        Writer children = table.hasChild() ? new Generated(session, table.getChild().getName()).create() : Writer.nullWriter()) {
      for (List<List<String>> family : Results.constructResults(table, io.trino.tpcds.Session.getDefaultSession().withScale(scale))) {
        for (int i = 0; i < family.size(); i++) {
          String line = family.get(i).stream().map(field -> field == null ? "\\N" : field).collect(Collectors.joining("|", "", "\n"));
          (i == 0 ? rows : children).write(line);
        }
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private void copy(Table table) throws Exception {
    List<Column> all = Arrays.asList(table.getColumns());
    String date = partitioned ? DATES.get(table) : null;
    // The stock is counted once a week.
    String day = table == Table.INVENTORY ? date : date + " - " + date + " % " + DAYS_IN_PARTITION;
    String plain = "tpcds_orc." + table.getName();
    session.run("CREATE TABLE " + plain + " (" + list(all, Tpcds::declare) + ") STORED AS ORC");
    String inserts = "INSERT OVERWRITE TABLE " + plain + " SELECT " + list(all, c -> c.getName().equals(date) ? day : c.getName());
    if (partitioned) {
      String parted = "tpcds_partitioned." + table.getName();
      List<Column> stored = all.stream().filter(column -> !column.getName().equals(date)).toList();
      session.run("CREATE TABLE " + parted + " (" + list(stored, Tpcds::declare) + ")"
          + (date == null ? "" : " PARTITIONED BY (" + date + " bigint)") + " STORED AS ORC");
      inserts += " INSERT OVERWRITE TABLE " + parted + " SELECT " + list(stored, Column::getName) + (date == null ? "" : ", " + day);
    }
    new Generated(session, table.getName()).copy("(" + list(all, Tpcds::declare) + ")", inserts);
  }

  private static String list(List<Column> columns, Function<Column, String> text) {
    return columns.stream().map(text).collect(Collectors.joining(", "));
  }

  private static String declare(Column column) {
    ColumnType type = column.getType();
    return column.getName() + " " + switch (type.getBase()) {
      case IDENTIFIER -> "bigint";
      case INTEGER -> "int";
      case DATE -> "date";
      case DECIMAL -> "decimal(" + type.getPrecision().orElseThrow() + "," + type.getScale().orElseThrow() + ")";
      case VARCHAR -> "varchar(" + type.getPrecision().orElseThrow() + ")";
      case CHAR -> "char(" + type.getPrecision().orElseThrow() + ")";
      case TIME -> "string";
    };
  }
}
