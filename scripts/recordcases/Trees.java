package io.github.tezling.hive;

import java.nio.file.Files;
import java.nio.file.Paths;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.apache.hadoop.hive.ql.exec.Operator;
import org.apache.hadoop.hive.ql.exec.Utilities;
import org.apache.hadoop.hive.ql.exec.tez.TezTask;
import org.apache.hadoop.hive.ql.exec.vector.VectorFilterOperator;
import org.apache.hadoop.hive.ql.exec.vector.VectorSelectOperator;
import org.apache.hadoop.hive.ql.exec.vector.VectorizationOperator;
import org.apache.hadoop.hive.ql.exec.vector.expressions.VectorExpression;
import org.apache.hadoop.hive.ql.hooks.ExecuteWithHookContext;
import org.apache.hadoop.hive.ql.hooks.HookContext;
import org.apache.hadoop.hive.ql.plan.BaseWork;
import org.apache.hadoop.hive.ql.plan.ExprNodeColumnDesc;
import org.apache.hadoop.hive.ql.plan.ExprNodeDesc;
import org.apache.hadoop.hive.ql.plan.FileSinkDesc;
import org.apache.hadoop.hive.ql.plan.FilterDesc;
import org.apache.hadoop.hive.ql.plan.SelectDesc;
import org.apache.hadoop.hive.ql.plan.VectorSelectDesc;

/**
 * A hook that writes a line for each sink to the file in cases.trees: the exports of its filter and of
 * its columns, with tabs between them. The Mode goes beside that file. It fails a query that would run in the other engine.
 */
public final class Trees implements ExecuteWithHookContext {
  private final List<String> lines = new ArrayList<>();
  private Expressions expressions;
  private List<String> names;

  @Override
  public void run(HookContext context) throws Exception {
    boolean vectorized = context.getConf().getBoolean("hive.vectorized.execution.enabled", true);
    expressions = new Expressions(context.getConf(), vectorized, new Semijoins());
    names = Arrays.asList(context.getConf().get("cases.columns").split(","));
    lines.clear();
    for (TezTask task : Utilities.getTezTasks(Api.get(context.getQueryPlan(), "getRootTasks"))) {
      for (BaseWork work : task.getWork().getAllWork()) {
        if (work.getVectorMode() != vectorized) {
          throw new IllegalStateException("Hive does not vectorize it");
        }
        for (Operator<?> scan : work.getAllRootOperators()) {
          walk(scan, null, null, "");
        }
      }
    }
    Files.write(Paths.get(context.getConf().get("cases.trees")), lines);
    Files.write(Paths.get(context.getConf().get("cases.trees") + ".mode"), Arrays.asList(expressions.mode().toString()));
  }

  private void walk(Operator<?> operator, List<String> outputs, List<ExprNodeDesc> columns, String filter) {
    Object desc = operator.getConf();
    if (desc instanceof FilterDesc) {
      ExprNodeDesc predicate = inline(((FilterDesc) desc).getPredicate(), outputs, columns);
      filter = export(predicate, operator, vectorFilter(operator));
    } else if (desc instanceof SelectDesc) {
      List<ExprNodeDesc> selected = new ArrayList<>();
      for (ExprNodeDesc column : ((SelectDesc) desc).getColList()) {
        selected.add(inline(column, outputs, columns));
      }
      outputs = ((SelectDesc) desc).getOutputColumnNames();
      columns = selected;
    } else if (desc instanceof FileSinkDesc) {
      StringBuilder line = new StringBuilder(filter);
      VectorExpression[] vectorized = vectorColumns(operator.getParentOperators().get(0), columns.size());
      for (int i = 0; i < columns.size(); i++) {
        line.append('\t').append(export(columns.get(i), operator.getParentOperators().get(0), vectorized[i]));
      }
      lines.add(line.toString());
    }
    for (Operator<?> child : operator.getChildOperators()) {
      walk(child, outputs, columns, filter);
    }
  }

  /** Puts an earlier SELECT's expressions in the place of its columns. */
  private static ExprNodeDesc inline(ExprNodeDesc e, List<String> outputs, List<ExprNodeDesc> columns) {
    if (outputs == null) {
      return e;
    }
    if (e instanceof ExprNodeColumnDesc) {
      return columns.get(outputs.indexOf(((ExprNodeColumnDesc) e).getColumn()));
    }
    ExprNodeDesc copy = e.clone();
    if (copy.getChildren() != null) {
      copy.getChildren().replaceAll(child -> inline(child, outputs, columns));
    }
    return copy;
  }

  private static VectorExpression vectorFilter(Operator<?> operator) {
    return operator instanceof VectorFilterOperator ? ((VectorFilterOperator) operator).getPredicateExpression() : null;
  }

  /** Returns the vector expression of each column of a SELECT, or null where it has none. */
  private static VectorExpression[] vectorColumns(Operator<?> operator, int count) {
    VectorExpression[] columns = new VectorExpression[count];
    if (operator instanceof VectorSelectOperator) {
      VectorSelectOperator select = (VectorSelectOperator) operator;
      VectorSelectDesc desc = (VectorSelectDesc) select.getVectorDesc();
      int firstScratch = select.getInputVectorizationContext().firstOutputColumnIndex();
      int next = 0;
      for (int i = 0; i < count; i++) {
        if (desc.getProjectedOutputColumns()[i] >= firstScratch) {
          columns[i] = desc.getSelectExpressions()[next++];
        }
      }
    }
    return columns;
  }

  private String export(ExprNodeDesc e, Operator<?> operator, VectorExpression vectorized) {
    try {
      Message exported = expressions.export(e, column -> names.indexOf(column.getColumn()));
      if (vectorized != null) {
        new VectorPlan((VectorizationOperator) operator, false).check(vectorized);
      }
      return exported.toString();
    } catch (Refusal refusal) {
      return "!" + refusal.getMessage();
    }
  }
}
