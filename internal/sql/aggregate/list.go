package aggregate

import (
	"github.com/tezling/tezling/internal/columnar"
	"github.com/tezling/tezling/internal/columnar/packed"
	"github.com/tezling/tezling/internal/sql/hold"
)

// list is collect_list. Its partial result is the same array as its final one.
type list struct {
	hold.Chains
	setup
	item []byte
	out  hold.Array[byte] // the results of a batch of groups
}

func newList(s setup) States { return &list{setup: s} }

func (l *list) Reserve(groups int, v *columnar.Vector, rows []columnar.Row) error {
	size := maxFlatItem * len(rows)
	if v != nil && v.Strings != nil {
		size += hold.TextSize(v, rows)
	}
	err := l.Chains.Reserve(l.alloc, groups, len(rows), size)
	if err != nil {
		return err
	}
	l.out.Reset()
	return l.out.Reserve(l.alloc, l.Size()+size)
}

func (l *list) Add(ids []int32, v *columnar.Vector, rows []columnar.Row) {
	for _, row := range rows {
		if l.Merges {
			l.Chains.Add(ids[row], v.Strings[row])
			continue
		}
		l.item = packed.Append(l.item[:0], v, row)
		l.Chains.Add(ids[row], columnar.Borrow(l.item))
	}
}

func (l *list) Results(first, n int, into *columnar.Vector) {
	out := l.out.Items[:0]
	for row := range n {
		start := len(out)
		out = l.Append(out, first+row)
		into.Strings[row] = columnar.Borrow(out[start:])
	}
}

func (l *list) Free() {
	l.Chains.Free()
	l.out.Free()
}
