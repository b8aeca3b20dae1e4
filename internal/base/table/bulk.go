package table

import (
	"iter"
	"unsafe"

	"github.com/tezling/tezling/internal/base/memory"
)

const (
	// batchSize is how many keys wait while their slots are on their way to the cache.
	batchSize = 64
	// A longer key is not worth a copy: hashing it takes as long as the miss.
	maxBatchedKey = 256
)

// InsertAll adds keys without values. On a large table it is several times as
// fast as Insert.
func (t *Table) InsertAll(keys iter.Seq[[]byte]) error {
	for hash, key := range t.prefetched(keys) {
		if _, err := t.intern(hash, key); err != nil {
			return err
		}
	}
	return nil
}

// Matches yields, in their order, the keys that were added. It reads ahead, and
// so is several times as fast as Has on a large table. A key lasts until the next.
func (t *Table) Matches(keys iter.Seq[[]byte]) iter.Seq[[]byte] {
	return func(yield func([]byte) bool) {
		for hash, key := range t.prefetched(keys) {
			if t.find(hash, key) != none && !yield(key) {
				return
			}
		}
	}
}

// prefetched yields the keys with their hashes, a batch after it has asked for
// their slots, so that the cache misses overlap.
func (t *Table) prefetched(keys iter.Seq[[]byte]) iter.Seq2[uint32, []byte] {
	return func(yield func(uint32, []byte) bool) {
		type waiting struct{ hash, end uint32 }
		batch, copies := make([]waiting, 0, batchSize), make([]byte, 0, batchSize*maxBatchedKey)
		drain := func() bool {
			for _, w := range batch {
				t.prefetchKey(w.hash)
			}
			var start uint32
			for _, w := range batch {
				if !yield(w.hash, copies[start:w.end:w.end]) {
					return false
				}
				start = w.end
			}
			batch, copies = batch[:0], copies[:0]
			return true
		}
		for key := range keys {
			hash := t.hash(key)
			if len(key) > maxBatchedKey {
				if !drain() || !yield(hash, key) {
					return
				}
				continue
			}
			if len(t.slots) > 0 {
				memory.Prefetch(unsafe.Pointer(t.home(hash)))
			}
			copies = append(copies, key...)
			batch = append(batch, waiting{hash, uint32(len(copies))})
			if len(batch) == batchSize && !drain() {
				return
			}
		}
		drain()
	}
}

func (t *Table) home(hash uint32) *uint64 { return &t.slots[hash&uint32(len(t.slots)-1)] }

// prefetchKey asks for the cell that a hash's first slot points to, if it is a likely match.
func (t *Table) prefetchKey(hash uint32) {
	if len(t.slots) == 0 {
		return
	}
	if slot := *t.home(hash); uint32(slot>>32) == hash && slot != 0 {
		memory.Prefetch(unsafe.Pointer(&t.cells.at(ref(slot))[0]))
	}
}
