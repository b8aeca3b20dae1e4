package writable

import "encoding/binary"

const (
	pow31x4 = 31 * 31 * 31 * 31
	pow31x8 = pow31x4 * pow31x4 % (1 << 32)
)

// powersOf31 are modulo 2^32, like all of the hash's arithmetic.
var powersOf31 = [8]uint32{1, 31, 31 * 31, 31 * 31 * 31, pow31x4, pow31x4 * 31, pow31x4 * 31 * 31, pow31x4 * 31 * 31 * 31 % (1 << 32)}

// HashBytes is WritableComparator.hashBytes: from 1, times 31 plus each signed byte.
func HashBytes(b []byte) int32 {
	h := uint32(1)
	if len(b) < 8 {
		for _, c := range b {
			h = h*31 + uint32(int8(c))
		}
		return int32(h)
	}
	for rest := b; len(rest) >= 8; rest = rest[8:] {
		h = h*pow31x8 + hashWord(binary.LittleEndian.Uint64(rest))
	}
	// The last eight bytes, with zeros for those that are in h already.
	left := uint(len(b)) % 8
	tail := binary.LittleEndian.Uint64(b[len(b)-8:]) &^ (^uint64(0) >> (8 * left))
	return int32(h*powersOf31[left] + hashWord(tail))
}

// hashWord returns the terms of eight bytes. It makes them unsigned by adding 128,
// so that pairs, and then fours, can be summed side by side in one number.
func hashWord(word uint64) uint32 {
	const bytes, halves = 0x00FF00FF00FF00FF, 0x0000FFFF0000FFFF
	const added = 128 * (pow31x4*pow31x4 - 1) / 30 % (1 << 32)
	word ^= 0x8080808080808080
	pairs := word&bytes*31 + word>>8&bytes
	fours := pairs&halves*(31*31) + pairs>>16&halves
	return uint32(fours)*pow31x4 + uint32(fours>>32) - added
}
