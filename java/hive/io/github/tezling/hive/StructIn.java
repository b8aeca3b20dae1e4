package io.github.tezling.hive;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import org.apache.hadoop.hive.ql.plan.ExprNodeConstantDesc;
import org.apache.hadoop.hive.ql.plan.ExprNodeDesc;
import org.apache.hadoop.hive.ql.plan.ExprNodeGenericFuncDesc;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDF;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDFIn;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDFOPAnd;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDFOPEqual;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDFOPNotNull;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDFOPOr;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDFStruct;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfo;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfoFactory;

/** Rewrites struct(a, b) IN (...) as comparisons of flat values. It is false where a field is NULL. */
final class StructIn {
  /** Each member becomes kernels with their own buffers. */
  private static final int MAX_MEMBERS = 256;

  private StructIn() {}

  static boolean is(ExprNodeGenericFuncDesc call) {
    return calls(call, GenericUDFIn.class) && calls(call.getChildren().get(0), GenericUDFStruct.class);
  }

  static ExprNodeDesc rewrite(ExprNodeGenericFuncDesc in) throws Refusal {
    List<ExprNodeDesc> fields = in.getChildren().get(0).getChildren();
    List<ExprNodeDesc> members = in.getChildren().subList(1, in.getChildren().size());
    if (members.size() > MAX_MEMBERS) {
      throw new Refusal(Refusal.Code.HIVE_FUNCTION, "the function in has no twin for more than " + MAX_MEMBERS + " structs");
    }
    List<ExprNodeDesc> alternatives = new ArrayList<>();
    for (ExprNodeDesc member : members) {
      alternatives.add(equal(fields, member));
    }
    List<ExprNodeDesc> terms = new ArrayList<>();
    for (ExprNodeDesc field : fields) {
      terms.add(condition(new GenericUDFOPNotNull(), Collections.singletonList(field)));
    }
    terms.add(junction(new GenericUDFOPOr(), alternatives));
    return junction(new GenericUDFOPAnd(), terms);
  }

  private static ExprNodeDesc equal(List<ExprNodeDesc> fields, ExprNodeDesc member) throws Refusal {
    Object values = member instanceof ExprNodeConstantDesc ? ((ExprNodeConstantDesc) member).getValue() : null;
    if (!(values instanceof List) || ((List<?>) values).size() != fields.size()) {
      throw refusal(member);
    }
    List<TypeInfo> types = Twin.parts(member.getTypeInfo());
    List<ExprNodeDesc> terms = new ArrayList<>();
    for (int i = 0; i < fields.size(); i++) {
      TypeInfo type = types.get(i);
      Object value = ((List<?>) values).get(i);
      // Hive compares whole structs by their objects or their bytes, which is equality only for these.
      boolean plain = type.getTypeName().matches("int|bigint|string|date|(var)?char.*");
      if (value == null || !plain || !type.equals(fields.get(i).getTypeInfo())) {
        throw refusal(member);
      }
      terms.add(condition(new GenericUDFOPEqual(), Arrays.asList(fields.get(i), new ExprNodeConstantDesc(type, value))));
    }
    return junction(new GenericUDFOPAnd(), terms);
  }

  private static boolean calls(ExprNodeDesc e, Class<?> function) {
    return e instanceof ExprNodeGenericFuncDesc && ((ExprNodeGenericFuncDesc) e).getGenericUDF().getClass() == function;
  }

  private static ExprNodeDesc junction(GenericUDF function, List<ExprNodeDesc> terms) {
    return terms.size() == 1 ? terms.get(0) : condition(function, terms);
  }

  private static ExprNodeDesc condition(GenericUDF function, List<ExprNodeDesc> args) {
    return new ExprNodeGenericFuncDesc(TypeInfoFactory.booleanTypeInfo, function, args);
  }

  private static Refusal refusal(ExprNodeDesc member) {
    return new Refusal(Refusal.Code.HIVE_TYPE, "the function in has no twin for a member of " + member.getTypeString());
  }
}
