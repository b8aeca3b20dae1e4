package sorter

import (
	"encoding/binary"

	"github.com/tezling/tezling/internal/base/writable"
)

// values says where a group's next value goes. While all are equal and short, it
// is that value, with its length in the top byte. After that it is the chained
// mark, the room left in the last chunk (24 bits) and the offset of that room.
type values uint64

const (
	maxShortValue        = 7
	chained       values = 0xFF << 56

	// Offsets back from a group's record, and on from a chunk's trailer.
	groupCopies, groupChain, groupHeaderSize     = 8, 4, 8
	chunkStart, chunkEnd, chunkNext, trailerSize = 0, 4, 8, 12

	maxChunk = 16 << 10
)

func valuesOf(value []byte) values {
	if len(value) > maxShortValue {
		return chained
	}
	return values(pack(value) | uint64(len(value))<<56)
}

func chainAt(tail, room uint32) values { return chained | values(room)<<32 | values(tail) }

// chain returns the free part of the last chunk. Both are zero if there is none.
func (v values) chain() (tail, room uint32) {
	if v < chained {
		return 0, 0
	}
	return uint32(v), uint32((v - chained) >> 32)
}

// short returns the value that v holds whole, in the given space.
func (v values) short(space *[8]byte) []byte {
	binary.LittleEndian.PutUint64(space[:], uint64(v))
	return space[:v>>56]
}

func (b *buffer) addToGroup(key, value []byte) bool {
	id, v := identify(key), valuesOf(value)
	switch s := b.find(id, key); {
	case s.at == 0:
		if b.table.groups >= b.table.limit {
			return b.makeRoomForGroup() && b.add(key, value)
		}
		size := groupHeaderSize + recordSize(key, value)
		if size > b.high-b.low {
			return false
		}
		b.high -= size
		*s = slot{id: id, values: v, at: uint32(b.high + groupHeaderSize)}
		b.setWord(s.at-groupChain, 0)
		putRecord(b.block[s.at:], key, value)
		b.table.groups++
	case s.values == v && v != chained:
		s.copies++
	case !b.appendValue(s, value):
		return false
	}
	b.count(len(key) + len(value))
	return true
}

func (b *buffer) appendValue(s *slot, value []byte) bool {
	need := writable.SizeVInt(int64(len(value))) + len(value)
	tail, room := s.values.chain()
	if need > int(room) {
		// Chunks double, so that rare keys waste little and common ones move in bulk.
		trailer, size := tail+room, 2*need
		if tail != 0 {
			size = 2 * int(trailer-b.word(trailer+chunkStart))
		}
		size = max(need, min(size, maxChunk, len(b.block)/64))
		if size+trailerSize > b.high-b.low {
			return false
		}
		next := uint32(b.high - trailerSize)
		b.high -= size + trailerSize
		if tail == 0 {
			b.setWord(s.at-groupChain, next)
		} else {
			b.setWord(trailer+chunkEnd, tail)
			b.setWord(trailer+chunkNext, next)
		}
		tail, room = uint32(b.high), uint32(size)
		b.setWord(next+chunkStart, tail)
	}
	_ = append(writable.AppendVInt(b.block[tail:tail], int64(len(value))), value...)
	s.values = chainAt(tail+uint32(need), room-uint32(need))
	return true
}

// finishGroup stores what only the slot knew, and reports whether the group has
// more than one value.
func (b *buffer) finishGroup(s slot) bool {
	tail, room := s.values.chain()
	if tail != 0 {
		b.setWord(tail+room+chunkEnd, tail)
		b.setWord(tail+room+chunkNext, 0)
	} else if s.copies == 0 {
		return false
	}
	b.setWord(s.at-groupCopies, s.copies)
	return true
}
