package memory

import (
	"fmt"
	"unsafe"

	"golang.org/x/sys/unix"
)

// Buffers from mapThreshold on are mapped outside Go's heap, where they neither wait for a collection nor
// raise the collector's target. They ask for no huge pages: in a virtual machine that returns free
// memory to its host, those took four times as long to touch.
const mapThreshold = 64 << 10

// Buffer is memory that is charged to an account. Its pages may become
// resident only as they are first written.
type Buffer struct {
	B []byte // touching it after Free is a fault

	mapping []byte // nil if B is on Go's heap
	charged int64
	account *Account
	purpose Purpose
	holder  *Holder // nil unless it can be spilled
}

// Alloc returns a buffer of n zero bytes, or an error if the ledger has no room.
func (a *Account) Alloc(purpose Purpose, n int) (*Buffer, error) {
	b, used, err := a.alloc(purpose, n, nil)
	if used {
		clear(b.B)
	}
	return b, err
}

// Take is [Account.Alloc] for bytes of any content, which costs less.
func (a *Account) Take(purpose Purpose, n int) (*Buffer, error) { return a.take(purpose, n, nil) }

func (a *Account) take(purpose Purpose, n int, holder *Holder) (*Buffer, error) {
	b, _, err := a.alloc(purpose, n, holder)
	if RaceDetector && err == nil {
		soil(b.B[:min(n, 4*mapThreshold)])
	}
	return b, err
}

// soil lets the tests find code that counts on zeros.
func soil(b []byte) {
	const dirt = "\xa5\x5a\xff\x81"
	for done := copy(b, dirt); done < len(b); {
		done += copy(b[done:], b[:done])
	}
}

// alloc reports whether the buffer has been used before.
func (a *Account) alloc(purpose Purpose, n int, holder *Holder) (b *Buffer, used bool, err error) {
	if n < 0 {
		return nil, false, fmt.Errorf("a %s buffer cannot have %d bytes", purpose, n)
	}
	if err := a.charge(purpose, int64(n), holder); err != nil {
		return nil, false, err
	}
	b = &Buffer{charged: int64(n), account: a, purpose: purpose, holder: holder}
	if n < mapThreshold {
		b.B = make([]byte, n, (n+7)&^7)[:n:n] // the capacity aligns it for View
		return b, false, nil
	}
	b.mapping = a.ledger.unshelve(mappingSize(n))
	used = b.mapping != nil
	if !used {
		b.mapping, err = unix.Mmap(-1, 0, mappingSize(n), unix.PROT_READ|unix.PROT_WRITE, unix.MAP_PRIVATE|unix.MAP_ANON)
	}
	if err != nil {
		b.Free()
		return nil, false, fmt.Errorf("allocating a %s buffer of %d bytes: %w", purpose, n, err)
	}
	b.B = b.mapping[:n:n]
	return b, used, nil
}

// Free gives the memory back. It does nothing on a nil or freed buffer.
func (b *Buffer) Free() {
	if b == nil || b.account == nil {
		return
	}
	b.account.refund(b.purpose, b.charged, b.holder)
	if b.mapping != nil && !b.account.ledger.shelve(b.mapping) {
		unmap(b.mapping)
	}
	*b = Buffer{}
}

// View returns aligned bytes as a slice of T, which must hold no pointers.
func View[T any](b []byte) []T {
	var element T
	return unsafe.Slice((*T)(unsafe.Pointer(unsafe.SliceData(b))), uintptr(len(b))/unsafe.Sizeof(element))
}
