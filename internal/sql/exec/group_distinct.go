package exec

import "github.com/tezling/tezling/internal/columnar"

// repeats makes an aggregate DISTINCT. Its arguments come in order within a group, so it hides each row
// that is like the one before it.
type repeats struct {
	changes *changes
	fresh   []bool
	shown   columnar.Vector
	hidden  []bool
}

func (q *Query) repeats() *repeats {
	// Hive compares these values, and not their bytes, in either engine.
	return &repeats{changes: &changes{zerosEqual: true}, fresh: columnar.Slice[bool](q.Store), hidden: columnar.Slice[bool](q.Store)}
}

// hide returns the first argument, with NULL where a row repeats or any argument is NULL.
func (r *repeats) hide(args []*columnar.Vector, rows []columnar.Row, groupStarts []bool) *columnar.Vector {
	copy(r.fresh, groupStarts)
	r.changes.mark(args, rows, r.fresh)
	for i, row := range rows {
		r.hidden[row] = !r.fresh[i]
		for _, v := range args {
			r.hidden[row] = r.hidden[row] || v.IsNull(row)
		}
	}
	r.shown = *args[0]
	r.shown.HasNulls, r.shown.Nulls, r.shown.Constant = true, r.hidden, false
	return &r.shown
}
