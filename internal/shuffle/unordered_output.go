package shuffle

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"

	"github.com/tezling/tezling/child/ipo"
	"github.com/tezling/tezling/internal/shuffle/ifile"
)

// checkInterval is the work, in bytes or so, after which a loop over records
// updates its counters and looks for cancellation. A record adds recordCost.
const checkInterval, recordCost = 256 << 10, 16

var errOutputClosed = errors.New("the unordered output is closed")

// unorderedOutput is the twin of UnorderedPartitionedKVOutput and UnorderedKVOutput.
type unorderedOutput struct {
	output
	partitioned bool
	request     ipo.MemoryRequest
	eventLimit  int // the largest segment that travels in its event
}

// UnorderedPartitionedOutput constructs the twin of UnorderedPartitionedKVOutput,
// which divides its records among partitions and does not sort them.
func (s Service) UnorderedPartitionedOutput(c *ipo.Context) (ipo.Output, error) {
	return s.unorderedOutput(c, true)
}

// UnorderedOutput constructs the twin of UnorderedKVOutput, which has one
// partition, for broadcast and one-to-one edges.
func (s Service) UnorderedOutput(c *ipo.Context) (ipo.Output, error) {
	return s.unorderedOutput(c, false)
}

func (s Service) unorderedOutput(c *ipo.Context, partitioned bool) (ipo.Output, error) {
	e, err := resolveEdge(c)
	if err != nil {
		return nil, err
	}
	o := &unorderedOutput{partitioned: partitioned}
	if o.output, err = s.newOutput(c, e); err != nil {
		return nil, err
	}
	if partitioned || o.pipelined {
		const setting = "tez.runtime.unordered.output.buffer.size-mb"
		o.request.Bytes = int64(e.conf.Int(setting, 100)) << 20
		if o.request.Bytes <= 0 {
			return nil, fmt.Errorf("%s is %d; set it to 1 or more", setting, o.request.Bytes>>20)
		}
	}
	o.pipelined = o.pipelined && !o.finalMerge
	o.announcer.listEmpty = true // whatever the setting
	if partitioned {
		o.request.Use = ipo.PartitionedOutput
		if err := o.choosePartitioner(); err != nil {
			return nil, err
		}
	} else {
		o.announcer.partitions = 1
	}
	// A consumer on Tez 0.9 would look for a file.
	if s.DataInEvents && e.conf.Bool("tez.runtime.transfer.data-via-events.enabled", true) {
		o.eventLimit = e.conf.Int("tez.runtime.transfer.data-via-events.max-size", 512)
	}
	if err := e.conf.Err(); err != nil {
		return nil, err
	}
	return o, nil
}

func (o *unorderedOutput) Init(context.Context) (ipo.MemoryRequest, error) { return o.request, nil }

func (o *unorderedOutput) Start(ctx context.Context, grant int64) error {
	if err := o.start(ctx, grant, o.join); err != nil {
		return err
	}
	o.counter("OUTPUT_LARGE_RECORDS")
	o.counter("DATA_BYTES_VIA_EVENT")
	if o.announcer.partitions == 1 {
		o.announcer.records = &o.records
		if !o.pipelined {
			o.collector = newStream(ctx, o)
			return nil
		}
	}
	b, err := newBuckets(ctx, o, grant)
	if err == nil {
		o.collector = b
	}
	return err
}

// join puts segments one after another. Their records have no repeats.
func (o *unorderedOutput) join(ctx context.Context, w *ifile.Writer, segments []*ifile.Reader) error {
	for _, r := range segments {
		for b := r.Encoded(); b != nil; b = r.Encoded() {
			w.AppendEncoded(b)
			o.Progress.Tick()
			if err := cmp.Or(w.Err(), context.Cause(ctx)); err != nil {
				return err
			}
		}
		if err := r.Err(); err != nil {
			return err
		}
	}
	return nil
}

func (o *unorderedOutput) Close(ctx context.Context) ([]ipo.Event, error) {
	switch {
	case o.collector != nil:
		return o.finish(ctx)
	case o.partitioned:
		return []ipo.Event{o.announcer.movement(o.announcer.nothing())}, nil
	}
	payload := o.announcer.nothing()
	payload.RunDuration = new(int32(0))
	return []ipo.Event{ipo.DataMovement{Payload: marshalPayload(payload)}}, nil
}

// tally counts the records that a collector takes, and holds its first error.
type tally struct {
	out            *unorderedOutput
	ctx            context.Context
	records, bytes int64 // that the output has not been told of
	err            error
}

// took counts a record, and reports whether it is time to call check.
func (t *tally) took(size int) bool {
	t.records++
	t.bytes += int64(size)
	return t.bytes+t.records*recordCost >= checkInterval
}

func (t *tally) check() error {
	t.out.count(t.records, t.bytes)
	t.records, t.bytes = 0, 0
	return t.fail(cmp.Or(t.out.spills.writer.Err(), context.Cause(t.ctx)))
}

func (t *tally) fail(err error) error {
	if t.err == nil {
		t.err = err
	}
	return t.err
}

// refuses reports whether a record cannot be taken; err then says why.
func (t *tally) refuses(size int) bool {
	if size > math.MaxInt32 {
		_ = t.fail(ifile.CheckSize(int64(size)))
	}
	return t.err != nil
}
