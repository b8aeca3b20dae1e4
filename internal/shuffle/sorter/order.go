package sorter

import (
	"bytes"
	"slices"

	"github.com/tezling/tezling/internal/base/memory"
	"github.com/tezling/tezling/internal/base/writable"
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
	// maxRankLevel bounds the passes over long keys that are much alike.
	maxRankLevel = 32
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
	depth := s.prefixDepth
	if depth == firstLevel && s.wastesPrefixes() {
		depth = s.takePrefixes(s.index, 0)
	}
	if n := s.rules.Partitions; n > 1 {
		s.sortBuckets(0, s.byPartition(n), depth)
	} else {
		s.sort(0, len(s.index), depth)
	}
	if !s.stopped {
		s.report(len(s.index))
	}
}

// byPartition brings each partition's entries together, and returns where each ends. Entries that came
// in order stay so if the buffer has room for a copy, which spares them the sort.
func (s *indexSort) byPartition(partitions int) (ends []uint32) {
	partition := digit{tagMask: partitionMask}
	if len(s.index) == 0 || len(s.index)*entrySize > s.high-s.low || !mostlyAscends(s.index) {
		return distribute(s.index, partition, partitions)
	}
	source := memory.View[entry](s.block[s.low:s.high])[:len(s.index)]
	copy(source, s.index)
	next := make([]uint32, partitions)
	bucketStarts(source, partition, next)
	for i := range source {
		to := &next[partition.of(&source[i])]
		s.index[*to] = source[i]
		*to++
	}
	return next
}

func mostlyAscends(entries []entry) bool {
	const tolerated = 8
	descents := 0
	for i := 1; i < len(entries) && descents <= tolerated; i++ {
		if entries[i].prefix < entries[i-1].prefix {
			descents++
		}
	}
	return descents <= tolerated
}

// wastesPrefixes reports whether all keys start alike, as paths and dates do. It is cheaper to read
// them again now, in the order in which they lie, than to break ties later.
func (s *indexSort) wastesPrefixes() bool {
	const wastedBytes = 3
	if s.order.Content == nil || s.order.Exact || len(s.index) == 0 {
		return false
	}
	first := s.index[0].prefix
	return !slices.ContainsFunc(s.index, func(e entry) bool { return (e.prefix^first)>>(64-8*wastedBytes) != 0 })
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
	s.breakTies(start, end, depth)
	if end-s.reported >= reportStep && !s.stopped {
		s.reported, s.stopped = end, !s.report(end)
	}
}

// breakTies finishes a range that is in the order of its prefixes.
func (s *indexSort) breakTies(start, end, depth int) {
	entries := s.index[start:end]
	fetched := 0 // the entries before this one are past prefetching
	for i := 1; i < len(entries) && !s.stopped; i++ {
		prefix := entries[i].prefix
		if prefix != entries[i-1].prefix {
			continue
		}
		if s.order.Exact || depth != firstLevel && s.order.Content != nil && byte(prefix) < goesOn {
			entries[i].tag |= tied
			continue
		}
		first := i - 1
		for i < len(entries) && entries[i].prefix == prefix {
			i++
		}
		// Most ties are too short to look ahead in, so fetch the next ones' keys too.
		for fetched = max(fetched, first); fetched < min(first+2*lookahead, len(entries)); fetched++ {
			if p := entries[fetched].prefix; p == entries[max(fetched-1, 0)].prefix || p == entries[min(fetched+1, len(entries)-1)].prefix {
				s.prefetch(entries[fetched].at, keySpan(depth))
			}
		}
		s.breakTie(start+first, start+i, depth)
	}
}

// keySpan returns how much of a record is likely to be read at a depth of its key.
func keySpan(depth int) int { return min(depth+24, 2*cacheLine) }

// breakTie orders a range of equal prefixes by the rest of the keys.
func (s *indexSort) breakTie(start, end, depth int) {
	entries := s.index[start:end]
	if s.order.Content == nil {
		if level := max(depth, 0) + 1; s.rankAgain(entries, level) {
			s.sort(start, end, level)
		} else {
			s.sortByComparing(entries)
		}
		return
	}
	if depth == firstLevel {
		depth = 0 // the padding of short keys hides where they end
	} else {
		depth += deepBytes
	}
	s.sort(start, end, s.takePrefixes(entries, depth))
}

// takePrefixes sets the prefixes from the first depth, at or after the given one, at which keys differ.
func (s *indexSort) takePrefixes(entries []entry, depth int) int {
	depth += s.commonBytes(entries, depth)
	for i := range entries {
		s.prefetchAhead(entries, i, keySpan(depth))
		entries[i].prefix = deepPrefix(s.order.Content(s.key(entries[i].at))[depth:])
	}
	return depth
}

func deepPrefix(rest []byte) uint64 {
	return writable.BytePrefix(rest)&^0xFF | uint64(min(len(rest), goesOn))
}

// rankAgain gives tied entries their ranks at a further level, if all have one.
// The prefixes are of no use after a failure.
func (s *indexSort) rankAgain(entries []entry, level int) (ok bool) {
	if s.order.Rank == nil || level > maxRankLevel {
		return false
	}
	for i := range entries {
		s.prefetchAhead(entries, i, cacheLine)
		if entries[i].prefix, ok = s.order.Rank(s.key(entries[i].at), level); !ok {
			return false
		}
	}
	return true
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
		s.prefetchAhead(entries, i, keySpan(depth+len(common)))
		if rest := s.order.Content(s.key(entries[i].at))[depth:]; !bytes.HasPrefix(rest, common) {
			common = common[:writable.CommonLength(common, rest)]
		}
	}
	return len(common)
}
