package shuffletest

import (
	"encoding/binary"
	"fmt"
	"iter"
	"math/rand/v2"

	"github.com/tezling/tezling/internal/base/writable"
)

// Shapes names the distributions that [Keys] knows: distinct and random, skewed,
// already in order, and alike in their first 38 bytes.
var Shapes = []string{"unique", "zipf", "presorted", "prefix"}

// Keys yields n printable keys of one producer, each borrowed until the next. The
// same arguments give the same keys.
func Keys(shape string, producer, n int) iter.Seq[[]byte] {
	return func(yield func([]byte) bool) {
		random := rand.New(rand.NewPCG(1, uint64(producer)))
		zipf := rand.NewZipf(random, 1.2, 1, 50_000)
		var key []byte
		for i := range n {
			switch shape {
			case "unique":
				key = fmt.Appendf(key[:0], "%016x", random.Uint64())
			case "zipf":
				key = fmt.Appendf(key[:0], "%x", uint32(zipf.Uint64()*2654435761))
			case "presorted":
				key = fmt.Appendf(key[:0], "%06d%010d", producer, i)
			case "prefix":
				key = fmt.Appendf(key[:0], "https://www.example.org/catalog/items/%016x", random.Uint64())
			default:
				panic("unknown shape " + shape)
			}
			if !yield(key) {
				return
			}
		}
	}
}

// TeraKeys yields n keys of ten random bytes, like TeraGen's.
func TeraKeys(n int) iter.Seq[[]byte] {
	return func(yield func([]byte) bool) {
		random, key := rand.New(rand.NewPCG(1, 2)), make([]byte, 16)
		for range n {
			binary.BigEndian.PutUint64(key, random.Uint64())
			binary.BigEndian.PutUint64(key[8:], random.Uint64())
			if !yield(key[:10]) {
				return
			}
		}
	}
}

// Lines returns n keys as the lines of a text.
func Lines(shape string, n int) (text []byte) {
	for key := range Keys(shape, 0, n) {
		text = append(append(text, key...), '\n')
	}
	return text
}

// Texts are serialized Texts, back to back, which cost the collector nothing.
type Texts struct {
	Bytes []byte
	Count int
}

// Pack serializes keys.
func Pack(keys iter.Seq[[]byte]) (t Texts) {
	for key := range keys {
		t.Bytes, t.Count = writable.AppendText(t.Bytes, key), t.Count+1
	}
	return t
}

// All yields each Text with its number.
func (t Texts) All(yield func(int, []byte) bool) {
	for i, rest := 0, t.Bytes; len(rest) > 0; i++ {
		length, n := writable.VInt(rest)
		if !yield(i, rest[:n+int(length)]) {
			return
		}
		rest = rest[n+int(length):]
	}
}
