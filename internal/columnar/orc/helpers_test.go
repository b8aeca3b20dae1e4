package orc

import (
	"math"
	"os"
	"testing"

	"github.com/tezling/tezling/internal/columnar"
	"github.com/tezling/tezling/internal/testkit/scantest"
	"github.com/tezling/tezling/internal/testkit/vfstest"
)

// sample is an open file.
type sample struct {
	*File
	reader *scantest.File
}

func load(t testing.TB, path string) sample {
	t.Helper()
	content, err := os.ReadFile(path)
	vfstest.Must(t, err)
	reader := scantest.InMemory(content)
	f, err := Open(vfstest.Account(t), reader, reader.Size())
	vfstest.Must(t, err)
	return sample{f, reader}
}

// everything asks for all flat columns, in their own types.
func (f *File) everything() Request {
	r := Request{Length: math.MaxInt64}
	for i, c := range f.Columns() {
		if c.Unsupported == "" {
			r.Fields = append(r.Fields, columnar.Field{Name: c.Name, Position: i, Type: c.Type})
		}
	}
	return r
}

// scan must leave nothing in the ledger once it is closed.
func (s sample) scan(t testing.TB, r Request) columnar.Scanner {
	t.Helper()
	scanner, err := s.Scan(vfstest.Account(t), s.reader, r)
	vfstest.Must(t, err)
	return scanner
}

func (s sample) values(t testing.TB, r Request) [][]columnar.Value {
	t.Helper()
	return scantest.Values(t, s.scan(t, r), len(r.Fields))
}
