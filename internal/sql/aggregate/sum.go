package aggregate

import (
	"math"
	"math/bits"

	"github.com/tezling/tezling/internal/columnar"
	"github.com/tezling/tezling/internal/columnar/decimal"
)

// plainSum adds as the machine does, so a sum of integers wraps around.
type plainSum[T int64 | float64] struct {
	cells[T]
	slice func(*columnar.Vector) []T
}

func newIntegerSum(s setup) States {
	return &plainSum[int64]{cells[int64]{alloc: s.alloc, neverNull: s.fromZero}, func(v *columnar.Vector) []int64 { return v.Ints }}
}

func newFloatSum(s setup) States {
	sum := &plainSum[float64]{cells[float64]{alloc: s.alloc, neverNull: s.fromZero}, func(v *columnar.Vector) []float64 { return v.Floats }}
	if s.Args[0].Type.Kind.Layout() == columnar.InStrings {
		return textSum{sum}
	}
	return sum
}

func fromZero(states func(setup) States) func(setup) States {
	return func(s setup) States {
		s.fromZero = true
		return states(s)
	}
}

// textSum takes a text that is no number for NULL.
type textSum struct{ *plainSum[float64] }

func (s textSum) Add(ids []int32, v *columnar.Vector, rows []columnar.Row) {
	for _, row := range rows {
		if term, ok := doubleAt(v, row); ok {
			s.values.Items[ids[row]] += term
			s.seen.Items[ids[row]] = true
		}
	}
}

func (s *plainSum[T]) Add(ids []int32, v *columnar.Vector, rows []columnar.Row) {
	sums, seen, terms := s.values.Items, s.seen.Items, s.slice(v)
	for _, row := range rows {
		id := ids[row]
		sums[id] += terms[row]
		seen[id] = true
	}
}

func (s *plainSum[T]) Results(first, n int, into *columnar.Vector) {
	out := s.slice(into)
	s.results(first, n, into, func(row columnar.Row, sum T) { out[row] = sum })
}

// decimalSum is NULL if it has more digits than its type.
type decimalSum struct{ cells[decimal.Int128] }

// overflowed is a sum that has left 128 bits. It lies so far beyond 38 digits that narrow terms cannot
// bring it back, and wide ones leave it alone.
var overflowed = decimal.Int128{Hi: math.MaxInt64 - 1<<40}

func newDecimalSum(s setup) States {
	return &decimalSum{cells[decimal.Int128]{alloc: s.alloc, neverNull: s.fromZero}}
}

func (s *decimalSum) Add(ids []int32, v *columnar.Vector, rows []columnar.Row) {
	if v.Wide {
		s.addWide(ids, v, rows)
		return
	}
	sums, seen, terms := s.values.Items, s.seen.Items, v.Ints
	for _, row := range rows {
		id, term := ids[row], terms[row]
		sum := &sums[id]
		lo, carry := bits.Add64(sum.Lo, uint64(term), 0)
		hi, _ := bits.Add64(uint64(sum.Hi), uint64(term>>63), carry)
		sum.Lo, sum.Hi = lo, int64(hi)
		seen[id] = true
	}
}

func (s *decimalSum) addWide(ids []int32, v *columnar.Vector, rows []columnar.Row) {
	for _, row := range rows {
		id := ids[row]
		old := s.values.Items[id]
		sum, ok := old.Add(v.Int128(row))
		if !ok || old.Hi > overflowed.Hi-1<<40 {
			sum = overflowed
		}
		s.values.Items[id], s.seen.Items[id] = sum, true
	}
}

func (s *decimalSum) Results(first, n int, into *columnar.Vector) {
	s.results(first, n, into, func(row columnar.Row, sum decimal.Int128) {
		if sum.Fits(into.Type.Precision) {
			into.SetInt128(row, sum)
		} else {
			into.SetNull(row)
		}
	})
}
