package io.github.tezling.hive;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import org.apache.hadoop.hive.common.type.HiveDecimal;
import org.apache.hadoop.hive.ql.plan.ExprNodeConstantDesc;
import org.apache.hadoop.hive.ql.plan.ExprNodeDesc;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfo;

/** The calls of one function that Go can run. It matches them as internal/sql/expr/signature.go does. */
final class Twin {
  final String name;
  private final List<Signature> signatures = new ArrayList<>();

  Twin(String name) {
    this.name = name;
  }

  /** Returns the bit of a type's kind, or 0 if Go does not have it. */
  static int kind(TypeInfo type) {
    int index = Arrays.asList(Twins.KINDS).indexOf(type.getTypeName().split("\\(")[0]);
    return index < 0 ? 0 : 1 << index;
  }

  Signature returning(int kinds) {
    Signature signature = new Signature(kinds);
    signatures.add(signature);
    return signature;
  }

  boolean takes(TypeInfo result, List<ExprNodeDesc> args, boolean vectorized) {
    return signatures.stream().anyMatch(signature -> signature.fits(result, args, vectorized));
  }

  /** A form of call: some arguments, then a group at least once, then the last ones. */
  static final class Signature {
    private final int results;
    private List<Param> args = Collections.emptyList();
    private List<Param> more = Collections.emptyList();
    private List<Param> last = Collections.emptyList();
    private Boolean engine;
    private ShortDecimals use = ShortDecimals.NO_USE;

    private Signature(int results) {
      this.results = results;
    }

    Signature args(Param... params) {
      args = Arrays.asList(params);
      return this;
    }

    Signature more(Param... params) {
      more = Arrays.asList(params);
      return this;
    }

    Signature last(Param... params) {
      last = Arrays.asList(params);
      return this;
    }

    Signature onShort(ShortDecimals use) {
      this.use = use;
      return this;
    }

    void onlyIfVectorized(boolean vectorized) {
      engine = vectorized;
    }

    private boolean fits(TypeInfo type, List<ExprNodeDesc> given, boolean vectorized) {
      int result = kind(type);
      List<Param> params = new ArrayList<>(args);
      do {
        params.addAll(more);
      } while (!more.isEmpty() && params.size() + last.size() < given.size());
      params.addAll(last);
      if (engine != null && engine != vectorized || (results & result) == 0 || params.size() != given.size()) {
        return false;
      }
      for (int i = 0; i < params.size(); i++) {
        if (!params.get(i).fits(given.get(i), result)) {
          return false;
        }
      }
      return !(vectorized && use.goesWrong(type, given));
    }
  }

  /** Says which arguments fit a place in a call. */
  static final class Param {
    private final int kinds;
    private final List<Double> among = new ArrayList<>();
    private boolean asResult;
    private boolean orNull;
    private boolean constant;
    private boolean variable;
    private boolean unsigned;
    private String without = "";

    Param(int kinds) {
      this.kinds = kinds;
    }

    Param asResult() {
      asResult = true;
      return this;
    }

    Param orNull() {
      orNull = true;
      return this;
    }

    Param constant() {
      constant = true;
      return this;
    }

    Param variable() {
      variable = true;
      return this;
    }

    Param unsigned() {
      unsigned = true;
      return this;
    }

    Param among(double number) {
      among.add(number);
      return this;
    }

    Param without(String characters) {
      without = characters;
      return this;
    }

    private boolean fits(ExprNodeDesc arg, int result) {
      boolean rightKind = (kind(arg.getTypeInfo()) & (asResult ? kinds | result : kinds)) != 0;
      if (!(arg instanceof ExprNodeConstantDesc)) {
        return rightKind && !constant;
      }
      Object value = ((ExprNodeConstantDesc) arg).getValue();
      if (value == null) {
        return orNull;
      }
      if (!rightKind || variable || unsigned && ((Number) value).longValue() < 0) {
        return false;
      }
      if (without.chars().anyMatch(c -> value.toString().indexOf(c) >= 0)) {
        return false;
      }
      return among.isEmpty()
          || among.contains(value instanceof HiveDecimal ? ((HiveDecimal) value).doubleValue() : ((Number) value).doubleValue());
    }
  }
}
