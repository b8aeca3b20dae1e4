package hashes

import (
	"encoding/binary"
	"unicode/utf8"

	"github.com/tezling/tezling/internal/base/javalang"
	"github.com/tezling/tezling/internal/base/murmur"
	"github.com/tezling/tezling/internal/columnar"
	"github.com/tezling/tezling/internal/columnar/literal"
)

// Column returns the hash of bucketing version 2, in one of Hive's engines. The value is not NULL, and
// is no timestamp, interval, binary or nested value.
func Column(v *columnar.Vector, row columnar.Row, vectorized bool) int32 {
	var room [24]byte
	b := room[:0]
	switch v.Type.Kind {
	case columnar.Boolean, columnar.TinyInt:
		return int32(int8(v.Ints[row]))
	case columnar.SmallInt:
		b = binary.BigEndian.AppendUint16(b, uint16(v.Ints[row]))
	case columnar.Int, columnar.Date:
		b = binary.BigEndian.AppendUint32(b, uint32(v.Ints[row]))
	case columnar.BigInt:
		b = binary.BigEndian.AppendUint64(b, uint64(v.Ints[row]))
	case columnar.Float:
		// Hive takes the bits for a number, and hashes the bits of the float nearest to that.
		b = binary.BigEndian.AppendUint32(b, javalang.FloatBits(float64(int32(javalang.FloatBits(v.Floats[row])))))
	case columnar.Double:
		b = binary.BigEndian.AppendUint64(b, javalang.DoubleBits(float64(int64(javalang.DoubleBits(v.Floats[row])))))
	case columnar.Decimal:
		x, _ := v.Int128(row).Trim(v.Type.Scale)
		b = x.AppendBytes(b)
	default:
		b = columnar.Bytes(hashedText(v.Strings[row], v.Type, vectorized))
	}
	return murmur.Sum32(b, murmur.Seed)
}

func hashedText(text string, t columnar.Type, vectorized bool) string {
	// The vectorized engine makes a Java string of these first.
	if vectorized && t.Kind != columnar.String && !utf8.ValidString(text) {
		text = string(literal.AppendRepaired(nil, text))
	}
	if t.Kind == columnar.Char {
		return literal.Unpadded(text, t.Length)
	}
	return text
}
