package io.github.tezling.hive;

import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.stream.Collectors;
import org.apache.hadoop.hive.ql.exec.Operator;
import org.apache.hadoop.hive.ql.io.AcidUtils;
import org.apache.hadoop.hive.ql.plan.ExprNodeConstantDesc;
import org.apache.hadoop.hive.ql.plan.ExprNodeDesc;
import org.apache.hadoop.hive.ql.plan.ExprNodeGenericFuncDesc;
import org.apache.hadoop.hive.ql.plan.ReduceSinkDesc;
import org.apache.hadoop.hive.ql.plan.TezEdgeProperty.EdgeType;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfo;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfoFactory;

/** Exports a ReduceSink. Its top-N only saves work, and is left out. */
final class Send {
  private final Vertex vertex;
  private final Operator<?> operator;
  private final ReduceSinkDesc desc;
  /** Those of the key, of the value and of the hash. */
  private final List<ExprNodeDesc> columns;
  private final List<ExprNodeDesc> values;
  private final List<ExprNodeDesc> partition;
  private final Row input;
  private final EdgeKey key;

  private Send(Vertex vertex, Operator<?> operator, Row input) throws Refusal {
    this.vertex = vertex;
    this.operator = operator;
    this.input = input;
    desc = (ReduceSinkDesc) operator.getConf();
    columns = Api.expressions(desc, "getKeyCols");
    values = Api.expressions(desc, "getValueCols");
    partition = Api.expressions(desc, "getPartitionCols");
    key = new EdgeKey(desc);
  }

  /** Returns an Operator message that lacks its id. For DISTINCT aggregates it has a Send for each. */
  static Message export(Vertex vertex, Operator<?> operator, Row input) throws Refusal {
    Send send = new Send(vertex, operator, input);
    ReduceSinkDesc desc = send.desc;
    if (send.key.variants.isEmpty()) {
      Vertex.refuseIf(desc.getNumDistributionKeys() != send.columns.size(), "a key that is hashed in part");
      return send.with(send.withPlaceForBucket(), new ArrayList<>());
    }
    Message all = new Message().put("select", new Message().put("all", true));
    for (int i = 0; i < send.key.variants.size(); i++) {
      List<ExprNodeDesc> keys = new ArrayList<>(send.columns.subList(0, desc.getNumDistributionKeys()));
      keys.add(new ExprNodeConstantDesc(TypeInfoFactory.shortTypeInfo, send.key.label(i)));
      desc.getDistinctColumnIndices().get(i).forEach(column -> keys.add(send.columns.get(column)));
      all.put("children", send.with(keys, send.key.variants.get(i)));
    }
    return all;
  }

  private boolean hasBuckets() {
    return Fields.isSet(desc.getBucketCols());
  }

  /** Go fills in the key for which Hive has a stand-in function. */
  private List<ExprNodeDesc> withPlaceForBucket() throws Refusal {
    List<ExprNodeDesc> keys = new ArrayList<>(columns);
    if (hasBuckets()) {
      ExprNodeDesc place = keys.get(partition.size());
      Vertex.refuseIf(!(place instanceof ExprNodeGenericFuncDesc && Api.is(((ExprNodeGenericFuncDesc) place).getGenericUDF(), "GenericUDFBucketNumber")),
          "a key without a place for its bucket");
      keys.set(partition.size(), new ExprNodeConstantDesc(TypeInfoFactory.stringTypeInfo, null));
    }
    return keys;
  }

  private Message with(List<ExprNodeDesc> keys, List<TypeInfo> variant) throws Refusal {
    Message edge = Edges.keyless(desc.getOutputName(), desc);
    key.put(edge, variant);
    Message send = new Message().put("edge", edge);
    vertex.putAll(send, "keys", keys, input);
    vertex.putAll(send, "values", values, input);
    List<TypeInfo> keyTypes = new ArrayList<>(key.common);
    keyTypes.addAll(variant);
    checkTypes(keys, keyTypes);
    checkTypes(values, Tables.types(desc.getValueSerializeInfo()));
    putSpread(send);
    return new Message().put("send", send);
  }

  private void putSpread(Message send) throws Refusal {
    EdgeType type = vertex.edges.typeTo(desc.getOutputName());
    boolean byHash = EnumSet.of(EdgeType.SIMPLE_EDGE, EdgeType.CUSTOM_SIMPLE_EDGE, EdgeType.CUSTOM_EDGE, EdgeType.XPROD_EDGE).contains(type);
    Vertex.refuseIf(!byHash && type != EdgeType.BROADCAST_EDGE && type != EdgeType.ONE_TO_ONE_EDGE, "an output over a " + type);
    boolean byKey = desc.getReducerTraits().contains(ReduceSinkDesc.ReducerTraits.UNIFORM);
    Vertex.refuseIf(hasBuckets() && (!byHash || byKey || partition.isEmpty()), "a bucket in a key that is not hashed by its columns");
    if (!byHash || partition.isEmpty()) {
      return;
    }
    if (byKey) {
      Vertex.refuseIf(!key.variants.isEmpty(), "a key that is hashed in part");
      Release.CURRENT.stateKeyHash(send.word("spread", "BY_KEY"), operator, key);
      return;
    }
    boolean changesRows = desc.getWriteType() == AcidUtils.Operation.UPDATE || desc.getWriteType() == AcidUtils.Operation.DELETE;
    int version = changesRows ? 1 : Release.CURRENT.bucketingVersion(operator);
    send.word("spread", version == 1 ? "BY_OLD_COLUMNS" : "BY_COLUMNS");
    vertex.putAll(send, "partition_columns", hashable(partition, version), input);
    if (hasBuckets()) {
      vertex.putAll(send.put("buckets", desc.getNumBuckets()), "bucket_columns", hashable(desc.getBucketCols(), version), input);
    }
  }

  /** Returns some columns, if Go has their hash. */
  static List<ExprNodeDesc> hashable(List<ExprNodeDesc> columns, int version) throws Refusal {
    Vertex.refuseIf(version != 1 && version != 2, "the hash of bucketing version " + version);
    for (ExprNodeDesc column : columns) {
      String name = column.getTypeString();
      Vertex.refuseIf(name.matches("(.*[<:,])?(interval_|map<|" + (version == 1 ? "timestamp|varchar|char" : "binary") + ").*"),
          "the hash of " + name + " in bucketing version " + version);
    }
    return columns;
  }

  private static void checkTypes(List<ExprNodeDesc> columns, List<TypeInfo> declared) throws Refusal {
    Vertex.refuseIf(!columns.stream().map(ExprNodeDesc::getTypeInfo).collect(Collectors.toList()).equals(declared),
        "an edge whose columns differ from their declared types");
  }
}
