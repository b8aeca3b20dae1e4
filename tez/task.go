package tez

import (
	"context"
	"fmt"
	"log/slog"
	"reflect"
	"sync/atomic"

	"github.com/tezling/tezling/child/ipo"
	"github.com/tezling/tezling/hdfsio"
	"github.com/tezling/tezling/internal/fs/filesys"
)

// Task is one attempt at one task of a vertex, as its processor sees it. Its
// methods are safe for concurrent use.
type Task struct {
	part   *ipo.Context
	fields map[string]field // of its processor, by name
	files  *hdfsio.FileSystems
	ctx    context.Context
	cancel context.CancelCauseFunc
	// stopped follows ctx, and is cheap enough to ask for every record.
	stopped atomic.Bool
}

// newTask returns a task, and the function that ends it.
func newTask(ctx context.Context, part *ipo.Context) (*Task, func()) {
	t := &Task{part: part, fields: make(map[string]field)}
	if part.Catalog != nil {
		t.files = (*hdfsio.FileSystems)(filesys.Offered(part.Catalog))
	}
	ownFiles := t.files == nil // as in a test
	if ownFiles {
		t.files = hdfsio.NewFileSystems(part.User)
	}
	t.ctx, t.cancel = context.WithCancelCause(ctx)
	context.AfterFunc(t.ctx, func() { t.stopped.Store(true) })
	return t, func() {
		t.fail(nil)
		if ownFiles {
			_ = t.files.Close() // it only drops connections
		}
	}
}

func (t *Task) fail(err error) {
	t.cancel(err)
	t.stopped.Store(true)
}

func named(name string, err error) error { return fmt.Errorf("%s: %w", name, err) }

// Context is done once the task has failed, was stopped, or has ended.
func (t *Task) Context() context.Context { return t.ctx }

// Err returns the first error of an input or output, or why the task was
// stopped. The attempt then fails and commits nothing, whatever Run returns.
func (t *Task) Err() error { return context.Cause(t.ctx) }

// Vertex returns the name of the task's vertex.
func (t *Task) Vertex() string { return t.part.VertexName }

// Index returns the task's number within its vertex, from 0.
func (t *Task) Index() int { return t.part.Attempt.Task }

// Parallelism returns the number of tasks in the vertex.
func (t *Task) Parallelism() int { return t.part.Parallelism }

// Attempt returns how many attempts at this task came before.
func (t *Task) Attempt() int { return t.part.Attempt.Attempt }

// Setting returns a value of the job's Hadoop configuration.
func (t *Task) Setting(key string) (value string, ok bool) { return t.part.Config.Lookup(key) }

// Log returns the logger of the attempt's log file.
func (t *Task) Log() *slog.Logger { return t.part.Log }

// Progress says how much of the work is done, from 0 to 1, and that the task is
// alive. Reading and writing records say so too.
func (t *Task) Progress(done float64) {
	if done >= 0 { // not NaN
		t.part.Progress.SetFraction(min(done, 1))
	}
	t.part.Progress.Tick()
}

// Counter is a running total, which the job sums over its successful attempts.
type Counter = ipo.Counter

// Counter returns a counter, which starts at zero. Ask for it once, before a loop.
// By default Tez cuts a name of more than 64 characters short, also in the [Result],
// and fails a job with more than 1200 counters.
func (t *Task) Counter(group, name string) *Counter { return t.part.Counters.Get(group, name) }

// Scope says how long a container keeps what [Cached] has loaded.
type Scope = ipo.Scope

// The scopes, from the shortest.
const (
	VertexScope  = ipo.VertexScope  // until the container runs a task of another vertex
	DAGScope     = ipo.DAGScope     // until it runs a task of another DAG
	SessionScope = ipo.SessionScope // as long as the container lives
)

// Cached returns what an earlier task of this container left under the scope and
// key. If there is nothing, it calls load and keeps the result, unless load or
// the task has failed. A value that is an io.Closer is closed when its scope ends.
// Calls for one key must not overlap.
func Cached[T any](t *Task, scope Scope, key string, load func() (T, error)) (value T, err error) {
	entry := fmt.Sprintf("tez.Cached %d %s", scope, key)
	if kept := t.part.Objects.Get(entry); kept != nil {
		value, ok := kept.(T)
		if !ok {
			return value, fmt.Errorf("the cache holds a %T under %q, not a %v", kept, key, reflect.TypeFor[T]())
		}
		return value, nil
	}
	if value, err = load(); err != nil {
		return value, err
	}
	if err := t.Err(); err != nil { // load may have read only part of an input
		return value, err
	}
	return value, t.part.Objects.Put(scope, entry, value)
}
