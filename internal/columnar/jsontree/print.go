package jsontree

import (
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/tezling/tezling/internal/base/javalang"
)

// Float returns a number. One that is too large is infinite.
func (v Value) Float() float64 {
	x, _ := strconv.ParseFloat(v.Text, 64)
	return x
}

// Digits returns a number without its sign as digits times 10^-scale. They have no zero at either end.
func (v Value) Digits() (digits string, scale int) {
	mantissa, exponent, _ := strings.Cut(strings.ToUpper(strings.TrimPrefix(v.Text, "-")), "E")
	whole, fraction, _ := strings.Cut(mantissa, ".")
	power, _ := strconv.ParseInt(exponent, 10, 32)
	digits = strings.TrimRight(whole+fraction, "0")
	return strings.TrimLeft(digits, "0"), len(digits) - len(whole) - int(power)
}

// AppendText appends a scalar as its Java object prints itself, and a container as JSON. A fraction is a double.
func (v Value) AppendText(dst []byte, digits javalang.Digits) []byte {
	return v.append(dst, func(v Value, dst []byte, inJSON bool) []byte { return v.appendDouble(dst, digits, inJSON) }, false)
}

// AppendExactText is [Value.AppendText] with a BigDecimal for each fraction.
func (v Value) AppendExactText(dst []byte) []byte {
	return v.append(dst, Value.appendBigDecimal, false)
}

func (v Value) appendDouble(dst []byte, digits javalang.Digits, inJSON bool) []byte {
	if x := v.Float(); inJSON && math.IsInf(x, 0) {
		return append(javalang.AppendDouble(append(dst, '"'), x), '"')
	}
	return digits.AppendDouble(dst, v.Float())
}

func (v Value) appendBigDecimal(dst []byte, _ bool) []byte {
	digits, scale := v.Digits()
	if digits == "" {
		return append(dst, '0')
	}
	if v.Text[0] == '-' {
		dst = append(dst, '-')
	}
	const leastPlainExponent = -6
	whole := len(digits) - scale
	switch {
	case scale < 0 || whole-1 < leastPlainExponent:
		return fmt.Appendf(dst, "%sE%+d", strings.TrimSuffix(digits[:1]+"."+digits[1:], "."), whole-1)
	case whole <= 0:
		return append(dst, "0."+strings.Repeat("0", -whole)+digits...)
	}
	return append(dst, strings.TrimSuffix(digits[:whole]+"."+digits[whole:], ".")...)
}

// append writes no spaces. A key that repeats has its last value in its first place.
func (v Value) append(dst []byte, fraction func(Value, []byte, bool) []byte, inJSON bool) []byte {
	switch {
	case v.Kind == String && inJSON:
		return AppendQuoted(dst, v.Text, UpperHex)
	case v.Kind == Fraction:
		return fraction(v, dst, inJSON)
	case v.Kind == Integer && v.Text == "-0":
		return append(dst, '0')
	case v.Kind == Array:
		dst = append(dst, '[')
		for i, item := range v.Items {
			dst = item.append(append(dst, ","[:min(i, 1)]...), fraction, true)
		}
		return append(dst, ']')
	case v.Kind == Object:
		dst = append(dst, '{')
		for i, item := range v.members() {
			dst = item.append(append(dst, ",:"[i%2:][:min(i, 1)]...), fraction, true)
		}
		return append(dst, '}')
	}
	return append(dst, v.Text...)
}

// members returns an object's keys and values in turn, with each key once.
func (v Value) members() []Value {
	if len(v.Items) <= 2 {
		return v.Items
	}
	places := make(map[string]int, 8)
	members := v.Items
	for i := 0; i < len(v.Items); i += 2 {
		place, repeats := places[v.Items[i].Text]
		switch {
		case repeats && 2*len(places) == i:
			members = append([]Value(nil), v.Items[:i]...)
			fallthrough
		case repeats:
			members[place+1] = v.Items[i+1]
		case 2*len(places) < i:
			members = append(members, v.Items[i:i+2]...)
			fallthrough
		default:
			places[v.Items[i].Text] = 2 * len(places)
		}
	}
	return members
}

// The digits with which [AppendQuoted] writes a control character. Java's libraries differ in them.
const (
	LowerHex = "0123456789abcdef"
	UpperHex = "0123456789ABCDEF"
)

// AppendQuoted appends a JSON string, and escapes only what it must.
func AppendQuoted(dst []byte, text, digits string) []byte {
	dst = append(dst, '"')
	for i := range len(text) {
		b := text[i]
		if b >= ' ' && b != '"' && b != '\\' {
			dst = append(dst, b)
		} else if short := strings.IndexByte("\"\\\b\f\n\r\t", b); short >= 0 {
			dst = append(dst, '\\', `"\bfnrt`[short])
		} else {
			dst = append(dst, '\\', 'u', '0', '0', digits[b/16], digits[b%16])
		}
	}
	return append(dst, '"')
}
