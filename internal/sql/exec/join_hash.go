package exec

import (
	"errors"

	"github.com/tezling/tezling/internal/base/memory"
	"github.com/tezling/tezling/internal/columnar"
	"github.com/tezling/tezling/internal/sql/expr"
	"github.com/tezling/tezling/internal/sql/hold"
)

// Keys are what the two sides of a hash join must agree on. With none, every row matches every row.
type Keys struct {
	Probe, Build []expr.Node
	NullSafe     []bool // for each key, whether NULL matches NULL; may be nil
}

// HashJoin is the operator that looks each of its rows up in a table of the whole build side. First it
// must be given that side, through [HashJoin.Builder] or [HashJoin.Use]. If the table does not fit, both
// sides are split into partitions on disk, and the results come in no order.
type HashJoin struct {
	*joiner
	spec            Keys
	keys, buildKeys *Projection
	strict          []*columnar.Vector // the present keys in which NULL matches nothing
	vectors         []*columnar.Vector

	table     *hold.Table // nil if it is in partitions
	owned     bool
	finder    *hold.Finder
	selective bool
	usedAll   hold.Bits
	loners    *hold.Tape // build rows that match nothing, and are kept

	builds, probes *partitions
	replays        struct{ build, probe *replay }
}

// HashJoin returns the operator for a join.
func (q *Query) HashJoin(spec Join, keys Keys, next Operator) (*HashJoin, error) {
	if keys.NullSafe != nil && len(keys.NullSafe) != len(keys.Probe) {
		return nil, errors.New("a join does not say for each key whether NULL matches")
	}
	j, err := q.newJoiner(spec, next)
	if err != nil {
		return nil, err
	}
	h := &HashJoin{joiner: j, spec: keys}
	h.keys, err = q.Project(keys.Probe)
	if err != nil {
		return nil, err
	}
	h.buildKeys, err = q.Project(keys.Build)
	if err != nil {
		return nil, err
	}
	h.loners = q.tape(len(j.build.nodes), q.Budget.Rows)
	h.replays.build = q.replay(append(Types(j.build.nodes), Types(keys.Build)...))
	h.replays.probe = q.replay(append(Types(j.probe.nodes), Types(keys.Probe)...))
	q.AtClose(h.dropTable)
	return h, nil
}

// Use gives the join a table that an earlier task has kept.
func (h *HashJoin) Use(table *hold.Table) {
	h.table, h.held = table, table.Rows
	h.finder = table.Finder(hold.From(h.query.Store.Account(), memory.Table))
}

// InMemory reports whether the whole build side is in one table.
func (h *HashJoin) InMemory() bool { return h.table != nil }

// CanShare reports whether several threads may each join their own rows with the table.
func (h *HashJoin) CanShare() bool { return h.InMemory() && !h.keepsBuild() }

// Share gives the join the table of its copy on another thread, which must be finished later.
func (h *HashJoin) Share(owner *HashJoin) { h.Use(owner.table) }

// Keep returns the table that was built in memory, which the caller must then close.
func (h *HashJoin) Keep() *hold.Table {
	h.owned = false
	return h.table
}

func (h *HashJoin) dropTable() {
	if h.finder != nil {
		h.finder.Free()
	}
	if h.owned {
		_ = h.table.Close()
	}
	h.usedAll.Free()
	h.table, h.finder, h.owned = nil, nil, false
}

// matchable returns a batch's keys, and the rows that can have a match.
func (h *HashJoin) matchable(batch *columnar.Batch, keys *Projection, filter sideFilter) ([]*columnar.Vector, []columnar.Row, error) {
	vectors, err := keys.Vectors(batch)
	if err != nil {
		return nil, nil, err
	}
	h.strict = h.strict[:0]
	for i, v := range vectors {
		if h.spec.NullSafe == nil || !h.spec.NullSafe[i] {
			h.strict = append(h.strict, v)
		}
	}
	rows, err := filter.pick(batch, h.strict...)
	return vectors, rows, err
}

// Push implements [Operator].
func (h *HashJoin) Push(batch *columnar.Batch) error {
	if h.table == nil {
		return h.putAside(batch)
	}
	if h.held.Len() == 0 && h.dropsUnmatched() {
		return ErrEnough
	}
	offered := len(batch.Rows)
	h.sift(batch)
	err := h.find(batch)
	if err != nil {
		return err
	}
	err = h.join(batch, h.table.Next())
	h.selective = h.dropsUnmatched() && 2*len(batch.Rows) < offered
	return err
}

// sift drops most rows quickly, if the last batch has lost most of its own.
func (h *HashJoin) sift(batch *columnar.Batch) {
	if keys := h.spec.Probe; h.selective && len(keys) == 1 && isColumn(keys[0]) {
		batch.Rows = h.finder.Sift(batch.Vector(keys[0].Column), batch.Rows, h.rows)
	}
}

func (h *HashJoin) find(batch *columnar.Batch) error {
	keys, rows, err := h.matchable(batch, h.keys, h.probeFilter)
	if err != nil {
		return err
	}
	if len(rows) < len(batch.Rows) {
		h.matchNothing(batch.Rows)
	}
	return h.finder.Find(keys, rows, h.first)
}

// Finish implements [Operator].
func (h *HashJoin) Finish() (err error) {
	if h.table == nil {
		err = h.joinPartitions()
	} else {
		err = h.pushUnused()
	}
	if err == nil {
		lone := h.replays.build.from(h.loners, true)
		err = lone.each(func(*columnar.Batch) error { return h.pushBuildOnly(lone.block, lone.block.Len(), flags{}) })
	}
	// The operators below may need the memory.
	h.dropTable()
	return finishAfter(err, h.next)
}

func (h *HashJoin) pushUnused() error {
	if !h.keepsBuild() {
		return nil
	}
	return h.pushBuildOnly(h.held, h.held.Len(), h.used)
}

// Conditions implements [Operator]. They include the bounds of the table's keys.
func (h *HashJoin) Conditions() []columnar.Condition {
	// A row that a later filter drops can still be the match of a build row.
	var conditions []columnar.Condition
	if !h.keepsBuild() {
		conditions = h.onProbe(h.next.Conditions())
	}
	if !h.dropsUnmatched() || h.table == nil {
		return conditions
	}
	var onKeys []columnar.Condition
	for i, key := range h.keys.nodes {
		if h.spec.NullSafe == nil || !h.spec.NullSafe[i] {
			onKeys = append(onKeys, columnar.Condition{Field: i, Spans: h.table.Spans(i, key.Type)})
		}
	}
	return append(conditions, h.keys.onInput(onKeys)...)
}
