package orc

import "encoding/binary"

// widths gives the number of bits for each code in a run's header.
var widths = [32]uint{
	1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18, 19, 20, 21, 22, 23, 24, 26, 28, 30, 32, 40, 48, 56, 64,
}

// roundWidth returns the least width that has a code and holds n bits, which are at most 64.
func roundWidth(n uint) uint {
	code := 0
	for widths[code] < n {
		code++
	}
	return widths[code]
}

func packedSize(count int, width uint) int { return (count*int(width) + 7) / 8 }

// unpack fills dst with numbers of one of the widths, whose highest bits come first. The capacity
// of src must exceed their bytes by wordSlack.
func unpack(dst []int64, src []byte, width uint) {
	src = src[:len(src)+wordSlack]
	mask := uint64(1)<<width - 1
	// Eight numbers take a whole number of bytes, and narrow ones come with one load or two.
	switch w := width & 63; {
	case width <= 8:
		for ; len(dst) >= 8; dst, src = dst[8:], src[w:] {
			word := binary.BigEndian.Uint64(src) >> ((64 - 8*w) & 63)
			word = unpackFour((*[4]int64)(dst[4:]), word, w, mask)
			unpackFour((*[4]int64)(dst), word, w, mask)
		}
	case width <= 16:
		for ; len(dst) >= 8; dst, src = dst[8:], src[w:] {
			unpackFour((*[4]int64)(dst), binary.BigEndian.Uint64(src)>>((64-4*w)&63), w, mask)
			unpackFour((*[4]int64)(dst[4:]), binary.BigEndian.Uint64(src[w/2:])>>((64-4*w-w%2*4)&63), w, mask)
		}
	}
	at, spare := uint(0), (64-width)&63
	for i := range dst {
		dst[i] = int64(binary.BigEndian.Uint64(src[at/8:at/8+8:at/8+8]) << (at % 8) >> spare)
		at += width
	}
}

// unpackFour takes four numbers off the low end of a word, and returns the rest.
func unpackFour(dst *[4]int64, word uint64, width uint, mask uint64) uint64 {
	width &= 63
	dst[3] = int64(word & mask)
	word >>= width
	dst[2] = int64(word & mask)
	word >>= width
	dst[1] = int64(word & mask)
	word >>= width
	dst[0] = int64(word & mask)
	return word >> width
}
