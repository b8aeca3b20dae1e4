package exec

import (
	"errors"

	"github.com/tezling/tezling/internal/base/memory"
	"github.com/tezling/tezling/internal/columnar"
	"github.com/tezling/tezling/internal/sql/hold"
)

// A table of so many groups has outgrown the cache. It is emptied if fewer than one row in
// usefulShare has met a group from before the last batch, as when the input is sorted or its keys are unique.
const largeTable, usefulShare = 32 << 10, 256

var errGroupMemory = errors.New("one batch's groups take more memory than a GROUP BY may hold")

// hashGroups passes its results on whenever it likes, since a later vertex merges them.
type hashGroups struct {
	*grouping
	types  []columnar.Type
	groups *hold.Groups
	holder *memory.Holder
	budget *Budget
	sets   *setKeys // nil without grouping sets
	fed    bool

	rows, revisits int // since the table was last empty
	settled        int // how many groups there were before the last batch
}

func (q *Query) hashGroups(spec GroupBy, next Operator) (Operator, error) {
	h := &hashGroups{types: Types(spec.Keys), holder: q.Store.Account().Spillable(memory.Groups), budget: &q.Budget}
	if spec.Sets.IDs != nil {
		h.sets = q.setKeys(spec.Sets, h.types)
	}
	h.groups = hold.NewGroups(h.alloc, h.types, false)
	q.AtClose(h.holder.Close)
	q.AtClose(func() { h.groups.Free() })
	var err error
	h.grouping, err = q.newGrouping(spec, h.alloc, next)
	return h, err
}

func (h *hashGroups) alloc(bytes int) (*memory.Buffer, error) {
	if h.groups.Len() > 0 && h.holder.Held()+int64(bytes) > h.budget.Groups {
		return nil, errGroupMemory
	}
	return h.holder.Take(bytes)
}

func (h *hashGroups) Push(batch *columnar.Batch) error {
	keys, err := h.evaluate(batch)
	if err != nil {
		return err
	}
	h.fed = true
	if h.sets == nil {
		return h.take(keys, batch.Rows)
	}
	for _, id := range h.sets.IDs {
		err = h.take(h.sets.of(id, keys, batch.Rows), batch.Rows)
		if err != nil {
			return err
		}
	}
	return nil
}

func (h *hashGroups) take(keys []*columnar.Vector, rows []columnar.Row) error {
	before, err := h.place(keys, rows)
	if err != nil {
		return err
	}
	h.add(rows)
	h.watch(rows, before)
	switch {
	case h.holder.Asked():
		defer h.holder.Spilled(true)
		return h.release()
	case h.groups.Len() >= largeTable && h.revisits*usefulShare < h.rows:
		return h.flush()
	}
	return nil
}

// place finds the group of each row, and returns how many groups there were before. If there is no
// room, or a key needs the wide layout, it starts again with an empty table.
func (h *hashGroups) place(keys []*columnar.Vector, rows []columnar.Row) (before int, err error) {
	for {
		before = h.groups.Len()
		err = h.reserve(before+len(rows), rows)
		if err == nil {
			err = h.groups.Add(keys, rows, h.ids)
		}
		narrow := errors.Is(err, hold.ErrNarrow)
		if err == nil || before == 0 && !narrow {
			return before, err
		}
		err = h.release()
		if err != nil {
			return 0, err
		}
		if narrow {
			h.groups = hold.NewGroups(h.alloc, h.types, true)
		}
	}
}

func (h *hashGroups) watch(rows []columnar.Row, before int) {
	settled, revisits := int32(h.settled), 0
	for _, row := range rows {
		// The sign bit of the difference counts an older group.
		revisits += int(uint32(h.ids[row]-settled) >> 31)
	}
	h.rows += len(rows)
	h.revisits += revisits
	h.settled = before
}

func (h *hashGroups) flush() error {
	defer h.groups.Reset()
	h.rows, h.revisits, h.settled = 0, 0, 0
	return h.emit(h.groups.Len(), h.groups.Keys)
}

// release is a flush that also gives the memory back.
func (h *hashGroups) release() error {
	err := h.flush()
	h.groups.Free()
	for _, states := range h.states {
		states.Free()
	}
	return err
}

func (h *hashGroups) Finish() error {
	if h.sets != nil && !h.fed {
		return finishAfter(h.emitTotal(h.sets.Sets), h.next)
	}
	return finishAfter(h.release(), h.next)
}
