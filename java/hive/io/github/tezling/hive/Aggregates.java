// Code generated from the table in internal/sql/aggregate. DO NOT EDIT.

package io.github.tezling.hive;

import java.util.HashSet;
import java.util.Set;

/** The aggregates that have twins in Go. */
final class Aggregates {
  /** Each is an evaluator's class, with the kind of its argument in parentheses. */
  static final Set<String> SIGNATURES = new HashSet<>();

  static {
    add("org.apache.hadoop.hive.ql.udf.generic.GenericUDAFBloomFilter$GenericUDAFBloomFilterEvaluator", "boolean", "tinyint", "smallint", "int", "bigint", "float", "double", "decimal", "string", "varchar", "char", "binary", "date", "timestamp");
    add("org.apache.hadoop.hive.ql.udf.generic.GenericUDAFCount$GenericUDAFCountEvaluator", "", "void", "boolean", "tinyint", "smallint", "int", "bigint", "float", "double", "decimal", "string", "varchar", "char", "binary", "date", "timestamp", "interval_day_time", "interval_year_month");
    add("org.apache.hadoop.hive.ql.udf.generic.GenericUDAFMax$GenericUDAFMaxEvaluator", "void", "boolean", "tinyint", "smallint", "int", "bigint", "float", "double", "decimal", "string", "varchar", "char", "binary", "date", "timestamp", "interval_day_time", "interval_year_month");
    add("org.apache.hadoop.hive.ql.udf.generic.GenericUDAFMin$GenericUDAFMinEvaluator", "void", "boolean", "tinyint", "smallint", "int", "bigint", "float", "double", "decimal", "string", "varchar", "char", "binary", "date", "timestamp", "interval_day_time", "interval_year_month");
    add("org.apache.hadoop.hive.ql.udf.generic.GenericUDAFSum$GenericUDAFSumDouble", "float", "double");
    add("org.apache.hadoop.hive.ql.udf.generic.GenericUDAFSum$GenericUDAFSumHiveDecimal", "decimal");
    add("org.apache.hadoop.hive.ql.udf.generic.GenericUDAFSum$GenericUDAFSumLong", "tinyint", "smallint", "int", "bigint");
  }

  private Aggregates() {}

  private static void add(String evaluator, String... arguments) {
    for (String argument : arguments) {
      SIGNATURES.add(evaluator + "(" + argument + ")");
    }
  }
}
