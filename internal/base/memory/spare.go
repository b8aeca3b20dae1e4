package memory

import (
	"math/bits"
	"slices"

	"golang.org/x/sys/unix"
)

// This file keeps freed mappings for the next buffers, also those of the next task. Having the system
// clear and map their pages again took a quarter of the time of a sort, and a tenth of that of a query.

const (
	// The shelf holds at most so much, and at most this part of the ledger's limit.
	maxShelf, shelfShare = 48 << 20, 16
	maxShelved           = 16 << 20
)

// spares are mapped, and not part of the ledger's total.
type spares struct {
	allowed bool
	large   []byte   // from [Buffer.Recycle]
	shelf   [][]byte // the oldest first
	shelved int64
}

// KeepSpares says whether freed buffers may be kept. Whoever allows it must call
// [Ledger.DropSpares] once no further task is in sight.
func (l *Ledger) KeepSpares(keep bool) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.spares.allowed = keep
}

// DropSpares gives the kept buffers back to the system.
func (l *Ledger) DropSpares() {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.spares.fit(0)
}

// fit drops spares until they take no more than so many bytes.
func (s *spares) fit(room int64) {
	s.fitShelf(room)
	if int64(len(s.large)) > room-s.shelved {
		s.dropLarge()
	}
}

func (s *spares) fitShelf(room int64) {
	for s.shelved > max(room, 0) {
		unmap(s.take(0))
	}
}

func (s *spares) dropLarge() {
	unmap(s.large)
	s.large = nil
}

func (s *spares) take(i int) []byte {
	mapping := s.shelf[i]
	s.shelf, s.shelved = slices.Delete(s.shelf, i, i+1), s.shelved-int64(len(mapping))
	return mapping
}

func unmap(mapping []byte) {
	if mapping != nil {
		_ = unix.Munmap(mapping) // fails only for a range that was never mapped
	}
}

// mappingSize rounds up to one of eight sizes for each doubling, so that similar buffers can share mappings.
func mappingSize(n int) int {
	if n > maxShelved {
		return n
	}
	step := 1 << (bits.Len(uint(n)) - 4)
	return (n + step - 1) &^ (step - 1)
}

// unshelve returns the mapping of a size that was freed last, or nil.
func (l *Ledger) unshelve(size int) []byte {
	l.mu.Lock()
	defer l.mu.Unlock()
	for i, mapping := range slices.Backward(l.spares.shelf) {
		if len(mapping) == size {
			return l.spares.take(i)
		}
	}
	return nil
}

// shelve reports whether it has kept a mapping.
func (l *Ledger) shelve(mapping []byte) bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	s, size := &l.spares, int64(len(mapping))
	room := min(maxShelf, l.limit/shelfShare, l.limit-l.total)
	if !s.allowed || l.pressed.Load() || size > min(maxShelved, room) {
		return false
	}
	s.fitShelf(room - size)
	s.shelf, s.shelved = append(s.shelf, mapping), s.shelved+size
	return true
}

// Recycle is [Buffer.Free] for a large buffer that [Holder.Reuse] may want.
func (b *Buffer) Recycle() {
	if b == nil || b.account == nil {
		return
	}
	l := b.account.ledger
	l.mu.Lock()
	if s := &l.spares; s.allowed && len(b.mapping) > len(s.large) && !l.pressed.Load() {
		s.dropLarge()
		s.large, b.mapping = b.mapping, nil
	}
	l.mu.Unlock()
	b.Free()
}

// Reuse is [Holder.Take] for a large buffer that is filled from its end. The holder may be charged for a larger one.
func (h *Holder) Reuse(n int) (*Buffer, error) {
	l := h.account.ledger
	l.mu.Lock()
	if len(l.spares.large) < n {
		l.spares.dropLarge()
	}
	large := l.spares.large
	l.spares.large = nil
	l.mu.Unlock()
	if large == nil || h.account.charge(h.purpose, int64(len(large)), h) != nil {
		unmap(large)
		return h.Take(n)
	}
	const alignment = 128
	start := (len(large) - n) &^ (alignment - 1)
	return &Buffer{B: large[start:][:n:n], mapping: large, charged: int64(len(large)), account: h.account, purpose: h.purpose, holder: h}, nil
}
