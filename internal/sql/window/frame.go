package window

import (
	"github.com/tezling/tezling/internal/columnar"
	"github.com/tezling/tezling/internal/columnar/decimal"
)

// Frame says which rows of its partition a row's result is made of.
type Frame struct {
	Range      bool // bounds are distances in the order's values, and not numbers of rows
	Start, End Bound
	Descending bool // of the order
}

// Bound is an end of a frame.
type Bound struct {
	Unbounded bool
	Offset    int64 // negative for PRECEDING, and 0 for CURRENT ROW
}

func (f Frame) isRowsSoFar() bool {
	return !f.Range && f.Start.Unbounded && f.End == Bound{}
}

func (f Frame) needsDistances() bool {
	return f.Range && (!f.Start.Unbounded && f.Start.Offset != 0 || !f.End.Unbounded && f.End.Offset != 0)
}

// hasDistances leaves out the decimals whose differences Hive cuts to 32 bits.
func hasDistances(t columnar.Type) bool {
	const safeDigits = 9
	return t.Kind.IsInteger() || t.Kind == columnar.Date || t.Kind.Layout() == columnar.InFloats ||
		t.Kind == columnar.Decimal && t.Precision-t.Scale <= safeDigits && t.Precision < decimal.MaxPrecision
}

// framer returns the frame of each row in turn. As in Hive, its start may lie beyond its end.
type framer func(partition Span, row int64) Span

// peers returns, for each row in turn, the rows that have its place in the order.
func (r *Reader) peers() framer {
	flags := r.values(Column{r.PeerFlags, columnar.Type{Kind: columnar.Boolean}})
	var group Span
	return func(p Span, row int64) Span {
		if row >= group.End {
			group = Span{row, row + 1}
			for group.End < p.End && flags(group.End).Int.IsZero() {
				group.End++
			}
		}
		return group
	}
}

func (r *Reader) frames(f Frame) framer {
	start, end := r.bound(f, false), r.bound(f, true)
	return func(p Span, row int64) Span { return Span{max(start(p, row), p.Start), min(end(p, row), p.End)} }
}

func (r *Reader) bound(f Frame, isEnd bool) func(Span, int64) int64 {
	b, side := f.Start, func(s Span) int64 { return s.Start }
	if isEnd {
		b, side = f.End, func(s Span) int64 { return s.End }
	}
	switch {
	case b.Unbounded:
		return func(p Span, _ int64) int64 { return side(p) }
	case !f.Range:
		return func(_ Span, row int64) int64 { return side(Span{row, row + 1}) + b.Offset }
	}
	peers := r.peers()
	if b.Offset == 0 {
		return func(p Span, row int64) int64 { return side(peers(p, row)) }
	}
	keys, search := r.values(*r.Order), r.search(b.Offset, f.Descending)
	return func(p Span, row int64) int64 {
		group, key := peers(p, row), keys(row)
		switch {
		case !key.Null:
			return search(p, row, key)
		case b.Offset < 0 && !isEnd:
			return group.Start
		}
		// Hive takes the NULLs to come last, wherever they are.
		return p.End
	}
}

// search returns the first row that is at most so far before a key, or more than so far after it. Hive
// uses these for both ends, so a frame that ends PRECEDING or starts FOLLOWING lacks the rows at just that distance.
func (r *Reader) search(offset int64, descending bool) func(p Span, row int64, key columnar.Value) int64 {
	others, t := r.values(*r.Order), r.Order.Type
	apart := func(earlier, later columnar.Value) bool {
		if descending {
			earlier, later = later, earlier
		}
		return earlier.Null || later.Null || exceeds(t, earlier, later, max(offset, -offset))
	}
	var at int64
	return func(p Span, row int64, key columnar.Value) int64 {
		if offset < 0 {
			at = max(at, p.Start)
			for at < row && apart(others(at), key) {
				at++
			}
			return at
		}
		at = max(at, row)
		for at < p.End && !apart(key, others(at)) {
			at++
		}
		return at
	}
}

// exceeds reports whether high is more than a distance above low. Hive drops the fraction of a difference of decimals.
func exceeds(t columnar.Type, low, high columnar.Value, distance int64) bool {
	switch {
	case t.Kind == columnar.Decimal:
		difference, _ := high.Int.Add(low.Int.Neg())
		limit, fits := decimal.From(distance + 1).Mul(decimal.Pow10[t.Scale])
		return fits && difference.Cmp(limit) >= 0
	case t.Kind.Layout() == columnar.InFloats:
		return high.Float-low.Float > float64(distance)
	}
	return int64(high.Int.Lo-low.Int.Lo) > distance
}

// sliding is what a function knows of a frame whose ends move forward.
type sliding interface {
	// restart forgets all rows. The next to be added is at start.
	restart(start int64)
	add(row int64)
	// dropBefore forgets the rows before start, which has been added or is the next to be.
	dropBefore(start int64)
	result(frame Span) columnar.Value
}

func (r *Reader) slide(f Frame, state sliding) Function {
	frames := r.frames(f)
	var held Span
	return func(p Span, row int64) columnar.Value {
		frame := frames(p, row)
		frame.Start = min(frame.Start, p.End)
		frame.End = max(frame.End, frame.Start)
		// Only the frames of NULL keys ever go back.
		if row == p.Start || frame.Start < held.Start || frame.End < held.End || frame.Start > held.End {
			held = Span{frame.Start, frame.Start}
			state.restart(frame.Start)
		}
		for ; held.End < frame.End; held.End++ {
			state.add(held.End)
		}
		held.Start = frame.Start
		state.dropBefore(frame.Start)
		return state.result(frame)
	}
}
