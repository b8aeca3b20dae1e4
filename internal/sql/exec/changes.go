package exec

import (
	"math"

	"github.com/tezling/tezling/internal/columnar"
)

// changes finds the rows that differ from the one before them, also from batch to batch.
type changes struct {
	// Hive's row engine takes 0.0 and -0.0 for one key.
	zerosEqual bool
	last       []columnar.Value // nil before the first row
	text       [][]byte
}

func (q *Query) changes() *changes { return &changes{zerosEqual: !q.Mode.Vectorized} }

// mark sets starts[i] if the i-th row is the first of all, or differs in any vector. It clears none.
func (c *changes) mark(vectors []*columnar.Vector, rows []columnar.Row, starts []bool) {
	if c.last == nil {
		c.last, c.text = make([]columnar.Value, len(vectors)), make([][]byte, len(vectors))
		starts[0] = true
	}
	for column, v := range vectors {
		starts[0] = starts[0] || !c.same(c.last[column], v.Value(rows[0]))
		c.markRest(v, rows, starts)
		last := v.Value(rows[len(rows)-1])
		c.text[column] = append(c.text[column][:0], last.String...)
		last.String = columnar.Borrow(c.text[column])
		c.last[column] = last
	}
}

func (c *changes) markRest(v *columnar.Vector, rows []columnar.Row, starts []bool) {
	switch {
	case v.Ints != nil && !v.Wide && !v.HasNulls:
		for i := 1; i < len(rows); i++ {
			starts[i] = starts[i] || v.Ints[rows[i]] != v.Ints[rows[i-1]]
		}
	case v.Strings != nil && !v.HasNulls:
		for i := 1; i < len(rows); i++ {
			starts[i] = starts[i] || v.Strings[rows[i]] != v.Strings[rows[i-1]]
		}
	default:
		for i := 1; i < len(rows); i++ {
			starts[i] = starts[i] || !c.same(v.Value(rows[i-1]), v.Value(rows[i]))
		}
	}
}

func (c *changes) same(a, b columnar.Value) bool {
	if a == b {
		return c.zerosEqual || math.Signbit(a.Float) == math.Signbit(b.Float)
	}
	return math.IsNaN(a.Float) && math.IsNaN(b.Float)
}
