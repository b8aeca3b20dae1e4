package mapred

import (
	"context"

	"github.com/tezling/tezling/child/ipo"
)

// ReduceProcessor constructs the twin of Tez's ReduceProcessor.
func ReduceProcessor(c *ipo.Context) (ipo.Processor, error) {
	t, err := newTask(c, Reducing)
	if err != nil {
		return nil, err
	}
	class := t.Conf.Trimmed("mapred.reducer.class", "org.apache.hadoop.mapred.lib.IdentityReducer")
	if t.API == NewAPI {
		class = t.Conf.Trimmed("mapreduce.job.reduce.class", "org.apache.hadoop.mapreduce.Reducer")
	}
	reducer, err := t.findReducer(class)
	if err != nil {
		return nil, err
	}
	p := &reduceProcessor{processor: processor[ipo.GroupReader]{Task: t}}
	p.prepare = func(in ipo.Schema) (Reduce, error) {
		if err := p.findGrouping(in); err != nil {
			return Reduce{}, err
		}
		return reducer.New(t, in)
	}
	return p, nil
}

func (t *Task) findReducer(class string) (Reducer, error) {
	reducer, err := ipo.Find[Reducer](t.Catalog, class)
	if err == nil && reducer.API != t.API {
		err = ipo.Unsupportedf("REDUCER", "the reducer %s belongs to the other MapReduce API", class)
	}
	return reducer, err
}

type reduceProcessor struct {
	processor[ipo.GroupReader]
}

func (p *reduceProcessor) findGrouping(ipo.Schema) error {
	if class := p.Conf.Trimmed("tez.runtime.key.secondary.comparator.class", ""); class != "" && p.API == NewAPI {
		return ipo.Unsupportedf("COMPARATOR", "the grouping comparator %s has no Go twin", class)
	}
	return nil
}

func (p *reduceProcessor) Run(ctx context.Context, edges *ipo.Edges) error {
	in, err := edges.Inputs[0].Groups()
	if err != nil {
		return err
	}
	if p.API == NewAPI {
		return p.work(ctx, edges, in)
	}
	// Java's old API counts what the input has counted already.
	counted := &countedGroups{GroupReader: in}
	defer func() {
		p.Counters.Get(ipo.TaskCounters, "REDUCE_INPUT_GROUPS").Add(counted.keys)
		p.Counters.Get(ipo.TaskCounters, "REDUCE_INPUT_RECORDS").Add(counted.values)
	}()
	return p.work(ctx, edges, counted)
}

type countedGroups struct {
	ipo.GroupReader
	keys, values int64
}

func (g *countedGroups) NextKey() ([]byte, bool) {
	key, ok := g.GroupReader.NextKey()
	if ok {
		g.keys++
	}
	return key, ok
}

func (g *countedGroups) NextValue() ([]byte, bool) {
	value, ok := g.GroupReader.NextValue()
	if ok {
		g.values++
	}
	return value, ok
}
