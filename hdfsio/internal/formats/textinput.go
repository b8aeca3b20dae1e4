package formats

import (
	"context"
	"fmt"
	"io"
	"math"

	"github.com/tezling/tezling/child/ipo"
	"github.com/tezling/tezling/hdfsio/internal/lines"
	"github.com/tezling/tezling/hdfsio/internal/vfs"
	"github.com/tezling/tezling/internal/codec"
	"github.com/tezling/tezling/internal/memory"
	"github.com/tezling/tezling/internal/writable"
)

// lineBufferSize makes reads large, yet keeps the lines in the processor's cache.
const lineBufferSize = 256 << 10

const delimiterKey, maxLengthKey = "textinputformat.record.delimiter", "mapreduce.input.linerecordreader.line.maxlength"

// TextInput is the twin of TextInputFormat and CombineTextInputFormat.
func TextInput(job Job) (Reader, error) {
	if delimiter, ok := job.Conf.Lookup(delimiterKey); ok {
		return newTextReader(job, []byte(delimiter))
	}
	return newTextReader(job, nil)
}

// NLineInput is the twin of NLineInputFormat. The client has put the lines into
// splits, and a custom delimiter does not count.
func NLineInput(job Job) (Reader, error) { return newTextReader(job, nil) }

func newTextReader(job Job, delimiter []byte) (*textReader, error) {
	options := lines.Options{Delimiter: delimiter, MaxLength: job.Conf.Int(maxLengthKey, math.MaxInt32), NewAPI: job.NewAPI}
	if err := job.Conf.Err(); err != nil {
		return nil, err
	}
	if err := options.Check(); err != nil {
		return nil, ipo.Unsupportedf("SETTING", "%v (%s, %s)", err, delimiterKey, maxLengthKey)
	}
	return &textReader{job: job, options: options}, nil
}

type textReader struct {
	*lines.Reader // made by the first Open
	job           Job
	options       lines.Options

	start      int64
	compressed countingReader // over the file, if there is a decoder
	decoder    io.ReadCloser
}

func (t *textReader) Schema() ipo.Schema {
	return ipo.Schema{Key: writable.Long.Class, Value: writable.Text.Class}
}

func (t *textReader) Inspect(_ context.Context, r Range) error {
	_, err := t.codecOf(r)
	return err
}

// codecOf returns nil for a plain file.
func (t *textReader) codecOf(r Range) (*codec.Codec, error) {
	class := codec.ClassForFile(t.job.Conf, r.Path.Name())
	if class == "" {
		return nil, nil
	}
	return t.job.codec(class)
}

func (t *textReader) Open(ctx context.Context, r Range, file vfs.Reader) error {
	t.closeDecoder()
	c, err := t.codecOf(r)
	if err != nil {
		return err
	}
	if c != nil && r.Start != 0 {
		return fmt.Errorf("its split starts at offset %d, but a file of %s can only be read whole", r.Start, c.Class)
	}
	if err := r.checkSize(file); c != nil && err != nil {
		return err
	}
	if t.Reader == nil {
		t.Reader = lines.NewReader(memory.From(ctx), t.options, lineBufferSize)
	}
	if c == nil {
		t.start = r.Start
		t.Reset(file, r.Start, r.Start+r.Length)
		return nil
	}
	t.compressed = countingReader{r: file}
	t.decoder = c.In(memory.From(ctx)).NewReader(&t.compressed)
	t.Reset(t.decoder, 0, lines.ToEOF)
	return nil
}

func (t *textReader) Consumed() int64 {
	if t.decoder != nil {
		return t.compressed.n
	}
	return t.Offset() - t.start
}

func (t *textReader) Close() {
	t.closeDecoder()
	if t.Reader != nil {
		t.Reader.Close()
	}
}

func (t *textReader) closeDecoder() {
	if t.decoder != nil {
		_ = t.decoder.Close() // its errors came from Read
		t.decoder = nil
	}
}

type countingReader struct {
	r io.Reader
	n int64
}

func (c *countingReader) Read(p []byte) (int, error) {
	n, err := c.r.Read(p)
	c.n += int64(n)
	return n, err
}
