package totalorder

import (
	"bytes"
	"context"
	"encoding/json"
	"hash/crc32"
	"maps"
	"math"
	"slices"

	"github.com/tezling/tezling/child/ipo"
	"github.com/tezling/tezling/internal/base/writable"
	"github.com/tezling/tezling/internal/submit/plan"
)

// maxKey bounds a sample's memory. The start of a key is as good a point as any.
const maxKey = 512

var castagnoli = crc32.MakeTable(crc32.Castagnoli)

// A sample holds the keys of the records whose hashes rank lowest. Unlike a random
// choice, it does not depend on the records' order, so tasks that are run again
// arrive at the points that other tasks have already used.
type sample struct {
	size  int
	keys  map[uint64][]byte // by rank
	limit uint64            // no higher rank can be among the lowest
}

func (s Sort) newSample() *sample {
	return &sample{size: min(2000+20*s.Partitions, 50_000), keys: make(map[uint64][]byte), limit: math.MaxUint64}
}

func rankOf(key, value []byte) uint64 {
	// A checksum is fast, but linear: similar records would rank in a pattern.
	x := uint64(crc32.Checksum(key, castagnoli))<<32 | uint64(crc32.Checksum(value, castagnoli))
	const odd = 0x9E3779B97F4A7C15
	x = (x ^ x>>32) * odd
	x = (x ^ x>>29) * odd
	return x ^ x>>32
}

func (s *sample) add(rank uint64, key []byte) {
	if kept, ok := s.keys[rank]; rank > s.limit || ok && bytes.Compare(kept, key) <= 0 {
		return
	}
	s.keys[rank] = bytes.Clone(key)
	if len(s.keys) >= 2*s.size {
		s.trim()
	}
}

// trim drops what exceeds the sample's size, and returns the other ranks in order.
func (s *sample) trim() []uint64 {
	ranks := slices.Sorted(maps.Keys(s.keys))
	if len(ranks) <= s.size {
		return ranks
	}
	for _, rank := range ranks[s.size:] {
		delete(s.keys, rank)
	}
	s.limit = ranks[s.size-1]
	return ranks[:s.size]
}

type samplerPayload struct {
	Sort   Sort
	Output plan.Descriptor
}

// A sampler is an output that passes only a sample on to another.
type sampler struct {
	ipo.Output
	class  string
	sample *sample
	writer ipo.Writer
	short  []byte
}

func newSampler(c *ipo.Context) (ipo.Output, error) {
	var payload samplerPayload
	if err := json.Unmarshal(c.Payload, &payload); err != nil {
		return nil, err
	}
	construct, err := ipo.Find[ipo.NewOutput](c.Catalog, payload.Output.Class)
	if err != nil {
		return nil, err
	}
	inner := *c
	inner.Payload = payload.Output.Payload
	output, err := construct(&inner)
	return &sampler{Output: output, class: payload.Sort.Key, sample: payload.Sort.newSample()}, err
}

func (s *sampler) Open(ctx context.Context, _ ipo.Schema) (_ ipo.Writer, err error) {
	s.writer, err = s.Output.Open(ctx, ipo.Schema{Key: s.class, Value: writable.Long.Class})
	return s, err
}

func (s *sampler) Write(key, value []byte) error {
	if rank := rankOf(key, value); rank <= s.sample.limit {
		s.sample.add(rank, s.shorten(key))
	}
	return nil
}

func (s *sampler) shorten(key []byte) []byte {
	const header = 5 // the longest of either class
	switch {
	case len(key) <= header+maxKey:
		return key
	case s.class == writable.Text.Class:
		s.short = writable.AppendText(s.short[:0], writable.TextContent(key)[:maxKey])
	default:
		s.short = writable.AppendBytes(s.short[:0], writable.Bytes.Order.Content(key)[:maxKey])
	}
	return s.short
}

func (s *sampler) Close(ctx context.Context) ([]ipo.Event, error) {
	var value []byte
	for _, rank := range s.sample.trim() {
		value = writable.AppendInt64(value[:0], int64(rank))
		if err := s.writer.Write(s.sample.keys[rank], value); err != nil {
			return nil, err
		}
	}
	return s.Output.Close(ctx)
}
