package shuffle

import (
	"cmp"
	"context"
	"fmt"

	"github.com/tezling/tezling/internal/base/memory"
	"github.com/tezling/tezling/internal/base/writable"
	"github.com/tezling/tezling/internal/shuffle/ifile"
)

const (
	minBucketMemory, maxBucketMemory = 4 << 10, 1 << 30
	minChunk, maxChunk               = 64, 32 << 10
	// javaRecordHeader is what Java's buffer holds for a record besides its bytes,
	// which it pads to a multiple of four. Two counters depend on it.
	javaRecordHeader = 12
)

// buckets is the collector of an unordered output that partitions or pipelines.
// Each partition has a chain of chunks that hold its records as a segment does,
// so a spill copies whole chunks. A record may run over several.
type buckets struct {
	tally
	partitionOf func(key, value []byte) int
	holder      *memory.Holder
	memory      *memory.Buffer
	chunk       int     // the size of each
	next        []int32 // by chunk, its successor; as long as the chunks in use
	chains      []chain
	large       int // a record beyond this size is a spill of its own

	buffered, overhead int64 // the records in the chunks, and Java's size for them
}

// chain is the chunks of one partition. Offsets are into the whole buffer.
type chain struct {
	first   int32
	at, end int32 // the room in the last chunk; end is 0 if there is no chunk
}

func newBuckets(ctx context.Context, o *unorderedOutput, grant int64) (*buckets, error) {
	b := &buckets{
		tally: tally{out: o, ctx: ctx}, partitionOf: o.rule.Of, holder: o.edge.account.Spillable(memory.Sort),
		chains: make([]chain, o.announcer.partitions),
	}
	if err := b.allocate(int(min(max(grant, minBucketMemory), maxBucketMemory))); err != nil {
		b.holder.Close()
		return nil, err
	}
	return b, nil
}

func (b *buckets) allocate(size int) (err error) {
	b.memory, err = b.holder.Take(size)
	b.chunk = min(max(size/8/max(len(b.chains), 1), minChunk), maxChunk)
	b.next, b.large = make([]int32, 0, size/b.chunk), size/2-javaRecordHeader
	return err
}

// shrink spills, and goes on in half the memory.
func (b *buckets) shrink() error {
	defer b.holder.Spilled(true)
	b.out.counters.spilledRecords.Add(b.buffered)
	if err := b.spill(false); err != nil {
		return err
	}
	size := len(b.memory.B) / 2
	b.memory.Free()
	return b.allocate(size)
}

func (b *buckets) Write(key, value []byte) error {
	size := len(key) + len(value)
	if b.refuses(size) {
		return b.err
	}
	partition := b.partitionOf(key, value)
	if uint(partition) >= uint(len(b.chains)) {
		return b.fail(fmt.Errorf("the partitioner chose partition %d, but the output has %d", partition, len(b.chains)))
	}
	switch c := &b.chains[partition]; {
	case len(key)|len(value) < 0x80 && 2+size <= int(c.end-c.at): // both lengths are VInts of one byte
		room := b.memory.B[c.at:c.end]
		room[0], room[1] = byte(len(key)), byte(len(value))
		copy(room[2+copy(room[2:], key):], value)
		c.at += int32(2 + size)
	case size > b.large:
		return b.fail(b.spillAlone(partition, key, value))
	default:
		if err := b.addAcrossChunks(c, key, value); err != nil {
			return b.fail(err)
		}
	}
	b.buffered++
	b.overhead = (b.overhead+3)&^3 + int64(javaRecordHeader+size) // after padding to a multiple of four
	switch {
	case !b.took(size):
		return nil
	case b.holder.Asked():
		return b.fail(b.shrink())
	}
	return b.check()
}

func (b *buckets) addAcrossChunks(c *chain, key, value []byte) error {
	var space [2 * writable.MaxVIntLen]byte
	lengths := ifile.AppendLengths(space[:0], key, value)
	if len(lengths)+len(key)+len(value) > int(c.end-c.at)+(cap(b.next)-len(b.next))*b.chunk {
		b.out.counters.spilledRecords.Add(b.buffered)
		if err := b.spill(false); err != nil {
			return err
		}
	}
	b.extend(c, lengths)
	b.extend(c, key)
	b.extend(c, value)
	return nil
}

func (b *buckets) extend(c *chain, p []byte) {
	for {
		n := copy(b.memory.B[c.at:c.end], p)
		c.at += int32(n)
		p = p[n:]
		if len(p) == 0 {
			return
		}
		fresh := int32(len(b.next))
		b.next = append(b.next, 0)
		if c.end == 0 {
			c.first = fresh
		} else {
			b.next[int(c.end)/b.chunk-1] = fresh
		}
		c.at, c.end = fresh*int32(b.chunk), (fresh+1)*int32(b.chunk)
	}
}

// spill writes the chunks as a run, and empties them.
func (b *buckets) spill(last bool) error {
	if err := b.check(); err != nil {
		return err
	}
	w := b.out.spills.writer
	err := b.addRun(int64(len(b.next)*b.chunk), b.buffered == 0, last, func(partition int) (bool, error) {
		c := b.chains[partition]
		if c.end == 0 {
			return false, nil
		}
		for i := c.first; ; i = b.next[i] {
			start := int(i) * b.chunk
			if start+b.chunk == int(c.end) {
				w.AppendEncoded(b.memory.B[start:c.at])
				break
			}
			w.AppendEncoded(b.memory.B[start : start+b.chunk])
		}
		b.out.Progress.Tick()
		return true, cmp.Or(w.Err(), context.Cause(b.ctx))
	})
	b.out.counters.rawBytes.Add(b.overhead)
	clear(b.chains)
	b.next, b.buffered, b.overhead = b.next[:0], 0, 0
	return err
}

// spillAlone makes a run of one record, straight from the caller's memory.
func (b *buckets) spillAlone(partition int, key, value []byte) error {
	if err := b.check(); err != nil {
		return err
	}
	o := b.out
	o.largeRecords++
	o.counter("OUTPUT_LARGE_RECORDS").Add(1)
	o.counters.spilledRecords.Add(1)
	return b.addRun(int64(len(key)+len(value)), false, false, func(p int) (bool, error) {
		if p == partition {
			o.spills.writer.Append(key, value)
		}
		return p == partition, nil
	})
}

func (b *buckets) addRun(size int64, empty, last bool, segments segmentWriter) error {
	o := b.out
	scratch, err := o.spills.add(size, empty, last, segments)
	if scratch > 0 && !last {
		o.counters.extraSpills.Add(1)
		o.counters.spillBytesWritten.Add(scratch)
	}
	if o.finalMerge && last && o.records+o.largeRecords > 0 || !o.finalMerge && !empty {
		o.counters.fileBytes.Add(int64(len(b.chains)) * ifile.IndexEntrySize) // Java counts the index too
	}
	return err
}

func (b *buckets) Flush() error { return b.spill(true) }

func (b *buckets) Close() {
	_ = b.fail(errOutputClosed)
	b.memory.Free()
	b.holder.Close()
}
