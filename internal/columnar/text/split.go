package text

import (
	"encoding/binary"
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

// field returns a field before unescaping, or false if the line is too short.
func (s *splitter) field(row columnar.Row, position int) (string, bool) {
	line, starts := s.lines[row], s.startsOf(row)
	if int(s.known[row]) <= position {
		if s.format.Escaped {
			s.splitEscaped(row, position)
		} else {
			s.split(row, position)
		}
		if int(s.known[row]) <= position {
			return "", false
		}
	}
	end := int(starts[position+1]) - 1
	if s.format.LastTakesRest && position == s.format.Columns-1 {
		end = len(line) - padding
	}
	if position == s.greedy && end == len(line)-padding-1 {
		end++
	}
	return columnar.Borrow(line[starts[position]:end]), true
}

// split looks at eight bytes at a time, since fields are too short to pay for a call of IndexByte.
func (s *splitter) split(row columnar.Row, position int) {
	line, known, starts := s.lines[row], int(s.known[row]), s.startsOf(row)
	length, delimiters := len(line)-padding, uint64(s.format.Delimiter)*everyByte
	for at := int(starts[known]); at <= length && known <= position; at += 8 {
		word := binary.LittleEndian.Uint64(line[at:]) ^ delimiters
		// The sum carries into a byte's top bit unless its other bits are zero. So this marks the zero bytes.
		found := ^(word&lowBits + lowBits | word | lowBits)
		for ; found != 0 && known <= position; found &= found - 1 {
			end := at + bits.TrailingZeros64(found)/8
			if end > length {
				break
			}
			known++
			starts[known] = int32(end + 1)
		}
	}
	s.known[row] = int32(known)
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
