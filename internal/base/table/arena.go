package table

import (
	"encoding/binary"
	"fmt"
	"math"

	"github.com/tezling/tezling/internal/base/memory"
)

// ref locates a cell: its chunk in the high bits, its offset in the low ones.
type ref uint32

const (
	none ref = 0

	alignment  = 4
	headerSize = 8
	offsetBits = 22
	maxChunks  = 1 << (32 - offsetBits)
	maxChunk   = alignment << offsetBits // unless one cell is larger
	firstChunk = 32 << 10
)

// arena holds cells in chunks that double in size, up to about 16 GiB in all.
type arena struct {
	account *memory.Account
	chunks  []*memory.Buffer
	used    int // bytes of the last chunk
	room    int // what is left of it
}

// cell starts at a cell's header and runs to the end of its chunk.
type cell []byte

func (c cell) bytes() []byte {
	end := headerSize + int(binary.LittleEndian.Uint32(c))
	return c[headerSize:end:end]
}

func (c cell) link() ref      { return ref(binary.LittleEndian.Uint32(c[4:])) }
func (c cell) setLink(to ref) { binary.LittleEndian.PutUint32(c[4:], uint32(to)) }

func (a *arena) at(r ref) cell {
	return a.chunks[r>>offsetBits].B[r&(1<<offsetBits-1)*alignment:]
}

// add copies b to a new cell that links to none.
func (a *arena) add(b []byte) (ref, error) {
	size := (headerSize + len(b) + alignment - 1) &^ (alignment - 1)
	if size > a.room {
		if err := a.extend(size); err != nil {
			return none, err
		}
	}
	r := ref((len(a.chunks)-1)<<offsetBits | a.used/alignment)
	a.used, a.room = a.used+size, a.room-size
	c := a.at(r)
	binary.LittleEndian.PutUint32(c, uint32(len(b)))
	copy(c[headerSize:], b)
	return r, nil
}

func (a *arena) extend(size int) error {
	if len(a.chunks) == maxChunks || size > math.MaxInt32 {
		return fmt.Errorf("it cannot hold more than %d GiB, nor 2 GiB in one key or value", maxChunks*maxChunk>>30)
	}
	// No cell starts a chunk, so that no ref is none.
	usual := min(maxChunk, firstChunk<<min(len(a.chunks), 10))
	chunk, err := a.account.Alloc(memory.Table, max(usual, alignment+size))
	if err != nil {
		return err
	}
	a.chunks = append(a.chunks, chunk)
	a.used, a.room = alignment, len(chunk.B)-alignment
	return nil
}

func (a *arena) free() {
	for _, chunk := range a.chunks {
		chunk.Free()
	}
	*a = arena{account: a.account}
}
