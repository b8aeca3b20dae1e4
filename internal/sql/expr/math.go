package expr

import (
	"cmp"
	"math"
	"math/rand/v2"

	"github.com/tezling/tezling/internal/base/strictmath"
	"github.com/tezling/tezling/internal/columnar"
	"github.com/tezling/tezling/internal/columnar/decimal"
)

// domain says where a function of a double is NULL. The row engine looks at the argument, and the
// vectorized one at the result.
type domain struct{ byArgument, byResult func(float64) bool }

var (
	everywhere  = domain{never, never}
	positive    = domain{func(x float64) bool { return x <= 0 }, func(y float64) bool { return math.IsNaN(y) || math.IsInf(y, 0) }}
	notNegative = domain{func(x float64) bool { return x < 0 }, math.IsNaN}
	unitRange   = domain{func(x float64) bool { return math.Abs(x) > 1 }, math.IsNaN}
)

func never(float64) bool { return false }

func (d domain) of(f func(float64) float64) []Signature {
	build := func(c compiler, result columnar.Type, args []operand) Expr {
		body := func(x float64) (float64, bool) { return f(x), !d.byArgument(x) }
		if c.Vectorized {
			body = func(x float64) (float64, bool) {
				y := f(x)
				return y, !d.byResult(y)
			}
		}
		return c.strict(result, unary(floatSlot, floatSlot, body), c.bridged(args[0]))
	}
	return forms(takes(build, doubles).and(varying(numbers)), onRows(build, doubles, numbers|texts))
}

// bridged converts a number to a double for a function of the old UDF interface.
func (c compiler) bridged(x operand) operand {
	return operand{Expr: newCast(c, doubleType, []operand{x}), Type: doubleType}
}

func log2(x float64) float64 { return strictmath.Log(x) / math.Ln2 }

// Java multiplies by these, rounded.
func degrees(x float64) float64 { return x * (180 / math.Pi) }
func radians(x float64) float64 { return x * (math.Pi / 180) }

var logForms = append(positive.of(strictmath.Log),
	takes(newLog, doubles).andConstant(floats|doubles|decimals).and(varying(numbers)).only(VectorizedEngine),
	onRows(newLog, doubles, numbers, numbers).only(RowEngine),
	onRows(newLog, doubles, integers|floats|doubles, integers|floats|doubles))

func newLog(c compiler, result columnar.Type, args []operand) Expr {
	convert := c.bridged
	if args[0].Kind != args[1].Kind {
		convert = func(x operand) operand { return c.convert(x, doubleType) }
	}
	return c.strict(result, binary(floatSlot, floatSlot, floatSlot, func(base, x float64) (float64, bool) {
		y := strictmath.Log(x) / strictmath.Log(base)
		if c.Vectorized {
			return y, !math.IsNaN(y)
		}
		outside := base <= 1 || x <= 0
		return y, !outside
	}), convert(args[0]), convert(args[1]))
}

var (
	powerForms = forms(
		takes(newPower, doubles).and(varying(numbers)).andConstant(floats|doubles|decimals),
		onRows(newPower, doubles, numbers|texts, numbers|texts))

	cbrtForms = forms(onRows(newCbrt, doubles, numbers))

	signForms = forms(
		takes(newSign, doubles, integers|floats|doubles),
		takes(newDecimalSign, ints, decimals))

	factorialForms = forms(onRows(newFactorial, bigInts, upToInts))

	// With a seed, the values would depend on which rows Java skips.
	randForms = forms(takes(newRand, doubles))
)

func newPower(c compiler, result columnar.Type, args []operand) Expr {
	body := func(x, y float64) (float64, bool) { return strictmath.Pow(x, y), true }
	return c.strict(result, binary(floatSlot, floatSlot, floatSlot, body), c.convert(args[0], result), c.convert(args[1], result))
}

func newCbrt(c compiler, result columnar.Type, args []operand) Expr {
	body := func(x float64) (float64, bool) { return strictmath.Cbrt(x), true }
	return c.strict(result, unary(floatSlot, floatSlot, body), c.convert(args[0], result))
}

// newSign takes NaN for negative.
func newSign(c compiler, result columnar.Type, args []operand) Expr {
	body := func(x float64) (float64, bool) { return float64(cmp.Compare(x, 0)), true }
	return c.strict(result, unary(floatSlot, floatSlot, body), c.convert(args[0], result))
}

func newDecimalSign(c compiler, result columnar.Type, args []operand) Expr {
	if !c.Vectorized {
		args[0] = c.convert(args[0], bridgeDecimal)
	}
	body := func(x decimal.Int128) (int64, bool) { return int64(x.Cmp(decimal.Int128{})), true }
	return c.strict(result, unary(wideSlot, intSlot, body), args[0])
}

func newFactorial(c compiler, result columnar.Type, args []operand) Expr {
	const largest = 20
	return c.strict(result, unary(intSlot, intSlot, func(n int64) (int64, bool) {
		product := int64(1)
		for i := range min(n, largest) {
			product *= i + 1
		}
		return product, 0 <= n && n <= largest
	}), args[0])
}

func newRand(c compiler, result columnar.Type, _ []operand) Expr {
	return c.strict(result, eachRow(func(out *columnar.Vector, _ []*columnar.Vector, row columnar.Row) {
		out.Floats[row] = rand.Float64()
	}))
}
