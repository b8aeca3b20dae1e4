// Package buffers gives the record formats buffers that the memory ledger pays for.
package buffers

import (
	"io"

	"github.com/tezling/tezling/internal/base/memory"
)

const minSize = 4 << 10

// Bytes is a slice that grows in an account.
type Bytes struct {
	B []byte // it may be cut, and appended to within what Grow has granted

	Account *memory.Account
	buffer  *memory.Buffer
}

// Grow makes room for n more bytes.
func (b *Bytes) Grow(n int) error {
	if n <= cap(b.B)-len(b.B) {
		return nil
	}
	return b.enlarge(n)
}

func (b *Bytes) enlarge(n int) error {
	size := max(len(b.B)+n, 2*cap(b.B), minSize)
	buffer, err := b.Account.Alloc(memory.Files, size)
	if err != nil {
		return err
	}
	b.B = append(buffer.B[:0:size], b.B...)
	b.buffer.Free()
	b.buffer = buffer
	return nil
}

// Write appends p.
func (b *Bytes) Write(p []byte) (int, error) {
	if err := b.Grow(len(p)); err != nil {
		return 0, err
	}
	b.B = append(b.B, p...)
	return len(p), nil
}

// Load replaces the content by all of r.
func (b *Bytes) Load(r io.Reader) error {
	b.B = b.B[:0]
	for {
		if err := b.Grow(1); err != nil {
			return err
		}
		n, err := r.Read(b.B[len(b.B):cap(b.B)])
		b.B = b.B[:len(b.B)+n]
		if err == io.EOF {
			return nil
		}
		if err != nil {
			return err
		}
	}
}

// Free gives the memory back. The slice may grow again afterwards.
func (b *Bytes) Free() {
	b.buffer.Free()
	b.B, b.buffer = nil, nil
}
