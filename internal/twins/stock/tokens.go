package stock

import (
	"encoding/binary"
	"math/bits"

	"github.com/tezling/tezling/child/ipo"
	"github.com/tezling/tezling/internal/base/javalang"
	"github.com/tezling/tezling/internal/base/writable"
)

// tokenizer is the twin of java.util.StringTokenizer with its default
// delimiters: space, tab, LF, CR and FF.
type tokenizer struct {
	text  []byte // a delimiter, the line, then delimiters up to a whole block
	edges []int  // where each word starts and ends
	long  []byte
}

const (
	blockSize = 64
	blanks    = "                                                                "
)

// write writes a record for every word of a line, with the word as its Text key.
func (t *tokenizer) write(line []byte, out ipo.Writer, value []byte) error {
	text := writable.AppendDecoded(append(t.text[:0], ' '), line)
	text = append(text, blanks[len(text)%blockSize:]...)
	t.text = text

	// Finding the edges in a bit mask, not byte by byte, saves a mispredicted
	// branch for each word.
	edges, before := t.edges[:0], uint64(1)
	for at := 0; at < len(text); at += blockSize {
		mask := delimiters((*[blockSize]byte)(text[at:]))
		changes := mask ^ (mask<<1 | before)
		before = mask >> (blockSize - 1)
		for ; changes != 0; changes &= changes - 1 {
			edges = append(edges, at+bits.TrailingZeros64(changes))
		}
	}
	t.edges = edges

	// The delimiter before a short word makes room for its length.
	for i := 1; i < len(edges); i += 2 {
		text[edges[i-1]-1] = byte(edges[i] - edges[i-1])
	}
	for i := 1; i < len(edges); i += 2 {
		word := text[edges[i-1]-1 : edges[i]]
		if len(word) > 128 {
			t.long = writable.AppendText(t.long[:0], word[1:])
			word = t.long
		}
		if err := out.Write(word, value); err != nil {
			return err
		}
	}
	return nil
}

// delimiters returns a mask with bit i set if block[i] is a delimiter.
func delimiters(block *[blockSize]byte) (mask uint64) {
	for i := 0; i < blockSize; i += 8 {
		mask |= javalang.Delimiters(binary.LittleEndian.Uint64(block[i:])) << i
	}
	return mask
}
