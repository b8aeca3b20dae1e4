package ifile

import (
	"fmt"

	"github.com/tezling/tezling/internal/base/codec"
	"github.com/tezling/tezling/internal/base/memory"
	"github.com/tezling/tezling/internal/shuffle/disk"
)

const (
	// smallWindow is the largest window that is in memory whatever the room.
	smallWindow = 2 * WindowSize
	minRoom     = 4 << 20
)

// Room bounds the memory in which the readers of one merge hold large records.
//
// A merge holds a record of each source, and their sizes show only when it is too
// late to take fewer sources. So a record that finds no room is copied to a file,
// and that is mapped. Only the pages that are compared or passed on become
// resident, and the system can take them back. A Room belongs to one goroutine.
type Room struct {
	left    int64
	scratch func(size int64) (*disk.File, error)
}

// NewRoom returns a room of size bytes, which calls scratch for each new file.
func NewRoom(size int64, scratch func(size int64) (*disk.File, error)) *Room {
	return &Room{left: max(size, minRoom), scratch: scratch}
}

// NewReader is like [NewReader], for a reader that shares the room.
func (room *Room) NewReader(account *memory.Account, c *codec.Codec) *Reader {
	r := NewReader(account, c)
	r.file.room = room
	return r
}

// cost is what a buffer takes of a room.
func cost(buffer *memory.Buffer) int64 {
	if buffer == nil || len(buffer.B) <= smallWindow {
		return 0
	}
	return int64(len(buffer.B))
}

// admits reports whether the buffer may be replaced by one of the given size.
func (f *fileSource) admits(size int) bool {
	if f.room == nil || size <= smallWindow {
		return true
	}
	return int64(size) <= f.room.left+cost(f.buffer) && !f.account.Pressed() && f.account.Fits(memory.Merge, int64(size)) == nil
}

// hold replaces the buffer and the mapped record, either of which may be nil.
func (f *fileSource) hold(buffer *memory.Buffer, mapped disk.Mapping) {
	if buffer != f.buffer {
		if f.room != nil {
			f.room.left += cost(f.buffer) - cost(buffer)
		}
		f.buffer.Free()
	}
	f.mapped.Free()
	f.buffer, f.mapped = buffer, mapped
}

// park makes a mapped window of size bytes: rest, and what follows it in the body.
func (f *fileSource) park(rest []byte, size int) ([]byte, error) {
	file, err := f.room.scratch(int64(size))
	if err != nil {
		return nil, ownFault(size, err)
	}
	defer func() { _ = file.Remove() }() // the mapping outlives the name
	chunk, err := f.account.Take(memory.Merge, WindowSize)
	if err != nil {
		return nil, ownFault(size, err)
	}
	defer chunk.Free()
	for piece := rest; ; {
		if _, err := file.Write(piece); err != nil {
			return nil, ownFault(size, err)
		}
		piece = chunk.B[:min(size-int(file.Size()), WindowSize)]
		if len(piece) == 0 {
			break
		}
		if err := f.body.fill(piece); err != nil {
			return nil, err
		}
	}
	mapped, err := file.Map()
	if err != nil {
		return nil, ownFault(size, err)
	}
	f.hold(nil, mapped)
	return mapped, nil
}

// ownFault does not wrap its cause, lest trouble with a scratch file be taken for
// trouble with the segment's, and its producer be blamed.
func ownFault(size int, cause error) error {
	return fmt.Errorf("holding a record of %d bytes on disk: %v", size, cause)
}
