// Package scantest has what the tests of the columnar formats share.
package scantest

import (
	"bytes"
	"fmt"
	"io"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/tezling/tezling/internal/columnar"
	"github.com/tezling/tezling/internal/testkit/vfstest"
)

// File is a vfs.Reader over bytes that counts what is read.
type File struct {
	*bytes.Reader
	BytesRead int64
}

// InMemory returns a file with the content.
func InMemory(content []byte) *File { return &File{Reader: bytes.NewReader(content)} }

// Close does nothing.
func (f *File) Close() error { return nil }

func (f *File) Read(p []byte) (int, error) {
	n, err := f.Reader.Read(p)
	f.BytesRead += int64(n)
	return n, err
}

// MoveTo sets where the next Read starts.
func (f *File) MoveTo(offset, _ int64) error {
	_, err := f.Seek(offset, io.SeekStart)
	return err
}

// Fields reads columns such as "a:int b:string", and leaves out arrays.
func Fields(t testing.TB, columns string) (fields []columnar.Field) {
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

// EachBatch calls use with the size of each batch, and closes the scanner.
func EachBatch(t testing.TB, scanner columnar.Scanner, use func(scanner columnar.Scanner, size int)) {
	t.Helper()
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

// Skim decodes up to a hundred batches and closes the scanner. Odd fields sit out most batches,
// and some fields the first rows, so they must skip and seek.
func Skim(scanner columnar.Scanner, fields int) error {
	defer scanner.Close()
	for batch := range 100 {
		size, err := scanner.Next()
		if size == 0 {
			return err
		}
		for field := 0; field < fields; field += 1 + min(batch%4, 1) {
			rows := columnar.FirstRows(size)[min(field%3, size-1):]
			if _, err = scanner.Column(field, rows); err != nil {
				return err
			}
		}
	}
	return nil
}

// Values returns the rows of a scan. It looks at a batch only when all its columns are decoded, so that none may overwrite another.
func Values(t testing.TB, scanner columnar.Scanner, fields int) (rows [][]columnar.Value) {
	t.Helper()
	vectors := make([]*columnar.Vector, fields)
	EachBatch(t, scanner, func(_ columnar.Scanner, size int) {
		for field := range vectors {
			var err error
			vectors[field], err = scanner.Column(field, columnar.FirstRows(size))
			vfstest.Must(t, err)
		}
		for _, row := range columnar.FirstRows(size) {
			values := make([]columnar.Value, fields)
			for field, v := range vectors {
				values[field] = v.Value(row)
				values[field].String = strings.Clone(values[field].String)
			}
			rows = append(rows, values)
		}
	})
	return rows
}

// Same takes two NULLs for equal.
func Same(x, y columnar.Value) bool { return x.Null == y.Null && x.Compare(y) == 0 }

// Show prints a value as the Java oracles do.
func Show(x columnar.Value, t columnar.Type) string {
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

// CheckShares wants any number of shares to have each row of a scan once, and none of them to have all.
func CheckShares(t testing.TB, rowsOf func(columnar.Share) [][]columnar.Value) {
	t.Helper()
	all := rowsOf(columnar.Share{})
	for count := 2; count <= 5; count++ {
		missing := make(map[string]int)
		for _, row := range all {
			missing[fmt.Sprint(row)]++
		}
		for index := range count {
			rows := rowsOf(columnar.Share{Index: index, Count: count})
			if len(rows) == len(all) {
				t.Errorf("share %d of %d has all %d rows", index, count, len(all))
			}
			for _, row := range rows {
				missing[fmt.Sprint(row)]--
			}
		}
		for row, times := range missing {
			if times != 0 {
				t.Fatalf("%d shares lack %s %d times", count, row, times)
			}
		}
	}
}

// Codes remembers what the codes of dictionaries have stood for.
type Codes map[dictionaryCode]string

type dictionaryCode struct {
	dictionary *columnar.Dictionary
	code       uint32
}

// Agree reports whether a row's code, if it has one, lies in its dictionary and has always meant the same.
func (c Codes) Agree(v *columnar.Vector, row columnar.Row) bool {
	if v.Dictionary == nil || v.IsNull(row) {
		return true
	}
	key := dictionaryCode{v.Dictionary, v.Codes[row]}
	if _, seen := c[key]; !seen {
		c[key] = strings.Clone(v.Strings[row])
	}
	return int(key.code) < v.Dictionary.Size && c[key] == v.Strings[row]
}

// Passes reports whether a scanner must keep a value.
func Passes(c columnar.Condition, x columnar.Value) bool {
	if x.Null {
		return c.Null
	}
	return math.IsNaN(x.Float) && len(c.Spans) > 0 || c.Admits(columnar.Summary{NoNulls: true, Span: columnar.Span{Low: x, High: x}})
}

// CheckLazyReads asks new scanners for random rows of random fields, and leaves out whole batches.
func CheckLazyReads(t *testing.T, all [][]columnar.Value, fields []columnar.Field, rounds int, scan func() columnar.Scanner) {
	codes := Codes{}
	random := rand.New(rand.NewPCG(1, 2))
	for range rounds {
		first, rarity := 0, 1+random.IntN(5)
		EachBatch(t, scan(), func(scanner columnar.Scanner, size int) {
			for _, field := range random.Perm(len(fields)) {
				if random.IntN(rarity) != 0 {
					continue
				}
				oneIn := 1 << random.IntN(11)
				rows := slices.DeleteFunc(slices.Clone(columnar.FirstRows(size)), func(columnar.Row) bool { return random.IntN(oneIn) != 0 })
				v, err := scanner.Column(field, rows)
				vfstest.Must(t, err)
				for _, row := range rows {
					got, want := v.Value(row), all[first+int(row)][field]
					if !Same(got, want) || !codes.Agree(v, row) {
						t.Fatalf("in row %d, %s is %v and not %v", first+int(row), fields[field].Name, got, want)
					}
				}
			}
			first += size
		})
	}
}
