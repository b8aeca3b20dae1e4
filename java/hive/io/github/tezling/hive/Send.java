package io.github.tezling.hive;

import java.util.List;
import java.util.stream.Collectors;
import org.apache.hadoop.hive.ql.io.AcidUtils;
import org.apache.hadoop.hive.ql.plan.ExprNodeDesc;
import org.apache.hadoop.hive.ql.plan.ReduceSinkDesc;
import org.apache.hadoop.hive.ql.plan.TableDesc;
import org.apache.hadoop.hive.ql.plan.TezEdgeProperty.EdgeType;

/** Exports a ReduceSink. Its top-N only saves work, and is left out. */
final class Send {
  private Send() {}

  static Message export(Vertex vertex, ReduceSinkDesc desc, Row input) throws Refusal {
    EdgeType type = vertex.edges.typeTo(desc.getOutputName());
    boolean partitioned = type == EdgeType.SIMPLE_EDGE || type == EdgeType.CUSTOM_SIMPLE_EDGE;
    Vertex.refuseIf(!partitioned && type != EdgeType.BROADCAST_EDGE, "an output over a " + type);
    AcidUtils.Operation write = desc.getWriteType();
    Vertex.refuseIf(write == AcidUtils.Operation.UPDATE || write == AcidUtils.Operation.DELETE, "UPDATE or DELETE");
    Message send = new Message().put("edge", Edges.describe(desc.getOutputName(), desc));
    vertex.putAll(send, "keys", desc.getKeyCols(), input);
    vertex.putAll(send, "values", desc.getValueCols(), input);
    checkTypes(desc.getKeyCols(), desc.getKeySerializeInfo());
    checkTypes(desc.getValueCols(), desc.getValueSerializeInfo());
    Vertex.refuseIf(desc.getNumDistributionKeys() != desc.getKeyCols().size(), "a key that is hashed in part");
    if (!partitioned || desc.getPartitionCols().isEmpty()) {
      return send;
    }
    if (desc.getReducerTraits().contains(ReduceSinkDesc.ReducerTraits.UNIFORM)) {
      return send.word("spread", "BY_KEY");
    }
    Vertex.refuseIf(desc.getBucketingVersion() != 2, "the hash of bucketing version " + desc.getBucketingVersion());
    for (ExprNodeDesc column : desc.getPartitionCols()) {
      Vertex.refuseIf(column.getTypeString().matches("binary|interval.*"), "the hash of " + column.getTypeString());
    }
    return vertex.putAll(send.word("spread", "BY_COLUMNS"), "partition_columns", desc.getPartitionCols(), input);
  }

  private static void checkTypes(List<ExprNodeDesc> columns, TableDesc declared) throws Refusal {
    Vertex.refuseIf(!columns.stream().map(ExprNodeDesc::getTypeInfo).collect(Collectors.toList())
        .equals(Tables.types(declared)), "an edge whose columns differ from their declared types");
  }
}
