package ipo

import (
	"fmt"
	"iter"
	"log/slog"
)

// AttemptID names one attempt at one task.
type AttemptID struct {
	ClusterTime                     int64
	App, DAG, Vertex, Task, Attempt int
}

// String returns the id as Tez prints it.
func (id AttemptID) String() string {
	return fmt.Sprintf("attempt_%d_%04d_%d_%02d_%06d_%d", id.ClusterTime, id.App, id.DAG, id.Vertex, id.Task, id.Attempt)
}

// Config is a read-only Hadoop configuration.
type Config interface {
	// Lookup returns a setting with its ${variables} expanded.
	Lookup(key string) (value string, ok bool)
	// Raw yields every setting as it was stored.
	Raw() iter.Seq2[string, string]
}

// Task describes an attempt and the container that runs it. All parts of the
// attempt share one Task and must not change it.
type Task struct {
	Attempt     AttemptID
	DAGName     string
	VertexName  string
	Parallelism int // the number of tasks in the vertex
	AppAttempt  int // counts the application's AMs, from 1

	User      string   // who submitted the job
	Host      string   // the name under which other tasks reach this node
	WorkDir   string   // holds the job's localized files
	LocalDirs []string // for scratch and shuffle files; they outlive the container
	Memory    int64    // bytes that stand in for the JVM's heap size
	Threads   int      // how many cores the task may keep busy

	Config  Config // the container's settings, under the DAG's and the vertex's
	Catalog *Catalog
	Objects *Registry // shared with the container's other tasks
	Log     *slog.Logger
	Account Account // set by the container, for its own twins
}

// Account is an attempt's part of the container's ledger of buffers. It is exported
// only for wiring: no other implementation has an effect, and nil means no limit.
type Account interface {
	// Held returns the bytes that have not been given back.
	Held() int64
}

// Context is what one input, processor or output knows of its attempt, and its
// way to talk back. Its functions are safe for concurrent use and do not block.
type Context struct {
	*Task

	Name     string // the vertex, source or sink at the other end; empty for a processor
	Index    int    // the position among the task's inputs, or among its outputs
	Physical int    // the number of physical inputs or outputs
	Payload  []byte // the user payload of the part's descriptor
	UniqueID string // differs between all parts of all attempts

	Counters *Counters
	Progress *Progress

	// Send queues events for the AM. Those sent after the attempt's end are dropped.
	Send func(events ...Event)
	// Fail ends the attempt, for errors that no call of the container can return.
	Fail func(err error)
}
