package aggregate

import (
	"github.com/tezling/tezling/internal/columnar"
	"github.com/tezling/tezling/internal/sql/hold"
)

type count struct {
	hold.Array[int64]
	alloc  hold.Alloc
	merges bool
}

func newCount(s setup) States { return &count{alloc: s.alloc, merges: s.Merges} }

func (c *count) Reserve(groups int, _ *columnar.Vector, _ []columnar.Row) error {
	return c.Pad(c.alloc, groups)
}

func (c *count) Add(ids []int32, v *columnar.Vector, rows []columnar.Row) {
	counts := c.Items
	if c.merges {
		for _, row := range rows {
			counts[ids[row]] += v.Ints[row]
		}
		return
	}
	for _, row := range rows {
		counts[ids[row]]++
	}
}

func (c *count) Results(first, n int, into *columnar.Vector) { copy(into.Ints[:n], c.Items[first:]) }
