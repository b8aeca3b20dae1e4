package fetch

import (
	"context"
	"math/rand/v2"
	"slices"
	"sync"
	"time"

	"github.com/tezling/tezling/child/ipo"
	"github.com/tezling/tezling/internal/base/codec"
	"github.com/tezling/tezling/internal/base/memory"
	"github.com/tezling/tezling/internal/base/panics"
	"github.com/tezling/tezling/internal/shuffle/disk"
	"github.com/tezling/tezling/security"
)

// Options tie a [Scheduler] to its input and its node.
type Options struct {
	Settings Settings
	Store    Store
	Codec    *codec.Codec // nil unless the edge is compressed
	Token    security.Token
	// Composite says that the service is tez_shuffle.
	Composite bool
	// Port is that of this node's service, or 0 if that is not known.
	Port int

	Dirs *disk.Dirs
	// Files returns the names of a local producer's files.
	Files func(component string) (data, index string)
	// TempName returns a new name for a file. Several goroutines call it.
	TempName func() string
}

// Scheduler fetches the segments of one input.
type Scheduler struct {
	Options
	part     *ipo.Context
	counters counters
	started  time.Time
	wake     chan struct{}

	mu      sync.Mutex
	events  eventDecoder
	inputs  inputs
	health  health
	lanes   map[laneKey]*lane
	ready   []*lane   // those with work that are neither busy nor resting
	idle    []*worker // of the workers that exist
	workers int
	bytes   int64
	err     error
}

// lane is the queue of the sources that can share a request. One worker at a
// time serves it.
type lane struct {
	laneKey
	local bool
	queue []*source
	taken bool // it is ready, busy or resting
	rest  *time.Timer
}

type laneKey struct {
	address address
	// A request asks for the partitions from first to last. Only tez_shuffle
	// serves more than one.
	first, last int
	carried     bool // the segments came in their events, and need no request
}

// New returns the scheduler of an input. It takes events at once, and acts on
// them during Run.
func New(part *ipo.Context, o Options) *Scheduler {
	now := time.Now()
	return &Scheduler{
		Options:  o,
		part:     part,
		counters: newCounters(part.Counters, o.Settings),
		started:  now,
		wake:     make(chan struct{}, 1),
		inputs:   newInputs(part.Physical),
		health:   newHealth(o.Settings.failures, now),
		lanes:    make(map[laneKey]*lane),
	}
}

// Run returns nil once the store has every physical input. However it ends, it
// has stopped calling the store by then.
func (s *Scheduler) Run(ctx context.Context) error {
	ctx, cancel := context.WithCancel(ctx)
	client := newClient(ctx, s.part.Attempt, s.Options)
	var running sync.WaitGroup
	defer func() {
		cancel()
		running.Wait()
		client.close()
		s.release()
	}()
	// Waiting for producers is not being stuck.
	alive := time.NewTicker(time.Second)
	defer alive.Stop()
	for {
		if done, err := s.dispatch(ctx, client, &running); done {
			return err
		}
		select {
		case <-s.wake:
		case <-alive.C:
			s.part.Progress.Tick()
		case <-ctx.Done():
			return context.Cause(ctx)
		}
	}
}

// dispatch gives the ready lanes to workers, and reports whether the run is over.
func (s *Scheduler) dispatch(ctx context.Context, client *client, running *sync.WaitGroup) (done bool, err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.err != nil || s.inputs.pending == 0 {
		return true, s.err
	}
	for len(s.ready) > 0 && s.workers-len(s.idle) < s.Settings.parallel {
		l := s.takeLane()
		batch := s.takeBatch(l)
		if len(batch) == 0 {
			l.taken = false
			continue
		}
		if len(s.idle) == 0 {
			s.idle = append(s.idle, &worker{Scheduler: s, client: client, account: memory.Of(s.part.Account)})
			s.workers++
		}
		w := s.idle[len(s.idle)-1]
		s.idle = s.idle[:len(s.idle)-1]
		running.Go(func() {
			var failures []failure
			err := panics.Catch(func() (err error) {
				failures, err = w.fetch(ctx, batch)
				return err
			})
			if ctx.Err() != nil {
				failures, err = nil, nil // nobody is to blame for a fetch that was stopped
			}
			s.finish(w, batch, failures, err)
		})
	}
	return false, nil
}

// takeLane picks any ready lane. Every consumer hears of the producers in the same
// order, and all would otherwise turn to the same node at once.
func (s *Scheduler) takeLane() *lane {
	picked, last := rand.IntN(len(s.ready)), len(s.ready)-1
	l := s.ready[picked]
	s.ready[picked] = s.ready[last]
	s.ready = s.ready[:last]
	return l
}

// takeBatch returns the sources for one request. It names no output twice, since
// tez_shuffle with keep-alive falls silent at the second mention.
func (s *Scheduler) takeBatch(l *lane) []*source {
	var batch []*source
	var outputs []string
	for size := 0; len(l.queue) > 0; l.queue = l.queue[1:] {
		src := l.queue[0]
		if !s.inputs.wanted(src) {
			continue
		}
		if len(batch) == 0 || !src.follows(batch[len(batch)-1]) {
			size += len(src.component) + 1
			if len(outputs) >= s.Settings.batch || size > maxQuery || slices.Contains(outputs, src.component) {
				break
			}
			outputs = append(outputs, src.component)
		}
		s.inputs.touch(src)
		batch = append(batch, src)
	}
	return batch
}

// finish ends a batch. Sources that are still wanted go to the back of the lane,
// the failed ones last, so that one bad segment does not hold up the others.
func (s *Scheduler) finish(w *worker, batch []*source, failures []failure, err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	defer s.signal()
	s.idle = append(s.idle, w)
	s.abort(err)
	l := batch[0].lane
	for _, src := range batch {
		if s.inputs.wanted(src) && !slices.ContainsFunc(failures, func(f failure) bool { return f.source == src }) {
			l.queue = append(l.queue, src)
		}
	}
	var rest time.Duration
	for _, f := range failures {
		if s.inputs.wanted(f.source) {
			rest = max(rest, s.failed(f))
			l.queue = append(l.queue, f.source)
		}
	}
	if rest == 0 {
		s.reopen(l)
		return
	}
	l.rest = time.AfterFunc(rest, func() {
		s.mu.Lock()
		defer s.mu.Unlock()
		s.reopen(l)
	})
}

func (s *Scheduler) reopen(l *lane) {
	l.taken = len(l.queue) > 0
	if l.taken {
		s.ready = append(s.ready, l)
		s.signal()
	}
}

func (s *Scheduler) isLocal(a address) bool {
	return (s.Settings.local || s.Port == NoService) && a == address{s.part.Host, s.Port}
}

func (s *Scheduler) enqueue(src *source, key laneKey) {
	l := s.lanes[key]
	if l == nil {
		l = &lane{laneKey: key, local: s.isLocal(key.address) && !key.carried}
		s.lanes[key] = l
		s.health.addHost(key.address)
	}
	src.lane = l
	l.queue = append(l.queue, src)
	if !l.taken {
		s.reopen(l)
	}
}

// deliver gives the store a segment, unless another copy came first.
func (s *Scheduler) deliver(seg *Segment) {
	s.mu.Lock()
	defer s.mu.Unlock()
	src := seg.source
	if s.inputs.has(src) {
		s.Store.Discard(seg)
		return
	}
	s.health.succeeded(src)
	src.data = nil
	if seg.Extent.Part == 0 {
		s.skip(src)
		return
	}
	if !src.lane.carried { // Java does not count these
		s.counters.fetched(seg)
		s.bytes += seg.Extent.Raw
	}
	s.Store.Add(seg)
	s.complete(src)
}

// skip completes a source that has no segment.
func (s *Scheduler) skip(src *source) {
	s.counters.skipped.Add(1)
	s.complete(src)
}

func (s *Scheduler) complete(src *source) {
	s.inputs.complete(src)
	s.health.lastProgress = time.Now()
	s.part.Progress.Tick()
	s.Store.Progress(1-float64(s.inputs.pending)/float64(s.part.Physical), s.bytes)
	if s.inputs.pending == 0 {
		s.signal()
	}
}

func (s *Scheduler) abort(err error) {
	if s.err == nil && err != nil {
		s.err = err
		s.signal()
	}
}

func (s *Scheduler) signal() {
	select {
	case s.wake <- struct{}{}:
	default:
	}
}

func (s *Scheduler) release() {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, l := range s.lanes {
		if l.rest != nil {
			l.rest.Stop()
		}
		l.queue = nil
	}
	for _, w := range s.idle {
		w.scratch.Free()
	}
}
