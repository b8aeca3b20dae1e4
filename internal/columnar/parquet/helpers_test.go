package parquet

import (
	"math"
	"os"
	"slices"
	"strings"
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

func readFile(t testing.TB, path string) []byte {
	t.Helper()
	content, err := os.ReadFile(path)
	vfstest.Must(t, err)
	return content
}

func load(t testing.TB, path string) sample {
	t.Helper()
	reader := scantest.InMemory(readFile(t, path))
	f, err := Open(vfstest.Account(t), reader)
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

func (f *File) flat() Request {
	r := f.everything()
	r.Fields = slices.DeleteFunc(r.Fields, func(field columnar.Field) bool { return field.Type.Kind.IsNested() })
	return r
}

// requestOf asks for columns such as "a:int b:string" of a whole file.
func requestOf(t testing.TB, columns string) Request {
	return Request{Length: math.MaxInt64, Fields: scantest.Fields(t, columns)}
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

// equalsListing compares a scan with what the oracle wrote, and reports each field's first difference.
func (s sample) equalsListing(t *testing.T, r Request, path string) {
	t.Helper()
	rows, listing := s.values(t, r), string(readFile(t, path))
	if want := strings.Count(listing, "\n"); len(rows) != want {
		t.Fatalf("read %d rows, and Hive %d", len(rows), want)
	}
	reported := make([]bool, len(r.Fields))
	wanted := strings.Fields(listing)
	for i, row := range rows {
		for j, field := range r.Fields {
			got, want := scantest.Show(row[j], field.Type), wanted[i*len(row)+j]
			if got != want && !reported[j] {
				t.Errorf("in row %d, %s as %v is %s, and for Hive %s", i, field.Name, field.Type, got, want)
				reported[j] = true
			}
		}
	}
}
