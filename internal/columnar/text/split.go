package text

import (
	"encoding/binary"
	"math"
	"math/bits"

	"github.com/tezling/tezling/internal/base/memory"
	"github.com/tezling/tezling/internal/columnar"
)

// padding is a word of delimiters after each line. It ends the last field, and lets the search read whole words.
const padding = 8

const (
	everyByte = 0x0101010101010101
	lowBits   = 0x7f * everyByte
)

// splitter finds the fields of a batch's lines, and remembers how far it has come in each.
type splitter struct {
	format Format
	lines  [][]byte // with their padding
	known  []int32  // how many fields of each line are found
	starts []int32  // width for each row; a field ends one byte before the next starts
	width  int
	begun  bool // a column of this batch has been asked for
	// greedy is the position whose field keeps a delimiter that ends the line, or -1. Hive's
	// vectorized reader does that to the last field that it needs, if the table has escapes.
	greedy int
}

func newSplitter(format Format, positions int, store *columnar.Store) (splitter, error) {
	s := splitter{format: format, width: positions + 1, greedy: -1}
	if format.Escaped && !format.ByRows && !format.LastTakesRest {
		s.greedy = positions - 1
	}
	room, err := store.Scratch().Take(s.width * columnar.BatchSize * 4)
	if err != nil {
		return s, err
	}
	clear(room)
	s.lines, s.known, s.starts = columnar.Slice[[]byte](store), columnar.Slice[int32](store), memory.View[int32](room)
	return s, nil
}

func (s *splitter) startsOf(row columnar.Row) []int32 { return s.starts[int(row)*s.width:] }

// keep copies a line to room, which has space for the padding.
func (s *splitter) keep(row int, room, line []byte) {
	copy(room, line)
	binary.LittleEndian.PutUint64(room[len(line):], uint64(s.format.Delimiter)*everyByte)
	s.lines[row], s.known[row] = room, 0
}

// split finds the fields up to a position. The batch's first column may be a filter that drops most
// rows. Rows that are asked for again will need all their fields.
func (s *splitter) split(rows []columnar.Row, position int) {
	reach := position
	if s.begun {
		reach = s.width - 2
	}
	s.begun = true
	for _, row := range rows {
		switch {
		case int(s.known[row]) > position:
		case s.format.Escaped:
			s.splitEscaped(row, reach)
		default:
			s.splitPlain(row, reach)
		}
	}
}

// splitPlain first marks the delimiters of 64 bytes, since a branch for each word would often be mispredicted.
func (s *splitter) splitPlain(row columnar.Row, position int) {
	line, known, starts := s.lines[row], int(s.known[row]), s.startsOf(row)
	length, delimiters := len(line)-padding, uint64(s.format.Delimiter)*everyByte
	for at := int(starts[known]); at <= length && known <= position; at += 64 {
		count := min(length+1-at, 64)
		marks := markEqual(line[at:at+(count+7)&^7], delimiters) & (math.MaxUint64 >> (64 - count))
		for ; marks != 0 && known <= position; marks &= marks - 1 {
			known++
			starts[known] = int32(at + bits.TrailingZeros64(marks) + 1)
		}
	}
	s.known[row] = int32(known)
}

// markEqual sets a bit for each byte of up to eight words that is the one which pattern repeats.
func markEqual(words []byte, pattern uint64) (marks uint64) {
	for shift := 0; len(words) >= 8; words, shift = words[8:], shift+8 {
		word := binary.LittleEndian.Uint64(words) ^ pattern
		// The sum carries into a byte's top bit unless its other bits are zero. So this marks the zero bytes.
		found := ^(word&lowBits + lowBits | word | lowBits)
		// The product gathers the eight top bits in its highest byte.
		marks |= found * 0x0002040810204081 >> 56 << (shift & 63)
	}
	return marks
}

func (s *splitter) splitEscaped(row columnar.Row, position int) {
	line, known, starts := s.lines[row], int(s.known[row]), s.startsOf(row)
	length := len(line) - padding
	for at := int(starts[known]); at <= length && known <= position; at++ {
		if line[at] == s.format.Delimiter {
			known++
			starts[known] = int32(at + 1)
		} else if line[at] == s.format.Escape && at+1 < length {
			at++
		}
	}
	s.known[row] = int32(known)
}
