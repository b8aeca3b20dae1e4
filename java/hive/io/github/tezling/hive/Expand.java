package io.github.tezling.hive;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.apache.hadoop.hive.ql.exec.FilterOperator;
import org.apache.hadoop.hive.ql.exec.LateralViewJoinOperator;
import org.apache.hadoop.hive.ql.exec.Operator;
import org.apache.hadoop.hive.ql.exec.SelectOperator;
import org.apache.hadoop.hive.ql.exec.UDFArgumentException;
import org.apache.hadoop.hive.ql.exec.UDTFOperator;
import org.apache.hadoop.hive.ql.plan.ExprNodeConstantDesc;
import org.apache.hadoop.hive.ql.plan.ExprNodeDesc;
import org.apache.hadoop.hive.ql.plan.FilterDesc;
import org.apache.hadoop.hive.ql.plan.SelectDesc;
import org.apache.hadoop.hive.ql.plan.UDTFDesc;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDTF;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspectorFactory;
import org.apache.hadoop.hive.serde2.typeinfo.StructTypeInfo;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfo;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfoFactory;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfoUtils;

/** Exports a table function, or a lateral view with its function, as the expansion of one nested value. */
final class Expand {
  private static final String PREFIX = "org.apache.hadoop.hive.ql.udf.generic.GenericUDTF";

  /** The expansion, and then the filters of what it makes. */
  final List<Message> steps = new ArrayList<>();
  final Row output = new Row();
  /** The operator whose children take the output. */
  Operator<?> last;

  private final Message message = new Message();
  private final Vertex vertex;
  private final Row input;

  Expand(Vertex vertex, Row input) {
    this.vertex = vertex;
    this.input = input;
  }

  /** Exports a function whose arguments are the columns of its input. */
  Expand ofFunction(Operator<?> operator, Operator<?> parent) throws Refusal {
    List<ExprNodeDesc> args = new ArrayList<>();
    List<ExprNodeDesc> computed = columnsOf(parent);
    for (int i = 0; i < input.size(); i++) {
      args.add(computed.get(i) instanceof ExprNodeConstantDesc ? computed.get(i) : input.column(i));
    }
    StructTypeInfo made = function((UDTFDesc) operator.getConf(), args);
    for (int i = 0; i < Api.fieldNames(made).size(); i++) {
      output.add(Api.fieldNames(made).get(i), Twin.parts(made).get(i));
    }
    steps.add(new Message().put("expand", message));
    last = operator;
    return this;
  }

  /** A lateral view forks into the columns that it carries and the arguments of its function, and then joins the two. */
  Expand ofLateralView(Operator<?> fork) throws Refusal {
    Vertex.refuseIf(fork.getChildOperators().size() != 2, "a lateral view that is shared");
    Operator<?> carried = fork.getChildOperators().get(0);
    Operator<?> arguments = fork.getChildOperators().get(1);
    Operator<?> function = onlyChild(arguments, UDTFOperator.class);
    last = onlyChild(carried, LateralViewJoinOperator.class);
    Fields.check(fork.getConf());
    Release.CURRENT.checkOperator(function);

    List<TypeInfo> types = new ArrayList<>();
    columnsOf(carried).forEach(column -> types.add(column.getTypeInfo()));
    vertex.putAll(message, "carried", columnsOf(carried), input);
    StructTypeInfo made = function((UDTFDesc) function.getConf(), columnsOf(arguments));
    steps.add(new Message().put("expand", message));
    addFilters(function, types, made);
    types.addAll(Twin.parts(made));
    List<String> names = Api.get(last.getConf(), "getOutputInternalColNames");
    Vertex.refuseIf(names.size() != types.size(), "a lateral view whose columns differ from its function's");
    for (int i = 0; i < names.size(); i++) {
      output.add(names.get(i), types.get(i));
    }
    return this;
  }

  /** Hive filters a function's rows before they meet the carried columns. Go does so afterwards. */
  private void addFilters(Operator<?> function, List<TypeInfo> carried, StructTypeInfo made) throws Refusal {
    Row row = new Row();
    carried.forEach(type -> row.add("", type));
    for (int i = 0; i < Api.fieldNames(made).size(); i++) {
      row.add(Api.fieldNames(made).get(i), Twin.parts(made).get(i));
    }
    Operator<?> operator = function;
    while (!operator.getChildOperators().equals(Collections.singletonList(last))) {
      operator = onlyChild(operator, FilterOperator.class);
      Fields.check(operator.getConf());
      steps.add(new Message().put("filter", vertex.expressions.export(((FilterDesc) operator.getConf()).getPredicate(), row)));
    }
  }

  private static Operator<?> onlyChild(Operator<?> operator, Class<?> type) throws Refusal {
    List<? extends Operator<?>> children = operator.getChildOperators();
    Vertex.refuseIf(children.size() != 1 || children.get(0).getClass() != type, "a lateral view of an unusual form");
    return children.get(0);
  }

  private static List<ExprNodeDesc> columnsOf(Operator<?> select) throws Refusal {
    Vertex.refuseIf(select.getClass() != SelectOperator.class || ((SelectDesc) select.getConf()).isSelStarNoCompute(),
        "a table function without a list of columns");
    Fields.check(select.getConf());
    return ((SelectDesc) select.getConf()).getColList();
  }

  /** Returns the columns that the function makes. */
  private StructTypeInfo function(UDTFDesc desc, List<ExprNodeDesc> args) throws Refusal {
    Fields.check(desc);
    String type = desc.getGenericUDTF().getClass().getName();
    String name = type.startsWith(PREFIX) ? type.substring(PREFIX.length()) : "";
    if (!name.matches("Explode|PosExplode|Inline|Stack|JSONTuple|ParseUrlTuple")) {
      throw new Refusal(Refusal.Code.HIVE_FUNCTION, "the function " + desc.getUDTFName() + " (" + type + ") has no twin");
    }
    StructTypeInfo made = resultType(desc.getGenericUDTF(), args);
    List<TypeInfo> columns = Twin.parts(made);
    boolean numbered = name.equals("PosExplode");
    message.put("width", columns.size() - (numbered ? 1 : 0))
        .put("numbered", numbered)
        .put("inlines", name.equals("Inline"))
        .put("outer", desc.isOuterLV());
    if (name.endsWith("Tuple")) {
      message.put("value", vertex.expressions.call(type, TypeInfoFactory.getListTypeInfo(columns.get(0)), args, input));
    } else {
      message.put("value", vertex.expressions.export(name.equals("Stack") ? stacked(args, columns) : args.get(0), input));
    }
    return made;
  }

  /** Returns a struct of the values of all rows. */
  private static ExprNodeDesc stacked(List<ExprNodeDesc> args, List<TypeInfo> columns) throws Refusal {
    int rows = (Integer) ((ExprNodeConstantDesc) args.get(0)).getValue();
    Vertex.refuseIf(rows > args.size(), "stack with more rows than values");
    List<ExprNodeDesc> values = new ArrayList<>();
    for (int i = 0; i < rows * columns.size(); i++) {
      TypeInfo type = columns.get(i % columns.size());
      boolean isNull = i + 1 >= args.size() || args.get(i + 1).getTypeInfo().equals(TypeInfoFactory.voidTypeInfo);
      values.add(isNull ? new ExprNodeConstantDesc(type, null) : args.get(i + 1));
      Vertex.refuseIf(!values.get(i).getTypeInfo().equals(type), "stack with values of different types in a column");
    }
    return Constants.struct(values);
  }

  /** Asks a new instance, since that of the plan is yet to be sent to Java's tasks. */
  private static StructTypeInfo resultType(GenericUDTF function, List<ExprNodeDesc> args) {
    List<String> names = new ArrayList<>();
    List<ObjectInspector> inspectors = new ArrayList<>();
    for (ExprNodeDesc arg : args) {
      names.add("_col" + names.size());
      inspectors.add(arg.getWritableObjectInspector());
    }
    try {
      GenericUDTF fresh = function.getClass().getConstructor().newInstance();
      return (StructTypeInfo) TypeInfoUtils.getTypeInfoFromObjectInspector(
          fresh.initialize(ObjectInspectorFactory.getStandardStructObjectInspector(names, inspectors)));
    } catch (ReflectiveOperationException | UDFArgumentException e) {
      throw new IllegalStateException(e);
    }
  }
}
