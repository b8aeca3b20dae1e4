package dfs

import (
	"context"
	"errors"
	"io/fs"
	"sync"
	"time"

	"github.com/tezling/tezling/child/ipo"
	"github.com/tezling/tezling/internal/fs/vfs"
	"github.com/tezling/tezling/internal/wire/pb/hdfspb"
)

// writer cuts a file into packets. While it is open, it keeps the file's lease
// and its pipeline alive, however long the caller pauses.
type writer struct {
	path      vfs.Path
	count     *ipo.Counter
	lease     *lease // nil once the file is closed or given up
	cancel    context.CancelFunc
	heartbeat sync.WaitGroup

	room   []byte // for the next packet's data; nil until there is some
	filled int
	sync   bool
	err    error

	mu      sync.Mutex // shared with the heartbeat
	stream  stream
	failure error // the stream's
}

func (f *fileSystem) Create(ctx context.Context, p vfs.Path, overwrite bool) (vfs.Writer, error) {
	f.counter(vfs.WriteOps).Add(1)
	f.pool.writers.Add(1)
	ctx, cancel := context.WithCancel(ctx)
	lease := f.namenode.leases.join(ctx, f)
	w := &writer{path: p, count: f.counter(vfs.BytesWritten), lease: lease, cancel: cancel, stream: stream{
		ctx: ctx, f: f, src: p.Path, client: lease.client,
		window:   newWindow(f.settings, f.account),
		excluded: make(map[*hdfspb.Datanode]time.Time),
	}}
	fileID, err := f.create(ctx, p, lease.client, overwrite)
	if err != nil {
		w.Abort()
		return nil, p.Error("create", err)
	}
	w.stream.fileID = fileID
	w.heartbeat.Go(func() {
		for pauseFor(ctx, f.socketTimeout/2) == nil {
			_ = w.step(w.stream.heartbeat) // a failure sticks
		}
	})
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
	if w.err == nil && w.lease == nil {
		return 0, w.path.Error("write", fs.ErrClosed)
	}
	for w.err == nil && written < len(p) {
		if w.room == nil {
			w.err = w.path.Error("write", w.step(w.findRoom))
			continue
		}
		n := copy(w.room[w.filled:], p[written:])
		written += n
		w.filled += n
		if w.filled == len(w.room) {
			w.err = w.path.Error("write", w.step(w.flush))
		}
	}
	return written, w.err
}

func (w *writer) findRoom() (err error) {
	w.room, err = w.stream.room()
	return err
}

func (w *writer) flush() error {
	if err := w.stream.send(w.filled); err != nil {
		return err
	}
	w.count.Add(int64(w.filled))
	w.room, w.filled = nil, 0
	return nil
}

func (w *writer) SyncOnClose() { w.sync = true }

func (w *writer) Close() error {
	if w.lease == nil {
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
	if w.lease == nil {
		return
	}
	if w.err == nil {
		w.err = w.path.Error("write", fs.ErrClosed)
	}
	w.release()
}

func (w *writer) release() {
	w.cancel()
	w.heartbeat.Wait()
	s := &w.stream
	s.pipe.close()
	s.window.free()
	s.f.pool.writers.Add(-1)
	s.f.namenode.leases.leave(w.lease, w.err == nil)
	w.lease, w.room = nil, nil
}
