package formats

import (
	"context"

	"github.com/tezling/tezling/child/ipo"
	"github.com/tezling/tezling/internal/base/writable"
	"github.com/tezling/tezling/internal/fs/vfs"
	"github.com/tezling/tezling/internal/mrio/buffers"
)

// SequenceAsTextInput is the twin of SequenceFileAsTextInputFormat.
func SequenceAsTextInput(job Job) (Reader, error) {
	r, err := newSequenceReader(job)
	return &asTextReader{sequenceReader: r}, err
}

type asTextReader struct {
	*sequenceReader
	key, value stringer
	err        error
}

func (*asTextReader) Schema() ipo.Schema { return textPairs }

func (a *asTextReader) Inspect(ctx context.Context, r Range) error {
	err := a.sequenceReader.Inspect(ctx, r)
	if err == nil {
		_, _, err = a.printers()
	}
	return err
}

func (a *asTextReader) Open(ctx context.Context, r Range, file vfs.Reader) error {
	a.key.text.Account, a.value.text.Account = a.job.Account, a.job.Account
	err := a.sequenceReader.Open(ctx, r, file)
	if err == nil {
		a.key.print, a.value.print, err = a.printers()
	}
	return err
}

func (a *asTextReader) printers() (key, value printer, err error) {
	schema := a.sequenceReader.Schema()
	if key, err = toString(a.job.Catalog, schema.Key); err == nil {
		value, err = toString(a.job.Catalog, schema.Value)
	}
	return key, value, err
}

func (a *asTextReader) Next() (key, value []byte, ok bool) {
	if key, value, ok = a.sequenceReader.Next(); !ok {
		return nil, nil, false
	}
	key, a.err = a.key.convert(key)
	if a.err == nil {
		value, a.err = a.value.convert(value)
	}
	return key, value, a.err == nil
}

func (a *asTextReader) Err() error {
	if a.err != nil {
		return a.err
	}
	return a.sequenceReader.Err()
}

func (a *asTextReader) Close() {
	a.key.text.Free()
	a.value.text.Free()
	a.sequenceReader.Close()
}

type printer func(dst, b []byte) []byte

// toString returns the twin of that method, which is not always what TextOutputFormat prints.
func toString(catalog *ipo.Catalog, class string) (printer, error) {
	switch class {
	case writable.Null.Class:
		return func(dst, _ []byte) []byte { return append(dst, "(null)"...) }, nil
	case writable.Text.Class:
		return func(dst, b []byte) []byte { return writable.AppendDecoded(dst, writable.TextContent(b)) }, nil
	}
	c, err := textLayout{catalog: catalog}.column(class)
	return c.print, err
}

// stringer turns values into Texts.
type stringer struct {
	print printer
	text  buffers.Bytes
}

func (s *stringer) convert(b []byte) ([]byte, error) {
	// A byte prints as three at most, unless it is part of a number.
	const room, longestNumber = writable.MaxVIntLen, 20
	s.text.B = s.text.B[:0]
	if err := s.text.Grow(room + longestNumber + 3*len(b)); err != nil {
		return nil, err
	}
	text := s.print(s.text.B[:room], b)
	size := int64(len(text) - room)
	text = text[room-writable.SizeVInt(size):]
	writable.AppendVInt(text[:0], size)
	return text, nil
}
