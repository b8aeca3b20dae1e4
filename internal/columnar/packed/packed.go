// Package packed holds an array, a map or a struct as one string. So operators join, group and
// spill nested values as they do text, and only functions, readers and writers look inside.
//
// The string is a list of items, with nothing around it:
//
//	item   = 0x00                   NULL
//	       | uvarint(length+1) body
//	body   = the shortest two's complement, for a type that is held in integers
//	       | 8 bytes, for a float
//	       | a string's bytes, or the items of a nested value
//
// Equal values have equal bytes. The format never leaves the process, so it is read without checks.
package packed

import (
	"encoding/binary"
	"iter"
	"math"
	"math/bits"
	"strings"

	"github.com/tezling/tezling/internal/base/javalang"
	"github.com/tezling/tezling/internal/columnar"
	"github.com/tezling/tezling/internal/columnar/decimal"
)

// Item is an element, a key, a map's value or a field.
type Item struct {
	Null bool
	Body string
}

// Null is the item of any type that is NULL.
var Null = Item{Null: true}

// Next returns the first item and the others. Past the last, all items are NULL.
func Next(items string) (first Item, rest string) {
	if items == "" {
		return Null, ""
	}
	length, size := uint64(items[0]), 1
	if length >= 0x80 {
		length, size = binary.Uvarint(columnar.Bytes(items))
	}
	if length == 0 {
		return Null, items[1:]
	}
	end := size + int(length) - 1
	return Item{Body: items[size:end]}, items[end:]
}

// All yields the items with their positions.
func All(items string) iter.Seq2[int, Item] {
	return func(yield func(int, Item) bool) {
		for i := 0; items != ""; i++ {
			var item Item
			item, items = Next(items)
			if !yield(i, item) {
				return
			}
		}
	}
}

// Count returns the number of items, which for a map is twice its size.
func Count(items string) (n int) {
	for ; items != ""; n++ {
		_, items = Next(items)
	}
	return n
}

// AllNull reports whether no item has a value.
func AllNull(items string) bool { return strings.Trim(items, "\x00") == "" }

// Skip drops the first n items.
func Skip(items string, n int) string {
	for ; n > 0 && items != ""; n-- {
		_, items = Next(items)
	}
	return items
}

// At returns the item at a position, or NULL if there is none.
func At(items string, position int) Item {
	if position < 0 {
		return Null
	}
	item, _ := Next(Skip(items, position))
	return item
}

// Find returns a map's value for a key.
func Find(entries string, key Item) (value Item, found bool) {
	for entries != "" {
		var candidate Item
		candidate, entries = Next(entries)
		value, entries = Next(entries)
		if candidate == key {
			return value, true
		}
	}
	return Null, false
}

// Int128 returns an item of a type that is held in integers.
func (i Item) Int128() decimal.Int128 {
	if len(i.Body) <= 8 {
		return decimal.From(i.Int())
	}
	x, _ := decimal.FromBytes(columnar.Bytes(i.Body))
	return x
}

// Int is [Item.Int128] for a value that fits 64 bits. It is 0 for NULL.
func (i Item) Int() (n int64) {
	if i.Body != "" && i.Body[0] >= 0x80 {
		n = -1
	}
	for k := range len(i.Body) {
		n = n<<8 | int64(i.Body[k])
	}
	return n
}

// Float returns a FLOAT or a DOUBLE. It is 0 for NULL.
func (i Item) Float() float64 {
	if i.Null {
		return 0
	}
	return math.Float64frombits(binary.LittleEndian.Uint64(columnar.Bytes(i.Body)))
}

// Store sets a row of a vector of the item's type. It does not copy a string's bytes.
func (i Item) Store(v *columnar.Vector, row columnar.Row) {
	switch {
	case i.Null:
		v.SetNull(row)
	case v.Strings != nil:
		v.Strings[row] = i.Body
	case v.Floats != nil:
		v.Floats[row] = i.Float()
	default:
		v.SetInt128(row, i.Int128())
	}
}

// Append appends the item.
func (i Item) Append(dst []byte) []byte {
	if i.Null {
		return append(dst, 0)
	}
	return AppendString(dst, i.Body)
}

// AppendString appends a text, a binary or a nested value.
func AppendString(dst []byte, body string) []byte {
	return append(binary.AppendUvarint(dst, uint64(len(body))+1), body...)
}

// AppendInt appends a value of a type that is held in integers.
func AppendInt(dst []byte, n int64) []byte {
	size := bits.Len64(uint64(n^n>>63))/8 + 1
	dst = binary.BigEndian.AppendUint64(append(dst, byte(size+1)), uint64(n)<<(64-8*size))
	return dst[:len(dst)-8+size]
}

// AppendInt128 is [AppendInt] for a value that may need more than 64 bits.
func AppendInt128(dst []byte, x decimal.Int128) []byte {
	if x.IsInt64() {
		return AppendInt(dst, int64(x.Lo))
	}
	return x.AppendBytes(append(dst, byte(x.ByteLen()+1)))
}

// AppendFloat appends a FLOAT or a DOUBLE.
func AppendFloat(dst []byte, x float64) []byte {
	return binary.LittleEndian.AppendUint64(append(dst, 8+1), javalang.DoubleBits(x))
}

// Append appends a row of a vector, whose value must lie within its type.
func Append(dst []byte, v *columnar.Vector, row columnar.Row) []byte {
	switch {
	case v.IsNull(row):
		return append(dst, 0)
	case v.Strings != nil:
		return AppendString(dst, v.Strings[row])
	case v.Floats != nil:
		return AppendFloat(dst, v.Floats[row])
	}
	return AppendInt128(dst, v.Int128(row))
}

// Open begins an item whose body the caller appends. It returns where that body starts.
func Open(dst []byte) (_ []byte, start int) { return append(dst, 0), len(dst) + 1 }

// Close ends the item that [Open] began.
func Close(dst []byte, start int) []byte {
	var room [binary.MaxVarintLen64]byte
	end := len(dst)
	header := binary.AppendUvarint(room[:0], uint64(end-start)+1)
	if len(header) > 1 {
		dst = append(dst, header[1:]...)
		copy(dst[start-1+len(header):], dst[start:end])
	}
	copy(dst[start-1:], header)
	return dst
}
