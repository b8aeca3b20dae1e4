// Package disk keeps a task's shuffle files and spills in the container's
// local directories, which usually lie on different disks. A file is known by a
// relative name and may be under any of them, as the shuffle service expects.
package disk

import (
	"errors"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"sync/atomic"

	"golang.org/x/sys/unix"

	"github.com/tezling/tezling/child/ipo"
)

// The shuffle service reads files as a member of their group. It gets that
// group from setgid parents, which is why directories are never chmodded.
const (
	fileMode = 0o640
	dirMode  = 0o755
)

// Op is a step at which a test can inject a fault.
type Op string

// The steps that [Dirs.Fault] sees.
const (
	OpCreate Op = "create"
	OpWrite  Op = "write"
	OpRead   Op = "read"
)

// Dirs is a set of local directories. It is safe for concurrent use.
type Dirs struct {
	// Fault, if set before use, is asked ahead of each step on a file. An error
	// stands in for the system's.
	Fault func(op Op, path string) error

	roots         []string
	turn          atomic.Uint32
	read, written *ipo.Counter
}

// New returns the set of the given directories, without touching them. The
// bytes that pass through its files are added to the file system counters.
func New(roots []string, counters *ipo.Counters) *Dirs {
	d := &Dirs{
		roots:   roots,
		read:    counters.Get(ipo.FileSystemCounters, "FILE_BYTES_READ"),
		written: counters.Get(ipo.FileSystemCounters, "FILE_BYTES_WRITTEN"),
	}
	d.turn.Store(rand.Uint32() >> 1) // so that tasks do not all start on one disk
	return d
}

// Create makes an empty file, open for writing and reading, in the next
// directory that works and has room for about size bytes.
func (d *Dirs) Create(name string, size int64) (*File, error) {
	f := &File{dirs: d, name: name}
	if err := f.place(size); err != nil {
		return nil, err
	}
	return f, nil
}

// CreateNameless is [Dirs.Create] for a file that leaves its directory at once. So it is gone when it
// is closed, or when the process is killed.
func (d *Dirs) CreateNameless(name string) (*File, error) {
	f := &File{dirs: d, name: name, nameless: true}
	if err := f.place(0); err != nil {
		return nil, err
	}
	return f, nil
}

// WriteFile creates a file with the given content.
func (d *Dirs) WriteFile(name string, data []byte) error {
	f, err := d.Create(name, int64(len(data)))
	if err != nil {
		return err
	}
	_, err = f.Write(data)
	if err = errors.Join(err, f.Close()); err != nil {
		return errors.Join(err, f.Remove())
	}
	return nil
}

// Open opens a file for reading, in whichever directory has it.
func (d *Dirs) Open(name string) (*File, error) {
	if !filepath.IsLocal(name) {
		return nil, fmt.Errorf("the name %q leads out of the local directories", name)
	}
	cause := fs.ErrNotExist
	for _, root := range d.roots {
		file, err := os.Open(filepath.Join(root, name))
		if err != nil {
			if !errors.Is(err, fs.ErrNotExist) {
				cause = err
			}
			continue
		}
		info, err := file.Stat()
		if err != nil {
			return nil, errors.Join(err, file.Close())
		}
		return &File{dirs: d, root: root, name: name, path: file.Name(), file: file, size: info.Size()}, nil
	}
	return nil, fmt.Errorf("looking for %s in the local directories %q: %w", name, d.roots, cause)
}

// RemoveAll deletes a file or a tree from every directory.
func (d *Dirs) RemoveAll(name string) error {
	if !filepath.IsLocal(name) {
		return fmt.Errorf("the name %q leads out of the local directories", name)
	}
	var errs []error
	for _, root := range d.roots {
		if err := os.RemoveAll(filepath.Join(root, name)); !errors.Is(err, unix.ENOTDIR) {
			errs = append(errs, err)
		}
	}
	return errors.Join(errs...)
}

// create makes a file under one root.
func (d *Dirs) create(root, name string, size int64) (*os.File, error) {
	path := filepath.Join(root, name)
	if err := d.fault(OpCreate, path); err != nil {
		return nil, err
	}
	var stat unix.Statfs_t
	if unix.Statfs(root, &stat) == nil {
		if free := stat.Bavail * uint64(stat.Bsize); free < uint64(size) {
			return nil, fmt.Errorf("%s has %d bytes free: %w", root, free, unix.ENOSPC)
		}
	}
	if err := os.MkdirAll(filepath.Dir(path), dirMode); err != nil {
		return nil, err
	}
	file, err := os.OpenFile(path, os.O_RDWR|os.O_CREATE|os.O_TRUNC, fileMode)
	if err != nil {
		return nil, err
	}
	if err := file.Chmod(fileMode); err != nil { // whatever the umask took away
		return nil, errors.Join(err, file.Close(), os.Remove(path))
	}
	return file, nil
}

func (d *Dirs) fault(op Op, path string) error {
	if d.Fault == nil {
		return nil
	}
	if err := d.Fault(op, path); err != nil {
		return &fs.PathError{Op: string(op), Path: path, Err: err}
	}
	return nil
}
