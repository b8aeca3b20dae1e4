package packed

import (
	"slices"

	"github.com/tezling/tezling/internal/columnar"
)

// Entries collects the entries of a map as Java's LinkedHashMap does: a key keeps its first place.
// It borrows their bytes.
type Entries struct {
	keys, values []Item
	places       map[Item]int // filled only once there are many keys
}

// fewKeys is how many keys are quicker to search one by one than to hash.
const fewKeys = 16

// Reset begins a new map.
func (e *Entries) Reset() {
	if len(e.keys) > fewKeys {
		e.places = nil
	}
	e.keys, e.values = e.keys[:0], e.values[:0]
}

func (e *Entries) find(key Item) int {
	if e.places == nil {
		return slices.Index(e.keys, key)
	}
	return e.places[key] - 1
}

// Has reports whether a key is there.
func (e *Entries) Has(key Item) bool { return e.find(key) >= 0 }

// Add adds an entry unless its key is there already. It returns the key's place.
func (e *Entries) Add(key, value Item) int {
	place := e.find(key)
	if place >= 0 {
		return place
	}
	e.keys, e.values = append(e.keys, key), append(e.values, value)
	if len(e.keys) > fewKeys && e.places == nil {
		e.places = map[Item]int{}
	}
	for i := len(e.places); e.places != nil && i < len(e.keys); i++ {
		e.places[e.keys[i]] = i + 1
	}
	return len(e.keys) - 1
}

// Put is [Entries.Add], but the new value replaces an earlier one.
func (e *Entries) Put(key, value Item) {
	place := e.Add(key, value)
	e.values[place] = value
}

// PutAll begins a new map with entries whose keys may repeat.
func (e *Entries) PutAll(entries string) {
	e.Reset()
	for entries != "" {
		var key, value Item
		key, entries = Next(entries)
		value, entries = Next(entries)
		e.Put(key, value)
	}
}

// Append appends the map's items.
func (e *Entries) Append(dst []byte) []byte {
	for i, key := range e.keys {
		dst = e.values[i].Append(key.Append(dst))
	}
	return dst
}

// AppendKeys appends the keys alone.
func (e *Entries) AppendKeys(dst []byte) []byte {
	for _, key := range e.keys {
		dst = key.Append(dst)
	}
	return dst
}

// UniqueKeys rewrites values whose maps may have a key more than once.
type UniqueKeys struct {
	entries Entries
	buffer  []byte
}

// Append appends a nested value, in which each key has its first place and its last value.
func (u *UniqueKeys) Append(dst []byte, t columnar.Type, items string) []byte {
	start := len(dst)
	for i, item := range All(items) {
		if item.Null || !t.Part(i).Kind.IsNested() {
			dst = item.Append(dst)
			continue
		}
		opened, body := Open(dst)
		dst = Close(u.Append(opened, t.Part(i), item.Body), body)
	}
	if t.Kind != columnar.Map {
		return dst
	}
	u.buffer = append(u.buffer[:0], dst[start:]...)
	u.entries.PutAll(columnar.Borrow(u.buffer))
	return u.entries.Append(dst[:start])
}
