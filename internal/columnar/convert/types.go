// Package convert turns the values of a file into those of a table, as Hive's readers do: from one
// type to another, from the hybrid calendar to the proleptic one, and from instants to a zone's clock.
package convert

import (
	"strings"

	"github.com/tezling/tezling/internal/columnar"
	"github.com/tezling/tezling/internal/columnar/decimal"
)

// NarrowIntegers makes NULL of the rows that do not fit the vector's type of integer.
func NarrowIntegers(v *columnar.Vector, rows []columnar.Row) {
	spare := 64 - 8<<(v.Type.Kind-columnar.TinyInt)
	for _, row := range rows {
		if n := v.Ints[row]; n<<spare>>spare != n {
			v.SetNull(row)
		}
	}
}

// NarrowFloats rounds rows to single precision.
func NarrowFloats(v *columnar.Vector, rows []columnar.Row) {
	for _, row := range rows {
		v.Floats[row] = float64(float32(v.Floats[row]))
	}
}

// Decimal brings digits of some scale to a type, rounding half away from zero. It reports false if
// they do not fit.
func Decimal(x decimal.Int128, scale int, to columnar.Type) (decimal.Int128, bool) {
	x, ok := x.Rescale(scale, to.Scale)
	return x, ok && x.Fits(to.Precision)
}

// Decimals brings rows, each of which has its own scale, to the vector's type. Those that do not
// fit become NULL.
func Decimals(v *columnar.Vector, scales []int64, rows []columnar.Row) {
	if !v.Wide && haveType(v, scales, rows) {
		return
	}
	// A value that lacks some digits of scale, and is below the limit for so many, needs only a product.
	var steps [32]struct{ factor, limit int64 }
	digits := min(v.Type.Precision, decimal.NarrowPrecision)
	for lacking := range digits + 1 {
		steps[lacking].factor = int64(decimal.Pow10[lacking].Lo)
		steps[lacking].limit = int64(decimal.Pow10[digits-lacking].Lo)
	}
	ints, scale := (*[columnar.BatchSize]int64)(v.Ints), int64(v.Type.Scale)
	for _, row := range rows {
		n, lacking := ints[row], uint64(scale-scales[row])
		step := &steps[lacking%32]
		if lacking < 32 && n < step.limit && n > -step.limit && !v.Wide {
			ints[row] = n * step.factor
			continue
		}
		if v.IsNull(row) {
			continue
		}
		x, ok := Decimal(v.Int128(row), int(scales[row]), v.Type)
		if ok {
			v.SetInt128(row, x)
		} else {
			v.SetNull(row)
		}
	}
}

// haveType reports true if the rows have the vector's scale and are well within its precision,
// as they mostly are. It has no branch for a row.
func haveType(v *columnar.Vector, scales []int64, rows []columnar.Row) bool {
	ints, scale := v.Ints[:len(scales)], int64(v.Type.Scale)
	var otherScales, magnitudes int64
	for _, row := range rows {
		otherScales |= scales[row] ^ scale
		magnitudes |= ints[row] ^ ints[row]>>63 // one too small for a negative number
	}
	return otherScales == 0 && magnitudes < int64(decimal.Pow10[min(v.Type.Precision, decimal.NarrowPrecision)].Lo)-1
}

// Text cuts a string to the length of a CHAR or a VARCHAR, and takes a CHAR's spaces off its end.
// It leaves those of other types alone.
func Text(s string, to columnar.Type) string {
	switch to.Kind {
	case columnar.Char:
		return strings.TrimRight(firstCharacters(s, to.Length), " ")
	case columnar.Varchar:
		return firstCharacters(s, to.Length)
	}
	return s
}

// firstCharacters counts as Hive does, even in broken UTF-8: every byte but 10xxxxxx begins one.
func firstCharacters(s string, n int) string {
	if len(s) <= n {
		return s
	}
	for i := range len(s) {
		if s[i]&0xc0 == 0x80 {
			continue
		}
		if n == 0 {
			return s[:i]
		}
		n--
	}
	return s
}
