package mapred

import (
	"context"
	"errors"
	"sync"

	"github.com/tezling/tezling/child/ipo"
	"github.com/tezling/tezling/internal/shuffle"
)

// Combiner is the twin of MRCombiner, which runs one of the job's reducers over
// each spill and merge.
var Combiner shuffle.Combiner = func(c shuffle.Combining) (shuffle.Combine, error) {
	t, err := newTask(c.Context, Combining)
	if err != nil {
		return nil, err
	}
	step, err := t.prepareCombiner(c.Schema)
	if obstacle, ok := errors.AsType[*ipo.Unsupported](err); ok {
		return nil, ipo.Unsupportedf(ipo.ReasonCombiner, "as a combiner, %s", obstacle.Reason)
	} else if err != nil {
		return nil, err
	}
	localize := sync.OnceValue(func() error {
		if !t.Classic {
			return nil
		}
		return t.localize(t.VertexName == "initialmap") // YARNRunner's name for the maps
	})
	return func(ctx context.Context, in ipo.GroupReader, out ipo.Writer) error {
		if err := localize(); err != nil {
			return err
		}
		if t.API == NewAPI {
			in = c.Grouping.Apply(in)
		}
		return step.Run(ctx, in, out)
	}, nil
}

func (t *Task) prepareCombiner(schema ipo.Schema) (Reduce, error) {
	class := t.Conf.Trimmed("mapred.combiner.class", "")
	if t.API == NewAPI {
		class = t.Conf.Trimmed("mapreduce.job.combine.class", "")
	}
	reducer, err := t.findReducer(class)
	if err != nil {
		return Reduce{}, err
	}
	step, err := reducer.New(t, schema)
	if err != nil {
		return Reduce{}, err
	}
	if step.Writes != schema {
		return Reduce{}, ipo.Unsupportedf(ipo.ReasonCombiner, "%s writes records of %v to an edge of %v", class, step.Writes, schema)
	}
	return step, t.Conf.Err()
}
