// Package teztest runs one task of one processor on records in memory. As on a
// cluster, the task gets a copy of the processor, made from its parameters, and
// all records are serialized. Borrowed slices are overwritten as soon as their
// time is up, so that a processor which keeps one fails its test.
package teztest

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"

	"github.com/tezling/tezling/child/ipo"
	"github.com/tezling/tezling/internal/base/conf"
	"github.com/tezling/tezling/tez"
)

// Task is a task under test. Inputs that it is not given are empty.
type Task struct {
	// Index and Parallelism place the task in its vertex. They start as 0 and 1.
	Index, Parallelism int
	// Settings is the job's configuration.
	Settings map[string]string
	// Dir is where [tez.Task.SideFile] looks. It starts as the working directory.
	Dir string
	// Log takes the task's log. It starts as a logger that discards it.
	Log *slog.Logger

	processor tez.Processor
	stores    map[any]*store // by field
	counters  *ipo.Counters
	err       error
}

// New returns a task of a processor, which need not be registered.
func New(p tez.Processor) *Task {
	return &Task{
		Parallelism: 1, Settings: make(map[string]string), Log: slog.New(slog.DiscardHandler),
		processor: p, stores: make(map[any]*store), counters: new(ipo.Counters),
	}
}

// Counter returns the value of a counter after the last Run.
func (t *Task) Counter(group, name string) int64 { return t.counters.Get(group, name).Value() }

// Run runs the task in a new container, and returns what would fail its attempt.
func (t *Task) Run(ctx context.Context) (err error) {
	t.counters = new(ipo.Counters)
	c := &ipo.Context{Counters: t.counters, Progress: new(ipo.Progress), Task: &ipo.Task{
		Attempt: ipo.AttemptID{Task: t.Index}, VertexName: "test", Parallelism: t.Parallelism,
		Config: conf.New(t.Settings), Objects: new(ipo.Registry), Log: t.Log, WorkDir: t.Dir,
	}}
	twin, fields, err := tez.NewTwin(t.processor, c)
	if err = cmp.Or(err, t.err); err != nil {
		return err
	}
	edges := &ipo.Edges{Commit: func(ctx context.Context) error { return context.Cause(ctx) }}
	started := func() error { return nil }
	for _, f := range fields {
		s := t.store(f.Pointer)
		if f.Output {
			s.records = nil
			edges.Outputs = append(edges.Outputs, &ipo.Sink{Name: f.Name, Start: started, Open: func(ipo.Schema) (ipo.Writer, error) { return s, nil }})
		} else {
			edges.Inputs = append(edges.Inputs, &ipo.Source{Name: f.Name, Start: started, Open: func() (ipo.Records, error) { return s.open(f), nil }})
		}
	}
	if len(t.stores) > len(fields) {
		return fmt.Errorf("teztest: a field is not one of this %T", t.processor)
	}
	defer func() { err = errors.Join(err, c.Objects.Clear(ipo.SessionScope)) }()
	return twin.Run(ctx, edges)
}

func (t *Task) store(field any) *store {
	if t.stores[field] == nil {
		t.stores[field] = new(store)
	}
	return t.stores[field]
}
