package orc

import (
	"encoding/binary"
	"math/bits"

	"github.com/tezling/tezling/internal/columnar/decimal"
)

// moreBits marks, in each byte of a word, that a varint goes on.
const moreBits = 0x8080808080808080

func unzigzag(n uint64) int64 { return int64(n>>1) ^ -int64(n&1) }

// varint consumes a number of up to 128 bits.
func (s *stream) varint() (hi, lo uint64, err error) {
	for shift := uint(0); shift < 128; shift += 7 {
		if len(s.data) == 0 {
			if err = s.need(1); err != nil {
				return 0, 0, err
			}
		}
		b := s.data[0]
		s.data = s.data[1:]
		part := uint64(b & 0x7f)
		// Shifts by 64 and more give zero, and so do those by a difference that has wrapped.
		lo |= part << shift
		hi |= part>>(64-shift) | part<<(shift-64)
		if b < 0x80 && (shift < 126 || b < 4) {
			return hi, lo, nil
		}
	}
	return 0, 0, damaged("a number has more than 128 bits")
}

// wideZigzag consumes a signed number of up to 128 bits.
func (s *stream) wideZigzag() (decimal.Int128, error) {
	hi, lo, err := s.varint()
	sign := -(lo & 1)
	return decimal.Int128{Hi: int64(hi>>1 ^ sign), Lo: (lo>>1 | hi<<63) ^ sign}, err
}

// shortZigzags fills dst with signed numbers, and returns how many. It stops before one of more than
// eight bytes, and near the end of what is ready.
func (s *stream) shortZigzags(dst []int64) int {
	data, at, i := s.data, 0, 0
	for i < len(dst) && at+8 <= len(data) {
		word := binary.LittleEndian.Uint64(data[at : at+8 : at+8])
		ends := ^word & moreBits
		if ends == moreBits && i+8 <= len(dst) {
			for k := range (*[8]int64)(dst[i:]) {
				dst[i+k] = unzigzag(word & 0x7f)
				word >>= 8
			}
			at, i = at+8, i+8
			continue
		}
		if ends == 0 {
			break
		}
		// One load serves every number that ends in it, so none waits for the length of the last.
		packed, used := squeeze(word), uint(0)
		for ; ends != 0 && i < len(dst); i++ {
			through := uint(bits.TrailingZeros64(ends))/8 + 1
			dst[i] = unzigzag(packed & (1<<(7*through&63) - 1) >> (7 * used & 63))
			used = through
			ends &= ends - 1
		}
		at += int(used)
	}
	s.data = data[at:]
	return i
}

// squeeze joins the low seven bits of each byte: in pairs, then in fours, then all.
func squeeze(word uint64) uint64 {
	word = word&0x007f007f007f007f | word&0x7f007f007f007f00>>1
	word = word&0x00003fff00003fff | word&0x3fff00003fff0000>>2
	return word&0x000000000fffffff | word&0x0fffffff00000000>>4
}

// skipVarints consumes n numbers, by counting the bytes that end one.
func (s *stream) skipVarints(n int64) error {
	for n > 0 {
		if err := s.need(1); err != nil {
			return err
		}
		data := s.data
		for len(data) >= 8 {
			ends := int64(bits.OnesCount64(^binary.LittleEndian.Uint64(data) & moreBits))
			if ends >= n {
				break
			}
			data, n = data[8:], n-ends
		}
		for len(data) > 0 && n > 0 {
			n -= int64(^data[0] >> 7)
			data = data[1:]
		}
		s.data = data
	}
	return nil
}
