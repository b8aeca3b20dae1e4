package disk

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"slices"
)

// File is a file in one of the local directories. One goroutine writes it; once
// that is done, any number may call ReadAt.
type File struct {
	path       string // of root and name
	dirs       *Dirs
	root, name string
	nameless   bool
	file       *os.File
	size       int64
	reserved   int64 // how far the disk was asked for room

	failed []string // the roots that this file has given up on
	causes []error
}

// Name returns the file's name within its directory.
func (f *File) Name() string { return f.name }

// Path returns where the file is now.
func (f *File) Path() string { return f.path }

// Size returns the file's length.
func (f *File) Size() int64 { return f.size }

// Write appends to the file. If its disk fills up or breaks, the file moves to
// another directory, so an error means that none can hold it.
func (f *File) Write(p []byte) (int, error) {
	for {
		err := f.dirs.fault(OpWrite, f.Path())
		if err == nil {
			f.reserve(f.size + int64(len(p)))
			_, err = f.file.WriteAt(p, f.size)
		}
		if err == nil {
			f.size += int64(len(p))
			f.dirs.written.Add(int64(len(p)))
			return len(p), nil
		}
		if errors.Is(err, fs.ErrClosed) {
			return 0, err
		}
		f.giveUp(f.root, err)
		if err := f.place(f.size + int64(len(p))); err != nil {
			return 0, err
		}
	}
}

// A file of reserveFrom bytes or more asks for room ahead, by up to maxReserve.
const reserveFrom, maxReserve = 1 << 20, 16 << 20

// reserve spares the file system its bookkeeping for each block that is written.
func (f *File) reserve(end int64) {
	if end > f.reserved && end >= reserveFrom {
		f.reserved = end + min(end, maxReserve)
		preallocate(f.file, f.size, f.reserved-f.size)
	}
}

// place puts the file, with what it holds so far, in a directory that has not
// failed it yet.
func (f *File) place(size int64) error {
	roots := f.dirs.roots
	first := int(f.dirs.turn.Add(1))
	for i := range roots {
		root := roots[(first+i)%len(roots)]
		if slices.Contains(f.failed, root) {
			continue
		}
		file, err := f.dirs.create(root, f.name, size)
		if err == nil && f.nameless {
			err = unlink(file)
		}
		if err == nil && f.file != nil {
			err = f.moveTo(file)
		}
		if err == nil {
			f.root, f.file, f.path = root, file, file.Name()
			return nil
		}
		f.giveUp(root, err)
	}
	if len(roots) == 0 {
		return fmt.Errorf("the container has no local directory for %s; set yarn.nodemanager.local-dirs", f.name)
	}
	return fmt.Errorf("no local directory can hold %s (%d bytes); free space on this node or add to yarn.nodemanager.local-dirs: %w",
		f.name, size, errors.Join(f.causes...))
}

// unlink takes an open file's name away, or else closes it.
func unlink(file *os.File) error {
	if err := os.Remove(file.Name()); err != nil {
		return errors.Join(err, file.Close())
	}
	return nil
}

func (f *File) moveTo(file *os.File) error {
	if _, err := io.CopyN(file, io.NewSectionReader(f.file, 0, f.size), f.size); err != nil {
		return errors.Join(err, file.Close(), os.Remove(file.Name()))
	}
	// Readers take the first copy that they find, so the old one must not stay.
	if err := f.Remove(); err != nil {
		return errors.Join(err, file.Close(), os.Remove(file.Name()))
	}
	return nil
}

func (f *File) giveUp(root string, cause error) {
	f.failed = append(f.failed, root)
	f.causes = append(f.causes, cause)
}

// ReadAt implements [io.ReaderAt].
func (f *File) ReadAt(p []byte, offset int64) (int, error) {
	if f.dirs.Fault != nil {
		if err := f.dirs.fault(OpRead, f.Path()); err != nil {
			return 0, err
		}
	}
	n, err := f.file.ReadAt(p, offset)
	f.dirs.read.Add(int64(n))
	return n, err
}

// Close closes the file and keeps it. Closing twice does nothing.
func (f *File) Close() error {
	if f.reserved > 0 {
		f.reserved = 0
		_ = f.file.Truncate(f.size) // gives back the room; the file is whole either way
	}
	if err := f.file.Close(); !errors.Is(err, fs.ErrClosed) {
		return err
	}
	return nil
}

// Remove closes the file, if it is open, and deletes it, if it exists.
func (f *File) Remove() error {
	_ = f.file.Close() // its content no longer matters
	if err := os.Remove(f.Path()); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}
