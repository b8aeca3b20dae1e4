package io.github.tezling.hive;

import java.util.List;
import java.util.Properties;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hive.conf.HiveConf;
import org.apache.hadoop.hive.ql.exec.Operator;
import org.apache.hadoop.hive.ql.exec.Utilities;
import org.apache.hadoop.hive.ql.exec.vector.expressions.VectorExpression;
import org.apache.hadoop.hive.ql.io.orc.OrcFile;
import org.apache.hadoop.hive.ql.plan.ExprNodeDesc;
import org.apache.hadoop.hive.ql.plan.PartitionDesc;
import org.apache.hadoop.hive.ql.plan.ReduceSinkDesc;
import org.apache.hadoop.hive.ql.plan.TableScanDesc;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfo;
import org.apache.hive.common.util.HiveVersionInfo;
import org.apache.orc.OrcConf;

/**
 * What a release of Hive does in its own way. The twins are those of 4.1.0, which is this class. A
 * subclass states each difference in the plan, or refuses what it touches.
 */
class Release {
  static final String VERSION = HiveVersionInfo.getVersion();
  /** Null if the hook does not know the running release. */
  static final Release CURRENT = named(VERSION);

  private final Differences differences;

  Release(String number) {
    differences = new Differences(number);
  }

  /** A vendor's suffix is fine, since a field that the hook does not know refuses its vertex. 3.1.3000 is no such thing. */
  static Release named(String version) {
    String number = version.replaceFirst("^(\\d+\\.\\d+\\.\\d+)\\D.*", "$1");
    switch (number) {
      case "3.1.3":
        return new Hive31(number);
      case "4.0.1":
        return new Hive40(number);
      case "4.1.0":
        return new Release(number);
      case "4.2.0":
        return new Hive42(number);
      default:
        return null;
    }
  }

  final void checkCall(String function, String name, TypeInfo result, List<ExprNodeDesc> args, boolean vectorized) throws Refusal {
    refuseIf(differences.include(function, result, args, vectorized), Refusal.Code.HIVE_FUNCTION, "this call of the function " + name);
  }

  /** Returns the class that a function has in 4.1.0. */
  String twinOf(String function) {
    return function;
  }

  void checkConstant(TypeInfo type, Object value, boolean vectorized) throws Refusal {}

  void checkOperator(Operator<?> operator) throws Refusal {}

  void checkVectorized(VectorExpression e) throws Refusal {}

  /** Takes the types of the columns that a vertex reads of a partition. */
  void checkScan(TableScanDesc scan, PartitionDesc partition, List<TypeInfo> read, boolean byRows) throws Refusal {}

  /** Tells whether {@link ShortDecimals#asUsedBy} holds. If not, those casts are checked as any other. */
  boolean skipsCastsInDivisions() {
    return true;
  }

  /** Completes a Mode. */
  Message stateMode(Message mode) {
    return mode;
  }

  /** Completes an Orc message. */
  Message stateOrcReader(Message orc) {
    return orc;
  }

  /** Completes an OrcOutput message. */
  Message stateOrcWriter(Message orc, OrcFile.WriterOptions options, Properties table, HiveConf conf) throws Refusal {
    for (OrcConf secret : new OrcConf[] {OrcConf.ENCRYPTION, OrcConf.DATA_MASK}) {
      Sink.refuseIf(secret.getString(table, conf) != null, "writing ORC with " + secret.getAttribute());
    }
    return orc.put("stride", options.isBuildIndex() ? Math.max(options.getRowIndexStride(), 0) : 0)
        .put("proleptic", options.getProlepticGregorian());
  }

  /** Completes a Statistics message. */
  Message stateStatistics(Message statistics, Operator<?> operator) {
    return statistics;
  }

  /** Completes a Send that spreads its rows by their keys. */
  void stateKeyHash(Message send, Operator<?> operator, EdgeKey key) {}

  int bucketingVersion(Operator<?> send) {
    return ((ReduceSinkDesc) send.getConf()).getBucketingVersion();
  }

  /** Tells whether the branches of a UNION share the directory of their dynamic partitions. */
  boolean unitesPartitions() {
    return false;
  }

  boolean countsRowsOfTables() {
    return true;
  }

  /** Returns the directory that lists the files of a delta. */
  Path manifests(String delta) {
    return Utilities.toTempPath(delta);
  }

  static void refuseIf(boolean found, Refusal.Code code, String what) throws Refusal {
    if (found) {
      throw new Refusal(code, what + " has no twin in Hive " + VERSION);
    }
  }
}
