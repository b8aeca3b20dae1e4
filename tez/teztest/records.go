package teztest

import (
	"bytes"
	"cmp"

	"github.com/tezling/tezling/tez"
	"github.com/tezling/tezling/tez/internal/format"
)

// Input holds the records that a field will read.
type Input[K, V any] struct {
	task  *Task
	store *store
}

// In returns the input of a field, whose records come in the order of Add.
func In[K, V any](t *Task, field *tez.In[K, V]) *Input[K, V] {
	return &Input[K, V]{t, t.store(field)}
}

// Groups returns the input of a field, whose records will be sorted and grouped.
func Groups[K, V any](t *Task, field *tez.Groups[K, V]) *Input[K, V] {
	return &Input[K, V]{t, t.store(field)}
}

// SortedGroups returns the input of a field, whose records will be sorted and grouped.
func SortedGroups[K, S, V any](t *Task, field *tez.SortedGroups[K, S, V]) *Input[tez.Pair[K, S], V] {
	return &Input[tez.Pair[K, S], V]{t, t.store(field)}
}

// Table returns the input of a field, whose records will be hashed.
func Table[K, V any](t *Task, field *tez.Table[K, V]) *Input[K, V] {
	return &Input[K, V]{t, t.store(field)}
}

// Add adds a record, and returns the input. An error shows in [Task.Run].
func (in *Input[K, V]) Add(key K, value V) *Input[K, V] {
	keys, keyErr := format.For[K]()
	values, valueErr := format.For[V]()
	in.task.err = cmp.Or(in.task.err, keyErr, valueErr)
	if in.task.err == nil {
		in.store.compare = keys.Order().Compare
		in.store.records = append(in.store.records, record{keys.Append(nil, key), values.Append(nil, value)})
		in.task.err = cmp.Or(keys.Err(), values.Err())
	}
	return in
}

// Record is a key with its value.
type Record[K, V any] struct {
	Key   K
	Value V
}

// Written returns the records that the last Run wrote to a field, in their order.
// It panics if a [tez.Codec] cannot read what it wrote.
func Written[K, V any](t *Task, field *tez.Out[K, V]) (records []Record[K, V]) {
	for _, r := range t.store(field).records {
		records = append(records, Record[K, V]{decode[K](r.key), decode[V](r.value)})
	}
	return records
}

// decode returns a value that borrows from nothing.
func decode[T any](b []byte) T {
	coder, _ := format.For[T]() // Run has accepted the type
	v := coder.Decode(bytes.Clone(b))
	if err := coder.Err(); err != nil {
		panic(err)
	}
	return v
}
