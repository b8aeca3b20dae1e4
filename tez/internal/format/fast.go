package format

import (
	"encoding/binary"
	"unsafe"
)

// The functions here are shortcuts for the commonest records: a short text and a
// number. Their tests of a type's size are settled at compile time.

const (
	shortText = 15
	pageSize  = 4096 // or a multiple of it
)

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

// isShort reports whether putShort can take s: sixteen bytes from its start lie in
// one page, so reading them cannot fault.
func isShort(s string) bool {
	return !checked && uint(len(s)-1) < shortText && uintptr(unsafe.Pointer(unsafe.StringData(s)))%pageSize <= pageSize-16
}

// putShort serializes a Text with no branch on its length, which is too varied to
// predict, and in the two words in which the sorter loads it. It reads
// beyond s on purpose, and what it finds there lies beyond the result's length.
func putShort(dst *[16]byte, s string) []byte {
	src := (*[16]byte)(unsafe.Pointer(unsafe.StringData(s)))
	binary.LittleEndian.PutUint64(dst[:], binary.LittleEndian.Uint64(src[:])<<8|uint64(len(s)))
	*(*[8]byte)(dst[8:]) = [8]byte(src[7:])
	return dst[:len(s)+1]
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
