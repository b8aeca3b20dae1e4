package tez

import (
	"bytes"
	"iter"

	"github.com/tezling/tezling/child/ipo"
	"github.com/tezling/tezling/tez/internal/format"
)

// SortedGroups is a processor's field for a secondary sort. The other end writes
// keys of Pair[K, S]; here each K comes once, with its values in the order of S.
type SortedGroups[K, S, V any] struct {
	port[Pair[K, S], V]
	values SortedValues[S, V]

	reader ipo.GroupReader
	shape  format.Shape // of K
	// The group's key outlives the reader's, so it has a copy and a coder of its own.
	first      []byte
	head       []byte // the part of first that is K
	firstCoder *format.Coder[Pair[K, S]]
	current    []byte // the reader's key, or nil at its end
	inGroup    bool   // current belongs to the group
	second     S      // of current
	continued  int64  // the reader's keys that began no group
}

func (*SortedGroups[K, S, V]) kind() fieldKind { return sortedGroupsField }

// partitioning returns the edge's settings that keep the records of a K together.
func (*SortedGroups[K, S, V]) partitioning() map[string]string {
	return map[string]string{partitionerKey: groupPartitioner, shapeKey: string(format.ShapeOf[K]())}
}

// All yields each key with its values, as [Groups.All] does.
func (g *SortedGroups[K, S, V]) All() iter.Seq2[K, *SortedValues[S, V]] {
	return func(yield func(K, *SortedValues[S, V]) bool) {
		for g.start(); ; {
			key, ok := g.next()
			if !ok || !yield(key, &g.values) {
				return
			}
		}
	}
}

func (g *SortedGroups[K, S, V]) start() {
	g.current, g.inGroup = nil, false
	g.reader = g.openGroups()
	if g.reader != nil {
		g.shape, g.values = format.ShapeOf[K](), SortedValues[S, V]{binding: g.binding, next: g.nextValue}
		g.firstCoder, _ = format.For[Pair[K, S]]() // bind has accepted the type
		g.advance()
		g.inGroup = false
	}
}

// advance moves to the reader's next key.
func (g *SortedGroups[K, S, V]) advance() {
	key, ok := g.reader.NextKey()
	if ok {
		g.second = g.key.Decode(key).Second
	} else {
		g.check(g.reader.Err())
	}
	if !ok || !g.sound() {
		key = nil
	}
	// No encoded K is the beginning of another.
	g.current, g.inGroup = key, key != nil && bytes.HasPrefix(key[4:], g.head)
	if g.inGroup && g.first != nil {
		g.continued++
	}
}

// finish corrects the count of the input, which takes each pair for a group.
func (g *SortedGroups[K, S, V]) finish(bool) {
	if g.continued > 0 {
		g.task.Counter(ipo.TaskCounters, "REDUCE_INPUT_GROUPS").Add(-g.continued)
	}
	g.continued = 0
}

func (g *SortedGroups[K, S, V]) next() (key K, ok bool) {
	for g.inGroup {
		g.advance()
	}
	if g.current == nil {
		return key, false
	}
	g.first = append(g.first[:0], g.current...)
	g.head, g.inGroup, g.values.ended = g.shape.Head(g.first), true, false
	return g.firstCoder.Decode(g.first).First, g.sound()
}

func (g *SortedGroups[K, S, V]) nextValue() (second S, value V, ok bool) {
	for ; g.inGroup; g.advance() {
		if b, ok := g.reader.NextValue(); ok {
			value = g.value.Decode(b)
			return g.second, value, g.sound()
		}
	}
	return second, value, false
}

// SortedValues are the values of one key of [SortedGroups].
type SortedValues[S, V any] struct {
	binding
	next  func() (S, V, bool)
	ended bool
}

// All yields the values that have not been read yet, each after what it is
// sorted by. Slices in them are borrowed until the next step. As with
// [Values.All], a loop after one that reached the end fails the task.
func (v *SortedValues[S, V]) All() iter.Seq2[S, V] {
	return func(yield func(S, V) bool) {
		if v.ended {
			v.check(errValuesRead)
		}
		for {
			second, value, ok := v.next()
			v.ended = !ok
			if !ok || !yield(second, value) {
				return
			}
		}
	}
}
