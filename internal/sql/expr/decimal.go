package expr

import (
	"math/big"
	"math/bits"

	"github.com/tezling/tezling/internal/columnar"
	"github.com/tezling/tezling/internal/columnar/decimal"
)

func decimalType(precision, scale int) columnar.Type {
	return columnar.Type{Kind: columnar.Decimal, Precision: precision, Scale: scale}
}

// precisionOf returns the most digits of an exact number.
func precisionOf(t columnar.Type) int {
	switch t.Kind {
	case columnar.TinyInt:
		return 3
	case columnar.SmallInt:
		return 5
	case columnar.Int:
		return 10
	case columnar.BigInt:
		return 19
	}
	return t.Precision
}

// fit rounds a decimal to a type, and reports whether it has room there.
func fit(x decimal.Int128, scale int, t columnar.Type) (decimal.Int128, bool) {
	x, ok := x.Rescale(scale, t.Scale)
	return x, ok && x.Fits(t.Precision)
}

// magnitude has as many bits as |n|, or one fewer for some negative n. So |n| <= 2^bits.
func magnitude(n int64) uint64 { return uint64(n ^ n>>63) }

// decimalOperation has three tiers. A whole batch is tried in 64 bits, since values are mostly far
// smaller than their types allow. Failing that, each row is tried in 128 bits, and then in math/big.
type decimalOperation struct {
	op             operator
	xScale, yScale int
	scale          int // of the exact sum or product
	result         columnar.Type
	x, y, power    big.Int
	remainder      big.Int
}

func (op operator) onDecimals(c compiler, result columnar.Type, args []operand) Expr {
	x, y := c.asDecimal(args[0]), c.asDecimal(args[1])
	d := &decimalOperation{op: op, xScale: x.Scale, yScale: y.Scale, scale: max(x.Scale, y.Scale), result: result}
	digits := max(x.Precision-x.Scale, y.Precision-y.Scale) + 1 + d.scale
	if op == multiply {
		d.scale, digits = x.Scale+y.Scale, x.Precision+y.Precision
	}
	byRow := binary(wideSlot, wideSlot, wideSlot, d.row)
	roomy := result.Precision >= min(digits, decimal.NarrowPrecision+1)
	if op == divide || result.Scale != d.scale || !roomy || op != multiply && d.scale-min(x.Scale, y.Scale) > decimal.NarrowPrecision {
		return c.strict(result, byRow, x, y)
	}
	narrow := multiplyNarrow
	if op != multiply {
		narrow = d.addNarrow
	}
	return c.strict(result, func(out *columnar.Vector, in []*columnar.Vector, rows []columnar.Row) error {
		if !in[0].Wide && !in[1].Wide && narrow(out.Ints, in[0].Ints, in[1].Ints, rows) {
			return nil
		}
		return byRow(out, in, rows)
	}, x, y)
}

func (c compiler) asDecimal(x operand) operand {
	return c.convert(x, decimalType(precisionOf(x.Type), x.Scale))
}

// multiplyNarrow reports false if a product may have overflowed.
func multiplyNarrow(out, x, y []int64, rows []columnar.Row) bool {
	var xBits, yBits uint64
	for _, row := range rows {
		a, b := x[row], y[row]
		xBits |= magnitude(a)
		yBits |= magnitude(b)
		out[row] = a * b
	}
	return bits.Len64(xBits)+bits.Len64(yBits) < 63
}

// addNarrow reports false if a sum may have overflowed.
func (d *decimalOperation) addNarrow(out, x, y []int64, rows []columnar.Row) bool {
	xFactor, yFactor := int64(decimal.Pow10[d.scale-d.xScale].Lo), int64(decimal.Pow10[d.scale-d.yScale].Lo)
	room := 62 - bits.Len64(uint64(xFactor|yFactor))
	if d.op == subtract {
		yFactor = -yFactor
	}
	var termBits uint64
	for _, row := range rows {
		a, b := x[row], y[row]
		termBits |= magnitude(a) | magnitude(b)
		out[row] = a*xFactor + b*yFactor
	}
	return bits.Len64(termBits) <= room
}

func (d *decimalOperation) row(x, y decimal.Int128) (decimal.Int128, bool) {
	var exact decimal.Int128
	var ok bool
	switch d.op {
	case divide:
		return d.quotient(x, y)
	case multiply:
		exact, ok = x.Mul(y)
	default:
		if d.op == subtract {
			y = y.Neg()
		}
		exact, ok = d.sum(x, y)
	}
	if ok && exact.Fits(decimal.MaxPrecision) && d.scale <= decimal.MaxPrecision {
		return fit(exact, d.scale, d.result)
	}
	if d.op == multiply {
		return d.longProduct(x, y)
	}
	d.x.Add(d.shift(x.Big(&d.x), d.scale-d.xScale), d.shift(y.Big(&d.y), d.scale-d.yScale))
	return d.fitBig(d.scale)
}

// longProduct is NULL unless the exact product has at most 38 digits and 38 places, zeros aside.
func (d *decimalOperation) longProduct(x, y decimal.Int128) (decimal.Int128, bool) {
	if x.IsZero() || y.IsZero() {
		return decimal.Int128{}, true
	}
	x, xZeros := withoutZeros(x)
	y, yZeros := withoutZeros(y)
	// Hive multiplies in words of eight digits, and has room for five of them.
	if (digitsOf(x)-1)/8+(digitsOf(y)-1)/8 >= 5 {
		return x, false
	}
	scale := d.scale - xZeros - yZeros
	d.power.Mul(x.Big(&d.x), y.Big(&d.y))
	for {
		d.x.QuoRem(&d.power, bigPowers[1], &d.remainder)
		if d.remainder.Sign() != 0 {
			break
		}
		d.power.Set(&d.x)
		scale--
	}
	product, ok := decimal.FromBig(&d.power)
	if !ok || !product.Fits(decimal.MaxPrecision) || scale > decimal.MaxPrecision {
		return x, false
	}
	return fit(product, scale, d.result)
}

func withoutZeros(x decimal.Int128) (_ decimal.Int128, zeros int) {
	x, left := x.Trim(decimal.MaxPrecision)
	return x, decimal.MaxPrecision - left
}

func digitsOf(x decimal.Int128) (digits int) {
	for digits < decimal.MaxPrecision && !x.Fits(digits) {
		digits++
	}
	return digits
}

func (d *decimalOperation) sum(x, y decimal.Int128) (decimal.Int128, bool) {
	x, xFits := x.Rescale(d.xScale, d.scale)
	y, yFits := y.Rescale(d.yScale, d.scale)
	sum, fits := x.Add(y)
	return sum, xFits && yFits && fits
}

// Divider returns Hive's division of a decimal of some scale by an integer. That reports false for NULL.
func Divider(scale int, result columnar.Type) func(x, y decimal.Int128) (decimal.Int128, bool) {
	return (&decimalOperation{op: divide, xScale: scale, result: result}).quotient
}

// quotient rounds three times, as Hive does: to 38 places, to 38 digits, and to the result's scale.
func (d *decimalOperation) quotient(x, y decimal.Int128) (decimal.Int128, bool) {
	if y.IsZero() {
		return y, false
	}
	q, ok := d.quickQuotient(x, y)
	if ok {
		return q, q.Fits(d.result.Precision)
	}
	d.shift(x.Big(&d.x), decimal.MaxPrecision-d.xScale+d.yScale)
	d.divideRounding(y.Big(&d.y))
	return d.fitBig(decimal.MaxPrecision)
}

// quickQuotient rounds once. That is the same unless the dropped digits begin with 4999, or Hive
// keeps fewer than four of them.
func (d *decimalOperation) quickQuotient(x, y decimal.Int128) (decimal.Int128, bool) {
	const roomy = decimal.MaxPrecision - 4
	digits := d.result.Scale - d.xScale + d.yScale
	dividend, fits := x.Abs().Rescale(0, digits)
	divisor := y.Abs()
	if digits < 0 || !fits || !divisor.IsInt64() || d.result.Scale > roomy {
		return x, false
	}
	q, rest := dividend.QuoRem(divisor.Lo)
	if 2*rest >= divisor.Lo {
		q, _ = q.Add(decimal.From(1))
	} else if divisor.Lo-2*rest <= divisor.Lo/1000 {
		return x, false
	}
	if (x.Hi < 0) != (y.Hi < 0) {
		q = q.Neg()
	}
	return q, q.Fits(roomy)
}

var bigPowers = func() (powers [4 * decimal.MaxPrecision]*big.Int) {
	powers[0] = big.NewInt(1)
	for i := 1; i < len(powers); i++ {
		powers[i] = new(big.Int).Mul(powers[i-1], big.NewInt(10))
	}
	return powers
}()

func (d *decimalOperation) shift(z *big.Int, digits int) *big.Int {
	return z.Set(d.power.Mul(z, bigPowers[digits]))
}

// divideRounding divides d.x, and rounds half away from zero.
func (d *decimalOperation) divideRounding(divisor *big.Int) {
	sign := d.x.Sign() * divisor.Sign()
	d.x.QuoRem(&d.x, divisor, &d.remainder)
	if d.remainder.Lsh(&d.remainder, 1).CmpAbs(divisor) >= 0 {
		d.x.Add(&d.x, d.remainder.SetInt64(int64(sign)))
	}
}

// fitBig rounds d.x to the 38 digits that Hive's decimals hold, and then to the result's type.
func (d *decimalOperation) fitBig(scale int) (decimal.Int128, bool) {
	drop := max(0, scale-decimal.MaxPrecision)
	for d.x.CmpAbs(bigPowers[decimal.MaxPrecision+drop]) >= 0 {
		drop++
	}
	if drop > scale {
		return decimal.Int128{}, false
	}
	d.divideRounding(bigPowers[drop])
	x, _ := decimal.FromBig(&d.x)
	return fit(x, scale-drop, d.result)
}
