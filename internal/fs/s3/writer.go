package s3

import (
	"bytes"
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"hash"
	"io/fs"
	"math/rand/v2"
	"net/http"
	"os"

	"github.com/tezling/tezling/child/ipo"
	"github.com/tezling/tezling/internal/base/memory"
	"github.com/tezling/tezling/internal/fs/vfs"
)

// bufferSize is all the memory that a file takes. One that is no longer never touches the disk.
const bufferSize = 256 << 10

// writer gathers each part in a local file, as S3A does, so that hundreds of files can be open.
type writer struct {
	ctx   context.Context
	f     *fileSystem
	path  vfs.Path
	count *ipo.Counter
	err   error

	buffer *memory.Buffer // nil once the file is closed or given up
	filled int
	spool  *os.File  // the part so far, but for the buffer; may be nil
	size   int64     // of the part, with the buffer
	sum    hash.Hash // of the spool; nil under TLS
	upload *upload   // nil before the first whole part
}

func (f *fileSystem) Create(ctx context.Context, p vfs.Path, overwrite bool) (vfs.Writer, error) {
	if err := f.checkVacant(ctx, p, overwrite); err != nil {
		return nil, p.Error("create", err)
	}
	buffer, err := f.account.Alloc(memory.Files, bufferSize)
	if err != nil {
		return nil, p.Error("create", err)
	}
	w := &writer{ctx: ctx, f: f, path: p, count: f.counter(vfs.BytesWritten), buffer: buffer}
	if f.scheme != "https" {
		w.sum = sha256.New()
	}
	return w, nil
}

func (f *fileSystem) checkVacant(ctx context.Context, p vfs.Path, overwrite bool) error {
	if !overwrite {
		if _, err := f.head(ctx, p); !errors.Is(err, fs.ErrNotExist) {
			return cmp.Or(err, fs.ErrExist)
		}
	}
	isDir, _, err := f.probeDir(ctx, p)
	if err == nil && isDir {
		return fmt.Errorf("it is a directory: %w", fs.ErrExist)
	}
	return err
}

func (w *writer) Write(p []byte) (written int, err error) {
	if w.err == nil && w.buffer == nil {
		return 0, w.path.Error("write", fs.ErrClosed)
	}
	for w.err == nil && written < len(p) {
		room := w.buffer.B[w.filled:]
		n := copy(room[:min(int64(len(room)), w.f.partSize-w.size)], p[written:])
		written += n
		w.filled += n
		w.size += int64(n)
		if n == 0 {
			w.err = w.path.Error("write", w.makeRoom())
		}
	}
	w.count.Add(int64(written))
	return written, w.err
}

func (w *writer) makeRoom() error {
	if w.size == w.f.partSize {
		return w.sendPart()
	}
	return w.flush()
}

func (w *writer) flush() (err error) {
	if err := w.ctx.Err(); err != nil {
		return err
	}
	if w.spool == nil {
		if w.spool, err = newSpool(w.f.bufferDirs); err != nil {
			return err
		}
	}
	data := w.buffer.B[:w.filled]
	w.filled = 0
	if w.sum != nil {
		w.sum.Write(data)
	}
	_, err = w.spool.Write(data)
	return err
}

// newSpool returns a file with no name, in any directory that works.
func newSpool(dirs []string) (file *os.File, err error) {
	if len(dirs) == 0 {
		dirs = []string{os.TempDir()}
	}
	for _, i := range rand.Perm(len(dirs)) {
		_ = os.MkdirAll(dirs[i], 0o700) // or making the file fails
		file, err = os.CreateTemp(dirs[i], "s3part")
		if err == nil {
			_ = os.Remove(file.Name()) // or it goes with the container's directory
			return file, nil
		}
	}
	return nil, fmt.Errorf("no directory of fs.s3a.buffer.dir takes a file: %v", err)
}

// takePart returns the bytes so far, which are the caller's until it calls done.
func (w *writer) takePart() (body payload, done func(), err error) {
	if w.spool == nil {
		// The transport may read a body after its request has failed, so it gets no memory that is freed.
		return bytesPayload(bytes.Clone(w.buffer.B[:w.filled])), func() {}, nil
	}
	if err := w.flush(); err != nil {
		return payload{}, nil, err
	}
	spool := w.spool
	body = payload{ReaderAt: spool, size: w.size}
	if w.sum != nil {
		body.sum = w.sum.Sum(nil)
		w.sum.Reset()
	}
	w.spool, w.size = nil, 0
	return body, func() { _ = spool.Close() }, nil
}

func (w *writer) sendPart() (err error) {
	if w.upload == nil {
		if w.upload, err = w.f.startUpload(w.ctx, keyOf(w.path), w.f.activeParts); err != nil {
			return err
		}
	}
	body, done, err := w.takePart()
	if err != nil {
		return err
	}
	return w.upload.add(nil, body, done)
}

func (w *writer) finish() error {
	if w.upload != nil {
		if err := w.sendPart(); err != nil {
			return err
		}
		return w.upload.complete()
	}
	body, done, err := w.takePart()
	if err != nil {
		return err
	}
	defer done()
	_, err = w.f.call(w.ctx, request{method: http.MethodPut, key: keyOf(w.path), header: w.f.newObject(contentType), body: body}, nil)
	return err
}

func (w *writer) Close() error {
	if w.err == nil && w.buffer != nil {
		w.err = w.path.Error("close", w.finish())
	}
	w.release()
	return w.err
}

func (w *writer) Abort() {
	if w.err == nil && w.buffer != nil {
		w.err = w.path.Error("write", fs.ErrClosed)
	}
	w.release()
}

func (w *writer) release() {
	if w.upload != nil {
		w.upload.abort()
	}
	if w.spool != nil {
		_ = w.spool.Close() // nobody reads it
	}
	w.buffer.Free()
	w.buffer, w.spool, w.upload = nil, nil, nil
}
