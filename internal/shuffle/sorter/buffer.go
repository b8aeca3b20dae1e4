package sorter

import (
	"encoding/binary"
	"unsafe"

	"github.com/tezling/tezling/internal/base/memory"
)

// entry is the index's view of a record or a group.
type entry struct {
	prefix uint64 // the bytes of the key that are being sorted on
	at     uint32 // the record's offset
	tag    uint32 // the partition and the flags below
}

const (
	entrySize = 16

	hasRepeats    = 1 << 31 // the record is the head of a group with further values
	tied          = 1 << 30 // the key sorts as equal to the one before it
	hasTail       = 1 << 29 // further values follow the record
	partitionMask = hasTail - 1

	longRecord      = 0xFF
	shortHeaderSize = 2
	longHeaderSize  = 9
)

// buffer holds the records of one run.
type buffer struct {
	block []byte
	low   int // the end of the index or table
	high  int // the start of the records

	index []entry // reaches to the end of the block, so that appending never moves it
	table table   // in use while grouping
	rules *Config

	// Unless prefixDepth is firstLevel, all keys start with that many bytes of shared, and prefixes are taken after them.
	prefixDepth int
	shared      uint64

	grouping       bool
	records, bytes int64
}

// strategy says how hard a buffer tries to group its keys.
type strategy int

const (
	groupIfWorthwhile strategy = iota
	groupAlways
	groupNever
)

func newBuffer(block []byte, rules *Config, s strategy) *buffer {
	b := &buffer{block: block, rules: rules}
	b.reset(s)
	return b
}

func (b *buffer) reset(s strategy) {
	*b = buffer{block: b.block, rules: b.rules, high: len(b.block), index: memory.View[entry](b.block)[:0], prefixDepth: firstLevel}
	if s != groupNever && b.rules.ByKey {
		b.startGrouping(s == groupAlways)
	}
}

// add copies a record into the buffer, or reports that it does not fit.
func (b *buffer) add(key, value []byte) bool {
	if b.grouping {
		return b.addToGroup(key, value)
	}
	size := recordSize(key, value)
	if size+entrySize > b.high-b.low {
		return false
	}
	b.high -= size
	b.low += entrySize
	putRecord(b.block[b.high:], key, value)
	b.index = append(b.index, b.entry(key, value, uint32(b.high)))
	b.count(len(key) + len(value))
	return true
}

func (b *buffer) entry(key, value []byte, at uint32) entry {
	return entry{prefix: b.prefixOf(key), at: at, tag: b.rules.partitionOf(key, value)}
}

func (b *buffer) count(bytes int) {
	b.records++
	b.bytes += int64(bytes)
}

func recordSize(key, value []byte) int {
	if max(len(key), len(value)) < longRecord {
		return shortHeaderSize + len(key) + len(value)
	}
	return longHeaderSize + len(key) + len(value)
}

func putRecord(dst, key, value []byte) {
	if max(len(key), len(value)) < longRecord {
		dst[0], dst[1] = byte(len(key)), byte(len(value))
		dst = dst[shortHeaderSize:]
	} else {
		dst[0] = longRecord
		binary.NativeEndian.PutUint32(dst[1:], uint32(len(key)))
		binary.NativeEndian.PutUint32(dst[5:], uint32(len(value)))
		dst = dst[longHeaderSize:]
	}
	copy(dst[copy(dst, key):], value)
}

func (b *buffer) record(at uint32) (key, value []byte) {
	r := b.block[at:]
	start, keyLength, valueLength := shortHeaderSize, int(r[0]), int(r[1])
	if keyLength == longRecord {
		start, keyLength, valueLength = longHeaderSize, int(b.word(at+1)), int(b.word(at+5))
	}
	r = r[start:]
	return r[:keyLength], r[keyLength : keyLength+valueLength]
}

func (b *buffer) key(at uint32) []byte {
	key, _ := b.record(at)
	return key
}

func (b *buffer) word(at uint32) uint32 { return binary.NativeEndian.Uint32(b.block[at:]) }
func (b *buffer) setWord(at, n uint32)  { binary.NativeEndian.PutUint32(b.block[at:], n) }

const (
	cacheLine = 64
	// lookahead is how many records are on their way to the cache while one is used.
	lookahead = 16
)

// prefetch starts loading the bytes from at to at+span into the cache.
func (b *buffer) prefetch(at uint32, span int) {
	end := min(int(at)+span, len(b.block))
	for line := int(at) &^ (cacheLine - 1); line < end; line += cacheLine {
		memory.Prefetch(unsafe.Pointer(&b.block[line]))
	}
}

// prefetchAhead keeps a loop that is at entries[i] supplied with records.
func (b *buffer) prefetchAhead(entries []entry, i, span int) {
	if i+lookahead < len(entries) {
		e := entries[i+lookahead]
		header := e.tag / hasRepeats * groupHeaderSize // 0 unless the top bit is set
		b.prefetch(e.at-header, int(header)+span)
	}
}
