package table

import (
	"errors"
	"fmt"
	"reflect"
	"unsafe"

	"github.com/tezling/tezling/child/ipo"
	"github.com/tezling/tezling/internal/columnar"
	"github.com/tezling/tezling/internal/columnar/orc"
	"github.com/tezling/tezling/internal/columnar/parquet"
)

// footer is a file of Parquet or ORC.
type footer struct {
	names       []string
	types       []columnar.Type
	unsupported []string
	rows        int64
	scan        func([]columnar.Field) (columnar.Scanner, error)
}

func (f *footer) add(name string, t columnar.Type, unsupported string) {
	f.names, f.types, f.unsupported = append(f.names, name), append(f.types, t), append(f.unsupported, unsupported)
}

func (in *input) parquetFooter() (*footer, error) {
	file, err := parquet.Open(in.job.Account, in.file)
	if err != nil {
		return nil, err
	}
	f := &footer{rows: file.Rows(), scan: func(fields []columnar.Field) (columnar.Scanner, error) {
		return file.Scan(in.job.Account, in.file, parquet.Request{
			Start: in.Start, Length: in.Length, Fields: fields, ByPosition: true, ProlepticByDefault: true, WholeUnsigned: true,
		})
	}}
	for _, c := range file.Columns() {
		f.add(c.Name, c.Type, c.Unsupported)
	}
	return f, file.Check(parquet.Request{})
}

func (in *input) orcFooter() (*footer, error) {
	file, err := orc.Open(in.job.Account, in.file, in.file.Size())
	if err != nil {
		return nil, err
	}
	f := &footer{rows: file.Rows(), scan: func(fields []columnar.Field) (columnar.Scanner, error) {
		return file.Scan(in.job.Account, in.file, orc.Request{Start: in.Start, Length: in.Length, Fields: fields, ProlepticByDefault: true})
	}}
	for _, c := range file.Columns() {
		f.add(c.Name, c.Type, c.Unsupported)
	}
	return f, file.Check(orc.Request{})
}

// widened makes BIGINT of all integers, which holds an unsigned one too.
func widened(t columnar.Type) columnar.Type {
	var parts []columnar.Type
	for _, part := range t.Parts() {
		parts = append(parts, widened(part))
	}
	switch {
	case t.Kind.IsInteger():
		return columnar.Type{Kind: columnar.BigInt}
	case t.Kind == columnar.Array:
		return columnar.ArrayOf(parts[0])
	case t.Kind == columnar.Map:
		return columnar.MapOf(parts[0], parts[1])
	case t.Kind == columnar.Struct:
		return columnar.StructOf(t.FieldNames(), parts...)
	}
	return t
}

// columnRows fills a batch of structs, one column after another.
type columnRows struct {
	scanner  columnar.Scanner // nil if the file has no rows
	fields   []*field
	loaders  []loader
	template *template

	batch      reflect.Value
	stride     uintptr
	at, filled int
	bad        map[int]*rowError // in the batch

	start, before int64 // the range's offset, and its rows before the batch
	bytesPerRow   float64
}

func openColumns(in *input) (rowSource, error) {
	rows, err := in.planColumns()
	if obstacle, ok := errors.AsType[*ipo.Unsupported](err); ok {
		return nil, refusef("Go cannot read it: %s", obstacle.Reason)
	}
	if err != nil {
		return nil, err
	}
	return rows, nil
}

func (in *input) planColumns() (*columnRows, error) {
	open := in.orcFooter
	if in.spec.Format == Parquet {
		open = in.parquetFooter
	}
	f, err := open()
	if err != nil || f.rows == 0 && len(f.names) == 0 {
		return new(columnRows), err
	}
	positions, err := in.row.match(f.names, in.given)
	if err != nil {
		return nil, err
	}
	c := &columnRows{stride: in.row.size, start: in.Start, bytesPerRow: float64(in.file.Size()) / float64(max(f.rows, 1)), bad: make(map[int]*rowError)}
	if c.template, err = in.template(positions); err != nil {
		return nil, err
	}
	var wanted []columnar.Field
	for i, member := range in.row.fields {
		at := positions[i]
		if at < 0 {
			continue
		}
		if f.unsupported[at] != "" {
			return nil, refusef("the column %s has the type %s, which Go cannot read", f.names[at], f.unsupported[at])
		}
		if _, err := member.loaderFrom(f.types[at]); err != nil {
			return nil, refusef("the column %s: %v", f.names[at], err)
		}
		t := widened(f.types[at])
		load, _ := member.loaderFrom(t) // all integers are alike to it
		wanted = append(wanted, columnar.Field{Name: f.names[at], Position: at, Type: t})
		c.fields, c.loaders = append(c.fields, member), append(c.loaders, load)
	}
	size := int(min(f.rows, columnar.BatchSize))
	c.batch = reflect.MakeSlice(reflect.SliceOf(in.row.goType), size, size)
	c.scanner, err = f.scan(wanted)
	return c, err
}

func (c *columnRows) next() (unsafe.Pointer, error) {
	if c.at == c.filled {
		if err := c.fill(); err != nil || c.filled == 0 {
			return nil, err
		}
	}
	c.at++
	if len(c.bad) > 0 && c.bad[c.at-1] != nil {
		return nil, c.bad[c.at-1]
	}
	return unsafe.Add(c.batch.UnsafePointer(), uintptr(c.at-1)*c.stride), nil
}

func (c *columnRows) fill() (err error) {
	c.before += int64(c.filled)
	c.at, c.filled = 0, 0
	if c.scanner == nil {
		return nil
	}
	n, err := c.scanner.Next()
	if n > c.batch.Len() {
		return refusef("it has more rows than its footer says")
	}
	clear(c.bad)
	c.batch.Clear()
	for i := 0; i < n && len(c.template.fields) > 0; i++ {
		c.template.start(c.batch.Index(i))
	}
	for i := 0; i < len(c.fields) && n > 0 && err == nil; i++ {
		var v *columnar.Vector
		if v, err = c.scanner.Column(i, columnar.FirstRows(n)); err == nil {
			c.load(i, v, n)
		}
	}
	if err == nil {
		c.filled = n
	}
	return err
}

func (c *columnRows) load(field int, v *columnar.Vector, n int) {
	f, load := c.fields[field], c.loaders[field]
	first := unsafe.Add(c.batch.UnsafePointer(), f.offset)
	switch isPlain := !v.HasNulls && f.size == 8; {
	case isPlain && f.form == signed && v.Type.Kind == columnar.BigInt:
		scatter(first, c.stride, v.Ints[:n])
		return
	case isPlain && f.form == float && v.Floats != nil:
		scatter(first, c.stride, v.Floats[:n])
		return
	}
	for i := range n {
		if err := load(unsafe.Add(first, uintptr(i)*c.stride), v, columnar.Row(i)); err != nil && c.bad[i] == nil {
			c.bad[i] = c.badRow(i, f, err)
		}
	}
}

func scatter[T any](first unsafe.Pointer, stride uintptr, values []T) {
	for i, value := range values {
		*(*T)(unsafe.Add(first, uintptr(i)*stride)) = value
	}
}

func (c *columnRows) badRow(i int, f *field, err error) *rowError {
	return &rowError{BadRow{Offset: c.start, Line: c.before + int64(i) + 1, Column: f.column, Problem: err.Error()}, c.unit()}
}

func (c *columnRows) unit() string {
	if c.start == 0 {
		return "row"
	}
	return fmt.Sprintf("the split at offset %d, row", c.start)
}

func (c *columnRows) place() string { return fmt.Sprint(c.unit(), " ", c.before+int64(c.at)) }

func (c *columnRows) consumed() int64 { return int64(float64(c.before) * c.bytesPerRow) }

func (c *columnRows) close() {
	if c.scanner != nil {
		c.scanner.Close()
	}
}
