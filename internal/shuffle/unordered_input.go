package shuffle

import (
	"context"
	"fmt"
	"math"
	"sync"
	"sync/atomic"

	"github.com/tezling/tezling/child/ipo"
	"github.com/tezling/tezling/internal/base/memory"
	"github.com/tezling/tezling/internal/shuffle/fetch"
	"github.com/tezling/tezling/internal/shuffle/ifile"
)

// UnorderedInput is the twin of UnorderedKVInput. It yields the records of one
// segment after another, as they arrive.
func (s Service) UnorderedInput(c *ipo.Context) (ipo.Input, error) {
	e, err := resolveEdge(c)
	if err != nil {
		return nil, err
	}
	in := &unorderedInput{input: input{service: s, part: c, edge: e, ready: make(chan struct{})}, arrived: make(chan struct{}, 1)}
	settings, err := fetch.ReadSettings(e.conf, c.Physical)
	if err != nil {
		return nil, err
	}
	in.settings, in.request.Use = settings.Unordered(), ipo.UnsortedInput
	if c.Physical > 0 {
		const setting = "tez.runtime.shuffle.fetch.buffer.percent"
		share := e.conf.Float(setting, 0.9)
		if !(share >= 0 && share <= 1) {
			return nil, fmt.Errorf("%s is %v, but must be from 0 to 1", setting, share)
		}
		in.request.Bytes = int64(float64(e.conf.Int64("tez.runtime.task.memory", min(c.Memory, math.MaxInt32))) * share)
	}
	if err := e.conf.Err(); err != nil {
		return nil, err
	}
	return in, nil
}

// unorderedInput is its own [fetch.Store], a queue. Fetching never waits for the
// reader, which may be waiting for another input: what has no room goes to disk.
type unorderedInput struct {
	input
	account *memory.Account
	budget  int64 // for segments in memory
	pairs   *inputPairs

	used    atomic.Int64 // of the budget
	arrived chan struct{}

	mu      sync.Mutex
	queue   []*fetch.Segment
	share   float64 // of the physical inputs that are complete
	fetched int64   // their bytes
}

func (in *unorderedInput) Start(ctx context.Context, grant int64) error {
	in.account, in.budget = in.edge.account, min(grant, maxFetchMemory)
	in.start(ctx, in, func(ctx context.Context) error { return in.fetcher.Run(ctx) })
	return nil
}

// Reserve implements [fetch.Store].
func (in *unorderedInput) Reserve(_ context.Context, size int64, local bool) (*memory.Buffer, error) {
	if size > in.budget/4 || in.account.Pressed() || local && size > ifile.WindowSize {
		return nil, nil
	}
	if in.used.Add(size+segmentOverhead) <= in.budget {
		if buffer, err := in.account.Take(memory.Fetch, int(size)); err == nil {
			return buffer, nil
		}
	}
	in.used.Add(-size - segmentOverhead)
	return nil, nil
}

// Discard implements [fetch.Store].
func (in *unorderedInput) Discard(seg *fetch.Segment) { in.used.Add(-discard(in.dirs, seg)) }

// Add implements [fetch.Store].
func (in *unorderedInput) Add(seg *fetch.Segment) {
	in.mu.Lock()
	defer in.mu.Unlock()
	in.queue = append(in.queue, seg)
	in.setReady()
	select {
	case in.arrived <- struct{}{}:
	default:
	}
}

// Progress implements [fetch.Store].
func (in *unorderedInput) Progress(share float64, bytes int64) {
	in.mu.Lock()
	defer in.mu.Unlock()
	in.share, in.fetched = share, bytes
	_, records := in.part.Progress.Size()
	in.part.Progress.SetSize(bytes, records)
}

// report tells the AM how many records and bytes were read.
func (in *unorderedInput) report(records, bytes int64) {
	in.mu.Lock()
	defer in.mu.Unlock()
	progress := in.part.Progress
	progress.SetSize(in.fetched, records)
	progress.SetFraction(in.share * min(float64(bytes+1)/float64(in.fetched+1), 1))
	progress.Tick()
}

func (in *unorderedInput) pop() (seg *fetch.Segment) {
	in.mu.Lock()
	defer in.mu.Unlock()
	if len(in.queue) > 0 {
		seg, in.queue[0], in.queue = in.queue[0], nil, in.queue[1:]
	}
	return seg
}

// await returns the next segment, or nil after the last.
func (in *unorderedInput) await(ctx context.Context) (*fetch.Segment, error) {
	for ctx.Err() == nil {
		if seg := in.pop(); seg != nil {
			return seg, nil
		}
		select {
		case <-in.arrived:
		case <-ctx.Done():
		case <-in.ended:
			if in.err != nil {
				return nil, in.err
			}
			return in.pop(), nil
		}
	}
	return nil, context.Cause(ctx)
}

func (in *unorderedInput) Open(ctx context.Context) (ipo.Records, error) {
	if err := in.awaitReady(ctx); err != nil {
		return nil, err
	}
	in.pairs = newInputPairs(ctx, in)
	return in.pairs, nil
}

func (in *unorderedInput) Close() error {
	in.close(func() {
		if in.pairs != nil {
			in.pairs.close()
		}
		for seg := in.pop(); seg != nil; seg = in.pop() {
			in.Discard(seg)
		}
	})
	return nil
}
