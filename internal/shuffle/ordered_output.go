package shuffle

import (
	"context"
	"fmt"
	"strings"

	"github.com/tezling/tezling/child/ipo"
	"github.com/tezling/tezling/internal/shuffle/sorter"
)

// orderedOutput is the twin of OrderedPartitionedKVOutput.
type orderedOutput struct {
	*ipo.Context
	service   Service
	edge      *edge
	rule      PartitionRule
	announcer announcer
	request   int64
	// Without a final merge each spill is served by itself. Pipelining also
	// announces it as soon as it is written.
	finalMerge, pipelined bool

	// These are set by Start.
	sorter   *sorter.Sorter
	spills   *spills
	counters outputCounters

	records, bytes int64
}

// outputCounters are the task counters of an output.
type outputCounters struct {
	records, bytes, rawBytes, fileBytes, chunks    *ipo.Counter
	spilledRecords, extraSpills, spillBytesWritten *ipo.Counter
	spillBytesRead                                 *ipo.Counter
}

func newOutputCounters(all *ipo.Counters) outputCounters {
	get := func(name string) *ipo.Counter { return all.Get(ipo.TaskCounters, name) }
	return outputCounters{
		records:           get("OUTPUT_RECORDS"),
		bytes:             get("OUTPUT_BYTES"),
		rawBytes:          get("OUTPUT_BYTES_WITH_OVERHEAD"),
		fileBytes:         get("OUTPUT_BYTES_PHYSICAL"),
		chunks:            get("SHUFFLE_CHUNK_COUNT"),
		spilledRecords:    get("SPILLED_RECORDS"),
		extraSpills:       get("ADDITIONAL_SPILL_COUNT"),
		spillBytesWritten: get("ADDITIONAL_SPILLS_BYTES_WRITTEN"),
		spillBytesRead:    get("ADDITIONAL_SPILLS_BYTES_READ"),
	}
}

// OrderedOutput constructs the twin of OrderedPartitionedKVOutput, which sorts
// its records by partition and key.
func (s Service) OrderedOutput(c *ipo.Context) (ipo.Output, error) {
	e, err := resolveEdge(c)
	if err != nil {
		return nil, err
	}
	settings := e.conf
	o := &orderedOutput{
		Context:   c,
		service:   s,
		edge:      e,
		request:   int64(settings.Int("tez.runtime.io.sort.mb", 100)) << 20,
		pipelined: settings.Bool("tez.runtime.pipelined-shuffle.enabled", false),
	}
	o.finalMerge = !o.pipelined && settings.Bool("tez.runtime.enable.final-merge.in.output", true)

	partitioner, ok := settings.Lookup("tez.runtime.partitioner.class")
	if !ok {
		return nil, ipo.Unsupportedf("PARTITIONER", "the edge does not set tez.runtime.partitioner.class")
	}
	if o.rule, err = (Partitioning{Partitions: c.Physical, Key: e.key, Conf: settings, Catalog: c.Catalog}).rule(partitioner); err != nil {
		return nil, err
	}
	if o.announcer, err = newAnnouncer(c, e); err != nil {
		return nil, err
	}
	// Java's two sorters give the same result, but it refuses any other.
	class := settings.Get("tez.runtime.sorter.class", "PIPELINED")
	if !strings.EqualFold(class, "PIPELINED") && (o.pipelined || !strings.EqualFold(class, "LEGACY")) {
		return nil, fmt.Errorf("tez.runtime.sorter.class is %q; set it to PIPELINED, or to LEGACY without pipelined shuffle", class)
	}
	if err := settings.Err(); err != nil {
		return nil, err
	}
	return o, nil
}

func (o *orderedOutput) Init(context.Context) (ipo.MemoryRequest, error) {
	if o.request <= 0 {
		return ipo.MemoryRequest{}, fmt.Errorf("tez.runtime.io.sort.mb is %d; set it to 1 or more", o.request>>20)
	}
	// A request beyond the task's memory is scaled down like any other.
	return ipo.MemoryRequest{Bytes: o.request, Use: ipo.SortedOutput}, nil
}

func (o *orderedOutput) Start(ctx context.Context, grant int64) (err error) {
	if o.announcer.port, err = o.service.Port(o.edge.serviceID); err != nil {
		return err
	}
	o.counters = newOutputCounters(o.Counters)
	if o.spills, err = newSpills(ctx, o, grant); err != nil {
		return err
	}
	partition := o.rule.Of
	if o.Physical == 0 {
		partition = onePartition.Of // any record is an error, but not a division by zero
	}
	o.sorter, err = sorter.New(ctx, sorter.Config{
		Order:      o.edge.order,
		Partitions: o.Physical,
		Partition:  partition,
		ByKey:      o.rule.ByKey,
		Memory:     grant,
		Parallel:   o.Threads > 1,
		Spill:      o.spills.add,
		Count:      o.count,
		Tick:       o.Progress.Tick,
	})
	return err
}

func (o *orderedOutput) count(records, bytes int64) {
	o.records += records
	o.bytes += bytes
	o.counters.records.Add(records)
	o.counters.bytes.Add(bytes)
	o.Progress.SetSize(o.bytes, o.records)
	o.Progress.Tick()
}

func (o *orderedOutput) Open(_ context.Context, schema ipo.Schema) (ipo.Writer, error) {
	if want := o.edge.schema(); schema != want {
		return nil, fmt.Errorf("the edge to %s carries keys of %s and values of %s, but the processor writes %s and %s",
			o.Name, want.Key, want.Value, schema.Key, schema.Value)
	}
	return o.sorter, nil
}

func (o *orderedOutput) Close(ctx context.Context) ([]ipo.Event, error) {
	if o.sorter == nil {
		return o.announcer.neverStarted(), nil
	}
	defer o.free()
	if err := o.sorter.Flush(); err != nil {
		return nil, err
	}
	o.sorter.Close() // the merge takes over its memory
	events, err := o.spills.finish(ctx)
	if err != nil {
		return nil, err
	}
	// The sizes must reach the AM before the last event does.
	last := len(events) - 1
	return append(events[:last:last], o.announcer.sizes(o.bytes, o.records, o.spills.partitionSizes), events[last]), nil
}

func (o *orderedOutput) Abort() {
	o.free()
	if o.spills != nil {
		o.spills.removeServed()
	}
}

func (o *orderedOutput) free() {
	if o.sorter != nil {
		o.sorter.Close()
	}
	if o.spills != nil {
		o.spills.free()
	}
}
