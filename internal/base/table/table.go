// Package table is the hash table of Tez's stock joins and the SDK's: byte keys, each with any
// number of byte values, all in memory from the ledger.
//
// The index is one array of slots, probed linearly and at most half full. A slot
// holds 32 bits of its key's hash, so a miss seldom touches a key and growth never
// does. Keys and values are cells in an arena, and never move:
//
//	slot   hash:32 | ref of the key:32
//	cell   length:32 | link:32 | bytes, padded to a multiple of 4
//
// A key links to its last value, and the values link to each other in a ring.
package table

import (
	"bytes"
	"fmt"
	"hash/maphash"
	"iter"

	"github.com/tezling/tezling/internal/base/memory"
)

const (
	firstSlots = 1 << 10
	slotSize   = 8
)

// Table maps keys to lists of values. The slices that it returns are valid until
// Close and must not be changed. Once filled, it may be read concurrently.
type Table struct {
	seed  maphash.Seed
	index *memory.Buffer
	slots []uint64
	keys  int
	cells arena
}

// New returns an empty table that charges an account as it grows.
func New(account *memory.Account) *Table {
	return &Table{seed: maphash.MakeSeed(), cells: arena{account: account}}
}

// Len returns the number of distinct keys.
func (t *Table) Len() int { return t.keys }

// Insert adds a key without a value. If the key is new, it returns the table's
// copy and true.
func (t *Table) Insert(key []byte) (stored []byte, added bool, err error) {
	before := t.keys
	at, err := t.intern(t.hash(key), key)
	if err != nil || t.keys == before {
		return nil, false, err
	}
	return t.cells.at(at).bytes(), true, nil
}

// Append adds a value to those of a key. After an error the key may be there
// without it.
func (t *Table) Append(key, value []byte) error {
	keyAt, err := t.intern(t.hash(key), key)
	if err != nil {
		return err
	}
	valueAt, err := t.cells.add(value)
	if err != nil {
		return t.full(err)
	}
	owner, first := t.cells.at(keyAt), valueAt
	if owner.link() != none {
		last := t.cells.at(owner.link())
		first = last.link()
		last.setLink(valueAt)
	}
	t.cells.at(valueAt).setLink(first)
	owner.setLink(valueAt)
	return nil
}

// Has reports whether a key was added.
func (t *Table) Has(key []byte) bool { return t.find(t.hash(key), key) != none }

// Values yields the values of a key in the order in which they were added.
func (t *Table) Values(key []byte) iter.Seq[[]byte] {
	return func(yield func([]byte) bool) {
		keyAt := t.find(t.hash(key), key)
		if keyAt == none {
			return
		}
		last := t.cells.at(keyAt).link()
		for at := last; at != none; {
			at = t.cells.at(at).link()
			if !yield(t.cells.at(at).bytes()) || at == last {
				return
			}
		}
	}
}

// Close frees the memory and leaves the table empty. It never fails.
func (t *Table) Close() error {
	t.index.Free()
	t.cells.free()
	t.slots, t.keys = nil, 0
	return nil
}

func (t *Table) hash(key []byte) uint32 { return uint32(maphash.Bytes(t.seed, key)) }

func (t *Table) find(hash uint32, key []byte) ref {
	if t.keys == 0 {
		return none
	}
	return ref(*t.probe(hash, key))
}

// probe returns the slot that holds a key, or the empty one where it belongs.
func (t *Table) probe(hash uint32, key []byte) *uint64 {
	mask := uint32(len(t.slots) - 1)
	for i := hash & mask; ; i = (i + 1) & mask {
		slot := &t.slots[i]
		if *slot == 0 || uint32(*slot>>32) == hash && bytes.Equal(t.cells.at(ref(*slot)).bytes(), key) {
			return slot
		}
	}
}

// intern returns the cell of a key, which it adds if need be.
func (t *Table) intern(hash uint32, key []byte) (ref, error) {
	if 2*t.keys >= len(t.slots) {
		if at := t.find(hash, key); at != none {
			return at, nil
		}
		if err := t.grow(); err != nil {
			return none, t.full(err)
		}
	}
	slot := t.probe(hash, key)
	if *slot == 0 {
		at, err := t.cells.add(key)
		if err != nil {
			return none, t.full(err)
		}
		*slot = uint64(hash)<<32 | uint64(at)
		t.keys++
	}
	return ref(*slot), nil
}

func (t *Table) grow() error {
	index, err := t.cells.account.Alloc(memory.Table, max(firstSlots, 2*len(t.slots))*slotSize)
	if err != nil {
		return err
	}
	slots := memory.View[uint64](index.B)
	mask := uint32(len(slots) - 1)
	for _, slot := range t.slots {
		if slot == 0 {
			continue
		}
		i := uint32(slot>>32) & mask
		for slots[i] != 0 {
			i = (i + 1) & mask
		}
		slots[i] = slot
	}
	t.index.Free()
	t.index, t.slots = index, slots
	return nil
}

func (t *Table) full(cause error) error {
	return fmt.Errorf("the join table is full at %d keys: %w; or give each task less of the side that is held in memory", t.keys, cause)
}
