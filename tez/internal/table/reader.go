package table

import (
	"context"
	"errors"
	"fmt"
	"reflect"
	"unsafe"

	"github.com/tezling/tezling/child/ipo"
	"github.com/tezling/tezling/internal/fs/vfs"
	"github.com/tezling/tezling/internal/mrio/formats"
)

// rowSource yields the rows of one range of a file.
type rowSource interface {
	// next returns the address of a row, which lasts until the next call, or nil at the end.
	// After a *rowError it may be called again.
	next() (unsafe.Pointer, error)
	// place says where the latest row lies.
	place() string
	consumed() int64
	close()
}

// input is a range of a file, with all that it takes to read it.
type input struct {
	formats.Range
	ctx      context.Context
	job      formats.Job
	spec     Spec
	file     vfs.Reader
	row      *shape
	tolerant bool // bad rows do not end the job
	directories
}

func (in *input) open() (rowSource, error) {
	if end := in.Start + in.Length; in.file.Size() < end {
		return nil, fmt.Errorf("it has %d bytes but had %d when the job started", in.file.Size(), end)
	}
	in.directories = directoriesOf(in.Path, in.row)
	rows, err := in.openFormat()
	if err == nil || in.ctx.Err() != nil {
		return rows, err
	}
	if actual := identify(in.file); actual != "" && actual != in.spec.Format {
		return nil, wrongFormat(actual)
	}
	return nil, err
}

func (in *input) openFormat() (rowSource, error) {
	switch in.spec.Format {
	case CSV:
		return openCSV(in)
	case JSON:
		return openJSON(in)
	}
	return openColumns(in)
}

// Reader is the input format of a table. Its records have no bytes: see [Reader.Row].
type Reader struct {
	input
	reject  func(BadRow)
	rows    rowSource // nil before a range's first row
	current unsafe.Pointer
	err     error
}

func newReader(job formats.Job) (formats.Reader, error) {
	spec, _, err := SpecOf(job.Conf)
	return &Reader{input: input{job: job, spec: spec}}, err
}

// Spec returns what the client has said of the source.
func (r *Reader) Spec() Spec { return r.spec }

// Bind names the struct to fill, before the first record. Bad rows go to reject, unless it is nil.
func (r *Reader) Bind(t reflect.Type, reject func(BadRow)) (err error) {
	r.reject, r.tolerant = reject, reject != nil
	r.row, err = shapeOfRow(t, r.spec.Format)
	return err
}

// Row returns the address of the latest record's struct, which lasts until the next.
func (r *Reader) Row() unsafe.Pointer { return r.current }

// Schema implements [ipo.Records].
func (*Reader) Schema() ipo.Schema { return ipo.Schema{} }

// Inspect implements [formats.Reader]. No JVM could take these tasks over.
func (*Reader) Inspect(context.Context, formats.Range) error { return nil }

// Open implements [formats.Reader].
func (r *Reader) Open(ctx context.Context, at formats.Range, file vfs.Reader) error {
	r.Close()
	r.ctx, r.Range, r.file = ctx, at, file
	return nil
}

// Next implements [ipo.Reader].
func (r *Reader) Next() (key, value []byte, ok bool) {
	if r.rows == nil && r.err == nil {
		r.rows, r.err = r.open()
	}
	for r.err == nil {
		r.current, r.err = r.rows.next()
		if r.err == nil {
			return nil, nil, r.current != nil
		}
		if bad, ok := errors.AsType[*rowError](r.err); ok && r.reject != nil {
			bad.File = r.Path.String()
			r.reject(bad.BadRow)
			r.err = context.Cause(r.ctx)
		}
	}
	return nil, nil, false
}

// Err implements [ipo.Records].
func (r *Reader) Err() error { return r.err }

// Place implements [formats.Placer].
func (r *Reader) Place() string {
	if r.rows == nil {
		return fmt.Sprint("offset ", r.Start)
	}
	return r.rows.place()
}

// Consumed implements [formats.Reader].
func (r *Reader) Consumed() int64 {
	if r.rows == nil {
		return 0
	}
	return r.rows.consumed()
}

// Close implements [formats.Reader].
func (r *Reader) Close() {
	if r.rows != nil {
		r.rows.close()
		r.rows = nil
	}
}
