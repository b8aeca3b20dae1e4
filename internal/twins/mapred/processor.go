package mapred

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/tezling/tezling/child/ipo"
)

// processor is what the map and the reduce processor share: one input, one step
// and one output. Java calls it MRTask.
type processor[R ipo.Records] struct {
	*Task
	// prepare makes the step. It waits for the inspection, which shows the schema.
	prepare func(in ipo.Schema) (Step[R], error)
	step    Step[R]
	reads   ipo.Schema
}

// Inspect implements [ipo.Inspector].
func (p *processor[R]) Inspect(_ context.Context, preview ipo.Preview) (err error) {
	inputs, outputs := slices.Collect(maps.Values(preview.Inputs)), slices.Collect(maps.Keys(preview.Outputs))
	if len(inputs) != 1 || len(outputs) != 1 {
		return ipo.Unsupportedf(ipo.ReasonProcessor, "a MapReduce task needs one input of known classes and one output, but has %d and %d", len(inputs), len(outputs))
	}
	p.reads = inputs[0]
	if p.step, err = p.prepare(p.reads); err != nil {
		return err
	}
	preview.Outputs[outputs[0]] = p.step.Writes
	return p.Conf.Err()
}

// work runs the step over an input, and commits.
func (p *processor[R]) work(ctx context.Context, edges *ipo.Edges, in R) error {
	if len(edges.Inputs) != 1 {
		return fmt.Errorf("a MapReduce task takes one input, but has %d", len(edges.Inputs))
	}
	if got := in.Schema(); got != p.reads {
		return fmt.Errorf("the input had records of %v when the task began, and now has %v", p.reads, got)
	}
	p.warnOfIgnoredSettings()
	out, err := edges.Outputs[0].Open(p.step.Writes)
	if err != nil {
		return err
	}
	if err := p.localize(p.Role == Mapping); err != nil {
		return err
	}
	if p.fromOwnClient() {
		if err := p.finishSubmission(edges.Inputs[0]); err != nil {
			return err
		}
	}
	if err := p.setOutputDir(out); err != nil {
		return err
	}
	if err := p.step.Run(ctx, in, out); err != nil {
		return err
	}
	if err := in.Err(); err != nil {
		return err
	}
	p.Progress.SetFraction(1)
	return edges.Commit(ctx)
}
