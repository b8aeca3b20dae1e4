package shuffle

import (
	"context"
	"fmt"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/tezling/tezling/child/ipo"
	"github.com/tezling/tezling/internal/base/panics"
	"github.com/tezling/tezling/internal/shuffle/fetch"
)

// OrderedInput is the twin of OrderedGroupedKVInput and OrderedGroupedInputLegacy.
// It fetches one sorted segment from each producer, and yields their merge
// grouped by key.
func (s Service) OrderedInput(c *ipo.Context) (ipo.Input, error) {
	e, err := resolveOrderedEdge(c)
	if err != nil {
		return nil, err
	}
	in := &orderedInput{input: input{service: s, part: c, edge: e, ready: make(chan struct{})}}
	if in.settings, err = fetch.ReadSettings(e.conf, c.Physical); err != nil {
		return nil, err
	}
	in.request.Use = ipo.SortedInput
	if in.request.Bytes, err = orderedInputRequest(c, e); err != nil {
		return nil, err
	}
	return in, nil
}

// maxOrderedRequest is more than a merge uses. Java asks for most of the heap, and so leaves the
// task's outputs a fraction of their buffers, which they pay for with spills.
const maxOrderedRequest = 256 << 20

// orderedInputRequest returns what Java asks for, up to that bound.
func orderedInputRequest(c *ipo.Context, e *edge) (int64, error) {
	const fetchKey, keepKey = "tez.runtime.shuffle.fetch.buffer.percent", "tez.runtime.task.input.post-merge.buffer.percent"
	if c.Physical == 0 {
		return 0, nil
	}
	fetchShare, keepShare := e.conf.Float(fetchKey, 0.9), e.conf.Float(keepKey, 0)
	if !(min(fetchShare, keepShare) >= 0 && max(fetchShare, keepShare) <= 1) {
		return 0, fmt.Errorf("%s is %v and %s is %v, but both must be from 0 to 1", fetchKey, fetchShare, keepKey, keepShare)
	}
	request := e.conf.Int64("tez.runtime.task.memory", int64(float64(c.Memory)*fetchShare))
	return min(max(request, int64(float64(c.Memory)*keepShare)), maxOrderedRequest), e.conf.Err()
}

type orderedInput struct {
	input
	store  *sortedStore // set by Start
	groups *inputGroups
}

// mergeCounters are listed even at zero, as in Java, since clients look them up.
var mergeCounters = []string{
	"REDUCE_INPUT_GROUPS", "REDUCE_INPUT_RECORDS", "COMBINE_INPUT_RECORDS", "SPILLED_RECORDS", "MERGED_MAP_OUTPUTS",
	"ADDITIONAL_SPILLS_BYTES_READ", "ADDITIONAL_SPILLS_BYTES_WRITTEN", "NUM_MEM_TO_DISK_MERGES", "NUM_DISK_TO_DISK_MERGES",
}

func (in *orderedInput) Start(ctx context.Context, grant int64) error {
	for _, name := range mergeCounters {
		in.counter(name)
	}
	in.store = newSortedStore(in.edge.account, in.dirs, in.part, in.edge, grant)
	in.start(ctx, in.store, in.gather)
	return nil
}

// gather fetches every segment, and merges until one more merge can finish.
func (in *orderedInput) gather(ctx context.Context) error {
	started := time.Now()
	fromDisk := func(ctx context.Context) error {
		return in.mergeAll(ctx, "NUM_DISK_TO_DISK_MERGES", in.store.nextFromDisk)
	}
	fromMemory := func(ctx context.Context) error {
		return in.mergeAll(ctx, "NUM_MEM_TO_DISK_MERGES", in.store.nextFromMemory)
	}
	fetchAll := func(ctx context.Context) error {
		if err := in.fetcher.Run(ctx); err != nil {
			return err
		}
		in.counter("SHUFFLE_PHASE_TIME").Set(time.Since(started).Milliseconds())
		in.store.seal()
		return nil
	}
	if err := together(ctx, fetchAll, fromMemory, fromDisk); err != nil {
		return err
	}
	// The last merge from memory may have added a file.
	err := together(ctx, fromDisk)
	in.counter("MERGE_PHASE_TIME").Set(time.Since(started).Milliseconds())
	return err
}

// together runs jobs side by side, until all have ended or one fails.
func together(ctx context.Context, jobs ...func(context.Context) error) error {
	group, ctx := errgroup.WithContext(ctx)
	for _, job := range jobs {
		group.Go(func() error { return panics.Catch(func() error { return job(ctx) }) })
	}
	return group.Wait()
}

func (in *orderedInput) Open(ctx context.Context) (ipo.Records, error) {
	if err := in.awaitReady(ctx); err != nil {
		return nil, err
	}
	if in.err != nil {
		return nil, in.err
	}
	in.groups = &inputGroups{inputMerge: inputMerge{in: in, segments: in.store.takeAll()}}
	if err := in.groups.start(ctx); err != nil {
		return nil, err
	}
	return in.edge.bare.groups(in.groups), nil
}

func (in *orderedInput) Close() error {
	in.close(func() {
		if in.groups != nil {
			in.groups.finish()
		}
		for _, seg := range in.store.takeAll() {
			in.store.Discard(seg)
		}
	})
	return nil
}
