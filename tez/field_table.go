package tez

import (
	"cmp"
	"iter"

	"github.com/tezling/tezling/child/ipo"
	"github.com/tezling/tezling/internal/base/memory"
	"github.com/tezling/tezling/internal/base/table"
)

// Table is a processor's field for the end of a broadcast edge, held in a hash
// table. A container fetches and hashes it once, for all its tasks of the vertex.
// Slices in a value are borrowed until the table's next use, and must not be
// changed.
type Table[K, V any] struct {
	port[K, V]
	hashed *table.Table
	probe  []byte
}

func (*Table[K, V]) kind() fieldKind { return tableField }

// Len returns the number of distinct keys.
func (t *Table[K, V]) Len() int {
	t.mustBeBound()
	return t.hashed.Len()
}

// Has reports whether the table holds a key.
func (t *Table[K, V]) Has(key K) bool { return t.hashed.Has(t.serialize(key)) }

// Get returns a value of a key, and whether there is one.
func (t *Table[K, V]) Get(key K) (value V, ok bool) {
	for b := range t.hashed.Values(t.serialize(key)) {
		value = t.value.Decode(b)
		return value, t.sound()
	}
	return value, false
}

// Lookup yields every value of a key, in no particular order.
func (t *Table[K, V]) Lookup(key K) iter.Seq[V] {
	return func(yield func(V) bool) { t.each(key, yield) }
}

func (t *Table[K, V]) each(key K, yield func(V) bool) {
	for b := range t.hashed.Values(t.serialize(key)) {
		if value := t.value.Decode(b); !t.sound() || !yield(value) {
			return
		}
	}
}

func (t *Table[K, V]) serialize(key K) []byte {
	t.mustBeBound()
	t.probe = t.key.Append(t.probe[:0], key)
	return t.probe
}

// load takes the table from the registry, or else reads it and leaves it there.
func (t *Table[K, V]) load() error {
	objects, key := t.task.part.Objects, "tez.Table "+t.source.Name
	t.hashed, _ = objects.Get(key).(*table.Table)
	if t.hashed != nil {
		return nil
	}
	reader := t.pairsOf(t.open())
	if reader == nil {
		return t.task.Err()
	}
	hashed := table.New(memory.Of(t.task.part.Account).Lasting())
	defer func() {
		if t.hashed == nil {
			_ = hashed.Close()
		}
	}()
	for k, v, ok := reader.Next(); ok && !t.task.stopped.Load(); k, v, ok = reader.Next() {
		if err := hashed.Append(k, v); err != nil {
			return named(t.name, err)
		}
	}
	if err := cmp.Or(reader.Err(), t.task.Err()); err != nil {
		return named(t.name, err)
	}
	t.hashed = hashed
	return objects.Put(ipo.VertexScope, key, hashed)
}
