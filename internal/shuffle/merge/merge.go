// Package merge joins sorted IFile segments into one sorted stream, for the
// ordered output's spills and the ordered input's sources. Equal keys of
// different segments come in no set order, as in Tez.
//
// A repeated key is compared once, and its values move in runs. The readers
// stay the caller's to free.
package merge

import (
	"bytes"
	"cmp"
	"context"

	"github.com/tezling/tezling/child/ipo"
	"github.com/tezling/tezling/internal/base/writable"
	"github.com/tezling/tezling/internal/shuffle/ifile"
)

const (
	// A merge looks for cancellation and reports progress after this much work,
	// counted in bytes of values and stepCost for each record or run.
	pollInterval = 1 << 20
	stepCost     = 256
	// maxRepeatedKey bounds the copy of a key that is kept to recognize its repeats.
	maxRepeatedKey = 1 << 20
)

// Write appends the readers' records to w's segment, which it leaves open, and
// returns how many there were.
func Write(ctx context.Context, w *ifile.Writer, order writable.Order, readers []*ifile.Reader, progress *ipo.Progress) (records int64, err error) {
	t := tree{order: order}
	t.build(readers)
	var (
		last       []byte
		lastPrefix uint64
		started    bool
		work       int
	)
	poll := func() bool {
		work = 0
		progress.Tick()
		if t.err == nil {
			t.err = cmp.Or(w.Err(), context.Cause(ctx))
		}
		return t.err == nil
	}
	for !t.winner().ended && t.err == nil {
		if t.stale() {
			t.rebase()
			lastPrefix = t.nodes[0].prefix // the old one says nothing now
		}
		r, prefix := t.winner().reader, t.nodes[0].prefix
		// Keys that merely compare as equal must each be kept.
		if prefix == lastPrefix && started && bytes.Equal(r.Key, last) {
			w.Repeat(r.Value)
		} else {
			w.Append(r.Key, r.Value)
			lastPrefix, started = prefix, len(r.Key) <= maxRepeatedKey
			if started {
				last = append(last[:0], r.Key...)
			}
		}
		work += stepCost + len(r.Value)
		for (work < pollInterval || poll()) && r.MayRepeat() {
			run, _ := r.Repeats()
			if run == nil {
				break
			}
			w.RepeatRun(run)
			work += stepCost + len(run)
		}
		t.advance()
	}
	for _, r := range readers {
		records += r.Records()
	}
	poll()
	return records, t.err
}
