package serde

import (
	"encoding/binary"
	"math/bits"

	"github.com/tezling/tezling/internal/columnar"
	"github.com/tezling/tezling/internal/columnar/packed"
)

const (
	// recordsBytes ends a batch of long records early.
	recordsBytes = 256 << 10
	// overrun is how far a number's store may reach beyond its bytes.
	overrun = 8
	// The most bytes of a column that is no string: in a key with its marker, and in a value.
	maxKeyDecimal, maxKeyOther, maxValueWide, maxValueOther = 46, 13, 19, 9
)

// Records writes the keys and values of many rows. It goes a column at a time, so that the choice
// by type is made once. Each record has a place that is large enough for any value.
type Records struct {
	scratch               *columnar.Scratch
	bytes                 []byte
	starts, keyEnds, ends []int // by position in the rows
	presence              []int
	cell                  packed.Cell
	probe                 []byte // a nested value is written here first, to learn its size
}

// NewRecords returns room for the records of a batch.
func NewRecords(store *columnar.Store) *Records {
	offsets := func() []int { return columnar.Slice[int](store) }
	return &Records{scratch: store.Scratch(), starts: offsets(), keyEnds: offsets(), ends: offsets(), presence: offsets()}
}

// At returns the i-th record of the last call of [Records.Write]. Its key ends in the tag.
func (r *Records) At(i int) (key, value []byte) {
	return r.bytes[r.starts[i]:r.keyEnds[i]], r.bytes[r.keyEnds[i]:r.ends[i]]
}

// Write makes the records of the first n of some rows. N is less than all of them if they are long.
func (r *Records) Write(layout Key, tag []byte, keys, values []*columnar.Vector, rows []columnar.Row) (n int, err error) {
	n, size := r.place(layout, len(tag), keys, values, rows)
	rows = rows[:n]
	r.scratch.Reset()
	r.bytes, err = r.scratch.Take(size)
	if err != nil {
		return 0, err
	}
	for i := range layout.columns {
		r.writeKeys(&layout.columns[i], keys[i], rows)
	}
	for _, b := range tag {
		r.writeByte(b, n)
	}
	copy(r.keyEnds, r.ends[:n])
	for i, v := range values {
		if i%8 == 0 {
			copy(r.presence, r.ends[:n])
			r.writeByte(0, n)
		}
		r.writeValues(1<<(i%8), v, rows)
	}
	return n, nil
}

// place sets where the records start, and returns how many there are and their room.
func (r *Records) place(layout Key, tag int, keys, values []*columnar.Vector, rows []columnar.Row) (n, size int) {
	fixed, texts := tag+overrun+len(values)/8+1, r.ends[:len(rows)]
	clear(texts)
	for i, v := range keys {
		fixed += maxKeyOther
		if v.Type.Kind == columnar.Decimal {
			fixed += maxKeyDecimal - maxKeyOther
		}
		if v.Type.Kind.IsNested() {
			r.addSizes(texts, v, rows, layout.columns[i].appendNestedKey)
		} else {
			addLengths(texts, 2, v, rows) // every byte may need an escape
		}
	}
	for _, v := range values {
		fixed += maxValueOther
		if v.High != nil {
			fixed += maxValueWide - maxValueOther
		}
		if v.Type.Kind.IsNested() {
			r.addSizes(texts, v, rows, func(dst []byte, items string) []byte { return appendNestedValue(dst, v.Type, items, &r.cell) })
		} else {
			addLengths(texts, 1, v, rows)
		}
	}
	for ; n < len(rows) && size < recordsBytes; n++ {
		room := fixed + texts[n]
		r.starts[n], r.ends[n] = size, size
		size += room
	}
	return n, size
}

func (r *Records) addSizes(sums []int, v *columnar.Vector, rows []columnar.Row, write func(dst []byte, items string) []byte) {
	for i, row := range rows {
		if !v.IsNull(row) {
			r.probe = write(r.probe[:0], v.Strings[row])
			// Writing a number may reach beyond its bytes.
			sums[i] += len(r.probe) + maxKeyDecimal
		}
	}
}

func addLengths(sums []int, times int, v *columnar.Vector, rows []columnar.Row) {
	if v.Strings == nil {
		return
	}
	for i, row := range rows {
		if !v.IsNull(row) {
			sums[i] += times * len(v.Strings[row])
		}
	}
}

func (r *Records) writeByte(b byte, n int) {
	for i, end := range r.ends[:n] {
		r.bytes[end] = b
		r.ends[i]++
	}
}

func (r *Records) writeKeys(c *keyColumn, v *columnar.Vector, rows []columnar.Row) {
	bytes, ends := r.bytes, r.ends[:len(rows)]
	if !c.isInteger() || v.HasNulls {
		for i, row := range rows {
			ends[i] = len(c.append(bytes[:ends[i]], v, row))
		}
		return
	}
	marker, shift, flip := c.null^1^c.invert, uint(64-8*c.size)%64, uint64(int8(c.invert))^1<<63
	for i, row := range rows {
		out := bytes[ends[i]:][:9]
		out[0] = marker
		binary.BigEndian.PutUint64(out[1:], uint64(v.Ints[row])<<shift^flip)
		ends[i] += 1 + c.size
	}
}

func (r *Records) writeValues(bit byte, v *columnar.Vector, rows []columnar.Row) {
	bytes, ends, presence := r.bytes, r.ends[:len(rows)], r.presence[:len(rows)]
	kind := v.Type.Kind
	for i, row := range rows {
		if v.IsNull(row) {
			continue
		}
		bytes[presence[i]] |= bit
		switch {
		case kind == columnar.BigInt:
			ends[i] += putVInt(bytes[ends[i]:], v.Ints[row])
		case kind == columnar.Int || kind == columnar.Date:
			ends[i] += putVInt(bytes[ends[i]:], int64(int32(v.Ints[row])))
		case kind == columnar.Decimal && !v.Wide:
			ends[i] += putDecimal(bytes[ends[i]:], v.Ints[row], v.Type.Scale)
		case kind == columnar.String || kind == columnar.Varchar || kind == columnar.Char:
			start := ends[i] + putVInt(bytes[ends[i]:], int64(len(v.Strings[row])))
			ends[i] = start + copy(bytes[start:], v.Strings[row])
		case kind.IsNested():
			ends[i] = len(appendNestedValue(bytes[:ends[i]], v.Type, v.Strings[row], &r.cell))
		default:
			ends[i] = len(appendColumn(bytes[:ends[i]], v, row))
		}
	}
}

// putVInt stores a whole word, of which only the returned number of bytes count.
func putVInt(out []byte, n int64) int {
	if uint64(n+112) < 240 {
		out[0] = byte(n)
		return 1
	}
	sign := n >> 63
	size := (bits.Len64(uint64(n^sign)) + 7) / 8
	out[0] = byte(-112 - size + int(sign)*8)
	binary.BigEndian.PutUint64(out[1:], uint64(n^sign)<<(uint(64-8*size)%64))
	return 1 + size
}

func putDecimal(out []byte, digits int64, scale int) int {
	for scale > 0 && digits%10 == 0 {
		digits, scale = digits/10, scale-1
	}
	size := 1 + bits.Len64(uint64(digits^digits>>63))/8
	out[0], out[1] = byte(scale), byte(size)
	binary.BigEndian.PutUint64(out[2:], uint64(digits)<<(uint(64-8*size)%64))
	return 2 + size
}
