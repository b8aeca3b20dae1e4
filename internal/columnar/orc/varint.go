package orc

import (
	"encoding/binary"
	"math"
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
// eight bytes, and near the end of what is ready. It first finds all ends in a block of bytes, so
// that no number waits for the length of the one before.
func (s *stream) shortZigzags(dst []int64) int {
	data, i := s.data, 0
	for i < len(dst) && len(data) >= varintBlock+wordSlack {
		block := (*[varintBlock + wordSlack]byte)(data)
		ends := endsIn(block)
		if ends == math.MaxUint64 && len(dst)-i >= varintBlock {
			values := (*[varintBlock]int64)(dst[i:])
			for k := 0; k < varintBlock; k += 4 {
				values[k], values[k+1] = int64(tinyZigzags[block[k]]), int64(tinyZigzags[block[k+1]])
				values[k+2], values[k+3] = int64(tinyZigzags[block[k+2]]), int64(tinyZigzags[block[k+3]])
			}
			data, i = data[varintBlock:], i+varintBlock
			continue
		}
		var count int
		var size uint
		if more := ^ends; more&(more>>1)&(more>>2)&(more>>3) == 0 && len(dst)-i >= varintBlock {
			count, size = decodeSmall((*[varintBlock]int64)(dst[i:]), block, ends)
		} else {
			count, size = decodeBlock(dst[i:], block, ends)
		}
		if count == 0 {
			break
		}
		data, i = data[size:], i+count
	}
	s.data = data
	return i
}

const varintBlock = 64

var tinyZigzags = func() (values [256]int8) {
	for b := range values {
		values[b] = int8(unzigzag(uint64(b)))
	}
	return values
}()

// endsIn returns a bit for each byte of a block, which is set if the byte ends a number.
func endsIn(block *[varintBlock + wordSlack]byte) (ends uint64) {
	for at := 0; at < varintBlock; at += 8 {
		// The product gathers the top bit of each byte in the highest byte.
		gathered := (^binary.LittleEndian.Uint64(block[at:]) & moreBits) * 0x0002040810204081
		ends = ends>>8 | gathered&(0xff<<56)
	}
	return ends
}

// decodeBlock returns how many numbers it wrote, and how many bytes they had.
func decodeBlock(dst []int64, block *[varintBlock + wordSlack]byte, ends uint64) (count int, size uint) {
	for ; ends != 0 && count < len(dst); ends &= ends - 1 {
		word := binary.LittleEndian.Uint64(block[size%varintBlock:])
		stops := ^word & moreBits
		if stops == 0 {
			break
		}
		// The mask reaches from the lowest bit to the first stop.
		dst[count] = unzigzag(squeeze(word & (stops ^ (stops - 1))))
		count, size = count+1, uint(bits.TrailingZeros64(ends))+1
	}
	return count, size
}

// decodeSmall is decodeBlock for numbers of up to four bytes, which prices and quantities are.
func decodeSmall(dst *[varintBlock]int64, block *[varintBlock + wordSlack]byte, ends uint64) (count int, size uint) {
	for ; ends != 0; ends &= ends - 1 {
		word := binary.LittleEndian.Uint32(block[size%varintBlock:])
		stops := ^word & 0x80808080
		word &= stops ^ (stops - 1)
		word = word&0x007f007f | word&0x7f007f00>>1
		word = word&0x3fff | word>>16<<14
		dst[uint(count)%varintBlock] = unzigzag(uint64(word))
		count, size = count+1, uint(bits.TrailingZeros64(ends))+1
	}
	return count, size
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
