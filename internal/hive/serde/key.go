package serde

import (
	"encoding/binary"
	"strings"

	"github.com/tezling/tezling/internal/base/javalang"
	"github.com/tezling/tezling/internal/columnar"
	"github.com/tezling/tezling/internal/columnar/convert"
	"github.com/tezling/tezling/internal/columnar/decimal"
	"github.com/tezling/tezling/internal/columnar/literal"
	"github.com/tezling/tezling/internal/columnar/packed"
)

// Order is how a column of a key sorts.
type Order struct{ Descending, NullsLast bool }

// Key is the layout of BinarySortableSerDe for some columns. It belongs to one goroutine.
type Key struct{ columns []keyColumn }

type keyColumn struct {
	columnar.Type
	null   byte // the marker of NULL, before it is inverted; a value's is the other of 0 and 1
	invert byte // 0xff if the column descends
	padded bool // it is a CHAR in Hive's row engine
	size   int  // of a value, or 0 if that varies

	// These are of a nested type.
	parts []keyColumn
	cell  *packed.Cell
	items []byte
}

var keySizes = map[columnar.Kind]int{
	columnar.Boolean: 1, columnar.TinyInt: 1, columnar.SmallInt: 2, columnar.Int: 4, columnar.BigInt: 8,
	columnar.Float: 4, columnar.Double: 8, columnar.Date: 4, columnar.Timestamp: 11,
	columnar.DayTime: 12, columnar.YearMonth: 4, columnar.Instant: 11,
}

// NewKey returns the layout of columns that each have a type and an order, as one of Hive's engines writes it.
func NewKey(types []columnar.Type, orders []Order, vectorized bool) Key {
	var k Key
	for i, t := range types {
		k.columns = append(k.columns, newKeyColumn(t, orders[i], vectorized))
	}
	return k
}

func newKeyColumn(t columnar.Type, order Order, vectorized bool) keyColumn {
	c := keyColumn{Type: t, size: keySizes[t.Kind], padded: t.Kind == columnar.Char && !vectorized}
	if order.Descending != order.NullsLast {
		c.null = 1
	}
	if order.Descending {
		c.invert = 0xff
	}
	for _, part := range t.Parts() {
		c.parts, c.cell = append(c.parts, newKeyColumn(part, order, vectorized)), new(packed.Cell)
	}
	return c
}

// First returns the layout of at most n of the first columns.
func (k Key) First(n int) Key { return Key{k.columns[:min(n, len(k.columns))]} }

// Append appends the key of one row.
func (k Key) Append(dst []byte, vectors []*columnar.Vector, row columnar.Row) []byte {
	for i := range k.columns {
		dst = k.columns[i].append(dst, vectors[i], row)
	}
	return dst
}

func (c *keyColumn) append(dst []byte, v *columnar.Vector, row columnar.Row) []byte {
	start := len(dst)
	if v.IsNull(row) {
		dst = append(dst, c.null)
	} else {
		dst = c.appendValue(append(dst, c.null^1), v, row)
	}
	if c.invert != 0 {
		invert(dst[start:])
	}
	return dst
}

func (c *keyColumn) isInteger() bool { return c.Kind.IsInteger() || c.Kind == columnar.Date }

func invert(b []byte) {
	for i := range b {
		b[i] = ^b[i]
	}
}

func (c *keyColumn) appendValue(dst []byte, v *columnar.Vector, row columnar.Row) []byte {
	switch c.Kind {
	case columnar.Boolean:
		return append(dst, byte(v.Ints[row])+1)
	case columnar.Float:
		return appendSortableFloat(dst, uint64(javalang.FloatBits(v.Floats[row])), c.size)
	case columnar.Double:
		return appendSortableFloat(dst, javalang.DoubleBits(v.Floats[row]), c.size)
	case columnar.String, columnar.Varchar, columnar.Char, columnar.Binary:
		if c.padded {
			return appendTerminated(dst, literal.Unpadded(v.Strings[row], c.Length))
		}
		return appendTerminated(dst, v.Strings[row])
	case columnar.Array, columnar.Map, columnar.Struct:
		return c.appendNestedKey(dst, v.Strings[row])
	case columnar.Decimal:
		return appendSortableDecimal(dst, v.Int128(row), c.Scale)
	case columnar.Timestamp, columnar.Instant:
		seconds, nanos := convert.SplitTimestamp(v.Int128(row))
		return binary.BigEndian.AppendUint32(appendSortableInt(dst, seconds, 7), uint32(nanos))
	case columnar.DayTime:
		seconds, nanos := splitInterval(v.Int128(row))
		return appendSortableInt(appendSortableInt(dst, seconds, 8), nanos, 4)
	}
	return appendSortableInt(dst, v.Ints[row], c.size)
}

func appendSortableInt(dst []byte, n int64, size int) []byte {
	// The number goes to the top of a word, whose unused bytes are then cut off.
	dst = binary.BigEndian.AppendUint64(dst, uint64(n)<<(64-8*size)^1<<63)
	return dst[:len(dst)-8+size]
}

func appendSortableFloat(dst []byte, bits uint64, size int) []byte {
	if sign := uint64(1) << (8*size - 1); bits&sign != 0 {
		bits ^= sign - 1
	}
	return appendSortableInt(dst, int64(bits), size)
}

func appendTerminated(dst []byte, text string) []byte {
	if strings.IndexByte(text, 0) < 0 && strings.IndexByte(text, 1) < 0 {
		return append(append(dst, text...), 0)
	}
	for _, b := range columnar.Bytes(text) {
		if b <= 1 {
			dst = append(dst, 1)
			b++
		}
		dst = append(dst, b)
	}
	return append(dst, 0)
}

func appendSortableDecimal(dst []byte, x decimal.Int128, scale int) []byte {
	x, scale = x.Trim(scale)
	var room [decimal.MaxPrecision + 1]byte
	digits := x.AppendDigits(room[:0])
	sign, exponent := x.Cmp(decimal.Int128{}), len(digits)-scale
	if sign <= 0 {
		exponent = -exponent
	}
	dst = appendSortableInt(append(dst, byte(sign+1)), int64(exponent), 4)
	start := len(dst)
	dst = append(append(dst, digits...), 0)
	if sign < 0 {
		invert(dst[start:])
	}
	return dst
}
