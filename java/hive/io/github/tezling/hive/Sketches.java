package io.github.tezling.hive;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.apache.hadoop.hive.ql.plan.ExprNodeConstantDesc;
import org.apache.hadoop.hive.ql.plan.ExprNodeDesc;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfoFactory;

/** Gives Go the table by which Hive corrects its estimates of distinct values. */
final class Sketches {
  private static final String CONSTANTS = "org.apache.hadoop.hive.common.ndv.hll.HLLConstants";

  /** The row for sketches of 1,024 registers. */
  private static final int ROW = 6;

  private Sketches() {}

  /** Returns the arguments of the twin of ndv_compute_bit_vector. */
  static List<ExprNodeDesc> withBias(List<ExprNodeDesc> args) {
    List<ExprNodeDesc> all = new ArrayList<>(args.subList(0, 1));
    bias().forEach(column -> all.add(new ExprNodeConstantDesc(TypeInfoFactory.binaryTypeInfo, column)));
    return all;
  }

  /** Returns the estimates and their errors, as little-endian doubles. */
  static List<byte[]> bias() {
    return Arrays.asList(column("rawEstimateData"), column("biasData"));
  }

  private static byte[] column(String name) {
    try {
      double[] values = ((double[][]) Api.read(Class.forName(CONSTANTS).getDeclaredField(name), null))[ROW];
      ByteBuffer bytes = ByteBuffer.allocate(Double.BYTES * values.length).order(ByteOrder.LITTLE_ENDIAN);
      bytes.asDoubleBuffer().put(values);
      return bytes.array();
    } catch (ReflectiveOperationException e) {
      throw new IllegalStateException(e);
    }
  }
}
