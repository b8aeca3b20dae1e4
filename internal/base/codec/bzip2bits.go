package codec

import (
	"encoding/binary"
	"errors"
	"io"
)

// bitReader reads bits, the highest of each byte first. After the input's end it
// yields zeros, so that loops need not look for errors; see failure.
type bitReader struct {
	src    io.Reader
	buffer []byte
	rest   []byte // the unread part of buffer
	offset int64  // in the file, of the end of rest
	err    error

	bits    uint64 // the next bit is the highest
	count   uint
	padding uint // how many bits were made up
}

// position returns the number of bits in the file before the next one.
func (r *bitReader) position() int64 {
	return (r.offset-int64(len(r.rest)))*8 + int64(r.padding) - int64(r.count)
}

// fill makes count at least 56.
func (r *bitReader) fill() {
	if len(r.rest) >= 8 {
		r.bits |= binary.BigEndian.Uint64(r.rest) >> r.count
		r.rest = r.rest[(63-r.count)/8:]
		r.count |= 56
		return
	}
	for ; r.count < 56; r.count += 8 {
		for len(r.rest) == 0 && r.err == nil {
			var n int
			n, r.err = r.src.Read(r.buffer)
			r.rest, r.offset = r.buffer[:n], r.offset+int64(n)
		}
		if len(r.rest) == 0 {
			r.padding += 8
			continue
		}
		r.bits |= uint64(r.rest[0]) << (56 - r.count)
		r.rest = r.rest[1:]
	}
}

func (r *bitReader) peek(n uint) uint64 {
	if r.count < n {
		r.fill()
	}
	return r.bits >> (64 - n)
}

func (r *bitReader) take(n uint) uint64 {
	v := r.peek(n)
	r.bits <<= n
	r.count -= n
	return v
}

// has reports whether the input has n more bits.
func (r *bitReader) has(n uint) bool {
	r.peek(n)
	return r.count >= r.padding+n
}

// failure returns an error if bits beyond the input's end were taken.
func (r *bitReader) failure() error {
	if r.count < r.padding {
		return cutShort(r.err)
	}
	return nil
}

const (
	maxSymbols    = 258
	maxCodeLength = 20
	quickBits     = 10
)

var errHuffman = errors.New("invalid Huffman code")

// huffman decodes a canonical prefix code.
type huffman struct {
	quick  [1 << quickBits]uint16    // symbol<<5 | length, or 0 for a longer code
	limit  [maxCodeLength + 1]uint32 // by length: the end of its codes, padded to full length
	end    [maxCodeLength + 1]uint32 // by length: the end of its symbols in sorted
	sorted [maxSymbols]uint16
}

func (h *huffman) build(lengths []uint8) error {
	clear(h.quick[:])
	var code, n uint32
	for length := 1; length <= maxCodeLength; length++ {
		for symbol, l := range lengths {
			if int(l) != length {
				continue
			}
			next := code + 1<<(maxCodeLength-length)
			if next > 1<<maxCodeLength {
				return errHuffman
			}
			if length <= quickBits {
				for i := code >> (maxCodeLength - quickBits); i < next>>(maxCodeLength-quickBits); i++ {
					h.quick[i] = uint16(symbol<<5 | length)
				}
			}
			h.sorted[n] = uint16(symbol)
			code, n = next, n+1
		}
		h.limit[length], h.end[length] = code, n
	}
	return nil
}

// long returns what quick has no room for, or 0 if bits start with no code.
func (h *huffman) long(bits uint64) uint16 {
	code := uint32(bits >> (64 - maxCodeLength))
	for length := quickBits + 1; length <= maxCodeLength; length++ {
		if code < h.limit[length] {
			fromEnd := (h.limit[length] - 1 - code) >> (maxCodeLength - length)
			return h.sorted[h.end[length]-1-fromEnd]<<5 | uint16(length)
		}
	}
	return 0
}
