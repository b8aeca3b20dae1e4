package dfs

import (
	"context"
	"crypto/rand"
	"errors"
	"io/fs"
	"sync"
	"time"

	"github.com/tezling/tezling/child/ipo"
	"github.com/tezling/tezling/hdfsio/internal/vfs"
	"github.com/tezling/tezling/internal/memory"
	"github.com/tezling/tezling/internal/pb/hdfspb"
)

// writer cuts a file into packets. While it is open, it renews the file's lease
// and keeps its pipeline alive, however long the caller pauses.
type writer struct {
	path   vfs.Path
	count  *ipo.Counter
	buffer *memory.Buffer // the window's; nil once closed
	cancel context.CancelFunc
	timers sync.WaitGroup

	room   []byte // for the next packet's data
	filled int
	sync   bool
	err    error

	mu      sync.Mutex // shared with the heartbeat
	stream  stream
	failure error // the stream's
}

func (f *fileSystem) Create(ctx context.Context, p vfs.Path, overwrite bool) (vfs.Writer, error) {
	f.counter(vfs.WriteOps).Add(1)
	ctx, cancel := context.WithCancel(ctx)
	w := &writer{path: p, count: f.counter(vfs.BytesWritten), cancel: cancel, stream: stream{
		ctx: ctx, f: f, src: p.Path,
		// With a name for each file, the lease of one that is given up runs out.
		client:   clientPrefix + rand.Text(),
		window:   newWindow(f.settings),
		excluded: make(map[*hdfspb.Datanode]time.Time),
	}}
	s := &w.stream
	var err error
	if w.buffer, err = memory.From(ctx).Alloc(memory.Files, s.window.size()); err == nil {
		s.fileID, err = f.create(ctx, p, s.client, overwrite)
	}
	if err != nil {
		w.release()
		return nil, p.Error("create", err)
	}
	s.window.memory = w.buffer.B
	w.room = s.room()
	w.every(ctx, f.leaseInterval, func() {
		// If the lease is lost, the next block or the close fails and says so.
		_ = f.call(ctx, "renewLease", &hdfspb.RenewLeaseRequest{ClientName: &s.client}, nil)
	})
	w.every(ctx, f.socketTimeout/2, func() { _ = w.step(s.heartbeat) }) // a failure sticks
	return w, nil
}

func (f *fileSystem) create(ctx context.Context, p vfs.Path, client string, overwrite bool) (fileID uint64, err error) {
	if _, err := f.serverDefaults(ctx); err != nil {
		return 0, err
	}
	const mode = 0o666
	flags := hdfspb.CreateRequest_CREATE
	if overwrite {
		flags |= hdfspb.CreateRequest_OVERWRITE
	}
	var response hdfspb.CreateResponse
	err = f.call(ctx, "create", &hdfspb.CreateRequest{
		Src:          &p.Path,
		ClientName:   &client,
		Masked:       permission(mode &^ f.umask),
		Unmasked:     permission(mode),
		Flags:        new(uint32(flags)),
		CreateParent: new(true),
		Replication:  new(uint32(f.replication)),
		BlockSize:    new(uint64(f.blockSize)),
	}, &response)
	if err == nil && response.GetStatus().GetErasureCodingPolicy() != nil {
		err = errors.Join(vfs.Unsupportedf("Go cannot write erasure-coded files"), f.Delete(ctx, p))
	}
	return response.GetStatus().GetFileId(), err
}

func (w *writer) every(ctx context.Context, interval time.Duration, do func()) {
	w.timers.Go(func() {
		for sleep(ctx, interval) == nil {
			do()
		}
	})
}

// step advances the stream, unless it has failed before.
func (w *writer) step(advance func() error) error {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.failure == nil {
		w.failure = w.stream.ctx.Err()
	}
	if w.failure == nil {
		w.failure = advance()
	}
	return w.failure
}

func (w *writer) Write(p []byte) (written int, err error) {
	if w.err == nil && w.buffer == nil {
		return 0, w.path.Error("write", fs.ErrClosed)
	}
	for w.err == nil && written < len(p) {
		n := copy(w.room[w.filled:], p[written:])
		written += n
		if w.filled += n; w.filled == len(w.room) {
			w.err = w.path.Error("write", w.step(w.flush))
		}
	}
	return written, w.err
}

func (w *writer) flush() error {
	if err := w.stream.send(w.filled); err != nil {
		return err
	}
	w.count.Add(int64(w.filled))
	w.room, w.filled = w.stream.room(), 0
	return nil
}

func (w *writer) SyncOnClose() { w.sync = true }

func (w *writer) Close() error {
	if w.buffer == nil {
		return w.err
	}
	if w.err == nil && w.filled > 0 {
		w.err = w.path.Error("write", w.step(w.flush))
	}
	if w.err == nil {
		w.err = w.path.Error("close", w.step(w.complete))
	}
	w.release()
	return w.err
}

func (w *writer) complete() error {
	w.stream.sync = w.sync
	return w.stream.complete()
}

func (w *writer) Abort() {
	if w.buffer != nil && w.err == nil {
		w.err = w.path.Error("write", fs.ErrClosed)
	}
	w.release()
}

func (w *writer) release() {
	w.cancel()
	w.timers.Wait()
	w.stream.pipe.close()
	w.buffer.Free()
	w.buffer, w.room = nil, nil
}
