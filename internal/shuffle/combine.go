package shuffle

import (
	"cmp"
	"context"
	"fmt"

	"github.com/tezling/tezling/child/ipo"
	"github.com/tezling/tezling/internal/base/conf"
	"github.com/tezling/tezling/internal/shuffle/ifile"
	"github.com/tezling/tezling/internal/shuffle/merge"
)

// combineCounters is the group of COMBINE_INPUT_RECORDS and COMBINE_OUTPUT_RECORDS.
// MRCombiner counts in Hadoop's group, and leaves Tez's counters of those names at zero.
const combineCounters = "org.apache.hadoop.mapreduce.TaskCounter"

// Combiner is the twin of a class in tez.runtime.combiner.class. It prepares
// the function for one ordered input or output, with no side effect. A nil
// function lets records pass unchanged.
type Combiner func(Combining) (Combine, error)

// Kind names the role of a Combiner in the catalog.
func (Combiner) Kind() string { return "combiner" }

// Combining describes the input or output that a [Combiner] is asked about.
type Combining struct {
	*ipo.Context
	Conf   *conf.Conf
	Schema ipo.Schema // of what is read, and of what must be written
	// Grouping is by the edge's comparator, as a combiner of the new MapReduce API has it.
	Grouping Grouping
}

// Combine condenses one partition of a spill or a merge, which has records, and
// must keep their order. Calls for one input or output never overlap. The reader
// and the writer may each be used by a goroutine of its own.
type Combine func(ctx context.Context, in ipo.GroupReader, out ipo.Writer) error

// combiner runs an edge's Combine on records as they are stored.
type combiner struct {
	combine Combine
	edge    *edge
	part    *ipo.Context
}

// newCombiner returns nil if the edge has nothing to combine with.
func newCombiner(c *ipo.Context, e *edge) (*combiner, error) {
	class, ok := e.conf.Lookup("tez.runtime.combiner.class")
	if !ok {
		return nil, nil
	}
	twin, err := ipo.Find[Combiner](c.Catalog, class)
	if err != nil {
		return nil, err
	}
	combine, err := twin(Combining{Context: c, Conf: e.conf, Schema: e.schema(), Grouping: Grouping{e.order.Coarse}})
	if combine == nil || err != nil {
		return nil, err
	}
	return &combiner{combine: combine, edge: e, part: c}, nil
}

// countedGroups is a reader that knows how much it has returned.
type countedGroups interface {
	ipo.GroupReader
	Counts() (keys, values int64)
}

// run appends the combined groups to w's segment, and returns how many records that made.
func (c *combiner) run(ctx context.Context, groups countedGroups, w *ifile.Writer) (int64, error) {
	out := &segmentAppender{to: w}
	err := c.combine(ctx, c.edge.bare.groups(groups), c.edge.bare.writer(out))
	_, values := groups.Counts()
	c.part.Counters.Get(combineCounters, "COMBINE_INPUT_RECORDS").Add(values)
	c.part.Counters.Get(combineCounters, "COMBINE_OUTPUT_RECORDS").Add(out.records)
	if err != nil {
		err = fmt.Errorf("combining: %w", err)
	}
	// A fault on either side explains whatever the combiner made of it.
	return out.records, cmp.Or(groups.Err(), w.Err(), err)
}

// merge is [merge.Write] through the combiner.
func (c *combiner) merge(ctx context.Context, w *ifile.Writer, segments []*ifile.Reader) (int64, error) {
	ctx, cancel := context.WithCancel(ctx) // lets go of the reader
	defer cancel()
	groups := merge.NewGroups(ctx, c.edge.schema(), c.edge.order, segments, func(bool) { c.part.Progress.Tick() })
	records, err := c.run(ctx, groups, w)
	// Checksums come last, and the combiner need not have read that far.
	for more := err == nil; more; {
		_, more = groups.NextKey()
	}
	return records, cmp.Or(err, groups.Err())
}

type segmentAppender struct {
	to      *ifile.Writer
	records int64
}

func (a *segmentAppender) Write(key, value []byte) error {
	a.to.Append(key, value)
	a.records++
	return a.to.Err()
}
