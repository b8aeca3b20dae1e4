package hold

import (
	"math"
	"slices"

	"github.com/tezling/tezling/internal/columnar"
	"github.com/tezling/tezling/internal/columnar/decimal"
)

// maxCoded is the most rows for whose strings it pays to remember something, as the users of a dictionary do.
const maxCoded = 256 << 10

// Table is the build side of a hash join: rows by their keys. It is filled with Add, then sealed,
// and from then on only read.
type Table struct {
	Rows *Rows

	alloc   Alloc
	encoder *encoder
	pending Array[int64] // the key of each row, until the table is sealed
	lows    []int64      // of each word of the keys
	highs   []int64

	ranks   ranks // used if it has blocks, and else hashed
	hashed  wordTable
	first   Array[int32] // a row for each key
	inOrder bool         // each key's number is its row, so first is not needed
	next    Array[int32] // for each row, another of its key; empty if keys are unique
}

// NewTable returns an empty table that must be closed. Its keys may have NULLs only if it is told so.
func NewTable(alloc Alloc, keys []columnar.Type, columns int, nulls bool) *Table {
	s := newShape(keys, nulls, func(t columnar.Type) bool {
		return nulls || t.Kind.Layout() == columnar.InWide && (t.Kind != columnar.Decimal || t.Precision > decimal.NarrowPrecision)
	})
	return &Table{Rows: NewRows(alloc, columns), alloc: alloc, encoder: newEncoder(alloc, s), hashed: wordTable{width: s.width}}
}

// Reserve makes room for so many rows, apart from their strings.
func (t *Table) Reserve(rows int) error {
	for i := range t.Rows.columns {
		err := t.Rows.columns[i].words.Reserve(t.alloc, rows)
		if err != nil {
			return err
		}
	}
	return t.pending.Reserve(t.alloc, rows*t.hashed.width)
}

// Add copies some rows.
func (t *Table) Add(keys, columns []*columnar.Vector, rows []columnar.Row) error {
	words, err := t.encoder.encode(keys, rows, true)
	if err != nil {
		return err
	}
	room, err := t.pending.Extend(t.alloc, len(words))
	if err != nil {
		return err
	}
	copy(room, words)
	return t.Rows.Append(columns, rows)
}

// Seal builds the index.
func (t *Table) Seal() error {
	defer t.encoder.free()
	defer t.pending.Free()
	t.findBounds()
	rows := t.Rows.Len()
	if rows <= maxCoded {
		t.Rows.dictionary = &columnar.Dictionary{Size: rows}
	}
	var err error
	if rows > 0 && t.hashed.width == 1 && worthRanking(t.lows[0], t.highs[0], rows) {
		err = t.ranks.fill(t.alloc, t.lows[0], t.highs[0], t.pending.Items)
	} else {
		err = t.hashed.reserve(t.alloc, max(rows, 1))
	}
	if err != nil {
		return err
	}
	return t.link()
}

func (t *Table) findBounds() {
	width := t.hashed.width
	for word := range width {
		low, high := int64(math.MaxInt64), int64(math.MinInt64)
		for i := word; i < len(t.pending.Items); i += width {
			low, high = min(low, t.pending.Items[i]), max(high, t.pending.Items[i])
		}
		t.lows, t.highs = append(t.lows, low), append(t.highs, high)
	}
}

// link chains the rows of each key. It goes backwards, so that a chain is in the rows' order.
func (t *Table) link() error {
	rows, width := t.Rows.Len(), t.hashed.width
	first, err := t.first.Extend(t.alloc, rows)
	if err != nil {
		return err
	}
	next, err := t.next.Extend(t.alloc, rows)
	if err != nil {
		return err
	}
	for i := range first {
		first[i] = None
	}
	var ids [columnar.BatchSize]int32
	for end := rows; end > 0; end -= columnar.BatchSize {
		start := max(end-columnar.BatchSize, 0)
		t.number(t.pending.Items[start*width:], columnar.FirstRows(end-start), ids[:], true)
		for row := end - 1; row >= start; row-- {
			id := ids[row-start]
			next[row], first[id] = first[id], int32(row)
		}
	}
	if max(t.ranks.count, t.hashed.count) == rows {
		t.next.Free()
		t.inOrder = slices.IsSorted(first)
	}
	return nil
}

func (t *Table) number(words []int64, rows []columnar.Row, ids []int32, add bool) {
	if len(t.ranks.blocks.Items) > 0 {
		t.ranks.number(words, rows, ids)
	} else {
		t.hashed.number(words, rows, ids, add)
	}
}

// Next returns, for each row, the next with the same key or [None]. It is nil if no two rows share a key.
func (t *Table) Next() []int32 { return t.next.Items }

// Spans returns spans that hold every value of a column of the key.
func (t *Table) Spans(column int, of columnar.Type) []columnar.Span {
	p := t.encoder.parts[column]
	switch {
	case t.Rows.Len() == 0:
		return nil
	case p.wide || p.strings != nil || of.Kind.Layout() == columnar.InFloats:
		return []columnar.Span{columnar.Unbounded}
	}
	low, high := decimal.From(t.lows[p.at]), decimal.From(t.highs[p.at])
	return []columnar.Span{{Low: columnar.Value{Int: low}, High: columnar.Value{Int: high}}}
}

// Close gives all memory back. It never fails.
func (t *Table) Close() error {
	t.Rows.Free()
	t.encoder.eachSet((*stringSet).free)
	t.encoder.free()
	t.pending.Free()
	t.ranks.blocks.Free()
	t.hashed.free()
	t.first.Free()
	t.next.Free()
	return nil
}

// Finder looks keys up in a sealed table. It belongs to one goroutine.
type Finder struct {
	table   *Table
	encoder *encoder
}

// Finder returns a finder that must be freed.
func (t *Table) Finder(alloc Alloc) *Finder { return &Finder{t, newEncoder(alloc, t.encoder.shape)} }

func (f *Finder) ranksDirectly(key *columnar.Vector) bool {
	return f.table.ranks.count > 0 && key.Ints != nil && !key.Wide
}

// Sift drops rows whose only key has no match, where that is much cheaper than finding one. It may use room.
func (f *Finder) Sift(key *columnar.Vector, rows, room []columnar.Row) []columnar.Row {
	if !f.ranksDirectly(key) {
		return rows
	}
	return f.table.ranks.sift(key.Ints, rows, room)
}

// Find sets first[row] to the first held row with each row's key, or to [None].
func (f *Finder) Find(keys []*columnar.Vector, rows []columnar.Row, first []int32) error {
	if len(keys) == 1 && f.ranksDirectly(keys[0]) {
		f.table.ranks.numberAtRows(keys[0].Ints, rows, first)
	} else {
		words, err := f.encoder.encode(keys, rows, false)
		if err != nil {
			return err
		}
		f.table.number(words, rows, first, false)
	}
	if f.table.inOrder {
		return nil
	}
	heads := f.table.first.Items
	for _, row := range rows {
		// None stays None, without a branch.
		id := first[row]
		first[row] = heads[max(id, 0)] | id>>31
	}
	return nil
}

// Free gives the finder's own memory back.
func (f *Finder) Free() { f.encoder.free() }
