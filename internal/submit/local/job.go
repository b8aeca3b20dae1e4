package local

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/tezling/tezling/child/ipo"
	"github.com/tezling/tezling/internal/submit/plan"
)

const dagCounters = "org.apache.tez.common.counters.DAGCounter"

// job is one run of a DAG.
type job struct {
	runner *Runner
	dag    *plan.DAG
	id     ipo.AttemptID // without vertex, task and attempt
	cache  string        // holds the DAG's files
	files  []string      // their copies

	vertices []*vertex
	byName   map[string]*vertex

	conditionals []*conditional

	mu     sync.Mutex // guards the vertices' progress and counters, and report
	report func([]plan.Progress)
}

// prepare settles the tasks and fetches the files. It leaves the sinks alone.
func (j *job) prepare(ctx context.Context) (err error) {
	j.byName = make(map[string]*vertex)
	for i, described := range j.dag.Vertices {
		v, err := j.newVertex(ctx, i, described)
		if err != nil {
			return &plan.Failure{Vertex: described.Name, Message: err.Error()}
		}
		j.vertices, j.byName[v.Name] = append(j.vertices, v), v
	}
	for i := range j.dag.Conditionals {
		if err := j.addConditional(&j.dag.Conditionals[i]); err != nil {
			return err
		}
	}
	j.files, err = localize(ctx, j.dag.Files, j.cache)
	return err
}

func (j *job) run(ctx context.Context) error {
	if err := j.prepare(ctx); err != nil {
		return cmp.Or(context.Cause(ctx), err) // a cancellation breaks whatever was under way
	}
	sinks, err := j.sinks()
	if err != nil {
		return err
	}
	if err = sinks.setUp(); err == nil {
		err = j.runVertices(ctx)
	}
	if err == nil {
		err = sinks.commit(ctx, j.runner.files)
	}
	if err != nil {
		if leftover := sinks.abort(); leftover != nil {
			return errors.Join(err, leftover)
		}
	}
	return err
}

func (j *job) runVertices(ctx context.Context) error {
	j.update(func() {})
	group, running := errgroup.WithContext(ctx)
	for _, v := range j.vertices {
		group.Go(func() error { return v.run(running) })
	}
	if err := group.Wait(); err != nil {
		return err
	}
	return cmp.Or(context.Cause(ctx), j.checkCounters())
}

// checkCounters applies to the DAG's sums the limits that each task has met.
func (j *job) checkCounters() error {
	own := j.result("").Counters
	delete(own, ipo.TaskCounters)
	delete(own, ipo.FileSystemCounters)
	count := 0
	for _, group := range own {
		count += len(group)
	}
	site := j.runner.site.Settings
	if count > site.Int("tez.counters.max", 1200) || len(own) > site.Int("tez.counters.max.groups", 500) {
		return &plan.Failure{Message: fmt.Sprintf("the DAG has %d counters in %d groups, more than tez.counters.max or tez.counters.max.groups allows", count, len(own))}
	}
	return nil
}

// update changes the progress or the counters of a vertex, and reports.
func (j *job) update(change func()) {
	j.mu.Lock()
	defer j.mu.Unlock()
	change()
	for _, c := range j.conditionals {
		c.notify()
	}
	if j.report == nil {
		return
	}
	all := make([]plan.Progress, len(j.vertices))
	for i, v := range j.vertices {
		all[i] = v.progress
	}
	j.report(all)
}

func (j *job) result(id string) plan.Result {
	result := plan.Result{ID: id, Counters: plan.Counters{}, Vertices: make(map[string]plan.Counters)}
	for _, v := range j.vertices {
		result.Vertices[v.Name] = v.counters
		addAll(result.Counters, v.counters)
		for name, n := range map[string]int{
			"TOTAL_LAUNCHED_TASKS": v.launched, "NUM_SUCCEEDED_TASKS": v.progress.Succeeded, "NUM_FAILED_TASKS": v.progress.FailedAttempts,
		} {
			if n > 0 {
				result.Counters.Add(dagCounters, name, int64(n))
			}
		}
	}
	for _, c := range j.conditionals {
		if c.choice == nil {
			continue
		}
		if result.Choices == nil {
			result.Choices = make(map[string]plan.Choice)
		}
		result.Choices[c.Control] = *c.choice
	}
	return result
}
