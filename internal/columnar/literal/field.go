package literal

import (
	"strings"

	"github.com/tezling/tezling/internal/columnar"
)

// shortestDate is the length below which Hive does not try to parse a field as a date.
const shortestDate = 8

// CanParse reports whether [Parse] takes a kind.
func CanParse(kind columnar.Kind) bool {
	return kind != columnar.Binary && kind <= columnar.Timestamp
}

// Parse sets a row to what LazySimpleSerDe reads in a field, after unescaping. A field that
// is no value of the vector's type is NULL. A string is not copied.
func Parse(v *columnar.Vector, row columnar.Row, field string) {
	ok := false
	switch kind := v.Type.Kind; kind {
	case columnar.Boolean:
		v.Ints[row], ok = parseBoolean(field)
	case columnar.TinyInt, columnar.SmallInt, columnar.Int, columnar.BigInt:
		v.Ints[row], ok = ParseInteger(field, kind)
		ok = ok && MayBeNumber(field)
	case columnar.Float:
		v.Floats[row], ok = ParseFloat(field)
		ok = ok && MayBeNumber(field)
	case columnar.Double:
		v.Floats[row], ok = ParseDouble(field)
		ok = ok && MayBeNumber(field)
	case columnar.Decimal:
		digits, fits := ParseDecimal(field, v.Type)
		ok = fits
		if ok {
			v.SetInt128(row, digits)
		}
	case columnar.String, columnar.Varchar, columnar.Char:
		v.Strings[row], ok = Cut(field, v.Type), true
	case columnar.Date:
		v.Ints[row], ok = ParseDate(field)
		ok = ok && len(field) >= shortestDate
	case columnar.Timestamp:
		nanos, valid := ParseTimestamp(field)
		ok = valid
		if ok {
			v.SetInt128(row, nanos)
		}
	}
	if !ok {
		v.SetNull(row)
	}
}

// ParseRows parses fields[row] for some rows, as one of Hive's readers does.
func ParseRows(v *columnar.Vector, rows []columnar.Row, fields []string, vectorized bool) {
	switch t := v.Type; {
	case t.Kind == columnar.String || t.Kind == columnar.Varchar:
		for _, row := range rows {
			v.Strings[row] = fields[row]
			if t.Length > 0 && len(fields[row]) > t.Length {
				v.Strings[row] = Cut(fields[row], t)
			}
		}
	case t.Kind == columnar.Double && vectorized:
		for _, row := range rows {
			ParseVectorized(v, row, fields[row])
		}
	default:
		for _, row := range rows {
			Parse(v, row, fields[row])
		}
	}
}

// ParseVectorized is [Parse] for Hive's vectorized reader, which differs in doubles.
func ParseVectorized(v *columnar.Vector, row columnar.Row, field string) {
	if v.Type.Kind != columnar.Double {
		Parse(v, row, field)
		return
	}
	x, ok := ParseDoubleVectorized(field)
	v.Floats[row] = x
	if !ok || !MayBeNumber(field) {
		v.SetNull(row)
	}
}

// parseBoolean checks the length, since Go would also fold the long s of Unicode.
func parseBoolean(field string) (int64, bool) {
	if strings.EqualFold(field, "true") {
		return 1, true
	}
	return 0, len(field) == len("false") && strings.EqualFold(field, "false")
}
