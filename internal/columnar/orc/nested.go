package orc

import (
	"math"

	"github.com/tezling/tezling/internal/columnar"
	"github.com/tezling/tezling/internal/columnar/packed"
)

// nested reads arrays, maps and structs. Each part is a column of its own, whose rows are the
// elements, or the structs that are not NULL.
type nested struct {
	counted bool // an array or a map has lengths
	lengths intRuns
	counts  []int64
	parts   []part
	builder *packed.Builder
}

// part yields the items of a column one by one.
type part struct {
	*column  // nil for a field that the file lacks
	pending  int64
	at, size int
}

func (s *scanner) newNested(stored *Column, as columnar.Type, r Request) *nested {
	d := &nested{counted: as.Kind != columnar.Struct, counts: columnar.Slice[int64](s.store), builder: packed.NewBuilder(s.store)}
	for i, t := range as.Parts() {
		var p part
		if inner := stored.part(as, i); inner != nil {
			p.column = s.newColumn(inner, t, r)
			p.vector, p.inNested = s.store.Vector(t), true
		}
		d.parts = append(d.parts, p)
	}
	return d
}

func (d *nested) open(from *source, l *layout) ([]*stream, error) {
	if !d.counted {
		return nil, nil
	}
	d.lengths.open(from, l.streams[lengthStream], false, l.version2())
	return []*stream{&d.lengths.stream}, nil
}

// positionCount fits no index, so that the column skips and never seeks. Its parts would need their own.
func (*nested) positionCount(int) int { return math.MinInt32 }

func (*nested) seek(*positions) error { return nil }

// readCounts returns the number of elements of each of n values, and their sum.
func (d *nested) readCounts(n int) (counts []int64, sum int64, err error) {
	counts = d.counts[:n]
	if d.counted {
		err = d.lengths.read(counts)
	}
	for i := 0; i < n && err == nil; i++ {
		if !d.counted {
			counts[i] = 1
		}
		if counts[i] < 0 || counts[i] > packed.MaxSize {
			err = damaged("an array or a map is said to have %d elements", counts[i])
		}
		sum += counts[i]
	}
	return counts, sum, err
}

func (d *nested) skip(values int64) error {
	for ; values > 0; values -= columnar.BatchSize {
		_, sum, err := d.readCounts(int(min(values, columnar.BatchSize)))
		for _, p := range d.parts {
			if err == nil && p.column != nil {
				err = p.skipTo(p.row + sum)
			}
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (d *nested) read(b batch) error {
	counts, sum, err := d.readCounts(b.values)
	for i := range d.parts {
		d.parts[i].pending = sum
	}
	d.builder.Reset()
	for value := 0; value < len(counts) && err == nil; value++ {
		for left := counts[value]; left > 0 && err == nil; left-- {
			err = d.appendElement()
		}
		if err == nil {
			err = d.builder.Keep(b.Vector, columnar.Row(value))
		}
	}
	spread(b.Strings, b)
	return err
}

func (d *nested) appendElement() error {
	for i := range d.parts {
		p := &d.parts[i]
		if p.column == nil {
			d.builder.Items = packed.Null.Append(d.builder.Items)
			continue
		}
		if p.at == p.size {
			p.at, p.size = 0, int(min(p.pending, columnar.BatchSize))
			p.pending -= int64(p.size)
			p.vector.Reset()
			if err := p.read(p.size, columnar.FirstRows(p.size)); err != nil {
				return err
			}
		}
		d.builder.Items = packed.Append(d.builder.Items, p.vector, columnar.Row(p.at))
		p.at++
	}
	return d.builder.Check()
}
