package fetch

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"

	"github.com/tezling/tezling/internal/base/memory"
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
	if l := batch[0].lane; l.local || l.carried {
		take := w.fetchLocal
		if l.carried {
			take = w.unpack
		}
		for _, src := range batch {
			if err := take(ctx, src); err != nil {
				failures = append(failures, failure{src, err})
			}
		}
	} else {
		failures = w.fetchRemote(ctx, byOutput(batch))
	}
	for _, f := range failures {
		if errors.As(f.err, new(ownError)) {
			return nil, fmt.Errorf("storing %s: %w", f.source, f.err)
		}
	}
	return failures, nil
}

// fetchRemote makes one request. Each of the outputs is the sources of one file.
func (w *worker) fetchRemote(ctx context.Context, outputs [][]*source) []failure {
	body, length, err := w.client.get(ctx, outputs)
	if errors.Is(err, errServer) {
		return w.isolate(ctx, outputs, err)
	}
	if err != nil {
		return failAll(outputs, err)
	}
	defer body.Close()
	r := &reply{body: body, length: length, composite: w.Composite}
	for i, sources := range outputs {
		extents, err := r.headers(sources[0])
		if errors.Is(err, os.ErrDeadlineExceeded) {
			return failAll(outputs[i:], err)
		}
		if err != nil {
			_ = body.Close()
			return w.isolate(ctx, outputs[i:], err)
		}
		if failures := w.receiveRange(ctx, sources, extents, body); failures != nil {
			return failures
		}
	}
	return nil
}

// receiveRange reads the segments of one file, and drops those that no source asks for.
func (w *worker) receiveRange(ctx context.Context, sources []*source, extents []ifile.Extent, body io.Reader) []failure {
	first, next := sources[0].lane.first, 0
	for i, extent := range extents {
		src := sources[min(next, len(sources)-1)]
		var err error
		if src.partition == first+i {
			err = w.receive(ctx, &Segment{source: src, Extent: extent}, body)
			next++
		} else {
			_, err = io.CopyN(io.Discard, body, extent.Part)
		}
		if err != nil {
			return []failure{{src, err}}
		}
	}
	return nil
}

// isolate handles an error that any one output of a batch may have caused. It
// asks for each alone, lest the AM run healthy producers again.
func (w *worker) isolate(ctx context.Context, outputs [][]*source, err error) (failures []failure) {
	if len(outputs) == 1 {
		return failAll(outputs, err)
	}
	for i := range outputs {
		failed := w.fetchRemote(ctx, outputs[i:i+1])
		failures = append(failures, failed...)
		if len(failed) > 0 && (errors.Is(failed[0].err, noConnection) || errors.Is(failed[0].err, os.ErrDeadlineExceeded)) {
			break // the rest would only wait as long again
		}
	}
	return failures
}

func failAll(outputs [][]*source, err error) (failures []failure) {
	for _, src := range slices.Concat(outputs...) {
		failures = append(failures, failure{src, err})
	}
	return failures
}

// unpack takes the segment that an event carried.
func (w *worker) unpack(ctx context.Context, src *source) error {
	data := src.data
	extent := ifile.Extent{Raw: int64(data.GetRawLength()), Part: int64(data.GetCompressedLength())}
	if extent.Part == 0 || extent.Part > int64(len(data.Data)) {
		return fmt.Errorf("%w: the event has %d bytes of a segment of %d", wrongLength, len(data.Data), extent.Part)
	}
	return w.receive(ctx, &Segment{source: src, Extent: extent}, bytes.NewReader(data.Data))
}

func (w *worker) fetchLocal(ctx context.Context, src *source) error {
	data, index := w.Files(src.component)
	indexFile, err := w.Dirs.Open(index)
	if err != nil {
		return err
	}
	extent, err := ifile.ReadExtent(indexFile, indexFile.Size(), src.partition)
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
		if w.scratch, err = w.account.Take(memory.Fetch, scratchSize); err != nil {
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
