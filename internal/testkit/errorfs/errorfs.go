// Package errorfs injects faults into a file system, for tests.
package errorfs

import (
	"context"

	"github.com/tezling/tezling/internal/fs/vfs"
)

// Op names an operation of a file system or of one of its files.
type Op string

// The operations that can fail. Close is that of a file being written.
const (
	Inspect Op = "inspect"
	Stat    Op = "stat"
	List    Op = "list"
	Open    Op = "open"
	Create  Op = "create"
	Mkdirs  Op = "mkdirs"
	Rename  Op = "rename"
	Delete  Op = "delete"
	Read    Op = "read"
	Write   Op = "write"
	Close   Op = "close"
)

// Injector is asked before each operation, which fails without effect if it
// returns an error. For a rename, p is the source.
type Injector func(op Op, p vfs.Path) error

func (inject Injector) fault(op Op, p vfs.Path) error { return p.Error(string(op), inject(op, p)) }

// Wrap returns a file system that behaves as inner does, but for the faults.
func Wrap(inner vfs.FS, inject Injector) vfs.FS { return faulty{inner, inject} }

type faulty struct {
	inner vfs.FS
	Injector
}

func (f faulty) Inspect(ctx context.Context, p vfs.Path) error {
	if err := f.fault(Inspect, p); err != nil {
		return err
	}
	return f.inner.Inspect(ctx, p)
}

func (f faulty) Stat(ctx context.Context, p vfs.Path) (vfs.Info, error) {
	if err := f.fault(Stat, p); err != nil {
		return vfs.Info{}, err
	}
	return f.inner.Stat(ctx, p)
}

func (f faulty) List(ctx context.Context, p vfs.Path) ([]vfs.Info, error) {
	if err := f.fault(List, p); err != nil {
		return nil, err
	}
	return f.inner.List(ctx, p)
}

func (f faulty) Open(ctx context.Context, p vfs.Path, offset, expect int64) (vfs.Reader, error) {
	if err := f.fault(Open, p); err != nil {
		return nil, err
	}
	r, err := f.inner.Open(ctx, p, offset, expect)
	if err != nil {
		return nil, err
	}
	return reader{r, f.Injector, p}, nil
}

func (f faulty) Create(ctx context.Context, p vfs.Path, overwrite bool) (vfs.Writer, error) {
	if err := f.fault(Create, p); err != nil {
		return nil, err
	}
	w, err := f.inner.Create(ctx, p, overwrite)
	if err != nil {
		return nil, err
	}
	return &writer{Writer: w, Injector: f.Injector, path: p}, nil
}

func (f faulty) Mkdirs(ctx context.Context, p vfs.Path) error {
	if err := f.fault(Mkdirs, p); err != nil {
		return err
	}
	return f.inner.Mkdirs(ctx, p)
}

func (f faulty) Rename(ctx context.Context, from, to vfs.Path, overwrite bool) error {
	if err := f.fault(Rename, from); err != nil {
		return err
	}
	return f.inner.Rename(ctx, from, to, overwrite)
}

func (f faulty) Delete(ctx context.Context, p vfs.Path) error {
	if err := f.fault(Delete, p); err != nil {
		return err
	}
	return f.inner.Delete(ctx, p)
}

type reader struct {
	vfs.Reader
	Injector
	path vfs.Path
}

func (r reader) Read(p []byte) (int, error) {
	if err := r.fault(Read, r.path); err != nil {
		return 0, err
	}
	return r.Reader.Read(p)
}

type writer struct {
	vfs.Writer
	Injector
	path vfs.Path
	err  error
}

func (w *writer) failed(op Op) bool {
	if w.err == nil {
		w.err = w.fault(op, w.path)
	}
	return w.err != nil
}

func (w *writer) Write(p []byte) (int, error) {
	if w.failed(Write) {
		return 0, w.err
	}
	return w.Writer.Write(p)
}

func (w *writer) Close() error {
	if w.failed(Close) {
		w.Abort()
		return w.err
	}
	return w.Writer.Close()
}
