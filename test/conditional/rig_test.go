// Package conditional runs conditional groups locally and under the real AM.
package conditional

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/tezling/tezling/internal/base/writable"
	"github.com/tezling/tezling/internal/submit/local"
	"github.com/tezling/tezling/internal/submit/plan"
	"github.com/tezling/tezling/internal/testkit/minicluster"
)

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func expect(t testing.TB, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("no %q in:\n%s", part, text[max(len(text)-4000, 0):])
		}
	}
}

// joinData runs joindatagen's vertex, and returns the directory of its outputs:
// stream, hash and expected.
func joinData(t testing.TB, stream, hash int64) string {
	t.Helper()
	const tasks = 2
	dir := t.TempDir()
	generator := &plan.Vertex{Name: "datagen", Parallelism: tasks, Processor: plan.Descriptor{
		Class:   "org.apache.tez.examples.JoinDataGen$GenDataProcessor",
		Payload: writable.AppendInt64(writable.AppendInt64(nil, stream/tasks), hash/tasks),
	}}
	for _, name := range []string{"stream", "hash", "expected"} {
		sink := plan.Site{}.FileSink(name+"output", plan.TextOutput, "file:"+filepath.Join(dir, name), writable.Text.Class, "org.apache.hadoop.io.NullWritable", nil)
		generator.Sinks = append(generator.Sinks, sink)
	}
	runner, err := local.New(local.Options{})
	must(t, err)
	defer runner.Close()
	_, err = runner.Run(t.Context(), &plan.DAG{Name: "joindatagen", Vertices: []*plan.Vertex{generator}}, nil)
	must(t, err)
	return dir
}

// lines returns the sorted lines of a committed directory.
func lines(t testing.TB, dir string) (all []string) {
	t.Helper()
	_, err := os.Stat(filepath.Join(dir, "_SUCCESS"))
	must(t, err)
	parts, err := filepath.Glob(filepath.Join(dir, "part-*"))
	must(t, err)
	for _, part := range parts {
		content, err := os.ReadFile(part)
		must(t, err)
		all = slices.AppendSeq(all, strings.Lines(string(content)))
	}
	slices.Sort(all)
	return all
}

// amLog returns what all of an application's AMs have logged about one DAG.
func amLog(t testing.TB, c *minicluster.Cluster, dagID string) string {
	t.Helper()
	names, err := filepath.Glob(filepath.Join(c.Dir, "yarn", "nodes", "*", "*", application(dagID), "*", "syslog_"+dagID))
	must(t, err)
	var log strings.Builder
	for _, name := range names {
		content, err := os.ReadFile(name)
		must(t, err)
		log.Write(content)
	}
	return log.String()
}

func application(dagID string) string {
	return "application" + dagID[len("dag"):strings.LastIndexByte(dagID, '_')]
}

var attemptStarted = regexp.MustCompile(`\[Event:TASK_ATTEMPT_STARTED\]: vertexName=(\w+)`)

// started returns the vertices of which an AM's log shows an attempt.
func started(log string) map[string]bool {
	vertices := make(map[string]bool)
	for _, m := range attemptStarted.FindAllStringSubmatch(log, -1) {
		vertices[m[1]] = true
	}
	return vertices
}
