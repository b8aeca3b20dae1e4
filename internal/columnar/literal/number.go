package literal

import (
	"math"
	"strconv"
	"strings"

	"github.com/tezling/tezling/internal/base/javalang"
	"github.com/tezling/tezling/internal/columnar"
	"github.com/tezling/tezling/internal/columnar/decimal"
)

func isDigit(b byte) bool { return b-'0' <= 9 }

func cutSign(text string) (rest string, negative bool) {
	if text != "" && (text[0] == '-' || text[0] == '+') {
		return text[1:], text[0] == '-'
	}
	return text, false
}

// MayBeNumber is the quick test that Hive makes before most parsing of numbers. It turns down some
// texts that the parsers would take, such as "." and "NaN ".
func MayBeNumber(text string) bool {
	switch len(text) {
	case 0:
		return false
	case 1, 2:
		return isDigit(text[0]) || isDigit(text[len(text)-1])
	case 4:
		return text[0] != 'N' && text[0] != 'n'
	}
	return true
}

// ParseInteger reads an integer of some kind, and drops its fraction. It takes no spaces.
func ParseInteger(text string, kind columnar.Kind) (int64, bool) {
	digits, negative := cutSign(text)
	var magnitude uint64
	for i := range len(digits) {
		if !isDigit(digits[i]) {
			if digits[i] != '.' || strings.TrimLeft(digits[i+1:], "0123456789") != "" {
				return 0, false
			}
			break
		}
		if magnitude > math.MaxInt64/10 {
			return 0, false
		}
		magnitude = magnitude*10 + uint64(digits[i]-'0')
	}
	n := int64(magnitude)
	if negative {
		n = -n
	}
	return n, digits != "" && (n == 0 || n < 0 == negative) && Wrap(n, kind) == n
}

// ParseDouble is Java's Double.parseDouble.
func ParseDouble(text string) (float64, bool) { return javalang.ParseDouble(columnar.Bytes(text)) }

// TrimSpace drops from both ends the bytes that Java's Character.isWhitespace accepts.
func TrimSpace(text string) string {
	if text == "" || text[0] > ' ' && text[len(text)-1] > ' ' {
		return text
	}
	return strings.Trim(text, " \t\n\v\f\r\x1c\x1d\x1e\x1f")
}

// ParseDoubleVectorized is the parser of Hive's vectorized engine. In a text of up to 15 digits, a point
// and a sign, it needs no digit, and stops at a sign that is out of place: 555-1234 is 555. For a blank text,
// Hive takes the sign of its zero from whatever byte lies behind it; here that zero is positive.
func ParseDoubleVectorized(text string) (float64, bool) {
	const maxDigits = 15
	text = TrimSpace(text)
	var digits, points, signs, scale int
	var n int64
	stopped := false
	for i := range len(text) {
		switch b := text[i]; {
		case b == '.':
			points++
		case b == '-' || b == '+':
			signs++
			stopped = i > 0
		case !isDigit(b):
			return ParseDouble(text)
		case stopped:
			digits++
		default:
			digits++
			n = n*10 + int64(b-'0')
			scale += points
		}
	}
	if digits > maxDigits || points > 1 || signs > 1 {
		return ParseDouble(text)
	}
	x := float64(n) / math.Pow10(scale)
	if strings.HasPrefix(text, "-") {
		x = -x
	}
	return x, true
}

// ParseFloat is Java's Float.parseFloat.
func ParseFloat(text string) (float64, bool) {
	wide, ok := ParseDouble(text)
	if !ok || math.IsNaN(wide) || math.IsInf(wide, 0) {
		return wide, ok
	}
	// Narrowing the double would round twice. An error here is an overflow, with the right infinity.
	narrow, _ := strconv.ParseFloat(strings.TrimRight(trimmed(text).rest, "dDfF"), 32)
	return narrow, true
}

// ParseDecimal reads a decimal, rounds it half up to a type's scale, and reports whether it fits.
func ParseDecimal(text string, t columnar.Type) (decimal.Int128, bool) {
	x, scale, ok := parseShortDecimal(text)
	if ok && scale == t.Scale && len(text) <= t.Precision {
		return x, true
	}
	if !ok {
		x, scale, ok = parseLongDecimal(text)
	}
	x, fits := x.Rescale(scale, t.Scale)
	return x, ok && fits && x.Fits(t.Precision)
}

// parseShortDecimal reads the usual form: a few digits, with a sign and a point at most.
func parseShortDecimal(text string) (x decimal.Int128, scale int, ok bool) {
	digits, negative := cutSign(text)
	if digits == "" || digits == "." || len(digits) > decimal.NarrowPrecision {
		return x, 0, false
	}
	var n int64
	point := -1
	for i := range len(digits) {
		switch {
		case isDigit(digits[i]):
			n = n*10 + int64(digits[i]-'0')
		case digits[i] == '.' && point < 0:
			point, scale = i, len(digits)-i-1
		default:
			return x, 0, false
		}
	}
	if negative {
		n = -n
	}
	return decimal.From(n), scale, true
}

const (
	decimalBlanks     = " \t\v\f"
	maxExponentDigits = 2
)

func cutDigits(text string) (digits, rest string) {
	rest = strings.TrimLeft(text, "0123456789")
	return text[:len(text)-len(rest)], rest
}

// parseLongDecimal rounds to 38 digits before it looks at the exponent, as Hive does.
func parseLongDecimal(text string) (x decimal.Int128, scale int, ok bool) {
	rest, negative := cutSign(strings.TrimLeft(text, decimalBlanks))
	whole, rest := cutDigits(rest)
	fraction, rest := cutDigits(strings.TrimPrefix(rest, "."))
	exponent, ok := parseExponent(rest)
	significant := strings.TrimLeft(whole, "0")
	if !ok || len(whole)+len(fraction) == 0 || len(significant) > decimal.MaxPrecision {
		return x, 0, false
	}
	scale = min(len(fraction), decimal.MaxPrecision-len(significant))
	x = pushDigits(pushDigits(x, significant), fraction[:scale])
	if scale < len(fraction) && fraction[scale] >= '5' {
		x, _ = x.Add(decimal.From(1))
	}
	if negative {
		x = x.Neg()
	}
	scale -= exponent
	if scale > decimal.MaxPrecision {
		x, _ = x.Rescale(scale, decimal.MaxPrecision)
		scale = decimal.MaxPrecision
	}
	return x, scale, true
}

func pushDigits(x decimal.Int128, digits string) decimal.Int128 {
	for i := range len(digits) {
		x, _ = x.Mul(decimal.From(10))
		x, _ = x.Add(decimal.From(int64(digits[i] - '0')))
	}
	return x
}

// parseExponent reads the end of a decimal. A blank may stand in for the exponent's digits.
func parseExponent(text string) (exponent int, ok bool) {
	if text == "" || text[0] != 'e' && text[0] != 'E' {
		return 0, strings.TrimLeft(text, decimalBlanks) == ""
	}
	unsigned, negative := cutSign(text[1:])
	digits, rest := cutDigits(unsigned)
	digits = strings.TrimLeft(digits, "0")
	if unsigned == "" || len(digits) > maxExponentDigits || strings.TrimLeft(rest, decimalBlanks) != "" {
		return 0, false
	}
	exponent = int(pushDigits(decimal.Int128{}, digits).Lo)
	if negative {
		return -exponent, true
	}
	return exponent, true
}
