package e2e

import (
	"bytes"
	"compress/bzip2"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/tezling/tezling/internal/admin/explain"
	"github.com/tezling/tezling/internal/container/jvm"
	"github.com/tezling/tezling/internal/testkit/minicluster"
	"github.com/tezling/tezling/test/internal/jobtest"
)

// bzipped is "one two\ntwo\n".
const bzipped = "\x42\x5a\x68\x39\x31\x41\x59\x26\x53\x59\x1c\x29\xff\x8d\x00\x00\x03\xd1\x80\x00\x10\x40\x00\x02\x01\x84" +
	"\x80\x20\x00\x21\x28\x3d\x4d\x08\x60\x13\x5c\x82\x74\x3c\x5d\xc9\x14\xe1\x42\x40\x70\xa7\xfe\x34"

func TestJavaOnlyJob(t *testing.T) {
	c := minicluster.Shared(t)
	var pairs strings.Builder
	for i := range 1000 {
		fmt.Fprintln(&pairs, i*7%13, i*31%101)
	}
	dir := upload(t, map[string]string{"pairs": pairs.String()})
	sort := func(runtime minicluster.Runtime, output string, s settings) *minicluster.Result {
		return submit(t, minicluster.Job{
			Runtime: runtime, Class: "org.apache.hadoop.examples.SecondarySort", Settings: s, Args: []string{dir + "/pairs", dir + output},
		})
	}

	sort(minicluster.JVM, "/off", nil)
	on := sort(minicluster.Tezling, "/on", nil)
	want := jobtest.Files(t, dir+"/off")
	if diff := cmp.Diff(want, jobtest.Files(t, dir+"/on")); diff != "" || len(want["part-r-00000"]) == 0 {
		t.Errorf("%d files; -JVM +tezling:\n%s", len(want), diff)
	}
	if counts := handedOver(t, on.DAGs[0]); counts["JVM_TASKS"] != 2 || counts["JVM_REASON_MAPPER"] != 1 || counts["NATIVE_TASKS"] != 0 {
		t.Errorf("the counters are %v", counts)
	}

	strict := sort(minicluster.Tezling, "/strict", settings{"tezling.strict": " TRUE "})
	attempts := strict.DAGs[0].Counters[minicluster.DAGCounters]["TOTAL_LAUNCHED_TASKS"]
	if strict.ExitCode == 0 || attempts != 1 || !strings.Contains(strict.Output, "SecondarySort$MapClass has no Go twin") {
		t.Errorf("exit code %d after %d attempts:\n%s", strict.ExitCode, attempts, strict.Output)
	}
	if _, err := c.FS.Stat(dir + "/strict/_SUCCESS"); err == nil {
		t.Error("the strict job has committed")
	}
}

// With no reuse, each vertex runs where its own task's decision puts it.
func TestGoAndJavaMeetOnEveryEdge(t *testing.T) {
	dir := upload(t, map[string]string{"plain": "b a c\nc b c\n", "text.bz2": bzipped})
	job := minicluster.Session(
		minicluster.Job{Class: minicluster.OrderedWordCount, Args: []string{dir + "/plain", dir + "/0", "1"}},
		minicluster.Job{Class: minicluster.OrderedWordCount, Args: []string{dir + "/text.bz2", dir + "/1", "1"}, Settings: settings{
			"mapreduce.output.fileoutputformat.compress":       "true",
			"mapreduce.output.fileoutputformat.compress.codec": "org.apache.hadoop.io.compress.BZip2Codec",
		}},
	)
	job.Runtime = minicluster.Tezling
	job.Settings = settings{"tez.am.container.reuse.enabled": "false", "tezling.jvm.vertices": "other, Summation"}
	res := submit(t, job)

	unpacked, err := io.ReadAll(bzip2.NewReader(bytes.NewReader(jobtest.Files(t, dir+"/1")["part-v002-o000-r-00000.bz2"])))
	if err != nil {
		t.Error(err)
	}
	got := []any{
		string(jobtest.Files(t, dir+"/0")["part-v002-o000-r-00000"]), handedOver(t, res.DAGs[0]),
		string(unpacked), handedOver(t, res.DAGs[1]),
	}
	want := []any{
		"a\t1\nb\t2\nc\t3\n", map[string]int64{"NATIVE_TASKS": 2, "JVM_TASKS": 1, "JVM_REASON_LISTED_VERTEX": 1},
		"one\t1\ntwo\t2\n", map[string]int64{"NATIVE_TASKS": 1, "JVM_TASKS": 2, "JVM_REASON_LISTED_VERTEX": 1, "JVM_REASON_CODEC": 1},
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}

	var logs explain.Logs
	for _, container := range res.Tasks {
		if err := logs.ReadPath(container.LogDir); err != nil {
			t.Fatal(err)
		}
	}
	if unmatched := logs.Explain().Unmatched; !slices.Equal(unmatched, []string{"other"}) {
		t.Errorf("explain says that %q match no vertex", unmatched)
	}
}

// The second DAG's jar and credentials come with its first task, which is native.
func TestContainerTurnsIntoAJVM(t *testing.T) {
	dir := upload(t, map[string]string{"words": "b a b\n"})
	count := func(class, output string) minicluster.Job {
		return minicluster.Job{Class: class, Args: []string{dir + "/words", dir + output, "1"}}
	}
	job := minicluster.Session(count(minicluster.WordCount, "/0"), count("tezling.session.ExtraJarWordCount", "/1"), count(minicluster.WordCount, "/2"))
	job.Runtime = minicluster.Tezling
	job.Settings = settings{
		"tez.task.resource.memory.mb":                       "4096", // leaves room for one container
		"tez.am.container.idle.release-timeout-min.millis":  "-1",
		"tez.am.container.reuse.non-local-fallback.enabled": "true",
	}
	res := submit(t, job)
	for i, dag := range res.DAGs {
		if got := jobtest.Files(t, fmt.Sprint(dir, "/", i))["part-v001-o000-r-00000"]; string(got) != "a\t1\nb\t2\n" {
			t.Errorf("DAG %d wrote %q", dag.Number, got)
		}
	}
	got := []map[string]int64{handedOver(t, res.DAGs[0]), handedOver(t, res.DAGs[1]), handedOver(t, res.DAGs[2])}
	want := []map[string]int64{
		{"NATIVE_TASKS": 2},
		{"NATIVE_TASKS": 1, "JVM_TASKS": 1, "JVM_REASON_PROCESSOR": 1},
		{"JVM_TASKS": 2, "JVM_REASON_REUSED_CONTAINER": 2},
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}

	container := res.Tasks[0]
	decisions := strings.Fields("Tokenizer: Summation: Tokenizer: Summation:PROCESSOR Tokenizer:REUSED_CONTAINER Summation:REUSED_CONTAINER")
	if diff := cmp.Diff(decisions, journal(t, container)); diff != "" {
		t.Error(diff)
	}
	if log, err := container.Log(); err != nil || !strings.Contains(log, "tezling starting") || !strings.Contains(log, "Sum has no Go twin") {
		t.Errorf("the JVM has not kept tezling's log: %v", err)
	}
	left, _ := filepath.Glob(filepath.Join(minicluster.Shared(t).Dir, "yarn/nodes/*/*/usercache/*/appcache/*", container.ID, ".tezling-*/*"))
	if len(left) == 0 || slices.ContainsFunc(left, func(path string) bool { return filepath.Base(path) == "task" }) {
		t.Errorf("the hand-over left %q", left)
	}
}

func submit(t *testing.T, job minicluster.Job) *minicluster.Result {
	t.Helper()
	res, err := minicluster.Shared(t).Run(t.Context(), job)
	if err != nil {
		t.Fatal(err)
	}
	t.Logf("the AM's logs are in %s", res.AM.LogDir)
	if len(res.DAGs) == 0 {
		t.Fatalf("no DAG finished:\n%s", res.Output)
	}
	return res
}

// handedOver returns tezling's counters of a DAG, which must have lost no attempt.
func handedOver(t *testing.T, dag minicluster.DAG) map[string]int64 {
	t.Helper()
	tasks := dag.Counters[minicluster.DAGCounters]
	if dag.Status != minicluster.Succeeded || tasks["TOTAL_LAUNCHED_TASKS"] != tasks["NUM_SUCCEEDED_TASKS"] {
		t.Errorf("DAG %d is %s with %v: %s", dag.Number, dag.Status, tasks, dag.Diagnostics)
	}
	counters := maps.Clone(dag.Counters[minicluster.TezlingCounters])
	delete(counters, "PEAK_MEMORY_BYTES")
	delete(counters, "PRESSURE_SPILLS")
	return counters
}

// journal returns a container's decisions as vertex:code.
func journal(t *testing.T, c minicluster.Container) (decisions []string) {
	t.Helper()
	content, err := os.ReadFile(filepath.Join(c.LogDir, jvm.JournalName))
	if err != nil {
		t.Fatal(err)
	}
	for line := range strings.Lines(string(content)) {
		var d jvm.Decision
		if err := json.Unmarshal([]byte(line), &d); err != nil || d.Format != 1 || d.Container != c.ID || (d.Code == "") != (d.Runtime == jvm.Native) {
			t.Errorf("the journal has %q: %v", line, err)
		}
		decisions = append(decisions, d.Vertex+":"+d.Code)
	}
	return decisions
}
