package hold

import (
	"encoding/binary"
	"iter"

	"github.com/tezling/tezling/internal/columnar"
)

// Lists keeps the different strings of each of many groups, in the order in which they came, and counts them.
type Lists struct {
	members stringSet // each is its group's number and a string
	links   Array[link]
	ends    Array[ends]
	key     []byte
}

// A member's number counts from 1 here, so that 0 is none.
type (
	link struct {
		next  int32
		count int64
	}
	ends struct{ first, last int32 }
)

const groupBytes = 4

// Reserve makes room for so many groups in all, and for more strings of so many bytes.
func (l *Lists) Reserve(alloc Alloc, groups, strings, bytes int) error {
	err := l.ends.Pad(alloc, groups)
	if err != nil {
		return err
	}
	err = l.links.Reserve(alloc, strings)
	if err != nil {
		return err
	}
	return l.members.reserve(alloc, strings, bytes+groupBytes*strings)
}

// Len returns the number of strings in all lists.
func (l *Lists) Len() int { return len(l.links.Items) }

// Size returns the bytes of the strings in all lists.
func (l *Lists) Size() int { return len(l.members.text.Items) - groupBytes*l.Len() }

// Add adds a string so many times. There must be room for it.
func (l *Lists) Add(group int32, text string, count int64) {
	l.key = append(binary.LittleEndian.AppendUint32(l.key[:0], uint32(group)), text...)
	id := l.members.number(columnar.Borrow(l.key), true)
	if int(id) == l.Len() {
		l.links.Items = append(l.links.Items, link{})
		list := &l.ends.Items[group]
		if list.last == 0 {
			list.first = id + 1
		} else {
			l.links.Items[list.last-1].next = id + 1
		}
		list.last = id + 1
	}
	l.links.Items[id].count += count
}

// Of yields a group's strings with their counts.
func (l *Lists) Of(group int) iter.Seq2[string, int64] {
	return func(yield func(string, int64) bool) {
		for at := l.ends.Items[group].first; at != 0; at = l.links.Items[at-1].next {
			if !yield(l.members.at(at - 1)[groupBytes:], l.links.Items[at-1].count) {
				return
			}
		}
	}
}

// Reset forgets the groups, and keeps the memory.
func (l *Lists) Reset() {
	l.members.reset()
	l.links.Reset()
	l.ends.Reset()
}

// Free forgets the groups, and gives the memory back.
func (l *Lists) Free() {
	l.members.free()
	l.links.Free()
	l.ends.Free()
}
