package sorter

import (
	"bytes"
	"encoding/binary"
	"hash/maphash"
	"math/bits"
	"math/rand/v2"

	"github.com/tezling/tezling/internal/base/memory"
)

// table finds the group of a key by linear probing. It lies at the start of the
// buffer's block, and doubles in place.
type table struct {
	slots  []slot
	shift  uint // turns a hash into a slot's number
	groups int
	limit  int // the number of groups at which to grow or give up

	patient bool // keeps growing however few keys repeat
	// The buffer's records that had been repeats when the table last grew.
	repeatsBefore int64
}

// slot describes a group. A short key and a short first value are held whole,
// so that a repeat of both touches nothing else.
type slot struct {
	id     keyID
	values values
	copies uint32 // how often the first value came again
	at     uint32 // the record's offset, or 0 in a free slot
}

// keyID is a short key's bytes, with its length plus one in the top byte, or a
// long key's hash and length. It is never zero.
type keyID struct{ lo, hi uint64 }

const (
	slotSize     = 32
	initialSlots = 1024
	// From this many slots on, only rare keys collide, and memory matters more.
	largeTable = 1 << 18
	// From this many groups on, the table has outgrown the cache and must earn
	// its keep: one record in minRepeatShare has to be a repeat.
	trialGroups    = 1 << 14
	minRepeatShare = 8

	maxShortKey = 15
	longKey     = 0xFF << 56
)

// The seeds keep any one set of keys from always colliding.
var (
	seedLo, seedHi = rand.Uint64(), rand.Uint64()
	longKeySeed    = maphash.MakeSeed()
)

func identify(key []byte) keyID {
	if len(key) > maxShortKey {
		return keyID{maphash.Bytes(longKeySeed, key), longKey | uint64(len(key))}
	}
	length := uint64(len(key)+1) << 56
	if len(key) < 8 {
		return keyID{pack(key), length}
	}
	return keyID{binary.LittleEndian.Uint64(key), pack(key[8:]) | length}
}

// pack returns up to seven bytes as a little-endian number.
func pack(b []byte) uint64 {
	n := uint(len(b))
	if n >= 4 { // two loads that overlap
		return uint64(binary.LittleEndian.Uint32(b)) | uint64(binary.LittleEndian.Uint32(b[n-4:]))<<((8*n-32)&63)
	}
	if n == 0 {
		return 0
	}
	// The first, middle and last byte are all of one to three.
	return uint64(b[0]) | uint64(b[n/2])<<(n/2*8) | uint64(b[n-1])<<((8*n-8)&63)
}

// short returns the key that id holds whole, in the given space.
func (id keyID) short(space *[16]byte) []byte {
	binary.LittleEndian.PutUint64(space[:], id.lo)
	binary.LittleEndian.PutUint64(space[8:], id.hi)
	return space[:id.hi>>56-1]
}

// hash folds the two words into one by their wide product, and then spreads that
// into the top bits, which choose the slot.
func (id keyID) hash() uint64 {
	hi, lo := bits.Mul64(id.lo^seedLo, id.hi^seedHi)
	return (hi ^ lo) * 0x9E3779B97F4A7C15
}

func (b *buffer) startGrouping(patient bool) {
	n := initialSlots
	for n*slotSize > len(b.block)/8 {
		n /= 2
	}
	b.grouping, b.table = true, table{patient: patient}
	b.resize(n)
}

// resize makes the table n slots long, with the new ones free.
func (b *buffer) resize(n int) {
	t := &b.table
	b.low = n * slotSize
	slots := memory.View[slot](b.block[:b.low])
	clear(slots[len(t.slots):])
	t.slots, t.shift, t.limit = slots, uint(bits.LeadingZeros64(uint64(n))+1), n/2
	if n >= largeTable {
		t.limit = crowded(n)
	}
}

// crowded returns the most groups that n slots may hold.
func crowded(n int) int { return n / 4 * 3 }

// find returns the slot of a key, or else the free one where it belongs.
func (b *buffer) find(id keyID, key []byte) *slot {
	slots := b.table.slots
	for i := int(id.hash() >> b.table.shift); ; i = (i + 1) & (len(slots) - 1) {
		s := &slots[i]
		if s.at == 0 || s.id == id && (id.hi < longKey || bytes.Equal(b.key(s.at), key)) {
			return s
		}
	}
}

// makeRoomForGroup is called when the table is at its limit. It grows it, or
// ends the grouping, or reports that the buffer had better be spilled.
func (b *buffer) makeRoomForGroup() bool {
	t := &b.table
	repeats := b.records - int64(t.groups)
	added := int64(t.groups / 2)
	switch {
	case !t.patient && t.groups >= trialGroups && (repeats-t.repeatsBefore)*(minRepeatShare-1) < added:
		b.endGrouping()
	case 2*b.low <= b.high-(len(b.block)-b.high)/2: // the new groups need room as well
		t.repeatsBefore = repeats
		b.grow()
	case t.limit < crowded(len(t.slots)):
		t.limit = crowded(len(t.slots))
	case repeats < int64(t.groups):
		b.endGrouping()
	default:
		return false
	}
	return true
}

// grow doubles the table. A group's new place is about twice as far along as
// its old one, so going backwards moves nearly all into slots that are done with.
func (b *buffer) grow() {
	t := &b.table
	old := len(t.slots)
	b.resize(2 * old)
	var strays []slot
	for i := old - 1; i >= 0; i-- {
		moving := t.slots[i]
		if moving.at == 0 {
			continue
		}
		t.slots[i] = slot{}
		for j := int(moving.id.hash() >> t.shift); moving.at != 0; j++ {
			if j < i || j == len(t.slots) {
				strays = append(strays, moving)
				break
			}
			// The more frequent key gets the slot that is probed first.
			if s := &t.slots[j]; s.at == 0 || s.copies < moving.copies {
				*s, moving = moving, *s
			}
		}
	}
	for _, s := range strays {
		*b.find(s.id, b.key(s.at)) = s
	}
}

// endGrouping turns the table into the index, in place.
func (b *buffer) endGrouping() {
	var space [16]byte
	slots := b.table.slots
	for i, s := range slots {
		if ahead := &slots[min(i+2*lookahead, len(slots)-1)]; ahead.copies > 0 {
			b.prefetch(ahead.at-groupCopies, 1)
		}
		if s.at == 0 {
			continue
		}
		var key []byte
		if s.id.hi < longKey {
			key = s.id.short(&space)
		} else {
			key = b.key(s.at)
		}
		e := b.entry(key, nil, s.at)
		if b.finishGroup(s) {
			e.tag |= hasRepeats
		}
		b.index = append(b.index, e)
	}
	b.grouping, b.table, b.low = false, table{}, len(b.index)*entrySize
}
