package child

import (
	"context"
	"errors"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/tezling/tezling/child/ipo"
	"github.com/tezling/tezling/internal/testkit/fakeam"
	"github.com/tezling/tezling/umbilical"
)

// readyOnEvent is an input that is ready once it has had an event.
type readyOnEvent struct{ scriptedInput }

func (in readyOnEvent) Handle(ipo.Event) error {
	close(in.ready)
	return nil
}

func groupedTask(r *rig, merged ipo.MergedInput) umbilical.Task {
	r.options.Task.Catalog.Add("Merged", merged)
	r.options.Task.Catalog.Add("Input", ipo.NewInput(func(c *ipo.Context) (ipo.Input, error) {
		return readyOnEvent{scriptedInput{&scripted{Context: c, rig: r, name: c.Name}, make(chan struct{})}}, nil
	}))
	task := aTask()
	for _, name := range []string{"left", "right"} {
		task.Inputs = append(task.Inputs, umbilical.Edge{Name: name, Descriptor: task.Inputs[0].Descriptor})
	}
	task.Groups = []umbilical.Group{{Name: "both", Members: []string{"left", "right"}, Descriptor: umbilical.Descriptor{Class: "Merged"}}}
	return task
}

func TestGroupHidesItsMembers(t *testing.T) {
	for _, awaitsAll := range []bool{false, true} {
		r := newRig(t, nil)
		attempt := r.Assign(groupedTask(r, ipo.MergedInput{AwaitsAll: awaitsAll}))
		attempt.Deliver(umbilical.Part{Role: umbilical.Input, Edge: "right"}, ipo.DataMovement{})
		r.run = func(ctx context.Context, edges *ipo.Edges) error {
			if len(edges.Inputs) != 2 || edges.Inputs[0].Name != "both" || edges.Inputs[1].Name != "in" {
				return errors.New("the wrong inputs")
			}
			if awaitsAll {
				briefly, cancel := context.WithTimeout(ctx, 50*time.Millisecond)
				defer cancel()
				if _, err := ipo.AwaitAny(briefly, edges.Inputs...); err == nil {
					return errors.New("ready with one member of two")
				}
				attempt.Deliver(umbilical.Part{Role: umbilical.Input, Edge: "left"}, ipo.DataMovement{})
			}
			if ready, err := ipo.AwaitAny(ctx, edges.Inputs...); ready != edges.Inputs[0] {
				return errors.Join(errors.New("the group is not ready"), err)
			}
			attempt.Deliver(theInput, ipo.DataMovement{})
			return ipo.AwaitAll(ctx, edges.Inputs...)
		}
		mustDrain(t, r)
		if report := attempt.Report(); report.Outcome != fakeam.Succeeded {
			t.Errorf("awaiting all is %v: %+v", awaitsAll, report)
		}
	}
}

type cutShort struct{ scriptedInput }

func (cutShort) Err() error { return errors.New("cut short") }

func TestGroupThatIsCutShortCommitsNothing(t *testing.T) {
	r := newRig(t, nil)
	attempt := r.Assign(groupedTask(r, ipo.MergedInput{Open: func([]*ipo.Source) (ipo.Records, error) { return cutShort{}, nil }}))
	mustDrain(t, r)
	if report := attempt.Report(); report.Diagnostics != "input both: cut short" || slices.Contains(r.taken(), "out.Commit") {
		t.Errorf("%+v after %v", report, r.taken())
	}
}

func TestGroupOfMixedRecordsNeedsJava(t *testing.T) {
	r := newRig(t, nil)
	r.options.HasJVM = true
	r.inspect = func(name string, preview ipo.Preview) error {
		preview.Inputs[name] = ipo.Schema{Key: name}
		return nil
	}
	r.Assign(groupedTask(r, ipo.MergedInput{}))
	if h, ok := errors.AsType[*HandOver](r.drain(t.Context())); !ok || h.Code != "RECORD_TYPE" {
		t.Errorf("got %v", h)
	}
}

type closer func()

func (c closer) Close() error {
	c()
	return nil
}

func TestRegistryIsClearedAsTasksChange(t *testing.T) {
	r := newRig(t, nil)
	var history []string
	r.hooks["processor.Run"] = func(c *ipo.Context) (err error) {
		var found string
		for scope, key := range []string{"v", "d", "s"} {
			if c.Objects.Get(key) != nil {
				found += key
			} else {
				err = errors.Join(err, c.Objects.Put(ipo.Scope(scope), key, closer(func() { history = append(history, "close") })))
			}
		}
		history = append(history, "["+found+"]")
		return err
	}
	for i, at := range [][2]int{{1, 0}, {1, 0}, {1, 1}, {2, 1}} {
		task := aTask()
		task.Attempt = ipo.AttemptID{App: 1, DAG: at[0], Vertex: at[1], Task: i}
		r.Assign(task)
	}
	mustDrain(t, r)
	if diff := cmp.Diff(strings.Fields("[] [vds] close [ds] close close [s]"), history); diff != "" {
		t.Error(diff)
	}
}

// deaf is a processor that does not watch its context.
type deaf struct {
	begin   func()
	aborted chan struct{}
}

func (d deaf) Abort() { close(d.aborted) }

func (d deaf) Run(context.Context, *ipo.Edges) error {
	d.begin()
	<-d.aborted
	return nil
}

func TestProcessorIsAborted(t *testing.T) {
	r := newRig(t, nil)
	r.options.Task.Catalog.Add("Processor", ipo.NewProcessor(func(c *ipo.Context) (ipo.Processor, error) {
		return deaf{func() { c.Fail(ipo.ErrKilled) }, make(chan struct{})}, nil
	}))
	attempt := r.Assign(aTask())
	mustDrain(t, r)
	if got := attempt.Report().Outcome; got != fakeam.Killed {
		t.Errorf("the attempt %s", got)
	}
}
