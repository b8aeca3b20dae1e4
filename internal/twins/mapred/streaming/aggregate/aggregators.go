package aggregate

import (
	"bytes"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/tezling/tezling/internal/base/javalang"
	"github.com/tezling/tezling/internal/base/writable"
)

// aggregator folds the values of one key after another.
type aggregator interface {
	reset()
	// add reports whether the value was well-formed.
	add(value []byte) bool
	report(dst []byte) []byte
}

// collection is an aggregator whose report could not be aggregated again.
type collection interface{ writePartials(*partials) error }

type aggregators []struct {
	name []byte
	aggregator
}

func newAggregators(maxUnique int64) aggregators {
	return aggregators{
		{[]byte("LongValueSum"), &longs{fold: func(a, b int64) int64 { return a + b }}},
		{[]byte("LongValueMax"), &longs{start: math.MinInt64, fold: func(a, b int64) int64 { return max(a, b) }}},
		{[]byte("LongValueMin"), &longs{start: math.MaxInt64, fold: func(a, b int64) int64 { return min(a, b) }}},
		{[]byte("DoubleValueSum"), new(doubleSum)},
		{[]byte("StringValueMax"), &extremeString{sign: 1}},
		{[]byte("StringValueMin"), &extremeString{sign: -1}},
		{[]byte("UniqValueCount"), &uniqueCount{limit: maxUnique}},
		{[]byte("ValueHistogram"), new(histogram)},
	}
}

func (all aggregators) find(name []byte) aggregator {
	for _, a := range all {
		if bytes.EqualFold(a.name, name) {
			return a.aggregator
		}
	}
	return nil
}

func (all aggregators) String() string {
	var names []string
	for _, a := range all {
		names = append(names, string(a.name))
	}
	return strings.Join(names, ", ")
}

type longs struct {
	start, result int64
	fold          func(a, b int64) int64
}

func (l *longs) reset() { l.result = l.start }

func (l *longs) add(value []byte) bool {
	n, ok := javalang.ParseLong(value)
	l.result = l.fold(l.result, n)
	return ok
}

func (l *longs) report(dst []byte) []byte { return strconv.AppendInt(dst, l.result, 10) }

type doubleSum struct{ sum float64 }

func (d *doubleSum) reset() { d.sum = 0 }

func (d *doubleSum) add(value []byte) bool {
	f, ok := javalang.ParseDouble(value)
	d.sum += f
	return ok
}

func (d *doubleSum) report(dst []byte) []byte { return javalang.AppendDouble(dst, d.sum) }

type extremeString struct {
	sign       int
	best, next []byte
	found      bool
}

func (e *extremeString) reset() { e.found = false }

func (e *extremeString) add(value []byte) bool {
	e.next = writable.AppendDecoded(e.next[:0], value)
	if !e.found || javalang.CompareStrings(e.next, e.best) == e.sign {
		e.best, e.next, e.found = e.next, e.best, true
	}
	return true
}

func (e *extremeString) report(dst []byte) []byte { return append(dst, e.best...) }

// tally counts distinct strings.
type tally struct {
	index   map[string]int
	entries []entry
	decoded []byte
}

type entry struct {
	text  string
	count int64
}

func (t *tally) reset() {
	// Clearing costs a map's size, which one large key must not add to all later ones.
	if t.index == nil || len(t.index) > 256 {
		t.index = make(map[string]int)
	}
	clear(t.index)
	t.entries = t.entries[:0]
}

func (t *tally) count(value []byte, n int64) {
	t.decoded = writable.AppendDecoded(t.decoded[:0], value)
	if i, ok := t.index[string(t.decoded)]; ok {
		t.entries[i].count += n
		return
	}
	text := string(t.decoded)
	t.index[text], t.entries = len(t.entries), append(t.entries, entry{text, n})
}

// sorted ends the counting.
func (t *tally) sorted() []entry {
	slices.SortFunc(t.entries, func(a, b entry) int { return javalang.CompareStrings(a.text, b.text) })
	return t.entries
}

type uniqueCount struct {
	tally
	limit int64 // Hadoop counts to one beyond it
}

func (u *uniqueCount) add(value []byte) bool {
	if u.limit <= 0 || int64(len(u.entries)) <= u.limit {
		u.count(value, 1)
	}
	return true
}

func (u *uniqueCount) report(dst []byte) []byte {
	return strconv.AppendInt(dst, int64(len(u.entries)), 10)
}

func (u *uniqueCount) writePartials(p *partials) error {
	for _, e := range u.sorted() {
		if err := p.write(append(p.text[:0], e.text...)); err != nil {
			return err
		}
	}
	return nil
}

type histogram struct {
	tally
	counts []int64
}

// add takes a string, or a string, a tab and its count.
func (h *histogram) add(value []byte) bool {
	n, ok := int64(1), true
	if tab := bytes.LastIndexByte(value, '\t'); tab >= 0 {
		n, ok = javalang.ParseLong(value[tab+1:])
		value = value[:tab]
	}
	h.count(value, n)
	return ok
}

// report gives the number of strings, and the minimum, median, maximum, mean and
// standard deviation of their counts.
func (h *histogram) report(dst []byte) []byte {
	h.counts = h.counts[:0]
	var total int64
	for _, e := range h.entries {
		h.counts, total = append(h.counts, e.count), total+e.count
	}
	slices.Sort(h.counts)
	n := len(h.counts)
	mean, squares := float64(total)/float64(n), 0.0
	for _, count := range h.counts {
		distance := float64(count) - mean
		squares += float64(distance * distance) // Java never fuses the two
	}
	for _, figure := range []int64{int64(n), h.counts[0], h.counts[n/2], h.counts[n-1]} {
		dst = append(strconv.AppendInt(dst, figure, 10), '\t')
	}
	dst = append(javalang.AppendDouble(dst, mean), '\t')
	return javalang.AppendDouble(dst, math.Sqrt(squares/float64(n)))
}

func (h *histogram) writePartials(p *partials) error {
	for _, e := range h.sorted() {
		if err := p.write(strconv.AppendInt(append(append(p.text[:0], e.text...), '\t'), e.count, 10)); err != nil {
			return err
		}
	}
	return nil
}
