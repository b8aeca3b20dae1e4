package expr

import "slices"

//go:generate go test -run TestAllowList . -update

const (
	udf     = "org.apache.hadoop.hive.ql.udf.UDF"
	generic = "org.apache.hadoop.hive.ql.udf.generic.GenericUDF"
)

var table = []Function{
	{generic + "OPAnd", "and", connective(newAnd)},
	{generic + "OPOr", "or", connective(newOr)},
	{generic + "OPNot", "not", notForms},
	{generic + "OPNull", "is null", nullTest(true)},
	{generic + "OPNotNull", "is not null", nullTest(false)},
	{generic + "OPTrue", "is true", truthTest(true, true)},
	{generic + "OPNotTrue", "is not true", truthTest(true, false)},
	{generic + "OPFalse", "is false", truthTest(false, true)},
	{generic + "OPNotFalse", "is not false", truthTest(false, false)},
	{generic + "OPEqual", "=", comparison(equal)},
	{generic + "OPNotEqual", "<>", comparison(below | above)},
	{generic + "OPLessThan", "<", comparison(below)},
	{generic + "OPEqualOrLessThan", "<=", comparison(below | equal)},
	{generic + "OPGreaterThan", ">", comparison(above)},
	{generic + "OPEqualOrGreaterThan", ">=", comparison(above | equal)},
	{generic + "Between", "between", betweenForms},
	{generic + "In", "in", inForms},
	{generic + "If", "if", ifForms},
	{generic + "When", "case", whenForms},
	{generic + "Coalesce", "coalesce", coalesceForms},

	{generic + "OPPlus", "+", plusForms},
	{generic + "OPMinus", "-", minusForms},
	{generic + "OPMultiply", "*", arithmetic(multiply)},
	{generic + "OPDivide", "/", divideForms},
	{generic + "OPNegative", "negative", negativeForms},
	{generic + "Abs", "abs", absForms},
	{generic + "Round", "round", roundForms},
	{generic + "Power", "power", powerForms},

	{udf + "Like", "like", likeForms},
	{udf + "Substr", "substr", substrForms},
	{generic + "Concat", "concat", concatForms},
	{generic + "Upper", "upper", caseMapping(upper)},
	{generic + "Lower", "lower", caseMapping(lower)},

	{udf + "Year", "year", datePart(yearOf)},
	{udf + "Month", "month", datePart(monthOf)},
	{udf + "DayOfMonth", "day", datePart(dayOf)},

	{generic + "Grouping", "grouping", groupingForms},
	{generic + "MurmurHash", "murmur_hash", murmurForms},
	{generic + "SQCountCheck", "sq_count_check", countCheckForms},

	{udf + "ToByte", "cast as tinyint", castToInteger(tinyInts)},
	{udf + "ToShort", "cast as smallint", castToInteger(smallInts)},
	{udf + "ToInteger", "cast as int", castToInteger(ints)},
	{udf + "ToLong", "cast as bigint", castToInteger(bigInts)},
	{udf + "ToFloat", "cast as float", castToFloatForms},
	{udf + "ToDouble", "cast as double", castToDoubleForms},
	{generic + "ToDecimal", "cast as decimal", castToDecimalForms},
	{generic + "ToString", "cast as string", castToText(plainTexts)},
	{generic + "ToVarchar", "cast as varchar", castToText(varchars)},
	{generic + "ToChar", "cast as char", castToText(chars)},
	{generic + "ToDate", "cast as date", castToDateForms},
	{generic + "Timestamp", "cast as timestamp", castToTimestampForms},
}

// Functions lists the functions that have twins. The hook's allow-list is made from it.
func Functions() []Function { return slices.Clone(table) }
