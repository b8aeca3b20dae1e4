package orc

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
	bytesRead int
}

func inMemory(content []byte) *memoryFile { return &memoryFile{Reader: bytes.NewReader(content)} }

func (f *memoryFile) Close() error { return nil }

func (f *memoryFile) Read(p []byte) (int, error) {
	n, err := f.Reader.Read(p)
	f.bytesRead += n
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

func load(t testing.TB, path string) sample {
	t.Helper()
	content, err := os.ReadFile(path)
	vfstest.Must(t, err)
	reader := inMemory(content)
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

// fieldsOf reads columns such as "a:int b:string", and leaves out arrays.
func fieldsOf(t testing.TB, columns string) (fields []columnar.Field) {
	for i, column := range strings.Fields(columns) {
		name, typeName, _ := strings.Cut(column, ":")
		if strings.HasPrefix(typeName, "array") {
			continue
		}
		parsed, err := columnar.ParseType(typeName)
		vfstest.Must(t, err)
		fields = append(fields, columnar.Field{Name: name, Position: i, Type: parsed})
	}
	return fields
}

// eachBatch calls use with the size of each batch. The scan must leave nothing in the ledger.
func (s sample) eachBatch(t testing.TB, r Request, use func(scanner columnar.Scanner, size int)) {
	t.Helper()
	account := vfstest.Account(t)
	scanner, err := s.Scan(account, s.reader, r)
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

func (s sample) values(t testing.TB, r Request) (rows [][]columnar.Value) {
	t.Helper()
	s.eachBatch(t, r, func(scanner columnar.Scanner, size int) {
		first := len(rows)
		rows = append(rows, make([][]columnar.Value, size)...)
		for field := range r.Fields {
			v, err := scanner.Column(field, columnar.FirstRows(size))
			vfstest.Must(t, err)
			for _, row := range columnar.FirstRows(size) {
				value := v.Value(row)
				value.String = strings.Clone(value.String)
				rows[first+int(row)] = append(rows[first+int(row)], value)
			}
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
