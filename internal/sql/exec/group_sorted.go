package exec

import (
	"slices"

	"github.com/tezling/tezling/internal/base/memory"
	"github.com/tezling/tezling/internal/columnar"
	"github.com/tezling/tezling/internal/sql/hold"
)

// sortedGroups starts a group wherever the key changes. The last group is open, since the next batch
// may go on with it.
type sortedGroups struct {
	*grouping
	held    *hold.Rows // the key of each group
	total   bool       // whether it yields one row, even for no input
	text    int64      // the bytes of the strings that the aggregates have seen since the last flush
	changes *changes
	repeats []*repeats // for each aggregate, or nil if it is not DISTINCT

	starts []bool // by position in the batch's rows
	firsts []columnar.Row
	at     []int32
}

func (q *Query) sortedGroups(spec GroupBy, next Operator) (Operator, error) {
	alloc := hold.From(q.Store.Account(), memory.Groups)
	s := &sortedGroups{held: hold.NewRows(alloc, len(spec.Keys)), total: len(spec.Keys) == 0 && !spec.NeedsInput, changes: q.changes()}
	s.repeats = make([]*repeats, len(spec.Aggregates))
	for i, call := range spec.Aggregates {
		if call.Distinct {
			s.repeats[i] = q.repeats()
		}
	}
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
	starts := s.starts[:len(rows)]
	clear(starts)
	s.changes.mark(keys, rows, starts)
	for i, repeats := range s.repeats {
		if repeats != nil {
			s.values[i] = repeats.hide(s.args[i].vectors, rows, starts)
		}
	}
	// Groups are passed on at a moment when none is open.
	if cut := slices.Index(starts, true); cut >= 0 && (s.held.Len() >= columnar.BatchSize/2 || s.held.TextSize()+s.text >= batchText) {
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
	for _, v := range s.values {
		if v != nil && v.Strings != nil {
			s.text += int64(hold.TextSize(v, rows))
		}
	}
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
	s.text = 0
	return s.emit(s.held.Len(), s.fillKey)
}

func (s *sortedGroups) Finish() error {
	if !s.total {
		return finishAfter(s.flush(), s.next)
	}
	err := s.reserve(1, nil)
	if err != nil {
		return err
	}
	return finishAfter(s.emit(1, nil), s.next)
}
