package shuffle

import (
	"context"
	"fmt"

	"github.com/tezling/tezling/child/ipo"
)

// output is what the ordered and unordered outputs share. They differ in the
// collector that Start gives them.
type output struct {
	*ipo.Context
	service   Service
	edge      *edge
	rule      PartitionRule
	given     int // the partition of the record that is being written, if the rule is Given
	announcer announcer
	// Without a final merge each spill is served by itself. Pipelining also
	// announces it as soon as it is written.
	finalMerge, pipelined bool

	// These are set by Start.
	collector collector
	spills    *spills
	counters  outputCounters

	records, bytes int64
	largeRecords   int64 // which Java's unordered writer counts apart
}

// collector takes an output's records and hands them to its spills.
type collector interface {
	ipo.Writer
	// Flush hands on the last records.
	Flush() error
	// Close frees the memory. It may be called again.
	Close()
}

// outputCounters are the task counters of an output.
type outputCounters struct {
	records, bytes, rawBytes, fileBytes            *ipo.Counter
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
		spilledRecords:    get("SPILLED_RECORDS"),
		extraSpills:       get("ADDITIONAL_SPILL_COUNT"),
		spillBytesWritten: get("ADDITIONAL_SPILLS_BYTES_WRITTEN"),
		spillBytesRead:    get("ADDITIONAL_SPILLS_BYTES_READ"),
	}
}

func (s Service) newOutput(c *ipo.Context, e *edge) (o output, err error) {
	o = output{
		Context:    c,
		service:    s,
		edge:       e,
		rule:       onePartition,
		finalMerge: e.conf.Bool("tez.runtime.enable.final-merge.in.output", true),
		pipelined:  e.conf.Bool("tez.runtime.pipelined-shuffle.enabled", false),
	}
	o.announcer, err = newAnnouncer(c, e)
	return o, err
}

// choosePartitioner replaces the rule with the one that the edge names.
func (o *output) choosePartitioner() error {
	class, ok := o.edge.conf.Lookup("tez.runtime.partitioner.class")
	if !ok {
		return ipo.Unsupportedf(ipo.ReasonPartitioner, "the edge does not set tez.runtime.partitioner.class")
	}
	described := Partitioning{
		Partitions: o.Physical, Key: o.edge.key, Conf: o.edge.conf,
		Catalog: o.Catalog, Objects: o.Objects, Account: o.edge.account, WorkDir: o.WorkDir,
	}
	rule, err := described.rule(class)
	switch {
	case err != nil:
		return err
	case o.Physical == 0: // any record is an error, but not a division by zero
	case rule.Given:
		// A rule that is not by key is asked within Write.
		o.rule = PartitionRule{Given: true, Of: func(_, _ []byte) int { return o.given }}
	default:
		o.rule = o.edge.bare.rule(rule)
	}
	return nil
}

func (o *output) Inspect(ctx context.Context, preview ipo.Preview) error {
	// Java fails only at the first record, and there may be none.
	if writes := preview.Outputs[o.Name]; writes != (ipo.Schema{}) && writes != o.edge.schema() {
		return ipo.Unsupportedf(ipo.ReasonRecordType, "the edge carries records of %v, but the processor writes %v", o.edge.schema(), writes)
	}
	if o.rule.Load == nil {
		return nil
	}
	return o.rule.Load(ctx)
}

func (o *output) start(ctx context.Context, grant int64, join joiner) (err error) {
	if o.announcer.port, err = o.service.Port(o.edge.serviceID); err != nil {
		return err
	}
	o.counters = newOutputCounters(o.Counters)
	o.spills, err = newSpills(ctx, o, grant, join)
	return err
}

func (o *output) count(records, bytes int64) {
	o.records += records
	o.bytes += bytes
	o.counters.records.Add(records)
	o.counters.bytes.Add(bytes)
	o.Progress.SetSize(o.bytes, o.records)
	o.Progress.Tick()
}

func (o *output) Open(_ context.Context, schema ipo.Schema) (ipo.Writer, error) {
	if want := o.edge.schema(); schema != want {
		return nil, fmt.Errorf("the edge to %s carries keys of %s and values of %s, but the processor writes %s and %s",
			o.Name, want.Key, want.Value, schema.Key, schema.Value)
	}
	if o.edge.bare == (framing{}) && !o.rule.Given {
		return o.collector, nil
	}
	return framedOutput{o.edge.bare.writer(o.collector), o}, nil
}

// finish closes an output that was started.
func (o *output) finish(ctx context.Context) ([]ipo.Event, error) {
	defer o.free()
	if err := o.collector.Flush(); err != nil {
		return nil, err
	}
	o.collector.Close() // the merge takes over its memory
	events, err := o.spills.finish(ctx)
	if err != nil {
		return nil, err
	}
	// The sizes must reach the AM before the last event does.
	last := len(events) - 1
	return append(events[:last:last], o.announcer.sizes(o.bytes, o.records+o.largeRecords, o.spills.partitionSizes), events[last]), nil
}

func (o *output) Abort() {
	o.free()
	if o.spills != nil {
		o.spills.removeServed()
	}
}

func (o *output) free() {
	if o.collector != nil {
		o.collector.Close()
	}
	if o.spills != nil {
		o.spills.free()
	}
}

func (o *output) counter(name string) *ipo.Counter { return o.Counters.Get(ipo.TaskCounters, name) }
