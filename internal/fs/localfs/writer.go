package localfs

import (
	"context"
	"encoding/binary"
	"errors"
	"hash/crc32"
	"io/fs"
	"os"
	"slices"

	"github.com/tezling/tezling/child/ipo"
	"github.com/tezling/tezling/internal/base/memory"
	"github.com/tezling/tezling/internal/fs/vfs"
)

type writer struct {
	ctx            context.Context
	path           vfs.Path
	file, sumsFile *os.File
	chunkSize      int
	count          *ipo.Counter

	buffer *memory.Buffer // holds a whole number of chunks; nil once closed
	filled int
	sums   []byte
	err    error
}

func (l *fileSystem) Create(ctx context.Context, p vfs.Path, overwrite bool) (vfs.Writer, error) {
	if err := l.Mkdirs(ctx, p.Dir()); err != nil {
		return nil, p.Error("create", err)
	}
	w := &writer{
		ctx: ctx, path: p, chunkSize: l.chunkSize,
		count: vfs.BytesWritten.Counter(l.counters, p.Scheme),
		sums:  binary.BigEndian.AppendUint32([]byte(sumsMagic), uint32(l.chunkSize)),
	}
	var err error
	w.buffer, err = l.account.Alloc(memory.Files, max(1, bufferSize/l.chunkSize)*l.chunkSize)
	if err == nil {
		w.file, err = l.create(p.Path, overwrite)
	}
	if err == nil {
		w.sumsFile, err = l.create(sumsPath(p), true)
	}
	if err != nil {
		w.Abort()
		return nil, p.Error("create", err)
	}
	return w, nil
}

func (l *fileSystem) create(name string, overwrite bool) (*os.File, error) {
	mode := 0o666 &^ l.umask
	f, err := os.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	if overwrite && errors.Is(err, fs.ErrExist) {
		return os.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_TRUNC, mode)
	}
	if err != nil {
		return nil, err
	}
	return f, f.Chmod(mode) // the job's umask counts, not the process's
}

func (w *writer) Write(p []byte) (written int, err error) {
	if w.err == nil && w.buffer == nil {
		return 0, w.path.Error("write", fs.ErrClosed)
	}
	for w.err == nil && written < len(p) {
		n := copy(w.buffer.B[w.filled:], p[written:])
		written += n
		w.filled += n
		if w.filled == len(w.buffer.B) {
			w.err = w.path.Error("write", w.flush())
		}
	}
	return written, w.err
}

func (w *writer) flush() error {
	if err := w.ctx.Err(); err != nil {
		return err
	}
	data := w.buffer.B[:w.filled]
	for chunk := range slices.Chunk(data, w.chunkSize) {
		w.sums = binary.BigEndian.AppendUint32(w.sums, crc32.ChecksumIEEE(chunk))
	}
	if _, err := w.file.Write(data); err != nil {
		return err
	}
	if _, err := w.sumsFile.Write(w.sums); err != nil {
		return err
	}
	w.count.Add(int64(len(data) + len(w.sums)))
	w.filled, w.sums = 0, w.sums[:0]
	return nil
}

func (w *writer) Close() error {
	if w.buffer == nil {
		return w.err
	}
	if w.err == nil {
		w.err = w.path.Error("write", w.flush())
	}
	if err := w.release(); w.err == nil {
		w.err = w.path.Error("close", err)
	}
	return w.err
}

func (w *writer) Abort() {
	if w.buffer != nil && w.err == nil {
		w.err = w.path.Error("write", fs.ErrClosed)
	}
	_ = w.release() // the file is given up anyway
}

func (w *writer) release() error {
	w.buffer.Free()
	err := closeFiles(w.file, w.sumsFile)
	w.buffer, w.file, w.sumsFile = nil, nil, nil
	return err
}
