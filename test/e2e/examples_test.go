package e2e

import (
	"path"
	"slices"
	"strings"
	"testing"

	"github.com/tezling/tezling/internal/testkit/minicluster"
	"github.com/tezling/tezling/test/internal/jobtest"
)

func tezExample(name string, s settings, args ...string) minicluster.Job {
	return minicluster.Job{Class: "org.apache.tez.examples." + name, Settings: s, Args: args}
}

// batch is a list of one-DAG jobs for a session, which must all succeed.
type batch []step

type step struct {
	name  string
	job   minicluster.Job
	check func(*testing.T, minicluster.DAG)
}

func (b *batch) add(name string, job minicluster.Job, check func(*testing.T, minicluster.DAG)) {
	*b = append(*b, step{name, job, check})
}

func (b batch) run(t *testing.T, runtime minicluster.Runtime, s settings) *minicluster.Result {
	t.Helper()
	var jobs []minicluster.Job
	for _, step := range b {
		jobs = append(jobs, step.job)
	}
	session := minicluster.Session(jobs...)
	session.Runtime, session.Settings = runtime, jobtest.Merge(applicationSettings, settings{"tez.dag.status.pollinterval-ms": "20"}, s)
	res, err := minicluster.Shared(t).Run(t.Context(), session)
	if err != nil {
		t.Fatal(err)
	}
	t.Logf("the AM's logs are in %s", res.AM.LogDir)
	if len(res.DAGs) != len(b) {
		t.Fatalf("%d of %d DAGs finished:\n%s", len(res.DAGs), len(b), res.Output[max(0, len(res.Output)-4000):])
	}
	for i, dag := range res.DAGs {
		t.Run(b[i].name, func(t *testing.T) {
			t.Logf("%d tasks in %v", outcome{DAG: dag}.tasks(), dag.Time)
			if dag.Status != minicluster.Succeeded {
				t.Fatalf("the DAG is %s: %s", dag.Status, dag.Diagnostics)
			}
			b[i].check(t, dag)
		})
	}
	return res
}

// runOnly is like run, and allows no task on the other runtime.
func (b batch) runOnly(t *testing.T, runtime minicluster.Runtime, s settings) {
	t.Helper()
	if err := b.run(t, runtime, s).RanOn(runtime); err != nil {
		t.Error(err)
	}
}

// products runs CartesianProduct on the JVM, and then holds tezling to its results.
type products struct {
	inputs []string
	dir    string
	onJVM  map[string]minicluster.DAG
}

func newProducts(t *testing.T) *products {
	const odd = " λέξη ξένη 😀 😁 🐀 bad\xff \xffbad \xe2\x82"
	return &products{
		inputs: []string{
			upload(t, map[string]string{"a": "\xEF\xBB\xBFone two\r\ntwo\tthree four" + odd}),
			upload(t, map[string]string{"a": "x y x\n\nz" + odd}),
			upload(t, map[string]string{"a": "one two five three" + odd}),
		},
		dir:   minicluster.Shared(t).TempDir(t),
		onJVM: map[string]minicluster.DAG{},
	}
}

func (p *products) add(b *batch, runtime minicluster.Runtime) {
	for _, mode := range []string{"-partitioned", "-unpartitioned"} {
		output := func(r minicluster.Runtime) string { return path.Join(p.dir, string(r)+mode) }
		job := tezExample("CartesianProduct", nil, slices.Concat([]string{mode}, p.inputs, []string{output(runtime)})...)
		b.add("cartesian product "+mode, job, func(t *testing.T, dag minicluster.DAG) {
			if runtime == minicluster.JVM {
				p.onJVM[mode] = dag
				return
			}
			// Each pair must be in the same file, which shows the partitioner.
			wantLines(t, linesByFile(t, output(runtime)), linesByFile(t, output(minicluster.JVM)))
			if err := minicluster.CompareRecordCounters(p.onJVM[mode], dag); err != nil {
				t.Error(err)
			}
		})
	}
}

// sortedLines returns the lines of a directory's files.
func sortedLines(t *testing.T, dir string) []string {
	t.Helper()
	return labelledLines(t, dir, func(string) string { return "" })
}

// linesByFile is like sortedLines, with each line after the name of its file.
func linesByFile(t *testing.T, dir string) []string {
	t.Helper()
	return labelledLines(t, dir, func(name string) string { return name + ": " })
}

func labelledLines(t *testing.T, dir string, label func(file string) string) (lines []string) {
	t.Helper()
	for name, text := range jobtest.Files(t, dir) {
		for line := range strings.Lines(string(text)) {
			lines = append(lines, label(name)+strings.TrimSuffix(line, "\n"))
		}
	}
	slices.Sort(lines)
	return lines
}

func wantLines(t *testing.T, got, want []string) {
	t.Helper()
	for i := range min(len(got), len(want)) {
		if got[i] != want[i] {
			t.Errorf("line %d is %.200q, want %.200q", i+1, got[i], want[i])
			return
		}
	}
	if len(got) != len(want) || len(want) == 0 {
		t.Errorf("there are %d lines, want %d and at least one", len(got), len(want))
	}
}
