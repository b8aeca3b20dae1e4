package exec

import (
	"math"
	"slices"

	"github.com/tezling/tezling/internal/base/memory"
	"github.com/tezling/tezling/internal/columnar"
	"github.com/tezling/tezling/internal/sql/hold"
)

// sortedGroups starts a group wherever the key changes. The last group is open, since the next batch
// may go on with it.
type sortedGroups struct {
	*grouping
	held  *hold.Rows // the key of each group
	keyed bool
	// Hive's row engine takes 0.0 and -0.0 for one key here.
	zerosEqual bool

	starts []bool // by position in the batch's rows
	firsts []columnar.Row
	at     []int32
}

func (q *Query) sortedGroups(spec GroupBy, next Operator) (Operator, error) {
	alloc := hold.From(q.Store.Account(), memory.Groups)
	s := &sortedGroups{held: hold.NewRows(alloc, len(spec.Keys)), keyed: len(spec.Keys) > 0, zerosEqual: !q.Mode.Vectorized}
	s.starts, s.firsts, s.at = columnar.Slice[bool](q.Store), columnar.Slice[columnar.Row](q.Store), columnar.Slice[int32](q.Store)
	q.AtClose(s.held.Free)
	var err error
	s.grouping, err = q.newGrouping(spec, alloc, next)
	return s, err
}

func (s *sortedGroups) Push(batch *columnar.Batch) error {
	keys, err := s.evaluate(batch)
	if err != nil {
		return err
	}
	rows := batch.Rows
	starts := s.findStarts(keys, rows)
	// Groups are passed on at a moment when none is open.
	if cut := slices.Index(starts, true); cut >= 0 && s.held.Len() >= columnar.BatchSize/2 {
		err = s.take(keys, rows[:cut], starts)
		if err != nil {
			return err
		}
		err = s.flush()
		if err != nil {
			return err
		}
		rows, starts = rows[cut:], starts[cut:]
	}
	return s.take(keys, rows, starts)
}

func (s *sortedGroups) findStarts(keys []*columnar.Vector, rows []columnar.Row) []bool {
	starts := s.starts[:len(rows)]
	clear(starts)
	starts[0] = s.held.Len() == 0
	for column, v := range keys {
		if !starts[0] {
			open := s.results[column]
			s.fillKey(column, s.held.Len()-1, 1, open)
			starts[0] = !s.same(open, 0, v, rows[0])
		}
		if v.Ints != nil && !v.Wide && !v.HasNulls {
			for i := 1; i < len(rows); i++ {
				starts[i] = starts[i] || v.Ints[rows[i]] != v.Ints[rows[i-1]]
			}
			continue
		}
		for i := 1; i < len(rows); i++ {
			starts[i] = starts[i] || !s.same(v, rows[i-1], v, rows[i])
		}
	}
	return starts
}

func (s *sortedGroups) same(a *columnar.Vector, i columnar.Row, b *columnar.Vector, j columnar.Row) bool {
	switch {
	case a.IsNull(i) || b.IsNull(j):
		return a.IsNull(i) == b.IsNull(j)
	case a.Strings != nil:
		return a.Strings[i] == b.Strings[j]
	case a.Ints != nil:
		return a.Int128(i) == b.Int128(j)
	}
	x, y := a.Floats[i], b.Floats[j]
	return x == y && (s.zerosEqual || math.Signbit(x) == math.Signbit(y)) || math.IsNaN(x) && math.IsNaN(y)
}

// take adds rows to the open group and to new ones.
func (s *sortedGroups) take(keys []*columnar.Vector, rows []columnar.Row, starts []bool) error {
	firsts, id := s.firsts[:0], int32(s.held.Len())-1
	for i, row := range rows {
		if starts[i] {
			firsts = append(firsts, row)
			id++
		}
		s.ids[row] = id
	}
	err := s.held.Append(keys, firsts)
	if err != nil {
		return err
	}
	err = s.reserve(s.held.Len(), rows)
	if err != nil {
		return err
	}
	s.add(rows)
	return nil
}

func (s *sortedGroups) fillKey(column, first, n int, into *columnar.Vector) {
	for i := range n {
		s.at[i] = int32(first + i)
	}
	s.held.Gather(column, s.at, columnar.FirstRows(n), into)
}

func (s *sortedGroups) flush() error {
	defer s.held.DropFirst(s.held.Len())
	return s.emit(s.held.Len(), s.fillKey)
}

func (s *sortedGroups) Finish() error {
	if s.keyed {
		return finishAfter(s.flush(), s.next)
	}
	err := s.reserve(1, nil)
	if err != nil {
		return err
	}
	return finishAfter(s.emit(1, nil), s.next)
}
