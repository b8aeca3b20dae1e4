package orc

import (
	"encoding/binary"

	"github.com/tezling/tezling/internal/base/writable"
)

// The runs of integers, in version 1:
//
//	0..127:   count-3 | step, 1 byte | first, varint
//	128..255: -count | varint...
//
// and in version 2, where the first two bits choose, and w is the code of a width:
//
//	repeat:   00 bytes-1:3 count-3:3 | value, big-endian
//	direct:   01 w:5 count-1:9 | packed values
//	patched:  10 w:5 count-1:9 | base's bytes-1:3 patch's w:5 | gap's bits-1:3 patches:5 | base | packed values | packed gaps with patches
//	delta:    11 w:5 count-1:9 | first, varint | step, zigzag varint | packed sizes of the later steps, unless w is 0
const (
	repeatRun = iota
	directRun
	patchedRun
	deltaRun

	maxRun      = 512
	maxRunBytes = 8 * maxRun
)

// intRuns reads a stream of integers.
type intRuns struct {
	stream
	signed, version2 bool
	left             []int64 // the rest of the last run
	run              *[maxRun]int64
}

func (r *intRuns) open(from *source, e extent, signed, version2 bool) {
	r.stream.open(from, e)
	r.signed, r.version2, r.left = signed, version2, nil
}

func (r *intRuns) seek(p *positions) error {
	r.left = nil
	if err := r.stream.seek(p); err != nil {
		return err
	}
	return r.skip(p.next())
}

func (r *intRuns) read(dst []int64) error {
	for {
		if len(r.left) > 0 {
			n := copy(dst, r.left)
			dst, r.left = dst[n:], r.left[n:]
		}
		if r.version2 {
			dst = r.readCommonRuns(dst)
		}
		if len(dst) == 0 {
			return nil
		}
		count, err := r.peekCount()
		if err != nil {
			return err
		}
		if count <= len(dst) {
			err = r.decode(dst[:count])
			dst = dst[count:]
		} else {
			err = r.hold(count)
		}
		if err != nil {
			return err
		}
	}
}

// readCommonRuns decodes repeats and narrow direct runs while it is far from the end of both data
// and dst, and returns the rest of dst. Columns of few values are thousands of such runs, mostly
// short. So it writes more values than a run has, since a loop of the exact length is mispredicted.
func (r *intRuns) readCommonRuns(dst []int64) []int64 {
	const longestRepeat, margin = 10, 32
	data := r.data
	for len(data) >= margin && len(dst) >= longestRepeat {
		first := data[0]
		if first>>6 == repeatRun {
			size := first>>3 + 1
			value := r.value(binary.BigEndian.Uint64(data[1:]) >> ((64 - 8*size) & 63))
			dst[0], dst[1], dst[2], dst[3], dst[4] = value, value, value, value, value
			dst[5], dst[6], dst[7], dst[8], dst[9] = value, value, value, value, value
			data, dst = data[1+size:], dst[first&7+3:]
			continue
		}
		count, width := int(first&1)<<8+int(data[1])+1, widths[first>>1&31]
		size, rounded := packedSize(count, width), (count+7)&^7
		if first>>6 != directRun || width > 16 || rounded > len(dst) || size+margin > len(data) {
			break
		}
		unpack(dst[:rounded], data[2:size+margin-wordSlack], width)
		if r.signed {
			unzigzagAll(dst[:count])
		}
		data, dst = data[2+size:], dst[count:]
	}
	r.data = data
	return dst
}

func unzigzagAll(values []int64) {
	for i, stored := range values {
		values[i] = unzigzag(uint64(stored))
	}
}

func (r *intRuns) skip(n int64) error {
	for n > int64(len(r.left)) {
		n -= int64(len(r.left))
		r.left = nil
		count, err := r.peekCount()
		if err != nil {
			return err
		}
		if first := r.data[0]; r.version2 && first>>6 == directRun && int64(count) <= n {
			err = r.discard(int64(2 + packedSize(count, widths[first>>1&31])))
			n -= int64(count)
		} else {
			err = r.hold(count)
		}
		if err != nil {
			return err
		}
	}
	r.left = r.left[n:]
	return nil
}

// hold decodes the next run for later.
func (r *intRuns) hold(count int) error {
	if r.run == nil {
		r.run = new([maxRun]int64)
	}
	r.left = r.run[:count]
	return r.decode(r.left)
}

// peekCount returns the length of the next run, and makes its first two bytes ready.
func (r *intRuns) peekCount() (int, error) {
	if len(r.data) < 2 {
		if err := r.need(2); err != nil {
			return 0, err
		}
	}
	switch first := int(r.data[0]); {
	case !r.version2 && first < 128:
		return first + 3, nil
	case !r.version2:
		return 256 - first, nil
	case first>>6 == repeatRun:
		return first&7 + 3, nil
	default:
		return first&1<<8 + int(r.data[1]) + 1, nil
	}
}

// decode consumes the run that peekCount has measured.
func (r *intRuns) decode(dst []int64) error {
	first := r.data[0]
	if !r.version2 {
		return r.decodeVersion1(dst)
	}
	if first>>6 == repeatRun {
		return r.decodeRepeat(dst, int(first>>3)+1)
	}
	r.data = r.data[2:]
	code := first >> 1 & 31
	switch first >> 6 {
	case directRun:
		return r.decodeDirect(dst, widths[code])
	case patchedRun:
		return r.decodePatched(dst, widths[code])
	}
	return r.decodeDelta(dst, code)
}

func (r *intRuns) value(stored uint64) int64 {
	if r.signed {
		return unzigzag(stored)
	}
	return int64(stored)
}

func (r *intRuns) decodeVersion1(dst []int64) error {
	if r.data[0] < 128 {
		step := int64(int8(r.data[1]))
		r.data = r.data[2:]
		_, first, err := r.varint()
		fillSteps(dst, r.value(first), step)
		return err
	}
	r.data = r.data[1:]
	for i := range dst {
		_, stored, err := r.varint()
		if err != nil {
			return err
		}
		dst[i] = r.value(stored)
	}
	return nil
}

func fillSteps(dst []int64, value, step int64) {
	for ; step == 0 && len(dst) >= 8; dst = dst[8:] {
		dst[0], dst[1], dst[2], dst[3] = value, value, value, value
		dst[4], dst[5], dst[6], dst[7] = value, value, value, value
	}
	for i := range dst {
		dst[i] = value
		value += step
	}
}

func (r *intRuns) decodeRepeat(dst []int64, size int) error {
	if len(r.data) <= size {
		if err := r.need(1 + size); err != nil {
			return err
		}
	}
	fillSteps(dst, r.value(writable.BigEndian(r.data[1:1+size])), 0)
	r.data = r.data[1+size:]
	return nil
}

func (r *intRuns) unpack(dst []int64, width uint) error {
	size := packedSize(len(dst), width)
	if len(r.data) < size {
		if err := r.need(size); err != nil {
			return err
		}
	}
	unpack(dst, r.data[:size], width)
	r.data = r.data[size:]
	return nil
}

func (r *intRuns) decodeDirect(dst []int64, width uint) error {
	err := r.unpack(dst, width)
	if r.signed {
		unzigzagAll(dst)
	}
	return err
}

func (r *intRuns) decodePatched(dst []int64, width uint) error {
	header, err := r.take(2)
	if err != nil {
		return err
	}
	baseSize, patchWidth := int(header[0]>>5)+1, widths[header[0]&31]
	gapWidth := uint(header[1]>>5) + 1
	var room [31]int64
	patches := room[:header[1]&31]
	if patchWidth+gapWidth > 64 {
		return damaged("a run's patches have more than 64 bits")
	}
	stored, err := r.take(baseSize)
	if err != nil {
		return err
	}
	// The base has a sign bit and a magnitude.
	base := int64(writable.BigEndian(stored) &^ (1 << (8*baseSize - 1)))
	if stored[0] >= 0x80 {
		base = -base
	}
	if err = r.unpack(dst, width); err != nil {
		return err
	}
	if err = r.unpack(patches, roundWidth(patchWidth+gapWidth)); err != nil {
		return err
	}
	at := uint64(0)
	for _, patch := range patches {
		at += uint64(patch) >> patchWidth
		if at >= uint64(len(dst)) {
			return damaged("a patch lies beyond its run")
		}
		dst[at] |= patch & (1<<patchWidth - 1) << width
	}
	for i := range dst {
		dst[i] += base
	}
	return nil
}

func (r *intRuns) decodeDelta(dst []int64, code byte) error {
	_, first, err := r.varint()
	if err != nil {
		return err
	}
	_, stored, err := r.varint()
	if err != nil {
		return err
	}
	value, step := r.value(first), unzigzag(stored)
	if code == 0 {
		fillSteps(dst, value, step)
		return nil
	}
	if len(dst) < 2 {
		return damaged("a run of steps has one value")
	}
	dst[0], dst[1] = value, value+step
	later := dst[2:]
	err = r.unpack(later, widths[code])
	value += step
	direction := step>>63 | 1
	for i, size := range later {
		value += size * direction
		later[i] = value
	}
	return err
}
