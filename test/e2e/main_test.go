// Package e2e runs stock Tez jobs on a real cluster, first on the JVM and then
// on tezling, and holds tezling to the JVM's results.
package e2e

import (
	"bytes"
	"path"
	"strconv"
	"strings"
	"testing"

	"github.com/tezling/tezling/internal/testkit/minicluster"
	"github.com/tezling/tezling/test/internal/jobtest"
)

func TestMain(m *testing.M) { minicluster.Main(m) }

type settings = map[string]string

// applicationSettings hold for every job. A container of this size fills a node,
// or what the AM leaves of one, so a job runs in one container on each node.
var applicationSettings = settings{
	"tez.task.resource.memory.mb":             "3072",
	"tez.runtime.io.sort.mb":                  "4",
	"tez.am.task.max.failed.attempts":         "1",
	"tez.task.get-task.sleep.interval-ms.max": "25",
}

// example is one run of a word count.
type example struct {
	name     string
	class    string
	settings settings
	flags    []string
	input    string
	reducers int
	fails    bool
	// check looks at what both runtimes must show besides equal results, above
	// all that the job took the path that the example is about.
	check func(*testing.T, outcome)
}

func (e example) job(output string) minicluster.Job {
	args := append([]string{}, e.flags...)
	return minicluster.Job{Class: e.class, Settings: e.settings, Args: append(args, e.input, output, strconv.Itoa(e.reducers))}
}

// outcome is what one runtime made of an example.
type outcome struct {
	minicluster.DAG
	runtime    minicluster.Runtime
	containers []minicluster.Container
	files      map[string][]byte
}

func (o outcome) counter(name string) int64 { return o.Counters[minicluster.TaskCounters][name] }

func (o outcome) tasks() int64 { return o.Counters[minicluster.DAGCounters]["NUM_SUCCEEDED_TASKS"] }

// compare runs the examples on the JVM and then on tezling. One example is
// submitted as a user would; several share a session.
func compare(t *testing.T, examples ...example) {
	t.Helper()
	c := minicluster.Shared(t)
	var want []outcome
	t.Run("JVM", func(t *testing.T) {
		want = run(t, c, minicluster.JVM, examples)
		for i, e := range examples {
			t.Run(e.name, func(t *testing.T) { e.verify(t, want[i]) })
		}
	})
	t.Run("tezling", func(t *testing.T) {
		if want == nil {
			t.Fatal("there are no results from the JVM to compare with")
		}
		got := run(t, c, minicluster.Tezling, examples)
		for i, e := range examples {
			t.Run(e.name, func(t *testing.T) {
				e.verify(t, got[i])
				if !e.fails {
					sameResults(t, want[i], got[i])
				}
			})
		}
	})
}

func run(t *testing.T, c *minicluster.Cluster, runtime minicluster.Runtime, examples []example) []outcome {
	t.Helper()
	dir := c.TempDir(t)
	output := func(i int) string { return path.Join(dir, strconv.Itoa(i)) }
	var jobs []minicluster.Job
	for i, e := range examples {
		jobs = append(jobs, e.job(output(i)))
	}
	job := jobs[0]
	if len(jobs) > 1 {
		job = minicluster.Session(jobs...)
	}
	job.Runtime, job.Settings = runtime, jobtest.Merge(applicationSettings, job.Settings)

	res, err := c.Run(t.Context(), job)
	if err != nil {
		t.Fatal(err)
	}
	t.Logf("the AM's logs are in %s", res.AM.LogDir)
	if len(res.DAGs) != len(examples) {
		t.Fatalf("%d of %d DAGs finished:\n%s", len(res.DAGs), len(examples), res.Output[max(0, len(res.Output)-4000):])
	}
	if err := res.RanOn(runtime); err != nil {
		t.Error(err)
	}
	for _, c := range res.Tasks {
		t.Logf("%s on node %d: %s, CPU %v, peak %d MB", c.ID, c.Node, c.Executable, c.CPU, c.PeakRSS/mb)
	}
	var outcomes []outcome
	for i, dag := range res.DAGs {
		outcomes = append(outcomes, outcome{dag, runtime, res.Tasks, jobtest.Files(t, output(i))})
	}
	return outcomes
}

func (e example) verify(t *testing.T, o outcome) {
	t.Helper()
	t.Logf("%d tasks in %v", o.tasks(), o.Time)
	want := minicluster.Succeeded
	if e.fails {
		want = "FAILED"
	}
	if o.Status != want {
		t.Fatalf("the DAG is %s, want %s: %s", o.Status, want, o.Diagnostics)
	}
	if _, marked := o.files["_SUCCESS"]; marked == e.fails {
		t.Errorf("the DAG is %s, but the presence of _SUCCESS is %v", o.Status, marked)
	}
	if e.check != nil {
		e.check(t, o)
	}
}

func sameResults(t *testing.T, want, got outcome) {
	t.Helper()
	if err := minicluster.CompareWordCounts(want.files, got.files); err != nil {
		t.Error(err)
	}
	if err := minicluster.CompareRecordCounters(want.DAG, got.DAG); err != nil {
		t.Error(err)
	}
}

// upload puts files in a new HDFS directory, and returns it.
func upload(t *testing.T, files map[string]string) string {
	t.Helper()
	c := minicluster.Shared(t)
	dir := c.TempDir(t)
	for name, text := range files {
		if err := c.Put(path.Join(dir, name), strings.NewReader(text)); err != nil {
			t.Fatal(err)
		}
	}
	return dir
}

func zipfText(t *testing.T, seed uint64, size int64) string {
	t.Helper()
	var text bytes.Buffer
	if _, err := text.ReadFrom(minicluster.ZipfText(seed, size)); err != nil {
		t.Fatal(err)
	}
	return text.String()
}

// splits cuts the input every size bytes, and groups the pieces for about the
// given number of tasks.
func splits(size, tasks int) settings {
	return settings{
		"mapreduce.input.fileinputformat.split.maxsize": strconv.Itoa(size),
		"tez.grouping.split-count":                      strconv.Itoa(tasks),
	}
}

func wantAtLeast(t *testing.T, what string, got, want int64) {
	t.Helper()
	if got < want {
		t.Errorf("%s: got %d, want at least %d", what, got, want)
	}
}
