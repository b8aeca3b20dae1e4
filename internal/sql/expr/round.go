package expr

import (
	"math"
	"strconv"
	"strings"

	"github.com/tezling/tezling/internal/base/javalang"
	"github.com/tezling/tezling/internal/columnar"
	"github.com/tezling/tezling/internal/columnar/decimal"
)

var roundForms = []Signature{
	takes(newDecimalRound, decimals, decimals).onShort(Rounds),
	takes(newDecimalRound, decimals, decimals).andConstant(ints).onShort(Rounds),
	takes(newQuickRound, doubles, doubles).only(VectorizedEngine),
	takes(newDoubleRound, doubles, doubles),
	takes(newDoubleRound, doubles, doubles).andConstant(ints),
}

// placesOf returns round's second argument, kept within what makes a difference to a double.
func placesOf(args []operand) int {
	if len(args) == 1 {
		return 0
	}
	return min(max(int(int64(args[1].value.Int.Lo)), -400), 400)
}

func newDecimalRound(c compiler, result columnar.Type, args []operand) Expr {
	scale := args[0].Scale
	places := min(placesOf(args), scale)
	return c.strict(result, unary(wideSlot, wideSlot, func(x decimal.Int128) (decimal.Int128, bool) {
		x, _ = x.Rescale(scale, places)
		return fit(x, places, result)
	}), args[0])
}

// newQuickRound goes through a long, so it turns NaN into 0 and stops at 2^63.
func newQuickRound(c compiler, result columnar.Type, args []operand) Expr {
	return c.strict(result, unary(floatSlot, floatSlot, func(x float64) (float64, bool) {
		return float64(saturate(x + math.Copysign(0.5, x))), true
	}), args[0])
}

// newDoubleRound rounds the digits that Java prints, not the exact value.
func newDoubleRound(c compiler, result columnar.Type, args []operand) Expr {
	places := placesOf(args)
	var text []byte
	return c.strict(result, unary(floatSlot, floatSlot, func(x float64) (float64, bool) {
		if math.IsNaN(x) || math.IsInf(x, 0) {
			return x, !c.Vectorized || !math.IsNaN(x)
		}
		text = javalang.AppendDouble(text[:0], math.Abs(x))
		digits, scale := printedDigits(columnar.Borrow(text))
		if x < 0 {
			digits = digits.Neg()
		}
		kept := min(places, scale)
		digits, _ = digits.Rescale(scale, kept)
		return decimalToDouble(digits, kept), true
	}), args[0])
}

func printedDigits(text string) (digits decimal.Int128, scale int) {
	mantissa, exponent, scientific := strings.Cut(text, "E")
	scale = len(mantissa) - strings.IndexByte(mantissa, '.') - 1
	if scientific {
		power, _ := strconv.Atoi(exponent)
		scale -= power
	}
	for _, digit := range mantissa {
		if digit != '.' {
			digits.Lo = digits.Lo*10 + uint64(digit-'0')
		}
	}
	return digits, scale
}
