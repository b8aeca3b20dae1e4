package expr

import (
	"errors"
	"math"
	"math/big"

	"github.com/tezling/tezling/internal/columnar"
	"github.com/tezling/tezling/internal/columnar/decimal"
	"github.com/tezling/tezling/internal/columnar/literal"
)

// modulus is % or, if it is true, pmod, whose result has the divisor's sign.
type modulus bool

var (
	modForms = forms(
		takes(modulus(false).onIntegers, integers, integers, integers),
		takes(modulus(false).onDecimals, decimals, exacts, exacts),
		takes(modulus(false).onFloats, doubles, numbers, numbers),
		takes(modulus(false).onFloats, floats, integers|floats, integers|floats),
		onRows(modulus(false).onFloats, doubles, numbers|texts, numbers|texts))

	pmodForms = forms(
		takes(modulus(true).onIntegers, integers).and(varying(integers)).andConstant(integers),
		onRows(modulus(true).onIntegers, integers, integers, integers),
		onRows(modulus(true).onDecimals, decimals, exacts, exacts).accepting(haveExactSum),
		onRows(modulus(true).onFloats, floats, integers|floats, integers|floats),
		onRows(modulus(true).onFloats, doubles, numbers|texts, numbers|texts))

	divForms = forms(onRows(newDiv, bigInts, integers, integers).failing())

	errDivisionByZero = errors.New("div has the divisor 0")
)

// haveExactSum rules out that Hive rounds when it adds the divisor to the remainder.
func haveExactSum(args []Node) bool {
	divisor := args[1].Type
	return precisionOf(divisor)-divisor.Scale+1+max(args[0].Type.Scale, divisor.Scale) <= decimal.MaxPrecision
}

func (m modulus) onIntegers(c compiler, result columnar.Type, args []operand) Expr {
	sumKind := max(result.Kind, columnar.Int)
	return c.strict(result, binary(intSlot, intSlot, intSlot, func(x, y int64) (int64, bool) {
		switch {
		case y == 0:
			return 0, false
		case bool(m):
			return literal.Wrap(literal.Wrap(x, result.Kind)%y+y, sumKind) % y, true
		}
		return x % y, true
	}), args...)
}

func (m modulus) onFloats(c compiler, result columnar.Type, args []operand) Expr {
	common := result
	if c.Vectorized {
		common = doubleType
	}
	return c.strict(result, binary(floatSlot, floatSlot, floatSlot, func(x, y float64) (float64, bool) {
		rest := math.Mod(x, y)
		if m && result.Kind == columnar.Float {
			rest = math.Mod(float64(float32(rest+y)), y)
		} else if m {
			rest = math.Mod(rest+y, y)
		}
		return rest, y != 0
	}), c.convert(args[0], common), c.convert(args[1], common))
}

func (m modulus) onDecimals(c compiler, result columnar.Type, args []operand) Expr {
	left, right := c.asDecimal(args[0]), c.asDecimal(args[1])
	scale := max(left.Scale, right.Scale)
	d := decimalOperation{result: result}
	var quotient big.Int
	return c.strict(result, binary(wideSlot, wideSlot, wideSlot, func(x, y decimal.Int128) (decimal.Int128, bool) {
		if y.IsZero() {
			return y, false
		}
		d.shift(x.Big(&d.remainder), scale-left.Scale)
		d.shift(y.Big(&d.y), scale-right.Scale)
		quotient.QuoRem(&d.remainder, &d.y, &d.x)
		if m && d.x.Sign()*d.y.Sign() < 0 {
			d.x.Add(&d.x, &d.y)
		}
		return d.fitBig(scale)
	}), left, right)
}

func newDiv(c compiler, result columnar.Type, args []operand) Expr {
	return c.strict(result, func(out *columnar.Vector, in []*columnar.Vector, rows []columnar.Row) error {
		for _, row := range rows {
			if in[1].Ints[row] == 0 {
				return errDivisionByZero
			}
			out.Ints[row] = in[0].Ints[row] / in[1].Ints[row]
		}
		return nil
	}, args...)
}
