package sorter

import (
	"context"

	"github.com/tezling/tezling/child/ipo"
	"github.com/tezling/tezling/internal/base/writable"
)

// Groups is the [ipo.GroupReader] over one partition of a run. It reads the
// buffer in place.
type Groups struct {
	// What is left of the current entry: copies of its first value, the rest of
	// a chunk, and the trailer of the next chunk.
	copies  int64
	value   []byte
	chunk   []byte
	trailer uint32

	inGroup      bool
	keys, values int64 // values includes the copies that are left

	run       *Run
	partition uint32
	span      int
	schema    ipo.Schema
	ctx       context.Context
	err       error
}

// Groups returns a partition's records, or nil if it has none. It takes the
// place of WritePartition, in a run that is not Oversized.
func (r *Run) Groups(ctx context.Context, partition int, schema ipo.Schema) (*Groups, error) {
	g := &Groups{run: r, partition: uint32(partition), span: r.span(), schema: schema, ctx: ctx}
	for {
		e, ok := g.peek()
		switch {
		case !ok || e.tag&partitionMask > g.partition:
			return nil, g.err
		case e.tag&partitionMask == g.partition:
			return g, nil
		}
		r.next++ // the reader of an earlier partition left it
	}
}

// Schema implements [ipo.Records].
func (g *Groups) Schema() ipo.Schema { return g.schema }

// Err implements [ipo.Records].
func (g *Groups) Err() error { return g.err }

// Counts returns how many keys and values were returned so far.
func (g *Groups) Counts() (keys, values int64) { return g.keys, g.values - g.copies }

// NextKey implements [ipo.GroupReader].
func (g *Groups) NextKey() ([]byte, bool) {
	for g.inGroup && g.nextOfGroup() { // skips what was not read
	}
	g.dropEntry()
	e, ok := g.peek()
	if !ok || e.tag&partitionMask != g.partition {
		return nil, false
	}
	g.inGroup = true
	g.keys++
	g.run.keys++
	return g.enter(e), true
}

// NextValue implements [ipo.GroupReader].
func (g *Groups) NextValue() ([]byte, bool) {
	if g.copies > 0 {
		g.copies--
		return g.value, true
	}
	return g.nextValueSlow()
}

func (g *Groups) nextValueSlow() ([]byte, bool) {
	if b := g.run.buffer; len(g.chunk) == 0 && g.trailer != 0 {
		g.chunk = b.block[b.word(g.trailer+chunkStart):b.word(g.trailer+chunkEnd)]
		g.trailer = b.word(g.trailer + chunkNext)
		b.prefetch(g.trailer, trailerSize)
		g.run.work += len(g.chunk)
		g.poll()
	}
	if len(g.chunk) > 0 {
		length, n := writable.VInt(g.chunk)
		end := n + int(length)
		value := g.chunk[n:end:end]
		g.chunk = g.chunk[end:]
		g.values++
		return value, true
	}
	if !g.inGroup || !g.nextOfGroup() {
		return nil, false
	}
	g.copies--
	return g.value, true
}

// nextOfGroup enters the next entry if it has the group's key, and else ends the group.
func (g *Groups) nextOfGroup() bool {
	e, ok := g.peek()
	g.inGroup = ok && e.tag&tied != 0
	if g.inGroup {
		g.enter(e)
	}
	return g.inGroup
}

// peek returns the next entry, once it is in its final place.
func (g *Groups) peek() (entry, bool) {
	r := g.run
	g.poll()
	if r.next >= r.finished && r.next < len(r.buffer.index) && g.err == nil {
		g.err = r.await(g.ctx)
	}
	if r.next == len(r.buffer.index) || g.err != nil {
		return entry{}, false
	}
	return r.buffer.index[r.next], true
}

func (g *Groups) enter(e entry) (key []byte) {
	r, b := g.run, g.run.buffer
	b.prefetchAhead(b.index[:r.finished], r.next, g.span)
	r.next++
	g.dropEntry()
	key, value := b.record(e.at)
	g.value, g.copies = value[:len(value):len(value)], 1
	if e.tag&hasRepeats != 0 {
		g.copies += int64(b.word(e.at - groupCopies))
		g.trailer = b.word(e.at - groupChain)
	}
	g.values += g.copies
	r.work += entrySize + len(key) + int(g.copies)*(1+len(value))
	return key[:len(key):len(key)]
}

func (g *Groups) dropEntry() {
	g.values -= g.copies
	g.copies, g.chunk, g.trailer = 0, nil, 0
}

func (g *Groups) poll() {
	if r := g.run; r.work >= pollInterval {
		r.work = 0
		r.buffer.rules.Tick()
		g.err = context.Cause(g.ctx)
		if g.err != nil {
			g.dropEntry()
		}
	}
}
