package sorter

import (
	"encoding/binary"
	"fmt"
	"math/bits"

	"github.com/tezling/tezling/internal/base/writable"
	"github.com/tezling/tezling/internal/shuffle/ifile"
)

// This file takes records a batch at a time. Neighbours with one key, which joins and clustered tables
// yield, share an entry and are sorted as one.

const (
	tailHeaderSize = 2
	// A tail's values have lengths of one byte, and together fit its header.
	maxTailValue, maxTail = 0x7f, 16 << 10
	maxSharedBytes        = 8
)

// WriteBatch adds records whose partitions are given. The sorter must not be [Config.ByKey], and its
// runs must not be read as groups.
func (s *Sorter) WriteBatch(batch *ifile.Batch) error {
	for _, partition := range batch.Partitions {
		if int(partition) >= s.config.Partitions {
			s.fail(fmt.Errorf("a record is for partition %d, but the output has %d", partition, s.config.Partitions))
		}
	}
	for next := 0; next < len(batch.Starts) && s.err == nil; {
		next = s.filling.addBatch(batch, next)
		if next == len(batch.Starts) {
			break
		}
		key, value := batch.At(next)
		if len(key)+len(value)+maxOverhead <= len(s.filling.block) {
			s.spillAndGoOn()
			continue
		}
		s.spillAlone(key, value, batch.Partitions[next])
		next++
	}
	return s.checkpoint(entrySize*len(batch.Starts) + len(batch.Bytes))
}

// addBatch adds records from one on, and returns the first that does not fit.
func (b *buffer) addBatch(batch *ifile.Batch, next int) int {
	starts, keyEnds, ends := batch.Starts, batch.KeyEnds[:len(batch.Starts)], batch.Ends[:len(batch.Starts)]
	if order := &b.rules.Order; len(b.index) == 0 && order.Content != nil && !order.Exact {
		b.prefixDepth, b.shared = maxSharedBytes, writable.BytePrefix(order.Content(batch.Bytes[starts[next]:keyEnds[next]]))
	}
	for next < len(starts) {
		key, value := batch.At(next)
		size := recordSize(key, value)
		room := b.high - b.low - entrySize - size
		if room < 0 {
			break
		}
		end, tail := next+1, tailHeaderSize
		for ; end < len(starts) && batch.Repeats[end]; end++ {
			length := ends[end] - keyEnds[end]
			if length > maxTailValue || tail+1+length > min(room, maxTail) {
				break
			}
			tail += 1 + length
		}
		tag := batch.Partitions[next]
		if end > next+1 {
			b.high -= tail
			b.putTail(batch, next+1, end, tail)
			tag |= hasTail
		}
		b.high -= size
		b.low += entrySize
		putRecord(b.block[b.high:], key, value)
		b.index = append(b.index, entry{prefix: b.prefixOf(key), at: uint32(b.high), tag: tag})
		b.count(len(key) + len(value))
		next = end
	}
	return next
}

// putTail stores the values of some records at the start of the buffer's records.
func (b *buffer) putTail(batch *ifile.Batch, from, to, size int) {
	tail := b.block[b.high:][:size]
	binary.NativeEndian.PutUint16(tail, uint16(size))
	at := tailHeaderSize
	for i := from; i < to; i++ {
		value := batch.Bytes[batch.KeyEnds[i]:batch.Ends[i]]
		tail[at] = byte(len(value))
		at += 1 + copy(tail[at+1:], value)
	}
	b.records += int64(to - from)
	b.bytes += int64((to-from)*(batch.KeyEnds[from]-batch.Starts[from]-1) + size - tailHeaderSize)
}

// tailAfter returns the values that follow a record's own, which is still a slice of the block.
func tailAfter(value []byte) []byte {
	rest := value[len(value):cap(value)]
	return rest[tailHeaderSize:binary.NativeEndian.Uint16(rest)]
}

// prefixOf returns a new entry's prefix. Hive's keys start alike, since small numbers do. A prefix that is
// taken after those bytes at once spares the sort a second look at the key.
func (b *buffer) prefixOf(key []byte) uint64 {
	if b.prefixDepth == firstLevel {
		return b.rules.Order.Prefix(key)
	}
	content := b.rules.Order.Content(key)
	if common := min(bits.LeadingZeros64(writable.BytePrefix(content)^b.shared)/8, len(content)); common < b.prefixDepth {
		b.retreat(common)
	}
	return deepPrefix(content[b.prefixDepth:])
}

// retreat moves all prefixes to a smaller depth. The bytes that they gain are those that the keys have shared.
func (b *buffer) retreat(depth int) {
	gained := uint64(b.prefixDepth - depth)
	front := b.shared << (8 * depth) &^ (^uint64(0) >> (8 * gained))
	for i := range b.index {
		old := b.index[i].prefix
		b.index[i].prefix = (front|old&^0xFF>>(8*gained))&^0xFF | min(old&0xFF+gained, goesOn)
	}
	b.prefixDepth = depth
}
