package child

import (
	"fmt"

	"github.com/tezling/tezling/child/ipo"
	"github.com/tezling/tezling/internal/base/panics"
	"github.com/tezling/tezling/umbilical"
)

// build constructs the attempt's parts, with no side effect. It stops at the
// first obstacle, and looks at the processor first, which is the likeliest.
func (a *attempt) build() error {
	if hooks := a.settings.Trimmed("tez.task.attempt.hooks", ""); hooks != "" {
		return ipo.Unsupportedf(ipo.ReasonSetting, "tez.task.attempt.hooks names Java classes: %s", hooks)
	}
	a.processor = &processor{part: a.newPart(umbilical.Processor, 0, umbilical.Edge{Descriptor: a.spec.Processor})}
	if err := construct[ipo.NewProcessor](a.processor.part, &a.processor.Processor); err != nil {
		return err
	}
	for i, edge := range a.spec.Inputs {
		in := &input{part: a.newPart(umbilical.Input, i, edge)}
		if err := construct[ipo.NewInput](in.part, &in.Input); err != nil {
			return err
		}
		a.inputs = append(a.inputs, in)
	}
	if err := a.buildGroups(); err != nil {
		return err
	}
	for i, edge := range a.spec.Outputs {
		out := &output{part: a.newPart(umbilical.Output, i, edge)}
		if err := construct[ipo.NewOutput](out.part, &out.Output); err != nil {
			return err
		}
		a.outputs = append(a.outputs, out)
	}
	return checkAllocator(a.settings)
}

// construct finds the constructor of p's class and stores what it makes in twin.
func construct[New interface {
	~func(*ipo.Context) (T, error)
	ipo.Twin
}, T any](p *part, twin *T) error {
	constructor, err := ipo.Find[New](p.context.Catalog, p.class)
	if err != nil {
		return err
	}
	err = panics.Catch(func() (err error) {
		*twin, err = constructor(p.context)
		return err
	})
	if err != nil {
		return fmt.Errorf("%s: %w", p, err)
	}
	p.twin = *twin
	return nil
}

func (a *attempt) newPart(role umbilical.Role, index int, edge umbilical.Edge) *part {
	a.container.lastID++
	p := &part{attempt: a, id: umbilical.Part{Role: role, Edge: edge.Name}, class: edge.Class}
	p.context = &ipo.Context{
		Task:     a.task,
		Name:     edge.Name,
		Index:    index,
		Physical: edge.Physical,
		Payload:  edge.Payload,
		UniqueID: fmt.Sprintf("%s_%d", a.spec.Attempt, a.container.lastID),
		Counters: new(ipo.Counters),
		Progress: new(ipo.Progress),
		Send:     p.send,
		Fail:     p.fail,
	}
	a.parts = append(a.parts, p)
	return p
}
