// Package literal prints and parses values as Hive does, in casts and in delimited text.
package literal

import (
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/tezling/tezling/internal/base/javalang"
	"github.com/tezling/tezling/internal/columnar"
	"github.com/tezling/tezling/internal/columnar/decimal"
)

// Style is what the text of a value owes to the releases of Hive and Java. The zero value is Hive 4 on JDK 8 to 18.
type Style struct {
	Digits     javalang.Digits
	YearsOfEra bool // years before 1 are counted backwards, without a sign
}

// Append is [Style.Append] for a value that has one text in all styles, or for the zero style.
func Append(dst []byte, v *columnar.Vector, row columnar.Row) []byte {
	return Style{}.Append(dst, v, row)
}

// Append appends the text that LazySimpleSerDe writes for a value, before escaping. The value must
// not be NULL or binary.
func (s Style) Append(dst []byte, v *columnar.Vector, row columnar.Row) []byte {
	switch kind := v.Type.Kind; kind {
	case columnar.Boolean:
		return strconv.AppendBool(dst, v.Ints[row] != 0)
	case columnar.Float:
		return s.Digits.AppendFloat(dst, float32(v.Floats[row]))
	case columnar.Double:
		return s.Digits.AppendDouble(dst, v.Floats[row])
	case columnar.Decimal:
		return v.Int128(row).Append(dst, v.Type.Scale)
	case columnar.String, columnar.Binary:
		return append(dst, v.Strings[row]...)
	case columnar.Varchar, columnar.Char:
		return appendBounded(dst, v.Strings[row], v.Type)
	case columnar.Date:
		return s.AppendDate(dst, v.Ints[row])
	case columnar.Timestamp:
		return s.appendTimestamp(dst, v.Int128(row))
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

// AppendPadded appends a number that is not negative, with zeros before it up to a width.
func AppendPadded[N int | int64](dst []byte, n N, width int) []byte {
	for width--; width > 0 && uint64(n) < decimal.Pow10[min(width, 19)].Lo; width-- {
		dst = append(dst, '0')
	}
	return strconv.AppendInt(dst, int64(n), 10)
}

// appendBounded appends a CHAR or a VARCHAR, which Hive writes through a Java string.
func appendBounded(dst []byte, text string, t columnar.Type) []byte {
	start := len(dst)
	if utf8.ValidString(text) {
		dst = append(dst, text...)
	} else {
		dst = AppendRepaired(dst, text)
	}
	text = Cut(columnar.Borrow(dst[start:]), t)
	dst = dst[:start+len(text)]
	if t.Kind == columnar.Char {
		for range t.Length - Length(text) {
			dst = append(dst, ' ')
		}
	}
	return dst
}

// AppendDate appends a date as Hive's Date prints itself.
func (s Style) AppendDate(dst []byte, days int64) []byte {
	year, month, day := s.civil(days)
	return appendDate(dst, year, month, day)
}

func appendDate(dst []byte, year int, month time.Month, day int) []byte {
	switch {
	case year < 0:
		dst = append(dst, '-')
	case year > 9999:
		dst = append(dst, '+')
	}
	return appendUnsignedDate(dst, max(year, -year), month, day)
}

func appendUnsignedDate(dst []byte, year int, month time.Month, day int) []byte {
	dst = AppendPadded(dst, int64(year), 4)
	dst = AppendPadded(append(dst, '-'), int64(month), 2)
	return AppendPadded(append(dst, '-'), int64(day), 2)
}

// AppendClock appends a space and the time of day, with nine digits after the point.
func AppendClock(dst []byte, clock time.Duration) []byte {
	dst = AppendPadded(append(dst, ' '), int64(clock/time.Hour), 2)
	dst = AppendPadded(append(dst, ':'), int64(clock/time.Minute%60), 2)
	dst = AppendPadded(append(dst, ':'), int64(clock/time.Second%60), 2)
	return AppendPadded(append(dst, '.'), int64(clock%time.Second), 9)
}

func (s Style) civil(days int64) (year int, month time.Month, day int) {
	year, month, day = Civil(days)
	if s.YearsOfEra {
		year = YearOfEra(year)
	}
	return year, month, day
}

func (s Style) appendTimestamp(dst []byte, nanos decimal.Int128) []byte {
	days, clock := SplitDays(nanos)
	year, month, day := s.civil(days)
	if clock%time.Second != 0 {
		return trimFraction(AppendClock(appendDate(dst, year, month, day), clock))
	}
	// For whole seconds, Hive prints the year of the era, and then repeats what the usual text has
	// beyond 19 bytes. So years outside 1 to 9999 come out garbled.
	var room [64]byte
	usual := trimFraction(AppendClock(appendDate(room[:0], year, month, day), clock))
	return append(AppendTimestampOfEra(dst, nanos), usual[len(time.DateTime):]...)
}

// AppendTimestampOfEra appends a timestamp with the year that [YearOfEra] gives.
func AppendTimestampOfEra(dst []byte, nanos decimal.Int128) []byte {
	days, clock := SplitDays(nanos)
	year, month, day := Civil(days)
	return trimFraction(AppendClock(appendDate(dst, YearOfEra(year), month, day), clock))
}

// AppendDateOfEra appends a date with the year that [YearOfEra] gives, and never a sign.
func AppendDateOfEra(dst []byte, days int64) []byte {
	year, month, day := Civil(days)
	return appendUnsignedDate(dst, YearOfEra(year), month, day)
}

// YearOfEra counts years before 1 backwards, as Java's calendars do: the year 0 is 1 BC.
func YearOfEra(year int) int { return max(year, 1-year) }

func trimFraction(dst []byte) []byte {
	short := strings.TrimSuffix(strings.TrimRight(columnar.Borrow(dst), "0"), ".")
	return dst[:len(short)]
}

func appendDayTime(dst []byte, nanos decimal.Int128) []byte {
	if nanos.Hi < 0 {
		dst = append(dst, '-')
	}
	days, clock := SplitDays(nanos.Abs())
	return AppendClock(strconv.AppendInt(dst, days, 10), clock)
}

func appendYearMonth(dst []byte, months int64) []byte {
	if months < 0 {
		dst, months = append(dst, '-'), -months
	}
	dst = strconv.AppendInt(dst, months/12, 10)
	return strconv.AppendInt(append(dst, '-'), months%12, 10)
}
