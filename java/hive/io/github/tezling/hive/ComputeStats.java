package io.github.tezling.hive;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.apache.hadoop.hive.ql.plan.AggregationDesc;
import org.apache.hadoop.hive.ql.plan.ExprNodeDesc;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDAFEvaluator;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfo;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfoFactory;

/**
 * Exports compute_stats, by which Hive 3 gathers a column's statistics, as aggregates that have twins. Its
 * partial and its final result are structs, which a later step puts together from theirs.
 */
final class ComputeStats {
  private static final String UDF = "org.apache.hadoop.hive.ql.udf.";
  private static final String GENERIC = UDF + "generic.GenericUDF";
  private static final String AGGREGATE = UDF + "generic.GenericUDAF";
  private static final String MIN = AGGREGATE + "Min$GenericUDAFMinEvaluator";
  private static final String MAX = AGGREGATE + "Max$GenericUDAFMaxEvaluator";
  private static final String SUM = AGGREGATE + "Sum$GenericUDAFSumLong";
  private static final String COUNT = AGGREGATE + "Count$GenericUDAFCountEvaluator";
  private static final TypeInfo LONG = TypeInfoFactory.longTypeInfo;
  private static final TypeInfo DOUBLE = TypeInfoFactory.doubleTypeInfo;
  private static final TypeInfo STRING = TypeInfoFactory.stringTypeInfo;
  private static final TypeInfo BINARY = TypeInfoFactory.binaryTypeInfo;

  /** An Expression with its type. */
  private static final class Term {
    final TypeInfo type;
    final Message message;

    Term(TypeInfo type, Message message) {
      this.type = type;
      this.message = message;
    }
  }

  private final Expressions expressions;
  private final Message groupBy;
  /** The fields of the result, on the row that the GroupBy yields. */
  private final Map<String, Term> fields = new HashMap<>();
  /** That of the next aggregate in that row. */
  int column;

  ComputeStats(Expressions expressions, Message groupBy, int column) {
    this.expressions = expressions;
    this.groupBy = groupBy;
    this.column = column;
  }

  static boolean is(AggregationDesc aggregate) {
    return aggregate.getGenericUDAFEvaluator().getClass().getName().startsWith(AGGREGATE + "ComputeStats$");
  }

  /** Adds the aggregates to the GroupBy message, and returns the Expression of the result. */
  Message export(AggregationDesc aggregate, TypeInfo result, Row input) throws Refusal {
    List<ExprNodeDesc> args = Api.parameters(aggregate);
    boolean merges = aggregate.getMode() == GenericUDAFEvaluator.Mode.FINAL;
    boolean begins = aggregate.getMode() == GenericUDAFEvaluator.Mode.PARTIAL1 && args.get(1).getExprString().equalsIgnoreCase("'hll'");
    Vertex.refuseIf(!merges && !begins || aggregate.getDistinct() || expressions.vectorized, "this use of compute_stats");
    String kind = aggregate.getGenericUDAFEvaluator().getClass().getSimpleName().replaceAll("^GenericUDAF|StatsEvaluator$", "");
    Term value = new Term(args.get(0).getTypeInfo(), expressions.export(args.get(0), input));
    fields.put("columntype", constant(STRING, kind));
    if (merges) {
      merge(value, kind);
    } else {
      begin(value, kind);
    }
    return call(GENERIC + "Struct", result,
        Api.fieldNames(result).stream().map(name -> fields.get(name.toLowerCase(Locale.ROOT))).toArray(Term[]::new)).message;
  }

  private void begin(Term value, String kind) throws Refusal {
    Term count = aggregate(COUNT, LONG, false, value);
    fields.put("count", count);
    fields.put("countnulls", call(GENERIC + "OPMinus", LONG, aggregate(COUNT, LONG, false), count));
    switch (kind) {
      case "Boolean":
        fields.put("counttrues", orZero(aggregate(SUM, LONG, false, call(UDF + "UDFToLong", LONG, value))));
        fields.put("countfalses", call(GENERIC + "OPMinus", LONG, count, fields.get("counttrues")));
        return;
      case "Binary":
        measure(value, 1);
        return;
      case "String":
        // Hive counts the units of UTF-16.
        measure(call(GENERIC + "Encode", BINARY, call(GENERIC + "ToString", STRING, value), constant(STRING, "UTF-16BE")), 2);
        break;
      default:
        fields.put("min", extreme(MIN, value, kind));
        fields.put("max", extreme(MAX, value, kind));
    }
    String evaluator = value.type.equals(TypeInfoFactory.timestampTypeInfo) ? "Timestamp" : kind;
    fields.put("bitvector", aggregate(sketch(evaluator), BINARY, false, value));
  }

  private static String sketch(String kind) {
    return AGGREGATE + "ComputeBitVectorHLL$GenericUDAF" + kind + "StatsEvaluator";
  }

  private void measure(Term bytes, long unit) throws Refusal {
    Term length = call(UDF + "UDFOPLongDivide", LONG, call(GENERIC + "Length", TypeInfoFactory.intTypeInfo, bytes), constant(LONG, unit));
    fields.put("maxlength", orZero(aggregate(MAX, LONG, false, length)));
    fields.put("sumlength", orZero(aggregate(SUM, LONG, false, length)));
  }

  private Term extreme(String function, Term value, String kind) throws Refusal {
    if (kind.equals("Double")) {
      // Hive passes over NaN, unless it comes first.
      Term number = call(UDF + "UDFToDouble", DOUBLE, value);
      Term isNumber = call(GENERIC + "OPEqualOrLessThan", TypeInfoFactory.booleanTypeInfo, number, constant(DOUBLE, Double.POSITIVE_INFINITY));
      return aggregate(function, DOUBLE, false, call(GENERIC + "If", DOUBLE, isNumber, number, constant(DOUBLE, null)));
    }
    Term best = aggregate(function, value.type, false, value);
    if (value.type.equals(TypeInfoFactory.timestampTypeInfo)) {
      Term millis = call(GENERIC + "EpochMilli", LONG, best);
      Term whole = call(GENERIC + "OPMinus", LONG, millis, call(GENERIC + "PosMod", LONG, millis, constant(LONG, 1000L)));
      return call(UDF + "UDFOPLongDivide", LONG, whole, constant(LONG, 1000L));
    }
    return kind.equals("Long") ? call(UDF + "UDFToLong", LONG, best) : best;
  }

  private void merge(Term partial, String kind) throws Refusal {
    List<String> names = Api.fieldNames(partial.type);
    for (int i = 1; i < names.size(); i++) {
      String name = names.get(i);
      Term part = call(GENERIC + "StructField", Twin.parts(partial.type).get(i), partial, constant(TypeInfoFactory.intTypeInfo, i));
      String function = name.equals("bitvector") ? sketch(kind) : name.equals("min") ? MIN : name.startsWith("max") ? MAX : SUM;
      Term merged = aggregate(function, part.type, true, part);
      fields.put(name, name.matches("min|max|bitvector") ? merged : orZero(merged));
    }
    if (fields.containsKey("bitvector")) {
      List<Term> args = new ArrayList<>(Collections.singletonList(fields.get("bitvector")));
      for (byte[] table : Sketches.bias()) {
        args.add(constant(BINARY, table));
      }
      fields.put("numdistinctvalues", orZero(call(GENERIC + "NDVComputeBitVector", LONG, args.toArray(new Term[0]))));
      fields.put("ndvbitvector", fields.get("bitvector"));
    }
    if (fields.containsKey("sumlength")) {
      Term rows = call(GENERIC + "OPPlus", LONG, fields.get("count"), fields.get("countnulls"));
      Term mean = call(GENERIC + "OPDivide", DOUBLE, call(UDF + "UDFToDouble", DOUBLE, fields.get("sumlength")), call(UDF + "UDFToDouble", DOUBLE, rows));
      fields.put("avglength", call(GENERIC + "Coalesce", DOUBLE, mean, constant(DOUBLE, 0.0)));
    }
  }

  private Term orZero(Term number) throws Refusal {
    return call(GENERIC + "Coalesce", LONG, number, constant(LONG, 0L));
  }

  private Term constant(TypeInfo type, Object value) throws Refusal {
    return new Term(type, expressions.constant(type, value));
  }

  private static Term call(String function, TypeInfo type, Term... args) throws Refusal {
    return new Term(type, Expressions.typed(type).put("call", withArguments(function, args)));
  }

  private Term aggregate(String function, TypeInfo type, boolean merges, Term... args) throws Refusal {
    groupBy.put("aggregates", withArguments(function, args).put("merges", merges).put("type", Expressions.type(type)));
    return new Term(type, Expressions.column(type, column++));
  }

  private static Message withArguments(String function, Term... args) {
    Message message = new Message().put("function", function);
    for (Term arg : args) {
      message.put("args", arg.message);
    }
    return message;
  }
}
