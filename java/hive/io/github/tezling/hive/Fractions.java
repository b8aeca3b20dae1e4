package io.github.tezling.hive;

import java.util.ArrayList;
import java.util.List;
import org.apache.hadoop.hive.ql.plan.ExprNodeConstantDesc;
import org.apache.hadoop.hive.ql.plan.ExprNodeDesc;
import org.apache.hadoop.hive.ql.plan.ExprNodeGenericFuncDesc;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDFArray;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfoFactory;

/** Checks the second argument of percentile. */
final class Fractions {
  private Fractions() {}

  /** Returns a constant double, or an array of them. Hive would take those of each group's first row. */
  static ExprNodeDesc of(ExprNodeDesc given) throws Refusal {
    Object value = given instanceof ExprNodeConstantDesc ? ((ExprNodeConstantDesc) given).getValue() : null;
    if (value instanceof List) {
      return of(Constants.asCall(given.getTypeInfo(), value));
    }
    if (given instanceof ExprNodeGenericFuncDesc && ((ExprNodeGenericFuncDesc) given).getGenericUDF() instanceof GenericUDFArray) {
      List<ExprNodeDesc> fractions = new ArrayList<>();
      for (ExprNodeDesc fraction : given.getChildren()) {
        fractions.add(of(fraction));
      }
      Vertex.refuseIf(fractions.isEmpty(), "percentile without a fraction");
      return new ExprNodeGenericFuncDesc(TypeInfoFactory.getListTypeInfo(TypeInfoFactory.doubleTypeInfo), new GenericUDFArray(), fractions);
    }
    Double fraction = value == null ? null : (Double) Constants.convert(value, given.getTypeInfo(), TypeInfoFactory.doubleTypeInfo);
    Vertex.refuseIf(fraction == null || !(fraction >= 0 && fraction <= 1), "percentile without a constant between 0 and 1");
    return new ExprNodeConstantDesc(fraction);
  }
}
