package shuffle

import (
	"context"

	"github.com/tezling/tezling/child/ipo"
	"github.com/tezling/tezling/internal/base/writable"
	"github.com/tezling/tezling/internal/shuffle/disk"
	"github.com/tezling/tezling/internal/shuffle/fetch"
	"github.com/tezling/tezling/internal/shuffle/ifile"
)

// inputPairs is the unordered input's reader.
type inputPairs struct {
	in      *unorderedInput
	ctx     context.Context
	reader  *ifile.Reader
	segment *fetch.Segment
	file    *disk.File

	key     []byte // of the last record, in the reader's window or in keyCopy
	keyCopy []byte
	repeats []byte // further values of key, each of width bytes with its length
	width   int

	keyFramer, valueFramer framer

	counter        *ipo.Counter
	records, bytes int64 // bytes are those of the finished segments
	work           int
	ended          bool
	err            error
}

func newInputPairs(ctx context.Context, in *unorderedInput) *inputPairs {
	return &inputPairs{
		in: in, ctx: ctx, reader: ifile.NewReader(in.account, in.edge.codec), counter: in.counter("INPUT_RECORDS_PROCESSED"),
		keyFramer: framer{bare: in.edge.bare.key}, valueFramer: framer{bare: in.edge.bare.value},
	}
}

func (p *inputPairs) Schema() ipo.Schema { return p.in.edge.schema() }

func (p *inputPairs) Err() error { return p.err }

func (p *inputPairs) Next() (key, value []byte, ok bool) {
	if p.work >= checkInterval {
		p.work = 0
		p.report()
		if p.ctx.Err() != nil && !p.ended {
			p.end(context.Cause(p.ctx))
		}
	}
	r := p.reader
	if len(p.repeats) == 0 && !r.MayRepeat() && r.Next() {
		p.key, value = r.Key, r.Value
	} else if value, ok = p.nextSlow(); !ok {
		return nil, nil, false
	}
	p.records++
	p.work += recordCost + len(p.key) + len(value)
	return p.keyFramer.frame(p.key), p.valueFramer.frame(value), true
}

// nextSlow handles the end of a segment, and the repeated keys that an ordered
// output writes.
func (p *inputPairs) nextSlow() (value []byte, ok bool) {
	for r := p.reader; !p.ended; p.nextSegment() {
		if len(p.repeats) == 0 && p.segment != nil && r.Err() == nil {
			p.keyCopy = append(p.keyCopy[:0], p.key...) // the window may move
			p.key = p.keyCopy
			p.repeats, p.width = r.Repeats()
		}
		if len(p.repeats) > 0 {
			value, p.repeats = p.repeats[writable.VIntLen(p.repeats[0]):p.width], p.repeats[p.width:]
			return value, true
		}
		if r.Next() {
			p.key = r.Key
			return r.Value, true
		}
	}
	return nil, false
}

func (p *inputPairs) nextSegment() {
	if err := p.reader.Err(); err != nil {
		p.end(p.in.fetcher.Blame(p.segment, err))
		return
	}
	p.release()
	p.report()
	var err error
	p.segment, err = p.in.await(p.ctx)
	if p.segment != nil {
		p.file, err = p.in.openSegment(p.reader, p.segment)
	}
	if p.segment == nil || err != nil {
		p.end(err)
	}
}

// release frees the segment that was being read.
func (p *inputPairs) release() {
	if p.file != nil {
		_ = p.file.Close() // it was only read
	}
	if p.segment != nil {
		p.bytes += p.segment.Extent.Raw
		p.in.Discard(p.segment)
	}
	p.segment, p.file, p.key, p.repeats = nil, nil, nil, nil
}

func (p *inputPairs) report() {
	read := p.bytes
	if p.segment != nil {
		read += p.segment.Extent.Raw - p.reader.Left()
	}
	_, counted := p.in.part.Progress.Size()
	p.counter.Add(p.records - counted)
	p.in.report(p.records, read)
}

func (p *inputPairs) end(err error) {
	p.ended, p.err = true, err
	p.reader.Free()
	p.release()
	p.report()
}

func (p *inputPairs) close() {
	if !p.ended {
		p.end(nil)
	}
}
