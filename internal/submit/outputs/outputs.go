// Package outputs is the client's part in a job's output. It removes the directories that a failed DAG
// has made, and publishes what a successful one has written in place of an earlier result.
package outputs

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"slices"

	"github.com/tezling/tezling/internal/fs/vfs"
	"github.com/tezling/tezling/internal/mrio/commit"
	"github.com/tezling/tezling/internal/submit/paths"
	"github.com/tezling/tezling/internal/submit/plan"
)

// Runner is a [plan.Runner] that also reaches its DAGs' files.
type Runner interface {
	plan.Runner
	Files() paths.Files
}

// Tend returns a runner that also does this package's work for each DAG.
func Tend(r Runner) Runner { return tending{r} }

type tending struct{ Runner }

// output is a sink's directory during one run.
type output struct {
	plan.Sink
	writers []string // the vertices
	fs      vfs.FS
	dir     vfs.Path   // where the DAG writes
	parents []vfs.Path // those that it makes, from the innermost
}

func (t tending) Run(ctx context.Context, dag *plan.DAG, report func([]plan.Progress)) (plan.Result, error) {
	all, err := t.survey(ctx, dag)
	if err != nil {
		return plan.Result{}, err
	}
	result, err := t.Runner.Run(ctx, dag, report)
	ctx = context.WithoutCancel(ctx) // an interruption must not leave half of this done
	succeeded := err == nil
	for _, o := range slices.Backward(all) {
		var problem error
		if succeeded {
			problem = o.publish(ctx, dag, result.Choices)
		} else {
			problem = o.discard(ctx)
		}
		if problem != nil {
			err = errors.Join(err, problem)
		}
	}
	return result, err
}

func (t tending) survey(ctx context.Context, dag *plan.DAG) (all []*output, err error) {
	files := t.Files()
	for _, v := range dag.Vertices {
		for _, sink := range v.Sinks {
			if sink.Path == "" {
				continue
			}
			if i := slices.IndexFunc(all, func(o *output) bool { return o.Path == sink.Path }); i >= 0 {
				all[i].writers = append(all[i].writers, v.Name)
				continue
			}
			o := &output{Sink: sink, writers: []string{v.Name}}
			if o.fs, o.dir, err = files.Resolve(vfs.Client(files.Settings), sink.Path); err != nil {
				return nil, err
			}
			if err := o.look(ctx, dag, files); err != nil {
				return nil, fmt.Errorf("vertex %s: %w", v.Name, err)
			}
			all = append(all, o)
		}
	}
	return all, nil
}

// look notes what is missing now, since nothing else may be removed later.
func (o *output) look(ctx context.Context, dag *plan.DAG, files paths.Files) error {
	if o.Replaces {
		if err := o.checkReplacement(ctx, dag, files); err != nil {
			return err
		}
	}
	var missing []vfs.Path
	for dir := o.dir; dir != dir.Dir(); dir = dir.Dir() {
		found, err := o.exists(ctx, dir)
		if err != nil {
			return err
		}
		if found {
			break
		}
		missing = append(missing, dir)
	}
	if len(missing) == 0 {
		return o.dir.Error("create", fs.ErrExist)
	}
	o.parents = missing[1:]
	return nil
}

func (o *output) exists(ctx context.Context, p vfs.Path) (bool, error) {
	_, err := o.fs.Stat(ctx, p)
	if errors.Is(err, fs.ErrNotExist) {
		return false, nil
	}
	return err == nil, err
}

// discard leaves a result that is complete: another job may have written it meanwhile.
func (o *output) discard(ctx context.Context) error {
	complete, err := o.exists(ctx, o.dir.Join(commit.SuccessMarker))
	if err == nil && (!complete || o.Replaces) {
		err = o.fs.Delete(ctx, o.dir)
	}
	if err != nil {
		return fmt.Errorf("the unfinished output was not removed: %w", err)
	}
	for _, parent := range o.parents {
		if entries, err := o.fs.List(ctx, parent); err == nil && len(entries) == 0 {
			_ = o.fs.Delete(ctx, parent) // an empty parent is in no run's way
		}
	}
	return nil
}

func (o *output) publish(ctx context.Context, dag *plan.DAG, choices map[string]plan.Choice) error {
	if !o.Replaces && !o.MarkedByClient {
		return nil
	}
	ran, err := o.ran(dag, choices)
	switch {
	case err != nil:
		return err
	case !ran && o.Replaces && (o.MarkedByClient || len(o.parents) == 0):
		return o.discard(ctx)
	case !ran && !o.Replaces:
		return nil
	case o.MarkedByClient:
		if err := o.mark(ctx); err != nil {
			return err
		}
	}
	if o.Replaces {
		return o.replace(ctx)
	}
	return nil
}

// ran reports whether any of the writers was not skipped.
func (o *output) ran(dag *plan.DAG, choices map[string]plan.Choice) (bool, error) {
	running := o.writers
	for _, group := range dag.Conditionals {
		choice, known := choices[group.Control]
		for _, branch := range group.Branches {
			isMember := func(vertex string) bool { return slices.Contains(branch, vertex) }
			if !known && slices.ContainsFunc(running, isMember) {
				return false, fmt.Errorf("the choice of %s is not known, so %s is left as it is", group.Control, o.dir)
			}
			if branch[0] != choice.Branch {
				running = slices.DeleteFunc(slices.Clone(running), isMember)
			}
		}
	}
	return len(running) > 0, nil
}

func (o *output) mark(ctx context.Context) error {
	marker, err := o.fs.Create(ctx, o.dir.Join(commit.SuccessMarker), true)
	if err != nil {
		return err
	}
	return marker.Close()
}
