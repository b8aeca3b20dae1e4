package vfs

import (
	"iter"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"slices"
)

const (
	// maxGap is the distance up to which reading the bytes between two ranges is cheaper
	// than a second request, and maxRemoteGap the same for a [Forker].
	maxGap, maxRemoteGap = 64 << 10, 512 << 10
	// maxRequests is how many of a Forker's are under way at once.
	maxRequests = 8
)

// Range is some bytes of a file, and where they go.
type Range struct {
	Offset int64
	Into   []byte
}

func (r Range) end() int64 { return r.Offset + int64(len(r.Into)) }

// ReadRanges fills ranges of a file, which may come in any order and overlap. Near ones
// are fetched together, and the bytes between them count as read. A range beyond
// the file's end gives an error that matches io.ErrUnexpectedEOF.
func ReadRanges(file Reader, ranges []Range) error {
	sorted := slices.DeleteFunc(slices.Clone(ranges), func(r Range) bool { return len(r.Into) == 0 })
	slices.SortFunc(sorted, func(a, b Range) int { return cmp.Compare(a.Offset, b.Offset) })
	if remote, ok := file.(Forker); ok {
		return readTogether(remote, sorted)
	}
	for span, end := range spans(sorted, maxGap) {
		if err := readSpan(file, span, end); err != nil {
			return err
		}
	}
	return nil
}

// spans yields the runs of sorted ranges that lie near each other, and where each ends.
func spans(sorted []Range, gap int64) iter.Seq2[[]Range, int64] {
	return func(yield func([]Range, int64) bool) {
		for len(sorted) > 0 {
			near, end := 1, sorted[0].end()
			for ; near < len(sorted) && sorted[near].Offset-end <= gap; near++ {
				end = max(end, sorted[near].end())
			}
			if !yield(sorted[:near], end) {
				return
			}
			sorted = sorted[near:]
		}
	}
}

func readTogether(file Forker, sorted []Range) error {
	var requests errgroup.Group
	requests.SetLimit(maxRequests)
	var failed atomic.Bool
	for span, end := range spans(sorted, maxRemoteGap) {
		requests.Go(func() error {
			if failed.Load() { // each might retry for minutes
				return nil
			}
			fork := file.Fork()
			defer fork.Close()
			err := readSpan(fork, span, end)
			failed.CompareAndSwap(false, err != nil)
			return err
		})
	}
	return requests.Wait()
}

// readSpan reads ranges in the order of their offsets, with one request.
func readSpan(file Reader, ranges []Range, end int64) error {
	start := ranges[0].Offset
	if err := file.MoveTo(start, end-start); err != nil {
		return err
	}
	furthest := Range{Offset: start} // the range that ends where the reader stands
	for _, r := range ranges {
		rest := r.Into
		var err error
		if gap := r.Offset - furthest.end(); gap > 0 {
			_, err = io.CopyN(io.Discard, file, gap)
		} else {
			rest = rest[copy(rest, furthest.Into[r.Offset-furthest.Offset:]):]
		}
		if err == nil && len(rest) > 0 {
			_, err = io.ReadFull(file, rest)
			furthest = r
		}
		ended := errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF)
		if ended && !errors.As(err, new(*fs.PathError)) { // one that names the path is about a connection
			return fmt.Errorf("%d bytes at offset %d reach beyond the file's %d: %w", len(r.Into), r.Offset, file.Size(), io.ErrUnexpectedEOF)
		}
		if err != nil {
			return err
		}
	}
	return nil
}
