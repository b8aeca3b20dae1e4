// Package text reads delimited text as Hive's LazySimpleSerDe does.
//
// A line is a row. Fields that it lacks are NULL, as are those that are no value of their type, and
// further fields are dropped. A line is split only as far as a wanted field, and only if its row is wanted.
package text

import (
	"fmt"
	"math"
	"strings"
	"unicode/utf8"

	"github.com/tezling/tezling/internal/base/memory"
	"github.com/tezling/tezling/internal/columnar"
	"github.com/tezling/tezling/internal/columnar/literal"
)

var _ columnar.Scanner = (*Scanner)(nil)

// Lines yields the lines of a split.
type Lines interface {
	// Next returns a line without its terminator, borrowed until the next call.
	Next() (line []byte, ok bool)
	// Err returns the error that ended the lines early, or nil.
	Err() error
}

// Format is a table's properties.
type Format struct {
	Delimiter byte   // field.delim, or else serialization.format
	Escaped   bool   // escape.delim is set
	Escape    byte   // escape.delim
	Null      string // serialization.null.format
	// LastTakesRest is serialization.last.column.takes.rest, which needs the number of Columns.
	LastTakesRest bool
	Columns       int
	// ByRows says that Hive would parse with the SerDe and not with its vectorized reader. That
	// matters for malformed doubles, for invalid UTF-8 in a CHAR or a VARCHAR, and for a delimiter at
	// the end of a line.
	ByRows bool
}

// batchBytes ends a batch early, so that long lines take little memory and stay in the cache.
const batchBytes = 256 << 10

// Scanner is a [columnar.Scanner].
type Scanner struct {
	source  Lines
	ended   bool
	fields  []columnar.Field
	vectors []*columnar.Vector
	store   *columnar.Store
	scratch *columnar.Scratch // the batch's lines, and the strings that are made of them
	texts   []string          // the fields of one column
	present []columnar.Row
	splitter
}

// NewScanner returns a scanner of some flat fields, which go by their positions. Other columns may
// be of any type. It refuses fields of the kinds that [literal.CanParse] does not take.
// With escapes, the last of the fields must be the last that Hive would read.
func NewScanner(source Lines, format Format, fields []columnar.Field, account *memory.Account) (*Scanner, error) {
	wanted := 0
	for _, field := range fields {
		if !literal.CanParse(field.Type.Kind) {
			return nil, fmt.Errorf("the column %s has the type %v, which has no twin in delimited text", field.Name, field.Type)
		}
		wanted = max(wanted, field.Position+1)
	}
	store := columnar.NewStore(account)
	splitter, err := newSplitter(format, wanted, store)
	if err != nil {
		return nil, err
	}
	s := &Scanner{
		source: source, fields: fields, store: store, scratch: store.Scratch(),
		texts: columnar.Slice[string](store), present: columnar.Slice[columnar.Row](store),
		splitter: splitter,
	}
	for _, field := range fields {
		s.vectors = append(s.vectors, store.Vector(field.Type))
	}
	return s, nil
}

// Next implements [columnar.Scanner].
func (s *Scanner) Next() (int, error) {
	s.scratch.Reset()
	rows, size := 0, 0
	for ; rows < columnar.BatchSize && size < batchBytes && !s.ended; rows++ {
		line, ok := s.source.Next()
		if !ok {
			s.ended = true
			break
		}
		if len(s.fields) == 0 {
			continue
		}
		if len(line) > math.MaxInt32-padding {
			return 0, fmt.Errorf("a line has %d bytes, more than Hive reads", len(line))
		}
		room, err := s.scratch.Take(len(line) + padding)
		if err != nil {
			return 0, err
		}
		s.keep(rows, room, line)
		size += len(room)
	}
	if s.ended && s.source.Err() != nil {
		return 0, s.source.Err()
	}
	return rows, nil
}

// Column implements [columnar.Scanner].
func (s *Scanner) Column(field int, rows []columnar.Row) (*columnar.Vector, error) {
	v, position := s.vectors[field], s.fields[field].Position
	v.Reset()
	present := s.present[:0]
	for _, row := range rows {
		text, ok := s.field(row, position)
		if !ok || text == s.format.Null {
			v.SetNull(row)
			continue
		}
		s.texts[row] = text
		present = append(present, row)
	}
	if v.Strings != nil {
		err := s.decode(present, s.format.ByRows && v.Type.Kind != columnar.String)
		if err != nil {
			return nil, err
		}
	}
	parse := literal.ParseVectorized
	if s.format.ByRows {
		parse = literal.Parse
	}
	for _, row := range present {
		parse(v, row, s.texts[row])
	}
	return v, nil
}

// decode unescapes the strings in s.texts, and repairs their UTF-8 if asked to.
func (s *Scanner) decode(rows []columnar.Row, repair bool) error {
	if !s.format.Escaped && !repair {
		return nil
	}
	for _, row := range rows {
		text := s.texts[row]
		if s.format.Escaped && strings.IndexByte(text, s.format.Escape) >= 0 {
			room, err := s.scratch.Take(len(text))
			if err != nil {
				return err
			}
			text = columnar.Borrow(appendUnescaped(room[:0], text, s.format.Escape))
		}
		if repair && !utf8.ValidString(text) {
			room, err := s.scratch.Take(len(text) * utf8.RuneLen(utf8.RuneError))
			if err != nil {
				return err
			}
			text = columnar.Borrow(literal.AppendRepaired(room[:0], text))
		}
		s.texts[row] = text
	}
	return nil
}

func appendUnescaped(dst []byte, text string, escape byte) []byte {
	for i := 0; i < len(text); i++ {
		b := text[i]
		if b == escape && i+1 < len(text) {
			i++
			b = text[i]
			switch b {
			case 'n':
				b = '\n'
			case 'r':
				b = '\r'
			}
		}
		dst = append(dst, b)
	}
	return dst
}

// Close implements [columnar.Scanner].
func (s *Scanner) Close() { s.store.Close() }
