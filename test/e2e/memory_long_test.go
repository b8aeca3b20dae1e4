//go:build long

package e2e

import (
	"os"
	"path"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/tezling/tezling/internal/testkit/minicluster"
	"github.com/tezling/tezling/test/internal/jobtest"
)

const cgroupLimit = 96 * mb

// confined runs a job whose containers get -Xmx819m, in cgroups far smaller.
func confined(t *testing.T, runtime minicluster.Runtime, job minicluster.Job) *minicluster.Result {
	t.Helper()
	c := minicluster.Shared(t)
	script, file := minicluster.Confine(t, cgroupLimit), filepath.Join(t.TempDir(), "confine.sh")
	job.Settings = jobtest.Merge(job.Settings, settings{"tez.am.task.max.failed.attempts": "1", "tez.task.launch.env": "BASH_ENV=" + file})
	if runtime == minicluster.Tezling {
		bundle, err := c.Bundle()
		must(t, err)
		script, job.Settings["tez.aux.uris"] = script+"\n. ./tezling/hook.sh", bundle+"#tezling"
	}
	must(t, os.WriteFile(file, []byte(script), 0o600))
	return runOn(t, c, job)
}

func runOn(t *testing.T, c *minicluster.Cluster, job minicluster.Job) *minicluster.Result {
	t.Helper()
	job.Timeout = 10 * time.Minute
	res, err := c.Run(t.Context(), job)
	must(t, err)
	if len(res.DAGs) == 0 {
		t.Fatal("no DAG finished:\n", res.Output)
	}
	return res
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// wantClean returns the largest container's peak, if Go ran the job and lost no attempt.
func wantClean(t *testing.T, res *minicluster.Result) (peak int64) {
	t.Helper()
	for _, dag := range res.DAGs {
		if tasks := dag.Counters[minicluster.DAGCounters]; dag.Status != minicluster.Succeeded || tasks["NUM_FAILED_TASKS"]+tasks["NUM_KILLED_TASKS"] > 0 {
			t.Fatalf("the DAG is %s with %v: %s", dag.Status, tasks, dag.Diagnostics)
		}
	}
	must(t, res.RanOn(minicluster.Tezling))
	for _, c := range res.Tasks {
		peak = max(peak, c.PeakRSS)
	}
	t.Logf("%v, peak %.1f MiB, counters %v", res.DAGs[0].Time, float64(peak)/mb, res.DAGs[0].Counters[minicluster.TezlingCounters])
	return peak
}

func wantFailure(t *testing.T, res *minicluster.Result, words ...string) {
	t.Helper()
	dag := res.DAGs[0]
	for _, word := range words {
		if dag.Status != "FAILED" || !strings.Contains(dag.Diagnostics, word) {
			t.Errorf("the DAG is %s, want a failure that says %q: %s", dag.Status, word, dag.Diagnostics)
		}
	}
}

func orderedWordCount(t *testing.T, c *minicluster.Cluster, size int64) (job func(settings) minicluster.Job) {
	input := path.Join(c.TempDir(t), "text")
	must(t, c.Put(input, minicluster.ZipfText(1, size)))
	return func(s settings) minicluster.Job {
		return tezExample("OrderedWordCount", s, input, path.Join(c.TempDir(t), "out"), "2")
	}
}

func TestWordCountInSmallCgroup(t *testing.T) {
	c := minicluster.Shared(t)
	job := orderedWordCount(t, c, 256*mb)
	ours, javas := job(nil), job(nil)
	res := confined(t, minicluster.Tezling, ours)
	wantClean(t, res)
	for _, task := range res.Tasks {
		script, _ := os.ReadFile(filepath.Join(task.LogDir, "launch_container.sh"))
		log, _ := task.Log()
		if strings.Contains(log, "limits") && (!strings.Contains(string(script), "-Xmx819m") || !strings.Contains(log, "96.0 MiB (/sys/fs/cgroup")) {
			t.Errorf("%s did not have -Xmx819m and find its cgroup; see %s", task.ID, task.LogDir)
		}
	}
	runOn(t, c, javas)
	must(t, minicluster.CompareWordCounts(jobtest.Files(t, javas.Args[1]), jobtest.Files(t, ours.Args[1])))
	wantFailure(t, confined(t, minicluster.JVM, job(nil)), "137")
}

func TestJoinsInSmallCgroup(t *testing.T) {
	c := minicluster.Shared(t)
	dir := c.TempDir(t)
	data, joined := newJoinData(dir), path.Join(dir, "joined")
	generate := tezExample("JoinDataGen", nil, data.stream, strconv.Itoa(256*mb), data.hash, strconv.Itoa(32*mb), data.expected, "2")
	wantClean(t, confined(t, minicluster.Tezling, generate))
	wantClean(t, confined(t, minicluster.Tezling, tezExample("SortMergeJoinExample", nil, data.stream, data.hash, "2", joined)))
	wantLines(t, sortedLines(t, joined), sortedLines(t, data.expected))

	tooLarge := tezExample("HashJoinExample", nil, data.hash, data.stream, "1", path.Join(dir, "hashed"))
	wantFailure(t, confined(t, minicluster.Tezling, tooLarge), "join table", "96.0 MiB", "tez.task.resource.memory.mb")
}

// sortLines sorts distinct lines of the given total size in one task a side.
func sortLines(t *testing.T, size int) func(settings) minicluster.Job {
	c := minicluster.Shared(t)
	data := newJoinData(c.TempDir(t))
	generate := tezExample("JoinDataGen", nil, data.stream, strconv.Itoa(size), data.hash, strconv.Itoa(mb), data.expected, "1")
	generate.Runtime = minicluster.Tezling
	wantClean(t, runOn(t, c, generate))
	return func(s settings) minicluster.Job {
		return tezExample("SortMergeJoinExample", jobtest.Merge(s, splits(size, 1)), data.stream, data.hash, "1", path.Join(c.TempDir(t), "out"))
	}
}

func TestPeakMemoryIsFlat(t *testing.T) {
	small := wantClean(t, confined(t, minicluster.Tezling, sortLines(t, 64*mb)(nil)))
	large := wantClean(t, confined(t, minicluster.Tezling, sortLines(t, 640*mb)(nil)))
	if max(small, large) > min(small, large)*11/10 {
		t.Errorf("the peak is %d bytes, and %d for ten times the input", small, large)
	}
}

func TestRoomySortUsesItsGrant(t *testing.T) {
	c := minicluster.Shared(t)
	job := sortLines(t, 256*mb)
	roomy := settings{"tez.task.resource.memory.mb": "2048", "tez.runtime.io.sort.mb": "300"}
	ours := job(roomy)
	ours.Runtime = minicluster.Tezling
	got, want := runOn(t, c, ours), runOn(t, c, job(roomy))
	wantAtLeast(t, "peak memory", wantClean(t, got), 280*mb)
	spills := func(res *minicluster.Result) int64 {
		return res.DAGs[0].Counters[minicluster.TaskCounters]["ADDITIONAL_SPILL_COUNT"]
	}
	t.Logf("%d spills; the JVM has %d", spills(got), spills(want))
	wantAtLeast(t, "the JVM's spills", spills(want), max(spills(got), 1))
}

func TestNodeManagerChecks(t *testing.T) {
	if testing.Short() {
		t.Skip("needs a mini cluster")
	}
	for _, check := range []struct {
		kind, virtual string
		passes, dies  settings
	}{
		{"virtual", "true", settings{"tez.task.resource.memory.mb": "1024"}, settings{"tez.task.resource.memory.mb": "256"}},
		{
			"physical", "false", settings{"tez.task.resource.memory.mb": "128"},
			settings{"tez.task.resource.memory.mb": "128", "tezling.enabled": "false", "tez.task.launch.cmd-opts": "-Xmx819m"},
		},
	} {
		t.Run(check.kind, func(t *testing.T) {
			c, err := minicluster.Start(t.Context(), "yarn.minicluster.control-resource-monitoring=true",
				"yarn.nodemanager.resource.memory.enforced=false", "yarn.nodemanager.container-monitor.interval-ms=200",
				"yarn.nodemanager.pmem-check-enabled=true", "yarn.nodemanager.vmem-check-enabled="+check.virtual,
				"tez.am.resource.memory.mb=2560", "tez.am.launch.cmd-opts=-Xmx512m -XX:+UseSerialGC", "tez.am.task.max.failed.attempts=1")
			must(t, err)
			t.Cleanup(func() { must(t, c.Close()) })
			newJob := orderedWordCount(t, c, 256*mb)
			run := func(s settings) *minicluster.Result {
				job := newJob(s)
				job.Runtime = minicluster.Tezling
				return runOn(t, c, job)
			}
			wantClean(t, run(check.passes))
			wantFailure(t, run(check.dies), "beyond the '"+strings.ToUpper(check.kind)+"' memory limit")
		})
	}
}
