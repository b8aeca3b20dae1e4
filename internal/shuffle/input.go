package shuffle

import (
	"context"
	"path"
	"strconv"
	"sync"
	"sync/atomic"

	"github.com/tezling/tezling/child/ipo"
	"github.com/tezling/tezling/internal/base/panics"
	"github.com/tezling/tezling/internal/shuffle/disk"
	"github.com/tezling/tezling/internal/shuffle/fetch"
	"github.com/tezling/tezling/internal/shuffle/ifile"
)

// input is what the ordered and unordered inputs share. They differ in the store
// that takes the segments, and in how these are read.
type input struct {
	service  Service
	part     *ipo.Context
	edge     *edge
	settings fetch.Settings
	request  ipo.MemoryRequest
	dirs     *disk.Dirs // set by Init

	// Set by start.
	fetcher *fetch.Scheduler
	stop    context.CancelFunc
	temps   atomic.Int64

	ready     chan struct{}
	readyOnce sync.Once
	ended     chan struct{} // closed when the background work has ended
	err       error         // how it ended
}

func (in *input) Inspect(_ context.Context, preview ipo.Preview) error {
	preview.Inputs[in.part.Name] = in.edge.schema()
	return nil
}

func (in *input) Init(context.Context) (ipo.MemoryRequest, error) {
	in.dirs = disk.New(in.part.LocalDirs, in.part.Counters)
	return in.request, nil
}

// start makes the fetcher, and begins the work that runs it. The input is ready
// when that has ended, if not before.
func (in *input) start(ctx context.Context, store fetch.Store, work func(context.Context) error) {
	port, err := in.service.Port(in.edge.serviceID)
	if err != nil {
		port = 0 // this node serves nothing, so no segment is local
	}
	in.fetcher = fetch.New(in.part, fetch.Options{
		Settings:  in.settings,
		Store:     store,
		Codec:     in.edge.codec,
		Token:     in.service.Token,
		Composite: in.edge.composite(),
		Port:      port,
		Dirs:      in.dirs,
		Files:     func(c string) (data, index string) { return in.edge.dataFile(c), in.edge.indexFile(c) },
		TempName:  in.tempName,
	})
	ctx, in.stop = context.WithCancel(ctx)
	in.ended = make(chan struct{})
	go func() {
		defer in.setReady()
		defer close(in.ended)
		in.err = panics.Catch(func() error { return work(ctx) })
		if in.err != nil && ctx.Err() == nil {
			in.part.Fail(in.err) // the processor may be busy with another input
		}
	}()
}

func (in *input) Handle(event ipo.Event) error { return in.fetcher.Handle(event) }

func (in *input) Ready() <-chan struct{} { return in.ready }

func (in *input) setReady() { in.readyOnce.Do(func() { close(in.ready) }) }

func (in *input) awaitReady(ctx context.Context) error {
	select {
	case <-in.ready:
		return nil
	case <-ctx.Done():
		return context.Cause(ctx)
	}
}

// openSegment points a reader at a segment. It returns the file to close
// afterwards, if the segment is in one.
func (in *input) openSegment(r *ifile.Reader, seg *fetch.Segment) (*disk.File, error) {
	if seg.Body != nil {
		r.ResetBody(seg.Name(), seg.Body.B)
		return nil, nil
	}
	file, err := in.dirs.Open(seg.File)
	if err != nil {
		return nil, in.fetcher.Blame(seg, err)
	}
	r.Reset(file.Path(), file, seg.Extent)
	return file, nil
}

// close ends the background work, calls release, and deletes the scratch files.
// It does nothing if the input was never started.
func (in *input) close(release func()) {
	if in.stop == nil {
		return
	}
	in.stop()
	<-in.ended
	release()
	if in.temps.Load() > 0 {
		warnOfLeftovers(in.part, in.dirs.RemoveAll(in.edge.scratchDir(in.part.UniqueID)))
	}
}

func (in *input) tempName() string {
	return path.Join(in.edge.scratchDir(in.part.UniqueID), strconv.FormatInt(in.temps.Add(1), 10)+".out")
}

func (in *input) counter(name string) *ipo.Counter {
	return in.part.Counters.Get(ipo.TaskCounters, name)
}

// discard frees a segment's buffer or temporary file, and returns what the buffer
// was charged.
func discard(dirs *disk.Dirs, seg *fetch.Segment) (freed int64) {
	if body := seg.Body; body != nil {
		freed = charge(body)
		body.Free()
		seg.Body = nil
	}
	if seg.Temporary {
		_ = dirs.RemoveAll(seg.File) // the input's Close tries again, and reports
	}
	return freed
}
