// Code generated from the table in internal/sql/expr. DO NOT EDIT.

package io.github.tezling.hive;

import java.util.HashMap;
import java.util.Map;

/** The types and the calls that have twins in Go. */
final class Twins {
  /** A kind's place in this list is its bit in a set of kinds. */
  static final String[] KINDS = {"void", "boolean", "tinyint", "smallint", "int", "bigint", "float", "double", "decimal", "string", "varchar", "char", "binary", "date", "timestamp", "interval_day_time", "interval_year_month"};

  /** By the name of the Java class. */
  static final Map<String, Twin> FUNCTIONS = new HashMap<>();

  private Twins() {}

  private static Twin add(String javaClass, String name) {
    Twin twin = new Twin(name);
    FUNCTIONS.put(javaClass, twin);
    return twin;
  }

  private static Twin.Param kinds(int kinds) {
    return new Twin.Param(kinds);
  }

  static {
    Twin twin;

    twin = add("org.apache.hadoop.hive.ql.udf.generic.GenericUDFOPAnd", "and");
    twin.returning(0x2).more(kinds(0x2).orNull());

    twin = add("org.apache.hadoop.hive.ql.udf.generic.GenericUDFOPOr", "or");
    twin.returning(0x2).more(kinds(0x2).orNull());

    twin = add("org.apache.hadoop.hive.ql.udf.generic.GenericUDFOPNot", "not");
    twin.returning(0x2).args(kinds(0x2));

    twin = add("org.apache.hadoop.hive.ql.udf.generic.GenericUDFOPNull", "is null");
    twin.returning(0x2).args(kinds(0x1ffff));

    twin = add("org.apache.hadoop.hive.ql.udf.generic.GenericUDFOPNotNull", "is not null");
    twin.returning(0x2).args(kinds(0x1ffff));

    twin = add("org.apache.hadoop.hive.ql.udf.generic.GenericUDFOPTrue", "is true");
    twin.returning(0x2).args(kinds(0x2));

    twin = add("org.apache.hadoop.hive.ql.udf.generic.GenericUDFOPNotTrue", "is not true");
    twin.returning(0x2).args(kinds(0x2));

    twin = add("org.apache.hadoop.hive.ql.udf.generic.GenericUDFOPFalse", "is false");
    twin.returning(0x2).args(kinds(0x2));

    twin = add("org.apache.hadoop.hive.ql.udf.generic.GenericUDFOPNotFalse", "is not false");
    twin.returning(0x2).args(kinds(0x2));

    twin = add("org.apache.hadoop.hive.ql.udf.generic.GenericUDFOPEqual", "=");
    twin.returning(0x2).args(kinds(0x13c), kinds(0x13c)).onShort(ShortDecimals.COMPARES);
    twin.returning(0x2).args(kinds(0xc0), kinds(0xc0)).onShort(ShortDecimals.COMPARES);
    twin.returning(0x2).args(kinds(0xe00), kinds(0xe00)).onShort(ShortDecimals.COMPARES);
    twin.returning(0x2).args(kinds(0x2), kinds(0x2)).onShort(ShortDecimals.COMPARES);
    twin.returning(0x2).args(kinds(0x2000), kinds(0x2000)).onShort(ShortDecimals.COMPARES);
    twin.returning(0x2).args(kinds(0x4000), kinds(0x4000)).onShort(ShortDecimals.COMPARES);
    twin.returning(0x2).args(kinds(0x80), kinds(0x13c));
    twin.returning(0x2).args(kinds(0x13c), kinds(0x80));

    twin = add("org.apache.hadoop.hive.ql.udf.generic.GenericUDFOPNotEqual", "<>");
    twin.returning(0x2).args(kinds(0x13c), kinds(0x13c)).onShort(ShortDecimals.COMPARES);
    twin.returning(0x2).args(kinds(0xc0), kinds(0xc0)).onShort(ShortDecimals.COMPARES);
    twin.returning(0x2).args(kinds(0xe00), kinds(0xe00)).onShort(ShortDecimals.COMPARES);
    twin.returning(0x2).args(kinds(0x2), kinds(0x2)).onShort(ShortDecimals.COMPARES);
    twin.returning(0x2).args(kinds(0x2000), kinds(0x2000)).onShort(ShortDecimals.COMPARES);
    twin.returning(0x2).args(kinds(0x4000), kinds(0x4000)).onShort(ShortDecimals.COMPARES);
    twin.returning(0x2).args(kinds(0x80), kinds(0x13c));
    twin.returning(0x2).args(kinds(0x13c), kinds(0x80));

    twin = add("org.apache.hadoop.hive.ql.udf.generic.GenericUDFOPLessThan", "<");
    twin.returning(0x2).args(kinds(0x13c), kinds(0x13c)).onShort(ShortDecimals.COMPARES);
    twin.returning(0x2).args(kinds(0xc0), kinds(0xc0)).onShort(ShortDecimals.COMPARES);
    twin.returning(0x2).args(kinds(0xe00), kinds(0xe00)).onShort(ShortDecimals.COMPARES);
    twin.returning(0x2).args(kinds(0x2), kinds(0x2)).onShort(ShortDecimals.COMPARES);
    twin.returning(0x2).args(kinds(0x2000), kinds(0x2000)).onShort(ShortDecimals.COMPARES);
    twin.returning(0x2).args(kinds(0x4000), kinds(0x4000)).onShort(ShortDecimals.COMPARES);
    twin.returning(0x2).args(kinds(0x80), kinds(0x13c));
    twin.returning(0x2).args(kinds(0x13c), kinds(0x80));

    twin = add("org.apache.hadoop.hive.ql.udf.generic.GenericUDFOPEqualOrLessThan", "<=");
    twin.returning(0x2).args(kinds(0x13c), kinds(0x13c)).onShort(ShortDecimals.COMPARES);
    twin.returning(0x2).args(kinds(0xc0), kinds(0xc0)).onShort(ShortDecimals.COMPARES);
    twin.returning(0x2).args(kinds(0xe00), kinds(0xe00)).onShort(ShortDecimals.COMPARES);
    twin.returning(0x2).args(kinds(0x2), kinds(0x2)).onShort(ShortDecimals.COMPARES);
    twin.returning(0x2).args(kinds(0x2000), kinds(0x2000)).onShort(ShortDecimals.COMPARES);
    twin.returning(0x2).args(kinds(0x4000), kinds(0x4000)).onShort(ShortDecimals.COMPARES);
    twin.returning(0x2).args(kinds(0x80), kinds(0x13c));
    twin.returning(0x2).args(kinds(0x13c), kinds(0x80));

    twin = add("org.apache.hadoop.hive.ql.udf.generic.GenericUDFOPGreaterThan", ">");
    twin.returning(0x2).args(kinds(0x13c), kinds(0x13c)).onShort(ShortDecimals.COMPARES);
    twin.returning(0x2).args(kinds(0xc0), kinds(0xc0)).onShort(ShortDecimals.COMPARES);
    twin.returning(0x2).args(kinds(0xe00), kinds(0xe00)).onShort(ShortDecimals.COMPARES);
    twin.returning(0x2).args(kinds(0x2), kinds(0x2)).onShort(ShortDecimals.COMPARES);
    twin.returning(0x2).args(kinds(0x2000), kinds(0x2000)).onShort(ShortDecimals.COMPARES);
    twin.returning(0x2).args(kinds(0x4000), kinds(0x4000)).onShort(ShortDecimals.COMPARES);
    twin.returning(0x2).args(kinds(0x80), kinds(0x13c));
    twin.returning(0x2).args(kinds(0x13c), kinds(0x80));

    twin = add("org.apache.hadoop.hive.ql.udf.generic.GenericUDFOPEqualOrGreaterThan", ">=");
    twin.returning(0x2).args(kinds(0x13c), kinds(0x13c)).onShort(ShortDecimals.COMPARES);
    twin.returning(0x2).args(kinds(0xc0), kinds(0xc0)).onShort(ShortDecimals.COMPARES);
    twin.returning(0x2).args(kinds(0xe00), kinds(0xe00)).onShort(ShortDecimals.COMPARES);
    twin.returning(0x2).args(kinds(0x2), kinds(0x2)).onShort(ShortDecimals.COMPARES);
    twin.returning(0x2).args(kinds(0x2000), kinds(0x2000)).onShort(ShortDecimals.COMPARES);
    twin.returning(0x2).args(kinds(0x4000), kinds(0x4000)).onShort(ShortDecimals.COMPARES);
    twin.returning(0x2).args(kinds(0x80), kinds(0x13c));
    twin.returning(0x2).args(kinds(0x13c), kinds(0x80));

    twin = add("org.apache.hadoop.hive.ql.udf.generic.GenericUDFBetween", "between");
    twin.returning(0x2).args(kinds(0x2).constant()).last(kinds(0x13c), kinds(0x13c), kinds(0x13c)).onShort(ShortDecimals.COMPARES);
    twin.returning(0x2).args(kinds(0x2).constant()).last(kinds(0xc0), kinds(0xc0), kinds(0xc0)).onShort(ShortDecimals.COMPARES);
    twin.returning(0x2).args(kinds(0x2).constant()).last(kinds(0xe00), kinds(0xe00), kinds(0xe00)).onShort(ShortDecimals.COMPARES);
    twin.returning(0x2).args(kinds(0x2).constant()).last(kinds(0x2000), kinds(0x2000), kinds(0x2000)).onShort(ShortDecimals.COMPARES);
    twin.returning(0x2).args(kinds(0x2).constant()).last(kinds(0x4000), kinds(0x4000), kinds(0x4000)).onShort(ShortDecimals.COMPARES);

    twin = add("org.apache.hadoop.hive.ql.udf.generic.GenericUDFIn", "in");
    twin.returning(0x2).args(kinds(0x3c)).more(kinds(0x3c).constant()).onShort(ShortDecimals.COMPARES);
    twin.returning(0x2).args(kinds(0x3c)).more(kinds(0x3c).orNull().constant()).onShort(ShortDecimals.COMPARES).onlyIfVectorized(false);
    twin.returning(0x2).args(kinds(0x100)).more(kinds(0x100).constant()).onShort(ShortDecimals.COMPARES);
    twin.returning(0x2).args(kinds(0x100)).more(kinds(0x100).orNull().constant()).onShort(ShortDecimals.COMPARES).onlyIfVectorized(false);
    twin.returning(0x2).args(kinds(0x40)).more(kinds(0x40).constant()).onShort(ShortDecimals.COMPARES);
    twin.returning(0x2).args(kinds(0x40)).more(kinds(0x40).orNull().constant()).onShort(ShortDecimals.COMPARES).onlyIfVectorized(false);
    twin.returning(0x2).args(kinds(0x80)).more(kinds(0x80).constant()).onShort(ShortDecimals.COMPARES);
    twin.returning(0x2).args(kinds(0x80)).more(kinds(0x80).orNull().constant()).onShort(ShortDecimals.COMPARES).onlyIfVectorized(false);
    twin.returning(0x2).args(kinds(0xe00)).more(kinds(0xe00).constant()).onShort(ShortDecimals.COMPARES);
    twin.returning(0x2).args(kinds(0xe00)).more(kinds(0xe00).orNull().constant()).onShort(ShortDecimals.COMPARES).onlyIfVectorized(false);
    twin.returning(0x2).args(kinds(0x2000)).more(kinds(0x2000).constant()).onShort(ShortDecimals.COMPARES);
    twin.returning(0x2).args(kinds(0x2000)).more(kinds(0x2000).orNull().constant()).onShort(ShortDecimals.COMPARES).onlyIfVectorized(false);
    twin.returning(0x2).args(kinds(0x4000)).more(kinds(0x4000).constant()).onShort(ShortDecimals.COMPARES);
    twin.returning(0x2).args(kinds(0x4000)).more(kinds(0x4000).orNull().constant()).onShort(ShortDecimals.COMPARES).onlyIfVectorized(false);

    twin = add("org.apache.hadoop.hive.ql.udf.generic.GenericUDFIf", "if");
    twin.returning(0x1fffe).args(kinds(0x2).orNull(), kinds(0x0).asResult().orNull(), kinds(0x0).asResult().orNull()).onShort(ShortDecimals.COMPUTES);
    twin.returning(0x3c).args(kinds(0x2).orNull(), kinds(0x3c).asResult().orNull(), kinds(0x3c).asResult().orNull()).onShort(ShortDecimals.COMPUTES);
    twin.returning(0x100).args(kinds(0x2).orNull(), kinds(0x3c).asResult().orNull(), kinds(0x3c).asResult().orNull()).onShort(ShortDecimals.COMPUTES);
    twin.returning(0x80).args(kinds(0x2).orNull(), kinds(0x3c).asResult().orNull(), kinds(0x3c).asResult().orNull()).onShort(ShortDecimals.COMPUTES);
    twin.returning(0x200).args(kinds(0x2).orNull(), kinds(0xe00).asResult().orNull(), kinds(0xe00).asResult().orNull()).onShort(ShortDecimals.COMPUTES);

    twin = add("org.apache.hadoop.hive.ql.udf.generic.GenericUDFWhen", "case");
    twin.returning(0x1fffe).more(kinds(0x2).orNull(), kinds(0x0).asResult().orNull()).onShort(ShortDecimals.COMPUTES);
    twin.returning(0x3c).more(kinds(0x2).orNull(), kinds(0x3c).asResult().orNull()).onShort(ShortDecimals.COMPUTES);
    twin.returning(0x100).more(kinds(0x2).orNull(), kinds(0x3c).asResult().orNull()).onShort(ShortDecimals.COMPUTES);
    twin.returning(0x80).more(kinds(0x2).orNull(), kinds(0x3c).asResult().orNull()).onShort(ShortDecimals.COMPUTES);
    twin.returning(0x200).more(kinds(0x2).orNull(), kinds(0xe00).asResult().orNull()).onShort(ShortDecimals.COMPUTES);
    twin.returning(0x1fffe).more(kinds(0x2).orNull(), kinds(0x0).asResult().orNull()).last(kinds(0x0).asResult().orNull()).onShort(ShortDecimals.COMPUTES);
    twin.returning(0x3c).more(kinds(0x2).orNull(), kinds(0x3c).asResult().orNull()).last(kinds(0x3c).asResult().orNull()).onShort(ShortDecimals.COMPUTES);
    twin.returning(0x100).more(kinds(0x2).orNull(), kinds(0x3c).asResult().orNull()).last(kinds(0x3c).asResult().orNull()).onShort(ShortDecimals.COMPUTES);
    twin.returning(0x80).more(kinds(0x2).orNull(), kinds(0x3c).asResult().orNull()).last(kinds(0x3c).asResult().orNull()).onShort(ShortDecimals.COMPUTES);
    twin.returning(0x200).more(kinds(0x2).orNull(), kinds(0xe00).asResult().orNull()).last(kinds(0xe00).asResult().orNull()).onShort(ShortDecimals.COMPUTES);

    twin = add("org.apache.hadoop.hive.ql.udf.generic.GenericUDFCoalesce", "coalesce");
    twin.returning(0x1fffe).more(kinds(0x0).asResult().orNull()).onShort(ShortDecimals.COMPUTES);
    twin.returning(0x3c).more(kinds(0x3c).asResult().orNull()).onShort(ShortDecimals.COMPUTES);
    twin.returning(0x100).more(kinds(0x3c).asResult().orNull()).onShort(ShortDecimals.COMPUTES);
    twin.returning(0x80).more(kinds(0x3c).asResult().orNull()).onShort(ShortDecimals.COMPUTES);
    twin.returning(0x200).more(kinds(0xe00).asResult().orNull()).onShort(ShortDecimals.COMPUTES);

    twin = add("org.apache.hadoop.hive.ql.udf.generic.GenericUDFOPPlus", "+");
    twin.returning(0x3c).args(kinds(0x3c), kinds(0x3c));
    twin.returning(0x100).args(kinds(0x13c), kinds(0x13c)).onShort(ShortDecimals.COMPUTES);
    twin.returning(0x80).args(kinds(0x1fc), kinds(0x1fc));
    twin.returning(0x40).args(kinds(0x7c), kinds(0x7c));
    twin.returning(0x4000).args(kinds(0x6000), kinds(0x8000));
    twin.returning(0x2000).args(kinds(0x2000), kinds(0x10000));
    twin.returning(0x4000).args(kinds(0x4000), kinds(0x10000));

    twin = add("org.apache.hadoop.hive.ql.udf.generic.GenericUDFOPMinus", "-");
    twin.returning(0x3c).args(kinds(0x3c), kinds(0x3c));
    twin.returning(0x100).args(kinds(0x13c), kinds(0x13c)).onShort(ShortDecimals.COMPUTES);
    twin.returning(0x80).args(kinds(0x1fc), kinds(0x1fc));
    twin.returning(0x40).args(kinds(0x7c), kinds(0x7c));
    twin.returning(0x4000).args(kinds(0x6000), kinds(0x8000));
    twin.returning(0x2000).args(kinds(0x2000), kinds(0x10000));
    twin.returning(0x4000).args(kinds(0x4000), kinds(0x10000));

    twin = add("org.apache.hadoop.hive.ql.udf.generic.GenericUDFOPMultiply", "*");
    twin.returning(0x3c).args(kinds(0x3c), kinds(0x3c));
    twin.returning(0x100).args(kinds(0x13c), kinds(0x13c)).onShort(ShortDecimals.MULTIPLIES);
    twin.returning(0x80).args(kinds(0x1fc), kinds(0x1fc));
    twin.returning(0x40).args(kinds(0x7c), kinds(0x7c));

    twin = add("org.apache.hadoop.hive.ql.udf.generic.GenericUDFOPDivide", "/");
    twin.returning(0x100).args(kinds(0x13c), kinds(0x13c)).onShort(ShortDecimals.DIVIDES);
    twin.returning(0x80).args(kinds(0x1fc), kinds(0x1fc));

    twin = add("org.apache.hadoop.hive.ql.udf.generic.GenericUDFOPNegative", "negative");
    twin.returning(0x3c).args(kinds(0x3c));
    twin.returning(0x100).args(kinds(0x100));
    twin.returning(0xc0).args(kinds(0xc0));

    twin = add("org.apache.hadoop.hive.ql.udf.generic.GenericUDFAbs", "abs");
    twin.returning(0x3c).args(kinds(0x3c));
    twin.returning(0x100).args(kinds(0x100));
    twin.returning(0xc0).args(kinds(0xc0));

    twin = add("org.apache.hadoop.hive.ql.udf.generic.GenericUDFRound", "round");
    twin.returning(0x100).args(kinds(0x100)).onShort(ShortDecimals.ROUNDS);
    twin.returning(0x100).args(kinds(0x100), kinds(0x10).constant()).onShort(ShortDecimals.ROUNDS);
    twin.returning(0x80).args(kinds(0x80)).onlyIfVectorized(true);
    twin.returning(0x80).args(kinds(0x80));
    twin.returning(0x80).args(kinds(0x80), kinds(0x10).constant());

    twin = add("org.apache.hadoop.hive.ql.udf.generic.GenericUDFPower", "power");
    twin.returning(0x80).args(kinds(0x1fc), kinds(0x1bc).constant().among(0.5).among(2));

    twin = add("org.apache.hadoop.hive.ql.udf.UDFLike", "like");
    twin.returning(0x2).args(kinds(0xe00), kinds(0x200).constant().without("\\\ufffd"));

    twin = add("org.apache.hadoop.hive.ql.udf.UDFSubstr", "substr");
    twin.returning(0x200).args(kinds(0xe00), kinds(0x10).constant()).onlyIfVectorized(true);
    twin.returning(0x200).args(kinds(0xe00), kinds(0x10).constant(), kinds(0x10).constant().unsigned()).onlyIfVectorized(true);
    twin.returning(0x200).args(kinds(0xe00), kinds(0x10).variable()).onlyIfVectorized(true);
    twin.returning(0x200).args(kinds(0xe00), kinds(0x10).variable(), kinds(0x10)).onlyIfVectorized(true);
    twin.returning(0x200).args(kinds(0xe00), kinds(0x10), kinds(0x10).variable()).onlyIfVectorized(true);
    twin.returning(0x200).args(kinds(0xe00), kinds(0x10)).onlyIfVectorized(false);
    twin.returning(0x200).args(kinds(0xe00), kinds(0x10), kinds(0x10)).onlyIfVectorized(false);

    twin = add("org.apache.hadoop.hive.ql.udf.generic.GenericUDFConcat", "concat");
    twin.returning(0x600).more(kinds(0xe00));
    twin.returning(0x800).more(kinds(0xe00)).onlyIfVectorized(true);

    twin = add("org.apache.hadoop.hive.ql.udf.generic.GenericUDFUpper", "upper");
    twin.returning(0x600).args(kinds(0xe00));
    twin.returning(0x800).args(kinds(0x800)).onlyIfVectorized(true);

    twin = add("org.apache.hadoop.hive.ql.udf.generic.GenericUDFLower", "lower");
    twin.returning(0x600).args(kinds(0xe00));
    twin.returning(0x800).args(kinds(0x800)).onlyIfVectorized(true);

    twin = add("org.apache.hadoop.hive.ql.udf.UDFYear", "year");
    twin.returning(0x10).args(kinds(0x6000));

    twin = add("org.apache.hadoop.hive.ql.udf.UDFMonth", "month");
    twin.returning(0x10).args(kinds(0x6000));

    twin = add("org.apache.hadoop.hive.ql.udf.UDFDayOfMonth", "day");
    twin.returning(0x10).args(kinds(0x6000));

    twin = add("org.apache.hadoop.hive.ql.udf.generic.GenericUDFGrouping", "grouping");
    twin.returning(0x20).args(kinds(0x30)).more(kinds(0x30).constant());

    twin = add("org.apache.hadoop.hive.ql.udf.generic.GenericUDFMurmurHash", "murmur_hash");
    twin.returning(0x10).more(kinds(0x2ffe));

    twin = add("org.apache.hadoop.hive.ql.udf.generic.GenericUDFSQCountCheck", "sq_count_check");
    twin.returning(0x2).args(kinds(0x3c));

    twin = add("org.apache.hadoop.hive.ql.udf.UDFToByte", "cast as tinyint");
    twin.returning(0x4).args(kinds(0xffe).orNull());

    twin = add("org.apache.hadoop.hive.ql.udf.UDFToShort", "cast as smallint");
    twin.returning(0x8).args(kinds(0xffe).orNull());

    twin = add("org.apache.hadoop.hive.ql.udf.UDFToInteger", "cast as int");
    twin.returning(0x10).args(kinds(0xffe).orNull());

    twin = add("org.apache.hadoop.hive.ql.udf.UDFToLong", "cast as bigint");
    twin.returning(0x20).args(kinds(0xffe).orNull());

    twin = add("org.apache.hadoop.hive.ql.udf.UDFToFloat", "cast as float");
    twin.returning(0x40).args(kinds(0xfc).orNull());

    twin = add("org.apache.hadoop.hive.ql.udf.UDFToDouble", "cast as double");
    twin.returning(0x80).args(kinds(0xffc).orNull());

    twin = add("org.apache.hadoop.hive.ql.udf.generic.GenericUDFToDecimal", "cast as decimal");
    twin.returning(0x100).args(kinds(0xffc).orNull());

    twin = add("org.apache.hadoop.hive.ql.udf.generic.GenericUDFToString", "cast as string");
    twin.returning(0x200).args(kinds(0x6ffe).orNull());

    twin = add("org.apache.hadoop.hive.ql.udf.generic.GenericUDFToVarchar", "cast as varchar");
    twin.returning(0x400).args(kinds(0x6ffe).orNull());

    twin = add("org.apache.hadoop.hive.ql.udf.generic.GenericUDFToChar", "cast as char");
    twin.returning(0x800).args(kinds(0x6ffe).orNull());

    twin = add("org.apache.hadoop.hive.ql.udf.generic.GenericUDFToDate", "cast as date");
    twin.returning(0x2000).args(kinds(0x6000).orNull());
    twin.returning(0x2000).args(kinds(0xe00).orNull()).onlyIfVectorized(true);

    twin = add("org.apache.hadoop.hive.ql.udf.generic.GenericUDFTimestamp", "cast as timestamp");
    twin.returning(0x4000).args(kinds(0x6000).orNull());
  }
}
