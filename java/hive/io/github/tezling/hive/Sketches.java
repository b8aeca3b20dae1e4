package io.github.tezling.hive;

import java.lang.reflect.Field;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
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
    return Arrays.asList(args.get(0), column("rawEstimateData"), column("biasData"));
  }

  private static ExprNodeDesc column(String name) {
    try {
      Field field = Class.forName(CONSTANTS).getDeclaredField(name);
      field.setAccessible(true);
      double[] values = ((double[][]) field.get(null))[ROW];
      ByteBuffer bytes = ByteBuffer.allocate(Double.BYTES * values.length).order(ByteOrder.LITTLE_ENDIAN);
      bytes.asDoubleBuffer().put(values);
      return new ExprNodeConstantDesc(TypeInfoFactory.binaryTypeInfo, bytes.array());
    } catch (ReflectiveOperationException e) {
      throw new IllegalStateException(e);
    }
  }
}
