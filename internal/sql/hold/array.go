// Package hold keeps rows and keys beyond their batch, in memory from the ledger or on disk. It serves
// GROUP BY, joins and windows.
package hold

import (
	"unsafe"

	"github.com/tezling/tezling/internal/base/memory"
)

// Alloc takes a buffer of any content from the ledger.
type Alloc func(bytes int) (*memory.Buffer, error)

// From returns the Alloc of an account.
func From(account *memory.Account, purpose memory.Purpose) Alloc {
	return func(bytes int) (*memory.Buffer, error) { return account.Take(purpose, bytes) }
}

// Array is a growing slice of values that hold no pointers. The zero value is empty.
type Array[T any] struct {
	Items  []T
	buffer *memory.Buffer
}

// Reserve makes room for n more items. After an error the array is as it was.
func (a *Array[T]) Reserve(alloc Alloc, n int) error {
	if n <= cap(a.Items)-len(a.Items) {
		return nil
	}
	var item T
	buffer, err := alloc(max(len(a.Items)+n, 2*cap(a.Items)) * int(unsafe.Sizeof(item)))
	if err != nil {
		return err
	}
	items := append(memory.View[T](buffer.B)[:0], a.Items...)
	a.buffer.Free()
	a.Items, a.buffer = items, buffer
	return nil
}

// Extend adds n items of any content, and returns them.
func (a *Array[T]) Extend(alloc Alloc, n int) ([]T, error) {
	err := a.Reserve(alloc, n)
	if err != nil {
		return nil, err
	}
	start := len(a.Items)
	a.Items = a.Items[:start+n]
	return a.Items[start:], nil
}

// Pad adds zero items until there are at least n.
func (a *Array[T]) Pad(alloc Alloc, n int) error {
	added, err := a.Extend(alloc, max(n-len(a.Items), 0))
	clear(added)
	return err
}

// Reset empties the array, and keeps its memory.
func (a *Array[T]) Reset() { a.Items = a.Items[:0] }

// Free empties the array, and gives its memory back.
func (a *Array[T]) Free() {
	a.buffer.Free()
	*a = Array[T]{}
}

func (a *Array[T]) dropFirst(n int) {
	a.Items = a.Items[:copy(a.Items, a.Items[min(n, len(a.Items)):])]
}
