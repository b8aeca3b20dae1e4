package mapred

import (
	"context"

	"github.com/tezling/tezling/child/ipo"
	"github.com/tezling/tezling/internal/shuffle"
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
		err = ipo.Unsupportedf(ipo.ReasonReducer, "the reducer %s belongs to the other MapReduce API", class)
	}
	return reducer, err
}

type reduceProcessor struct {
	processor[ipo.GroupReader]
	grouping shuffle.Grouping
}

// findGrouping serves the new API, whose reducer takes raw records from the
// input, and reads and groups them by the processor's own settings.
func (p *reduceProcessor) findGrouping(in ipo.Schema) (err error) {
	if p.API == OldAPI {
		return nil
	}
	own := ipo.Schema{Key: p.Conf.Trimmed("tez.runtime.key.class", ""), Value: p.Conf.Trimmed("tez.runtime.value.class", "")}
	if own != in {
		return ipo.Unsupportedf(ipo.ReasonRecordType, "the edge has records of %v, which the reducer would read as %v", in, own)
	}
	p.grouping, err = shuffle.ReducerGrouping(p.Catalog, p.Conf, in.Key)
	return err
}

func (p *reduceProcessor) Run(ctx context.Context, edges *ipo.Edges) error {
	in, err := edges.Inputs[0].Groups()
	if err != nil {
		return err
	}
	if p.API == NewAPI {
		return p.reduceGroups(ctx, edges, in)
	}
	// Java's old API counts what the input has counted already.
	counted := &countedGroups{GroupReader: in}
	defer func() {
		p.Counters.Get(ipo.TaskCounters, "REDUCE_INPUT_GROUPS").Add(counted.keys)
		p.Counters.Get(ipo.TaskCounters, "REDUCE_INPUT_RECORDS").Add(counted.values)
	}()
	return p.work(ctx, edges, counted)
}

func (p *reduceProcessor) reduceGroups(ctx context.Context, edges *ipo.Edges, keys ipo.GroupReader) error {
	if _, joins := p.grouping.Apply(keys).(shuffle.VaryingKeys); !joins {
		return p.work(ctx, edges, keys)
	}
	// The input counts keys, but Java counts the groups that they form.
	distinct := &countedGroups{GroupReader: keys}
	joined := p.grouping.Apply(distinct).(shuffle.VaryingKeys)
	groups := &countedGroups{GroupReader: joined}
	defer func() { p.Counters.Get(ipo.TaskCounters, "REDUCE_INPUT_GROUPS").Add(groups.keys - distinct.keys) }()
	return p.work(ctx, edges, varyingGroups{groups, joined.Key})
}

type varyingGroups struct {
	*countedGroups
	key func() []byte
}

// Key implements [shuffle.VaryingKeys].
func (g varyingGroups) Key() []byte { return g.key() }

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
