package aggregate

import (
	"math"
	"time"

	"github.com/tezling/tezling/internal/base/javalang"
	"github.com/tezling/tezling/internal/base/murmur"
	"github.com/tezling/tezling/internal/columnar"
	"github.com/tezling/tezling/internal/columnar/literal"
	"github.com/tezling/tezling/internal/sql/expr"
	"github.com/tezling/tezling/internal/sql/hashes"
	"github.com/tezling/tezling/internal/sql/hold"
)

// sketches is compute_bit_vector_hll, by which Hive's statistics count distinct values.
type sketches struct {
	cells[hashes.Sketch]
	setup   setup
	out     hold.Array[byte]
	hasRows bool
}

func newSketches(s setup) States {
	return &sketches{cells: cells[hashes.Sketch]{alloc: s.alloc}, setup: s}
}

// Reserve also checks partial results, since Add cannot report an error.
func (s *sketches) Reserve(groups int, v *columnar.Vector, rows []columnar.Row) error {
	s.hasRows = s.hasRows || len(rows) > 0
	for _, row := range rows {
		if s.setup.Merges && !v.IsNull(row) && v.Strings[row] != "" {
			if err := hashes.CheckSketch(columnar.Bytes(v.Strings[row])); err != nil {
				return err
			}
		}
	}
	err := s.out.Reserve(s.alloc, min(groups, columnar.BatchSize)*hashes.MaxSketchSize)
	if err != nil {
		return err
	}
	err = s.values.Reserve(s.alloc, groups-len(s.values.Items))
	if err != nil {
		return err
	}
	return s.seen.Pad(s.alloc, groups)
}

// upTo clears sketches only once their groups exist. Room is reserved for a group for each row, and a sketch is large.
func (s *sketches) upTo(groups int) []hashes.Sketch {
	_ = s.values.Pad(s.alloc, groups) // it has the room
	return s.values.Items
}

// Add first finds the rows that may change a sketch. That loop does not branch on what it loads, so its cache misses overlap.
func (s *sketches) Add(ids []int32, v *columnar.Vector, rows []columnar.Row) {
	var last int32
	for _, row := range rows {
		last = max(last, ids[row])
	}
	all := s.upTo(min(int(last)+1, len(s.seen.Items)))
	if s.setup.Merges {
		s.merge(ids, v, rows)
		return
	}
	var room [columnar.BatchSize]uint64
	sums := room[:len(rows)]
	sketchHashes(sums, v, rows)
	var groups [columnar.BatchSize]int32
	n := 0
	for i, row := range rows {
		sum, id := sums[i], ids[row]
		sums[n], groups[n] = sum, id
		n += columnar.OneIf(!all[id].Has(sum))
	}
	for i, sum := range sums[:n] {
		all[groups[i]].Add(sum)
	}
}

func (s *sketches) merge(ids []int32, v *columnar.Vector, rows []columnar.Row) {
	for _, row := range rows {
		if v.Strings[row] != "" {
			_ = s.values.Items[ids[row]].Merge(columnar.Bytes(v.Strings[row]))
			s.seen.Items[ids[row]] = true
		}
	}
}

func sketchHashes(sums []uint64, v *columnar.Vector, rows []columnar.Row) {
	if v.Strings != nil {
		for i, row := range rows {
			sums[i] = murmur.Sum64(columnar.Bytes(v.Strings[row]))
		}
		return
	}
	sketchWords(sums, v, rows)
	for i, word := range sums {
		sums[i] = murmur.Sum64Of(word)
	}
}

// sketchWords gives the long that Hive hashes for each value.
func sketchWords(words []uint64, v *columnar.Vector, rows []columnar.Row) {
	switch {
	case v.Floats != nil:
		for i, row := range rows {
			words[i] = javalang.DoubleBits(v.Floats[row])
		}
	case v.Type.Kind == columnar.Decimal:
		for i, row := range rows {
			words[i] = math.Float64bits(expr.DecimalToDouble(v.Int128(row), v.Type.Scale))
		}
	case v.Type.Kind == columnar.Timestamp:
		for i, row := range rows {
			days, clock := literal.SplitDays(v.Int128(row))
			words[i] = uint64(days*24*60*60 + int64(clock/time.Second))
		}
	default:
		for i, row := range rows {
			words[i] = uint64(v.Ints[row])
		}
	}
}

// Results gives a group of only NULLs an empty sketch. One of no rows has none: NULL, or in the row engine no bytes.
func (s *sketches) Results(first, n int, into *columnar.Vector) {
	out, all := s.out.Items[:0], s.upTo(first+n)
	for _, row := range columnar.FirstRows(n) {
		group, start := first+int(row), len(out)
		if s.seen.Items[group] || s.hasRows && !s.setup.Merges {
			out = all[group].Append(out)
		} else if s.setup.mode.Vectorized {
			into.SetNull(row)
		}
		into.Strings[row] = columnar.Borrow(out[start:])
	}
}

func (s *sketches) Free() {
	s.cells.Free()
	s.out.Free()
}
