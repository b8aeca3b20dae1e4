package serde

import (
	"encoding/binary"
	"math/bits"

	"github.com/tezling/tezling/internal/base/writable"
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
	cell                  packed.Cell
	probe                 []byte // a nested value is written here first, to learn its size
}

// NewRecords returns room for the records of a batch.
func NewRecords(store *columnar.Store) *Records {
	offsets := func() []int { return columnar.Slice[int](store) }
	return &Records{scratch: store.Scratch(), starts: offsets(), keyEnds: offsets(), ends: offsets()}
}

// At returns the i-th record of the last call of [Records.Write]. Its key ends in the tag.
func (r *Records) At(i int) (key, value []byte) {
	return r.bytes[r.starts[i]:r.keyEnds[i]], r.bytes[r.keyEnds[i]:r.ends[i]]
}

// All returns the first n of those records, as a buffer and the offsets of their parts.
func (r *Records) All(n int) (bytes []byte, starts, keyEnds, ends []int) {
	return r.bytes, r.starts[:n], r.keyEnds[:n], r.ends[:n]
}

// MarkRepeats says of each record whether it has the key of the one before it.
func (r *Records) MarkRepeats(repeats []bool) {
	var last []byte
	var lastWord uint64
	for i := range repeats {
		start, end := r.starts[i], r.keyEnds[i]
		key := r.bytes[start:end]
		// Neighbours in an order differ at their ends, so the last word decides for most.
		var word uint64
		if len(key) >= 8 {
			word = binary.LittleEndian.Uint64(key[len(key)-8:])
		} else {
			word = binary.LittleEndian.Uint64(r.bytes[start:]) & (1<<(8*uint(len(key))%64) - 1)
		}
		repeats[i] = word == lastWord && i > 0 && string(key) == string(last)
		last, lastWord = key, word
	}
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
			r.writePresence(values[i:min(i+8, len(values))], rows)
		}
		r.writeValues(v, rows)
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
	bytes, ends := r.bytes, r.ends[:n]
	for i, end := range ends {
		bytes[end] = b
		ends[i]++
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

// writePresence writes the byte that says which of up to eight columns are not NULL.
func (r *Records) writePresence(columns []*columnar.Vector, rows []columnar.Row) {
	bytes, ends := r.bytes, r.ends[:len(rows)]
	r.writeByte(1<<len(columns)-1, len(rows))
	for bit, v := range columns {
		if !v.HasNulls {
			continue
		}
		for i, row := range rows {
			bytes[ends[i]-1] ^= byte(columnar.OneIf(v.Nulls[row])) << (bit & 7)
		}
	}
}

// writeValues has a loop of its own for each common type.
func (r *Records) writeValues(v *columnar.Vector, rows []columnar.Row) {
	bytes, ends, ints := r.bytes, r.ends[:len(rows)], v.Ints
	switch kind := v.Type.Kind; {
	case kind == columnar.BigInt || kind == columnar.Int || kind == columnar.Date:
		excess := uint(32*columnar.OneIf(kind != columnar.BigInt)) % 64
		for i, row := range rows {
			if !v.IsNull(row) {
				ends[i] += writable.PutVInt(bytes[ends[i]:], ints[row]<<excess>>excess)
			}
		}
	case kind == columnar.Decimal && !v.Wide:
		for i, row := range rows {
			if !v.IsNull(row) {
				ends[i] += putDecimal(bytes[ends[i]:], ints[row], v.Type.Scale)
			}
		}
	case kind == columnar.String || kind == columnar.Varchar || kind == columnar.Char:
		for i, row := range rows {
			if !v.IsNull(row) {
				text := v.Strings[row]
				start := ends[i] + writable.PutVInt(bytes[ends[i]:], int64(len(text)))
				ends[i] = start + copy(bytes[start:], text)
			}
		}
	default:
		r.writeOtherValues(v, rows)
	}
}

func (r *Records) writeOtherValues(v *columnar.Vector, rows []columnar.Row) {
	for i, row := range rows {
		switch {
		case v.IsNull(row):
		case v.Type.Kind.IsNested():
			r.ends[i] = len(appendNestedValue(r.bytes[:r.ends[i]], v.Type, v.Strings[row], &r.cell))
		default:
			r.ends[i] = len(appendColumn(r.bytes[:r.ends[i]], v, row))
		}
	}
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
