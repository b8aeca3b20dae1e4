package writable

import "unicode/utf8"

// AppendDecoded appends the bytes that a Text holds after a trip through a Java
// String: each malformed sequence has become one U+FFFD. Go and the JDK disagree
// on where such a sequence ends, so strings.ToValidUTF8 would not do.
func AppendDecoded(dst, b []byte) []byte {
	if utf8.Valid(b) {
		return append(dst, b...)
	}
	for len(b) > 0 {
		r, size := utf8.DecodeRune(b)
		if r == utf8.RuneError && size == 1 {
			size = malformedLen(b)
		}
		dst, b = utf8.AppendRune(dst, r), b[size:]
	}
	return dst
}

// malformedLen returns how many bytes at the start of b could begin a sequence.
// The JDK lets an encoded surrogate pass until it has all three bytes.
func malformedLen(b []byte) int {
	low, high := byte(0x80), byte(0xBF)
	switch first := b[0]; {
	case first < 0xE0 || first > 0xF4:
		return 1
	case first == 0xE0:
		low = 0xA0
	case first == 0xF0:
		low = 0x90
	case first == 0xF4:
		high = 0x8F
	}
	switch {
	case len(b) < 2 || b[1] < low || b[1] > high:
		return 1
	case len(b) < 3 || utf8.RuneStart(b[2]):
		return 2
	default:
		return 3
	}
}
