package expr

import (
	"math"
	"strconv"
	"strings"

	"github.com/tezling/tezling/internal/base/javalang"
	"github.com/tezling/tezling/internal/columnar"
	"github.com/tezling/tezling/internal/columnar/decimal"
)

// rounding is a way to drop digits.
type rounding uint8

const (
	halfUp rounding = iota
	halfEven
	down
	up
)

// rescale is [decimal.Int128.Rescale] to a scale that is not larger.
func (r rounding) rescale(x decimal.Int128, from, to int) decimal.Int128 {
	nearest, _ := x.Rescale(from, to)
	if r == halfUp || from == to {
		return nearest
	}
	back, _ := nearest.Rescale(to, from)
	excess, _ := back.Add(x.Neg())
	twice, _ := excess.Abs().Add(excess.Abs())
	order := back.Cmp(x)
	isOddTie := nearest.Lo&1 != 0 && from-to <= decimal.MaxPrecision && twice == decimal.Pow10[from-to]
	if r == halfEven && isOddTie || r == down && order > 0 || r == up && order < 0 {
		nearest, _ = nearest.Add(decimal.From(int64(-order)))
	}
	return nearest
}

// toPlaces returns the signatures of round and bround.
func (r rounding) toPlaces() []Signature {
	return forms(
		takes(r.onDecimals, decimals, decimals).onShort(Rounds),
		takes(r.onDecimals, decimals, decimals).andConstant(ints).onShort(Rounds),
		takes(r.quickly, floats|doubles, floats|doubles).only(VectorizedEngine),
		takes(r.onFloats, floats|doubles, floats|doubles),
		takes(r.onFloats, floats|doubles, floats|doubles).andConstant(ints),
		onRows(r.onFloats, doubles, texts),
		onRows(r.onFloats, doubles, texts).andConstant(ints),
		onRows(r.onIntegers, integers, integers),
		onRows(r.onIntegers, integers, integers).andConstant(ints))
}

// toWhole returns the signatures of floor and ceil.
func (r rounding) toWhole(onDouble func(float64) float64) []Signature {
	build := func(c compiler, result columnar.Type, args []operand) Expr {
		body := func(x float64) (int64, bool) { return saturate(onDouble(x)), true }
		return c.strict(result, unary(floatSlot, intSlot, body), c.convert(args[0], doubleType))
	}
	return forms(
		takes(r.onDecimals, decimals, decimals).onShort(Rounds),
		takes(build, bigInts, integers|floats|doubles),
		onRows(build, bigInts, texts))
}

// placesOf returns round's second argument, kept within what makes a difference to a double.
func placesOf(args []operand) int {
	if len(args) == 1 {
		return 0
	}
	return int(min(max(args[1].integer(), -400), 400))
}

func (r rounding) onDecimals(c compiler, result columnar.Type, args []operand) Expr {
	scale := args[0].Scale
	places := min(placesOf(args), scale)
	return c.strict(result, unary(wideSlot, wideSlot, func(x decimal.Int128) (decimal.Int128, bool) {
		return fit(r.rescale(x, scale, places), places, result)
	}), args[0])
}

func (r rounding) onIntegers(c compiler, result columnar.Type, args []operand) Expr {
	places := min(placesOf(args), 0)
	return c.settle(result, unary(wideSlot, intSlot, func(x decimal.Int128) (int64, bool) {
		x, _ = r.rescale(x, 0, places).Rescale(places, 0)
		return int64(x.Lo), true
	}), args[0])
}

// quickly goes through a long, so it turns NaN into 0 and stops at 2^63.
func (r rounding) quickly(c compiler, result columnar.Type, args []operand) Expr {
	return c.strict(result, unary(floatSlot, floatSlot, func(x float64) (float64, bool) {
		if r == halfEven && math.Abs(x-math.Trunc(x)) == 0.5 {
			return float64(saturate(math.RoundToEven(x))), true
		}
		return float64(saturate(x + math.Copysign(0.5, x))), true
	}), args[0])
}

func (r rounding) onFloats(c compiler, result columnar.Type, args []operand) Expr {
	places := placesOf(args)
	return c.settle(result, unary(floatSlot, floatSlot, func(x float64) (float64, bool) {
		if math.IsNaN(x) || math.IsInf(x, 0) {
			return x, !c.Vectorized || !math.IsNaN(x)
		}
		return DecimalToDouble(r.printed(x, places, c.Style.Digits)), true
	}), c.convert(args[0], doubleType))
}

// printed rounds the digits that Java prints for a finite number, not its exact value.
func (r rounding) printed(x float64, places int, java javalang.Digits) (digits decimal.Int128, scale int) {
	var room [32]byte
	digits, scale = printedDigits(columnar.Borrow(java.AppendDouble(room[:0], math.Abs(x))))
	if x < 0 {
		digits = digits.Neg()
	}
	kept := min(places, scale)
	return r.rescale(digits, scale, kept), kept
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
