// Package mapred runs MapReduce jobs: it holds the twins of MapProcessor,
// ReduceProcessor and MRCombiner, and the contracts of the mappers and reducers
// that they look up by class name.
//
// A twin is a function over a whole stream, not over one record, so that it can
// keep its buffers in variables, or feed another process.
package mapred

import (
	"context"

	"github.com/tezling/tezling/child/ipo"
)

// API is one of Hadoop's two sets of MapReduce interfaces. A class belongs to one.
type API int

// The APIs.
const (
	OldAPI API = iota // org.apache.hadoop.mapred
	NewAPI            // org.apache.hadoop.mapreduce
)

// Step is a mapper or reducer that is ready for its input.
type Step[R ipo.Records] struct {
	// Writes is the schema of what Run writes.
	Writes ipo.Schema
	// Run works through the input. The caller checks the input's Err afterwards.
	// A combiner's Run is called for each spill and merge, one call at a time.
	Run func(ctx context.Context, in R, out ipo.Writer) error
}

// Map is the step of a map task.
type Map = Step[ipo.Reader]

// Reduce is the step of a reduce task, or of a combiner.
type Reduce = Step[ipo.GroupReader]

// Mapper is the twin of a mapper class.
type Mapper struct {
	API API
	// New prepares for records of a schema, with no side effect. Any error hands
	// the task over.
	New func(t *Task, in ipo.Schema) (Map, error)
}

// Kind implements [ipo.Twin].
func (Mapper) Kind() string { return "mapper" }

// Reducer is the twin of a reducer class, which may also serve as a combiner.
type Reducer struct {
	API API
	// New is like that of a [Mapper].
	New func(t *Task, in ipo.Schema) (Reduce, error)
}

// Kind implements [ipo.Twin].
func (Reducer) Kind() string { return "reducer" }

// MapRunner is the twin of a MapRunnable, which drives a mapper of the old API.
// It is called like the New of a [Mapper].
type MapRunner func(t *Task, in ipo.Schema) (Map, error)

// Kind implements [ipo.Twin].
func (MapRunner) Kind() string { return "map runner" }
