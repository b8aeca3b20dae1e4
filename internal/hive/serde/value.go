package serde

import (
	"encoding/binary"
	"math"

	"github.com/tezling/tezling/internal/base/javalang"
	"github.com/tezling/tezling/internal/base/writable"
	"github.com/tezling/tezling/internal/columnar"
	"github.com/tezling/tezling/internal/columnar/convert"
	"github.com/tezling/tezling/internal/columnar/decimal"
)

// appendColumn appends a value as LazyBinarySerDe writes it. [Records] has its own code for the commonest types.
func appendColumn(dst []byte, v *columnar.Vector, row columnar.Row) []byte {
	switch v.Type.Kind {
	case columnar.Decimal:
		x, scale := v.Int128(row).Trim(v.Type.Scale)
		return x.AppendBytes(append(dst, byte(scale), byte(x.ByteLen())))
	case columnar.BigInt:
		return writable.AppendVInt(dst, v.Ints[row])
	case columnar.Boolean, columnar.TinyInt:
		return append(dst, byte(v.Ints[row]))
	case columnar.SmallInt:
		return binary.BigEndian.AppendUint16(dst, uint16(v.Ints[row]))
	case columnar.Float:
		return binary.BigEndian.AppendUint32(dst, javalang.FloatBits(v.Floats[row]))
	case columnar.Double:
		return binary.BigEndian.AppendUint64(dst, javalang.DoubleBits(v.Floats[row]))
	case columnar.String, columnar.Varchar, columnar.Char, columnar.Binary:
		return writable.AppendText(dst, v.Strings[row])
	case columnar.Timestamp, columnar.Instant:
		return appendTimestamp(dst, v.Int128(row))
	case columnar.DayTime:
		seconds, nanos := splitInterval(v.Int128(row))
		return writable.AppendVInt(writable.AppendVInt(dst, seconds), nanos)
	}
	return writable.AppendVInt(dst, int64(int32(v.Ints[row])))
}

// appendTimestamp writes the low 31 bits of the seconds, with the top bit set if more follows: a VInt of
// the nine digits of the nanoseconds, reversed. If the seconds need more bits, that VInt is complemented
// and they follow it.
func appendTimestamp(dst []byte, x decimal.Int128) []byte {
	seconds, nanos := convert.SplitTimestamp(x)
	low, high := uint32(seconds)&math.MaxInt32, seconds>>31
	if high == 0 && nanos == 0 {
		return binary.BigEndian.AppendUint32(dst, low)
	}
	dst = binary.BigEndian.AppendUint32(dst, low|1<<31)
	if high == 0 {
		return writable.AppendVInt(dst, reverseNanos(nanos))
	}
	return writable.AppendVInt(writable.AppendVInt(dst, ^reverseNanos(nanos)), high)
}

func reverseNanos(n int64) (reversed int64) {
	for range 9 {
		reversed, n = reversed*10+n%10, n/10
	}
	return reversed
}
