// Package text reads lines as Hive's SerDes do: delimited text, CSV and JSON. It also writes delimited text.
//
// A line is a row. In delimited text, fields that it lacks are NULL, as are those that are no value of their type, and
// further fields are dropped. A line is split only as far as the wanted fields, and only if its row is wanted.
package text

import (
	"fmt"
	"math"
	"strings"
	"unicode/utf8"

	"github.com/tezling/tezling/internal/base/memory"
	"github.com/tezling/tezling/internal/columnar"
	"github.com/tezling/tezling/internal/columnar/literal"
	"github.com/tezling/tezling/internal/columnar/packed"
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
	Inner     []byte // the separators within a column, from the outermost on
	Escaped   bool   // escape.delim is set
	Escape    byte   // escape.delim
	Null      string // serialization.null.format
	// LastTakesRest is serialization.last.column.takes.rest, which needs the number of Columns.
	LastTakesRest bool
	// Columns, unless it is 0, is how many a line has. Those that the table has gained since are NULL.
	Columns int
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
	others  []columnar.Row
	parser  FieldParser
	item    []byte
	unseen  [][]byte // the batch's lines, from the first that is not known to be ASCII
	splitter
}

// Check returns an error if a field has no twin in this format.
func (f Format) Check(field columnar.Field) error {
	isOdd := func(t columnar.Type) bool { return columnar.DayTime <= t.Kind && t.Kind <= columnar.Instant }
	if field.Type.Has(isOdd) || Levels(field.Type) > len(f.Inner) {
		return fmt.Errorf("the column %s has the type %v, which has no Go twin in delimited text", field.Name, field.Type)
	}
	return nil
}

// NewScanner returns a scanner of some fields, which go by their positions, or the error of [Format.Check].
// With escapes, the last of the fields must be the last that Hive would read.
func NewScanner(source Lines, format Format, fields []columnar.Field, account *memory.Account) (*Scanner, error) {
	wanted := 0
	for _, field := range fields {
		if err := format.Check(field); err != nil {
			return nil, err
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
		texts: columnar.Slice[string](store), present: columnar.Slice[columnar.Row](store), others: columnar.Slice[columnar.Row](store),
		splitter: splitter, parser: FieldParser{Format: format},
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
	s.unseen, s.begun = s.lines[:rows], false
	if s.ended && s.source.Err() != nil {
		return 0, s.source.Err()
	}
	return rows, nil
}

// Resume lets a scanner that has reached the end of its lines ask for more.
func (s *Scanner) Resume() { s.ended = false }

// Column implements [columnar.Scanner].
func (s *Scanner) Column(field int, rows []columnar.Row) (*columnar.Vector, error) {
	v, position := s.vectors[field], s.fields[field].Position
	v.Reset()
	s.split(rows, position)
	if s.takesShortNumbers(v.Type, position) {
		rows = s.parseShortNumbers(v, rows, position)
	}
	present := s.find(v, rows, position)
	if v.Type.Kind == columnar.Binary || v.Type.Kind.IsNested() {
		return v, s.parseItems(v, present)
	}
	if v.Strings != nil {
		v.ASCII = s.isASCII()
		err := s.decode(present, s.format.ByRows && v.Type.Kind != columnar.String && !v.ASCII)
		if err != nil {
			return nil, err
		}
	}
	literal.ParseRows(v, present, s.texts, !s.format.ByRows)
	return v, nil
}

// find puts a column's fields into s.texts, and returns the rows that have one. It makes the others NULL.
func (s *Scanner) find(v *columnar.Vector, rows []columnar.Row, position int) []columnar.Row {
	absent := s.format.Columns > 0 && position >= s.format.Columns
	takesRest := s.format.LastTakesRest && position == s.format.Columns-1
	isGreedy := position == s.greedy
	present, null := s.present[:0], s.format.Null
	lines, known, starts, width, texts := s.lines, s.known, s.starts[position:], s.width, s.texts
	for _, row := range rows {
		if int(known[row]) <= position || absent {
			v.SetNull(row)
			continue
		}
		line, start, end := lines[row], starts[int(row)*width], int(starts[int(row)*width+1])-1
		if takesRest || isGreedy && end == len(line)-padding-1 {
			end = len(line) - padding
		}
		// The first byte is easier to predict than the length. An empty field has a delimiter there.
		text := columnar.Borrow(line[start:end])
		if (null == "" || line[start] == null[0]) && text == null {
			v.SetNull(row)
			continue
		}
		texts[row] = text
		present = append(present, row)
	}
	return present
}

// isASCII looks at the batch's lines when it is first asked.
func (s *Scanner) isASCII() bool {
	for len(s.unseen) > 0 && literal.IsASCII(s.unseen[0]) {
		s.unseen = s.unseen[1:]
	}
	return len(s.unseen) == 0
}

func (s *Scanner) parseItems(v *columnar.Vector, rows []columnar.Row) error {
	for _, row := range rows {
		s.item = s.parser.Append(s.item[:0], v.Type, s.texts[row])
		kept, err := s.scratch.Copy(columnar.Borrow(s.item))
		if err != nil {
			return err
		}
		packed.At(kept, 0).Store(v, row)
	}
	return nil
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
