package plan

import (
	"context"
	"errors"
	"fmt"

	"github.com/tezling/tezling/internal/base/conf"
)

// A Runner executes DAGs, one at a time, and keeps its containers between them.
// It starts nothing costly before the first Run.
type Runner interface {
	// Site tells where the runner's DAGs find their files.
	Site() Site
	// Check refuses a DAG whose paths or sizes would make it fail. It starts nothing.
	Check(ctx context.Context, dag *DAG) error
	// Run returns when the DAG has ended and its sinks are committed or aborted.
	// Cancelling ctx kills the DAG. A DAG that fails gives a *Failure, beside what
	// is known of its result. Run calls report, unless it is nil, from one
	// goroutine at a time, with the vertices in the plan's order.
	Run(ctx context.Context, dag *DAG, report func([]Progress)) (Result, error)
	// Close ends the containers and removes the runner's own files.
	Close() error
}

// Site is what a plan needs to know of where it will run.
type Site struct {
	Settings *conf.Conf // for the client's own calls
	// Stated is the site's files and the run's settings, as they are written. Java's
	// client puts them in each payload, and the AM's classes look nowhere else.
	Stated  map[string]string
	User    string
	WorkDir string // what relative paths start from: file:/home/ann/src or hdfs://cluster/user/ann
}

// Progress counts the tasks of one vertex.
type Progress struct {
	Vertex         string
	Total          int // or Undecided
	Running        int
	Succeeded      int
	Failed         int // tasks that used up their attempts
	FailedAttempts int
	Partial        float64 // how far the running tasks are, in tasks; only a local run knows
}

// Counters holds values by group and name, as Tez spells them.
type Counters map[string]map[string]int64

// Add adds n to a counter.
func (c Counters) Add(group, name string, n int64) {
	if c[group] == nil {
		c[group] = make(map[string]int64)
	}
	c[group][name] += n
}

// Result is what a DAG leaves besides its output.
type Result struct {
	ID       string // the DAG's: dag_1700000000000_0001_1
	Counters Counters
	Vertices map[string]Counters
	Choices  map[string]Choice // by control vertex
}

// ErrKilled is matched by the error of a DAG that someone else killed on the cluster.
var ErrKilled = errors.New("killed")

// Failure is the first cause of a DAG's end.
type Failure struct {
	Vertex  string // empty if no vertex is to blame
	Attempt string // its ID; empty if no task is to blame
	Message string // the task's own, without the AM's wrapping
}

func (f *Failure) Error() string {
	switch {
	case f.Attempt != "":
		return fmt.Sprintf("vertex %s failed in %s: %s", f.Vertex, f.Attempt, f.Message)
	case f.Vertex != "":
		return fmt.Sprintf("vertex %s failed: %s", f.Vertex, f.Message)
	}
	return f.Message
}
