package io.github.tezling.hive;

import java.util.stream.Stream;
import org.apache.hadoop.hive.conf.HiveConf;
import org.apache.hadoop.hive.ql.plan.BaseWork;

/** The settings that a whole query must have. */
final class Settings {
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
    for (String[] required : REQUIRED) {
      require(conf, required[0], required[1]);
    }
  }

  /** Returns a name of the off switch that is set to false, or null. Hive's authorization lets users set only the second. */
  static String switchedOffBy(HiveConf conf) {
    return Stream.of("tezling.enabled", "tez.task.tezling.enabled").filter(key -> !conf.getBoolean(key, true)).findFirst().orElse(null);
  }

  /** Tells whether the user wants a vertex on the JVM. */
  static boolean lists(HiveConf conf, BaseWork work) {
    return conf.getTrimmedStringCollection("tezling.jvm.vertices").contains(work.getName());
  }

  static void require(HiveConf conf, String key, String only) throws Refusal {
    String value = conf.getTrimmed(key, "");
    if (!value.isEmpty() && !value.equalsIgnoreCase(only)) {
      throw new Refusal(Refusal.Code.SETTING, "the setting " + key + "=" + value + " has no Go twin");
    }
  }
}
