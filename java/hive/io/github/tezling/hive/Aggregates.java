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
    add("org.apache.hadoop.hive.ql.udf.generic.GenericUDAFCount$GenericUDAFCountEvaluator", "", "void", "boolean", "tinyint", "smallint", "int", "bigint", "float", "double", "decimal", "string", "varchar", "char", "binary", "date", "timestamp", "interval_day_time", "interval_year_month", "timestamp with local time zone", "array", "map", "struct");
    add("org.apache.hadoop.hive.ql.udf.generic.GenericUDAFMax$GenericUDAFMaxEvaluator", "void", "boolean", "tinyint", "smallint", "int", "bigint", "float", "double", "decimal", "string", "varchar", "char", "binary", "date", "timestamp", "interval_day_time", "interval_year_month", "timestamp with local time zone", "array", "struct");
    add("org.apache.hadoop.hive.ql.udf.generic.GenericUDAFMin$GenericUDAFMinEvaluator", "void", "boolean", "tinyint", "smallint", "int", "bigint", "float", "double", "decimal", "string", "varchar", "char", "binary", "date", "timestamp", "interval_day_time", "interval_year_month", "timestamp with local time zone", "array", "struct");
    add("org.apache.hadoop.hive.ql.udf.generic.GenericUDAFSum$GenericUDAFSumDouble", "float", "double", "string", "varchar", "char");
    add("org.apache.hadoop.hive.ql.udf.generic.GenericUDAFSum$GenericUDAFSumHiveDecimal", "decimal");
    add("org.apache.hadoop.hive.ql.udf.generic.GenericUDAFSum$GenericUDAFSumLong", "tinyint", "smallint", "int", "bigint");
    add("org.apache.hadoop.hive.ql.udf.generic.GenericUDAFSumEmptyIsZero$SumDoubleZeroIfEmpty", "float", "double", "string", "varchar", "char");
    add("org.apache.hadoop.hive.ql.udf.generic.GenericUDAFSumEmptyIsZero$SumHiveDecimalZeroIfEmpty", "decimal");
    add("org.apache.hadoop.hive.ql.udf.generic.GenericUDAFSumEmptyIsZero$SumLongZeroIfEmpty", "tinyint", "smallint", "int", "bigint");
    add("org.apache.hadoop.hive.ql.udf.generic.GenericUDAFAverage$GenericUDAFAverageEvaluatorDecimal", "decimal", "struct");
    add("org.apache.hadoop.hive.ql.udf.generic.GenericUDAFAverage$GenericUDAFAverageEvaluatorDouble", "tinyint", "smallint", "int", "bigint", "float", "double", "decimal", "string", "varchar", "char", "struct");
    add("org.apache.hadoop.hive.ql.udf.generic.GenericUDAFVariance$GenericUDAFVarianceEvaluator", "tinyint", "smallint", "int", "bigint", "float", "double", "decimal", "string", "varchar", "char", "struct");
    add("org.apache.hadoop.hive.ql.udf.generic.GenericUDAFVarianceSample$GenericUDAFVarianceSampleEvaluator", "tinyint", "smallint", "int", "bigint", "float", "double", "decimal", "string", "varchar", "char", "struct");
    add("org.apache.hadoop.hive.ql.udf.generic.GenericUDAFStd$GenericUDAFStdEvaluator", "tinyint", "smallint", "int", "bigint", "float", "double", "decimal", "string", "varchar", "char", "struct");
    add("org.apache.hadoop.hive.ql.udf.generic.GenericUDAFStdSample$GenericUDAFStdSampleEvaluator", "tinyint", "smallint", "int", "bigint", "float", "double", "decimal", "string", "varchar", "char", "struct");
    add("org.apache.hadoop.hive.ql.udf.generic.GenericUDAFCovariance$GenericUDAFCovarianceEvaluator", "struct");
    add("org.apache.hadoop.hive.ql.udf.generic.GenericUDAFCovarianceSample$GenericUDAFCovarianceSampleEvaluator", "struct");
    add("org.apache.hadoop.hive.ql.udf.generic.GenericUDAFCorrelation$GenericUDAFCorrelationEvaluator", "struct");
    add("org.apache.hadoop.hive.ql.udf.generic.GenericUDAFComputeBitVectorHLL$GenericUDAFLongStatsEvaluator", "tinyint", "smallint", "int", "bigint", "binary");
    add("org.apache.hadoop.hive.ql.udf.generic.GenericUDAFComputeBitVectorHLL$GenericUDAFDoubleStatsEvaluator", "float", "double", "binary");
    add("org.apache.hadoop.hive.ql.udf.generic.GenericUDAFComputeBitVectorHLL$GenericUDAFDecimalStatsEvaluator", "decimal", "binary");
    add("org.apache.hadoop.hive.ql.udf.generic.GenericUDAFComputeBitVectorHLL$GenericUDAFStringStatsEvaluator", "string", "varchar", "char", "binary");
    add("org.apache.hadoop.hive.ql.udf.generic.GenericUDAFComputeBitVectorHLL$GenericUDAFDateStatsEvaluator", "binary", "date");
    add("org.apache.hadoop.hive.ql.udf.generic.GenericUDAFComputeBitVectorHLL$GenericUDAFTimestampStatsEvaluator", "binary", "timestamp");
    add("org.apache.hadoop.hive.ql.udf.generic.GenericUDAFMkCollectionEvaluator LIST", "boolean", "tinyint", "smallint", "int", "bigint", "float", "double", "decimal", "string", "varchar", "char", "binary", "date", "timestamp", "interval_day_time", "interval_year_month", "timestamp with local time zone", "array", "map", "struct");
    add("org.apache.hadoop.hive.ql.udf.generic.GenericUDAFMkCollectionEvaluator SET", "boolean", "tinyint", "smallint", "int", "bigint", "decimal", "string", "varchar", "char", "binary", "date", "timestamp", "array", "struct");
    add("org.apache.hadoop.hive.ql.udf.UDAFPercentile$PercentileLongEvaluator", "struct");
    add("org.apache.hadoop.hive.ql.udf.UDAFPercentile$PercentileLongArrayEvaluator", "struct");
  }

  private Aggregates() {}

  private static void add(String evaluator, String... arguments) {
    for (String argument : arguments) {
      SIGNATURES.add(evaluator + "(" + argument + ")");
    }
  }
}
