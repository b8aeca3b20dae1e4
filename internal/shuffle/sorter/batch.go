package sorter

import (
	"encoding/binary"
	"math/bits"
	"unsafe"

	"github.com/tezling/tezling/internal/base/memory"
)

// batchSize is how many small records wait to be grouped together, while their
// slots are on their way to the cache.
const batchSize = 128

// smallRecord is a record with a short key and a short value.
type smallRecord struct {
	id    keyID
	value values
	hash  uint64
}

// keyMasks[n] keeps the first n of sixteen bytes.
var keyMasks = func() (masks [maxShortKey + 1]keyID) {
	for n := range masks {
		// A shift by 64 or more gives 0, and one less than that is all ones.
		masks[n] = keyID{1<<(8*n) - 1, 1<<(8*max(n-8, 0)) - 1}
	}
	return masks
}()

// identifyWide is identify for a short key with sixteen bytes of capacity. It
// has no branch on the length, which varies too much to be predicted.
func identifyWide(key []byte) keyID {
	wide := key[:16]
	mask := &keyMasks[len(key)&maxShortKey] // the AND only spares a bounds check
	return keyID{
		binary.LittleEndian.Uint64(wide) & mask.lo,
		binary.LittleEndian.Uint64(wide[8:])&mask.hi | uint64(len(key)+1)<<56,
	}
}

// addRepeats adds the records that need no more than a known group's slot and
// chunk. It returns the others, moved to the start of the batch. The batch's
// keys and values have the given bytes.
func (b *buffer) addRepeats(batch []smallRecord, bytes int) (rest []smallRecord) {
	rest = b.table.countCopies(batch)
	b.prefetchProbes(rest)
	rest = b.addProbing(rest)
	for i := range rest {
		// The top bytes hold the key's length plus one, and the value's length.
		bytes -= int(rest[i].id.hi>>56-1) + int(rest[i].value>>56)
	}
	b.bytes += int64(bytes)
	b.records += int64(len(batch) - len(rest))
	return rest
}

// countCopies counts the records that their home slot holds whole, and returns
// the others. With no branch to guess wrong, its cache misses overlap.
func (t *table) countCopies(batch []smallRecord) (rest []smallRecord) {
	slots, kept := t.slots, 0
	shift := t.shift & 63 // which spares each shift a test for 64 or more
	for i := range batch {
		r := batch[i]
		s := &slots[r.hash>>shift]
		difference := (s.id.lo ^ r.id.lo) | (s.id.hi ^ r.id.hi) | uint64(s.values^r.value)
		_, hit := bits.Sub64(difference, 1, 0) // only 0 borrows, so this is 1 for a copy
		s.copies += uint32(hit)
		// Every record is stored, and the next one overwrites a hit.
		batch[kept] = r
		kept += int(hit ^ 1)
	}
	return batch[:kept]
}

// prefetchProbes starts loading what each record needs after its home slot: the
// end of that slot's chunk if the key is its own, or else the following slots.
func (b *buffer) prefetchProbes(batch []smallRecord) {
	slots, shift := b.table.slots, b.table.shift&63
	for i := range batch {
		j := batch[i].hash >> shift
		next := unsafe.Pointer(&slots[(j+cacheLine/slotSize)&uint64(len(slots)-1)]) // a cache line on, wrapping round
		if s := &slots[j]; s.values > chained && s.id == batch[i].id {
			next = unsafe.Pointer(&b.block[uint32(s.values)])
		}
		memory.Prefetch(next)
	}
}

func (b *buffer) addProbing(batch []smallRecord) (rest []smallRecord) {
	slots, shift, kept := b.table.slots, b.table.shift&63, 0
	for i := range batch {
		r := &batch[i]
		j := r.hash >> shift
		s := &slots[j]
		// One test of both words finds the slots of other keys.
		for (s.id.lo^r.id.lo)|(s.id.hi^r.id.hi) != 0 && s.at != 0 {
			j = (j + 1) & uint64(len(slots)-1)
			s = &slots[j]
		}
		if s.values == r.value && s.at != 0 {
			s.copies++
		} else if tail, room := s.values.chain(); room >= 8 {
			length := r.value >> 56
			// One store writes the length, and the value after it.
			binary.LittleEndian.PutUint64(b.block[tail:], uint64(r.value<<8|length))
			// One addition moves the tail on, in the low half, and takes as much from the room above it.
			s.values += (length + 1) - (length+1)<<32
		} else {
			batch[kept] = *r
			kept++
		}
	}
	return batch[:kept]
}
