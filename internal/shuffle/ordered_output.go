package shuffle

import (
	"context"
	"fmt"
	"strings"

	"github.com/tezling/tezling/child/ipo"
	"github.com/tezling/tezling/internal/base/writable"
	"github.com/tezling/tezling/internal/shuffle/ifile"
	"github.com/tezling/tezling/internal/shuffle/merge"
	"github.com/tezling/tezling/internal/shuffle/sorter"
)

// orderedOutput is the twin of OrderedPartitionedKVOutput.
type orderedOutput struct {
	output
	request int64
	// combineFrom is the number of spills from which the final merge combines.
	combineFrom int
}

// OrderedOutput constructs the twin of OrderedPartitionedKVOutput, which sorts
// its records by partition and key.
func (s Service) OrderedOutput(c *ipo.Context) (ipo.Output, error) {
	e, err := resolveOrderedEdge(c)
	if err != nil {
		return nil, err
	}
	settings := e.conf
	o := &orderedOutput{
		request:     int64(settings.Int("tez.runtime.io.sort.mb", 100)) << 20,
		combineFrom: settings.Int("tez.runtime.combine.min.spills", 3),
	}
	if o.output, err = s.newOutput(c, e); err != nil {
		return nil, err
	}
	o.finalMerge = o.finalMerge && !o.pipelined
	if err := o.choosePartitioner(); err != nil {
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

func (o *orderedOutput) Start(ctx context.Context, grant int64) error {
	if err := o.start(ctx, grant, o.join); err != nil {
		return err
	}
	s, err := sorter.New(ctx, sorter.Config{
		Order:      o.edge.order,
		Partitions: o.Physical,
		Partition:  o.rule.Of,
		ByKey:      o.rule.ByKey && o.edge.key.Class != writable.HiveKey.Class, // Hive has grouped what was worth it
		Memory:     grant,
		Account:    o.edge.account,
		Parallel:   o.Threads > 1,
		Spill:      o.spill,
		Count:      o.count,
		Tick:       o.Progress.Tick,
	})
	if err == nil {
		o.collector = s
	}
	return err
}

func (o *orderedOutput) spill(ctx context.Context, run *sorter.Run) error {
	first := o.spills.runs == 0
	spilled := run.Records
	segments := func(partition int) (bool, error) { return run.WritePartition(ctx, partition, o.spills.writer) }
	if combiner := o.edge.combiner; combiner != nil && !run.Oversized() {
		spilled = 0
		segments = func(partition int) (bool, error) {
			groups, err := run.Groups(ctx, partition, o.edge.schema())
			if groups == nil {
				return false, err
			}
			records, err := combiner.run(ctx, groups, o.spills.writer)
			spilled += records
			return records > 0, err
		}
	}
	scratch, err := o.spills.add(run.Bytes, run.Records == 0, run.Last, segments)
	if scratch > 0 && !first { // Tez takes the first spill for the output itself
		o.counters.extraSpills.Add(1)
		o.counters.spillBytesWritten.Add(scratch)
	}
	o.counters.spilledRecords.Add(spilled)
	return err
}

func (o *orderedOutput) join(ctx context.Context, w *ifile.Writer, segments []*ifile.Reader) (err error) {
	var records int64
	if combiner := o.edge.combiner; combiner != nil && o.spills.inLastMerge && o.spills.runs >= o.combineFrom {
		records, err = combiner.merge(ctx, w, segments)
	} else {
		records, err = merge.Write(ctx, w, o.edge.order, segments, o.Progress)
	}
	o.counters.spilledRecords.Add(records)
	return err
}

func (o *orderedOutput) Close(ctx context.Context) ([]ipo.Event, error) {
	if o.collector == nil {
		return []ipo.Event{o.announcer.noSizes(), o.announcer.movement(o.announcer.nothing())}, nil
	}
	events, err := o.finish(ctx)
	o.counters.rawBytes.Add(o.spills.rawBytes)
	o.counter("SHUFFLE_CHUNK_COUNT").Set(int64(len(o.spills.served)))
	return events, err
}
