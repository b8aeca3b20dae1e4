package shuffle

import (
	"context"
	"fmt"
	"path"
	"strconv"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/tezling/tezling/child/ipo"
	"github.com/tezling/tezling/internal/memory"
	"github.com/tezling/tezling/internal/panics"
	"github.com/tezling/tezling/internal/shuffle/disk"
	"github.com/tezling/tezling/internal/shuffle/fetch"
)

// OrderedInput is the twin of OrderedGroupedKVInput. It fetches one sorted
// segment from each producer, and yields their merge grouped by key.
func (s Service) OrderedInput(c *ipo.Context) (ipo.Input, error) {
	e, err := resolveEdge(c)
	if err != nil {
		return nil, err
	}
	in := &orderedInput{service: s, part: c, edge: e, ready: make(chan struct{})}
	if in.settings, err = fetch.ReadSettings(e.conf, c.Physical); err != nil {
		return nil, err
	}
	if in.request, err = orderedInputRequest(c, e); err != nil {
		return nil, err
	}
	return in, nil
}

// orderedInputRequest returns what Java asks for, so that the task's other parts
// get the grants they would get there.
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
	return max(request, int64(float64(c.Memory)*keepShare)), e.conf.Err()
}

type orderedInput struct {
	service  Service
	part     *ipo.Context
	edge     *edge
	settings fetch.Settings
	request  int64

	// Set by Start.
	dirs    *disk.Dirs
	store   *sortedStore
	fetcher *fetch.Scheduler
	stop    context.CancelFunc
	temps   atomic.Int64

	ready  chan struct{} // closed when the background work has ended
	err    error         // how it ended
	groups *inputGroups
}

func (in *orderedInput) Inspect(_ context.Context, preview ipo.Preview) error {
	preview.Inputs[in.part.Name] = in.edge.schema()
	return nil
}

func (in *orderedInput) Init(context.Context) (ipo.MemoryRequest, error) {
	in.dirs = disk.New(in.part.LocalDirs, in.part.Counters)
	return ipo.MemoryRequest{Bytes: in.request, Use: ipo.SortedInput}, nil
}

func (in *orderedInput) Start(ctx context.Context, grant int64) error {
	port, err := in.service.Port(in.edge.serviceID)
	if err != nil {
		port = 0 // this node serves nothing, so no segment is local
	}
	in.store = newSortedStore(memory.From(ctx), in.dirs, in.part, in.edge, grant)
	in.fetcher = fetch.New(in.part, fetch.Options{
		Settings:  in.settings,
		Store:     in.store,
		Codec:     in.edge.codec,
		Token:     in.service.Token,
		Composite: in.edge.composite(),
		Port:      port,
		Dirs:      in.dirs,
		Files:     func(c string) (data, index string) { return in.edge.dataFile(c), in.edge.indexFile(c) },
		TempName:  in.tempName,
	})
	ctx, in.stop = context.WithCancel(ctx)
	go func() {
		defer close(in.ready)
		if in.err = in.gather(ctx); in.err != nil && ctx.Err() == nil {
			in.part.Fail(in.err) // the processor may be busy with another input
		}
	}()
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

func (in *orderedInput) Handle(event ipo.Event) error { return in.fetcher.Handle(event) }

func (in *orderedInput) Ready() <-chan struct{} { return in.ready }

func (in *orderedInput) Open(ctx context.Context) (ipo.Records, error) {
	select {
	case <-in.ready:
	case <-ctx.Done():
		return nil, context.Cause(ctx)
	}
	if in.err != nil {
		return nil, in.err
	}
	in.groups = &inputGroups{inputMerge: inputMerge{in: in, segments: in.store.takeAll()}}
	if err := in.groups.start(ctx); err != nil {
		return nil, err
	}
	return in.groups, nil
}

func (in *orderedInput) Close() error {
	if in.stop == nil {
		return nil
	}
	in.stop()
	<-in.ready
	if in.groups != nil {
		in.groups.finish()
	}
	for _, seg := range in.store.takeAll() {
		in.store.Discard(seg)
	}
	if in.temps.Load() == 0 {
		return nil
	}
	warnOfLeftovers(in.part, in.dirs.RemoveAll(in.edge.scratchDir(in.part.UniqueID)))
	return nil
}

func (in *orderedInput) tempName() string {
	return path.Join(in.edge.scratchDir(in.part.UniqueID), strconv.FormatInt(in.temps.Add(1), 10)+".out")
}

func (in *orderedInput) counter(name string) *ipo.Counter {
	return in.part.Counters.Get(ipo.TaskCounters, name)
}
