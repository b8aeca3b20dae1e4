package hdfsio

import (
	"context"
	"fmt"
	"io"
	"io/fs"
	"sync"

	"github.com/tezling/tezling/child/ipo"
	"github.com/tezling/tezling/internal/fs/vfs"
)

// File is a file that is open for positioned reads. It is safe for concurrent use, and serves one read
// at a time. [io.NewSectionReader] makes an [io.ReadSeeker] of it.
type File struct {
	size int64

	mu     sync.Mutex
	reader vfs.Reader // nil once it is closed
}

// OpenFile is [FileSystems.Open] for reads at any offset.
func (f *FileSystems) OpenFile(ctx context.Context, config ipo.Config, path string) (*File, error) {
	fsys, p, err := f.set().Resolve(vfs.Client(config), path)
	if err != nil {
		return nil, err
	}
	reader, err := fsys.Open(ctx, p, 0, 0)
	if err != nil {
		return nil, err
	}
	return &File{size: reader.Size(), reader: reader}, nil
}

// Size returns the length that the file had when it was opened. Reads end there.
func (f *File) Size() int64 { return f.size }

// ReadAt implements [io.ReaderAt].
func (f *File) ReadAt(p []byte, offset int64) (int, error) {
	f.mu.Lock()
	defer f.mu.Unlock()
	switch {
	case f.reader == nil:
		return 0, fs.ErrClosed
	case offset < 0:
		return 0, fmt.Errorf("%w: the offset %d is negative", fs.ErrInvalid, offset)
	case offset >= f.size:
		return 0, io.EOF
	}
	n := int(min(int64(len(p)), f.size-offset))
	if err := vfs.ReadRanges(f.reader, []vfs.Range{{Offset: offset, Into: p[:n]}}); err != nil {
		return 0, err
	}
	if n < len(p) {
		return n, io.EOF
	}
	return n, nil
}

// Close frees the file's buffers and connections. Later calls do nothing.
func (f *File) Close() error {
	f.mu.Lock()
	defer f.mu.Unlock()
	reader := f.reader
	f.reader = nil
	if reader == nil {
		return nil
	}
	return reader.Close()
}
