package expr

import (
	"math"

	"github.com/tezling/tezling/internal/columnar"
	"github.com/tezling/tezling/internal/columnar/decimal"
	"github.com/tezling/tezling/internal/columnar/literal"
)

// bounds holds the integers from low to high, or else those outside.
type bounds struct {
	low, high decimal.Int128
	outside   bool
}

var noLow, noHigh = decimal.Int128{Hi: math.MinInt64}, decimal.Int128{Hi: math.MaxInt64}

func boundsOf(r relation, pivot decimal.Int128) bounds {
	// A strict relation is the complement of one that includes the pivot.
	b := bounds{pivot, pivot, r&equal == 0}
	if b.outside {
		r = ^r
	}
	if r&below != 0 {
		b.low = noLow
	}
	if r&above != 0 {
		b.high = noHigh
	}
	return b
}

func (c compiler) within(b bounds, x operand) *predicate {
	// Hive compares a date with a date plus an interval as timestamps. Days are cheaper.
	cast, ok := x.Expr.(midnight)
	if ok {
		x, b = cast.date, b.inDays()
	}
	return c.predicate(b.matcher(), x)
}

// inDays turns bounds on timestamps into those on the days whose midnights lie within them.
func (b bounds) inDays() bounds {
	if b.low != noLow {
		days, clock := literal.SplitDays(b.low)
		b.low = decimal.From(days + int64(columnar.OneIf(clock > 0)))
	}
	if b.high != noHigh {
		days, _ := literal.SplitDays(b.high)
		b.high = decimal.From(days)
	}
	return b
}

func (b bounds) matcher() matcher {
	wide := matching(wideSlot, func(x decimal.Int128) bool {
		return (b.low.Cmp(x) <= 0 && x.Cmp(b.high) <= 0) != b.outside
	})
	narrow := b.narrow()
	return func(out []columnar.Row, in []*columnar.Vector, rows []columnar.Row) []columnar.Row {
		if in[0].Wide {
			return wide(out, in, rows)
		}
		return narrow.pick(out, in[0].Ints, rows)
	}
}

func (b bounds) narrow() interval {
	low, high := decimal.From(math.MinInt64), decimal.From(math.MaxInt64)
	if b.low.Cmp(low) > 0 {
		low = b.low
	}
	if b.high.Cmp(high) < 0 {
		high = b.high
	}
	if low.Cmp(high) > 0 {
		return interval{math.MinInt64, math.MaxInt64, !b.outside}
	}
	return interval{int64(low.Lo), int64(high.Lo), b.outside}
}

// interval is [bounds] in 64 bits. It is never empty.
type interval struct {
	low, high int64
	outside   bool
}

func (i interval) match(out []columnar.Row, in []*columnar.Vector, rows []columnar.Row) []columnar.Row {
	return i.pick(out, in[0].Ints, rows)
}

func (i interval) pick(out []columnar.Row, values []int64, rows []columnar.Row) []columnar.Row {
	// Unsigned, the distance from low is huge for a value below it: one comparison tests both ends.
	low, width, flip := i.low, uint64(i.high-i.low), columnar.OneIf(i.outside)
	n := 0
	for _, row := range rows {
		out[n] = row
		n += columnar.OneIf(uint64(values[row]-low) <= width) ^ flip
	}
	return out[:n]
}
