package tez

import (
	"encoding/binary"
	"iter"
	"math/bits"

	"github.com/tezling/tezling/internal/base/javalang"
)

// Text is Hadoop's Text: bytes that are usually UTF-8. A Text that an input
// yields is borrowed until the loop's next step and must not be changed; its
// String method makes a copy. A record of type string is a Text too, at the
// price of that copy for each record that is read.
type Text []byte

// String returns a copy of the text.
func (t Text) String() string { return string(t) }

// Words yields the parts of t between spaces, tabs, line ends and form feeds,
// as Java's StringTokenizer does. It is much faster than [bytes.FieldsSeq].
func (t Text) Words() iter.Seq[Text] {
	return func(yield func(Text) bool) {
		start, before := -1, uint64(1)
		for at := 0; at <= len(t); at += 64 {
			mask := blanks(t[at:])
			changes := mask ^ (mask<<1 | before)
			before = mask >> 63
			for ; changes != 0; changes &= changes - 1 {
				edge := at + bits.TrailingZeros64(changes)
				if start < 0 {
					start = edge
					continue
				}
				if !yield(t[start:edge:edge]) {
					return
				}
				start = -1
			}
		}
	}
}

// blanks returns a mask with bit i set if b[i] parts words, or is beyond b.
func blanks(b []byte) (mask uint64) {
	n := min(len(b), 64)
	if n < 8 {
		for i, c := range b {
			if c == ' ' || c >= '\t' && c <= '\r' && c != '\v' {
				mask |= 1 << i
			}
		}
		return mask | ^uint64(0)<<n
	}
	for i := 0; i < n; i += 8 {
		at := min(i, n-8) // the last load overlaps the one before
		mask |= javalang.Delimiters(binary.LittleEndian.Uint64(b[at:])) << (at & 63)
	}
	return mask | ^uint64(0)<<n
}
