package tez

import (
	"context"
	"errors"
	"io"

	"github.com/tezling/tezling/internal/submit/plan"
)

// Run runs a DAG to its end, on the YARN cluster that HADOOP_CONF_DIR and
// TEZ_CONF_DIR describe or, with [Local], in this process. It shows the vertices'
// progress and then the counters on standard error.
//
// Nothing starts if the DAG is not valid, if an input is missing (the error then
// matches [io/fs.ErrNotExist]), or if an output directory exists ([io/fs.ErrExist]).
// A DAG that fails gives a [*Failure], beside what is known of its result.
// Cancelling ctx kills the DAG, and so does SIGINT or SIGTERM while it runs. A DAG that
// does not succeed leaves none of the directories that it made.
func Run(ctx context.Context, d *DAG, options ...RunOption) (Result, error) {
	if err := d.Validate(); err != nil { // before the complaints of a missing cluster
		return Result{}, err
	}
	s, err := NewSession(d.name, options...)
	if err != nil {
		return Result{}, err
	}
	result, err := s.Run(ctx, d)
	if closeErr := s.Close(); closeErr != nil {
		// The output is complete or not, whatever became of the scratch files.
		s.log.Warn("The job was not cleaned up", "error", closeErr)
	}
	return result, err
}

// A RunOption configures [Run] or a [Session]. A [Setting] is one, and takes the
// place of the site's value.
type RunOption interface{ applyToRun(*runOptions) }

type runOptions struct {
	local                    bool
	queue                    string
	keytab, principal        string
	report                   io.Writer
	settings                 settingMap
	keepSignals, ownCounters bool
}

type runOption func(*runOptions)

func (f runOption) applyToRun(o *runOptions) { f(o) }

// Local chooses whether to run in this process, on local files and all cores. That
// needs no Hadoop, and ignores its configuration files.
func Local(local bool) RunOption { return runOption(func(o *runOptions) { o.local = local }) }

// Queue names the YARN queue, in place of tez.queue.name.
func Queue(name string) RunOption { return runOption(func(o *runOptions) { o.queue = name }) }

// Keytab logs in to a Kerberized cluster with a keytab file, in place of the
// ticket cache that kinit fills.
func Keytab(path, principal string) RunOption {
	return runOption(func(o *runOptions) { o.keytab, o.principal = path, principal })
}

// ReportTo sends progress, warnings and counters to w. [io.Discard] silences them.
func ReportTo(w io.Writer) RunOption { return runOption(func(o *runOptions) { o.report = w }) }

// HideTezCounters leaves the counters of Tez and Hadoop out of the report. The [Result] still has them.
func HideTezCounters() RunOption { return runOption(func(o *runOptions) { o.ownCounters = true }) }

// KeepSignals leaves SIGINT and SIGTERM to the program, which must then cancel the context to kill a DAG.
func KeepSignals() RunOption { return runOption(func(o *runOptions) { o.keepSignals = true }) }

// Counters holds totals by group and name. One that never counted reads as zero.
type Counters map[string]map[string]int64

// Result is what a DAG leaves besides its output.
type Result struct {
	ID       string              // such as dag_1700000000000_0001_1
	Counters Counters            // of the whole DAG
	Vertices map[string]Counters // by the vertex's name
	Choices  map[string]Choice   // by the conditional group's name
}

// Failure is the root cause of a DAG's end.
type Failure struct {
	Vertex  string // empty if no vertex is to blame
	Attempt string // the ID of the failed attempt; empty if no task is to blame
	Message string // the task's own error, or its panic with the file and line
}

// Error returns the message with its origin.
func (f *Failure) Error() string {
	return (&plan.Failure{Vertex: f.Vertex, Attempt: f.Attempt, Message: f.Message}).Error()
}

// outcome turns a runner's result and error into the public ones.
func outcome(r plan.Result, err error) (Result, error) {
	result := Result{ID: r.ID, Counters: Counters(r.Counters), Vertices: make(map[string]Counters), Choices: make(map[string]Choice)}
	for group, choice := range r.Choices {
		result.Choices[group] = Choice{choice.Branch, statisticsOf(choice.Statistics)}
	}
	for vertex, counters := range r.Vertices {
		result.Vertices[vertex] = Counters(counters)
	}
	if f, ok := errors.AsType[*plan.Failure](err); ok {
		err = wrapped{err.Error(), &Failure{Vertex: f.Vertex, Attempt: f.Attempt, Message: f.Message}}
	}
	return result, err
}

// wrapped is an error in other words than its cause's.
type wrapped struct {
	message string
	cause   error
}

func (w wrapped) Error() string { return w.message }
func (w wrapped) Unwrap() error { return w.cause }
