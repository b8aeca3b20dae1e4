package parquet

import (
	"math"

	"github.com/tezling/tezling/internal/columnar"
)

// runs decodes levels, codes and booleans. Its data must have slack.
type runs struct {
	input
	width uint

	left   int    // values of the present run
	value  uint32 // which it repeats, unless it is packed
	packed []byte
	index  uint // of the next value in packed
}

func newRuns(data []byte, width uint) runs { return runs{input: input{data: data}, width: width} }

// bareBits returns bits that have no header as one run.
func bareBits(data []byte) runs {
	if len(data) == 0 {
		return runs{}
	}
	return runs{width: 1, left: 8 * len(data), packed: data[:len(data)+slack]}
}

// ready makes sure that the present run has a value, or else sets the error.
func (r *runs) ready() bool {
	for r.left == 0 && r.err == nil {
		r.nextRun()
	}
	return r.err == nil
}

func (r *runs) nextRun() {
	header := r.varint()
	count := min(header>>1, math.MaxInt32)
	r.packed, r.index, r.value = nil, 0, 0
	switch {
	case header&1 == 0:
		r.left = int(count)
		for i, b := range r.take(uint64(r.width+7) / 8) {
			r.value |= uint32(b) << (8 * i)
		}
	case r.width == 0:
		r.left = int(8 * count)
	case len(r.data) > 0:
		// Some writers do not pad the last group.
		packed := r.take(min(count*uint64(r.width), uint64(len(r.data))))
		r.left, r.packed = 8*len(packed)/int(r.width), packed[:len(packed)+slack]
	}
}

func (r *runs) consume(n int) {
	r.left -= n
	r.index += uint(n)
}

func (r *runs) read(dst []uint32) error {
	for len(dst) > 0 && r.ready() {
		part := dst[:min(len(dst), r.left)]
		if r.packed != nil {
			unpack(part, r.packed, r.index, r.width)
		} else {
			fill(part, r.value)
		}
		r.consume(len(part))
		dst = dst[len(part):]
	}
	return r.err
}

func fill(dst []uint32, value uint32) {
	for i := range dst {
		dst[i] = value
	}
}

func (r *runs) skip(n int) error {
	for n > 0 && r.ready() {
		step := min(n, r.left)
		r.consume(step)
		n -= step
	}
	return r.err
}

// pick consumes a selection's values, and unpacks only those of its rows.
func (r *runs) pick(dst []uint32, s *selection) error {
	rows, from := s.rows, s.from[:len(s.rows)]
	i := 0
	for done := 0; done < s.count && r.ready(); {
		step := min(s.count-done, r.left)
		first := s.base + columnar.Row(done)
		for end := first + columnar.Row(step); i < len(rows) && from[i] < end; i++ {
			if r.packed == nil {
				dst[rows[i]] = r.value
			} else {
				dst[rows[i]] = uint32(bitsAt(r.packed, (r.index+uint(from[i]-first))*r.width, r.width))
			}
		}
		r.consume(step)
		done += step
	}
	return r.err
}

// skipOnes consumes n values if it is plain to see that they are all 1.
func (r *runs) skipOnes(n int) bool {
	if !r.ready() || r.packed != nil || r.value != 1 || r.left < n {
		return false
	}
	r.consume(n)
	return true
}
