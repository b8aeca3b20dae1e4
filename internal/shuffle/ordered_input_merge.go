package shuffle

import (
	"context"
	"errors"
	"fmt"

	"github.com/tezling/tezling/internal/shuffle/disk"
	"github.com/tezling/tezling/internal/shuffle/fetch"
	"github.com/tezling/tezling/internal/shuffle/ifile"
	"github.com/tezling/tezling/internal/shuffle/merge"
)

// inputMerge is the segments of one merge, which it owns, and their readers.
type inputMerge struct {
	in       *orderedInput
	segments []*fetch.Segment
	readers  []*ifile.Reader
	files    []*disk.File
	closed   bool
}

func (m *inputMerge) open() error {
	in := m.in
	room := ifile.NewRoom(in.store.recordRoom, func(size int64) (*disk.File, error) { return in.dirs.Create(in.tempName(), size) })
	for _, seg := range m.segments {
		r := new(ifile.Reader)
		if seg.Body == nil {
			r = room.NewReader(in.store.account, in.edge.codec)
		}
		file, err := in.openSegment(r, seg)
		if err != nil {
			return err
		}
		if file != nil {
			m.files = append(m.files, file)
		}
		if seg.Temporary {
			in.counter("ADDITIONAL_SPILLS_BYTES_READ").Add(seg.Extent.Part)
		}
		m.readers = append(m.readers, r)
		if seg.Fetched() {
			in.counter("MERGED_MAP_OUTPUTS").Add(1)
		}
	}
	return nil
}

// blame traces an error of the merge to its segment, if it came from one.
func (m *inputMerge) blame(err error) error {
	for i, r := range m.readers {
		if r.Err() != nil {
			return m.in.fetcher.Blame(m.segments[i], r.Err())
		}
	}
	return err
}

// close frees the segments. Closing twice does nothing.
func (m *inputMerge) close() {
	for _, r := range m.readers {
		r.Free()
	}
	for _, file := range m.files {
		_ = file.Close() // it was only read
	}
	for _, seg := range m.segments {
		m.in.store.Discard(seg)
	}
	m.segments, m.readers, m.files, m.closed = nil, nil, nil, true
}

// mergeAll turns each set of segments that next gives into one file, and counts
// these merges under the given name.
func (in *orderedInput) mergeAll(ctx context.Context, counter string, next func(context.Context) ([]*fetch.Segment, error)) error {
	merges := in.counter(counter)
	for {
		segments, err := next(ctx)
		if len(segments) == 0 {
			return err
		}
		if err := in.mergeToDisk(ctx, segments); err != nil {
			return fmt.Errorf("merging the data from %s: %w", in.part.Name, err)
		}
		merges.Add(1)
	}
}

func (in *orderedInput) mergeToDisk(ctx context.Context, segments []*fetch.Segment) (err error) {
	m := &inputMerge{in: in, segments: segments}
	defer m.close()
	if err := m.open(); err != nil {
		return err
	}
	var size int64
	for _, seg := range segments {
		size += seg.Extent.Part
	}
	file, err := in.dirs.Create(in.tempName(), size)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, file.Close()) }()
	w, err := in.edge.newWriter(file, in.part.Threads)
	if err != nil {
		return err
	}
	defer w.Free()
	var records int64
	if combiner := in.edge.combiner; combiner != nil && len(m.files) == 0 { // Tez combines only what leaves memory
		records, err = combiner.merge(ctx, w, m.readers)
	} else {
		records, err = merge.Write(ctx, w, in.edge.order, m.readers, in.part.Progress)
	}
	if err != nil {
		return m.blame(err)
	}
	extent, _ := w.Close() // Flush returns the same error
	if err := w.Flush(); err != nil {
		return err
	}
	if len(m.files) > 0 {
		in.counter("SPILLED_RECORDS").Add(records)
	}
	in.counter("ADDITIONAL_SPILLS_BYTES_WRITTEN").Add(extent.Part)
	in.store.Add(&fetch.Segment{Extent: extent, File: file.Name(), Temporary: true})
	return nil
}
