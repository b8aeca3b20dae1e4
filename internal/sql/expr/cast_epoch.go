package expr

import (
	"math"
	"math/big"

	"github.com/tezling/tezling/internal/columnar"
	"github.com/tezling/tezling/internal/columnar/convert"
	"github.com/tezling/tezling/internal/columnar/decimal"
	"github.com/tezling/tezling/internal/columnar/literal"
)

// Hive allows the casts of this file only with hive.strict.timestamp.conversion=false.

// timestampToNumber counts seconds from 1970. Unless it makes a decimal, the row engine takes a timestamp to be in the
// JVM's zone, and drops its fraction.
func (c compiler) timestampToNumber(x operand, to columnar.Type) operand {
	inZone := !c.Vectorized && to.Kind != columnar.Decimal
	if inZone {
		x = c.toInstant(x)
	}
	switch {
	case to.Kind == columnar.Boolean:
		return c.derive(to, toBoolean(columnar.Decimal), x)
	case to.Kind.IsInteger():
		return c.derive(to, unary(wideSlot, intSlot, func(nanos decimal.Int128) (int64, bool) {
			seconds, _ := convert.SplitTimestamp(nanos)
			return seconds, literal.Wrap(seconds, to.Kind) == seconds
		}), x)
	}
	return c.convert(c.derive(doubleType, unary(wideSlot, floatSlot, func(nanos decimal.Int128) (float64, bool) {
		seconds, fraction := convert.SplitTimestamp(nanos)
		if inZone {
			fraction = 0
		}
		return float64(seconds) + float64(fraction)/1e9, true
	}), x), to)
}

// doubleToTimestamp goes by the digits that Java prints. A number beyond all years wraps as it does there.
func (c compiler) doubleToTimestamp(x float64) (decimal.Int128, bool) {
	if math.IsNaN(x) || math.IsInf(x, 0) {
		return decimal.Int128{}, false
	}
	seconds := saturate(x)
	fraction, _ := new(big.Rat).SetString(string(c.Style.Digits.AppendDouble(nil, x)))
	fraction.Mul(fraction.Sub(fraction, big.NewRat(seconds, 1)), big.NewRat(1e9, 1))
	whole := new(big.Int).Quo(fraction.Num(), fraction.Denom())
	nanos := int64(int32(whole.And(whole, big.NewInt(math.MaxUint32)).Int64()))
	millis := seconds * 1000
	if nanos < 0 {
		millis, nanos = millis-1000, nanos+1e9
	}
	return atMillis(millis, nanos), 0 <= nanos && nanos < 1e9
}

// atMillis returns the second in which some milliseconds from 1970 lie, with another fraction.
func atMillis(millis, nanos int64) decimal.Int128 {
	seconds, _ := convert.SplitTimestamp(decimal.Mul64(millis, 1e6))
	return convert.Timestamp(seconds, nanos)
}

func decimalToTimestamp(scale int) func(decimal.Int128) (decimal.Int128, bool) {
	unit, billion := decimal.Pow10[scale].Big(new(big.Int)), big.NewInt(1e9)
	return func(x decimal.Int128) (decimal.Int128, bool) {
		digits := new(big.Int).Mul(x.Big(new(big.Int)), billion)
		nanos := new(big.Int).Quo(digits, unit)
		nanos.Mod(nanos, billion)
		seconds := digits.Sub(digits, new(big.Int).Mul(nanos, unit))
		seconds.Quo(seconds.Quo(seconds, unit), billion)
		return atMillis(seconds.Int64()*1000, nanos.Int64()), seconds.IsInt64()
	}
}
