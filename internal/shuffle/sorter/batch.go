package sorter

import "encoding/binary"

// batchSize is how many small records wait to be grouped together, while their
// slots are on their way to the cache.
const batchSize = 64

// smallRecord is a record with a short key and a short value.
type smallRecord struct {
	id    keyID
	value values
	hash  uint64
}

// keyMasks[n] keeps the first n of sixteen bytes.
var keyMasks = func() (masks [maxShortKey + 1]keyID) {
	for n := range masks {
		masks[n] = keyID{1<<(8*n) - 1, 1<<(8*max(n-8, 0)) - 1}
	}
	return masks
}()

// identifyWide is identify for a short key with sixteen bytes of capacity. It
// has no branch on the length, which varies too much to be predicted.
func identifyWide(key []byte) keyID {
	wide, mask := key[:16], &keyMasks[len(key)&maxShortKey]
	return keyID{
		binary.LittleEndian.Uint64(wide) & mask.lo,
		binary.LittleEndian.Uint64(wide[8:])&mask.hi | uint64(len(key)+1)<<56,
	}
}

// addRepeats adds the records that need no more than a known group's slot and
// chunk. It returns the others, moved to the start of the batch.
func (b *buffer) addRepeats(batch []smallRecord) (rest []smallRecord) {
	slots, shift := b.table.slots, b.table.shift&63
	kept, bytes := 0, uint64(0)
	for i := range batch {
		r := &batch[i]
		j := r.hash >> shift
		s := &slots[j]
		for ; (s.id.lo^r.id.lo)|(s.id.hi^r.id.hi) != 0 && s.at != 0; s = &slots[j] {
			j = (j + 1) & uint64(len(slots)-1)
		}
		length := r.value >> 56
		if s.values == r.value && s.at != 0 {
			s.copies++
		} else if tail, room := s.values.chain(); room >= 8 {
			binary.LittleEndian.PutUint64(b.block[tail:], uint64(r.value<<8|length))
			s.values += (length + 1) - (length+1)<<32
		} else {
			batch[kept] = *r
			kept++
			continue
		}
		bytes += r.id.hi>>56 - 1 + uint64(length)
	}
	b.records += int64(len(batch) - kept)
	b.bytes += int64(bytes)
	return batch[:kept]
}
