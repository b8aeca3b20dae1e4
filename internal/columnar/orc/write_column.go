package orc

import (
	"encoding/binary"
	"math"
	"slices"

	"github.com/tezling/tezling/internal/columnar"
	"github.com/tezling/tezling/internal/columnar/convert"
	"github.com/tezling/tezling/internal/columnar/decimal"
	"github.com/tezling/tezling/internal/columnar/literal"
	"github.com/tezling/tezling/internal/columnar/packed"
	"github.com/tezling/tezling/internal/wire/pb/orcpb"
)

// node is what all files of a [Format] share of a column.
type node struct {
	columnar.Type
	id       int
	parts    []*node
	hasBloom bool
	present  []columnar.Row
	items    *columnar.Vector // of a part of a nested column
	changed  *columnar.Vector // the values as they are stored, if that differs
}

// numbered is a stream with its kind.
type numbered struct {
	kind uint32
	encoder
}

// columnWriter writes one column of one file.
type columnWriter struct {
	*node
	format *Format
	parts  []*columnWriter

	present bitEncoder
	// A column uses those of these that its type needs.
	bits         bitEncoder
	bytes        outStream
	ints, second intEncoder
	strings      stringEncoder

	group, stripe, file tally
	start               [2][]uint64 // of the row group, in the stream of NULLs and in the others
	index               []indexEntry
	blooms              []*orcpb.BloomFilter
	bloom               *orcpb.BloomFilter
}

type indexEntry struct {
	start      [2][]uint64
	statistics []byte
}

func (f *Format) newColumnWriter(n *node) *columnWriter {
	c := &columnWriter{node: n, format: f, group: newTally(), stripe: newTally(), file: newTally()}
	for _, stream := range []*outStream{
		&c.present.outStream, &c.bits.outStream, &c.bytes, &c.ints.outStream, &c.second.outStream,
		&c.strings.bytes, &c.strings.lengths.outStream, &c.strings.codes.outStream,
	} {
		stream.packer = &f.packer
	}
	c.ints.signed, c.second.signed = !n.Kind.IsNested(), n.Kind == columnar.Decimal
	c.strings.direct = n.Kind == columnar.Binary
	for _, part := range n.parts {
		c.parts = append(c.parts, f.newColumnWriter(part))
	}
	return c
}

// streams returns those of the values that the index points into, in its order.
func (c *columnWriter) streams() []numbered {
	switch c.Kind {
	case columnar.Struct:
		return nil
	case columnar.Array, columnar.Map:
		return []numbered{{lengthStream, &c.ints}}
	case columnar.Boolean:
		return []numbered{{dataStream, &c.bits}}
	case columnar.TinyInt:
		return []numbered{{dataStream, &c.bits.byteEncoder}}
	case columnar.Float, columnar.Double:
		return []numbered{{dataStream, &c.bytes}}
	case columnar.Decimal:
		return []numbered{{dataStream, &c.bytes}, {secondaryStream, &c.second}}
	case columnar.Timestamp:
		return []numbered{{dataStream, &c.ints}, {secondaryStream, &c.second}}
	case columnar.String, columnar.Varchar, columnar.Char, columnar.Binary:
		return c.strings.streams()
	}
	return []numbered{{dataStream, &c.ints}}
}

// addStructs counts rows of a struct whose fields are written one by one.
func (c *columnWriter) addStructs(n int, areNull bool) {
	if !areNull {
		c.present.addOnes(n)
		c.group.values += int64(n)
		return
	}
	c.group.hasNull = true
	for range n {
		c.present.addBit(false)
	}
}

func (c *columnWriter) write(v *columnar.Vector, all []columnar.Row) error {
	rows := v.Present(c.node.present, all)
	if len(rows) == len(all) {
		c.present.addOnes(len(all))
	} else {
		c.group.hasNull = true
		for _, row := range all {
			c.present.addBit(!v.Nulls[row])
		}
	}
	c.group.values += int64(len(rows))
	if c.Kind.IsNested() {
		return c.writeNested(v, rows)
	}
	v, err := c.asStored(v, rows)
	if err != nil {
		return err
	}
	if v.Strings == nil {
		c.group.Include(v, rows)
	}
	if c.hasBloom {
		addToBloom(c.groupBloom(), v, rows)
	}
	c.writeValues(v, rows)
	return nil
}

// asStored gives the values as readers will find them. It pads a CHAR, and brings a day to the file's calendar.
func (c *columnWriter) asStored(v *columnar.Vector, rows []columnar.Row) (_ *columnar.Vector, err error) {
	switch {
	case c.Kind == columnar.Char:
		f := c.format
		f.padded.Reset()
		for i := 0; i < len(rows) && err == nil; i++ {
			f.text = literal.Append(f.text[:0], v, rows[i])
			c.changed.Strings[rows[i]], err = f.padded.Copy(columnar.Borrow(f.text))
		}
		return c.changed, err
	case c.changed != nil && !c.format.Proleptic:
		v = convert.ToHybrid(v, rows, c.changed)
	}
	if c.Kind == columnar.Timestamp {
		v = c.skipLastSecond(v, rows)
	}
	return v, nil
}

// skipLastSecond moves the times that the format cannot tell from those of 1970's first second, as Java's writer does.
func (c *columnWriter) skipLastSecond(v *columnar.Vector, rows []columnar.Row) *columnar.Vector {
	isLost := func(row columnar.Row) bool {
		x := v.Int128(row)
		return x.IsInt64() && -999e6 <= int64(x.Lo) && int64(x.Lo) < 0
	}
	if !slices.ContainsFunc(rows, isLost) {
		return v
	}
	if v != c.changed {
		c.changed.Reset()
	}
	for _, row := range rows {
		x := v.Int128(row)
		if isLost(row) {
			x = decimal.From(int64(x.Lo) + 1e9)
		}
		c.changed.SetInt128(row, x)
	}
	return c.changed
}

func (c *columnWriter) writeValues(v *columnar.Vector, rows []columnar.Row) {
	switch c.Kind {
	case columnar.Boolean:
		for _, row := range rows {
			c.bits.addBit(v.Ints[row] != 0)
			c.group.sum += v.Ints[row]
		}
	case columnar.TinyInt:
		for _, row := range rows {
			c.bits.add(byte(v.Ints[row]))
		}
	case columnar.Float, columnar.Double:
		c.writeFloats(v, rows)
	case columnar.Decimal:
		c.writeDecimals(v, rows)
	case columnar.Timestamp:
		for _, row := range rows {
			c.addTimestamp(convert.SplitTimestamp(v.Int128(row)))
		}
	case columnar.String, columnar.Varchar, columnar.Char, columnar.Binary:
		c.writeStrings(v, rows)
	default:
		c.ints.addRows(v.Ints, rows)
	}
	c.bytes.packFull()
}

func (c *columnWriter) writeStrings(v *columnar.Vector, rows []columnar.Row) {
	size := 0
	for _, row := range rows {
		size += len(v.Strings[row])
	}
	c.group.sum += int64(size)
	fresh := c.strings.add(v.Strings, rows, c.node.present)
	if c.Kind != columnar.Binary {
		c.group.Include(v, fresh)
	}
}

func (c *columnWriter) writeFloats(v *columnar.Vector, rows []columnar.Row) {
	for _, row := range rows {
		x := v.Floats[row]
		c.group.floatSum += x
		if c.Kind == columnar.Float {
			c.bytes.pending = binary.LittleEndian.AppendUint32(c.bytes.pending, math.Float32bits(float32(x)))
		} else {
			c.bytes.pending = binary.LittleEndian.AppendUint64(c.bytes.pending, math.Float64bits(x))
		}
	}
}

func (c *columnWriter) writeDecimals(v *columnar.Vector, rows []columnar.Row) {
	digits := c.bytes.pending
	for _, row := range rows {
		if v.Wide {
			digits = appendWideVarint(digits, v.Int128(row))
		} else {
			digits = binary.AppendVarint(digits, v.Ints[row])
		}
	}
	c.bytes.pending = digits
	c.second.addRepeats(int64(c.Scale), len(rows))
}

func appendWideVarint(dst []byte, x decimal.Int128) []byte {
	sign := uint64(x.Hi >> 63)
	high, low := (uint64(x.Hi)<<1|x.Lo>>63)^sign, x.Lo<<1^sign
	for high != 0 {
		dst = append(dst, byte(low)|0x80)
		high, low = high>>7, high<<57|low>>7
	}
	return binary.AppendUvarint(dst, low)
}

// addTimestamp rounds a time before 1970 up if it has milliseconds, as readers expect. It cuts zeros off the fraction.
func (c *columnWriter) addTimestamp(seconds, nanos int64) {
	if seconds < 0 && nanos >= 1e6 {
		seconds++
	}
	c.ints.add(seconds - year2015)
	zeros := int64(0)
	if nanos != 0 && nanos%100 == 0 {
		for nanos, zeros = nanos/100, 1; nanos%10 == 0 && zeros < 7; zeros++ {
			nanos /= 10
		}
	}
	c.second.add(nanos<<3 | zeros)
}

func (c *columnWriter) writeNested(v *columnar.Vector, rows []columnar.Row) error {
	filled := 0
	writeParts := func() error {
		for _, part := range c.parts {
			err := part.write(part.items, columnar.FirstRows(filled))
			part.items.Reset()
			if err != nil {
				return err
			}
		}
		filled = 0
		return nil
	}
	for _, row := range rows {
		items, count := v.Strings[row], int64(0)
		for ; items != "" || c.Kind == columnar.Struct && count == 0; count++ {
			for _, part := range c.parts {
				var item packed.Item
				item, items = packed.Next(items)
				item.Store(part.items, columnar.Row(filled))
			}
			filled++
			if filled == columnar.BatchSize {
				if err := writeParts(); err != nil {
					return err
				}
			}
		}
		if c.Kind != columnar.Struct {
			c.ints.add(count)
		}
	}
	return writeParts()
}

func (c *columnWriter) groupBloom() *orcpb.BloomFilter {
	if c.bloom == nil {
		size, perValue := bloomShape(c.format.Stride, c.format.FalsePositives)
		c.bloom = &orcpb.BloomFilter{HashFunctions: &perValue, Bits: make([]byte, size)}
	}
	return c.bloom
}

func (c *columnWriter) endGroup() {
	c.strings.endGroup(c.format.MostDifferent)
	next := [2][]uint64{c.present.appendPosition(nil)}
	for _, stream := range c.streams() {
		next[1] = stream.appendPosition(next[1])
	}
	if len(c.index) == 0 {
		c.start = [2][]uint64{make([]uint64, len(next[0])), make([]uint64, len(next[1]))}
	}
	c.index = append(c.index, indexEntry{c.start, c.statistics(&c.group)})
	c.stripe.add(&c.group)
	c.start, c.group = next, newTally()
	if c.hasBloom {
		c.blooms, c.bloom = append(c.blooms, c.groupBloom()), nil
	}
}

func (c *columnWriter) held() int {
	const entryBytes = 160
	size := c.present.held() + c.bits.held() + c.bytes.held() + c.ints.held() + c.second.held() + c.strings.held() + entryBytes*len(c.index)
	if len(c.blooms) > 0 {
		size += (len(c.blooms) + 1) * len(c.blooms[0].Bits)
	}
	return size
}
