package dfs

import (
	"context"
	"crypto/cipher"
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
	cipher cipher.Stream // nil outside encryption zones
	err    error

	mu      sync.Mutex // shared with the heartbeat
	file    openFile
	stream  outlet // nil until the file exists
	failure error  // the stream's
}

// An outlet takes a file's packets to its DataNodes.
type outlet interface {
	// room returns the space for the next packet's data.
	room() ([]byte, error)
	// send sends the first n bytes of the room. Only the last packet may leave some unused.
	send(n int) error
	// heartbeat keeps idle connections open, and finds out if they have failed.
	heartbeat() error
	// finish returns once the DataNodes have all that was sent.
	finish() error
	hangUp()
}

func (f *fileSystem) Create(ctx context.Context, p vfs.Path, overwrite bool) (vfs.Writer, error) {
	f.counter(vfs.WriteOps).Add(1)
	f.pool.writers.Add(1)
	ctx, cancel := context.WithCancel(ctx)
	lease := f.namenode.leases.join(ctx, f)
	w := &writer{path: p, count: f.counter(vfs.BytesWritten), lease: lease, cancel: cancel, file: openFile{
		ctx: ctx, f: f, src: p.Path, client: lease.client,
		window:   newWindow(f.settings, f.account),
		excluded: make(map[*hdfspb.Datanode]time.Time),
	}}
	if err := w.start(overwrite); err != nil {
		w.Abort()
		return nil, p.Error("create", err)
	}
	w.heartbeat.Go(func() {
		for pauseFor(ctx, f.socketTimeout/2) == nil {
			_ = w.step(w.stream.heartbeat) // a failure sticks
		}
	})
	return w, nil
}

func (w *writer) start(overwrite bool) error {
	ctx, f := w.file.ctx, w.file.f
	if _, err := f.serverDefaults(ctx); err != nil {
		return err
	}
	status, err := w.file.create(overwrite)
	if err != nil {
		return err
	}
	err = w.follow(status)
	if err != nil {
		_ = f.Delete(ctx, w.path) // an empty file that stays does no harm
	}
	return err
}

// follow takes up the coding and the encryption that the new file has from its directory.
func (w *writer) follow(status *hdfspb.CreateResponse_Status) error {
	if encryption := status.GetEncryption(); encryption != nil {
		key, err := w.file.f.fileKey(w.file.ctx, encryption)
		if err != nil {
			return err
		}
		w.cipher = key.streamAt(0)
	}
	if status.GetCoding() == nil {
		w.stream = &stream{openFile: &w.file}
		return nil
	}
	striped, err := newStriper(&w.file, status.GetCoding())
	if err == nil {
		w.stream = striped
	}
	return err
}

// step advances the stream, unless it has failed before.
func (w *writer) step(advance func() error) error {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.failure == nil {
		w.failure = w.file.ctx.Err()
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
	if w.cipher != nil {
		w.cipher.XORKeyStream(w.room[:w.filled], w.room[:w.filled])
	}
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
	w.file.sync = w.sync
	if err := w.stream.finish(); err != nil {
		return err
	}
	return w.file.complete()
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
	if w.stream != nil {
		w.stream.hangUp()
	}
	w.file.window.free()
	w.file.f.pool.writers.Add(-1)
	w.file.f.namenode.leases.leave(w.lease, w.err == nil)
	w.lease, w.room = nil, nil
}
