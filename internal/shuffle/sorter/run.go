package sorter

import (
	"bytes"
	"cmp"
	"context"

	"github.com/tezling/tezling/internal/base/writable"
	"github.com/tezling/tezling/internal/shuffle/ifile"
)

// pollInterval is the work, in bytes or so, between two looks for cancellation.
const pollInterval = 1 << 20

// Run is a sorted batch of records. It lasts until [Config.Spill] returns.
type Run struct {
	// Records and Bytes count the records, and their keys and values.
	Records, Bytes int64
	// Last is set in the run that Flush makes, which may be empty.
	Last bool

	buffer   *buffer
	next     int        // the first entry that was not yet written
	finished int        // the entries that the sort is done with
	progress <-chan int // further values of finished; closed if the sort ends early
	keys     int64      // the distinct keys written
	work     int
	pattern  []byte

	// A record too large for any buffer is a run by itself, and is not copied.
	key, value []byte
	partition  int
}

// Oversized says that the run is one record that no buffer could hold.
func (r *Run) Oversized() bool { return r.buffer == nil }

// span returns how much of a record is worth fetching ahead.
func (r *Run) span() int { return min(shortHeaderSize+int(r.Bytes/max(r.Records, 1)), 4*cacheLine) }

// WritePartition appends a partition's records to w's segment and reports
// whether there were any. It must be called for each partition in turn.
func (r *Run) WritePartition(ctx context.Context, partition int, w *ifile.Writer) (bool, error) {
	b := r.buffer
	if b == nil {
		if partition == r.partition {
			w.Append(r.key, r.value)
		}
		return partition == r.partition, w.Err()
	}
	first := r.next
	span := r.span()
	var last []byte
	for ; r.next < len(b.index); r.next++ {
		if r.next >= r.finished || r.work >= pollInterval {
			if err := cmp.Or(r.await(ctx), r.poll(ctx, w)); err != nil {
				return false, err
			}
		}
		e := b.index[r.next]
		if int(e.tag&partitionMask) != partition {
			break
		}
		b.prefetchAhead(b.index[:r.finished], r.next, span)
		key, value := b.record(e.at)
		if e.tag&tied != 0 && bytes.Equal(key, last) { // keys that merely sort as equal are each kept
			w.Repeat(value)
		} else {
			w.Append(key, value)
			last = key
			r.keys++
		}
		if e.tag&hasTail != 0 {
			tail := tailAfter(value)
			w.RepeatRun(tail)
			r.work += len(tail)
		}
		if e.tag&hasRepeats != 0 {
			if err := r.writeRepeats(ctx, w, e.at, value); err != nil {
				return false, err
			}
		}
		r.work += entrySize + len(key) + len(value)
	}
	return r.next > first, w.Err()
}

// await waits until the next entry is in its final place.
func (r *Run) await(ctx context.Context) error {
	for r.next >= r.finished {
		finished, ok := <-r.progress
		if !ok {
			return context.Cause(ctx)
		}
		r.finished = finished
	}
	return nil
}

func (r *Run) poll(ctx context.Context, w *ifile.Writer) error {
	if r.work < pollInterval {
		return nil
	}
	r.work = 0
	r.buffer.rules.Tick()
	return cmp.Or(w.Err(), context.Cause(ctx))
}

// writeRepeats writes the values of a group that follow its first.
func (r *Run) writeRepeats(ctx context.Context, w *ifile.Writer, at uint32, first []byte) error {
	b := r.buffer
	if left := int(b.word(at-groupCopies)) * (1 + len(first)); left > 0 {
		pattern := append(writable.AppendVInt(r.pattern[:0], int64(len(first))), first...)
		for len(pattern) < min(left, maxChunk/2) {
			pattern = append(pattern, pattern...)
		}
		r.pattern = pattern
		for ; left > 0; left -= len(pattern) {
			if err := r.writeValues(ctx, w, pattern[:min(left, len(pattern))]); err != nil {
				return err
			}
		}
	}
	for trailer := b.word(at - groupChain); trailer != 0; trailer = b.word(trailer + chunkNext) {
		b.prefetch(b.word(trailer+chunkNext), trailerSize)
		if err := r.writeValues(ctx, w, b.block[b.word(trailer+chunkStart):b.word(trailer+chunkEnd)]); err != nil {
			return err
		}
	}
	return nil
}

func (r *Run) writeValues(ctx context.Context, w *ifile.Writer, values []byte) error {
	w.RepeatRun(values)
	r.work += len(values)
	return r.poll(ctx, w)
}

// strategy returns what suits a buffer whose keys are like those of this run.
func (r *Run) strategy() strategy {
	switch repeats := r.Records - r.keys; {
	case repeats >= r.keys:
		return groupAlways
	case repeats*minRepeatShare < r.Records:
		return groupNever
	}
	return groupIfWorthwhile
}
