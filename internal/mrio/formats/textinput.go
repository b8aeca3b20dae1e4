package formats

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"math"

	"github.com/tezling/tezling/child/ipo"
	"github.com/tezling/tezling/internal/base/codec"
	"github.com/tezling/tezling/internal/base/conf"
	"github.com/tezling/tezling/internal/base/writable"
	"github.com/tezling/tezling/internal/fs/vfs"
	"github.com/tezling/tezling/internal/mrio/lines"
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
	t := &textReader{job: job, options: options}
	if len(delimiter) > 1 {
		t.sizes = findReadSizes(job.Conf)
	}
	if err := job.Conf.Err(); err != nil {
		return nil, err
	}
	if len(delimiter) > 1 && (t.sizes.buffer <= 0 || t.sizes.block <= 0) {
		return nil, errors.New("io.file.buffer.size and dfs.blocksize must be positive")
	}
	if err := options.Check(); err != nil {
		return nil, ipo.Unsupportedf(ipo.ReasonSetting, "%v (%s, %s)", err, delimiterKey, maxLengthKey)
	}
	t.options.Skipped = func(offset, size int64) { job.Skips.longLine(t.path, offset, size, options.MaxLength) }
	return t, nil
}

type textReader struct {
	*lines.Reader // made by the first Open
	job           Job
	options       lines.Options
	sizes         readSizes // set only for a delimiter of several bytes

	path       vfs.Path
	start      int64
	compressed countingReader // over the file, if there is a decoder
	decoder    io.ReadCloser
	bzip2      *codec.Bzip2Reader // kept from one bzip2 file to the next
}

func (t *textReader) Schema() ipo.Schema {
	return ipo.Schema{Key: writable.Long.Class, Value: writable.Text.Class}
}

func (t *textReader) Inspect(ctx context.Context, r Range) error {
	if t.isBzip2(r) {
		return t.checkBzip2()
	}
	c, err := t.codecOf(r)
	if err != nil {
		return err
	}
	return t.checkReads(ctx, r, c)
}

// checkReads leaves a file to Java if its records depend on Java's reads, and those
// cannot be worked out.
func (t *textReader) checkReads(ctx context.Context, r Range, c *codec.Codec) error {
	settings := t.job.Conf
	if !t.options.ReadsMatter() || settings.Bool(conf.OwnClientKey, false) {
		return nil
	}
	const cause = "Java's records for this delimiter (%s) depend on how its reads fall, which %s decides"
	switch {
	case c != nil && !c.InBlocks():
		return ipo.Unsupportedf(ipo.ReasonSetting, cause, delimiterKey, "its compression library")
	case c != nil || r.Path.Scheme == "file":
		return nil
	case r.Path.Scheme != "hdfs":
		return ipo.Unsupportedf(ipo.ReasonSetting, cause, delimiterKey, "its client of "+r.Path.Scheme)
	case settings.Bool("dfs.client.read.shortcircuit", false):
		return ipo.Unsupportedf(ipo.ReasonSetting, cause, delimiterKey, "dfs.client.read.shortcircuit")
	}
	blocks, ok := r.FS.(vfs.Replicator)
	if !ok {
		return nil
	}
	plain, err := blocks.Replicated(ctx, r.Path)
	if err == nil && !plain {
		return ipo.Unsupportedf(ipo.ReasonSetting, cause, delimiterKey, "the file's erasure coding or encryption")
	}
	return err
}

func (t *textReader) isBzip2(r Range) bool {
	return codec.ClassForFile(t.job.Conf, r.Path.Name()) == codec.Bzip2Class
}

// checkBzip2 refuses the options under which Java ends a split of a bzip2 file
// by other rules than one of a plain file.
func (t *textReader) checkBzip2() error {
	if t.options.NewAPI && t.options.MaxLength < math.MaxInt32 {
		return ipo.Unsupportedf(ipo.ReasonSetting, "bzip2 input is combined with a maximum line length (%s)", maxLengthKey)
	}
	return nil
}

// openBzip2 reads the split's blocks as if they were a split of a plain file at
// the same offset, which is also how Java comes by its keys.
func (t *textReader) openBzip2(r Range, file vfs.Reader) error {
	err := cmp.Or(t.checkBzip2(), r.checkSize(file))
	if err == nil && t.bzip2 == nil {
		t.bzip2, err = codec.NewBzip2Reader(t.job.Account)
	}
	if err != nil {
		return err
	}
	t.start = r.Start
	t.bzip2.Reset(file, r.Start, r.Start+r.Length, func(size int64) { t.EndAt(r.Start + size) })
	t.bzip2.Truncated = t.truncated
	t.ResetUnbounded(t.bzip2, r.Start)
	if len(t.options.Delimiter) > 1 {
		t.FollowReads(t.sizes.buffer)
	}
	return nil
}

// codecOf returns nil for a plain file.
func (t *textReader) codecOf(r Range) (*codec.Codec, error) {
	class := codec.ClassForFile(t.job.Conf, r.Path.Name())
	if class == "" {
		return nil, nil
	}
	return t.job.Codec(class)
}

func (t *textReader) Open(_ context.Context, r Range, file vfs.Reader) error {
	if t.Reader == nil {
		t.Reader = lines.NewReader(t.job.Account, t.options, lineBufferSize)
	}
	t.path = r.Path
	t.closeDecoder()
	if t.isBzip2(r) {
		return t.openBzip2(r, file)
	}
	t.closeBzip2()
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
	if c == nil {
		t.openPlain(r, file)
	} else {
		t.openWhole(c.In(t.job.Account), file)
	}
	return nil
}

func (t *textReader) openPlain(r Range, file vfs.Reader) {
	t.start = r.Start
	if !t.options.ReadsMatter() {
		t.Reset(file, r.Start, r.Start+r.Length)
		return
	}
	t.Reset(t.sizes.over(file, r), r.Start, r.Start+r.Length)
	t.FollowReads(t.sizes.buffer)
}

func (t *textReader) openWhole(c codec.Codec, file vfs.Reader) {
	t.compressed = countingReader{r: file}
	t.decoder = c.NewReader(&t.compressed)
	if !c.InBlocks() {
		t.Reset(t.decoder, 0, lines.ToEOF)
		return
	}
	t.Reset(wholeBlocks{t}, 0, lines.ToEOF)
	if t.options.ReadsMatter() {
		t.FollowReads(t.sizes.buffer)
	}
}

// wholeBlocks reads the decoder, and takes the end of the file within a block for
// the end of the text. A connection that ends there stays an error.
type wholeBlocks struct{ t *textReader }

func (w wholeBlocks) Read(p []byte) (int, error) {
	n, err := w.t.decoder.Read(p)
	if w.t.compressed.ended && errors.Is(err, io.ErrUnexpectedEOF) {
		w.t.truncated()
		return n, io.EOF
	}
	return n, err
}

func (t *textReader) truncated() { t.job.Skips.truncated(t.path) }

func (t *textReader) Place() string { return fmt.Sprint("offset ", t.LastOffset()) }

func (t *textReader) Consumed() int64 {
	if t.bzip2 != nil {
		return t.bzip2.Offset() - t.start
	}
	if t.decoder != nil {
		return t.compressed.n
	}
	return t.Offset() - t.start
}

func (t *textReader) Close() {
	t.closeDecoder()
	t.closeBzip2()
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

func (t *textReader) closeBzip2() {
	if t.bzip2 != nil {
		t.bzip2.Close()
		t.bzip2 = nil
	}
}

type countingReader struct {
	r     io.Reader
	n     int64
	ended bool
}

func (c *countingReader) Read(p []byte) (int, error) {
	n, err := c.r.Read(p)
	c.n += int64(n)
	c.ended = err == io.EOF // a wrapped EOF is a broken connection, not the end
	return n, err
}
