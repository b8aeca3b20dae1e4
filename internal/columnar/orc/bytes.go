package orc

import (
	"encoding/binary"
	"math/bits"
	"unsafe"
)

// byteRuns reads a stream of bytes, in runs of two kinds:
//
//	0..127:   count-3 | the byte to repeat
//	128..255: -count | byte...
type byteRuns struct {
	stream
	left []byte // the rest of the last run
	run  [130]byte
}

func (r *byteRuns) open(from *source, e extent) {
	r.stream.open(from, e)
	r.left = nil
}

// next consumes at least one byte and at most n. They last until the next call.
func (r *byteRuns) next(n int64) ([]byte, error) {
	if len(r.left) == 0 {
		if err := r.decode(); err != nil {
			return nil, err
		}
	}
	part := r.left[:min(n, int64(len(r.left)))]
	r.left = r.left[len(part):]
	return part, nil
}

func (r *byteRuns) decode() (err error) {
	if err = r.need(2); err != nil {
		return err
	}
	first, repeated := int(r.data[0]), r.data[1]
	if first >= 128 {
		r.data = r.data[1:]
		r.left, err = r.take(256 - first)
		return err
	}
	r.data = r.data[2:]
	r.left = r.run[:first+3]
	for i := range r.left {
		r.left[i] = repeated
	}
	return nil
}

func (r *byteRuns) skip(n int64) error {
	for n > 0 {
		part, err := r.next(n)
		if err != nil {
			return err
		}
		n -= int64(len(part))
	}
	return nil
}

func (r *byteRuns) seek(p *positions) error {
	r.left = nil
	if err := r.stream.seek(p); err != nil {
		return err
	}
	return r.skip(p.next())
}

// bitRuns reads a stream of bits, which are bytes in runs with the first bit highest.
type bitRuns struct {
	bytes byteRuns
	held  byte // the rest of the last byte, at its high end
	count int  // how many bits that is
}

func (r *bitRuns) open(from *source, e extent) {
	r.bytes.open(from, e)
	r.count = 0
}

func (r *bitRuns) seek(p *positions) error {
	r.count = 0
	if err := r.bytes.seek(p); err != nil {
		return err
	}
	_, err := r.skip(p.next())
	return err
}

// bit consumes one bit.
func (r *bitRuns) bit() (byte, error) {
	if r.count == 0 {
		part, err := r.bytes.next(1)
		if err != nil {
			return 0, err
		}
		r.held, r.count = part[0], 8
	}
	bit := r.held >> 7
	r.held <<= 1
	r.count--
	return bit, nil
}

// skip consumes n bits, and returns how many were set.
func (r *bitRuns) skip(n int64) (set int64, err error) {
	for n > 0 {
		if r.count > 0 || n < 8 {
			bit, err := r.bit()
			if err != nil {
				return 0, err
			}
			set, n = set+int64(bit), n-1
			continue
		}
		part, err := r.bytes.next(n / 8)
		if err != nil {
			return 0, err
		}
		for _, b := range part {
			set += int64(bits.OnesCount8(b))
		}
		n -= 8 * int64(len(part))
	}
	return set, nil
}

// readClear consumes a bit for each element, which becomes true if the bit is clear. It returns
// how many bits were set.
func (r *bitRuns) readClear(flags []bool) (set int, err error) {
	dst := unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(flags))), len(flags))
	for len(dst) > 0 {
		if r.count > 0 || len(dst) < 8 {
			bit, err := r.bit()
			if err != nil {
				return 0, err
			}
			dst[0] = bit ^ 1
			set, dst = set+int(bit), dst[1:]
			continue
		}
		part, err := r.bytes.next(int64(len(dst) / 8))
		if err != nil {
			return 0, err
		}
		for _, b := range part {
			// The product lays copies nine bits apart, so that each byte's top has the next lower bit.
			binary.LittleEndian.PutUint64(dst, uint64(^b)*0x8040201008040201&moreBits>>7)
			set, dst = set+bits.OnesCount8(b), dst[8:]
		}
	}
	return set, nil
}
