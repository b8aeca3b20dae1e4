package orc

import (
	"github.com/tezling/tezling/internal/base/codec/chunk"
	"github.com/tezling/tezling/internal/base/memory"
	"github.com/tezling/tezling/internal/fs/vfs"
)

// extent is a part of the file.
type extent struct{ start, end int64 }

func (e extent) size() int64 { return e.end - e.start }

// source is what the streams of one scan share.
type source struct {
	file       vfs.Reader
	account    *memory.Account
	decompress chunk.Decompressor // nil if the file has no codec
	blockSize  int                // the most content that a chunk has
	readAhead  int
	buffers    []*buffer
	noted      int64
}

// buffer is memory of the ledger that grows on demand, and lasts until its source is closed.
type buffer struct{ held *memory.Buffer }

// reserve returns all of a buffer, which has at least n bytes and begins with keep.
func (s *source) reserve(b *buffer, n int, keep []byte) ([]byte, error) {
	if b.held != nil && len(b.held.B) >= n {
		copy(b.held.B, keep) // free if it is there already
		return b.held.B, nil
	}
	if b.held != nil {
		n = max(n, len(b.held.B)*3/2)
	}
	larger, err := s.account.Alloc(memory.Scan, n)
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

// extend appends more to content, which lies at the start of a buffer.
func (s *source) extend(b *buffer, content, more []byte) ([]byte, error) {
	if len(more) > cap(content)-len(content) {
		room, err := s.reserve(b, len(content)+len(more), content)
		if err != nil {
			return nil, err
		}
		content = room[:len(content)]
	}
	return append(content, more...), nil
}

// note counts bytes of Go's heap until the source is closed.
func (s *source) note(bytes int64) {
	s.account.Note(memory.Scan, bytes)
	s.noted += bytes
}

func (s *source) close() {
	s.note(-s.noted)
	for _, b := range s.buffers {
		b.held.Free()
	}
	s.buffers = nil
}
