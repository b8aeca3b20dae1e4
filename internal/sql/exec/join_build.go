package exec

import (
	"slices"

	"github.com/tezling/tezling/internal/base/memory"
	"github.com/tezling/tezling/internal/columnar"
	"github.com/tezling/tezling/internal/columnar/decimal"
	"github.com/tezling/tezling/internal/sql/hold"
)

// tableBuilder first puts the build side on a tape, since only its whole size tells whether a table
// fits. A row there is the join's outputs, and then the keys.
type tableBuilder struct {
	*HashJoin
	account *memory.Account
	rows    *hold.Tape
}

// Builder returns the operator that takes the build side. The account pays for the table, if that fits.
func (h *HashJoin) Builder(account *memory.Account) Operator {
	return &tableBuilder{h, account, h.query.tape(len(h.replays.build.columns), h.query.Budget.Rows)}
}

func (*tableBuilder) Conditions() []columnar.Condition { return nil }

func (b *tableBuilder) Push(batch *columnar.Batch) error {
	keys, rows, err := b.matchable(batch, b.buildKeys, b.buildFilter)
	if err != nil {
		return err
	}
	outputs, err := b.build.Vectors(batch)
	if err != nil {
		return err
	}
	if b.keepsBuild() {
		err = b.loners.Append(outputs, b.buildFilter.others(batch.Rows, rows))
		if err != nil {
			return err
		}
	}
	b.vectors = append(append(b.vectors[:0], outputs...), keys...)
	return b.rows.Append(b.vectors, rows)
}

func (b *tableBuilder) Finish() error {
	defer b.rows.Free()
	source := b.replays.build.from(b.rows, true)
	size := b.tableSize(b.rows.Len(), b.rows.TextSize())
	if size <= b.query.tableRoom() {
		b.query.inTables += size
		return b.load(b.account, source, size)
	}
	b.query.Spills.Report("the table of the map join " + b.Name)
	var err error
	b.builds, err = b.split(source, b.fanOut(size), 0)
	if err != nil {
		return err
	}
	b.probes = b.newPartitions(len(b.replays.probe.columns), len(b.builds.tapes), 0)
	b.held = hold.NewRows(nil, len(b.build.nodes))
	return nil
}

// tableSize is the most that a table takes while it is built, with arrays that double.
func (h *HashJoin) tableSize(rows, text int64) int64 {
	const perRow, perColumn, perWideColumn, perKey, perStringKey, perByte = 40, 12, 24, 24, 72, 3
	size := perRow + perColumn*len(h.build.nodes)
	for _, column := range h.build.nodes {
		if column.Type.Kind.Layout() == columnar.InWide && (column.Type.Kind != columnar.Decimal || column.Type.Precision > decimal.NarrowPrecision) {
			size += perWideColumn
		}
	}
	for _, key := range h.spec.Build {
		size += perKey
		if key.Type.Kind.Layout() == columnar.InStrings {
			size += perStringKey
		}
	}
	return rows*int64(size) + perByte*text
}

// tableRoom returns the bytes that a further table may take. Each gets a share, however many there are.
func (q *Query) tableRoom() int64 {
	const leastShare, smallest = 8, 1 << 20
	room := max(q.Budget.Tables-q.inTables, q.Budget.Tables/leastShare)
	// A third is left to the operators below.
	for room > smallest && q.Store.Account().Fits(memory.Table, room*3/2) != nil {
		room = room * 3 / 4
	}
	return room
}

// load makes the table of a source's next rows. It stops once they take more than so many bytes.
func (h *HashJoin) load(account *memory.Account, source *replay, room int64) error {
	// Either side's decimals may be the longer.
	types := Types(h.spec.Probe)
	for i := range types {
		types[i].Precision = max(types[i].Precision, h.spec.Build[i].Type.Precision)
	}
	outputs := len(h.build.nodes)
	table := hold.NewTable(hold.From(account, memory.Table), types, outputs, slices.Contains(h.spec.NullSafe, true))
	h.table, h.owned = table, true
	err := table.Reserve(int(min(source.tape.Len()-source.at, room/h.tableSize(1, 0)+columnar.BatchSize)))
	var text int64
	for err == nil && !source.ended() && h.tableSize(int64(table.Rows.Len()), text) <= room {
		var batch *columnar.Batch
		batch, err = source.Next()
		if err == nil {
			h.vectors = vectorsOf(batch, h.vectors)
			text += source.block.TextSize()
			err = table.Add(h.vectors[outputs:], h.vectors[:outputs], batch.Rows)
		}
	}
	if err != nil {
		return err
	}
	err = table.Seal()
	if err != nil {
		return err
	}
	h.Use(table)
	if h.keepsBuild() {
		h.used = flags{Bits: &h.usedAll}
		return h.usedAll.Pad(h.alloc, int64(table.Rows.Len()))
	}
	return nil
}
