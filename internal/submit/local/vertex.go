package local

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/tezling/tezling/internal/base/conf"
	"github.com/tezling/tezling/internal/submit/plan"
)

// stockManagers only choose when tasks start, and how few of them will do.
var stockManagers = []string{"ShuffleVertexManager", "InputReadyVertexManager", "ImmediateStartVertexManager", "RootInputVertexManager"}

// vertex is the AM's record of a vertex.
type vertex struct {
	*plan.Vertex
	job     *job
	index   int
	in, out []plan.Edge
	tasks   int

	overrides      map[string]string // the DAG's and the vertex's settings
	maxAttempts    int
	failurePercent float64

	splitSource string   // the source that has an initializer
	splits      [][]byte // one for each task

	controls, memberOf *conditional
	branch             string // in memberOf

	done    chan struct{} // closed on success; the next two may then be read
	outputs []outputs     // by task
	skipped bool

	progress plan.Progress
	running  map[int]float64 // how far each task is
	launched int
	counters plan.Counters
	written  map[string]volume // by consumer
}

// newVertex settles a vertex's tasks. Its producers must have been made.
func (j *job) newVertex(ctx context.Context, index int, described *plan.Vertex) (*vertex, error) {
	v := &vertex{
		Vertex: described, job: j, index: index, tasks: described.Parallelism,
		overrides: make(map[string]string), done: make(chan struct{}), counters: plan.Counters{}, written: make(map[string]volume),
		running: make(map[int]float64),
	}
	if class := v.Manager.Class; class != "" && !slices.Contains(stockManagers, class[strings.LastIndexByte(class, '.')+1:]) {
		return nil, fmt.Errorf("the vertex manager %s needs a Tez AM", class)
	}
	maps.Copy(v.overrides, j.dag.Settings)
	maps.Copy(v.overrides, v.Settings)
	settings := conf.Over(j.runner.site.Settings)
	for key, value := range v.overrides {
		settings.Set(key, value)
	}
	v.maxAttempts, v.failurePercent = settings.Int(plan.MaxAttempts, 4), settings.Float(plan.FailurePercent, 0)
	if err := v.initializeSources(ctx, settings); err != nil {
		return nil, err
	}
	if err := v.connect(); err != nil {
		return nil, err
	}
	if v.tasks < 0 {
		return nil, errors.New("nothing decides how many tasks it has; set its parallelism")
	}
	v.outputs, v.progress = make([]outputs, v.tasks), plan.Progress{Vertex: v.Name, Total: v.tasks}
	return v, settings.Err()
}

func (v *vertex) initializeSources(ctx context.Context, settings *conf.Conf) (err error) {
	site := v.job.runner.files
	site.Settings = settings
	for _, source := range v.Sources {
		switch {
		case source.Initializer.Class == "":
			continue
		case source.Initializer.Class != plan.SplitGenerator:
			return fmt.Errorf("the initializer %s needs a Tez AM", source.Initializer.Class)
		case v.tasks != plan.Undecided:
			return fmt.Errorf("the splits of %s decide how many tasks it has, so nothing else may", source.Name)
		}
		if v.splits, err = makeSplits(ctx, site, source, cap(v.job.runner.pool.slots)); err != nil {
			return fmt.Errorf("input %s: %w", source.Name, err)
		}
		v.splitSource, v.tasks = source.Name, len(v.splits)
	}
	return nil
}

func (v *vertex) connect() error {
	for _, e := range v.job.dag.Edges {
		if e.From == v.Name {
			v.out = append(v.out, e)
		}
		if e.To != v.Name {
			continue
		}
		v.in = append(v.in, e)
		switch from := v.job.byName[e.From]; {
		case e.Movement == plan.Custom:
			return fmt.Errorf("the edge manager %s needs a Tez AM", e.Manager.Class)
		case e.Movement != plan.OneToOne:
		case v.tasks == plan.Undecided:
			v.tasks = from.tasks
		case v.tasks != from.tasks:
			return fmt.Errorf("it has %d tasks, but a one-to-one edge from %s, which has %d", v.tasks, e.From, from.tasks)
		}
	}
	return nil
}

func (v *vertex) wait(ctx context.Context) error {
	select {
	case <-v.done:
		return nil
	case <-ctx.Done():
		return context.Cause(ctx)
	}
}

// awaitStart returns when the vertex's tasks may run, if it has any left.
func (v *vertex) awaitStart(ctx context.Context) error {
	if err := v.awaitChoice(ctx); err != nil || v.skipped {
		return err
	}
	for _, e := range v.in {
		if err := v.job.byName[e.From].wait(ctx); err != nil {
			return err
		}
	}
	if v.controls != nil {
		return v.controls.await(ctx)
	}
	return nil
}

func (v *vertex) run(ctx context.Context) error {
	if err := v.awaitStart(ctx); err != nil {
		return err
	}
	pool := v.job.runner.pool
	group, running := errgroup.WithContext(ctx)
	for task := 0; task < len(v.outputs) && pool.reserve(running) == nil; task++ {
		group.Go(func() error {
			defer pool.release()
			return v.runTask(running, task)
		})
	}
	if err := group.Wait(); err != nil {
		return err
	}
	if ctx.Err() == nil {
		close(v.done)
	}
	return context.Cause(ctx)
}

// runTask returns an error if the task's end is the end of the DAG.
func (v *vertex) runTask(ctx context.Context, task int) error {
	for number, failures := 0, 0; ctx.Err() == nil; number++ {
		a, err := v.runAttempt(ctx, task, number)
		if err != nil {
			return err
		}
		if v.controls != nil {
			if err := v.controls.hear(a); err != nil {
				return err
			}
		}
		switch a.outcome {
		case killed:
		case succeeded:
			v.outputs[task] = a.outputs
			v.job.update(func() {
				v.progress.Succeeded++
				addCounters(v.counters, a.counters)
				for to, more := range a.written {
					v.written[to] = volume{v.written[to].bytes + more.bytes, v.written[to].records + more.records}
				}
			})
			return nil
		default:
			v.job.update(func() { v.progress.FailedAttempts++ })
			failures++
			if failures >= v.maxAttempts || a.outcome == fatal {
				return v.giveUp(a)
			}
		}
	}
	return context.Cause(ctx)
}

func (v *vertex) runAttempt(ctx context.Context, task, number int) (*attempt, error) {
	a, err := v.newAttempt(task, number)
	if err != nil {
		return nil, err
	}
	a.advance = func(done float64) { v.job.update(func() { v.advance(task, done) }) }
	v.job.update(func() {
		v.launched++
		v.running[task] = 0
		v.advance(task, 0)
	})
	defer v.job.update(func() {
		delete(v.running, task)
		v.advance(task, 0)
	})
	if err := v.job.runner.pool.run(ctx, a); err != nil {
		return nil, err
	}
	if a.lostData != nil {
		return nil, &plan.Failure{Vertex: v.Name, Attempt: a.spec.Attempt.String(), Message: a.lostData.Error()}
	}
	return a, nil
}

// advance notes how far a task is, if it still runs.
func (v *vertex) advance(task int, done float64) {
	if _, ok := v.running[task]; ok {
		v.running[task] = done
	}
	v.progress.Running, v.progress.Partial = len(v.running), 0
	for _, done := range v.running {
		v.progress.Partial += done
	}
}

// giveUp fails a task after its last attempt, and the DAG unless the vertex may
// do without it.
func (v *vertex) giveUp(last *attempt) error {
	var tolerated bool
	v.job.update(func() {
		v.progress.Failed++
		tolerated = float64(v.progress.Failed*100) <= v.failurePercent*float64(v.tasks)
	})
	if !tolerated {
		return &plan.Failure{Vertex: v.Name, Attempt: last.spec.Attempt.String(), Message: last.message}
	}
	v.outputs[last.spec.Attempt.Task] = v.noOutputs()
	return nil
}
