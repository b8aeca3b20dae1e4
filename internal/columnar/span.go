package columnar

import (
	"strings"

	"github.com/tezling/tezling/internal/columnar/decimal"
)

// NoValues is the span that [Span.Include] starts from.
var NoValues = Unbounded

// Include widens a span to some rows that are not NULL. A NaN among them makes both bounds NaN.
func (s *Span) Include(v *Vector, rows []Row) {
	if len(rows) == 0 {
		return
	}
	var these Span
	switch {
	case v.Floats != nil:
		these.Low.Float, these.High.Float = extremes(v.Floats, rows)
	case v.Strings != nil:
		these.Low.String, these.High.String = extremeStrings(v.Strings, rows)
	case v.Wide:
		these = Span{v.Value(rows[0]), v.Value(rows[0])}
		for _, row := range rows {
			these.Join(Span{v.Value(row), v.Value(row)})
		}
	default:
		low, high := extremes(v.Ints, rows)
		these.Low.Int, these.High.Int = decimal.From(low), decimal.From(high)
	}
	s.Join(these)
}

// Join widens a span to another. It copies the strings that it keeps.
func (s *Span) Join(other Span) {
	if other.Low.Null {
		return
	}
	low, high := other.Low.Float, other.High.Float
	if !s.Low.Null {
		low, high = min(low, s.Low.Float), max(high, s.High.Float)
	}
	if s.Low.Null || other.Low.Compare(s.Low) < 0 {
		s.Low = Value{Int: other.Low.Int, String: strings.Clone(other.Low.String)}
	}
	if s.High.Null || other.High.Compare(s.High) > 0 {
		s.High = Value{Int: other.High.Int, String: strings.Clone(other.High.String)}
	}
	s.Low.Float, s.High.Float = low, high
}

func extremes[T int64 | float64](values []T, rows []Row) (low, high T) {
	low, high = values[rows[0]], values[rows[0]]
	for _, row := range rows {
		low, high = min(low, values[row]), max(high, values[row])
	}
	return low, high
}

func extremeStrings(values []string, rows []Row) (low, high string) {
	low, high = values[rows[0]], values[rows[0]]
	for _, row := range rows {
		if text := values[row]; text < low {
			low = text
		} else if text > high {
			high = text
		}
	}
	return low, high
}
