package sorter

import "math/bits"

const (
	maxDigitBits = 11
	// In place, more buckets than this thrash the cache and the TLB.
	inPlaceDigitBits = 8
	insertionLimit   = 24
)

// digit picks an entry's bucket, from its prefix or from its tag.
type digit struct {
	shift         uint
	mask, tagMask uint32
}

func (d digit) of(e *entry) uint32 { return uint32(e.prefix>>(d.shift&63))&d.mask | e.tag&d.tagMask }

// leadingDigit returns the top bits of the prefix, at most width, in which the
// entries differ. It returns false if the prefixes are in order already.
func leadingDigit(entries []entry, width int) (digit, bool) {
	var differing, descents uint64
	previous := entries[0].prefix
	for i := range entries {
		prefix := entries[i].prefix
		_, borrow := bits.Sub64(prefix, previous, 0)
		differing, descents, previous = differing|(prefix^previous), descents|borrow, prefix
	}
	width = min(width, bits.Len64(differing))
	return digit{shift: uint(bits.Len64(differing) - width), mask: 1<<width - 1}, descents != 0
}

// bucketStarts sets starts, which has a zero for each bucket, to where each will begin.
func bucketStarts(entries []entry, d digit, starts []uint32) (largest uint32) {
	for i := range entries {
		starts[d.of(&entries[i])]++
	}
	var sum uint32
	for i, n := range starts {
		starts[i], sum, largest = sum, sum+n, max(largest, n)
	}
	return largest
}

// distribute moves the entries into buckets in place, and returns where each ends.
func distribute(entries []entry, d digit, buckets int) (ends []uint32) {
	next := make([]uint32, buckets)
	bucketStarts(entries, d, next)
	ends = append(append(make([]uint32, 0, buckets), next[1:]...), uint32(len(entries)))
	// Each swap puts one entry in its place. Sweeping on without looking at the
	// entry that came back keeps the swaps independent of each other.
	for unfinished := true; unfinished; {
		unfinished = false
		for bucket, end := range ends {
			for i := next[bucket]; i < end; i++ {
				e := &entries[i]
				to := &next[d.of(e)]
				*e, entries[*to] = entries[*to], *e
				*to++
			}
			unfinished = unfinished || next[bucket] < end
		}
	}
	return ends
}

// radix sorts by prefix what fits its scratch space.
type radix struct {
	scratch []entry
	next    [1 << maxDigitBits]uint32
}

func (r *radix) sort(entries []entry) {
	if len(entries) > insertionLimit {
		r.roughSort(entries)
	}
	for i := 1; i < len(entries); i++ {
		if entries[i].prefix >= entries[i-1].prefix {
			continue
		}
		e, j := entries[i], i
		for ; j > 0 && e.prefix < entries[j-1].prefix; j-- {
			entries[j] = entries[j-1]
		}
		entries[j] = e
	}
}

// roughSort leaves each entry within insertionLimit of its place.
func (r *radix) roughSort(entries []entry) {
	d, unsorted := leadingDigit(entries, min(bits.Len(uint(len(entries))), maxDigitBits))
	if !unsorted {
		return
	}
	next, source := r.next[:d.mask+1], r.scratch[:len(entries)]
	clear(next)
	largest := bucketStarts(entries, d, next)
	copy(source, entries)
	for i := range source {
		to := &next[d.of(&source[i])]
		entries[*to] = source[i]
		*to++
	}
	if largest <= insertionLimit || d.shift == 0 {
		return
	}
	for start := 0; start+insertionLimit < len(entries); {
		bucket, end := d.of(&entries[start]), start+insertionLimit
		if d.of(&entries[end]) != bucket {
			start++
			continue
		}
		for end < len(entries) && d.of(&entries[end]) == bucket {
			end++
		}
		r.roughSort(entries[start:end])
		start = end
	}
}
