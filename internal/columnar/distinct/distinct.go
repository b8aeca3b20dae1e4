// Package distinct numbers the different values of a column, for the dictionaries of files.
package distinct

import (
	"hash/maphash"

	"github.com/tezling/tezling/internal/columnar"
)

var seed = maphash.MakeSeed()

// Strings numbers strings from 0, as they first come. They must take less than 4 GiB. The zero value is empty.
type Strings struct {
	text []byte
	ends []uint32
	// A slot has a string's hash in its upper half and its number plus one in the lower, or is 0.
	slots []uint64
}

// Len returns the number of strings.
func (d *Strings) Len() int { return len(d.ends) }

// Bytes returns all strings, one after the other.
func (d *Strings) Bytes() []byte { return d.text }

// Held returns the bytes of memory that the dictionary takes.
func (d *Strings) Held() int { return cap(d.text) + 4*cap(d.ends) + 8*len(d.slots) }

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
	if 2*len(d.ends) >= len(d.slots) {
		d.grow()
	}
	hash, mask := maphash.String(seed, text)>>32, uint64(len(d.slots)-1)
	at := hash & mask
	for ; d.slots[at] != 0; at = (at + 1) & mask {
		if code := uint32(d.slots[at]) - 1; d.slots[at]>>32 == hash && d.At(code) == text {
			return code
		}
	}
	d.text = append(d.text, text...)
	d.ends = append(d.ends, uint32(len(d.text)))
	d.slots[at] = hash<<32 | uint64(len(d.ends))
	return uint32(len(d.ends) - 1)
}

func (d *Strings) grow() {
	old := d.slots
	d.slots = make([]uint64, max(2*len(old), 16))
	mask := uint64(len(d.slots) - 1)
	for _, slot := range old {
		if slot == 0 {
			continue
		}
		at := slot >> 32 & mask
		for d.slots[at] != 0 {
			at = (at + 1) & mask
		}
		d.slots[at] = slot
	}
}
