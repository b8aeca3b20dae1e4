package tezling.server;

import java.util.List;
import java.util.Map;
import org.apache.hadoop.hive.conf.HiveConf;
import org.apache.hadoop.hive.ql.security.HiveAuthenticationProvider;
import org.apache.hadoop.hive.ql.security.authorization.plugin.HiveAuthorizer;
import org.apache.hadoop.hive.ql.security.authorization.plugin.HiveAuthorizerFactory;
import org.apache.hadoop.hive.ql.security.authorization.plugin.HiveAuthorizerImpl;
import org.apache.hadoop.hive.ql.security.authorization.plugin.HiveAuthzContext;
import org.apache.hadoop.hive.ql.security.authorization.plugin.HiveAuthzPluginException;
import org.apache.hadoop.hive.ql.security.authorization.plugin.HiveAuthzSessionContext;
import org.apache.hadoop.hive.ql.security.authorization.plugin.HiveMetastoreClientFactory;
import org.apache.hadoop.hive.ql.security.authorization.plugin.HivePrivilegeObject;
import org.apache.hadoop.hive.ql.security.authorization.plugin.sqlstd.SQLStdHiveAccessControllerWrapper;
import org.apache.hadoop.hive.ql.security.authorization.plugin.sqlstd.SQLStdHiveAuthorizationValidator;

/** SQL-standard authorization, with a row filter and column masks on the table "guarded", of the kinds that Ranger applies. */
public final class Policies implements HiveAuthorizerFactory {
  private static final Map<String, String> MASKS = Map.of(
      "s", "mask_hash(s)", "v", "CAST(mask_show_last_n(v, 1, 'x', 'x', 'x', -1, '1') AS varchar(8))", "d", "CAST(NULL AS decimal(9,2))");

  /** Hive makes it by reflection. */
  public Policies() {}

  @Override
  public HiveAuthorizer createHiveAuthorizer(HiveMetastoreClientFactory metastore, HiveConf conf, HiveAuthenticationProvider user,
      HiveAuthzSessionContext session) throws HiveAuthzPluginException {
    SQLStdHiveAccessControllerWrapper grants = new SQLStdHiveAccessControllerWrapper(metastore, conf, user, session);
    return new HiveAuthorizerImpl(grants, new SQLStdHiveAuthorizationValidator(metastore, conf, user, grants, session) {
      @Override
      public boolean needTransform() {
        return true;
      }

      @Override
      public List<HivePrivilegeObject> applyRowFilterAndColumnMasking(HiveAuthzContext context, List<HivePrivilegeObject> tables) {
        return tables.stream().filter(table -> table.getObjectName().equals("guarded")).map(Policies::guard).toList();
      }
    });
  }

  private static HivePrivilegeObject guard(HivePrivilegeObject table) {
    table.setRowFilterExpression("t > 0 AND k IN (SELECT id FROM b)");
    table.setCellValueTransformers(table.getColumns().stream().map(column -> MASKS.getOrDefault(column, column)).toList());
    return table;
  }
}
