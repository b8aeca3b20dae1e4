package io.github.tezling.hive;

/** Says why a vertex stays on the JVM. The reason holds no value from the query or its data. */
final class Refusal extends Exception {
  private static final long serialVersionUID = 1;

  /** The kinds of obstacle. Each is a reason code of tezling's counters. */
  enum Code {
    HIVE_OPERATOR,
    HIVE_FUNCTION,
    HIVE_TYPE,
    HIVE_PLAN,
    INPUT_FORMAT,
    OUTPUT_FORMAT,
    SETTING
  }

  final Code code;

  Refusal(Code code, String reason) {
    super(reason);
    this.code = code;
  }
}
