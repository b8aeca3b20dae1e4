package writable

import (
	"encoding/binary"
	"math"
	"unicode/utf16"
)

// AppendBool appends one byte.
func AppendBool(b []byte, v bool) []byte {
	if v {
		return append(b, 1)
	}
	return append(b, 0)
}

// AppendInt32 appends four bytes.
func AppendInt32(b []byte, v int32) []byte { return binary.BigEndian.AppendUint32(b, uint32(v)) }

// AppendInt64 appends eight bytes.
func AppendInt64(b []byte, v int64) []byte { return binary.BigEndian.AppendUint64(b, uint64(v)) }

// AppendFloat32 appends four bytes.
func AppendFloat32(b []byte, v float32) []byte {
	return binary.BigEndian.AppendUint32(b, math.Float32bits(v))
}

// AppendText appends s after its length as a VInt.
func AppendText[S ~string | ~[]byte](b []byte, s S) []byte {
	return append(AppendVInt(b, int64(len(s))), s...)
}

// AppendBytes appends s after its length as an int32, as BytesWritable does.
func AppendBytes[S ~string | ~[]byte](b []byte, s S) []byte {
	return append(AppendInt32(b, int32(len(s))), s...)
}

// AppendUTF appends s as Java's DataOutput.writeUTF does. What does not fit in
// the format's 65535 bytes is cut off.
func AppendUTF(b []byte, s string) []byte {
	start := len(b) + 2
	b = append(b, 0, 0)
	for _, unit := range utf16.Encode([]rune(s)) {
		end := len(b)
		switch {
		case unit != 0 && unit < 0x80:
			b = append(b, byte(unit))
		case unit < 0x800:
			b = append(b, 0xC0|byte(unit>>6), 0x80|byte(unit)&0x3F)
		default:
			b = append(b, 0xE0|byte(unit>>12), 0x80|byte(unit>>6)&0x3F, 0x80|byte(unit)&0x3F)
		}
		if len(b)-start > math.MaxUint16 {
			b = b[:end]
			break
		}
	}
	binary.BigEndian.PutUint16(b[start-2:], uint16(len(b)-start))
	return b
}
