// Package distinct numbers the different values of a column, for the dictionaries of files.
package distinct

import (
	"encoding/binary"
	"hash/maphash"
	"math/bits"
	"math/rand/v2"

	"github.com/tezling/tezling/internal/base/murmur"

	"github.com/tezling/tezling/internal/columnar"
)

// A string of up to shortSize bytes is compared as one word, and has its size in the low bits of its hash.
const shortSize, sizeMask = 8, 15

var seed, salt = maphash.MakeSeed(), rand.Uint64()

// Strings numbers strings from 0, as they first come. They must take less than 4 GiB. The zero value is empty.
type Strings struct {
	text  []byte
	ends  []uint32
	words []uint64 // of the short strings
	// A slot has a string's hash in its upper half and its number plus one in the lower, or is 0.
	slots []uint64
}

// Len returns the number of strings.
func (d *Strings) Len() int { return len(d.ends) }

// Size returns the bytes of all strings.
func (d *Strings) Size() int { return len(d.text) }

// Held returns the bytes of memory that the dictionary takes.
func (d *Strings) Held() int { return cap(d.text) + 4*cap(d.ends) + 8*(cap(d.words)+len(d.slots)) }

// At returns the string of a number.
func (d *Strings) At(code uint32) string {
	start := uint32(0)
	if code > 0 {
		start = d.ends[code-1]
	}
	return columnar.Borrow(d.text[start:d.ends[code]])
}

// Add returns the number of a string, which it copies if it is new.
func (d *Strings) Add(text string) uint32 {
	if len(text) <= shortSize {
		return d.AddShort(murmur.Word(columnar.Bytes(text)), len(text))
	}
	d.makeRoom()
	hash, mask := maphash.String(seed, text)>>32|sizeMask, uint64(len(d.slots)-1)
	at := d.home(hash)
	for ; d.slots[at] != 0; at = (at + 1) & mask {
		if code := uint32(d.slots[at]) - 1; d.slots[at]>>32 == hash && d.At(code) == text {
			return code
		}
	}
	d.text = append(d.text, text...)
	return d.insert(at, hash, 0)
}

// AddShort is [Strings.Add] for the string of a number's low bytes, the lowest first. Its other bytes must be zero.
func (d *Strings) AddShort(word uint64, size int) uint32 {
	d.makeRoom()
	high, low := bits.Mul64(word^salt, 0x9e3779b97f4a7c15)
	hash, mask := (high^low)>>32&^sizeMask|uint64(size), uint64(len(d.slots)-1)
	at := d.home(hash)
	for ; d.slots[at] != 0; at = (at + 1) & mask {
		if code := uint32(d.slots[at]) - 1; d.slots[at]>>32 == hash && d.words[code] == word {
			return code
		}
	}
	d.text = binary.LittleEndian.AppendUint64(d.text, word)[:len(d.text)+size]
	return d.insert(at, hash, word)
}

// home scales a hash to the slots, by its upper bits.
func (d *Strings) home(hash uint64) uint64 { return hash * uint64(len(d.slots)) >> 32 }

func (d *Strings) insert(at, hash, word uint64) uint32 {
	d.ends, d.words = append(d.ends, uint32(len(d.text))), append(d.words, word)
	d.slots[at] = hash<<32 | uint64(len(d.ends))
	return uint32(len(d.ends) - 1)
}

func (d *Strings) makeRoom() {
	if 2*len(d.ends) >= len(d.slots) {
		d.grow()
	}
}

func (d *Strings) grow() {
	old := d.slots
	d.slots = make([]uint64, max(2*len(old), 16))
	mask := uint64(len(d.slots) - 1)
	for _, slot := range old {
		if slot == 0 {
			continue
		}
		at := d.home(slot >> 32)
		for d.slots[at] != 0 {
			at = (at + 1) & mask
		}
		d.slots[at] = slot
	}
}
