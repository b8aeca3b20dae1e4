package formats

import (
	"context"
	"sync"

	"github.com/tezling/tezling/child/ipo"
	"github.com/tezling/tezling/internal/base/codec"
	"github.com/tezling/tezling/internal/base/writable"
	"github.com/tezling/tezling/internal/fs/vfs"
	"github.com/tezling/tezling/internal/mrio/buffers"
	"github.com/tezling/tezling/internal/mrio/seqfile"
)

// headerGuess is more than the size of a header without metadata.
const headerGuess = 512

// SequenceInput is the twin of SequenceFileInputFormat and CombineSequenceFileInputFormat.
func SequenceInput(job Job) (Reader, error) { return newSequenceReader(job) }

func newSequenceReader(job Job) (*sequenceReader, error) {
	const skipKey = "io.skip.checksum.errors"
	if job.Conf.Bool(skipKey, false) {
		return nil, ipo.Unsupportedf(ipo.ReasonSetting, "%s is true, and only Java can skip damaged records", skipKey)
	}
	return &sequenceReader{job: job}, job.checkSerialization()
}

func (j Job) checkSerialization() error {
	const key, stock = "io.serializations", "org.apache.hadoop.io.serializer.WritableSerialization"
	if classes := j.Conf.Strings(key, stock); len(classes) == 0 || classes[0] != stock {
		return ipo.Unsupportedf(ipo.ReasonSetting, "%s does not start with %s, so a SequenceFile's records may have another form", key, stock)
	}
	return nil
}

func (j Job) checkTypes(schema ipo.Schema) error {
	_, err := ipo.Find[writable.Type](j.Catalog, schema.Key)
	if err == nil {
		_, err = ipo.Find[writable.Type](j.Catalog, schema.Value)
	}
	return err
}

type sequenceReader struct {
	seqfile.Reader
	firstSchema
	job    Job
	window buffers.Window
	start  int64
}

func (s *sequenceReader) Inspect(ctx context.Context, r Range) error {
	h, err := s.fetchHeader(ctx, r)
	if err == nil {
		_, err = s.accept(h)
	}
	return err
}

func (s *sequenceReader) fetchHeader(ctx context.Context, r Range) (seqfile.Header, error) {
	file, err := r.FS.Open(ctx, r.Path, 0, headerGuess)
	if err != nil {
		return seqfile.Header{}, err
	}
	defer func() { _ = file.Close() }()
	var w buffers.Window
	defer w.Close()
	w.Reset(s.job.Account, file, 0, 0)
	return seqfile.ReadHeader(&w)
}

// accept returns a file's codec, if any, or the reason why the file needs Java.
func (s *sequenceReader) accept(h seqfile.Header) (*codec.Codec, error) {
	if err := s.job.checkTypes(h.Schema); err != nil {
		return nil, err
	}
	if err := s.agree(h.Schema); err != nil || h.Codec == "" {
		return nil, err
	}
	return s.job.Codec(h.Codec)
}

func (s *sequenceReader) Open(ctx context.Context, r Range, file vfs.Reader) error {
	if err := r.checkSize(file); err != nil {
		return err
	}
	account, split := s.job.Account, seqfile.Split{Start: r.Start, End: r.Start + r.Length, FileSize: file.Size()}
	s.start = r.Start
	s.window.Reset(account, file, split.Start, split.End)
	var h seqfile.Header
	var err error
	if r.Start == 0 {
		h, err = seqfile.ReadHeader(&s.window)
	} else {
		h, err = s.fetchHeader(ctx, r)
	}
	if err != nil {
		return err
	}
	c, err := s.accept(h)
	if err != nil {
		return err
	}
	s.Truncated = func() { s.job.Skips.truncated(r.Path) }
	s.Reset(account, &s.window, h, c, split)
	return s.Err()
}

func (s *sequenceReader) Consumed() int64 { return s.window.Offset() - s.start }

func (s *sequenceReader) Close() {
	s.Reader.Close()
	s.window.Close()
}

// firstSchema is the schema of a reader that learns it from its files.
type firstSchema struct {
	mu     sync.Mutex
	schema ipo.Schema
}

func (f *firstSchema) Schema() ipo.Schema {
	f.mu.Lock()
	defer f.mu.Unlock()
	return f.schema
}

func (f *firstSchema) agree(schema ipo.Schema) error {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.schema != (ipo.Schema{}) && f.schema != schema {
		return ipo.Unsupportedf(ipo.ReasonRecordType, "it holds records of %v, but another file of the split holds %v", schema, f.schema)
	}
	f.schema = schema
	return nil
}
