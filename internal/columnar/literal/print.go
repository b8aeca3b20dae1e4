// Package literal prints and parses values as Hive does, in casts and in delimited text.
package literal

import (
	"strconv"
	"strings"
	"time"

	"github.com/tezling/tezling/internal/base/javalang"
	"github.com/tezling/tezling/internal/columnar"
	"github.com/tezling/tezling/internal/columnar/decimal"
)

// Append appends the text that LazySimpleSerDe writes for a value, before escaping. The value must
// not be NULL or binary.
func Append(dst []byte, v *columnar.Vector, row columnar.Row) []byte {
	switch kind := v.Type.Kind; kind {
	case columnar.Boolean:
		return strconv.AppendBool(dst, v.Ints[row] != 0)
	case columnar.Float:
		return javalang.AppendFloat(dst, float32(v.Floats[row]))
	case columnar.Double:
		return javalang.AppendDouble(dst, v.Floats[row])
	case columnar.Decimal:
		return v.Int128(row).Append(dst, v.Type.Scale)
	case columnar.String, columnar.Varchar, columnar.Binary:
		return append(dst, v.Strings[row]...)
	case columnar.Char:
		dst = append(dst, v.Strings[row]...)
		for range v.Type.Length - Length(v.Strings[row]) {
			dst = append(dst, ' ')
		}
		return dst
	case columnar.Date:
		return appendDate(dst, v.Ints[row])
	case columnar.Timestamp:
		return appendTimestamp(dst, v.Int128(row))
	case columnar.DayTime:
		return appendDayTime(dst, v.Int128(row))
	case columnar.YearMonth:
		return appendYearMonth(dst, v.Ints[row])
	default:
		return strconv.AppendInt(dst, Wrap(v.Ints[row], kind), 10)
	}
}

// Wrap drops the bits that an integer of some kind does not have, as a cast in Java does.
func Wrap(n int64, kind columnar.Kind) int64 {
	switch kind {
	case columnar.TinyInt:
		return int64(int8(n))
	case columnar.SmallInt:
		return int64(int16(n))
	case columnar.Int:
		return int64(int32(n))
	}
	return n
}

func appendPadded(dst []byte, n int64, width int) []byte {
	for width--; width > 0 && n < int64(decimal.Pow10[width].Lo); width-- {
		dst = append(dst, '0')
	}
	return strconv.AppendInt(dst, n, 10)
}

func appendDate(dst []byte, days int64) []byte {
	year, month, day := Civil(days)
	switch {
	case year < 0:
		dst = append(dst, '-')
	case year > 9999:
		dst = append(dst, '+')
	}
	dst = appendPadded(dst, int64(max(year, -year)), 4)
	dst = appendPadded(append(dst, '-'), int64(month), 2)
	return appendPadded(append(dst, '-'), int64(day), 2)
}

// appendClock appends the time of day, with nine digits after the point.
func appendClock(dst []byte, clock time.Duration) []byte {
	dst = appendPadded(append(dst, ' '), int64(clock/time.Hour), 2)
	dst = appendPadded(append(dst, ':'), int64(clock/time.Minute%60), 2)
	dst = appendPadded(append(dst, ':'), int64(clock/time.Second%60), 2)
	return appendPadded(append(dst, '.'), int64(clock%time.Second), 9)
}

func appendTimestamp(dst []byte, nanos decimal.Int128) []byte {
	days, clock := SplitDays(nanos)
	dst = appendClock(appendDate(dst, days), clock)
	short := strings.TrimSuffix(strings.TrimRight(columnar.Borrow(dst), "0"), ".")
	return dst[:len(short)]
}

func appendDayTime(dst []byte, nanos decimal.Int128) []byte {
	if nanos.Hi < 0 {
		dst = append(dst, '-')
	}
	days, clock := SplitDays(nanos.Abs())
	return appendClock(strconv.AppendInt(dst, days, 10), clock)
}

func appendYearMonth(dst []byte, months int64) []byte {
	if months < 0 {
		dst, months = append(dst, '-'), -months
	}
	dst = strconv.AppendInt(dst, months/12, 10)
	return strconv.AppendInt(append(dst, '-'), months%12, 10)
}
