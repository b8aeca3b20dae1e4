package tez

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/tezling/tezling/child/ipo"
	"github.com/tezling/tezling/tez/internal/usercode"
)

// Processor is the logic of a vertex: a pointer to a struct, of which each task
// gets a new one. Its exported fields of the types [In], [Groups], [SortedGroups],
// [Table] and [Out] are its inputs and outputs. Its other exported fields are
// parameters, which travel from the client as JSON.
type Processor interface {
	// Run does one task's work. Its sinks are committed if it returns nil and
	// [Task.Err] is nil too. An error or a panic fails the attempt, which is
	// retried unless the error wraps [ipo.ErrFatal].
	Run(t *Task) error
}

// loadedField is a field that reads all its input before Run, as a [Table] does.
type loadedField interface{ load() error }

// finishedField is a field that has work left after Run. It may be called again, as if Run had failed.
type finishedField interface{ finish(succeeded bool) }

// placedField is a field that can say where in a file its latest record lies.
type placedField interface{ place() string }

// typedProcessor lets the container run a [Processor].
type typedProcessor struct {
	part   *ipo.Context
	run    func(*Task) error
	fields []namedField
	edges  map[string][]string // by field
}

func processorTwin(t reflect.Type) ipo.NewProcessor {
	return func(c *ipo.Context) (ipo.Processor, error) {
		user, edges, err := instantiate(t, c.Payload)
		if err != nil {
			return nil, fmt.Errorf("%w: %w", ipo.ErrFatal, err)
		}
		fields, err := fieldsOf(user)
		return &typedProcessor{c, user.(Processor).Run, fields, edges}, err
	}
}

func (p *typedProcessor) edgesOf(f namedField) []string {
	if names, ok := p.edges[f.name]; ok {
		return names
	}
	return []string{f.edge}
}

// Inspect tells the outputs what will be written, and checks the inputs' types.
func (p *typedProcessor) Inspect(_ context.Context, preview ipo.Preview) error {
	for _, f := range p.fields {
		schema, _ := f.schema() // fieldsOf has accepted it
		for _, name := range p.edgesOf(f) {
			if f.kind() == outField {
				preview.Outputs[name] = schema
			} else if err := accepts(schema, preview.Inputs[name]); err != nil {
				return named(f.name, err)
			}
		}
	}
	return nil
}

func (p *typedProcessor) Run(ctx context.Context, edges *ipo.Edges) error {
	task, end := newTask(ctx, p.part)
	defer end()
	bindings, err := p.match(task, edges)
	if err != nil {
		return fmt.Errorf("%w: %w", ipo.ErrFatal, err)
	}
	defer p.finish(false)
	for i, f := range p.fields {
		task.fields[f.name] = f.field
		// A table's input is left alone, since the container may have it already.
		if f.kind() != outField && f.kind() != tableField {
			err = bindings[i].source.Start()
		}
		if err = cmp.Or(err, f.bind(bindings[i])); err != nil {
			return named(f.name, err)
		}
	}
	for _, f := range p.fields {
		if table, ok := f.field.(loadedField); ok {
			if err := table.load(); err != nil {
				return err
			}
		}
	}
	err = usercode.Call(func() error { return p.run(task) })
	// A field's error is the root of whatever Run made of it.
	if err = cmp.Or(task.Err(), err); err != nil {
		return p.placed(ctx, err)
	}
	p.finish(true)
	if err := task.Err(); err != nil {
		return err
	}
	return edges.Commit(ctx)
}

func (p *typedProcessor) finish(succeeded bool) {
	for _, f := range p.fields {
		if f, ok := f.field.(finishedField); ok {
			f.finish(succeeded)
		}
	}
}

// placed adds to an error's first line the record that was being read.
func (p *typedProcessor) placed(ctx context.Context, err error) error {
	for _, f := range p.fields {
		f, ok := f.field.(placedField)
		if !ok || ctx.Err() != nil {
			continue
		}
		if place := f.place(); place != "" {
			first, _, _ := strings.Cut(err.Error(), "\n")
			return wrapped{fmt.Sprintf("%s (while reading %s)%s", first, place, err.Error()[len(first):]), err}
		}
	}
	return err
}

// match finds the edges of each field. Every edge must have exactly one field.
func (p *typedProcessor) match(task *Task, edges *ipo.Edges) ([]binding, error) {
	sources, sinks := make(map[string]*ipo.Source), make(map[string]*ipo.Sink)
	for _, source := range edges.Inputs {
		sources[source.Name] = source
	}
	for _, sink := range edges.Outputs {
		sinks[sink.Name] = sink
	}
	bindings := make([]binding, len(p.fields))
	for i, f := range p.fields {
		l, names := binding{task: task, name: f.name}, p.edgesOf(f)
		if f.kind() != outField && len(names) != 1 {
			return nil, fmt.Errorf("the field %s needs one input, not %q", f.name, names)
		}
		for _, name := range names {
			var err error
			if f.kind() == outField {
				var sink *ipo.Sink
				sink, err = take(sinks, "output", name)
				l.sinks = append(l.sinks, sink)
			} else {
				l.source, err = take(sources, "input", name)
			}
			if err != nil {
				return nil, named(f.name, err)
			}
		}
		bindings[i] = l
	}
	if left := slices.AppendSeq(slices.Sorted(maps.Keys(sources)), maps.Keys(sinks)); len(left) > 0 {
		return nil, fmt.Errorf("no field stands for the vertex's edges %q", left)
	}
	return bindings, nil
}

func take[T any](free map[string]*T, role, name string) (*T, error) {
	found := free[name]
	if found == nil {
		return nil, fmt.Errorf("the vertex has no free %s named %q, only %q; a `tez:\"name\"` tag chooses one", role, name, slices.Sorted(maps.Keys(free)))
	}
	delete(free, name)
	return found, nil
}
