package io.github.tezling.hive;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Arrays;
import org.apache.hadoop.hive.conf.HiveConf;
import org.apache.hadoop.hive.ql.plan.AppMasterEventDesc;
import org.apache.hadoop.io.DataOutputBuffer;

/** Exports the operator that tells the AM which partitions a join can use. */
final class Prune {
  private Prune() {}

  static Message export(Vertex vertex, AppMasterEventDesc desc, Row input) throws Refusal {
    Edges.checkValueFormat(desc.getTable());
    Vertex.refuseIf(input.size() != 1 || !Tables.types(desc.getTable()).equals(Arrays.asList(input.column(0).getTypeInfo())),
        "a pruning event whose column differs from its declared type");
    return new Message()
        .put("vertex", desc.getVertexName())
        .put("input", desc.getInputName())
        .put("header", header(desc))
        .put("columns", vertex.expressions.export(input.column(0), input))
        .put("max_size", HiveConf.getLongVar(vertex.conf, HiveConf.ConfVars.TEZ_DYNAMIC_PARTITION_PRUNING_MAX_EVENT_SIZE));
  }

  private static byte[] header(AppMasterEventDesc desc) {
    try (DataOutputBuffer header = new DataOutputBuffer()) {
      desc.writeEventHeader(header);
      return Arrays.copyOf(header.getData(), header.getLength());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
