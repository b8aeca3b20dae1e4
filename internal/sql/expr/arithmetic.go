package expr

import (
	"math"
	"slices"

	"github.com/tezling/tezling/internal/columnar"
	"github.com/tezling/tezling/internal/columnar/decimal"
)

type operator uint8

const (
	add operator = iota
	subtract
	multiply
	divide
)

var (
	plusForms  = slices.Concat(arithmetic(add), shifts(add), sumsOfTimes)
	minusForms = slices.Concat(arithmetic(subtract), shifts(subtract), differencesOfTimes)

	divideForms = []Signature{
		takes(divide.onDecimals, decimals, exacts, exacts).onShort(Divides),
		takes(newDoubleDivision, doubles, numbers, numbers),
		onRows(newDoubleDivision, doubles, numbers|texts, numbers|texts),
	}
)

func arithmetic(op operator) []Signature {
	use := Computes
	if op == multiply {
		use = Multiplies
	}
	return []Signature{
		takes(op.onIntegers, integers, integers, integers),
		takes(op.onDecimals, decimals, exacts, exacts).onShort(use),
		takes(op.onFloats, doubles, numbers, numbers),
		takes(op.onFloats, floats, integers|floats, integers|floats),
		onRows(op.onFloats, doubles, numbers|texts, numbers|texts),
	}
}

func compute[T int64 | float64](op operator, out, x, y []T, rows []columnar.Row) {
	switch op {
	case add:
		for _, row := range rows {
			out[row] = x[row] + y[row]
		}
	case subtract:
		for _, row := range rows {
			out[row] = x[row] - y[row]
		}
	case multiply:
		for _, row := range rows {
			out[row] = x[row] * y[row]
		}
	}
}

func (op operator) onIntegers(c compiler, result columnar.Type, args []operand) Expr {
	return c.settle(result, func(out *columnar.Vector, in []*columnar.Vector, rows []columnar.Row) error {
		compute(op, out.Ints, in[0].Ints, in[1].Ints, rows)
		return nil
	}, args...)
}

// onFloats computes a FLOAT as a DOUBLE, whose 53 bits are enough for the second rounding to be right.
func (op operator) onFloats(c compiler, result columnar.Type, args []operand) Expr {
	common := result
	if c.Vectorized {
		common = doubleType
	}
	return c.settle(result, func(out *columnar.Vector, in []*columnar.Vector, rows []columnar.Row) error {
		compute(op, out.Floats, in[0].Floats, in[1].Floats, rows)
		return nil
	}, c.convert(args[0], common), c.convert(args[1], common))
}

// settle returns a strict function whose result the row engine narrows to its type.
func (c compiler) settle(result columnar.Type, k kernel, args ...operand) Expr {
	loose := operand{Expr: c.strict(result, k, args...), Type: result}
	if c.Vectorized {
		return loose.Expr
	}
	return c.narrow(loose).Expr
}

func newDoubleDivision(c compiler, result columnar.Type, args []operand) Expr {
	quotient := binary(floatSlot, floatSlot, floatSlot, func(x, y float64) (float64, bool) { return x / y, y != 0 })
	return c.strict(result, quotient, c.convert(args[0], result), c.convert(args[1], result))
}

// signChange returns the signatures of a function that keeps a number's magnitude.
func signChange(onWide func(decimal.Int128) decimal.Int128, onFloat func(float64) float64) []Signature {
	exact := func(c compiler, result columnar.Type, args []operand) Expr {
		if result.Kind == columnar.Decimal {
			body := func(x decimal.Int128) (decimal.Int128, bool) { return onWide(x), true }
			return c.strict(result, unary(wideSlot, wideSlot, body), c.convert(args[0], result))
		}
		body := func(x decimal.Int128) (int64, bool) { return int64(onWide(x).Lo), true }
		return c.settle(result, unary(wideSlot, intSlot, body), args[0])
	}
	approximate := func(c compiler, result columnar.Type, args []operand) Expr {
		return c.strict(result, unary(floatSlot, floatSlot, func(x float64) (float64, bool) { return onFloat(x), true }), args[0])
	}
	return []Signature{
		takes(exact, integers, integers), takes(exact, decimals, decimals), takes(approximate, floats|doubles, floats|doubles),
	}
}

var (
	negativeForms = signChange(decimal.Int128.Neg, func(x float64) float64 { return -x })
	absForms      = signChange(decimal.Int128.Abs, math.Abs)
)
