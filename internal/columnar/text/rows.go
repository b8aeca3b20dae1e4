package text

import (
	"errors"
	"unicode/utf8"

	"github.com/tezling/tezling/internal/base/memory"
	"github.com/tezling/tezling/internal/columnar"
	"github.com/tezling/tezling/internal/columnar/literal"
	"github.com/tezling/tezling/internal/columnar/packed"
)

// RowParser is a SerDe that takes a line apart as a whole.
type RowParser interface {
	// Split takes a line of valid UTF-8, which lasts until the next. Its errors quote nothing of the line.
	Split(line string) error
	// Append appends a field of that line as an item.
	Append(dst []byte, field columnar.Field) ([]byte, error)
}

type rowScanner struct {
	source  Lines
	parser  RowParser
	fields  []columnar.Field
	vectors []*columnar.Vector
	store   *columnar.Store
	scratch *columnar.Scratch
	ended   bool

	repaired, items []byte
}

// NewRowScanner returns a scanner of some fields.
func NewRowScanner(source Lines, parser RowParser, fields []columnar.Field, account *memory.Account) columnar.Scanner {
	store := columnar.NewStore(account)
	s := &rowScanner{source: source, parser: parser, fields: fields, store: store, scratch: store.Scratch()}
	for _, field := range fields {
		s.vectors = append(s.vectors, store.Vector(field.Type))
	}
	return s
}

func (s *rowScanner) Next() (int, error) {
	s.scratch.Reset()
	for _, v := range s.vectors {
		v.Reset()
	}
	rows, size := 0, 0
	for ; rows < columnar.BatchSize && size < batchBytes && !s.ended; rows++ {
		line, ok := s.source.Next()
		if !ok {
			s.ended = true
			break
		}
		if err := s.parse(columnar.Borrow(line), columnar.Row(rows)); err != nil {
			return 0, err
		}
		size += len(s.items)
	}
	if s.ended && s.source.Err() != nil {
		return 0, s.source.Err()
	}
	return rows, nil
}

// maxRow is the size of the longest line that a [RowParser] gets.
const maxRow = 64 << 20

var errLongRow = errors.New("a line is longer than 64 MiB")

// treeFactor is about how many times its size a line of many small values takes while it is parsed.
const treeFactor = 8

func (s *rowScanner) parse(line string, row columnar.Row) error {
	if len(line) > maxRow {
		return errLongRow
	}
	if len(line) > batchBytes {
		if err := s.store.Account().Fits(memory.Vectors, treeFactor*int64(len(line))); err != nil {
			return err
		}
	}
	if !utf8.ValidString(line) {
		s.repaired = literal.AppendRepaired(s.repaired[:0], line)
		line = columnar.Borrow(s.repaired)
	}
	err := s.parser.Split(line)
	s.items = s.items[:0]
	for i := 0; i < len(s.fields) && err == nil; i++ {
		s.items, err = s.parser.Append(s.items, s.fields[i])
	}
	if err != nil {
		return err
	}
	kept, err := s.scratch.Copy(columnar.Borrow(s.items))
	for i, item := range packed.All(kept) {
		item.Store(s.vectors[i], row)
	}
	return err
}

func (s *rowScanner) Column(field int, _ []columnar.Row) (*columnar.Vector, error) {
	return s.vectors[field], nil
}

func (s *rowScanner) Close() { s.store.Close() }
