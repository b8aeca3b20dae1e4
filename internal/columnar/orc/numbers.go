package orc

import (
	"encoding/binary"
	"math"

	"github.com/tezling/tezling/internal/columnar"
	"github.com/tezling/tezling/internal/columnar/convert"
)

type booleans struct {
	bitRuns
	isFalse [columnar.BatchSize]bool
}

func (d *booleans) open(from *source, l *layout) ([]*stream, error) {
	d.bitRuns.open(from, l.streams[dataStream])
	return []*stream{&d.bytes.stream}, nil
}

func (*booleans) positionCount(bare int) int { return bare + 2 }

func (d *booleans) skip(values int64) error {
	_, err := d.bitRuns.skip(values)
	return err
}

func (d *booleans) read(b batch) error {
	_, err := d.readClear(d.isFalse[:b.values])
	for i, isFalse := range d.isFalse[:b.values] {
		value := int64(1)
		if isFalse {
			value = 0
		}
		b.Ints[i] = value
	}
	spread(b.Ints, b)
	return err
}

type tinyInts struct{ byteRuns }

func (d *tinyInts) open(from *source, l *layout) ([]*stream, error) {
	d.byteRuns.open(from, l.streams[dataStream])
	return []*stream{&d.stream}, nil
}

func (*tinyInts) positionCount(bare int) int { return bare + 1 }

func (d *tinyInts) read(b batch) error {
	for dst := b.Ints[:b.values]; len(dst) > 0; {
		part, err := d.next(int64(len(dst)))
		if err != nil {
			return err
		}
		for i, value := range part {
			dst[i] = int64(int8(value))
		}
		dst = dst[len(part):]
	}
	spread(b.Ints, b)
	return nil
}

// integers reads the wider integers, and dates.
type integers struct {
	intRuns
	narrow bool // the table's type is smaller than the file's
	hybrid bool // they are days that must change calendars
}

func (d *integers) open(from *source, l *layout) ([]*stream, error) {
	d.intRuns.open(from, l.streams[dataStream], true, l.version2())
	return []*stream{&d.stream}, nil
}

func (*integers) positionCount(bare int) int { return bare + 1 }

func (d *integers) read(b batch) error {
	if err := d.intRuns.read(b.Ints[:b.values]); err != nil {
		return err
	}
	if d.hybrid {
		for i, day := range b.Ints[:b.values] {
			if day < convert.FirstGregorianDay {
				b.Ints[i] = convert.ProlepticDay(day)
			}
		}
	}
	spreadWanted(b.Ints, b)
	if d.narrow {
		convert.NarrowIntegers(b.Vector, b.wanted)
	}
	return nil
}

type floats struct {
	stream
	width int // in bytes
}

func (d *floats) open(from *source, l *layout) ([]*stream, error) {
	d.stream.open(from, l.streams[dataStream])
	return []*stream{&d.stream}, nil
}

func (*floats) positionCount(bare int) int { return bare }

func (d *floats) skip(values int64) error { return d.discard(values * int64(d.width)) }

func (d *floats) read(b batch) error {
	for dst := b.Floats[:b.values]; len(dst) > 0; {
		if err := d.need(d.width); err != nil {
			return err
		}
		part, data := dst[:min(len(dst), len(d.data)/d.width)], d.data
		if d.width == 4 {
			for i := range part {
				part[i] = float64(math.Float32frombits(binary.LittleEndian.Uint32(data[4*i : 4*i+4])))
			}
		} else {
			for i := range part {
				part[i] = math.Float64frombits(binary.LittleEndian.Uint64(data[8*i : 8*i+8]))
			}
		}
		dst, d.data = dst[len(part):], data[len(part)*d.width:]
	}
	spread(b.Floats, b)
	if d.width == 8 && b.Type.Kind == columnar.Float {
		convert.NarrowFloats(b.Vector, b.wanted)
	}
	return nil
}
