package exec

import (
	"github.com/tezling/tezling/internal/base/memory"
	"github.com/tezling/tezling/internal/columnar"
	"github.com/tezling/tezling/internal/sql/expr"
	"github.com/tezling/tezling/internal/sql/hold"
)

// HashJoin is the operator that looks each of its rows up in a table of the whole build side. It
// must be given the table before anything else.
type HashJoin struct {
	*joiner
	query   *Query
	keys    *Projection
	table   *hold.Table
	finder  *hold.Finder
	present []columnar.Row
}

// HashJoin returns the operator for a join on some expressions of the probe side. With none, every
// row matches every row.
func (q *Query) HashJoin(spec Join, keys []expr.Node, next Operator) (*HashJoin, error) {
	j, err := q.newJoiner(spec, next)
	if err != nil {
		return nil, err
	}
	projection, err := q.Project(keys)
	return &HashJoin{joiner: j, query: q, keys: projection, present: columnar.Slice[columnar.Row](q.Store)}, err
}

// NewTable reads the build side, whose first columns are its key, of the given types. The table must be closed, and may
// serve the same join in later tasks.
func (h *HashJoin) NewTable(account *memory.Account, keyTypes []columnar.Type, build Source) (*hold.Table, error) {
	// Either side's decimals may be the longer.
	types := Types(h.keys.nodes)
	for i := range types {
		types[i].Precision = max(types[i].Precision, keyTypes[i].Precision)
	}
	table := hold.NewTable(hold.From(account, memory.Table), types, len(h.build.nodes))
	err := h.fill(table, build)
	if err != nil {
		_ = table.Close()
		return nil, err
	}
	return table, nil
}

func (h *HashJoin) fill(table *hold.Table, build Source) error {
	keys := make([]*columnar.Vector, len(h.keys.nodes))
	for {
		batch, err := build.Next()
		if err != nil {
			return err
		}
		if batch == nil {
			return table.Seal()
		}
		for i := range keys {
			keys[i] = batch.Vector(i)
		}
		batch.Rows = withoutNulls(batch.Rows, h.present, keys...)
		columns, err := h.build.Vectors(batch)
		if err != nil {
			return err
		}
		err = table.Add(keys, columns, batch.Rows)
		if err != nil {
			return err
		}
	}
}

// Use gives the join its table, which stays the caller's.
func (h *HashJoin) Use(table *hold.Table) {
	h.table, h.held = table, table.Rows
	h.finder = table.Finder(hold.From(h.query.Store.Account(), memory.Table))
	h.query.AtClose(h.finder.Free)
}

func (h *HashJoin) dropsUnmatched() bool { return h.Kind == Inner || h.Kind == Semi }

// Push implements [Operator].
func (h *HashJoin) Push(batch *columnar.Batch) error {
	if h.held.Len() == 0 && h.dropsUnmatched() {
		return ErrEnough
	}
	keys, err := h.keys.Vectors(batch)
	if err != nil {
		return err
	}
	present := withoutNulls(batch.Rows, h.present, keys...)
	if len(present) < len(batch.Rows) {
		for _, row := range batch.Rows {
			h.first[row] = hold.None
		}
	}
	err = h.finder.Find(keys, present, h.first)
	if err != nil {
		return err
	}
	return h.join(batch, h.table.Next())
}

// Finish implements [Operator].
func (h *HashJoin) Finish() error { return h.next.Finish() }

// Conditions implements [Operator]. They include the bounds of the table's keys.
func (h *HashJoin) Conditions() []columnar.Condition {
	conditions := h.onProbe(h.next.Conditions())
	if !h.dropsUnmatched() {
		return conditions
	}
	var onKeys []columnar.Condition
	for i, key := range h.keys.nodes {
		onKeys = append(onKeys, columnar.Condition{Field: i, Spans: h.table.Spans(i, key.Type)})
	}
	return append(conditions, h.keys.onInput(onKeys)...)
}
