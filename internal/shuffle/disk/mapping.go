package disk

import (
	"io/fs"

	"golang.org/x/sys/unix"
)

// Mapping is the content of a file. A change to it does not reach the file, and
// touching it after Free is a fault.
type Mapping []byte

// Map returns all that was written so far. It outlasts Close and Remove.
func (f *File) Map() (Mapping, error) {
	b, err := unix.Mmap(int(f.file.Fd()), 0, int(f.size), unix.PROT_READ|unix.PROT_WRITE, unix.MAP_PRIVATE)
	if err != nil {
		return nil, &fs.PathError{Op: "mmap", Path: f.Path(), Err: err}
	}
	return b, nil
}

// Free ends the mapping. It does nothing on nil.
func (m Mapping) Free() {
	if m != nil {
		_ = unix.Munmap(m) // fails only for a range that was never mapped
	}
}
