package serde

import (
	"encoding/binary"
	"math/bits"
	"unicode/utf8"

	"github.com/tezling/tezling/internal/columnar"
	"github.com/tezling/tezling/internal/columnar/literal"
)

const columnSeed = 104729

// HashKey returns the hash of a key's bytes, without their tag.
func HashKey(key []byte) int32 { return murmur3(key, 0) }

// CanHash reports whether [HashColumns] takes a kind. Java's hash of a binary value takes in its buffer's spare bytes.
func CanHash(kind columnar.Kind) bool {
	return kind != columnar.Binary && kind != columnar.DayTime && kind != columnar.YearMonth
}

// HashColumns returns the hash of one row under bucketing version 2, in one of Hive's engines.
func HashColumns(vectors []*columnar.Vector, row columnar.Row, vectorized bool) (hash int32) {
	for _, v := range vectors {
		hash *= 31
		if !v.IsNull(row) {
			hash += hashColumn(v, row, vectorized)
		}
	}
	return hash
}

func hashColumn(v *columnar.Vector, row columnar.Row, vectorized bool) int32 {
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
		b = binary.BigEndian.AppendUint32(b, floatBits(float64(int32(floatBits(v.Floats[row])))))
	case columnar.Double:
		b = binary.BigEndian.AppendUint64(b, doubleBits(float64(int64(doubleBits(v.Floats[row])))))
	case columnar.Decimal:
		x, _ := v.Int128(row).Trim(v.Type.Scale)
		b = x.AppendBytes(b)
	case columnar.Timestamp:
		b = appendTimestamp(b, v.Int128(row))
	default:
		b = columnar.Bytes(hashedText(v.Strings[row], v.Type, vectorized))
	}
	return murmur3(b, columnSeed)
}

func hashedText(text string, t columnar.Type, vectorized bool) string {
	// The vectorized engine makes a Java string of these first.
	if vectorized && t.Kind != columnar.String && !utf8.ValidString(text) {
		text = string(literal.AppendRepaired(nil, text))
	}
	if t.Kind == columnar.Char {
		return unpadded(text, t.Length)
	}
	return text
}

// murmur3 is the 32-bit hash, except that Hive takes the last one to three bytes as signed.
func murmur3(data []byte, hash uint32) int32 {
	scramble := func(k uint32) uint32 { return bits.RotateLeft32(k*0xcc9e2d51, 15) * 0x1b873593 }
	length := uint32(len(data))
	for ; len(data) >= 4; data = data[4:] {
		hash = bits.RotateLeft32(hash^scramble(binary.LittleEndian.Uint32(data)), 13)*5 + 0xe6546b64
	}
	var tail uint32
	for i, b := range data {
		tail ^= uint32(int32(int8(b)) << (8 * i))
	}
	hash ^= scramble(tail) ^ length
	hash = (hash ^ hash>>16) * 0x85ebca6b
	hash = (hash ^ hash>>13) * 0xc2b2ae35
	return int32(hash ^ hash>>16)
}
