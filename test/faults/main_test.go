//go:build long

// Package faults breaks a native OrderedWordCount on a real cluster, and wants
// exact output all the same. Containers reach the AM through a relay, which
// holds a task at a chosen call while the fault strikes.
package faults

import (
	"bytes"
	"cmp"
	"fmt"
	"io"
	"maps"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/tezling/tezling/internal/testkit/minicluster"
)

func TestMain(m *testing.M) { minicluster.Main(m) }

type settings = map[string]string

// OrderedWordCount's vertices, and the calls to the AM that a trap can wait for.
const (
	tokenizer = iota
	summation
	sorter

	heartbeat = "heartbeat"
	canCommit = "canCommit"
)

const inputSize, splits, reducers = 1 << 20, 4, 2

var applicationSettings = settings{
	// The AM fills a node, so on two nodes all tasks share the other.
	"tez.am.resource.memory.mb":   "4096",
	"tez.task.resource.memory.mb": "1024",
	"tez.runtime.io.sort.mb":      "4",
	// Or the AM would redo a node's tasks before any consumer met the fault.
	"tez.am.node-blacklisting.enabled": "false",
	// A vertex starts when the one before it has finished.
	"tez.shuffle-vertex-manager.min-src-fraction": "1",
	"tez.shuffle-vertex-manager.max-src-fraction": "1",

	"mapreduce.input.fileinputformat.split.maxsize": strconv.Itoa(inputSize / splits),
	"tez.grouping.split-count":                      strconv.Itoa(splits),
	"tez.task.get-task.sleep.interval-ms.max":       "25",
}

type attemptID struct {
	application               string
	dag, vertex, task, number int
}

func (a attemptID) String() string {
	return fmt.Sprintf("attempt_%s_%d_%02d_%06d_%d", a.application, a.dag, a.vertex, a.task, a.number)
}

func (a attemptID) next() attemptID {
	a.number++
	return a
}

// firstMap returns the first attempt of the first Tokenizer task in a's DAG.
func (a attemptID) firstMap() attemptID {
	return attemptID{application: a.application, dag: a.dag, vertex: tokenizer}
}

// scenario is one DAG with its faults. check proves that they struck.
type scenario struct {
	name     string
	settings settings
	traps    []*trap
	check    func(*testing.T, outcome)
}

// outcome is what became of a scenario.
type outcome struct {
	minicluster.DAG
	result *minicluster.Result
	amLog  string
	caught []call // by trap
}

// run runs the scenarios in one application: a session, if there are several.
func run(t *testing.T, c *minicluster.Cluster, application settings, scenarios ...scenario) {
	t.Helper()
	text, err := io.ReadAll(minicluster.ZipfText(1, inputSize))
	must(t, err)
	dir := c.TempDir(t)
	input := path.Join(dir, "input")
	must(t, c.Put(input, bytes.NewReader(text)))
	bundle, err := c.Bundle()
	must(t, err)

	var jobs []minicluster.Job
	var traps []*trap
	for i, s := range scenarios {
		args := []string{input, path.Join(dir, strconv.Itoa(i)), strconv.Itoa(reducers)}
		jobs = append(jobs, minicluster.Job{Class: minicluster.OrderedWordCount, Settings: s.settings, Args: args})
		for _, trap := range s.traps {
			trap.dag = i + 1
			traps = append(traps, trap)
		}
	}
	job := jobs[0]
	if len(jobs) > 1 {
		job = minicluster.Session(jobs...)
	}
	relay := startRelay(t, traps)
	all := settings{"tez.aux.uris": bundle + "#tezling", "tez.task.launch.env": "BASH_ENV=" + relay.script}
	for _, more := range []settings{applicationSettings, application, job.Settings} {
		maps.Copy(all, more)
	}
	job.Settings = all

	res, err := c.Run(t.Context(), job)
	must(t, err)
	t.Logf("the AM's logs are in %s", res.AM.LogDir)
	if len(res.DAGs) != len(scenarios) || res.ExitCode != 0 {
		t.Errorf("the client's exit code is %d after %d DAGs:\n%s", res.ExitCode, len(res.DAGs), res.Output[max(0, len(res.Output)-4000):])
	}
	if err := res.RanOn(minicluster.Tezling); err != nil {
		t.Error(err)
	}
	amLog, err := res.AM.Log()
	must(t, err)
	want := orderedCounts(text)
	for i, dag := range res.DAGs {
		t.Run(scenarios[i].name, func(t *testing.T) {
			t.Logf("DAG %d took %v", dag.Number, dag.Time)
			if dag.Status != minicluster.Succeeded {
				t.Fatalf("the DAG is %s: %s", dag.Status, dag.Diagnostics)
			}
			got, err := c.ReadDir(jobs[i].Args[1])
			must(t, err)
			if err := minicluster.CompareWordCounts(want, got); err != nil {
				t.Error(err)
			}
			scenarios[i].check(t, outcome{dag, res, amLog, relay.caught(t, scenarios[i].traps)})
		})
	}
}

// orderedCounts returns the files that OrderedWordCount must make of a text.
func orderedCounts(text []byte) map[string][]byte {
	counts := make(map[string]int)
	for word := range strings.FieldsSeq(string(text)) {
		counts[word]++
	}
	var lines []byte
	for _, word := range slices.SortedFunc(maps.Keys(counts), func(a, b string) int { return cmp.Compare(counts[a], counts[b]) }) {
		lines = fmt.Appendf(lines, "%s\t%d\n", word, counts[word])
	}
	return map[string][]byte{"_SUCCESS": nil, "part-v002-o000-r-00000": lines}
}

// wantEnd checks the AM's last word on an attempt.
func (o outcome) wantEnd(t *testing.T, attempt attemptID, status, cause string) {
	t.Helper()
	finished := regexp.MustCompile(`TASK_ATTEMPT_FINISHED\]: .*taskAttemptId=` + attempt.String() + `, .*?status=(\w+)(?:, taskFailureType=\w+)?(?:, errorEnum=(\w+))?`)
	ends := finished.FindAllStringSubmatch(o.amLog, -1)
	if len(ends) == 0 {
		t.Errorf("%s never finished, want %s", attempt, status)
	} else if end := ends[len(ends)-1]; end[1] != status || end[2] != cause {
		t.Errorf("%s is %s (%s), want %s (%s)", attempt, end[1], end[2], status, cause)
	}
}

// wantRedone checks that an attempt ended badly, and that the next succeeded.
func (o outcome) wantRedone(t *testing.T, attempt attemptID, status, cause string) {
	t.Helper()
	o.wantEnd(t, attempt, status, cause)
	o.wantEnd(t, attempt.next(), minicluster.Succeeded, "")
}

// logs returns what the attempts wrote whose ids start with the prefix.
func (o outcome) logs(t *testing.T, prefix string) string {
	t.Helper()
	var all []byte
	for _, c := range o.result.Tasks {
		files, err := os.ReadDir(c.LogDir)
		must(t, err)
		for _, file := range files {
			if strings.HasPrefix(file.Name(), "syslog_"+prefix) {
				log, err := os.ReadFile(filepath.Join(c.LogDir, file.Name()))
				must(t, err)
				all = append(all, log...)
			}
		}
	}
	return string(all)
}

// wantBlame checks that a Summation task logged an error with a producer's
// attempt and the given cause.
func (o outcome) wantBlame(t *testing.T, producer attemptID, cause string) {
	t.Helper()
	logs := o.logs(t, fmt.Sprintf("attempt_%s_%d_%02d_", producer.application, producer.dag, summation))
	line := regexp.MustCompile(`error=.*` + producer.String() + `.*(` + cause + `).*`).FindString(logs)
	if line == "" {
		t.Errorf("no consumer blames %s for %q:\n%s", producer, cause, logs)
	}
	t.Log(line)
}

func (o outcome) lostAttempts() int64 {
	counters := o.Counters[minicluster.DAGCounters]
	return counters["NUM_FAILED_TASKS"] + counters["NUM_KILLED_TASKS"]
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
