package memory

import (
	"fmt"
	"unsafe"

	"golang.org/x/sys/unix"
)

// Buffers from mapThreshold on are mapped outside Go's heap, where they neither wait for a collection nor
// raise the collector's target. They ask for no huge pages: in a virtual machine that returns free
// memory to its host, those took four times as long to touch.
const mapThreshold = 128 << 10

// Buffer is zeroed memory that is charged to an account. Its pages become
// resident as they are first written.
type Buffer struct {
	B []byte // touching it after Free is a fault

	whole   []byte
	account *Account
	purpose Purpose
	holder  *Holder // nil unless it can be spilled
}

// Alloc returns a buffer of n bytes, or an error if the ledger has no room.
func (a *Account) Alloc(purpose Purpose, n int) (*Buffer, error) {
	return a.alloc(purpose, n, nil)
}

func (a *Account) alloc(purpose Purpose, n int, holder *Holder) (*Buffer, error) {
	if n < 0 {
		return nil, fmt.Errorf("a %s buffer cannot have %d bytes", purpose, n)
	}
	if err := a.charge(purpose, int64(n), holder); err != nil {
		return nil, err
	}
	b, err := allocate(n)
	if err != nil {
		a.refund(purpose, int64(n), holder)
		return nil, fmt.Errorf("allocating a %s buffer of %d bytes: %w", purpose, n, err)
	}
	return &Buffer{B: b, whole: b, account: a, purpose: purpose, holder: holder}, nil
}

func allocate(n int) ([]byte, error) {
	if n < mapThreshold {
		return make([]byte, n, (n+7)&^7)[:n:n], nil // the capacity aligns it for View
	}
	return unix.Mmap(-1, 0, n, unix.PROT_READ|unix.PROT_WRITE, unix.MAP_PRIVATE|unix.MAP_ANON)
}

// Free gives the memory back. It does nothing on a nil or freed buffer.
func (b *Buffer) Free() {
	if b == nil || b.account == nil {
		return
	}
	if len(b.whole) >= mapThreshold {
		_ = unix.Munmap(b.whole) // fails only for a range that was never mapped
	}
	b.account.refund(b.purpose, int64(len(b.whole)), b.holder)
	*b = Buffer{}
}

// View returns aligned bytes as a slice of T, which must hold no pointers.
func View[T any](b []byte) []T {
	var element T
	return unsafe.Slice((*T)(unsafe.Pointer(unsafe.SliceData(b))), uintptr(len(b))/unsafe.Sizeof(element))
}
