package hold

import (
	"math/bits"
	"math/rand/v2"
	"runtime"
	"slices"

	"github.com/tezling/tezling/internal/columnar"
)

// cachedSlots is about how many slots stay in a core's own cache.
const cachedSlots = 32 << 10

var wordSeed = rand.Uint64()

// wordTable numbers different keys from 0. Each key is the same number of words.
type wordTable struct {
	width int
	slots slots
	keys  Array[int64]
	count int
}

func (t *wordTable) reserve(alloc Alloc, keys int) error {
	err := t.slots.fit(alloc, t.count+keys)
	if err != nil {
		return err
	}
	return t.keys.Reserve(alloc, keys*t.width)
}

// mix folds the two halves of a 128-bit product, which spreads every bit of the word over the hash.
func mix(hash uint64, word int64) uint64 {
	hi, lo := bits.Mul64(hash^uint64(word), 0x9e3779b97f4a7c15)
	return hi ^ lo
}

// number sets ids[rows[i]] to the number of the i-th key in words. An unknown key is None, unless it
// is added, which needs room.
func (t *wordTable) number(words []int64, rows []columnar.Row, ids []int32, add bool) {
	var room [columnar.BatchSize]uint32
	hashes := room[:len(rows)]
	t.hash(words, hashes)
	if len(t.slots.Items) > cachedSlots {
		t.warm(hashes)
	}
	if t.width == 1 {
		t.numberSingles(words, hashes, rows, ids, add)
		return
	}
	items, width := t.slots.Items, t.width
	mask := uint32(len(items) - 1)
	for i, hash := range hashes {
		key := words[i*width:][:width]
		// Tables are often stored in the order of a key, and joins repeat one.
		if i > 0 && hash == hashes[i-1] && slices.Equal(key, words[(i-1)*width:][:width]) {
			ids[rows[i]] = ids[rows[i-1]]
			continue
		}
		at := hash & mask
		for items[at] != 0 && (uint32(items[at]>>32) != hash || !t.holds(idIn(items[at]), key)) {
			at = (at + 1) & mask
		}
		if add && items[at] == 0 {
			items[at] = slot(hash, t.count)
			t.keys.Items = append(t.keys.Items, key...)
			t.count++
		}
		ids[rows[i]] = idIn(items[at])
	}
}

// numberSingles is the loop of number for keys of one word.
func (t *wordTable) numberSingles(words []int64, hashes []uint32, rows []columnar.Row, ids []int32, add bool) {
	items, keys := t.slots.Items, t.keys.Items
	mask := uint32(len(items) - 1)
	for i, hash := range hashes {
		at := hash & mask
		for items[at] != 0 && (uint32(items[at]>>32) != hash || keys[idIn(items[at])] != words[i]) {
			at = (at + 1) & mask
		}
		if add && items[at] == 0 {
			items[at] = slot(hash, len(keys))
			keys = append(keys, words[i])
		}
		ids[rows[i]] = idIn(items[at])
	}
	if add {
		t.keys.Items, t.count = keys, len(keys)
	}
}

func (t *wordTable) hash(words []int64, hashes []uint32) {
	width := t.width
	for i := range hashes {
		hash := wordSeed
		for _, word := range words[i*width:][:width] {
			hash = mix(hash, word)
		}
		hashes[i] = uint32(hash)
	}
}

// warm loads the first slot of each key. These loads do not wait for each other, as those of probing do.
func (t *wordTable) warm(hashes []uint32) {
	items := t.slots.Items
	mask := uint32(len(items) - 1)
	var sum uint64
	for _, hash := range hashes {
		sum += items[hash&mask]
	}
	runtime.KeepAlive(sum) // or the compiler would drop the loads
}

func (t *wordTable) holds(id int32, key []int64) bool {
	held := t.keys.Items[int(id)*len(key):][:len(key)]
	for i, word := range key {
		if held[i] != word {
			return false
		}
	}
	return true
}

func (t *wordTable) reset() {
	clear(t.slots.Items)
	t.keys.Reset()
	t.count = 0
}

func (t *wordTable) free() {
	t.slots.Free()
	t.keys.Free()
	t.count = 0
}
