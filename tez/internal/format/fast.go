package format

import (
	"encoding/binary"
	"unsafe"
)

// The functions here are shortcuts for the commonest records: a short text and a
// number. Their tests of a type's size are settled at compile time.

const shortText = 15

// Record returns a serialized key and value, each borrowed from its coder until
// the next call.
func Record[K, V any](keys *Coder[K], values *Coder[V], k K, v V) (key, value []byte) {
	if unsafe.Sizeof(k) >= unsafe.Sizeof("") && (keys.form == text || keys.form == str) && isShort(*(*string)(unsafe.Pointer(&k))) {
		key = putShort(&keys.small, *(*string)(unsafe.Pointer(&k)))
	} else {
		keys.buffer = keys.Append(keys.buffer[:0], k)
		key = keys.buffer
	}
	switch {
	case unsafe.Sizeof(v) == 4 && values.form == bits32:
		binary.BigEndian.PutUint32(values.small[:], *(*uint32)(unsafe.Pointer(&v)))
		return key, values.small[:4]
	case unsafe.Sizeof(v) == 8 && values.form == bits64:
		binary.BigEndian.PutUint64(values.small[:], *(*uint64)(unsafe.Pointer(&v)))
		return key, values.small[:8]
	}
	values.buffer = values.Append(values.buffer[:0], v)
	return key, values.buffer
}

func isShort(s string) bool { return 0 < len(s) && len(s) <= shortText }

// loads says, for each length of a short text, where its loads of four bytes begin.
// They overlap, so that none reaches beyond the text.
var loads = func() (all [shortText + 1]struct{ source, second, third, last uint8 }) {
	for n := 4; n <= shortText; n++ {
		all[n].source = 1
		all[n].second, all[n].third, all[n].last = uint8(min(4, n-4)), uint8(max(n-8, 0)), uint8(n-4)
	}
	return all
}()

// putShort serializes a Text with no branch on its length, which is too varied to
// predict, and in the two words in which the sorter loads it.
func putShort(dst *[16]byte, s string) []byte {
	n := uint(len(s))
	at := loads[n&shortText]
	// A text of under four bytes has its wide loads from zeros.
	wide := [2]string{"\x00\x00\x00\x00", s}[at.source&1]
	load := func(offset uint8) uint64 {
		b := wide[offset:][:4]
		return uint64(b[0]) | uint64(b[1])<<8 | uint64(b[2])<<16 | uint64(b[3])<<24
	}
	// A shift by 64 or more gives 0, which drops the bytes that belong to the other word.
	low := uint64(s[0]) | uint64(s[n/2])<<(n/2*8) | uint64(s[n-1])<<((n-1)*8)
	low |= load(0) | load(at.second)<<(8*at.second)
	high := (load(at.third) | load(at.last)<<32) >> (8 * (16 - n))
	binary.LittleEndian.PutUint64(dst[:], low<<8|uint64(n))
	binary.LittleEndian.PutUint64(dst[8:], high<<8|low>>56)
	return dst[:n+1]
}

// Number is Decode for the numbers of four and eight bytes, and is inlined.
func (c *Coder[T]) Number(b []byte) (v T, ok bool) {
	if unsafe.Sizeof(v) == 4 && c.form == bits32 && len(b) == 4 {
		*(*uint32)(unsafe.Pointer(&v)), ok = binary.BigEndian.Uint32(b), true
	}
	if unsafe.Sizeof(v) == 8 && c.form == bits64 && len(b) == 8 {
		*(*uint64)(unsafe.Pointer(&v)), ok = binary.BigEndian.Uint64(b), true
	}
	return v, ok
}
