// Code generated from the table in internal/sql/expr. DO NOT EDIT.

package io.github.tezling.hive;

import java.util.HashMap;
import java.util.Map;

/** The types and the calls that have twins in Go. */
final class Twins {
  /** A kind's place in this list is its bit in a set of kinds. */
  static final String[] KINDS = {"void", "boolean", "tinyint", "smallint", "int", "bigint", "float", "double", "decimal", "string", "varchar", "char", "binary", "date", "timestamp", "interval_day_time", "interval_year_month", "timestamp with local time zone", "array", "map", "struct"};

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
    addFrom0();
    addFrom50();
    addFrom100();
    addFrom150();
    addFrom200();
  }

  private static void addFrom0() {
    Twin twin;

    twin = add("org.apache.hadoop.hive.ql.udf.generic.GenericUDFOPAnd", "and");
    twin.returning(0x2).more(kinds(0x2).orNull());

    twin = add("org.apache.hadoop.hive.ql.udf.generic.GenericUDFOPOr", "or");
    twin.returning(0x2).more(kinds(0x2).orNull());

    twin = add("org.apache.hadoop.hive.ql.udf.generic.GenericUDFOPNot", "not");
    twin.returning(0x2).args(kinds(0x2));

    twin = add("org.apache.hadoop.hive.ql.udf.generic.GenericUDFOPNull", "is null");
    twin.returning(0x2).args(kinds(0x1fffff));

    twin = add("org.apache.hadoop.hive.ql.udf.generic.GenericUDFOPNotNull", "is not null");
    twin.returning(0x2).args(kinds(0x1fffff));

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
    twin.returning(0x2).args(kinds(0x1000), kinds(0x1000)).onShort(ShortDecimals.COMPARES);
    twin.returning(0x2).args(kinds(0x8000), kinds(0x8000)).onShort(ShortDecimals.COMPARES);
    twin.returning(0x2).args(kinds(0x10000), kinds(0x10000)).onShort(ShortDecimals.COMPARES);
    twin.returning(0x2).args(kinds(0x20000), kinds(0x20000)).onShort(ShortDecimals.COMPARES);
    twin.returning(0x2).args(kinds(0x80), kinds(0x13c));
    twin.returning(0x2).args(kinds(0x13c), kinds(0x80));

    twin = add("org.apache.hadoop.hive.ql.udf.generic.GenericUDFOPNotEqual", "<>");
    twin.returning(0x2).args(kinds(0x13c), kinds(0x13c)).onShort(ShortDecimals.COMPARES);
    twin.returning(0x2).args(kinds(0xc0), kinds(0xc0)).onShort(ShortDecimals.COMPARES);
    twin.returning(0x2).args(kinds(0xe00), kinds(0xe00)).onShort(ShortDecimals.COMPARES);
    twin.returning(0x2).args(kinds(0x2), kinds(0x2)).onShort(ShortDecimals.COMPARES);
    twin.returning(0x2).args(kinds(0x2000), kinds(0x2000)).onShort(ShortDecimals.COMPARES);
    twin.returning(0x2).args(kinds(0x4000), kinds(0x4000)).onShort(ShortDecimals.COMPARES);
    twin.returning(0x2).args(kinds(0x1000), kinds(0x1000)).onShort(ShortDecimals.COMPARES);
    twin.returning(0x2).args(kinds(0x8000), kinds(0x8000)).onShort(ShortDecimals.COMPARES);
    twin.returning(0x2).args(kinds(0x10000), kinds(0x10000)).onShort(ShortDecimals.COMPARES);
    twin.returning(0x2).args(kinds(0x20000), kinds(0x20000)).onShort(ShortDecimals.COMPARES);
    twin.returning(0x2).args(kinds(0x80), kinds(0x13c));
    twin.returning(0x2).args(kinds(0x13c), kinds(0x80));

    twin = add("org.apache.hadoop.hive.ql.udf.generic.GenericUDFOPLessThan", "<");
    twin.returning(0x2).args(kinds(0x13c), kinds(0x13c)).onShort(ShortDecimals.COMPARES);
    twin.returning(0x2).args(kinds(0xc0), kinds(0xc0)).onShort(ShortDecimals.COMPARES);
    twin.returning(0x2).args(kinds(0xe00), kinds(0xe00)).onShort(ShortDecimals.COMPARES);
    twin.returning(0x2).args(kinds(0x2), kinds(0x2)).onShort(ShortDecimals.COMPARES);
    twin.returning(0x2).args(kinds(0x2000), kinds(0x2000)).onShort(ShortDecimals.COMPARES);
    twin.returning(0x2).args(kinds(0x4000), kinds(0x4000)).onShort(ShortDecimals.COMPARES);
    twin.returning(0x2).args(kinds(0x1000), kinds(0x1000)).onShort(ShortDecimals.COMPARES);
    twin.returning(0x2).args(kinds(0x8000), kinds(0x8000)).onShort(ShortDecimals.COMPARES);
    twin.returning(0x2).args(kinds(0x10000), kinds(0x10000)).onShort(ShortDecimals.COMPARES);
    twin.returning(0x2).args(kinds(0x20000), kinds(0x20000)).onShort(ShortDecimals.COMPARES);
    twin.returning(0x2).args(kinds(0x80), kinds(0x13c));
    twin.returning(0x2).args(kinds(0x13c), kinds(0x80));

    twin = add("org.apache.hadoop.hive.ql.udf.generic.GenericUDFOPEqualOrLessThan", "<=");
    twin.returning(0x2).args(kinds(0x13c), kinds(0x13c)).onShort(ShortDecimals.COMPARES);
    twin.returning(0x2).args(kinds(0xc0), kinds(0xc0)).onShort(ShortDecimals.COMPARES);
    twin.returning(0x2).args(kinds(0xe00), kinds(0xe00)).onShort(ShortDecimals.COMPARES);
    twin.returning(0x2).args(kinds(0x2), kinds(0x2)).onShort(ShortDecimals.COMPARES);
    twin.returning(0x2).args(kinds(0x2000), kinds(0x2000)).onShort(ShortDecimals.COMPARES);
    twin.returning(0x2).args(kinds(0x4000), kinds(0x4000)).onShort(ShortDecimals.COMPARES);
    twin.returning(0x2).args(kinds(0x1000), kinds(0x1000)).onShort(ShortDecimals.COMPARES);
    twin.returning(0x2).args(kinds(0x8000), kinds(0x8000)).onShort(ShortDecimals.COMPARES);
    twin.returning(0x2).args(kinds(0x10000), kinds(0x10000)).onShort(ShortDecimals.COMPARES);
    twin.returning(0x2).args(kinds(0x20000), kinds(0x20000)).onShort(ShortDecimals.COMPARES);
    twin.returning(0x2).args(kinds(0x80), kinds(0x13c));
    twin.returning(0x2).args(kinds(0x13c), kinds(0x80));

    twin = add("org.apache.hadoop.hive.ql.udf.generic.GenericUDFOPGreaterThan", ">");
    twin.returning(0x2).args(kinds(0x13c), kinds(0x13c)).onShort(ShortDecimals.COMPARES);
    twin.returning(0x2).args(kinds(0xc0), kinds(0xc0)).onShort(ShortDecimals.COMPARES);
    twin.returning(0x2).args(kinds(0xe00), kinds(0xe00)).onShort(ShortDecimals.COMPARES);
    twin.returning(0x2).args(kinds(0x2), kinds(0x2)).onShort(ShortDecimals.COMPARES);
    twin.returning(0x2).args(kinds(0x2000), kinds(0x2000)).onShort(ShortDecimals.COMPARES);
    twin.returning(0x2).args(kinds(0x4000), kinds(0x4000)).onShort(ShortDecimals.COMPARES);
    twin.returning(0x2).args(kinds(0x1000), kinds(0x1000)).onShort(ShortDecimals.COMPARES);
    twin.returning(0x2).args(kinds(0x8000), kinds(0x8000)).onShort(ShortDecimals.COMPARES);
    twin.returning(0x2).args(kinds(0x10000), kinds(0x10000)).onShort(ShortDecimals.COMPARES);
    twin.returning(0x2).args(kinds(0x20000), kinds(0x20000)).onShort(ShortDecimals.COMPARES);
    twin.returning(0x2).args(kinds(0x80), kinds(0x13c));
    twin.returning(0x2).args(kinds(0x13c), kinds(0x80));

    twin = add("org.apache.hadoop.hive.ql.udf.generic.GenericUDFOPEqualOrGreaterThan", ">=");
    twin.returning(0x2).args(kinds(0x13c), kinds(0x13c)).onShort(ShortDecimals.COMPARES);
    twin.returning(0x2).args(kinds(0xc0), kinds(0xc0)).onShort(ShortDecimals.COMPARES);
    twin.returning(0x2).args(kinds(0xe00), kinds(0xe00)).onShort(ShortDecimals.COMPARES);
    twin.returning(0x2).args(kinds(0x2), kinds(0x2)).onShort(ShortDecimals.COMPARES);
    twin.returning(0x2).args(kinds(0x2000), kinds(0x2000)).onShort(ShortDecimals.COMPARES);
    twin.returning(0x2).args(kinds(0x4000), kinds(0x4000)).onShort(ShortDecimals.COMPARES);
    twin.returning(0x2).args(kinds(0x1000), kinds(0x1000)).onShort(ShortDecimals.COMPARES);
    twin.returning(0x2).args(kinds(0x8000), kinds(0x8000)).onShort(ShortDecimals.COMPARES);
    twin.returning(0x2).args(kinds(0x10000), kinds(0x10000)).onShort(ShortDecimals.COMPARES);
    twin.returning(0x2).args(kinds(0x20000), kinds(0x20000)).onShort(ShortDecimals.COMPARES);
    twin.returning(0x2).args(kinds(0x80), kinds(0x13c));
    twin.returning(0x2).args(kinds(0x13c), kinds(0x80));

    twin = add("org.apache.hadoop.hive.ql.udf.generic.GenericUDFOPEqualNS", "<=>");
    twin.returning(0x2).args(kinds(0x13c), kinds(0x13c));
    twin.returning(0x2).args(kinds(0xc0), kinds(0xc0));
    twin.returning(0x2).args(kinds(0xe00), kinds(0xe00));
    twin.returning(0x2).args(kinds(0x2), kinds(0x2));
    twin.returning(0x2).args(kinds(0x2000), kinds(0x2000));
    twin.returning(0x2).args(kinds(0x4000), kinds(0x4000));
    twin.returning(0x2).args(kinds(0x1000), kinds(0x1000));
    twin.returning(0x2).args(kinds(0x8000), kinds(0x8000));
    twin.returning(0x2).args(kinds(0x10000), kinds(0x10000));
    twin.returning(0x2).args(kinds(0x20000), kinds(0x20000));

    twin = add("org.apache.hadoop.hive.ql.udf.generic.GenericUDFOPNotEqualNS", "is distinct from");
    twin.returning(0x2).args(kinds(0x13c), kinds(0x13c));
    twin.returning(0x2).args(kinds(0xc0), kinds(0xc0));
    twin.returning(0x2).args(kinds(0xe00), kinds(0xe00));
    twin.returning(0x2).args(kinds(0x2), kinds(0x2));
    twin.returning(0x2).args(kinds(0x2000), kinds(0x2000));
    twin.returning(0x2).args(kinds(0x4000), kinds(0x4000));
    twin.returning(0x2).args(kinds(0x1000), kinds(0x1000));
    twin.returning(0x2).args(kinds(0x8000), kinds(0x8000));
    twin.returning(0x2).args(kinds(0x10000), kinds(0x10000));
    twin.returning(0x2).args(kinds(0x20000), kinds(0x20000));

    twin = add("org.apache.hadoop.hive.ql.udf.generic.GenericUDFBetween", "between");
    twin.returning(0x2).args(kinds(0x2).constant()).last(kinds(0x13c), kinds(0x13c), kinds(0x13c)).onShort(ShortDecimals.COMPARES);
    twin.returning(0x2).args(kinds(0x2).constant()).last(kinds(0xc0), kinds(0xc0), kinds(0xc0)).onShort(ShortDecimals.COMPARES);
    twin.returning(0x2).args(kinds(0x2).constant()).last(kinds(0xe00), kinds(0xe00), kinds(0xe00)).onShort(ShortDecimals.COMPARES);
    twin.returning(0x2).args(kinds(0x2).constant()).last(kinds(0x2000), kinds(0x2000), kinds(0x2000)).onShort(ShortDecimals.COMPARES);
    twin.returning(0x2).args(kinds(0x2).constant()).last(kinds(0x4000), kinds(0x4000), kinds(0x4000)).onShort(ShortDecimals.COMPARES);
    twin.returning(0x2).args(kinds(0x2).constant()).last(kinds(0x20000), kinds(0x20000), kinds(0x20000)).onShort(ShortDecimals.COMPARES);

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
    twin.returning(0x1ffffe).args(kinds(0x2).orNull(), kinds(0x0).asResult().orNull(), kinds(0x0).asResult().orNull()).onShort(ShortDecimals.COMPUTES);
    twin.returning(0x3c).args(kinds(0x2).orNull(), kinds(0x3c).asResult().orNull(), kinds(0x3c).asResult().orNull()).onShort(ShortDecimals.COMPUTES);
    twin.returning(0x100).args(kinds(0x2).orNull(), kinds(0x3c).asResult().orNull(), kinds(0x3c).asResult().orNull()).onShort(ShortDecimals.COMPUTES);
    twin.returning(0x80).args(kinds(0x2).orNull(), kinds(0x3c).asResult().orNull(), kinds(0x3c).asResult().orNull()).onShort(ShortDecimals.COMPUTES);
    twin.returning(0x200).args(kinds(0x2).orNull(), kinds(0xe00).asResult().orNull(), kinds(0xe00).asResult().orNull()).onShort(ShortDecimals.COMPUTES);

    twin = add("org.apache.hadoop.hive.ql.udf.generic.GenericUDFWhen", "case");
    twin.returning(0x1ffffe).more(kinds(0x2).orNull(), kinds(0x0).asResult().orNull()).onShort(ShortDecimals.COMPUTES);
    twin.returning(0x3c).more(kinds(0x2).orNull(), kinds(0x3c).asResult().orNull()).onShort(ShortDecimals.COMPUTES);
    twin.returning(0x100).more(kinds(0x2).orNull(), kinds(0x3c).asResult().orNull()).onShort(ShortDecimals.COMPUTES);
    twin.returning(0x80).more(kinds(0x2).orNull(), kinds(0x3c).asResult().orNull()).onShort(ShortDecimals.COMPUTES);
    twin.returning(0x200).more(kinds(0x2).orNull(), kinds(0xe00).asResult().orNull()).onShort(ShortDecimals.COMPUTES);
    twin.returning(0x1ffffe).more(kinds(0x2).orNull(), kinds(0x0).asResult().orNull()).last(kinds(0x0).asResult().orNull()).onShort(ShortDecimals.COMPUTES);
    twin.returning(0x3c).more(kinds(0x2).orNull(), kinds(0x3c).asResult().orNull()).last(kinds(0x3c).asResult().orNull()).onShort(ShortDecimals.COMPUTES);
    twin.returning(0x100).more(kinds(0x2).orNull(), kinds(0x3c).asResult().orNull()).last(kinds(0x3c).asResult().orNull()).onShort(ShortDecimals.COMPUTES);
    twin.returning(0x80).more(kinds(0x2).orNull(), kinds(0x3c).asResult().orNull()).last(kinds(0x3c).asResult().orNull()).onShort(ShortDecimals.COMPUTES);
    twin.returning(0x200).more(kinds(0x2).orNull(), kinds(0xe00).asResult().orNull()).last(kinds(0xe00).asResult().orNull()).onShort(ShortDecimals.COMPUTES);

    twin = add("org.apache.hadoop.hive.ql.udf.generic.GenericUDFCoalesce", "coalesce");
    twin.returning(0x1ffffe).more(kinds(0x0).asResult().orNull()).onShort(ShortDecimals.COMPUTES);
    twin.returning(0x3c).more(kinds(0x3c).asResult().orNull()).onShort(ShortDecimals.COMPUTES);
    twin.returning(0x100).more(kinds(0x3c).asResult().orNull()).onShort(ShortDecimals.COMPUTES);
    twin.returning(0x80).more(kinds(0x3c).asResult().orNull()).onShort(ShortDecimals.COMPUTES);
    twin.returning(0x200).more(kinds(0xe00).asResult().orNull()).onShort(ShortDecimals.COMPUTES);

    twin = add("org.apache.hadoop.hive.ql.udf.generic.GenericUDFNullif", "nullif");
    twin.returning(0x6ffe).args(kinds(0x6ffe), kinds(0x6ffe).orNull().into(Twin.Place.FIRST_ARGUMENT));

    twin = add("org.apache.hadoop.hive.ql.udf.generic.GenericUDFGreatest", "greatest");
    twin.returning(0x6ffe).more(kinds(0x6ffe).orNull().into(Twin.Place.RESULT));

    twin = add("org.apache.hadoop.hive.ql.udf.generic.GenericUDFLeast", "least");
    twin.returning(0x6ffe).more(kinds(0x6ffe).orNull().into(Twin.Place.RESULT));

    twin = add("org.apache.hadoop.hive.ql.udf.generic.GenericUDFElt", "elt");
    twin.returning(0x200).args(kinds(0x1c)).more(kinds(0x200).orNull());

    twin = add("org.apache.hadoop.hive.ql.udf.generic.GenericUDFField", "field");
    twin.returning(0x10).args(kinds(0x6ffe)).more(kinds(0x6ffe).orNull().same(Twin.Place.FIRST_ARGUMENT));

    twin = add("org.apache.hadoop.hive.ql.udf.generic.GenericUDFWidthBucket", "width_bucket");
    twin.returning(0x10).args(kinds(0x80), kinds(0x1fc), kinds(0x1fc), kinds(0x1c));
    twin.returning(0x10).args(kinds(0x30), kinds(0x1c), kinds(0x1c), kinds(0x1c));

    twin = add("org.apache.hadoop.hive.ql.udf.generic.GenericUDFAssertTrue", "assert_true");
    twin.returning(0x1).args(kinds(0x2));

    twin = add("org.apache.hadoop.hive.ql.udf.generic.GenericUDFOPPlus", "+");
    twin.returning(0x3c).args(kinds(0x3c), kinds(0x3c));
    twin.returning(0x100).args(kinds(0x13c), kinds(0x13c)).onShort(ShortDecimals.COMPUTES);
    twin.returning(0x80).args(kinds(0x1fc), kinds(0x1fc));
    twin.returning(0x40).args(kinds(0x7c), kinds(0x7c));
    twin.returning(0x80).args(kinds(0xffc), kinds(0xffc));
    twin.returning(0x8000).args(kinds(0x8000), kinds(0x8000));
    twin.returning(0x10000).args(kinds(0x10000), kinds(0x10000));
    twin.returning(0x4000).args(kinds(0x6000), kinds(0x8000));
    twin.returning(0x2000).args(kinds(0x2000), kinds(0x10000));
    twin.returning(0x4000).args(kinds(0x4000), kinds(0x10000));
    twin.returning(0x4000).args(kinds(0x8000), kinds(0x6000));
    twin.returning(0x2000).args(kinds(0x10000), kinds(0x2000));
    twin.returning(0x4000).args(kinds(0x10000), kinds(0x4000));

    twin = add("org.apache.hadoop.hive.ql.udf.generic.GenericUDFOPMinus", "-");
    twin.returning(0x3c).args(kinds(0x3c), kinds(0x3c));
    twin.returning(0x100).args(kinds(0x13c), kinds(0x13c)).onShort(ShortDecimals.COMPUTES);
    twin.returning(0x80).args(kinds(0x1fc), kinds(0x1fc));
    twin.returning(0x40).args(kinds(0x7c), kinds(0x7c));
    twin.returning(0x80).args(kinds(0xffc), kinds(0xffc));
    twin.returning(0x8000).args(kinds(0x8000), kinds(0x8000));
    twin.returning(0x10000).args(kinds(0x10000), kinds(0x10000));
    twin.returning(0x4000).args(kinds(0x6000), kinds(0x8000));
    twin.returning(0x2000).args(kinds(0x2000), kinds(0x10000));
    twin.returning(0x4000).args(kinds(0x4000), kinds(0x10000));
    twin.returning(0x8000).args(kinds(0x6000), kinds(0x6000));

    twin = add("org.apache.hadoop.hive.ql.udf.generic.GenericUDFOPMultiply", "*");
    twin.returning(0x3c).args(kinds(0x3c), kinds(0x3c));
    twin.returning(0x100).args(kinds(0x13c), kinds(0x13c)).onShort(ShortDecimals.MULTIPLIES);
    twin.returning(0x80).args(kinds(0x1fc), kinds(0x1fc));
    twin.returning(0x40).args(kinds(0x7c), kinds(0x7c));
    twin.returning(0x80).args(kinds(0xffc), kinds(0xffc));

    twin = add("org.apache.hadoop.hive.ql.udf.generic.GenericUDFOPDivide", "/");
    twin.returning(0x100).args(kinds(0x13c), kinds(0x13c)).onShort(ShortDecimals.DIVIDES);
    twin.returning(0x80).args(kinds(0x1fc), kinds(0x1fc));
    twin.returning(0x80).args(kinds(0xffc), kinds(0xffc));

    twin = add("org.apache.hadoop.hive.ql.udf.generic.GenericUDFOPNegative", "negative");
    twin.returning(0x3c).args(kinds(0x3c));
    twin.returning(0x100).args(kinds(0x100));
    twin.returning(0xc0).args(kinds(0xc0));

    twin = add("org.apache.hadoop.hive.ql.udf.generic.GenericUDFAbs", "abs");
    twin.returning(0x3c).args(kinds(0x3c));
    twin.returning(0x100).args(kinds(0x100));
    twin.returning(0xc0).args(kinds(0xc0));

    twin = add("org.apache.hadoop.hive.ql.udf.generic.GenericUDFOPMod", "%");
    twin.returning(0x3c).args(kinds(0x3c), kinds(0x3c));
    twin.returning(0x100).args(kinds(0x13c), kinds(0x13c));
    twin.returning(0x80).args(kinds(0x1fc), kinds(0x1fc));
    twin.returning(0x40).args(kinds(0x7c), kinds(0x7c));
    twin.returning(0x80).args(kinds(0xffc), kinds(0xffc));

    twin = add("org.apache.hadoop.hive.ql.udf.generic.GenericUDFPosMod", "pmod");
    twin.returning(0x3c).args(kinds(0x3c).variable(), kinds(0x3c).constant());
    twin.returning(0x3c).args(kinds(0x3c), kinds(0x3c));
    twin.returning(0x100).args(kinds(0x13c), kinds(0x13c));
    twin.returning(0x40).args(kinds(0x7c), kinds(0x7c));
    twin.returning(0x80).args(kinds(0xffc), kinds(0xffc));

    twin = add("org.apache.hadoop.hive.ql.udf.UDFOPLongDivide", "div");
    twin.returning(0x20).args(kinds(0x3c), kinds(0x3c));

    twin = add("org.apache.hadoop.hive.ql.udf.UDFSign", "sign");
    twin.returning(0x80).args(kinds(0xfc));
    twin.returning(0x10).args(kinds(0x100));

    twin = add("org.apache.hadoop.hive.ql.udf.generic.GenericUDFRound", "round");
    twin.returning(0x100).args(kinds(0x100)).onShort(ShortDecimals.ROUNDS);
    twin.returning(0x100).args(kinds(0x100), kinds(0x10).constant()).onShort(ShortDecimals.ROUNDS);
    twin.returning(0xc0).args(kinds(0xc0)).onlyIfVectorized(true);
    twin.returning(0xc0).args(kinds(0xc0));
    twin.returning(0xc0).args(kinds(0xc0), kinds(0x10).constant());
    twin.returning(0x80).args(kinds(0xe00));
    twin.returning(0x80).args(kinds(0xe00), kinds(0x10).constant());
    twin.returning(0x3c).args(kinds(0x3c));
    twin.returning(0x3c).args(kinds(0x3c), kinds(0x10).constant());

    twin = add("org.apache.hadoop.hive.ql.udf.generic.GenericUDFBRound", "bround");
    twin.returning(0x100).args(kinds(0x100)).onShort(ShortDecimals.ROUNDS);
    twin.returning(0x100).args(kinds(0x100), kinds(0x10).constant()).onShort(ShortDecimals.ROUNDS);
    twin.returning(0xc0).args(kinds(0xc0)).onlyIfVectorized(true);
    twin.returning(0xc0).args(kinds(0xc0));
    twin.returning(0xc0).args(kinds(0xc0), kinds(0x10).constant());
    twin.returning(0x80).args(kinds(0xe00));
    twin.returning(0x80).args(kinds(0xe00), kinds(0x10).constant());
    twin.returning(0x3c).args(kinds(0x3c));
    twin.returning(0x3c).args(kinds(0x3c), kinds(0x10).constant());

    twin = add("org.apache.hadoop.hive.ql.udf.generic.GenericUDFFloor", "floor");
    twin.returning(0x100).args(kinds(0x100)).onShort(ShortDecimals.ROUNDS);
    twin.returning(0x20).args(kinds(0xfc));
    twin.returning(0x20).args(kinds(0xe00));

    twin = add("org.apache.hadoop.hive.ql.udf.generic.GenericUDFCeil", "ceil");
    twin.returning(0x100).args(kinds(0x100)).onShort(ShortDecimals.ROUNDS);
    twin.returning(0x20).args(kinds(0xfc));
    twin.returning(0x20).args(kinds(0xe00));

    twin = add("org.apache.hadoop.hive.ql.udf.generic.GenericUDFPower", "power");
    twin.returning(0x80).args(kinds(0x1fc).variable(), kinds(0x1c0).constant());
    twin.returning(0x80).args(kinds(0xffc), kinds(0xffc));

    twin = add("org.apache.hadoop.hive.ql.udf.UDFSqrt", "sqrt");
    twin.returning(0x80).args(kinds(0x1fc).variable());
    twin.returning(0x80).args(kinds(0xffc));

    twin = add("org.apache.hadoop.hive.ql.udf.generic.GenericUDFCbrt", "cbrt");
    twin.returning(0x80).args(kinds(0x1fc));

    twin = add("org.apache.hadoop.hive.ql.udf.UDFExp", "exp");
    twin.returning(0x80).args(kinds(0x1fc).variable());
    twin.returning(0x80).args(kinds(0xffc));

    twin = add("org.apache.hadoop.hive.ql.udf.UDFLn", "ln");
    twin.returning(0x80).args(kinds(0x1fc).variable());
    twin.returning(0x80).args(kinds(0xffc));

    twin = add("org.apache.hadoop.hive.ql.udf.UDFLog", "log");
    twin.returning(0x80).args(kinds(0x1fc).variable());
    twin.returning(0x80).args(kinds(0xffc));
    twin.returning(0x80).args(kinds(0x1c0).constant(), kinds(0x1fc).variable()).onlyIfVectorized(true);
    twin.returning(0x80).args(kinds(0x1fc), kinds(0x1fc)).onlyIfVectorized(false);
    twin.returning(0x80).args(kinds(0xfc), kinds(0xfc));

    twin = add("org.apache.hadoop.hive.ql.udf.UDFLog2", "log2");
    twin.returning(0x80).args(kinds(0x1fc).variable());
    twin.returning(0x80).args(kinds(0xffc));
  }

  private static void addFrom50() {
    Twin twin;

    twin = add("org.apache.hadoop.hive.ql.udf.UDFLog10", "log10");
    twin.returning(0x80).args(kinds(0x1fc).variable());
    twin.returning(0x80).args(kinds(0xffc));

    twin = add("org.apache.hadoop.hive.ql.udf.UDFSin", "sin");
    twin.returning(0x80).args(kinds(0x1fc).variable());
    twin.returning(0x80).args(kinds(0xffc));

    twin = add("org.apache.hadoop.hive.ql.udf.UDFCos", "cos");
    twin.returning(0x80).args(kinds(0x1fc).variable());
    twin.returning(0x80).args(kinds(0xffc));

    twin = add("org.apache.hadoop.hive.ql.udf.UDFTan", "tan");
    twin.returning(0x80).args(kinds(0x1fc).variable());
    twin.returning(0x80).args(kinds(0xffc));

    twin = add("org.apache.hadoop.hive.ql.udf.UDFAsin", "asin");
    twin.returning(0x80).args(kinds(0x1fc).variable());
    twin.returning(0x80).args(kinds(0xffc));

    twin = add("org.apache.hadoop.hive.ql.udf.UDFAcos", "acos");
    twin.returning(0x80).args(kinds(0x1fc).variable());
    twin.returning(0x80).args(kinds(0xffc));

    twin = add("org.apache.hadoop.hive.ql.udf.UDFAtan", "atan");
    twin.returning(0x80).args(kinds(0x1fc).variable());
    twin.returning(0x80).args(kinds(0xffc));

    twin = add("org.apache.hadoop.hive.ql.udf.UDFSinh", "sinh");
    twin.returning(0x80).args(kinds(0x1fc).variable());
    twin.returning(0x80).args(kinds(0xffc));

    twin = add("org.apache.hadoop.hive.ql.udf.UDFCosh", "cosh");
    twin.returning(0x80).args(kinds(0x1fc).variable());
    twin.returning(0x80).args(kinds(0xffc));

    twin = add("org.apache.hadoop.hive.ql.udf.UDFTanh", "tanh");
    twin.returning(0x80).args(kinds(0x1fc).variable());
    twin.returning(0x80).args(kinds(0xffc));

    twin = add("org.apache.hadoop.hive.ql.udf.UDFDegrees", "degrees");
    twin.returning(0x80).args(kinds(0x1fc).variable());
    twin.returning(0x80).args(kinds(0xffc));

    twin = add("org.apache.hadoop.hive.ql.udf.UDFRadians", "radians");
    twin.returning(0x80).args(kinds(0x1fc).variable());
    twin.returning(0x80).args(kinds(0xffc));

    twin = add("org.apache.hadoop.hive.ql.udf.generic.GenericUDFFactorial", "factorial");
    twin.returning(0x20).args(kinds(0x1c));

    twin = add("org.apache.hadoop.hive.ql.udf.UDFRand", "rand");
    twin.returning(0x80);

    twin = add("org.apache.hadoop.hive.ql.udf.UDFOPBitAnd", "&");
    twin.returning(0x3c).args(kinds(0x3c), kinds(0x3c));

    twin = add("org.apache.hadoop.hive.ql.udf.UDFOPBitOr", "|");
    twin.returning(0x3c).args(kinds(0x3c), kinds(0x3c));

    twin = add("org.apache.hadoop.hive.ql.udf.UDFOPBitXor", "^");
    twin.returning(0x3c).args(kinds(0x3c), kinds(0x3c));

    twin = add("org.apache.hadoop.hive.ql.udf.UDFOPBitNot", "~");
    twin.returning(0x3c).args(kinds(0x3c));

    twin = add("org.apache.hadoop.hive.ql.udf.UDFOPBitShiftLeft", "shiftleft");
    twin.returning(0x30).args(kinds(0x3c), kinds(0x1c));

    twin = add("org.apache.hadoop.hive.ql.udf.UDFOPBitShiftRight", "shiftright");
    twin.returning(0x30).args(kinds(0x3c), kinds(0x1c));

    twin = add("org.apache.hadoop.hive.ql.udf.UDFOPBitShiftRightUnsigned", "shiftrightunsigned");
    twin.returning(0x30).args(kinds(0x3c), kinds(0x1c));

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
    twin.returning(0x200).args(kinds(0x61fc), kinds(0x1c));
    twin.returning(0x200).args(kinds(0x61fc), kinds(0x1c), kinds(0x1c));

    twin = add("org.apache.hadoop.hive.ql.udf.generic.GenericUDFConcat", "concat");
    twin.returning(0x600).more(kinds(0xe00));
    twin.returning(0x800).more(kinds(0xe00)).onlyIfVectorized(true);
    twin.returning(0x200).more(kinds(0x6ffe));
    twin.returning(0x1000).more(kinds(0x1000));

    twin = add("org.apache.hadoop.hive.ql.udf.generic.GenericUDFUpper", "upper");
    twin.returning(0x600).args(kinds(0xe00)).needs("user.language=(?!tr$|az$|lt$).*");
    twin.returning(0x800).args(kinds(0x800)).needs("user.language=(?!tr$|az$|lt$).*").onlyIfVectorized(true);
    twin.returning(0x200).args(kinds(0x6ffe)).needs("user.language=(?!tr$|az$|lt$).*");

    twin = add("org.apache.hadoop.hive.ql.udf.generic.GenericUDFLower", "lower");
    twin.returning(0x600).args(kinds(0xe00)).needs("user.language=(?!tr$|az$|lt$).*");
    twin.returning(0x800).args(kinds(0x800)).needs("user.language=(?!tr$|az$|lt$).*").onlyIfVectorized(true);
    twin.returning(0x200).args(kinds(0x6ffe)).needs("user.language=(?!tr$|az$|lt$).*");

    twin = add("org.apache.hadoop.hive.ql.udf.generic.GenericUDFInitCap", "initcap");
    twin.returning(0x200).args(kinds(0xe00)).needs("user.language=(?!tr$|az$|lt$).*");

    twin = add("org.apache.hadoop.hive.ql.udf.generic.GenericUDFConcatWS", "concat_ws");
    twin.returning(0x200).args(kinds(0xe00)).more(kinds(0x40e00).orNull().elements(0x600));

    twin = add("org.apache.hadoop.hive.ql.udf.generic.GenericUDFTrim", "trim");
    twin.returning(0x200).args(kinds(0xe00));
    twin.returning(0x200).args(kinds(0xe00), kinds(0x200).constant().like("[\\x00-\\x7f]*"));

    twin = add("org.apache.hadoop.hive.ql.udf.generic.GenericUDFLTrim", "ltrim");
    twin.returning(0x200).args(kinds(0xe00));
    twin.returning(0x200).args(kinds(0xe00), kinds(0x200).constant().like("[\\x00-\\x7f]*"));

    twin = add("org.apache.hadoop.hive.ql.udf.generic.GenericUDFRTrim", "rtrim");
    twin.returning(0x200).args(kinds(0xe00));
    twin.returning(0x200).args(kinds(0xe00), kinds(0x200).constant().like("[\\x00-\\x7f]*"));

    twin = add("org.apache.hadoop.hive.ql.udf.generic.GenericUDFLpad", "lpad");
    twin.returning(0x200).args(kinds(0x6ffe), kinds(0x1c), kinds(0x6ffe));

    twin = add("org.apache.hadoop.hive.ql.udf.generic.GenericUDFRpad", "rpad");
    twin.returning(0x200).args(kinds(0x6ffe), kinds(0x1c), kinds(0x6ffe));

    twin = add("org.apache.hadoop.hive.ql.udf.UDFRepeat", "repeat");
    twin.returning(0x200).args(kinds(0xffc), kinds(0x1c));

    twin = add("org.apache.hadoop.hive.ql.udf.UDFSpace", "space");
    twin.returning(0x200).args(kinds(0x1c));

    twin = add("org.apache.hadoop.hive.ql.udf.UDFReverse", "reverse");
    twin.returning(0x200).args(kinds(0x6ffc));

    twin = add("org.apache.hadoop.hive.ql.udf.UDFReplace", "replace");
    twin.returning(0x200).args(kinds(0x6ffc), kinds(0xffc), kinds(0xffc));

    twin = add("org.apache.hadoop.hive.ql.udf.generic.GenericUDFTranslate", "translate");
    twin.returning(0x200).args(kinds(0xe00), kinds(0x200).constant(), kinds(0x200).constant());

    twin = add("org.apache.hadoop.hive.ql.udf.generic.GenericUDFSubstringIndex", "substring_index");
    twin.returning(0x200).args(kinds(0xe00), kinds(0x200).constant(), kinds(0x1c).constant());

    twin = add("org.apache.hadoop.hive.ql.udf.generic.GenericUDFQuote", "quote");
    twin.returning(0x200).args(kinds(0x6ffe));

    twin = add("org.apache.hadoop.hive.ql.udf.generic.GenericUDFFormatNumber", "format_number");
    twin.returning(0x200).args(kinds(0x1f0), kinds(0x10).constant().unsigned()).needs("user.language=en", "user.country=(US)?");

    twin = add("org.apache.hadoop.hive.ql.udf.generic.GenericUDFPrintf", "printf");
    twin.returning(0x200).args(kinds(0x200).constant().like("(?:[^%]|%(-?[1-9][0-9]{0,2})?(?:\\.([0-9]{1,2}))?(s)|%(,?(?:[-0]?[1-9][0-9]{0,2})?)(?:(d)|(?:\\.([0-9]{1,2}))?(f))|%(%|n))*")).more(kinds(0x7fc));

    twin = add("org.apache.hadoop.hive.ql.udf.generic.GenericUDFLength", "length");
    twin.returning(0x10).args(kinds(0xe00));
    twin.returning(0x10).args(kinds(0x1000));

    twin = add("org.apache.hadoop.hive.ql.udf.generic.GenericUDFCharacterLength", "character_length");
    twin.returning(0x10).args(kinds(0xe00));

    twin = add("org.apache.hadoop.hive.ql.udf.generic.GenericUDFOctetLength", "octet_length");
    twin.returning(0x10).args(kinds(0xe00).variable()).onlyIfVectorized(true);

    twin = add("org.apache.hadoop.hive.ql.udf.UDFAscii", "ascii");
    twin.returning(0x10).args(kinds(0xffc));

    twin = add("org.apache.hadoop.hive.ql.udf.generic.GenericUDFInstr", "instr");
    twin.returning(0x10).args(kinds(0x6ffe), kinds(0x6ffe));
    twin.returning(0x10).args(kinds(0x6ffe), kinds(0x6ffe), kinds(0x1c).constant());
    twin.returning(0x10).args(kinds(0x6ffe), kinds(0x6ffe), kinds(0x1c).constant(), kinds(0x1c).constant());

    twin = add("org.apache.hadoop.hive.ql.udf.generic.GenericUDFLocate", "locate");
    twin.returning(0x10).args(kinds(0x6ffe), kinds(0x6ffe));
    twin.returning(0x10).args(kinds(0x6ffe), kinds(0x6ffe), kinds(0x1c).orNull());

    twin = add("org.apache.hadoop.hive.ql.udf.UDFFindInSet", "find_in_set");
    twin.returning(0x10).args(kinds(0xffc), kinds(0xe00));

    twin = add("org.apache.hadoop.hive.ql.udf.generic.GenericUDFLevenshtein", "levenshtein");
    twin.returning(0x10).args(kinds(0xe00), kinds(0xe00));
  }

  private static void addFrom100() {
    Twin twin;

    twin = add("org.apache.hadoop.hive.ql.udf.generic.GenericUDFSoundex", "soundex");
    twin.returning(0x200).args(kinds(0xe00));

    twin = add("org.apache.hadoop.hive.ql.udf.generic.GenericUDFRegExp", "rlike");
    twin.returning(0x2).args(kinds(0xe00), kinds(0x200).constant().like("(?:\\(\\?(?:i|s|is|si)\\))?(?:(?:[^\\\\\\[(){|^$*+?\\x{10000}-\\x{10FFFF}]|\\\\(?:[tnrfae]|[ -/:-@\\[-\\x60{-~]|x[0-9a-fA-F]{2}|u[0-9a-cefA-CEF][0-9a-fA-F]{3})|\\\\[dsw]|\\\\p\\{(?:Lower|Upper|ASCII|Alpha|Digit|Alnum|Punct|Graph|Print|Blank|Cntrl|XDigit|Space)\\}|\\\\[DSW]|\\[(?:&?(?:(?:[^\\\\\\[\\]&\\x{10000}-\\x{10FFFF}]|\\\\(?:[tnrfae]|[ -/:-@\\[-\\x60{-~]|x[0-9a-fA-F]{2}|u[0-9a-cefA-CEF][0-9a-fA-F]{3}))|\\\\[dsw]|\\\\p\\{(?:Lower|Upper|ASCII|Alpha|Digit|Alnum|Punct|Graph|Print|Blank|Cntrl|XDigit|Space)\\}|\\\\[DSW])+(?:&(?:(?:[^\\\\\\[\\]&\\x{10000}-\\x{10FFFF}]|\\\\(?:[tnrfae]|[ -/:-@\\[-\\x60{-~]|x[0-9a-fA-F]{2}|u[0-9a-cefA-CEF][0-9a-fA-F]{3}))|\\\\[dsw]|\\\\p\\{(?:Lower|Upper|ASCII|Alpha|Digit|Alnum|Punct|Graph|Print|Blank|Cntrl|XDigit|Space)\\}|\\\\[DSW])+)*&?|&)\\]|\\))(?:(?:[*+?]|\\{[0-9]{1,3}(?:,[0-9]{0,3})?\\})\\??)?|\\((?:\\?:)?|[|^$])*")).needs("hive.use.googleregex.engine=(false)?");

    twin = add("org.apache.hadoop.hive.ql.udf.UDFRegExpExtract", "regexp_extract");
    twin.returning(0x200).args(kinds(0xffc), kinds(0x200).constant().like("(?:\\(\\?(?:i|s|is|si)\\))?(?:(?:[^\\\\\\[(){|^$*+?\\x{10000}-\\x{10FFFF}]|\\\\(?:[tnrfae]|[ -/:-@\\[-\\x60{-~]|x[0-9a-fA-F]{2}|u[0-9a-cefA-CEF][0-9a-fA-F]{3})|\\\\[dsw]|\\\\p\\{(?:Lower|Upper|ASCII|Alpha|Digit|Alnum|Punct|Graph|Print|Blank|Cntrl|XDigit|Space)\\}|\\\\[DSW]|\\[(?:&?(?:(?:[^\\\\\\[\\]&\\x{10000}-\\x{10FFFF}]|\\\\(?:[tnrfae]|[ -/:-@\\[-\\x60{-~]|x[0-9a-fA-F]{2}|u[0-9a-cefA-CEF][0-9a-fA-F]{3}))|\\\\[dsw]|\\\\p\\{(?:Lower|Upper|ASCII|Alpha|Digit|Alnum|Punct|Graph|Print|Blank|Cntrl|XDigit|Space)\\}|\\\\[DSW])+(?:&(?:(?:[^\\\\\\[\\]&\\x{10000}-\\x{10FFFF}]|\\\\(?:[tnrfae]|[ -/:-@\\[-\\x60{-~]|x[0-9a-fA-F]{2}|u[0-9a-cefA-CEF][0-9a-fA-F]{3}))|\\\\[dsw]|\\\\p\\{(?:Lower|Upper|ASCII|Alpha|Digit|Alnum|Punct|Graph|Print|Blank|Cntrl|XDigit|Space)\\}|\\\\[DSW])+)*&?|&)\\]|\\))(?:(?:[*+?]|\\{[0-9]{1,3}(?:,[0-9]{0,3})?\\})\\??)?|\\((?:\\?:)?|[|^$])*"));
    twin.returning(0x200).args(kinds(0xffc), kinds(0x200).constant().like("(?:\\(\\?(?:i|s|is|si)\\))?(?:(?:[^\\\\\\[(){|^$*+?\\x{10000}-\\x{10FFFF}]|\\\\(?:[tnrfae]|[ -/:-@\\[-\\x60{-~]|x[0-9a-fA-F]{2}|u[0-9a-cefA-CEF][0-9a-fA-F]{3})|\\\\[dsw]|\\\\p\\{(?:Lower|Upper|ASCII|Alpha|Digit|Alnum|Punct|Graph|Print|Blank|Cntrl|XDigit|Space)\\}|\\\\[DSW]|\\[(?:&?(?:(?:[^\\\\\\[\\]&\\x{10000}-\\x{10FFFF}]|\\\\(?:[tnrfae]|[ -/:-@\\[-\\x60{-~]|x[0-9a-fA-F]{2}|u[0-9a-cefA-CEF][0-9a-fA-F]{3}))|\\\\[dsw]|\\\\p\\{(?:Lower|Upper|ASCII|Alpha|Digit|Alnum|Punct|Graph|Print|Blank|Cntrl|XDigit|Space)\\}|\\\\[DSW])+(?:&(?:(?:[^\\\\\\[\\]&\\x{10000}-\\x{10FFFF}]|\\\\(?:[tnrfae]|[ -/:-@\\[-\\x60{-~]|x[0-9a-fA-F]{2}|u[0-9a-cefA-CEF][0-9a-fA-F]{3}))|\\\\[dsw]|\\\\p\\{(?:Lower|Upper|ASCII|Alpha|Digit|Alnum|Punct|Graph|Print|Blank|Cntrl|XDigit|Space)\\}|\\\\[DSW])+)*&?|&)\\]|\\))(?:(?:[*+?]|\\{[0-9]{1,3}(?:,[0-9]{0,3})?\\})\\??)?|\\((?:\\?:)?|[|^$])*"), kinds(0x10).constant());

    twin = add("org.apache.hadoop.hive.ql.udf.UDFRegExpReplace", "regexp_replace");
    twin.returning(0x200).args(kinds(0x6ffc), kinds(0x200).constant().like("(?:\\(\\?(?:i|s|is|si)\\))?(?:(?:[^\\\\\\[(){|^$*+?\\x{10000}-\\x{10FFFF}]|\\\\(?:[tnrfae]|[ -/:-@\\[-\\x60{-~]|x[0-9a-fA-F]{2}|u[0-9a-cefA-CEF][0-9a-fA-F]{3})|\\\\[dsw]|\\\\p\\{(?:Lower|Upper|ASCII|Alpha|Digit|Alnum|Punct|Graph|Print|Blank|Cntrl|XDigit|Space)\\}|\\\\[DSW]|\\[(?:&?(?:(?:[^\\\\\\[\\]&\\x{10000}-\\x{10FFFF}]|\\\\(?:[tnrfae]|[ -/:-@\\[-\\x60{-~]|x[0-9a-fA-F]{2}|u[0-9a-cefA-CEF][0-9a-fA-F]{3}))|\\\\[dsw]|\\\\p\\{(?:Lower|Upper|ASCII|Alpha|Digit|Alnum|Punct|Graph|Print|Blank|Cntrl|XDigit|Space)\\}|\\\\[DSW])+(?:&(?:(?:[^\\\\\\[\\]&\\x{10000}-\\x{10FFFF}]|\\\\(?:[tnrfae]|[ -/:-@\\[-\\x60{-~]|x[0-9a-fA-F]{2}|u[0-9a-cefA-CEF][0-9a-fA-F]{3}))|\\\\[dsw]|\\\\p\\{(?:Lower|Upper|ASCII|Alpha|Digit|Alnum|Punct|Graph|Print|Blank|Cntrl|XDigit|Space)\\}|\\\\[DSW])+)*&?|&)\\]|\\))(?:(?:[*+?]|\\{[0-9]{1,3}(?:,[0-9]{0,3})?\\})\\??)?|\\((?:\\?:)?|[|^$])*"), kinds(0x200).constant());

    twin = add("org.apache.hadoop.hive.ql.udf.generic.GenericUDFSplit", "split");
    twin.returning(0x40000).args(kinds(0x6ffe), kinds(0x200).constant().like("(?:\\(\\?(?:i|s|is|si)\\))?(?:(?:[^\\\\\\[(){|^$*+?\\x{10000}-\\x{10FFFF}]|\\\\(?:[tnrfae]|[ -/:-@\\[-\\x60{-~]|x[0-9a-fA-F]{2}|u[0-9a-cefA-CEF][0-9a-fA-F]{3})|\\\\[dsw]|\\\\p\\{(?:Lower|Upper|ASCII|Alpha|Digit|Alnum|Punct|Graph|Print|Blank|Cntrl|XDigit|Space)\\}|\\\\[DSW]|\\[(?:&?(?:(?:[^\\\\\\[\\]&\\x{10000}-\\x{10FFFF}]|\\\\(?:[tnrfae]|[ -/:-@\\[-\\x60{-~]|x[0-9a-fA-F]{2}|u[0-9a-cefA-CEF][0-9a-fA-F]{3}))|\\\\[dsw]|\\\\p\\{(?:Lower|Upper|ASCII|Alpha|Digit|Alnum|Punct|Graph|Print|Blank|Cntrl|XDigit|Space)\\}|\\\\[DSW])+(?:&(?:(?:[^\\\\\\[\\]&\\x{10000}-\\x{10FFFF}]|\\\\(?:[tnrfae]|[ -/:-@\\[-\\x60{-~]|x[0-9a-fA-F]{2}|u[0-9a-cefA-CEF][0-9a-fA-F]{3}))|\\\\[dsw]|\\\\p\\{(?:Lower|Upper|ASCII|Alpha|Digit|Alnum|Punct|Graph|Print|Blank|Cntrl|XDigit|Space)\\}|\\\\[DSW])+)*&?|&)\\]|\\))(?:(?:[*+?]|\\{[0-9]{1,3}(?:,[0-9]{0,3})?\\})\\??)?|\\((?:\\?:)?|[|^$])*"));

    twin = add("org.apache.hadoop.hive.ql.udf.generic.GenericUDFStringToMap", "str_to_map");
    twin.returning(0x80000).args(kinds(0xe00));
    twin.returning(0x80000).args(kinds(0xe00), kinds(0x200).constant().like("(?:\\(\\?(?:i|s|is|si)\\))?(?:(?:[^\\\\\\[(){|^$*+?\\x{10000}-\\x{10FFFF}]|\\\\(?:[tnrfae]|[ -/:-@\\[-\\x60{-~]|x[0-9a-fA-F]{2}|u[0-9a-cefA-CEF][0-9a-fA-F]{3})|\\\\[dsw]|\\\\p\\{(?:Lower|Upper|ASCII|Alpha|Digit|Alnum|Punct|Graph|Print|Blank|Cntrl|XDigit|Space)\\}|\\\\[DSW]|\\[(?:&?(?:(?:[^\\\\\\[\\]&\\x{10000}-\\x{10FFFF}]|\\\\(?:[tnrfae]|[ -/:-@\\[-\\x60{-~]|x[0-9a-fA-F]{2}|u[0-9a-cefA-CEF][0-9a-fA-F]{3}))|\\\\[dsw]|\\\\p\\{(?:Lower|Upper|ASCII|Alpha|Digit|Alnum|Punct|Graph|Print|Blank|Cntrl|XDigit|Space)\\}|\\\\[DSW])+(?:&(?:(?:[^\\\\\\[\\]&\\x{10000}-\\x{10FFFF}]|\\\\(?:[tnrfae]|[ -/:-@\\[-\\x60{-~]|x[0-9a-fA-F]{2}|u[0-9a-cefA-CEF][0-9a-fA-F]{3}))|\\\\[dsw]|\\\\p\\{(?:Lower|Upper|ASCII|Alpha|Digit|Alnum|Punct|Graph|Print|Blank|Cntrl|XDigit|Space)\\}|\\\\[DSW])+)*&?|&)\\]|\\))(?:(?:[*+?]|\\{[0-9]{1,3}(?:,[0-9]{0,3})?\\})\\??)?|\\((?:\\?:)?|[|^$])*"));
    twin.returning(0x80000).args(kinds(0xe00), kinds(0x200).constant().like("(?:\\(\\?(?:i|s|is|si)\\))?(?:(?:[^\\\\\\[(){|^$*+?\\x{10000}-\\x{10FFFF}]|\\\\(?:[tnrfae]|[ -/:-@\\[-\\x60{-~]|x[0-9a-fA-F]{2}|u[0-9a-cefA-CEF][0-9a-fA-F]{3})|\\\\[dsw]|\\\\p\\{(?:Lower|Upper|ASCII|Alpha|Digit|Alnum|Punct|Graph|Print|Blank|Cntrl|XDigit|Space)\\}|\\\\[DSW]|\\[(?:&?(?:(?:[^\\\\\\[\\]&\\x{10000}-\\x{10FFFF}]|\\\\(?:[tnrfae]|[ -/:-@\\[-\\x60{-~]|x[0-9a-fA-F]{2}|u[0-9a-cefA-CEF][0-9a-fA-F]{3}))|\\\\[dsw]|\\\\p\\{(?:Lower|Upper|ASCII|Alpha|Digit|Alnum|Punct|Graph|Print|Blank|Cntrl|XDigit|Space)\\}|\\\\[DSW])+(?:&(?:(?:[^\\\\\\[\\]&\\x{10000}-\\x{10FFFF}]|\\\\(?:[tnrfae]|[ -/:-@\\[-\\x60{-~]|x[0-9a-fA-F]{2}|u[0-9a-cefA-CEF][0-9a-fA-F]{3}))|\\\\[dsw]|\\\\p\\{(?:Lower|Upper|ASCII|Alpha|Digit|Alnum|Punct|Graph|Print|Blank|Cntrl|XDigit|Space)\\}|\\\\[DSW])+)*&?|&)\\]|\\))(?:(?:[*+?]|\\{[0-9]{1,3}(?:,[0-9]{0,3})?\\})\\??)?|\\((?:\\?:)?|[|^$])*"), kinds(0x200).constant().like("(?:\\(\\?(?:i|s|is|si)\\))?(?:(?:[^\\\\\\[(){|^$*+?\\x{10000}-\\x{10FFFF}]|\\\\(?:[tnrfae]|[ -/:-@\\[-\\x60{-~]|x[0-9a-fA-F]{2}|u[0-9a-cefA-CEF][0-9a-fA-F]{3})|\\\\[dsw]|\\\\p\\{(?:Lower|Upper|ASCII|Alpha|Digit|Alnum|Punct|Graph|Print|Blank|Cntrl|XDigit|Space)\\}|\\\\[DSW]|\\[(?:&?(?:(?:[^\\\\\\[\\]&\\x{10000}-\\x{10FFFF}]|\\\\(?:[tnrfae]|[ -/:-@\\[-\\x60{-~]|x[0-9a-fA-F]{2}|u[0-9a-cefA-CEF][0-9a-fA-F]{3}))|\\\\[dsw]|\\\\p\\{(?:Lower|Upper|ASCII|Alpha|Digit|Alnum|Punct|Graph|Print|Blank|Cntrl|XDigit|Space)\\}|\\\\[DSW])+(?:&(?:(?:[^\\\\\\[\\]&\\x{10000}-\\x{10FFFF}]|\\\\(?:[tnrfae]|[ -/:-@\\[-\\x60{-~]|x[0-9a-fA-F]{2}|u[0-9a-cefA-CEF][0-9a-fA-F]{3}))|\\\\[dsw]|\\\\p\\{(?:Lower|Upper|ASCII|Alpha|Digit|Alnum|Punct|Graph|Print|Blank|Cntrl|XDigit|Space)\\}|\\\\[DSW])+)*&?|&)\\]|\\))(?:(?:[*+?]|\\{[0-9]{1,3}(?:,[0-9]{0,3})?\\})\\??)?|\\((?:\\?:)?|[|^$])*"));

    twin = add("org.apache.hadoop.hive.ql.udf.UDFJson", "get_json_object");
    twin.returning(0x200).args(kinds(0xe00), kinds(0xe00));

    twin = add("org.apache.hadoop.hive.ql.udf.generic.GenericUDTFJSONTuple", "json_tuple");
    twin.returning(0x40000).args(kinds(0x200)).more(kinds(0x200).constant());

    twin = add("org.apache.hadoop.hive.ql.udf.UDFParseUrl", "parse_url");
    twin.returning(0x200).args(kinds(0xe00), kinds(0x200).constant()).needs("java.specification.version=1[1-9]");
    twin.returning(0x200).args(kinds(0xe00), kinds(0x200).constant(), kinds(0x200).constant().like("[\\w-]*")).needs("java.specification.version=1[1-9]");

    twin = add("org.apache.hadoop.hive.ql.udf.generic.GenericUDTFParseUrlTuple", "parse_url_tuple");
    twin.returning(0x40000).args(kinds(0x200)).more(kinds(0x200).constant().like("[\\w:-]*")).needs("java.specification.version=1[1-9]");

    twin = add("org.apache.hadoop.hive.ql.udf.UDFBin", "bin");
    twin.returning(0x200).args(kinds(0x3c));

    twin = add("org.apache.hadoop.hive.ql.udf.UDFHex", "hex");
    twin.returning(0x200).args(kinds(0x3c));
    twin.returning(0x200).args(kinds(0x1e00));

    twin = add("org.apache.hadoop.hive.ql.udf.UDFUnhex", "unhex");
    twin.returning(0x1000).args(kinds(0xe3c));

    twin = add("org.apache.hadoop.hive.ql.udf.UDFBase64", "base64");
    twin.returning(0x200).args(kinds(0x1000));

    twin = add("org.apache.hadoop.hive.ql.udf.UDFUnbase64", "unbase64");
    twin.returning(0x1000).args(kinds(0xe00));

    twin = add("org.apache.hadoop.hive.ql.udf.UDFConv", "conv");
    twin.returning(0x200).args(kinds(0xe3c), kinds(0x1c), kinds(0x1c));

    twin = add("org.apache.hadoop.hive.ql.udf.UDFChr", "chr");
    twin.returning(0x200).args(kinds(0xfc));

    twin = add("org.apache.hadoop.hive.ql.udf.generic.GenericUDFEncode", "encode");
    twin.returning(0x1000).args(kinds(0xe00), kinds(0x200).constant().like("(?i)UTF-?8|US-ASCII|ISO-8859-1|UTF-16(?:BE|LE)?"));

    twin = add("org.apache.hadoop.hive.ql.udf.generic.GenericUDFDecode", "decode");
    twin.returning(0x200).args(kinds(0x1000), kinds(0x200).constant().like("(?i)UTF-?8|US-ASCII|ISO-8859-1|UTF-16(?:BE|LE)?"));

    twin = add("org.apache.hadoop.hive.ql.udf.UDFUUID", "uuid");
    twin.returning(0x200);

    twin = add("org.apache.hadoop.hive.ql.udf.UDFMd5", "md5");
    twin.returning(0x200).args(kinds(0x1ffc));

    twin = add("org.apache.hadoop.hive.ql.udf.UDFSha1", "sha1");
    twin.returning(0x200).args(kinds(0x1ffc));

    twin = add("org.apache.hadoop.hive.ql.udf.generic.GenericUDFSha2", "sha2");
    twin.returning(0x200).args(kinds(0x1e00), kinds(0x1c).constant().among(0).among(224).among(256).among(384).among(512));

    twin = add("org.apache.hadoop.hive.ql.udf.UDFCrc32", "crc32");
    twin.returning(0x20).args(kinds(0x1ffc));

    twin = add("org.apache.hadoop.hive.ql.udf.generic.GenericUDFHash", "hash");
    twin.returning(0x10).more(kinds(0x1c3ffe).orNull());
    twin.returning(0x10).more(kinds(0x1c7ffe).orNull());

    twin = add("org.apache.hadoop.hive.ql.udf.generic.GenericUDFAesEncrypt", "aes_encrypt");
    twin.returning(0x1000).args(kinds(0x1e00), kinds(0x1000));
    twin.returning(0x1000).args(kinds(0x1e00), kinds(0xe00).like("[\\x00-\\x7f]*"));

    twin = add("org.apache.hadoop.hive.ql.udf.generic.GenericUDFAesDecrypt", "aes_decrypt");
    twin.returning(0x1000).args(kinds(0x1000), kinds(0x1000));
    twin.returning(0x1000).args(kinds(0x1000), kinds(0xe00).like("[\\x00-\\x7f]*"));

    twin = add("org.apache.hadoop.hive.ql.udf.generic.GenericUDFMask", "mask");
    twin.returning(0x263c).args(kinds(0x263c));
    twin.returning(0x263c).args(kinds(0x263c), kinds(0x200).constant().like("[\\x00-\\x{d7ff}]+"));
    twin.returning(0x263c).args(kinds(0x263c), kinds(0x200).constant().like("[\\x00-\\x{d7ff}]+"), kinds(0x200).constant().like("[\\x00-\\x{d7ff}]+"));
    twin.returning(0x263c).args(kinds(0x263c), kinds(0x200).constant().like("[\\x00-\\x{d7ff}]+"), kinds(0x200).constant().like("[\\x00-\\x{d7ff}]+"), kinds(0x200).constant().like("[\\x00-\\x{d7ff}]+"));
    twin.returning(0x263c).args(kinds(0x263c), kinds(0x200).constant().like("[\\x00-\\x{d7ff}]+"), kinds(0x200).constant().like("[\\x00-\\x{d7ff}]+"), kinds(0x200).constant().like("[\\x00-\\x{d7ff}]+"), kinds(0x200).constant().like("[\\x00-\\x{d7ff}]+"));
    twin.returning(0x263c).args(kinds(0x263c), kinds(0x200).constant().like("[\\x00-\\x{d7ff}]+"), kinds(0x200).constant().like("[\\x00-\\x{d7ff}]+"), kinds(0x200).constant().like("[\\x00-\\x{d7ff}]+"), kinds(0x200).constant().like("[\\x00-\\x{d7ff}]+"), kinds(0x10).constant());
    twin.returning(0x263c).args(kinds(0x263c), kinds(0x200).constant().like("[\\x00-\\x{d7ff}]+"), kinds(0x200).constant().like("[\\x00-\\x{d7ff}]+"), kinds(0x200).constant().like("[\\x00-\\x{d7ff}]+"), kinds(0x200).constant().like("[\\x00-\\x{d7ff}]+"), kinds(0x10).constant(), kinds(0x10).constant());
    twin.returning(0x263c).args(kinds(0x263c), kinds(0x200).constant().like("[\\x00-\\x{d7ff}]+"), kinds(0x200).constant().like("[\\x00-\\x{d7ff}]+"), kinds(0x200).constant().like("[\\x00-\\x{d7ff}]+"), kinds(0x200).constant().like("[\\x00-\\x{d7ff}]+"), kinds(0x10).constant(), kinds(0x10).constant(), kinds(0x10).constant());
    twin.returning(0x263c).args(kinds(0x263c), kinds(0x200).constant().like("[\\x00-\\x{d7ff}]+"), kinds(0x200).constant().like("[\\x00-\\x{d7ff}]+"), kinds(0x200).constant().like("[\\x00-\\x{d7ff}]+"), kinds(0x200).constant().like("[\\x00-\\x{d7ff}]+"), kinds(0x10).constant(), kinds(0x10).constant(), kinds(0x10).constant(), kinds(0x10).constant());
    twin.returning(0x263c).args(kinds(0x263c), kinds(0x200).constant().like("[\\x00-\\x{d7ff}]+"), kinds(0x200).constant().like("[\\x00-\\x{d7ff}]+"), kinds(0x200).constant().like("[\\x00-\\x{d7ff}]+"), kinds(0x10).constant().among(-1));
    twin.returning(0x263c).args(kinds(0x263c), kinds(0x200).constant().like("[\\x00-\\x{d7ff}]+"), kinds(0x200).constant().like("[\\x00-\\x{d7ff}]+"), kinds(0x200).constant().like("[\\x00-\\x{d7ff}]+"), kinds(0x10).constant().among(-1), kinds(0x10).constant());
    twin.returning(0x263c).args(kinds(0x263c), kinds(0x200).constant().like("[\\x00-\\x{d7ff}]+"), kinds(0x200).constant().like("[\\x00-\\x{d7ff}]+"), kinds(0x200).constant().like("[\\x00-\\x{d7ff}]+"), kinds(0x10).constant().among(-1), kinds(0x10).constant(), kinds(0x10).constant());
    twin.returning(0x263c).args(kinds(0x263c), kinds(0x200).constant().like("[\\x00-\\x{d7ff}]+"), kinds(0x200).constant().like("[\\x00-\\x{d7ff}]+"), kinds(0x200).constant().like("[\\x00-\\x{d7ff}]+"), kinds(0x10).constant().among(-1), kinds(0x10).constant(), kinds(0x10).constant(), kinds(0x10).constant());
    twin.returning(0x263c).args(kinds(0x263c), kinds(0x200).constant().like("[\\x00-\\x{d7ff}]+"), kinds(0x200).constant().like("[\\x00-\\x{d7ff}]+"), kinds(0x200).constant().like("[\\x00-\\x{d7ff}]+"), kinds(0x10).constant().among(-1), kinds(0x10).constant(), kinds(0x10).constant(), kinds(0x10).constant(), kinds(0x10).constant());
    twin.returning(0x263c).args(kinds(0x263c), kinds(0x200).constant().like("[\\x00-\\x{d7ff}]+"), kinds(0x200).constant().like("[\\x00-\\x{d7ff}]+"), kinds(0x200).constant().like("[\\x00-\\x{d7ff}]+"), kinds(0x10).constant().among(-1), kinds(0x200).constant().like("1"));
    twin.returning(0x263c).args(kinds(0x263c), kinds(0x200).constant().like("[\\x00-\\x{d7ff}]+"), kinds(0x200).constant().like("[\\x00-\\x{d7ff}]+"), kinds(0x200).constant().like("[\\x00-\\x{d7ff}]+"), kinds(0x10).constant().among(-1), kinds(0x200).constant().like("1"), kinds(0x10).constant(), kinds(0x10).constant(), kinds(0x10).constant());

    twin = add("org.apache.hadoop.hive.ql.udf.generic.GenericUDFMaskFirstN", "mask_first_n");
    twin.returning(0x263c).args(kinds(0x263c));
    twin.returning(0x263c).args(kinds(0x263c), kinds(0x10).constant());
    twin.returning(0x263c).args(kinds(0x263c), kinds(0x10).constant(), kinds(0x200).constant().like("[\\x00-\\x{d7ff}]+"));
    twin.returning(0x263c).args(kinds(0x263c), kinds(0x10).constant(), kinds(0x200).constant().like("[\\x00-\\x{d7ff}]+"), kinds(0x200).constant().like("[\\x00-\\x{d7ff}]+"));
    twin.returning(0x263c).args(kinds(0x263c), kinds(0x10).constant(), kinds(0x200).constant().like("[\\x00-\\x{d7ff}]+"), kinds(0x200).constant().like("[\\x00-\\x{d7ff}]+"), kinds(0x200).constant().like("[\\x00-\\x{d7ff}]+"));
    twin.returning(0x263c).args(kinds(0x263c), kinds(0x10).constant(), kinds(0x200).constant().like("[\\x00-\\x{d7ff}]+"), kinds(0x200).constant().like("[\\x00-\\x{d7ff}]+"), kinds(0x200).constant().like("[\\x00-\\x{d7ff}]+"), kinds(0x200).constant().like("[\\x00-\\x{d7ff}]+"));
    twin.returning(0x263c).args(kinds(0x263c), kinds(0x10).constant(), kinds(0x200).constant().like("[\\x00-\\x{d7ff}]+"), kinds(0x200).constant().like("[\\x00-\\x{d7ff}]+"), kinds(0x200).constant().like("[\\x00-\\x{d7ff}]+"), kinds(0x200).constant().like("[\\x00-\\x{d7ff}]+"), kinds(0x10).constant());
    twin.returning(0x263c).args(kinds(0x263c), kinds(0x10).constant(), kinds(0x200).constant().like("[\\x00-\\x{d7ff}]+"), kinds(0x200).constant().like("[\\x00-\\x{d7ff}]+"), kinds(0x200).constant().like("[\\x00-\\x{d7ff}]+"), kinds(0x200).constant().like("[\\x00-\\x{d7ff}]+"), kinds(0x10).constant(), kinds(0x10).constant());
    twin.returning(0x263c).args(kinds(0x263c), kinds(0x10).constant(), kinds(0x200).constant().like("[\\x00-\\x{d7ff}]+"), kinds(0x200).constant().like("[\\x00-\\x{d7ff}]+"), kinds(0x200).constant().like("[\\x00-\\x{d7ff}]+"), kinds(0x200).constant().like("[\\x00-\\x{d7ff}]+"), kinds(0x10).constant(), kinds(0x10).constant(), kinds(0x10).constant());
    twin.returning(0x263c).args(kinds(0x263c), kinds(0x10).constant(), kinds(0x200).constant().like("[\\x00-\\x{d7ff}]+"), kinds(0x200).constant().like("[\\x00-\\x{d7ff}]+"), kinds(0x200).constant().like("[\\x00-\\x{d7ff}]+"), kinds(0x200).constant().like("[\\x00-\\x{d7ff}]+"), kinds(0x10).constant(), kinds(0x10).constant(), kinds(0x10).constant(), kinds(0x10).constant());
    twin.returning(0x263c).args(kinds(0x263c), kinds(0x10).constant(), kinds(0x200).constant().like("[\\x00-\\x{d7ff}]+"), kinds(0x200).constant().like("[\\x00-\\x{d7ff}]+"), kinds(0x200).constant().like("[\\x00-\\x{d7ff}]+"), kinds(0x10).constant().among(-1));
    twin.returning(0x263c).args(kinds(0x263c), kinds(0x10).constant(), kinds(0x200).constant().like("[\\x00-\\x{d7ff}]+"), kinds(0x200).constant().like("[\\x00-\\x{d7ff}]+"), kinds(0x200).constant().like("[\\x00-\\x{d7ff}]+"), kinds(0x10).constant().among(-1), kinds(0x10).constant());
    twin.returning(0x263c).args(kinds(0x263c), kinds(0x10).constant(), kinds(0x200).constant().like("[\\x00-\\x{d7ff}]+"), kinds(0x200).constant().like("[\\x00-\\x{d7ff}]+"), kinds(0x200).constant().like("[\\x00-\\x{d7ff}]+"), kinds(0x10).constant().among(-1), kinds(0x10).constant(), kinds(0x10).constant());
    twin.returning(0x263c).args(kinds(0x263c), kinds(0x10).constant(), kinds(0x200).constant().like("[\\x00-\\x{d7ff}]+"), kinds(0x200).constant().like("[\\x00-\\x{d7ff}]+"), kinds(0x200).constant().like("[\\x00-\\x{d7ff}]+"), kinds(0x10).constant().among(-1), kinds(0x10).constant(), kinds(0x10).constant(), kinds(0x10).constant());
    twin.returning(0x263c).args(kinds(0x263c), kinds(0x10).constant(), kinds(0x200).constant().like("[\\x00-\\x{d7ff}]+"), kinds(0x200).constant().like("[\\x00-\\x{d7ff}]+"), kinds(0x200).constant().like("[\\x00-\\x{d7ff}]+"), kinds(0x10).constant().among(-1), kinds(0x10).constant(), kinds(0x10).constant(), kinds(0x10).constant(), kinds(0x10).constant());
    twin.returning(0x263c).args(kinds(0x263c), kinds(0x10).constant(), kinds(0x200).constant().like("[\\x00-\\x{d7ff}]+"), kinds(0x200).constant().like("[\\x00-\\x{d7ff}]+"), kinds(0x200).constant().like("[\\x00-\\x{d7ff}]+"), kinds(0x10).constant().among(-1), kinds(0x200).constant().like("1"));
    twin.returning(0x263c).args(kinds(0x263c), kinds(0x10).constant(), kinds(0x200).constant().like("[\\x00-\\x{d7ff}]+"), kinds(0x200).constant().like("[\\x00-\\x{d7ff}]+"), kinds(0x200).constant().like("[\\x00-\\x{d7ff}]+"), kinds(0x10).constant().among(-1), kinds(0x200).constant().like("1"), kinds(0x10).constant(), kinds(0x10).constant(), kinds(0x10).constant());

    twin = add("org.apache.hadoop.hive.ql.udf.generic.GenericUDFMaskLastN", "mask_last_n");
    twin.returning(0x263c).args(kinds(0x263c));
    twin.returning(0x263c).args(kinds(0x263c), kinds(0x10).constant());
    twin.returning(0x263c).args(kinds(0x263c), kinds(0x10).constant(), kinds(0x200).constant().like("[\\x00-\\x{d7ff}]+"));
    twin.returning(0x263c).args(kinds(0x263c), kinds(0x10).constant(), kinds(0x200).constant().like("[\\x00-\\x{d7ff}]+"), kinds(0x200).constant().like("[\\x00-\\x{d7ff}]+"));
    twin.returning(0x263c).args(kinds(0x263c), kinds(0x10).constant(), kinds(0x200).constant().like("[\\x00-\\x{d7ff}]+"), kinds(0x200).constant().like("[\\x00-\\x{d7ff}]+"), kinds(0x200).constant().like("[\\x00-\\x{d7ff}]+"));
    twin.returning(0x263c).args(kinds(0x263c), kinds(0x10).constant(), kinds(0x200).constant().like("[\\x00-\\x{d7ff}]+"), kinds(0x200).constant().like("[\\x00-\\x{d7ff}]+"), kinds(0x200).constant().like("[\\x00-\\x{d7ff}]+"), kinds(0x200).constant().like("[\\x00-\\x{d7ff}]+"));
    twin.returning(0x263c).args(kinds(0x263c), kinds(0x10).constant(), kinds(0x200).constant().like("[\\x00-\\x{d7ff}]+"), kinds(0x200).constant().like("[\\x00-\\x{d7ff}]+"), kinds(0x200).constant().like("[\\x00-\\x{d7ff}]+"), kinds(0x200).constant().like("[\\x00-\\x{d7ff}]+"), kinds(0x10).constant());
    twin.returning(0x263c).args(kinds(0x263c), kinds(0x10).constant(), kinds(0x200).constant().like("[\\x00-\\x{d7ff}]+"), kinds(0x200).constant().like("[\\x00-\\x{d7ff}]+"), kinds(0x200).constant().like("[\\x00-\\x{d7ff}]+"), kinds(0x200).constant().like("[\\x00-\\x{d7ff}]+"), kinds(0x10).constant(), kinds(0x10).constant());
    twin.returning(0x263c).args(kinds(0x263c), kinds(0x10).constant(), kinds(0x200).constant().like("[\\x00-\\x{d7ff}]+"), kinds(0x200).constant().like("[\\x00-\\x{d7ff}]+"), kinds(0x200).constant().like("[\\x00-\\x{d7ff}]+"), kinds(0x200).constant().like("[\\x00-\\x{d7ff}]+"), kinds(0x10).constant(), kinds(0x10).constant(), kinds(0x10).constant());
    twin.returning(0x263c).args(kinds(0x263c), kinds(0x10).constant(), kinds(0x200).constant().like("[\\x00-\\x{d7ff}]+"), kinds(0x200).constant().like("[\\x00-\\x{d7ff}]+"), kinds(0x200).constant().like("[\\x00-\\x{d7ff}]+"), kinds(0x200).constant().like("[\\x00-\\x{d7ff}]+"), kinds(0x10).constant(), kinds(0x10).constant(), kinds(0x10).constant(), kinds(0x10).constant());
    twin.returning(0x263c).args(kinds(0x263c), kinds(0x10).constant(), kinds(0x200).constant().like("[\\x00-\\x{d7ff}]+"), kinds(0x200).constant().like("[\\x00-\\x{d7ff}]+"), kinds(0x200).constant().like("[\\x00-\\x{d7ff}]+"), kinds(0x10).constant().among(-1));
    twin.returning(0x263c).args(kinds(0x263c), kinds(0x10).constant(), kinds(0x200).constant().like("[\\x00-\\x{d7ff}]+"), kinds(0x200).constant().like("[\\x00-\\x{d7ff}]+"), kinds(0x200).constant().like("[\\x00-\\x{d7ff}]+"), kinds(0x10).constant().among(-1), kinds(0x10).constant());
    twin.returning(0x263c).args(kinds(0x263c), kinds(0x10).constant(), kinds(0x200).constant().like("[\\x00-\\x{d7ff}]+"), kinds(0x200).constant().like("[\\x00-\\x{d7ff}]+"), kinds(0x200).constant().like("[\\x00-\\x{d7ff}]+"), kinds(0x10).constant().among(-1), kinds(0x10).constant(), kinds(0x10).constant());
    twin.returning(0x263c).args(kinds(0x263c), kinds(0x10).constant(), kinds(0x200).constant().like("[\\x00-\\x{d7ff}]+"), kinds(0x200).constant().like("[\\x00-\\x{d7ff}]+"), kinds(0x200).constant().like("[\\x00-\\x{d7ff}]+"), kinds(0x10).constant().among(-1), kinds(0x10).constant(), kinds(0x10).constant(), kinds(0x10).constant());
    twin.returning(0x263c).args(kinds(0x263c), kinds(0x10).constant(), kinds(0x200).constant().like("[\\x00-\\x{d7ff}]+"), kinds(0x200).constant().like("[\\x00-\\x{d7ff}]+"), kinds(0x200).constant().like("[\\x00-\\x{d7ff}]+"), kinds(0x10).constant().among(-1), kinds(0x10).constant(), kinds(0x10).constant(), kinds(0x10).constant(), kinds(0x10).constant());
    twin.returning(0x263c).args(kinds(0x263c), kinds(0x10).constant(), kinds(0x200).constant().like("[\\x00-\\x{d7ff}]+"), kinds(0x200).constant().like("[\\x00-\\x{d7ff}]+"), kinds(0x200).constant().like("[\\x00-\\x{d7ff}]+"), kinds(0x10).constant().among(-1), kinds(0x200).constant().like("1"));
    twin.returning(0x263c).args(kinds(0x263c), kinds(0x10).constant(), kinds(0x200).constant().like("[\\x00-\\x{d7ff}]+"), kinds(0x200).constant().like("[\\x00-\\x{d7ff}]+"), kinds(0x200).constant().like("[\\x00-\\x{d7ff}]+"), kinds(0x10).constant().among(-1), kinds(0x200).constant().like("1"), kinds(0x10).constant(), kinds(0x10).constant(), kinds(0x10).constant());

    twin = add("org.apache.hadoop.hive.ql.udf.generic.GenericUDFMaskShowFirstN", "mask_show_first_n");
    twin.returning(0x263c).args(kinds(0x263c));
    twin.returning(0x263c).args(kinds(0x263c), kinds(0x10).constant());
    twin.returning(0x263c).args(kinds(0x263c), kinds(0x10).constant(), kinds(0x200).constant().like("[\\x00-\\x{d7ff}]+"));
    twin.returning(0x263c).args(kinds(0x263c), kinds(0x10).constant(), kinds(0x200).constant().like("[\\x00-\\x{d7ff}]+"), kinds(0x200).constant().like("[\\x00-\\x{d7ff}]+"));
    twin.returning(0x263c).args(kinds(0x263c), kinds(0x10).constant(), kinds(0x200).constant().like("[\\x00-\\x{d7ff}]+"), kinds(0x200).constant().like("[\\x00-\\x{d7ff}]+"), kinds(0x200).constant().like("[\\x00-\\x{d7ff}]+"));
    twin.returning(0x263c).args(kinds(0x263c), kinds(0x10).constant(), kinds(0x200).constant().like("[\\x00-\\x{d7ff}]+"), kinds(0x200).constant().like("[\\x00-\\x{d7ff}]+"), kinds(0x200).constant().like("[\\x00-\\x{d7ff}]+"), kinds(0x200).constant().like("[\\x00-\\x{d7ff}]+"));
    twin.returning(0x263c).args(kinds(0x263c), kinds(0x10).constant(), kinds(0x200).constant().like("[\\x00-\\x{d7ff}]+"), kinds(0x200).constant().like("[\\x00-\\x{d7ff}]+"), kinds(0x200).constant().like("[\\x00-\\x{d7ff}]+"), kinds(0x200).constant().like("[\\x00-\\x{d7ff}]+"), kinds(0x10).constant());
    twin.returning(0x263c).args(kinds(0x263c), kinds(0x10).constant(), kinds(0x200).constant().like("[\\x00-\\x{d7ff}]+"), kinds(0x200).constant().like("[\\x00-\\x{d7ff}]+"), kinds(0x200).constant().like("[\\x00-\\x{d7ff}]+"), kinds(0x200).constant().like("[\\x00-\\x{d7ff}]+"), kinds(0x10).constant(), kinds(0x10).constant());
    twin.returning(0x263c).args(kinds(0x263c), kinds(0x10).constant(), kinds(0x200).constant().like("[\\x00-\\x{d7ff}]+"), kinds(0x200).constant().like("[\\x00-\\x{d7ff}]+"), kinds(0x200).constant().like("[\\x00-\\x{d7ff}]+"), kinds(0x200).constant().like("[\\x00-\\x{d7ff}]+"), kinds(0x10).constant(), kinds(0x10).constant(), kinds(0x10).constant());
    twin.returning(0x263c).args(kinds(0x263c), kinds(0x10).constant(), kinds(0x200).constant().like("[\\x00-\\x{d7ff}]+"), kinds(0x200).constant().like("[\\x00-\\x{d7ff}]+"), kinds(0x200).constant().like("[\\x00-\\x{d7ff}]+"), kinds(0x200).constant().like("[\\x00-\\x{d7ff}]+"), kinds(0x10).constant(), kinds(0x10).constant(), kinds(0x10).constant(), kinds(0x10).constant());
    twin.returning(0x263c).args(kinds(0x263c), kinds(0x10).constant(), kinds(0x200).constant().like("[\\x00-\\x{d7ff}]+"), kinds(0x200).constant().like("[\\x00-\\x{d7ff}]+"), kinds(0x200).constant().like("[\\x00-\\x{d7ff}]+"), kinds(0x10).constant().among(-1));
    twin.returning(0x263c).args(kinds(0x263c), kinds(0x10).constant(), kinds(0x200).constant().like("[\\x00-\\x{d7ff}]+"), kinds(0x200).constant().like("[\\x00-\\x{d7ff}]+"), kinds(0x200).constant().like("[\\x00-\\x{d7ff}]+"), kinds(0x10).constant().among(-1), kinds(0x10).constant());
    twin.returning(0x263c).args(kinds(0x263c), kinds(0x10).constant(), kinds(0x200).constant().like("[\\x00-\\x{d7ff}]+"), kinds(0x200).constant().like("[\\x00-\\x{d7ff}]+"), kinds(0x200).constant().like("[\\x00-\\x{d7ff}]+"), kinds(0x10).constant().among(-1), kinds(0x10).constant(), kinds(0x10).constant());
    twin.returning(0x263c).args(kinds(0x263c), kinds(0x10).constant(), kinds(0x200).constant().like("[\\x00-\\x{d7ff}]+"), kinds(0x200).constant().like("[\\x00-\\x{d7ff}]+"), kinds(0x200).constant().like("[\\x00-\\x{d7ff}]+"), kinds(0x10).constant().among(-1), kinds(0x10).constant(), kinds(0x10).constant(), kinds(0x10).constant());
    twin.returning(0x263c).args(kinds(0x263c), kinds(0x10).constant(), kinds(0x200).constant().like("[\\x00-\\x{d7ff}]+"), kinds(0x200).constant().like("[\\x00-\\x{d7ff}]+"), kinds(0x200).constant().like("[\\x00-\\x{d7ff}]+"), kinds(0x10).constant().among(-1), kinds(0x10).constant(), kinds(0x10).constant(), kinds(0x10).constant(), kinds(0x10).constant());
    twin.returning(0x263c).args(kinds(0x263c), kinds(0x10).constant(), kinds(0x200).constant().like("[\\x00-\\x{d7ff}]+"), kinds(0x200).constant().like("[\\x00-\\x{d7ff}]+"), kinds(0x200).constant().like("[\\x00-\\x{d7ff}]+"), kinds(0x10).constant().among(-1), kinds(0x200).constant().like("1"));
    twin.returning(0x263c).args(kinds(0x263c), kinds(0x10).constant(), kinds(0x200).constant().like("[\\x00-\\x{d7ff}]+"), kinds(0x200).constant().like("[\\x00-\\x{d7ff}]+"), kinds(0x200).constant().like("[\\x00-\\x{d7ff}]+"), kinds(0x10).constant().among(-1), kinds(0x200).constant().like("1"), kinds(0x10).constant(), kinds(0x10).constant(), kinds(0x10).constant());

    twin = add("org.apache.hadoop.hive.ql.udf.generic.GenericUDFMaskShowLastN", "mask_show_last_n");
    twin.returning(0x263c).args(kinds(0x263c));
    twin.returning(0x263c).args(kinds(0x263c), kinds(0x10).constant());
    twin.returning(0x263c).args(kinds(0x263c), kinds(0x10).constant(), kinds(0x200).constant().like("[\\x00-\\x{d7ff}]+"));
    twin.returning(0x263c).args(kinds(0x263c), kinds(0x10).constant(), kinds(0x200).constant().like("[\\x00-\\x{d7ff}]+"), kinds(0x200).constant().like("[\\x00-\\x{d7ff}]+"));
    twin.returning(0x263c).args(kinds(0x263c), kinds(0x10).constant(), kinds(0x200).constant().like("[\\x00-\\x{d7ff}]+"), kinds(0x200).constant().like("[\\x00-\\x{d7ff}]+"), kinds(0x200).constant().like("[\\x00-\\x{d7ff}]+"));
    twin.returning(0x263c).args(kinds(0x263c), kinds(0x10).constant(), kinds(0x200).constant().like("[\\x00-\\x{d7ff}]+"), kinds(0x200).constant().like("[\\x00-\\x{d7ff}]+"), kinds(0x200).constant().like("[\\x00-\\x{d7ff}]+"), kinds(0x200).constant().like("[\\x00-\\x{d7ff}]+"));
    twin.returning(0x263c).args(kinds(0x263c), kinds(0x10).constant(), kinds(0x200).constant().like("[\\x00-\\x{d7ff}]+"), kinds(0x200).constant().like("[\\x00-\\x{d7ff}]+"), kinds(0x200).constant().like("[\\x00-\\x{d7ff}]+"), kinds(0x200).constant().like("[\\x00-\\x{d7ff}]+"), kinds(0x10).constant());
    twin.returning(0x263c).args(kinds(0x263c), kinds(0x10).constant(), kinds(0x200).constant().like("[\\x00-\\x{d7ff}]+"), kinds(0x200).constant().like("[\\x00-\\x{d7ff}]+"), kinds(0x200).constant().like("[\\x00-\\x{d7ff}]+"), kinds(0x200).constant().like("[\\x00-\\x{d7ff}]+"), kinds(0x10).constant(), kinds(0x10).constant());
    twin.returning(0x263c).args(kinds(0x263c), kinds(0x10).constant(), kinds(0x200).constant().like("[\\x00-\\x{d7ff}]+"), kinds(0x200).constant().like("[\\x00-\\x{d7ff}]+"), kinds(0x200).constant().like("[\\x00-\\x{d7ff}]+"), kinds(0x200).constant().like("[\\x00-\\x{d7ff}]+"), kinds(0x10).constant(), kinds(0x10).constant(), kinds(0x10).constant());
    twin.returning(0x263c).args(kinds(0x263c), kinds(0x10).constant(), kinds(0x200).constant().like("[\\x00-\\x{d7ff}]+"), kinds(0x200).constant().like("[\\x00-\\x{d7ff}]+"), kinds(0x200).constant().like("[\\x00-\\x{d7ff}]+"), kinds(0x200).constant().like("[\\x00-\\x{d7ff}]+"), kinds(0x10).constant(), kinds(0x10).constant(), kinds(0x10).constant(), kinds(0x10).constant());
    twin.returning(0x263c).args(kinds(0x263c), kinds(0x10).constant(), kinds(0x200).constant().like("[\\x00-\\x{d7ff}]+"), kinds(0x200).constant().like("[\\x00-\\x{d7ff}]+"), kinds(0x200).constant().like("[\\x00-\\x{d7ff}]+"), kinds(0x10).constant().among(-1));
    twin.returning(0x263c).args(kinds(0x263c), kinds(0x10).constant(), kinds(0x200).constant().like("[\\x00-\\x{d7ff}]+"), kinds(0x200).constant().like("[\\x00-\\x{d7ff}]+"), kinds(0x200).constant().like("[\\x00-\\x{d7ff}]+"), kinds(0x10).constant().among(-1), kinds(0x10).constant());
    twin.returning(0x263c).args(kinds(0x263c), kinds(0x10).constant(), kinds(0x200).constant().like("[\\x00-\\x{d7ff}]+"), kinds(0x200).constant().like("[\\x00-\\x{d7ff}]+"), kinds(0x200).constant().like("[\\x00-\\x{d7ff}]+"), kinds(0x10).constant().among(-1), kinds(0x10).constant(), kinds(0x10).constant());
    twin.returning(0x263c).args(kinds(0x263c), kinds(0x10).constant(), kinds(0x200).constant().like("[\\x00-\\x{d7ff}]+"), kinds(0x200).constant().like("[\\x00-\\x{d7ff}]+"), kinds(0x200).constant().like("[\\x00-\\x{d7ff}]+"), kinds(0x10).constant().among(-1), kinds(0x10).constant(), kinds(0x10).constant(), kinds(0x10).constant());
    twin.returning(0x263c).args(kinds(0x263c), kinds(0x10).constant(), kinds(0x200).constant().like("[\\x00-\\x{d7ff}]+"), kinds(0x200).constant().like("[\\x00-\\x{d7ff}]+"), kinds(0x200).constant().like("[\\x00-\\x{d7ff}]+"), kinds(0x10).constant().among(-1), kinds(0x10).constant(), kinds(0x10).constant(), kinds(0x10).constant(), kinds(0x10).constant());
    twin.returning(0x263c).args(kinds(0x263c), kinds(0x10).constant(), kinds(0x200).constant().like("[\\x00-\\x{d7ff}]+"), kinds(0x200).constant().like("[\\x00-\\x{d7ff}]+"), kinds(0x200).constant().like("[\\x00-\\x{d7ff}]+"), kinds(0x10).constant().among(-1), kinds(0x200).constant().like("1"));
    twin.returning(0x263c).args(kinds(0x263c), kinds(0x10).constant(), kinds(0x200).constant().like("[\\x00-\\x{d7ff}]+"), kinds(0x200).constant().like("[\\x00-\\x{d7ff}]+"), kinds(0x200).constant().like("[\\x00-\\x{d7ff}]+"), kinds(0x10).constant().among(-1), kinds(0x200).constant().like("1"), kinds(0x10).constant(), kinds(0x10).constant(), kinds(0x10).constant());

    twin = add("org.apache.hadoop.hive.ql.udf.generic.GenericUDFMaskHash", "mask_hash");
    twin.returning(0x200).args(kinds(0x200)).needs("hive.masking.algo=(sha256)?");

    twin = add("org.apache.hadoop.hive.ql.udf.UDFYear", "year");
    twin.returning(0x10).args(kinds(0x6000));
    twin.returning(0x10).args(kinds(0xe00)).onlyIfVectorized(false);

    twin = add("org.apache.hadoop.hive.ql.udf.generic.GenericUDFQuarter", "quarter");
    twin.returning(0x10).args(kinds(0x6e00));

    twin = add("org.apache.hadoop.hive.ql.udf.UDFMonth", "month");
    twin.returning(0x10).args(kinds(0x6000));
    twin.returning(0x10).args(kinds(0xe00)).onlyIfVectorized(false);

    twin = add("org.apache.hadoop.hive.ql.udf.UDFWeekOfYear", "weekofyear");
    twin.returning(0x10).args(kinds(0x6000));
    twin.returning(0x10).args(kinds(0xe00)).onlyIfVectorized(false);

    twin = add("org.apache.hadoop.hive.ql.udf.UDFDayOfMonth", "day");
    twin.returning(0x10).args(kinds(0x6000));
    twin.returning(0x10).args(kinds(0xe00)).onlyIfVectorized(false);

    twin = add("org.apache.hadoop.hive.ql.udf.UDFDayOfWeek", "dayofweek");
    twin.returning(0x10).args(kinds(0x6e00));

    twin = add("org.apache.hadoop.hive.ql.udf.UDFHour", "hour");
    twin.returning(0x10).args(kinds(0x6000));
    twin.returning(0x10).args(kinds(0xe00)).onlyIfVectorized(false);

    twin = add("org.apache.hadoop.hive.ql.udf.UDFMinute", "minute");
    twin.returning(0x10).args(kinds(0x6000));
    twin.returning(0x10).args(kinds(0xe00)).onlyIfVectorized(false);

    twin = add("org.apache.hadoop.hive.ql.udf.UDFSecond", "second");
    twin.returning(0x10).args(kinds(0x6000));
    twin.returning(0x10).args(kinds(0xe00)).onlyIfVectorized(false);

    twin = add("org.apache.hadoop.hive.ql.udf.generic.GenericUDFDate", "to_date");
    twin.returning(0x2000).args(kinds(0x6e00));

    twin = add("org.apache.hadoop.hive.ql.udf.generic.GenericUDFDateAdd", "date_add");
    twin.returning(0x2000).args(kinds(0x6e00), kinds(0x1c));

    twin = add("org.apache.hadoop.hive.ql.udf.generic.GenericUDFDateSub", "date_sub");
    twin.returning(0x2000).args(kinds(0x6e00), kinds(0x1c));

    twin = add("org.apache.hadoop.hive.ql.udf.generic.GenericUDFDateDiff", "datediff");
    twin.returning(0x10).args(kinds(0x6e00), kinds(0x6e00));

    twin = add("org.apache.hadoop.hive.ql.udf.generic.GenericUDFAddMonths", "add_months");
    twin.returning(0x200).args(kinds(0x6e00), kinds(0x1c)).needs("user.language=en", "user.country=(US)?");

    twin = add("org.apache.hadoop.hive.ql.udf.generic.GenericUDFMonthsBetween", "months_between");
    twin.returning(0x80).args(kinds(0x6e00), kinds(0x6e00));
    twin.returning(0x80).args(kinds(0x6e00), kinds(0x6e00), kinds(0x2).constant());

    twin = add("org.apache.hadoop.hive.ql.udf.generic.GenericUDFLastDay", "last_day");
    twin.returning(0x200).args(kinds(0x6e00));

    twin = add("org.apache.hadoop.hive.ql.udf.generic.GenericUDFNextDay", "next_day");
    twin.returning(0x200).args(kinds(0x6e00), kinds(0xe00).constant().like("[\\x00-\\x7f]*"));
  }

  private static void addFrom150() {
    Twin twin;

    twin = add("org.apache.hadoop.hive.ql.udf.generic.GenericUDFTrunc", "trunc");
    twin.returning(0x200).args(kinds(0x4e00), kinds(0x200).constant().like("YEAR|YYYY|YY|QUARTER|Q|MONTH|MON|MM"));
    twin.returning(0x200).args(kinds(0x2000), kinds(0x200).constant().like("YEAR|YYYY|YY|QUARTER|Q|MONTH|MON|MM")).onlyIfVectorized(false);

    twin = add("org.apache.hadoop.hive.ql.udf.UDFDateFloorYear", "floor_year");
    twin.returning(0x4000).args(kinds(0x4000));

    twin = add("org.apache.hadoop.hive.ql.udf.UDFDateFloorQuarter", "floor_quarter");
    twin.returning(0x4000).args(kinds(0x4000));

    twin = add("org.apache.hadoop.hive.ql.udf.UDFDateFloorMonth", "floor_month");
    twin.returning(0x4000).args(kinds(0x4000));

    twin = add("org.apache.hadoop.hive.ql.udf.UDFDateFloorWeek", "floor_week");
    twin.returning(0x4000).args(kinds(0x4000));

    twin = add("org.apache.hadoop.hive.ql.udf.UDFDateFloorDay", "floor_day");
    twin.returning(0x4000).args(kinds(0x4000));

    twin = add("org.apache.hadoop.hive.ql.udf.UDFDateFloorHour", "floor_hour");
    twin.returning(0x4000).args(kinds(0x4000));

    twin = add("org.apache.hadoop.hive.ql.udf.UDFDateFloorMinute", "floor_minute");
    twin.returning(0x4000).args(kinds(0x4000));

    twin = add("org.apache.hadoop.hive.ql.udf.UDFDateFloorSecond", "floor_second");
    twin.returning(0x4000).args(kinds(0x4000));

    twin = add("org.apache.hadoop.hive.ql.udf.generic.GenericUDFDateFormat", "date_format");
    twin.returning(0x200).args(kinds(0x6e00), kinds(0x200).constant().like("(?:[yuYMLdDEQwHhkKmsSaXxZ]|[^A-Za-z'\\[\\]{}#]|'[^']*')*")).needs("hive.datetime.formatter=(DATETIME)?", "hive.datetime.formatter.resolver.style=(SMART)?", "user.language=en", "user.country=(US)?");

    twin = add("org.apache.hadoop.hive.ql.udf.generic.GenericUDFFromUnixTime", "from_unixtime");
    twin.returning(0x200).args(kinds(0x30)).needs("hive.datetime.formatter=(DATETIME)?", "hive.datetime.formatter.resolver.style=(SMART)?", "user.language=en", "user.country=(US)?");
    twin.returning(0x200).args(kinds(0x30), kinds(0x200).constant().like("(?:[yuYMLdDEQwHhkKmsSaXxZ]|[^A-Za-z'\\[\\]{}#]|'[^']*')*")).needs("hive.datetime.formatter=(DATETIME)?", "hive.datetime.formatter.resolver.style=(SMART)?", "user.language=en", "user.country=(US)?");

    twin = add("org.apache.hadoop.hive.ql.udf.generic.GenericUDFToUnixTimeStamp", "to_unix_timestamp");
    twin.returning(0x20).args(kinds(0x6000));
    twin.returning(0x20).args(kinds(0x6000), kinds(0x200).constant());
    twin.returning(0x20).args(kinds(0xe00)).needs("hive.datetime.formatter=(DATETIME)?", "hive.datetime.formatter.resolver.style=(SMART)?", "user.language=en", "user.country=(US)?");
    twin.returning(0x20).args(kinds(0xe00), kinds(0x200).constant().like("(?:[yuMdHhmsSa]|[^A-Za-z'\\[\\]{}#]|'[^']*')*")).needs("hive.datetime.formatter=(DATETIME)?", "hive.datetime.formatter.resolver.style=(SMART)?", "user.language=en", "user.country=(US)?");

    twin = add("org.apache.hadoop.hive.ql.udf.generic.GenericUDFEpochMilli", "to_epoch_milli");
    twin.returning(0x20).args(kinds(0x4000));

    twin = add("org.apache.hadoop.hive.ql.udf.generic.GenericUDFFromUtcTimestamp", "from_utc_timestamp");
    twin.returning(0x4000).args(kinds(0x6e3c), kinds(0x200).constant().like(".+"));

    twin = add("org.apache.hadoop.hive.ql.udf.generic.GenericUDFToUtcTimestamp", "to_utc_timestamp");
    twin.returning(0x4000).args(kinds(0x6e3c), kinds(0x200).constant().like(".+"));

    twin = add("org.apache.hadoop.hive.ql.udf.generic.GenericUDFArray", "array");
    twin.returning(0x40000);
    twin.returning(0x40000).more(kinds(0x1dfffe).orNull().into(Twin.Place.RESULT_FIRST_PART));

    twin = add("org.apache.hadoop.hive.ql.udf.generic.GenericUDFMap", "map");
    twin.returning(0x80000);
    twin.returning(0x80000).more(kinds(0x1fffe).orNull().into(Twin.Place.RESULT_FIRST_PART), kinds(0x1dfffe).orNull().into(Twin.Place.RESULT_SECOND_PART));

    twin = add("org.apache.hadoop.hive.ql.udf.generic.GenericUDFStruct", "struct");
    twin.returning(0x100000).more(kinds(0x1dffff).orNull());

    twin = add("org.apache.hadoop.hive.ql.udf.generic.GenericUDFNamedStruct", "named_struct");
    twin.returning(0x100000).more(kinds(0x200).constant(), kinds(0x1dffff).orNull());

    twin = add("org.apache.hadoop.hive.ql.udf.generic.GenericUDFStructField", "a field of a struct");
    twin.returning(0x1dffff).args(kinds(0x100000), kinds(0x10).constant());
    twin.returning(0x40000).args(kinds(0x40000).elements(0x100000), kinds(0x10).constant());

    twin = add("org.apache.hadoop.hive.ql.udf.generic.GenericUDFIndex", "index");
    twin.returning(0x1dffff).args(kinds(0x40000), kinds(0x1c));
    twin.returning(0x1dffff).args(kinds(0x80000), kinds(0x2f3e).same(Twin.Place.ARGUMENT_FIRST_PART));

    twin = add("org.apache.hadoop.hive.ql.udf.generic.GenericUDFSize", "size");
    twin.returning(0x10).args(kinds(0xc0000));

    twin = add("org.apache.hadoop.hive.ql.udf.generic.GenericUDFMapKeys", "map_keys");
    twin.returning(0x40000).args(kinds(0x80000));

    twin = add("org.apache.hadoop.hive.ql.udf.generic.GenericUDFMapValues", "map_values");
    twin.returning(0x40000).args(kinds(0x80000));

    twin = add("org.apache.hadoop.hive.ql.udf.generic.GenericUDFArrayContains", "array_contains");
    twin.returning(0x2).args(kinds(0x40000), kinds(0x6ffe).same(Twin.Place.ARGUMENT_FIRST_PART));

    twin = add("org.apache.hadoop.hive.ql.udf.generic.GenericUDFArrayPosition", "array_position");
    twin.returning(0x10).args(kinds(0x40000), kinds(0x6ffe).same(Twin.Place.ARGUMENT_FIRST_PART));

    twin = add("org.apache.hadoop.hive.ql.udf.generic.GenericUDFArrayAppend", "array_append");
    twin.returning(0x40000).args(kinds(0x40000), kinds(0x6ffe).same(Twin.Place.ARGUMENT_FIRST_PART));

    twin = add("org.apache.hadoop.hive.ql.udf.generic.GenericUDFArrayCompact", "array_compact");
    twin.returning(0x40000).args(kinds(0x40000));

    twin = add("org.apache.hadoop.hive.ql.udf.generic.GenericUDFArraySlice", "array_slice");
    twin.returning(0x40000).args(kinds(0x40000), kinds(0x10).constant(), kinds(0x10).constant());

    twin = add("org.apache.hadoop.hive.ql.udf.generic.GenericUDFArrayDistinct", "array_distinct");
    twin.returning(0x40000).args(kinds(0x40000).elements(0x223e));

    twin = add("org.apache.hadoop.hive.ql.udf.generic.GenericUDFArrayUnion", "array_union");
    twin.returning(0x40000).args(kinds(0x40000).elements(0x223e), kinds(0x40000).same(Twin.Place.FIRST_ARGUMENT)).onlyIfVectorized(true);

    twin = add("org.apache.hadoop.hive.ql.udf.generic.GenericUDFArrayIntersect", "array_intersect");
    twin.returning(0x40000).args(kinds(0x40000).elements(0x223e), kinds(0x40000).same(Twin.Place.FIRST_ARGUMENT)).onlyIfVectorized(true);

    twin = add("org.apache.hadoop.hive.ql.udf.generic.GenericUDFArrayExcept", "array_except");
    twin.returning(0x40000).args(kinds(0x40000).elements(0x223e), kinds(0x40000).same(Twin.Place.FIRST_ARGUMENT)).onlyIfVectorized(true);

    twin = add("org.apache.hadoop.hive.ql.udf.generic.GenericUDFArrayRemove", "array_remove");
    twin.returning(0x40000).args(kinds(0x40000).elements(0x223e), kinds(0x6ffe).same(Twin.Place.ARGUMENT_FIRST_PART)).onlyIfVectorized(true);

    twin = add("org.apache.hadoop.hive.ql.udf.generic.GenericUDFArrayMax", "array_max");
    twin.returning(0x223e).args(kinds(0x40000).elements(0x203e));

    twin = add("org.apache.hadoop.hive.ql.udf.generic.GenericUDFArrayMin", "array_min");
    twin.returning(0x223e).args(kinds(0x40000).elements(0x203e));

    twin = add("org.apache.hadoop.hive.ql.udf.generic.GenericUDFArrayJoin", "array_join");
    twin.returning(0x200).args(kinds(0x40000).elements(0x22be), kinds(0x200).constant());
    twin.returning(0x200).args(kinds(0x40000).elements(0x22be), kinds(0x200).constant(), kinds(0x200).constant());

    twin = add("org.apache.hadoop.hive.ql.udf.generic.GenericUDFSortArray", "sort_array");
    twin.returning(0x40000).args(kinds(0x40000).elements(0x146ffe));

    twin = add("org.apache.hadoop.hive.ql.udf.generic.GenericUDFGrouping", "grouping");
    twin.returning(0x20).args(kinds(0x30)).more(kinds(0x30).constant());

    twin = add("org.apache.hadoop.hive.ql.udf.generic.GenericUDFMurmurHash", "murmur_hash");
    twin.returning(0x10).more(kinds(0x2ffe));

    twin = add("org.apache.hadoop.hive.ql.udf.generic.GenericUDFSQCountCheck", "sq_count_check");
    twin.returning(0x2).args(kinds(0x3c));
    twin.returning(0x2).args(kinds(0x3c), kinds(0x2).constant());

    twin = add("org.apache.hadoop.hive.ql.udf.generic.GenericUDFNDVComputeBitVector", "ndv_compute_bit_vector");
    twin.returning(0x20).args(kinds(0x1000), kinds(0x1000).constant(), kinds(0x1000).constant()).needs("hive.stats.ndv.algo=hll");

    twin = add("org.apache.hadoop.hive.ql.udf.generic.GenericUDFEnforceConstraint", "enforce_constraint");
    twin.returning(0x2).args(kinds(0x2).orNull());

    twin = add("org.apache.hadoop.hive.ql.udf.generic.GenericUDFCardinalityViolation", "cardinality_violation");
    twin.returning(0x10).more(kinds(0x1dffff).orNull());

    twin = add("org.apache.hadoop.hive.ql.udf.UDFToBoolean", "cast as boolean");
    twin.returning(0x2).args(kinds(0xffe).orNull());
    twin.returning(0x2).args(kinds(0x4000).orNull()).onlyIfVectorized(true);
    twin.returning(0x2).args(kinds(0x4000).orNull()).needs("hive.local.time.zone=local").onlyIfVectorized(false);

    twin = add("org.apache.hadoop.hive.ql.udf.UDFToByte", "cast as tinyint");
    twin.returning(0x4).args(kinds(0xffe).orNull());
    twin.returning(0x4).args(kinds(0x4000).orNull()).onlyIfVectorized(true);
    twin.returning(0x4).args(kinds(0x4000).orNull()).needs("hive.local.time.zone=local").onlyIfVectorized(false);

    twin = add("org.apache.hadoop.hive.ql.udf.UDFToShort", "cast as smallint");
    twin.returning(0x8).args(kinds(0xffe).orNull());
    twin.returning(0x8).args(kinds(0x4000).orNull()).onlyIfVectorized(true);
    twin.returning(0x8).args(kinds(0x4000).orNull()).needs("hive.local.time.zone=local").onlyIfVectorized(false);

    twin = add("org.apache.hadoop.hive.ql.udf.UDFToInteger", "cast as int");
    twin.returning(0x10).args(kinds(0xffe).orNull());
    twin.returning(0x10).args(kinds(0x4000).orNull()).onlyIfVectorized(true);
    twin.returning(0x10).args(kinds(0x4000).orNull()).needs("hive.local.time.zone=local").onlyIfVectorized(false);
    twin.returning(0x10).args(kinds(0x100000));

    twin = add("org.apache.hadoop.hive.ql.udf.UDFToLong", "cast as bigint");
    twin.returning(0x20).args(kinds(0xffe).orNull());
    twin.returning(0x20).args(kinds(0x4000).orNull()).onlyIfVectorized(true);
    twin.returning(0x20).args(kinds(0x4000).orNull()).needs("hive.local.time.zone=local").onlyIfVectorized(false);

    twin = add("org.apache.hadoop.hive.ql.udf.UDFToFloat", "cast as float");
    twin.returning(0x40).args(kinds(0xffe).orNull());
    twin.returning(0x40).args(kinds(0x4000).orNull()).onlyIfVectorized(true);
    twin.returning(0x40).args(kinds(0x4000).orNull()).needs("hive.local.time.zone=local").onlyIfVectorized(false);
  }

  private static void addFrom200() {
    Twin twin;

    twin = add("org.apache.hadoop.hive.ql.udf.UDFToDouble", "cast as double");
    twin.returning(0x80).args(kinds(0xffe).orNull());
    twin.returning(0x80).args(kinds(0x4000).orNull()).onlyIfVectorized(true);
    twin.returning(0x80).args(kinds(0x4000).orNull()).needs("hive.local.time.zone=local").onlyIfVectorized(false);

    twin = add("org.apache.hadoop.hive.ql.udf.generic.GenericUDFToDecimal", "cast as decimal");
    twin.returning(0x100).args(kinds(0x4ffe).orNull());

    twin = add("org.apache.hadoop.hive.ql.udf.generic.GenericUDFToString", "cast as string");
    twin.returning(0x200).args(kinds(0x1fffe).orNull());
    twin.returning(0x200).args(kinds(0x20000).orNull()).needs("hive.local.time.zone=local");

    twin = add("org.apache.hadoop.hive.ql.udf.generic.GenericUDFToVarchar", "cast as varchar");
    twin.returning(0x400).args(kinds(0x1fffe).orNull());
    twin.returning(0x400).args(kinds(0x20000).orNull()).needs("hive.local.time.zone=local");

    twin = add("org.apache.hadoop.hive.ql.udf.generic.GenericUDFToChar", "cast as char");
    twin.returning(0x800).args(kinds(0x1fffe).orNull());
    twin.returning(0x800).args(kinds(0x20000).orNull()).needs("hive.local.time.zone=local");

    twin = add("org.apache.hadoop.hive.ql.udf.generic.GenericUDFToBinary", "cast as binary");
    twin.returning(0x1000).args(kinds(0x1e00).orNull());

    twin = add("org.apache.hadoop.hive.ql.udf.generic.GenericUDFToDate", "cast as date");
    twin.returning(0x2000).args(kinds(0x6e00).orNull());
    twin.returning(0x2000).args(kinds(0x20000).orNull()).needs("hive.local.time.zone=local");

    twin = add("org.apache.hadoop.hive.ql.udf.generic.GenericUDFTimestamp", "cast as timestamp");
    twin.returning(0x4000).args(kinds(0x6fc0).orNull());
    twin.returning(0x4000).args(kinds(0x3e).orNull()).needs("hive.int.timestamp.conversion.in.seconds=false");
    twin.returning(0x4000).args(kinds(0x20000).orNull()).needs("hive.local.time.zone=local");

    twin = add("org.apache.hadoop.hive.ql.udf.generic.GenericUDFToTimestampLocalTZ", "cast as timestamp with local time zone");
    twin.returning(0x20000).args(kinds(0x26e00).orNull()).needs("hive.local.time.zone=local");

    twin = add("org.apache.hadoop.hive.ql.udf.generic.GenericUDFToIntervalDayTime", "interval_day_time");
    twin.returning(0x8000).args(kinds(0x8e00).orNull());

    twin = add("org.apache.hadoop.hive.ql.udf.generic.GenericUDFToIntervalYearMonth", "interval_year_month");
    twin.returning(0x10000).args(kinds(0x10e00).orNull());
  }
}
