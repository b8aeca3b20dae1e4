// Package javalang reads, prints and orders numbers and strings as java.lang
// does, where that shows in a setting or a result.
package javalang

import (
	"cmp"
	"errors"
	"math"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Trim is String.trim, which also removes control characters, and keeps Unicode's wider spaces.
func Trim[S string | []byte](b S) S {
	for len(b) > 0 && b[0] <= ' ' {
		b = b[1:]
	}
	for len(b) > 0 && b[len(b)-1] <= ' ' {
		b = b[:len(b)-1]
	}
	return b
}

// CompareStrings is String.compareTo on valid UTF-8. UTF-16 puts the characters
// beyond U+FFFF before U+E000.
func CompareStrings[S string | []byte](a, b S) int {
	rank := func(c byte) int {
		if c == 0xEE || c == 0xEF {
			return int(c) + 0x10
		}
		return int(c)
	}
	for i := range min(len(a), len(b)) {
		if a[i] != b[i] {
			return cmp.Compare(rank(a[i]), rank(b[i]))
		}
	}
	return cmp.Compare(len(a), len(b))
}

// ParseLong is Long.parseLong, which takes the digits of any script.
func ParseLong(b []byte) (int64, bool) {
	negative := len(b) > 0 && b[0] == '-'
	if negative || len(b) > 0 && b[0] == '+' {
		b = b[1:]
	}
	if len(b) == 0 {
		return 0, false
	}
	var n uint64
	for len(b) > 0 {
		digit, size := uint64(b[0]-'0'), 1
		if b[0] >= utf8.RuneSelf {
			digit, size = foreignDigit(b)
		}
		if digit > 9 || n > 1<<63/10 {
			return 0, false
		}
		n, b = n*10+digit, b[size:]
	}
	if negative {
		return -int64(n), n <= 1<<63
	}
	return int64(n), n < 1<<63
}

// foreignDigit returns the value of the first character, or 10 if it has none.
func foreignDigit(b []byte) (digit uint64, size int) {
	r, size := utf8.DecodeRune(b)
	for _, digits := range unicode.Nd.R16 {
		if rune(digits.Lo) <= r && r <= rune(digits.Hi) {
			return uint64(r-rune(digits.Lo)) % 10, size
		}
	}
	return 10, size
}

// ParseDouble is Double.parseDouble.
func ParseDouble(b []byte) (float64, bool) { return ParseFloat(string(Trim(b))) }

// ParseFloat is Double.parseDouble, for text that has been trimmed.
func ParseFloat(s string) (float64, bool) {
	switch s {
	case "NaN", "+NaN", "-NaN":
		return math.NaN(), true
	case "Infinity", "+Infinity":
		return math.Inf(1), true
	case "-Infinity":
		return math.Inf(-1), true
	}
	if strings.ContainsAny(s, "_nN") { // Go also reads 0x1_0p0, inf and nan
		return 0, false
	}
	if last := len(s) - 1; last > 0 && strings.Contains("fFdD", s[last:]) {
		s = s[:last]
	}
	f, err := strconv.ParseFloat(s, 64)
	return f, err == nil || errors.Is(err, strconv.ErrRange)
}
