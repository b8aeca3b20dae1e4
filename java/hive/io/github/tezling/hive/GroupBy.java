package io.github.tezling.hive;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import org.apache.hadoop.hive.conf.HiveConf;
import org.apache.hadoop.hive.ql.exec.SerializationUtilities;
import org.apache.hadoop.hive.ql.metadata.HiveException;
import org.apache.hadoop.hive.ql.plan.AggregationDesc;
import org.apache.hadoop.hive.ql.plan.ExprNodeDesc;
import org.apache.hadoop.hive.ql.plan.GroupByDesc;
import org.apache.hadoop.hive.ql.plan.VectorGroupByDesc;
import org.apache.hadoop.hive.ql.plan.VectorGroupByDesc.ProcessingMode;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDAFBloomFilter.GenericUDAFBloomFilterEvaluator;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDAFBridge.GenericUDAFBridgeEvaluator;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDAFCount.GenericUDAFCountEvaluator;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDAFEvaluator;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDAFMkCollectionEvaluator;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspector;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfo;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfoUtils;

/** Exports a GROUP BY. */
final class GroupBy {
  /** The result's columns, once it has been exported. */
  final Row output = new Row();

  private final Vertex vertex;
  private final GroupByDesc desc;
  private final List<ExprNodeDesc> keys;
  private final Row input;

  GroupBy(Vertex vertex, GroupByDesc desc, Row input) {
    this.vertex = vertex;
    this.desc = desc;
    this.input = input;
    keys = Api.expressions(desc, "getKeys");
  }

  /** Tells whether the rows of a key must come together. */
  boolean needsOrder() {
    return !isPartial() && (!keys.isEmpty() || Api.aggregates(desc).stream().anyMatch(AggregationDesc::getDistinct));
  }

  private boolean isPartial() {
    return desc.getMode() == GroupByDesc.Mode.HASH || desc.isGroupingSetsPresent();
  }

  /** Hive's vectorized engine runs some modes as a stream of groups, which yields no total for no input. */
  private boolean streams() {
    return vertex.expressions.vectorized
        && VectorGroupByDesc.groupByDescModeToVectorProcessingMode(desc.getMode(), !keys.isEmpty()) == ProcessingMode.STREAMING;
  }

  /** Returns Operator messages that lack their children, from the first step to the last. */
  List<Message> export() throws Refusal {
    Message groupBy = vertex.putAll(new Message().put("partial", isPartial()), "keys", keys, input);
    for (ExprNodeDesc key : keys) {
      Expressions.checkKey(key.getTypeInfo());
    }
    groupBy.put("needs_input", streams());
    if (desc.isGroupingSetsPresent()) {
      groupBy.put("sets", sets());
    }
    Message select = new Message();
    Iterator<String> names = Api.<List<String>>get(desc, "getOutputColumnNames").iterator();
    int column = 0;
    for (ExprNodeDesc key : keys.subList(0, keys.size() - (desc.pruneGroupingSetId() ? 1 : 0))) {
      yieldColumn(select, names.next(), key.getTypeInfo(), column++);
    }
    column = keys.size();
    for (AggregationDesc aggregate : Api.aggregates(desc)) {
      String name = names.next();
      // Its arguments travel on as keys, and nothing reads its partial result.
      if (aggregate.getDistinct() && isPartial()) {
        continue;
      }
      if (ComputeStats.is(aggregate)) {
        ComputeStats parts = new ComputeStats(vertex.expressions, groupBy, column);
        TypeInfo type = resultType(aggregate);
        select.put("columns", parts.export(aggregate, type, input));
        output.add(name, type);
        column = parts.column;
        continue;
      }
      // An evaluator without a twin is refused before it is asked for its type, which may throw.
      Message exported = aggregate(aggregate);
      TypeInfo type = resultType(aggregate);
      groupBy.put("aggregates", exported.put("type", Expressions.type(type)));
      yieldColumn(select, name, type, column++);
    }
    List<Message> steps = new ArrayList<>();
    steps.add(new Message().put("group_by", groupBy));
    if (desc.pruneGroupingSetId() || Api.aggregates(desc).stream().anyMatch(ComputeStats::is)) {
      steps.add(new Message().put("select", select));
    }
    return steps;
  }

  private void yieldColumn(Message select, String name, TypeInfo type, int column) throws Refusal {
    select.put("columns", Expressions.column(type, column));
    output.add(name, type);
  }

  private Message sets() throws Refusal {
    GroupByDesc.Mode mode = desc.getMode();
    Vertex.refuseIf(mode != GroupByDesc.Mode.HASH && mode != GroupByDesc.Mode.PARTIALS, "GROUP BY with grouping sets in the mode " + mode);
    Message sets = new Message().put("position", desc.getGroupingSetPosition());
    desc.getListGroupingSets().forEach(id -> sets.put("ids", id));
    return sets.put("total_of_nothing", mode == GroupByDesc.Mode.HASH);
  }

  private Message aggregate(AggregationDesc aggregate) throws Refusal {
    Fields.check(aggregate);
    List<ExprNodeDesc> arguments = arguments(aggregate);
    checkTwin(aggregate, arguments);
    Message message = vertex.putAll(new Message(), "args", arguments, input);
    GenericUDAFEvaluator evaluator = aggregate.getGenericUDAFEvaluator();
    GenericUDAFEvaluator.Mode mode = aggregate.getMode();
    message.put("function", nameOf(evaluator))
        .put("merges", mode == GenericUDAFEvaluator.Mode.PARTIAL2 || mode == GenericUDAFEvaluator.Mode.FINAL)
        .put("distinct", aggregate.getDistinct());
    if (evaluator instanceof GenericUDAFBloomFilterEvaluator) {
      message.put("entries", entries((GenericUDAFBloomFilterEvaluator) evaluator));
    }
    // Each row comes once for each DISTINCT aggregate, and counts for the others only with the first.
    ExprNodeDesc first = input.find(EdgeKey.FIRST_VARIANT);
    boolean readsVariant = Api.parameters(aggregate).stream().anyMatch(arg -> arg.getExprString().matches("KEY\\.\\w+:\\d+\\.\\w+"));
    // Hive would add each row to it twice.
    Vertex.refuseIf(readsVariant && !aggregate.getDistinct() && Api.parameters(aggregate).size() > 1,
        "an aggregate of several arguments beside a DISTINCT aggregate of one of them");
    if (first != null && !readsVariant) {
      Vertex.refuseIf(aggregate.getDistinct() || Api.parameters(aggregate).stream().anyMatch(arg -> arg.getChildren() != null),
          "a computed argument beside a DISTINCT aggregate");
      message.put("when", vertex.expressions.export(first, input));
    }
    return message;
  }

  /** Tells apart the functions that share the class of their evaluator. */
  private static String nameOf(GenericUDAFEvaluator evaluator) {
    if (evaluator.getClass() == GenericUDAFBridgeEvaluator.class) {
      return ((GenericUDAFBridgeEvaluator) evaluator).getUdafEvaluator().getName();
    }
    if (evaluator.getClass() == GenericUDAFMkCollectionEvaluator.class) {
      Object kind = ((GenericUDAFMkCollectionEvaluator) evaluator).getBufferType();
      return evaluator.getClass().getName() + " " + kind;
    }
    return evaluator.getClass().getName();
  }

  /** Go takes two arguments as a struct. The merging of Bloom filters is also told how many threads it may use. */
  private static List<ExprNodeDesc> arguments(AggregationDesc aggregate) throws Refusal {
    GenericUDAFEvaluator evaluator = aggregate.getGenericUDAFEvaluator();
    List<ExprNodeDesc> given = Api.parameters(aggregate);
    if (evaluator instanceof GenericUDAFBloomFilterEvaluator) {
      return given.subList(0, 1);
    }
    if (given.size() != 2 || aggregate.getDistinct()) {
      return given;
    }
    boolean isPercentile = nameOf(evaluator).contains(".UDAFPercentile$");
    List<ExprNodeDesc> pair = Arrays.asList(given.get(0), isPercentile ? Fractions.of(given.get(1)) : given.get(1));
    String types = given.get(0).getTypeString() + ", " + given.get(1).getTypeString();
    if (!types.matches(isPercentile ? "(tiny|small|big)?int, .*" : "(((tiny|small|big)?int|float|double|decimal\\S*?)(, |$)){2}")) {
      throw new Refusal(Refusal.Code.HIVE_FUNCTION, "the aggregate " + aggregate.getGenericUDAFName() + "(" + types + ") has no Go twin");
    }
    return Collections.singletonList(Constants.struct(pair));
  }

  /** Beyond the limit, Hive's two engines make filters of different sizes. */
  private long entries(GenericUDAFBloomFilterEvaluator evaluator) throws Refusal {
    long entries = evaluator.getExpectedEntries();
    Vertex.refuseIf(entries <= 0 || entries > HiveConf.getLongVar(vertex.conf, HiveConf.ConfVars.TEZ_MAX_BLOOM_FILTER_ENTRIES),
        "a Bloom filter beyond hive.tez.max.bloom.filter.entries");
    return entries;
  }

  private static void checkTwin(AggregationDesc aggregate, List<ExprNodeDesc> given) throws Refusal {
    String evaluator = nameOf(aggregate.getGenericUDAFEvaluator());
    List<String> types = new ArrayList<>();
    for (ExprNodeDesc argument : given) {
      types.add(argument.getTypeString().replaceAll("[(<].*", ""));
      if (evaluator.endsWith(" SET") && !argument.getTypeString().matches("array<(var)?char\\(\\d+\\)>")) {
        Expressions.checkKey(argument.getTypeInfo());
      }
    }
    Vertex.refuseIf(evaluator.matches(".*M(in|ax)Evaluator") && given.get(0).getTypeString().contains("map<"), "min or max of maps");
    // Hive rounds a sum that outgrows its type, and still finds the average.
    Vertex.refuseIf(evaluator.endsWith("AverageEvaluatorDecimal") && given.get(0).getTypeString().matches("(.*input:)?decimal\\((29|3\\d),.*"),
        "avg of decimals with more than 28 digits");
    if (aggregate.getDistinct() && aggregate.getGenericUDAFEvaluator().getClass() == GenericUDAFCountEvaluator.class) {
      return; // it takes any number of arguments
    }
    String arguments = String.join(", ", types);
    if (!Aggregates.SIGNATURES.contains(evaluator + "(" + arguments + ")")) {
      throw new Refusal(Refusal.Code.HIVE_FUNCTION,
          "the aggregate " + aggregate.getGenericUDAFName() + "(" + arguments + ") has no Go twin (" + evaluator + ")");
    }
  }

  /** Asks a copy of the evaluator, as a task would get it. The plan's own may be in use by Hive's client. */
  private static TypeInfo resultType(AggregationDesc aggregate) {
    String serialized = SerializationUtilities.serializeObject(aggregate);
    GenericUDAFEvaluator copy = SerializationUtilities.deserializeObject(serialized, AggregationDesc.class).getGenericUDAFEvaluator();
    ObjectInspector[] arguments = Api.parameters(aggregate).stream()
        .map(argument -> TypeInfoUtils.getStandardWritableObjectInspectorFromTypeInfo(argument.getTypeInfo()))
        .toArray(ObjectInspector[]::new);
    try {
      return TypeInfoUtils.getTypeInfoFromObjectInspector(copy.init(aggregate.getMode(), arguments));
    } catch (HiveException e) {
      throw new IllegalStateException(e);
    }
  }
}
