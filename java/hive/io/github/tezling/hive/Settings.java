package io.github.tezling.hive;

import org.apache.hadoop.hive.conf.HiveConf;
import org.apache.hive.common.util.HiveVersionInfo;

/** The release and the settings that a whole query must have. */
final class Settings {
  private static final String RELEASE = "4.1.";

  /** Each key with the one value that has a twin, which is also what an unset key means. */
  private static final String[][] REQUIRED = {
    {"hive.execution.mode", "container"},
    {"hive.llap.io.enabled", "false"},
    {"hive.tez.input.format", "org.apache.hadoop.hive.ql.io.HiveInputFormat"},
    {"hive.mapred.partitioner", "org.apache.hadoop.hive.ql.io.DefaultHivePartitioner"},
    {"mapred.output.committer.class", ""},
    {"hive.io.exception.handlers", ""},
    {"hive.exec.schema.evolution", "true"},
    {"hive.compute.splits.in.am", "true"},
    {"hive.output.file.extension", ""},
    {"hive.test.vectorized.execution.enabled.override", "none"},
  };

  private Settings() {}

  static void check(HiveConf conf) throws Refusal {
    String version = HiveVersionInfo.getVersion();
    if (!version.startsWith(RELEASE)) {
      throw new Refusal(Refusal.Code.HIVE_PLAN, "the hook knows Hive " + RELEASE + "x, and this is " + version);
    }
    for (String[] required : REQUIRED) {
      require(conf, required[0], required[1]);
    }
  }

  static void require(HiveConf conf, String key, String only) throws Refusal {
    String value = conf.getTrimmed(key, "");
    if (!value.isEmpty() && !value.equalsIgnoreCase(only)) {
      throw new Refusal(Refusal.Code.SETTING, "the setting " + key + "=" + value + " has no Go twin");
    }
  }
}
