package mapred

import (
	"context"
	"strconv"

	"github.com/tezling/tezling/child/ipo"
	"github.com/tezling/tezling/internal/mrio"
)

// MapProcessor constructs the twin of Tez's MapProcessor.
func MapProcessor(c *ipo.Context) (ipo.Processor, error) {
	t, err := newTask(c, Mapping)
	if err != nil {
		return nil, err
	}
	runner := RunMapper
	if class := t.Conf.Trimmed("mapred.map.runner.class", ""); class != "" && t.API == OldAPI {
		runner, err = ipo.Find[MapRunner](c.Catalog, class)
	} else {
		_, err = t.findMapper() // at once, as it says more than the obstacles of other parts
	}
	if err != nil {
		return nil, err
	}
	prepare := func(in ipo.Schema) (Map, error) { return runner(t, in) }
	return &mapProcessor{processor[ipo.Reader]{Task: t, prepare: prepare}}, nil
}

type mapProcessor struct{ processor[ipo.Reader] }

func (p *mapProcessor) Run(ctx context.Context, edges *ipo.Edges) error {
	in, err := edges.Inputs[0].Pairs()
	if err != nil {
		return err
	}
	if split, ok := in.(mrio.SplitRecords); ok {
		p.Split = split.DescribeSplit()
		if path, start, length, ok := split.FileSplit(); ok {
			p.Conf.Set("mapreduce.map.input.file", path)
			p.Conf.Set("mapreduce.map.input.start", strconv.FormatInt(start, 10))
			p.Conf.Set("mapreduce.map.input.length", strconv.FormatInt(length, 10))
		}
	}
	// Java's old API reads past MRInput, whose count of records stays at zero.
	if counted, ok := in.(mrio.CountedRecords); ok && p.API == OldAPI {
		counted.StopCounting()
	}
	return p.work(ctx, edges, in)
}
