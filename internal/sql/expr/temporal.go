package expr

import (
	"time"

	"github.com/tezling/tezling/internal/columnar"
	"github.com/tezling/tezling/internal/columnar/decimal"
	"github.com/tezling/tezling/internal/columnar/literal"
)

var (
	dateType      = columnar.Type{Kind: columnar.Date}
	timestampType = columnar.Type{Kind: columnar.Timestamp}

	castToDateForms      = []Signature{casting(dates, dates|timestamps), casting(dates, texts).only(VectorizedEngine)}
	castToTimestampForms = []Signature{casting(timestamps, dates|timestamps)}
)

// midnight is a date that is cast to a timestamp.
type midnight struct {
	Expr
	date operand
}

func (c compiler) toTimestamp(date operand) operand {
	wide := unary(intSlot, wideSlot, func(days int64) (decimal.Int128, bool) { return literal.JoinDays(days, 0), true })
	cast := c.derive(timestampType, multiplyingBy(literal.NanosPerDay, wide), date)
	cast.Expr = midnight{cast.Expr, date}
	return cast
}

func toDate(from columnar.Kind) kernel {
	if from == columnar.Timestamp {
		return unary(wideSlot, intSlot, func(nanos decimal.Int128) (int64, bool) {
			days, _ := literal.SplitDays(nanos)
			return days, true
		})
	}
	return unary(stringSlot, intSlot, literal.ParseDate)
}

func yearOf(year int, _ time.Month, _ int) int   { return literal.YearOfEra(year) }
func monthOf(_ int, month time.Month, _ int) int { return int(month) }
func dayOf(_ int, _ time.Month, day int) int     { return day }

func datePart(part func(int, time.Month, int) int) []Signature {
	build := func(c compiler, result columnar.Type, args []operand) Expr {
		body := func(days int64) (int64, bool) { return int64(part(literal.Civil(days))), true }
		return c.strict(result, unary(intSlot, intSlot, body), c.convert(args[0], dateType))
	}
	return []Signature{takes(build, ints, dates|timestamps)}
}

// shifts returns the signatures for adding an interval to a point in time, or subtracting it.
func shifts(op operator) []Signature {
	return []Signature{
		takes(op.shiftByNanos, timestamps, dates|timestamps, dayTimes),
		takes(op.shiftByMonths, dates, dates, yearMonths),
		takes(op.shiftByMonths, timestamps, timestamps, yearMonths),
	}
}

func (op operator) shiftByNanos(c compiler, result columnar.Type, args []operand) Expr {
	return c.strict(result, binary(wideSlot, wideSlot, wideSlot, func(point, nanos decimal.Int128) (decimal.Int128, bool) {
		if op == subtract {
			nanos = nanos.Neg()
		}
		return point.Add(nanos)
	}), c.convert(args[0], timestampType), args[1])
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
