package tez

import (
	"fmt"
	"iter"

	"github.com/tezling/tezling/child/ipo"
	"github.com/tezling/tezling/tez/internal/format"
)

// Groups is a processor's field for the end of an ordered edge, where each key
// comes once, in order, with all its values.
type Groups[K, V any] struct {
	port[K, V]
	values Values[V]
}

func (*Groups[K, V]) kind() fieldKind { return groupsField }

// All yields each key with its values, and may be ranged over once. Both are
// borrowed until the next step, which skips the values that were not read. The
// loop ends early if the task fails or is stopped.
func (g *Groups[K, V]) All() iter.Seq2[K, *Values[V]] {
	return func(yield func(K, *Values[V]) bool) {
		for g.start(); ; {
			key, ok := g.next()
			if !ok || !yield(key, &g.values) {
				return
			}
		}
	}
}

func (g *Groups[K, V]) start() {
	reader := g.openGroups()
	g.values = Values[V]{binding: g.binding, reader: reader, coder: g.value, ended: true}
}

func (g *Groups[K, V]) next() (key K, ok bool) {
	reader := g.values.reader
	if reader == nil {
		return key, false
	}
	k, ok := reader.NextKey()
	g.values.ended = !ok
	if !ok {
		g.check(reader.Err())
		return key, false
	}
	key = g.key.Decode(k)
	return key, g.sound()
}

// Values are the values of one key, in no particular order.
type Values[V any] struct {
	binding
	reader ipo.GroupReader
	coder  *format.Coder[V]
	ended  bool
}

var errValuesRead = fmt.Errorf("%w: a key's values can be read only once; copy them for a second pass", ipo.ErrFatal)

// All yields the values that have not been read yet. Slices in one are borrowed
// until the next step. A loop may resume after one that broke off, but a loop
// after one that reached the end fails the task.
func (v *Values[V]) All() iter.Seq[V] {
	return func(yield func(V) bool) {
		if v.ended {
			v.check(errValuesRead)
		}
		for {
			value, ok := v.next()
			if !ok || !yield(value) {
				return
			}
		}
	}
}

func (v *Values[V]) next() (value V, ok bool) {
	if v.ended {
		return value, false
	}
	b, ok := v.reader.NextValue()
	if !ok {
		v.ended = true
		v.check(v.reader.Err())
		return value, false
	}
	if value, ok = v.coder.Number(b); !ok {
		value = v.coder.Decode(b)
	}
	return value, v.sound()
}
