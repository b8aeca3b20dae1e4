package sorter

import (
	"bytes"
	"encoding/binary"
	"math/bits"
	"slices"

	"github.com/tezling/tezling/internal/writable"
)

const (
	// firstLevel stands for a depth while the prefixes are those of the order itself.
	firstLevel = -1
	// A deeper prefix is seven bytes of the key's content, then how many bytes
	// were left, up to goesOn.
	deepBytes = 7
	goesOn    = 8
	// maxSkip bounds the search for common bytes, which may come to nothing.
	maxSkip = 512
	// reportStep is how many entries are finished between two reports.
	reportStep = 1 << 13
)

// indexSort orders a buffer's index from left to right.
type indexSort struct {
	*buffer
	radix *radix
	order writable.Order
	// report is told how many entries are in their final place, and says
	// whether to go on.
	report   func(finished int) bool
	reported int
	stopped  bool
}

func (s *indexSort) run() {
	if n := s.rules.Partitions; n > 1 {
		s.sortBuckets(0, distribute(s.index, digit{tagMask: partitionMask}, n), firstLevel)
	} else {
		s.sort(0, len(s.index), firstLevel)
	}
	if !s.stopped {
		s.report(len(s.index))
	}
}

func (s *indexSort) sortBuckets(base int, ends []uint32, depth int) {
	start := base
	for _, end := range ends {
		s.sort(start, base+int(end), depth)
		start = base + int(end)
	}
}

// sort orders a range whose prefixes were taken at the given depth of the keys.
func (s *indexSort) sort(start, end, depth int) {
	entries := s.index[start:end]
	if len(entries) < 2 || s.stopped {
		return
	}
	if len(entries) <= len(s.radix.scratch) {
		s.radix.sort(entries)
	} else if d, unsorted := leadingDigit(entries, inPlaceDigitBits); unsorted {
		s.sortBuckets(start, distribute(entries, d, int(d.mask)+1), depth)
		return
	}
	for i := 1; i < len(entries) && !s.stopped; i++ {
		if prefix := entries[i].prefix; prefix == entries[i-1].prefix {
			first := i - 1
			for i < len(entries) && entries[i].prefix == prefix {
				i++
			}
			s.breakTie(start+first, start+i, depth)
		}
	}
	if end-s.reported >= reportStep && !s.stopped {
		s.reported, s.stopped = end, !s.report(end)
	}
}

// breakTie orders a range of equal prefixes.
func (s *indexSort) breakTie(start, end, depth int) {
	entries := s.index[start:end]
	switch {
	case s.order.Exact, depth != firstLevel && byte(entries[0].prefix) < goesOn:
		for i := 1; i < len(entries); i++ {
			entries[i].tag |= tied
		}
	case s.order.Content == nil:
		s.sortByComparing(entries)
	default:
		if depth == firstLevel {
			depth = 0 // the padding of short keys hides where they end
		} else {
			depth += deepBytes
		}
		depth += s.commonBytes(entries, depth)
		s.loadPrefixes(entries, depth)
		s.sort(start, end, depth)
	}
}

func (s *indexSort) sortByComparing(entries []entry) {
	compare := func(a, b entry) int { return s.order.Compare(s.key(a.at), s.key(b.at)) }
	slices.SortFunc(entries, compare)
	for i := 1; i < len(entries); i++ {
		if compare(entries[i-1], entries[i]) == 0 {
			entries[i].tag |= tied
		}
	}
}

// commonBytes returns how many bytes all the keys share from depth on.
func (s *indexSort) commonBytes(entries []entry, depth int) int {
	common := s.order.Content(s.key(entries[0].at))[depth:]
	common = common[:min(len(common), maxSkip)]
	for i := 1; i < len(entries) && len(common) > 0; i++ {
		if i%warmBatch == 1 {
			s.warm(entries[i:min(i+warmBatch, len(entries))])
		}
		if rest := s.order.Content(s.key(entries[i].at))[depth:]; !bytes.HasPrefix(rest, common) {
			common = common[:mismatch(common, rest)]
		}
	}
	return len(common)
}

func mismatch(a, b []byte) (i int) {
	n := min(len(a), len(b))
	for ; i+8 <= n; i += 8 {
		if x := binary.LittleEndian.Uint64(a[i:]) ^ binary.LittleEndian.Uint64(b[i:]); x != 0 {
			return i + bits.TrailingZeros64(x)/8
		}
	}
	for i < n && a[i] == b[i] {
		i++
	}
	return i
}

func (s *indexSort) loadPrefixes(entries []entry, depth int) {
	for batch := range slices.Chunk(entries, warmBatch) {
		s.warm(batch)
		for i := range batch {
			rest := s.order.Content(s.key(batch[i].at))[depth:]
			batch[i].prefix = writable.BytePrefix(rest)&^0xFF | uint64(min(len(rest), goesOn))
		}
	}
}
