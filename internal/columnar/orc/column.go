package orc

import (
	"encoding/binary"
	"slices"
	"unsafe"

	"github.com/tezling/tezling/internal/columnar"
	"github.com/tezling/tezling/internal/wire/pb/orcpb"
)

// A decoder reads the values of one type of column, which leave NULLs out.
type decoder interface {
	// open turns to a stripe without reading anything, and returns the streams that it will read.
	open(from *source, l *layout) ([]*stream, error)
	// positionCount returns how many numbers seek takes, given how many a bare stream does.
	positionCount(bare int) int
	seek(p *positions) error
	skip(values int64) error
	read(b batch) error
}

// column reads one field, stripe by stripe.
type column struct {
	*Column
	as       columnar.Type
	decoder  decoder
	vector   *columnar.Vector
	inNested bool

	layout  layout
	present bitRuns
	row     int64 // of the stripe: the first that is not consumed

	index     []*orcpb.RowIndexEntry // nil if the stripe has none that can be used
	indexRead bool
	positions positions // here, so that a seek allocates nothing
}

func (c *column) hasNulls() bool { return c.layout.streams[presentStream].size() > 0 }

func (c *column) open(from *source) ([]*stream, error) {
	c.row, c.index, c.indexRead = 0, nil, false
	c.present.open(from, c.layout.streams[presentStream])
	streams, err := c.decoder.open(from, &c.layout)
	return append(streams, &c.present.bytes.stream), err
}

// seek moves to the start of a row group, unless the index does not say how.
func (c *column) seek(group, stride int64) error {
	bare := c.present.bytes.positionCount()
	count := c.decoder.positionCount(bare)
	if c.hasNulls() {
		count += bare + 2
	}
	if c.index == nil || len(c.index[group].Positions) != count {
		return nil
	}
	p := &c.positions
	*p = c.index[group].Positions
	if c.hasNulls() {
		if err := c.present.seek(p); err != nil {
			return err
		}
	}
	c.row = group * stride
	return c.decoder.seek(p)
}

// skipTo consumes the rows before one.
func (c *column) skipTo(row int64) (err error) {
	values := row - c.row
	c.row = row
	if c.hasNulls() {
		values, err = c.present.skip(values)
	}
	if err != nil || values == 0 {
		return err
	}
	return c.decoder.skip(values)
}

// read consumes size rows.
func (c *column) read(size int, wanted []columnar.Row) (err error) {
	b := batch{Vector: c.vector, size: size, values: size, wanted: wanted}
	c.row += int64(size)
	if c.hasNulls() {
		b.values, err = c.present.readClear(b.Nulls[:size])
		b.HasNulls = b.values < size
	}
	if err != nil || b.values == 0 {
		return err
	}
	return c.decoder.read(b)
}

// spread moves the values at the start of a slice to the rows of a batch that are not NULL.
func spread[T any](values []T, b batch) {
	from := b.values - 1
	for row := b.size - 1; row > from && from >= 0; row-- {
		values[row] = values[from]
		step := 1
		if b.Nulls[row] {
			step = 0
		}
		from -= step
	}
}

// spreadWanted is [spread] for the wanted rows alone, which is quicker if they are few.
func spreadWanted(values []int64, b batch) {
	if b.values == b.size || 3*len(b.wanted) > b.size {
		spread(values, b)
		return
	}
	// A word holds the flags of eight rows, and its product with ones has their sum in the top byte.
	const ones = 0x0101010101010101
	flags := unsafe.Slice((*byte)(unsafe.Pointer(&b.Nulls[0])), len(b.Nulls))
	var before [columnar.BatchSize / 8]uint16
	for i := range (b.size - 1) / 8 {
		before[i+1] = before[i] + uint16(binary.LittleEndian.Uint64(flags[8*i:])*ones>>56)
	}
	for _, row := range slices.Backward(b.wanted) {
		earlier := binary.LittleEndian.Uint64(flags[row&^7:]) & (1<<(8*(row%8)) - 1)
		values[row] = values[row-before[row/8]-uint16(earlier*ones>>56)]
	}
}

// batch is one column's part of a batch, while it is being read.
type batch struct {
	*columnar.Vector // its NULLs are set
	size             int
	values           int            // how many of the rows are not NULL in the file
	wanted           []columnar.Row // the rows that must be filled
}
