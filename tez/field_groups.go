package tez

import (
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
	g.values = Values[V]{reader: reader, coder: g.value, task: g.task, name: g.name, ended: true}
}

func (g *Groups[K, V]) next() (key K, ok bool) {
	reader := g.values.reader
	if reader == nil {
		return key, false
	}
	k, ok := reader.NextKey()
	if g.values.ended = !ok; !ok {
		g.check(reader.Err())
		return key, false
	}
	key = g.key.Decode(k)
	return key, g.sound()
}

// Values are the values of one key, in no particular order.
type Values[V any] struct {
	reader ipo.GroupReader
	coder  *format.Coder[V]
	task   *Task
	name   string
	ended  bool
}

// All yields the values that have not been read yet. Slices in one are borrowed
// until the next step.
func (v *Values[V]) All() iter.Seq[V] {
	return func(yield func(V) bool) {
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
		return value, v.end(v.reader.Err())
	}
	if value = v.coder.Decode(b); v.coder.Err() != nil || v.task.stopped.Load() {
		return value, v.end(v.coder.Err())
	}
	return value, true
}

func (v *Values[V]) end(err error) bool {
	if v.ended = true; err != nil {
		v.task.fail(named(v.name, err))
	}
	return false
}
