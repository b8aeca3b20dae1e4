package fetch

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/tezling/tezling/internal/memory"
	"github.com/tezling/tezling/internal/shuffle/ifile"
)

const scratchSize = 128 << 10

// worker fetches one batch at a time.
type worker struct {
	*Scheduler
	client  *client
	account *memory.Account
	scratch *memory.Buffer // nil until a segment goes to disk or stays there
}

// ownError is the consumer's own, such as a full disk. No producer is blamed,
// and the attempt fails.
type ownError struct{ error }

func (e ownError) Unwrap() error { return e.error }

// fetch delivers what it can of a batch. Sources that it neither delivers nor
// lists as failures were not tried.
func (w *worker) fetch(ctx context.Context, batch []*source) ([]failure, error) {
	var failures []failure
	if batch[0].lane.local {
		for _, src := range batch {
			if err := w.fetchLocal(ctx, src); err != nil {
				failures = append(failures, failure{src, err})
			}
		}
	} else {
		failures = w.fetchRemote(ctx, batch)
	}
	for _, f := range failures {
		if errors.As(f.err, new(ownError)) {
			return nil, fmt.Errorf("storing %s: %w", f.source, f.err)
		}
	}
	return failures, nil
}

func (w *worker) fetchRemote(ctx context.Context, batch []*source) []failure {
	body, length, err := w.client.get(ctx, batch)
	if errors.Is(err, errServer) {
		return w.isolate(ctx, batch, err)
	}
	if err != nil {
		return failAll(batch, err)
	}
	defer body.Close()
	r := &reply{body: body, length: length, composite: w.Composite}
	for i, src := range batch {
		extent, err := r.header(src)
		if errors.Is(err, os.ErrDeadlineExceeded) {
			return failAll(batch[i:], err)
		}
		if err != nil {
			_ = body.Close()
			return w.isolate(ctx, batch[i:], err)
		}
		if err := w.receive(ctx, &Segment{source: src, Extent: extent}, body); err != nil {
			return []failure{{src, err}}
		}
	}
	return nil
}

// isolate handles an error that any one source of a batch may have caused. It
// asks for each alone, lest the AM run healthy producers again.
func (w *worker) isolate(ctx context.Context, batch []*source, err error) (failures []failure) {
	if len(batch) == 1 {
		return failAll(batch, err)
	}
	for i := range batch {
		failed := w.fetchRemote(ctx, batch[i:i+1])
		failures = append(failures, failed...)
		if len(failed) > 0 && (errors.Is(failed[0].err, noConnection) || errors.Is(failed[0].err, os.ErrDeadlineExceeded)) {
			break // the rest would only wait as long again
		}
	}
	return failures
}

func failAll(batch []*source, err error) []failure {
	failures := make([]failure, len(batch))
	for i, src := range batch {
		failures[i] = failure{src, err}
	}
	return failures
}

func (w *worker) fetchLocal(ctx context.Context, src *source) error {
	data, index := w.Files(src.component)
	indexFile, err := w.Dirs.Open(index)
	if err != nil {
		return err
	}
	extent, err := ifile.ReadExtent(indexFile, indexFile.Size(), src.lane.partition)
	_ = indexFile.Close() // it was only read
	if err != nil {
		return fmt.Errorf("%s: %w", indexFile.Path(), err)
	}
	file, err := w.Dirs.Open(data)
	if err != nil {
		return err
	}
	defer file.Close()
	seg := &Segment{source: src, Extent: extent, File: data}
	if err := w.receive(ctx, seg, stoppable{ctx, io.NewSectionReader(file, extent.Offset, extent.Part)}); err != nil {
		return fmt.Errorf("%s: %w", file.Path(), err)
	}
	return nil
}

// receive reads a segment to its end and delivers it, if it is sound. A local one
// is checked now, although the merge reads it again, because until it is
// delivered another attempt of its producer can take its place.
func (w *worker) receive(ctx context.Context, seg *Segment, from io.Reader) (err error) {
	delivered := false
	defer func() {
		if !delivered {
			w.Store.Discard(seg)
		}
	}()
	if seg.Extent.Part > 0 || !seg.Extent.Empty() {
		if err := w.read(ctx, seg, from); err != nil {
			return err
		}
	}
	w.deliver(seg)
	delivered = true
	return nil
}

func (w *worker) read(ctx context.Context, seg *Segment, from io.Reader) (err error) {
	local := seg.source.lane.local
	if seg.Body, err = w.Store.Reserve(ctx, max(seg.Extent.BodySize(), 0), local); err != nil {
		return ownError{err}
	}
	if seg.Body != nil {
		seg.File = ""
		return ifile.Load(seg.Body.B, from, seg.Extent, w.Codec)
	}
	if w.scratch == nil {
		if w.scratch, err = w.account.Alloc(memory.Fetch, scratchSize); err != nil {
			return ownError{err}
		}
	}
	if local {
		return ifile.Check(from, seg.Extent, w.scratch.B)
	}
	file, err := w.Dirs.Create(w.TempName(), seg.Extent.Part)
	if err != nil {
		return ownError{err}
	}
	seg.File, seg.Temporary = file.Name(), true
	defer func() {
		if closeErr := file.Close(); closeErr != nil {
			err = ownError{closeErr}
		}
	}()
	return ifile.Check(copier{from, file}, seg.Extent, w.scratch.B)
}

// copier writes down what is read through it, in whole buffers.
type copier struct {
	from io.Reader
	to   io.Writer
}

func (c copier) Read(p []byte) (int, error) {
	n, err := io.ReadFull(c.from, p)
	if err != nil {
		return 0, err
	}
	if _, err := c.to.Write(p); err != nil {
		return 0, ownError{err}
	}
	return n, nil
}

// stoppable lets cancellation end the reading of a long file.
type stoppable struct {
	ctx  context.Context
	from io.Reader
}

func (s stoppable) Read(p []byte) (int, error) {
	if err := s.ctx.Err(); err != nil {
		return 0, err
	}
	return s.from.Read(p)
}
