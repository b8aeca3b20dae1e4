package hashes

import (
	"github.com/tezling/tezling/internal/base/javalang"
	"github.com/tezling/tezling/internal/columnar"
	"github.com/tezling/tezling/internal/columnar/decimal"
	"github.com/tezling/tezling/internal/columnar/literal"
	"github.com/tezling/tezling/internal/columnar/packed"
)

// HasOldColumn reports whether [OldColumn] takes a type. The hash of a timestamp depends on a zone.
func HasOldColumn(t columnar.Type) bool {
	return !t.Has(func(part columnar.Type) bool { return columnar.Timestamp <= part.Kind && part.Kind <= columnar.Instant })
}

// OldColumn returns the hash of bucketing version 1, which is also that of the function hash. It is 0 for NULL.
func OldColumn(v *columnar.Vector, row columnar.Row) int32 {
	if v.IsNull(row) {
		return 0
	}
	switch t := v.Type; t.Kind {
	case columnar.BigInt:
		return ofLong(v.Ints[row])
	case columnar.Float:
		return int32(javalang.FloatBits(v.Floats[row]))
	case columnar.Double:
		return ofLong(int64(javalang.DoubleBits(v.Floats[row])))
	case columnar.Decimal:
		return ofDecimal(v.Int128(row).Trim(t.Scale))
	case columnar.String:
		return ofBytes(0, v.Strings[row])
	case columnar.Varchar, columnar.Char, columnar.Binary:
		return ofBytes(1, v.Strings[row])
	case columnar.Array, columnar.Map, columnar.Struct:
		return ofItems(t, v.Strings[row])
	}
	return int32(literal.Wrap(v.Ints[row], v.Type.Kind))
}

// ofLong is the hash of a Java long.
func ofLong(n int64) int32 { return int32(n ^ n>>32) }

func ofBytes(hash int32, text string) int32 {
	for _, b := range columnar.Bytes(text) {
		hash = 31*hash + int32(int8(b))
	}
	return hash
}

// ofDecimal is that of a BigDecimal, which goes through the 32-bit words of its magnitude.
func ofDecimal(x decimal.Int128, scale int) int32 {
	size := x.Abs()
	var hash int32
	for _, half := range [...]uint64{uint64(size.Hi), size.Lo} {
		hash = 31*(31*hash+int32(half>>32)) + int32(half)
	}
	if x.Hi < 0 {
		hash = -hash
	}
	return 31*hash + int32(scale)
}

func ofItems(t columnar.Type, items string) (hash int32) {
	var cell packed.Cell
	var key int32
	for i, item := range packed.All(items) {
		part := OldColumn(cell.With(t.Part(i), item), 0)
		switch {
		case t.Kind != columnar.Map:
			hash = 31*hash + part
		case i%2 == 0:
			key = part
		default:
			hash += key ^ part
		}
	}
	return hash
}
