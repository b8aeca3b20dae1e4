package parquet

import (
	"cmp"
	"encoding/binary"

	"github.com/tezling/tezling/internal/columnar"
	"github.com/tezling/tezling/internal/columnar/buffers"
)

// encoding is by its number in the format.
type encoding int

const (
	plain           encoding = 0
	plainDictionary encoding = 2
	runLength       encoding = 3
	bitPacked       encoding = 4
	deltaIntegers   encoding = 5
	deltaLengths    encoding = 6
	deltaPrefixes   encoding = 7
	runDictionary   encoding = 8
	splitBytes      encoding = 9
)

func (e encoding) isCodes() bool { return e == plainDictionary || e == runDictionary }

// values decodes the values of one page, into their plain form or into strings.
type values struct {
	source   *source
	width    int
	bits     bool // they are booleans
	encoding encoding

	input             // what is stored as it is
	runs              runs
	numbers, prefixes deltas
	split             int    // how many values of splitBytes are consumed
	previous          []byte // the last value of deltaPrefixes, in staged
	staged            buffers.Buffer
}

// open turns to a page, whose data must have slack.
func (v *values) open(c *Column, e encoding, data []byte) error {
	v.width, v.bits, v.encoding = c.width(), c.physical == boolean, e
	v.input, v.split, v.previous = input{data: data}, 0, nil
	switch {
	case e.isCodes() && !v.bits:
		width := uint(v.byte()) // a page of NULLs may lack even this
		v.runs = newRuns(v.data, width)
		if width > 32 {
			return damaged("a page has codes of %d bits", width)
		}
	case e == plain && v.bits:
		v.runs = bareBits(data)
	case e == runLength && v.bits:
		v.runs = newRuns(v.sized(), 1)
	case e == plain, e == splitBytes && !v.bits && v.width > 0:
	case e == deltaIntegers && c.isInteger():
		v.numbers = newDeltas(data)
	case e == deltaLengths && c.physical == byteArrays:
		v.numbers = newDeltas(data)
		v.input = v.numbers.following()
	case e == deltaPrefixes && c.physical >= byteArrays:
		v.prefixes = newDeltas(data)
		v.numbers = newDeltas(v.prefixes.following().data)
		v.input = v.numbers.following()
	default:
		return damaged("a page of %v has the encoding %d", c.Type, e)
	}
	return nil
}

// areStrings says whether the values come from strings, and not from fixed.
func (v *values) areStrings() bool { return v.width == 0 || v.encoding == deltaPrefixes }

// fixed returns n plain values, with slack. It may use spare.
func (v *values) fixed(n int, spare []uint32) ([]byte, error) {
	if v.encoding == plain && !v.bits {
		data := v.take(uint64(n * v.width))
		return data, v.err
	}
	if v.encoding == splitBytes && v.split+n > len(v.data)/v.width {
		return nil, errEnded
	}
	data, err := v.source.room(&v.staged, n*v.width, nil)
	if err != nil {
		return nil, err
	}
	switch {
	case v.bits:
		err = v.runs.read(spare[:n])
		for i, b := range spare[:n] {
			data[i] = byte(b & 1)
		}
	case v.encoding == splitBytes:
		v.join(data, n)
	default:
		for i := range n {
			// The next value, or the slack, takes the upper half of a narrow one.
			binary.LittleEndian.PutUint64(data[i*v.width:][:8], uint64(v.numbers.next()))
		}
		err = v.numbers.err
	}
	return data, err
}

func (v *values) join(dst []byte, n int) {
	total := len(v.data) / v.width
	for part := range v.width {
		for i, b := range v.data[part*total+v.split:][:n] {
			dst[i*v.width+part] = b
		}
	}
	v.split += n
}

// strings fills dst with strings that lie in the page, or else in scratch.
func (v *values) strings(dst []string, scratch *columnar.Scratch) error {
	if v.encoding == plain {
		return v.plainStrings(dst)
	}
	for i := range dst {
		text, err := v.nextDeltaString()
		if err == nil && v.encoding == deltaPrefixes {
			text, err = scratch.Copy(text)
		}
		if err != nil {
			return err
		}
		dst[i] = text
	}
	return nil
}

func (v *values) plainStrings(dst []string) error {
	data, text, at := v.data, columnar.Borrow(v.data), 0
	for i := range dst {
		start := at + 4
		if start > len(data) {
			return errEnded
		}
		at = start + int(binary.LittleEndian.Uint32(data[at:start]))
		if at > len(text) {
			return errEnded
		}
		dst[i] = text[start:at]
	}
	v.data = data[at:]
	return nil
}

func (v *values) nextDeltaString() (string, error) {
	suffix := v.take(v.numbers.nextLength())
	if v.encoding == deltaLengths {
		return columnar.Borrow(suffix), cmp.Or(v.numbers.err, v.err)
	}
	shared := int(v.prefixes.nextLength())
	if shared > len(v.previous) || v.width > 0 && shared+len(suffix) != v.width {
		return "", damaged("a string of %d bytes shares %d with one of %d", shared+len(suffix), shared, len(v.previous))
	}
	var err error
	v.previous, err = v.source.room(&v.staged, shared+len(suffix), v.previous[:shared])
	if err != nil {
		return "", err
	}
	copy(v.previous[shared:], suffix)
	return columnar.Borrow(v.previous), cmp.Or(v.prefixes.err, v.numbers.err, v.err)
}

func (v *values) skip(n int) (err error) {
	switch {
	case n == 0:
	case v.encoding.isCodes() || v.bits:
		err = v.runs.skip(n)
	case v.encoding == splitBytes:
		v.split += n
	case v.encoding == deltaIntegers:
		for ; n > 0 && v.numbers.err == nil; n-- {
			v.numbers.next()
		}
		err = v.numbers.err
	case v.encoding != plain:
		for ; n > 0 && err == nil; n-- {
			_, err = v.nextDeltaString()
		}
	case v.width > 0:
		v.take(uint64(n * v.width))
		err = v.err
	default:
		err = v.skipPlainStrings(n)
	}
	return err
}

func (v *values) skipPlainStrings(n int) error {
	data, at := v.data, 0
	for ; n > 0 && at+4 <= len(data); n-- {
		at += 4 + int(binary.LittleEndian.Uint32(data[at:]))
	}
	if n > 0 || at > len(data) {
		return errEnded
	}
	v.data = data[at:]
	return nil
}
