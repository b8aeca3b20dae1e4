package local

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/tezling/tezling/internal/submit/plan"
)

// conditional does the work of the AM's plugin for one group.
type conditional struct {
	*plan.Conditional
	job      *job
	control  *vertex
	measured chan struct{} // holds a token when the statistics may have changed
	choice   *plan.Choice  // fixed once the control vertex is done
}

// addConditional needs all vertices to have been made.
func (j *job) addConditional(described *plan.Conditional) error {
	c := &conditional{Conditional: described, job: j, control: j.byName[described.Control], measured: make(chan struct{}, 1)}
	if c.Class != "" {
		return c.failure("the class %s needs a Tez AM; a local run can choose by a rule or in Go", c.Class)
	}
	for _, name := range c.Upstreams {
		if j.dag.Meter(described, name) == "" {
			return c.failure("it measures %s, which has no edge into the group", name)
		}
	}
	c.control.controls = c
	for _, branch := range c.Branches {
		for _, name := range branch {
			v := j.byName[name]
			v.memberOf, v.branch, v.progress.Total = c, branch[0], plan.Undecided
		}
	}
	j.conditionals = append(j.conditionals, c)
	return nil
}

func (c *conditional) failure(format string, args ...any) error {
	return &plan.Failure{Vertex: c.Control, Message: fmt.Sprintf(format, args...)}
}

func (c *conditional) notify() {
	select {
	case c.measured <- struct{}{}:
	default:
	}
}

func (c *conditional) statistics() (s plan.Statistics) {
	c.job.mu.Lock()
	defer c.job.mu.Unlock()
	for _, name := range c.Upstreams {
		v := c.job.byName[name]
		written, finished := v.written[c.job.dag.Meter(c.Conditional, name)], v.progress.Succeeded+v.progress.Failed
		s = append(s, plan.Figures{
			Vertex: name, Bytes: written.bytes, Records: written.records,
			Finished: finished, Tasks: v.progress.Total, Complete: finished == v.progress.Total,
		})
	}
	return s
}

// await returns when a rule has chosen, or when a control task may start.
func (c *conditional) await(ctx context.Context) error {
	for {
		s := c.statistics()
		if c.Virtual() {
			if branch, certain := c.Rule.Choose(s); certain && branch == "" {
				return c.failure("no case of the rule holds")
			} else if certain {
				return c.choose(branch, s)
			}
		} else if !slices.ContainsFunc(s, func(f plan.Figures) bool { return !f.Complete }) {
			return nil
		}
		select {
		case <-c.measured:
		case <-ctx.Done():
			return context.Cause(ctx)
		}
	}
}

// hear takes the group's first answer, even from an attempt that then failed.
func (c *conditional) hear(a *attempt) error {
	switch {
	case c.choice != nil:
	case a.answer != nil:
		return c.choose(*a.answer, c.statistics())
	case a.outcome == succeeded:
		return c.failure("the control task ended without a choice")
	}
	return nil
}

func (c *conditional) choose(branch string, s plan.Statistics) error {
	var names []string
	for _, vertices := range c.Branches {
		names = append(names, vertices[0])
	}
	if !slices.Contains(names, branch) {
		return c.failure("the choice %q is not one of the branches %s", branch, strings.Join(names, ", "))
	}
	c.choice = &plan.Choice{Branch: branch, Statistics: s}
	return nil
}

// awaitChoice takes a vertex's tasks away if its branch was not chosen. Its
// producers go on writing the partitions that it would have read.
func (v *vertex) awaitChoice(ctx context.Context) error {
	c := v.memberOf
	if c == nil {
		return nil
	}
	if err := c.control.wait(ctx); err != nil {
		return err
	}
	v.skipped = c.choice.Branch != v.branch
	if v.skipped {
		v.outputs = nil
	}
	v.job.update(func() { v.progress.Total = len(v.outputs) })
	return nil
}
