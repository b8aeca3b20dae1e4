package expr

import (
	"math"
	"math/bits"
	"strconv"

	"github.com/tezling/tezling/internal/columnar"
	"github.com/tezling/tezling/internal/columnar/decimal"
	"github.com/tezling/tezling/internal/columnar/literal"
)

var (
	bigIntType = columnar.Type{Kind: columnar.BigInt}
	doubleType = columnar.Type{Kind: columnar.Double}
	// bridgeDecimal is the type in which the row engine hands any decimal to a function of the old UDF interface.
	bridgeDecimal = decimalType(38, 18)

	castToBooleanForms = castToNumber(booleans)
	castToFloatForms   = castToNumber(floats)
	castToDoubleForms  = castToNumber(doubles)
	castToDecimalForms = forms(casting(decimals, booleans|numbers|texts|timestamps))
	castToBinaryForms  = forms(casting(binaries, texts|binaries))
)

func castToNumber(result Kinds) []Signature {
	return forms(
		casting(result, booleans|numbers|texts),
		casting(result, timestamps).only(VectorizedEngine),
		casting(result, timestamps).only(RowEngine).inLocalZone())
}

func casting(result, from Kinds) Signature {
	return Signature{Result: result, Args: []Param{{Kinds: from, Null: true}}, build: newCast}
}

func newCast(c compiler, result columnar.Type, args []operand) Expr {
	x := args[0]
	if !c.Vectorized && x.Kind == columnar.Decimal && (booleans | integers | floats | doubles).Has(result.Kind) {
		x = c.convert(x, bridgeDecimal)
	}
	return c.convert(x, result).Expr
}

// convert casts an operand. The signatures see to it that only verified pairs of types arrive here.
func (c compiler) convert(x operand, to columnar.Type) operand {
	switch {
	case x.Type == to:
		return x
	case x.value != nil && x.value.Null:
		return c.constant(to, *x.value)
	case x.Kind == columnar.Instant:
		return c.fromInstant(x, to)
	case to.Kind == columnar.Instant:
		return c.toInstant(x)
	case x.Kind == columnar.Timestamp && (booleans | numbers).Has(to.Kind):
		return c.timestampToNumber(x, to)
	case x.value == nil && c.keepsBits(x.Type, to):
		return operand{Expr: &retyped{from: x.Expr, to: to}, Type: to}
	case texts.Has(to.Kind):
		return c.toText(x, to)
	case to.Kind == columnar.Binary:
		return c.toBinary(x)
	case to.Kind == columnar.Boolean:
		return c.derive(to, toBoolean(x.Kind), x)
	case to.Kind == columnar.Decimal:
		return c.derive(to, c.toDecimal(x.Type, to), x)
	case to.Kind.IsInteger():
		return c.derive(to, c.toInteger(x.Type, to.Kind), x)
	case to.Kind.Layout() == columnar.InFloats:
		return c.derive(to, c.toFloat(x.Type, to.Kind), x)
	case to.Kind == columnar.DayTime, to.Kind == columnar.YearMonth:
		return c.toInterval(x, to)
	case to.Kind == columnar.Timestamp:
		return c.toTimestamp(x)
	}
	return c.derive(to, c.toDate(x.Kind), x)
}

// keepsBits reports whether a cast leaves a vector's slices as they are.
func (c compiler) keepsBits(from, to columnar.Type) bool {
	switch {
	case from.Kind.IsInteger() && to.Kind.IsInteger():
		return c.Vectorized || from.Kind < to.Kind
	case from.Kind == columnar.Decimal && to.Kind == columnar.Decimal:
		return from.Scale == to.Scale && from.Precision < to.Precision
	}
	return (texts|binaries).Has(from.Kind) && to.Kind == columnar.String || from.Kind == columnar.Float && to.Kind == columnar.Double
}

// retyped shares its argument's slices and hints.
type retyped struct {
	from Expr
	to   columnar.Type
	out  columnar.Vector
}

func (r *retyped) Eval(batch *columnar.Batch, rows []columnar.Row) (*columnar.Vector, error) {
	v, err := r.from.Eval(batch, rows)
	if err != nil {
		return nil, err
	}
	r.out = *v
	r.out.Type = r.to
	return &r.out, nil
}

// narrow brings a value that was computed in 64 bits into the range of its type.
func (c compiler) narrow(x operand) operand {
	switch x.Kind {
	case columnar.TinyInt, columnar.SmallInt, columnar.Int:
		return c.derive(x.Type, wrapping(x.Kind), x)
	case columnar.Float:
		return c.derive(x.Type, roundToFloat, x)
	}
	if x.value == nil && x.Has(isMap) {
		return c.withoutRepeatedKeys(x)
	}
	return x
}

func wrapping(kind columnar.Kind) kernel {
	return func(out *columnar.Vector, in []*columnar.Vector, rows []columnar.Row) error {
		for _, row := range rows {
			out.Ints[row] = literal.Wrap(in[0].Ints[row], kind)
		}
		return nil
	}
}

var roundToFloat = unary(floatSlot, floatSlot, func(x float64) (float64, bool) { return float64(float32(x)), true })

func (c compiler) toInteger(from columnar.Type, to columnar.Kind) kernel {
	switch from.Kind.Layout() {
	case columnar.InStrings:
		return unary(stringSlot, intSlot, func(text string) (int64, bool) {
			plausible := literal.MayBeNumber(text)
			if !c.Vectorized {
				text = literal.TrimSpace(text)
			}
			n, ok := literal.ParseInteger(text, to)
			return n, ok && plausible
		})
	case columnar.InFloats:
		return unary(floatSlot, intSlot, func(x float64) (int64, bool) {
			if c.Vectorized || to == columnar.BigInt {
				return saturate(x), true
			}
			return literal.Wrap(min(max(saturate(x), math.MinInt32), math.MaxInt32), to), true
		})
	case columnar.InWide:
		return unary(wideSlot, intSlot, func(x decimal.Int128) (int64, bool) {
			for drop := from.Scale; drop > 0; drop -= decimal.NarrowPrecision {
				x, _ = x.QuoRem(decimal.Pow10[min(drop, decimal.NarrowPrecision)].Lo)
			}
			n := int64(x.Lo)
			return n, x.IsInt64() && literal.Wrap(n, to) == n
		})
	}
	if c.Vectorized {
		return copyKernel
	}
	return wrapping(to)
}

func toBoolean(from columnar.Kind) kernel {
	switch from.Layout() {
	case columnar.InStrings:
		return unary(stringSlot, intSlot, func(text string) (int64, bool) { return int64(columnar.OneIf(!saysNo(text))), true })
	case columnar.InFloats:
		return unary(floatSlot, intSlot, func(x float64) (int64, bool) { return int64(columnar.OneIf(x != 0)), true })
	}
	return unary(wideSlot, intSlot, func(x decimal.Int128) (int64, bool) { return int64(columnar.OneIf(!x.IsZero())), true })
}

// saysNo ignores case as Hive does, by adding 32 to any byte.
func saysNo(text string) bool {
	words := [...]string{0: "", 1: "0", 2: "no", 3: "off", 5: "false"}
	if len(text) >= len(words) || len(words[len(text)]) != len(text) {
		return false
	}
	for i, b := range []byte(words[len(text)]) {
		if text[i] != b && text[i] != b-32 {
			return false
		}
	}
	return true
}

// saturate is Java's cast to long.
func saturate(x float64) int64 {
	switch {
	case math.IsNaN(x):
		return 0
	case x >= math.MaxInt64:
		return math.MaxInt64
	case x <= math.MinInt64:
		return math.MinInt64
	}
	return int64(x)
}

func (c compiler) toFloat(from columnar.Type, to columnar.Kind) kernel {
	switch {
	case texts.Has(from.Kind):
		parse := literal.ParseDouble
		if to == columnar.Float {
			parse = literal.ParseFloat
		} else if c.Vectorized {
			parse = literal.ParseDoubleVectorized
		}
		return unary(stringSlot, floatSlot, func(text string) (float64, bool) {
			x, ok := parse(text)
			return x, ok && literal.MayBeNumber(text)
		})
	case from.Kind == columnar.Decimal && to == columnar.Float:
		return unary(wideSlot, floatSlot, func(x decimal.Int128) (float64, bool) { return parseDigits(x, from.Scale, 32), true })
	case from.Kind == columnar.Decimal:
		return unary(wideSlot, floatSlot, func(x decimal.Int128) (float64, bool) { return DecimalToDouble(x, from.Scale), true })
	case from.Kind.IsInteger() && to == columnar.Float:
		return unary(intSlot, floatSlot, func(n int64) (float64, bool) { return float64(float32(n)), true })
	case from.Kind.Layout() == columnar.InInts:
		return unary(intSlot, floatSlot, func(n int64) (float64, bool) { return float64(n), true })
	case to == columnar.Float && !c.Vectorized:
		return roundToFloat
	}
	return copyKernel
}

// AsDouble converts a number of any kind.
func AsDouble(x columnar.Value, t columnar.Type) float64 {
	if t.Kind.Layout() == columnar.InFloats {
		return x.Float
	}
	return DecimalToDouble(x.Int, t.Scale)
}

// DecimalToDouble returns the nearest double. The scale may be negative.
func DecimalToDouble(x decimal.Int128, scale int) float64 {
	// Below these limits both numbers are exact doubles, so the division is the only rounding.
	if x.IsInt64() && magnitude(int64(x.Lo)) < 1<<53 && 0 <= scale && scale <= 22 {
		return float64(int64(x.Lo)) / math.Pow10(scale)
	}
	return parseDigits(x, scale, 64)
}

// parseDigits returns the nearest float of so many bits.
func parseDigits(x decimal.Int128, scale, bitSize int) float64 {
	var room [64]byte
	text := strconv.AppendInt(append(x.Append(room[:0], 0), 'e'), int64(-scale), 10)
	nearest, _ := strconv.ParseFloat(columnar.Borrow(text), bitSize)
	return nearest
}

func (c compiler) toDecimal(from, to columnar.Type) kernel {
	switch from.Kind.Layout() {
	case columnar.InStrings:
		return unary(stringSlot, wideSlot, func(text string) (decimal.Int128, bool) { return literal.ParseDecimal(text, to) })
	case columnar.InFloats:
		var text []byte
		return unary(floatSlot, wideSlot, func(x float64) (decimal.Int128, bool) {
			if from.Kind == columnar.Float {
				text = c.Style.Digits.AppendFloat(text[:0], float32(x))
			} else {
				text = c.Style.Digits.AppendDouble(text[:0], x)
			}
			return literal.ParseDecimal(columnar.Borrow(text), to)
		})
	}
	checked := unary(wideSlot, wideSlot, func(x decimal.Int128) (decimal.Int128, bool) { return fit(x, from.Scale, to) })
	// An integer's type is no bound, since the vectorized engine lets it overflow.
	widens := from.Kind == columnar.Decimal && to.Precision-to.Scale >= from.Precision-from.Scale
	if widens || to.Precision > decimal.NarrowPrecision {
		return scalingUp(to.Scale-from.Scale, checked)
	}
	return checked
}

// scalingUp appends zeros in 64 bits, and leaves a batch to general if that might overflow.
func scalingUp(digits int, general kernel) kernel {
	if digits < 0 || digits > decimal.NarrowPrecision {
		return general
	}
	return multiplyingBy(int64(decimal.Pow10[digits].Lo), general)
}

func multiplyingBy(factor int64, general kernel) kernel {
	limit := uint64(1) << (63 - bits.Len64(uint64(factor)))
	return func(out *columnar.Vector, in []*columnar.Vector, rows []columnar.Row) error {
		from, to := in[0].Ints, out.Ints
		var seen uint64
		for _, row := range rows {
			seen |= magnitude(from[row])
			to[row] = from[row] * factor
		}
		if in[0].Wide || seen >= limit {
			return general(out, in, rows)
		}
		return nil
	}
}
