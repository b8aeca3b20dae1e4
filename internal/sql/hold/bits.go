package hold

// Bits is a flag for each of some rows. The zero value is empty.
type Bits struct{ words Array[uint64] }

// Pad adds flags that are not set, until there are at least n.
func (b *Bits) Pad(alloc Alloc, n int64) error { return b.words.Pad(alloc, int(n/64)+1) }

// Set sets a flag.
func (b *Bits) Set(i int64) { b.words.Items[i/64] |= 1 << (i % 64) }

// Has reports whether a flag is set.
func (b *Bits) Has(i int64) bool { return b.words.Items[i/64]>>(i%64)&1 != 0 }

// DropFirst forgets n flags, and numbers the rest from 0.
func (b *Bits) DropFirst(n int) {
	words := b.words.Items
	b.words.dropFirst(n / 64)
	words = words[:len(b.words.Items)]
	for i := range words {
		words[i] >>= n % 64
		if i+1 < len(words) {
			words[i] |= words[i+1] << (64 - n%64)
		}
	}
}

// Reset forgets all flags, and keeps the memory.
func (b *Bits) Reset() { b.words.Reset() }

// Free forgets all flags, and gives the memory back.
func (b *Bits) Free() { b.words.Free() }
