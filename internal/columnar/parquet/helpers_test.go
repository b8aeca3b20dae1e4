package parquet

import (
	"bytes"
	"fmt"
	"io"
	"math"
	"os"
	"strings"
	"testing"

	"github.com/tezling/tezling/internal/columnar"
	"github.com/tezling/tezling/internal/testkit/vfstest"
)

// memoryFile is a vfs.Reader that counts what is read.
type memoryFile struct {
	*bytes.Reader
	bytesRead int64
}

func inMemory(content []byte) *memoryFile { return &memoryFile{Reader: bytes.NewReader(content)} }

func (f *memoryFile) Close() error { return nil }

func (f *memoryFile) Read(p []byte) (int, error) {
	n, err := f.Reader.Read(p)
	f.bytesRead += int64(n)
	return n, err
}

func (f *memoryFile) MoveTo(offset, _ int64) error {
	_, err := f.Seek(offset, io.SeekStart)
	return err
}

// sample is an open file.
type sample struct {
	*File
	reader *memoryFile
}

func readFile(t testing.TB, path string) []byte {
	t.Helper()
	content, err := os.ReadFile(path)
	vfstest.Must(t, err)
	return content
}

func load(t testing.TB, path string) sample {
	t.Helper()
	reader := inMemory(readFile(t, path))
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

// requestOf asks for columns such as "a:int b:string" of a whole file.
func requestOf(t testing.TB, columns string) Request {
	r := Request{Length: math.MaxInt64}
	for i, column := range strings.Fields(columns) {
		name, typeName, _ := strings.Cut(column, ":")
		parsed, err := columnar.ParseType(typeName)
		vfstest.Must(t, err)
		r.Fields = append(r.Fields, columnar.Field{Name: name, Position: i, Type: parsed})
	}
	return r
}

// eachBatch calls use with the size of each batch. The scan must leave nothing in the ledger.
func (s sample) eachBatch(t testing.TB, r Request, use func(scanner columnar.Scanner, size int)) {
	t.Helper()
	scanner, err := s.Scan(vfstest.Account(t), s.reader, r)
	vfstest.Must(t, err)
	defer scanner.Close()
	for {
		size, err := scanner.Next()
		vfstest.Must(t, err)
		if size == 0 {
			return
		}
		use(scanner, size)
	}
}

// values looks at a batch only when all its columns are decoded, so that none may overwrite another.
func (s sample) values(t testing.TB, r Request) (rows [][]columnar.Value) {
	t.Helper()
	vectors := make([]*columnar.Vector, len(r.Fields))
	s.eachBatch(t, r, func(scanner columnar.Scanner, size int) {
		for field := range vectors {
			var err error
			vectors[field], err = scanner.Column(field, columnar.FirstRows(size))
			vfstest.Must(t, err)
		}
		for _, row := range columnar.FirstRows(size) {
			values := make([]columnar.Value, len(vectors))
			for field, v := range vectors {
				values[field] = v.Value(row)
				values[field].String = strings.Clone(values[field].String)
			}
			rows = append(rows, values)
		}
	})
	return rows
}

func same(x, y columnar.Value) bool { return x.Null == y.Null && x.Compare(y) == 0 }

// show prints a value as the oracle does.
func show(x columnar.Value, t columnar.Type) string {
	switch {
	case x.Null:
		return "NULL"
	case math.IsNaN(x.Float):
		return "NaN"
	case t.Kind.Layout() == columnar.InFloats:
		return fmt.Sprintf("%x", math.Float64bits(x.Float))
	case t.Kind.Layout() == columnar.InStrings:
		return fmt.Sprintf("x%x", x.String)
	}
	return string(x.Int.Append(nil, 0))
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
			got, want := show(row[j], field.Type), wanted[i*len(row)+j]
			if got != want && !reported[j] {
				t.Errorf("in row %d, %s as %v is %s, and for Hive %s", i, field.Name, field.Type, got, want)
				reported[j] = true
			}
		}
	}
}
