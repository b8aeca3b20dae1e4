package expr

import (
	"github.com/tezling/tezling/internal/columnar"
	"github.com/tezling/tezling/internal/columnar/convert"
	"github.com/tezling/tezling/internal/columnar/decimal"
	"github.com/tezling/tezling/internal/columnar/literal"
)

var (
	// sumsOfTimes have the interval first.
	sumsOfTimes = forms(
		takes(swapped(add.shiftByNanos), timestamps, dayTimes, points),
		takes(swapped(add.shiftByMonths), dates, yearMonths, dates),
		takes(swapped(add.shiftByMonths), timestamps, yearMonths, timestamps))

	differencesOfTimes = forms(takes(newTimeDifference, dayTimes, points, points))
)

func swapped(build builder) builder {
	return func(c compiler, result columnar.Type, args []operand) Expr {
		return build(c, result, []operand{args[1], args[0]})
	}
}

func newTimeDifference(c compiler, result columnar.Type, args []operand) Expr {
	return c.strict(result, binary(wideSlot, wideSlot, wideSlot, func(x, y decimal.Int128) (decimal.Int128, bool) {
		return asSubtracted(x).Add(asSubtracted(y).Neg())
	}), c.convert(args[0], timestampType), c.convert(args[1], timestampType))
}

// asSubtracted copies a fault of Hive, which rounds milliseconds towards 1970 and then adds the fraction.
func asSubtracted(point decimal.Int128) decimal.Int128 {
	seconds, fraction := convert.SplitTimestamp(point)
	if seconds < 0 && fraction >= 1e6 {
		seconds++
	}
	return convert.Timestamp(seconds, fraction)
}

// shifts returns the signatures for adding an interval to a point in time or an interval, or subtracting it.
func shifts(op operator) []Signature {
	return []Signature{
		takes(op.shiftByNanos, dayTimes, dayTimes, dayTimes),
		takes(op.onIntegers, yearMonths, yearMonths, yearMonths),
		takes(op.shiftByNanos, timestamps, dates|timestamps, dayTimes),
		takes(op.shiftByMonths, dates, dates, yearMonths),
		takes(op.shiftByMonths, timestamps, timestamps, yearMonths),
	}
}

func (op operator) shiftByNanos(c compiler, result columnar.Type, args []operand) Expr {
	if args[0].Kind == columnar.Date {
		args[0] = c.convert(args[0], timestampType)
	}
	return c.strict(result, binary(wideSlot, wideSlot, wideSlot, func(point, nanos decimal.Int128) (decimal.Int128, bool) {
		if op == subtract {
			nanos = nanos.Neg()
		}
		return point.Add(nanos)
	}), args...)
}

func (op operator) shiftByMonths(c compiler, result columnar.Type, args []operand) Expr {
	shift := func(days, months int64) (int64, bool) {
		if op == subtract {
			months = -months
		}
		return addMonths(days, months), true
	}
	if result.Kind == columnar.Date {
		return c.strict(result, binary(intSlot, intSlot, intSlot, shift), args...)
	}
	return c.strict(result, binary(wideSlot, intSlot, wideSlot, func(point decimal.Int128, months int64) (decimal.Int128, bool) {
		days, clock := literal.SplitDays(point)
		days, _ = shift(days, months)
		return literal.JoinDays(days, clock), true
	}), args...)
}
