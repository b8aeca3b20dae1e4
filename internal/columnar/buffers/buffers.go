// Package buffers gives a reader of files memory of the ledger that grows on demand, and frees it all at once.
package buffers

import "github.com/tezling/tezling/internal/base/memory"

// Set is the memory of one scan. It belongs to one goroutine, and must be closed.
type Set struct {
	Account *memory.Account
	buffers []*Buffer
	noted   int64
}

// Buffer lasts until its set is closed. The zero value is empty. Once used, it must not be copied.
type Buffer struct{ held *memory.Buffer }

// Reserve returns all of a buffer, which has at least n bytes and begins with keep.
func (s *Set) Reserve(b *Buffer, n int, keep []byte) ([]byte, error) {
	if b.held != nil && len(b.held.B) >= n {
		copy(b.held.B, keep) // free if it is there already
		return b.held.B, nil
	}
	if b.held != nil {
		n = max(n, len(b.held.B)*3/2)
	}
	larger, err := s.Account.Take(memory.Scan, n)
	if err != nil {
		return nil, err
	}
	if b.held == nil {
		s.buffers = append(s.buffers, b)
	}
	copy(larger.B, keep)
	b.held.Free()
	b.held = larger
	return larger.B, nil
}

// Note counts bytes of Go's heap until the set is closed.
func (s *Set) Note(bytes int64) {
	s.Account.Note(memory.Scan, bytes)
	s.noted += bytes
}

// Close frees every buffer.
func (s *Set) Close() {
	s.Note(-s.noted)
	for _, b := range s.buffers {
		b.held.Free()
	}
	s.buffers = nil
}
