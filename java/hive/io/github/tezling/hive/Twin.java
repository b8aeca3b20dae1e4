package io.github.tezling.hive;

import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.regex.Pattern;
import org.apache.hadoop.hive.common.type.HiveDecimal;
import org.apache.hadoop.hive.ql.plan.ExprNodeConstantDesc;
import org.apache.hadoop.hive.ql.plan.ExprNodeDesc;
import org.apache.hadoop.hive.serde2.typeinfo.ListTypeInfo;
import org.apache.hadoop.hive.serde2.typeinfo.MapTypeInfo;
import org.apache.hadoop.hive.serde2.typeinfo.PrimitiveTypeInfo;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfo;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfoFactory;

/** The calls of one function that Go can run. It matches them as internal/sql/expr/match.go does. */
final class Twin {
  final String name;
  private final List<Signature> signatures = new ArrayList<>();

  Twin(String name) {
    this.name = name;
  }

  /** Returns the bit of a type's kind, or 0 if Go does not have it. */
  static int kind(TypeInfo type) {
    int index = Arrays.asList(Twins.KINDS).indexOf(type.getTypeName().split("[(<]")[0]);
    return index < 0 ? 0 : 1 << index;
  }

  Signature returning(int kinds) {
    Signature signature = new Signature(kinds);
    signatures.add(signature);
    return signature;
  }

  /** Returns the first signature that fits a call, or null. */
  Signature find(TypeInfo result, List<ExprNodeDesc> args, boolean vectorized) {
    return signatures.stream().filter(signature -> signature.fits(result, args, vectorized)).findFirst().orElse(null);
  }

  /** Returns the types within a nested type. */
  static List<TypeInfo> parts(TypeInfo type) {
    switch (type.getCategory()) {
      case LIST:
        return Collections.singletonList(((ListTypeInfo) type).getListElementTypeInfo());
      case MAP:
        return Arrays.asList(((MapTypeInfo) type).getMapKeyTypeInfo(), ((MapTypeInfo) type).getMapValueTypeInfo());
      case STRUCT:
        return Api.get(type, "getAllStructFieldTypeInfos");
      default:
        return Collections.emptyList();
    }
  }

  /** Names another type of a call. */
  enum Place {
    RESULT,
    RESULT_FIRST_PART,
    RESULT_SECOND_PART,
    FIRST_ARGUMENT,
    ARGUMENT_FIRST_PART;

    private TypeInfo in(TypeInfo result, List<ExprNodeDesc> args) {
      TypeInfo type = compareTo(FIRST_ARGUMENT) >= 0 ? args.get(0).getTypeInfo() : result;
      if (this == RESULT || this == FIRST_ARGUMENT) {
        return type;
      }
      int part = this == RESULT_SECOND_PART ? 1 : 0;
      return part < parts(type).size() ? parts(type).get(part) : TypeInfoFactory.voidTypeInfo;
    }
  }

  /** A form of call: some arguments, then a group at least once, then the last ones. */
  static final class Signature {
    /** Each is a key, an equals sign, and an expression that the value must match. */
    List<String> settings = Collections.emptyList();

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

    Signature needs(String... required) {
      settings = Arrays.asList(required);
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
        if (!params.get(i).fits(given.get(i), type, given)) {
          return false;
        }
      }
      return !(vectorized && use.goesWrong(type, given));
    }
  }

  /** Says which arguments fit a place in a call. */
  static final class Param {
    private static final int MAX_PATTERN = 1000;
    private static final String INTEGER = "(tiny|small|big)?int";
    private static final String EXACT = INTEGER + "|decimal.*";
    private static final String NUMBER = EXACT + "|float|double";

    private final int kinds;
    private final List<Double> among = new ArrayList<>();
    private boolean asResult;
    private boolean orNull;
    private boolean constant;
    private boolean variable;
    private boolean unsigned;
    private String without = "";
    private Pattern like;
    private int elements;
    private Place same;
    private Place into;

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

    Param like(String expression) {
      like = Pattern.compile(expression);
      return this;
    }

    Param elements(int elementKinds) {
      elements = elementKinds;
      return this;
    }

    Param same(Place place) {
      same = place;
      return this;
    }

    Param into(Place place) {
      into = place;
      return this;
    }

    private boolean takesType(TypeInfo type, TypeInfo result, List<ExprNodeDesc> args) {
      boolean likeResult = asResult && kind(type) == kind(result) && (type instanceof PrimitiveTypeInfo || type.equals(result));
      return (likeResult || (kind(type) & kinds) != 0)
          && (elements == 0 || !(type instanceof ListTypeInfo) || (kind(parts(type).get(0)) & elements) != 0)
          && (same == null || type.equals(same.in(result, args)))
          && (into == null || convertsSimply(type, into.in(result, args)));
    }

    private static boolean convertsSimply(TypeInfo from, TypeInfo to) {
      String source = from.getTypeName();
      String target = to.getTypeName();
      return from.equals(to)
          || target.matches(INTEGER) && source.matches(INTEGER) && kind(from) < kind(to)
          || target.startsWith("decimal") && source.matches(EXACT)
          || target.equals("double") && source.matches(NUMBER)
          || target.equals("string") && source.matches(NUMBER + "|(var)?char.*");
    }

    private boolean fits(ExprNodeDesc arg, TypeInfo result, List<ExprNodeDesc> args) {
      boolean rightKind = takesType(arg.getTypeInfo(), result, args);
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
      if (like != null) {
        return value.toString().getBytes(StandardCharsets.UTF_8).length <= MAX_PATTERN && like.matcher(value.toString()).matches();
      }
      return among.isEmpty()
          || among.contains(value instanceof HiveDecimal ? ((HiveDecimal) value).doubleValue() : ((Number) value).doubleValue());
    }
  }
}
