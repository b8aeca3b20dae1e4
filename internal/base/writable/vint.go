package writable

import (
	"encoding/binary"
	"math/bits"
)

// MaxVIntLen is the size of the longest VInt or VLong.
const MaxVIntLen = 9

// VIntLen returns the size of the VInt that starts with the given byte.
func VIntLen(first byte) int {
	switch marker := int(int8(first)); {
	case marker >= -112:
		return 1
	case marker >= -120:
		return -111 - marker
	default:
		return -119 - marker
	}
}

// SizeVInt returns the size of v's encoding.
func SizeVInt(v int64) int {
	if v >= -112 && v <= 127 {
		return 1
	}
	return 1 + (bits.Len64(uint64(v^v>>63))+7)/8
}

// VInt decodes the VInt or VLong at the start of b and returns it with its
// size, which is 0 if b is too short.
func VInt(b []byte) (v int64, size int) {
	if len(b) == 0 {
		return 0, 0
	}
	marker := int8(b[0])
	if marker >= -112 {
		return int64(marker), 1
	}
	size = VIntLen(b[0])
	if len(b) < size {
		return 0, 0
	}
	if len(b) > 8 {
		v = int64(binary.BigEndian.Uint64(b[1:]) >> ((72 - 8*size) & 63))
	} else {
		for _, c := range b[1:size] {
			v = v<<8 | int64(c)
		}
	}
	if marker < -120 {
		v = ^v
	}
	return v, size
}

// AppendVInt appends v as a VInt or VLong.
func AppendVInt(b []byte, v int64) []byte {
	if uint64(v) <= 127 {
		return append(b, byte(v))
	}
	return appendLongVInt(b, v)
}

func appendLongVInt(b []byte, v int64) []byte {
	var room [MaxVIntLen]byte
	size := PutVInt(room[:], v)
	return append(b, room[:size]...)
}

// PutVInt writes v at the start of out and returns its size. It stores a whole word, so out must have [MaxVIntLen] bytes to spare.
func PutVInt(out []byte, v int64) int {
	if uint64(v+112) < 240 {
		out[0] = byte(v)
		return 1
	}
	sign := v >> 63
	size := (bits.Len64(uint64(v^sign)) + 7) / 8
	out[0] = byte(-112 - size + int(sign)*8)
	binary.BigEndian.PutUint64(out[1:], uint64(v^sign)<<(uint(64-8*size)%64))
	return 1 + size
}
