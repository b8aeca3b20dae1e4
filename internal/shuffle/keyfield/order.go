package keyfield

import (
	"bytes"
	"cmp"
	"math"

	"github.com/tezling/tezling/internal/base/writable"
)

// Comparator is the twin of KeyFieldBasedComparator.
var Comparator = writable.Order{Key: writable.Text.Class, Configure: configure}

func configure(lookup Lookup) (writable.Order, error) {
	f, err := readFields(lookup, "mapreduce.partition.keycomparator.options")
	if err != nil {
		return writable.Order{}, err
	}
	if len(f.ranges) == 0 {
		order := writable.Text.Order
		order.Key = writable.Text.Class
		return order, nil
	}
	return writable.Order{
		Key:     writable.Text.Class,
		Compare: f.compare,
		Coarse:  f.compareAsJava,
		Prefix: func(key []byte) uint64 {
			rank, _ := f.rank(key, 0)
			return rank
		},
		Rank: f.rank,
	}, nil
}

// compare settles by the whole keys what the ranges leave open.
func (f *fields) compare(a, b []byte) int {
	a, b = writable.TextContent(a), writable.TextContent(b)
	if order := f.compareRanges(a, b, 0); order != 0 {
		return order
	}
	return bytes.Compare(a, b)
}

// compareAsJava has each of two keys that lack a range come before the other.
func (f *fields) compareAsJava(a, b []byte) int {
	return f.compareRanges(writable.TextContent(a), writable.TextContent(b), -1)
}

func (f *fields) compareRanges(a, b []byte, bothMissing int) (order int) {
	for i := 0; i < len(f.ranges) && order == 0; i++ {
		r := &f.ranges[i]
		x, inA := f.locate(a, r)
		y, inB := f.locate(b, r)
		switch {
		case !inA && !inB:
			order = bothMissing
		case !inA:
			order = -1
		case !inB:
			order = 1
		case r.numeric:
			order = compareNumbers(number{a[x.start], x.of(a)}, number{b[y.start], y.of(b)})
		case x.end < x.start || y.end < y.start:
			order = cmp.Compare(x.end-x.start, y.end-y.start)
		default:
			order = bytes.Compare(x.of(a), y.of(b))
		}
		if r.reverse {
			order = -order
		}
	}
	return order
}

const (
	// The ranks that come before any text or number.
	missingRank = iota
	backwardRank
	emptyRank

	// A rank of text is this many bytes, then a sign of how many were left.
	rankBytes = 7
)

// rank implements [writable.Order.Rank]. A number has one rank, and text one
// for every few bytes. Those of the ranges are followed by those of the whole key.
func (f *fields) rank(key []byte, level int) (rank uint64, ok bool) {
	key = writable.TextContent(key)
	for i := range f.ranges {
		r := &f.ranges[i]
		ranks, complete := 1, true
		switch s, found := f.locate(key, r); {
		case !found:
			rank = missingRank
		case r.numeric:
			rank, complete = rankNumber(s.of(key))
		case s.end < s.start:
			rank, complete = backwardRank, false
		default:
			rank, ranks = rankText(s.of(key), level)
		}
		if level < ranks {
			if r.reverse {
				rank = math.MaxUint64 - rank
			}
			return rank, true
		}
		level -= ranks
		if !complete {
			return 0, false
		}
	}
	rank, ranks := rankText(key, level)
	return rank, level < ranks
}

// rankText returns a text's rank at a level, and how many it has.
func rankText(text []byte, level int) (rank uint64, ranks int) {
	rest := text[min(level*rankBytes, len(text)):]
	return writable.BytePrefix(rest)&^0xFF | uint64(emptyRank+min(len(rest), rankBytes+1)), 1 + (len(text)-1)/rankBytes
}
