//go:build long

package sdk

import (
	"bytes"
	"context"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/tezling/tezling/internal/submit/cluster"
	"github.com/tezling/tezling/internal/submit/plan"
	"github.com/tezling/tezling/internal/submit/progress"
	"github.com/tezling/tezling/internal/testkit/minicluster"
	"github.com/tezling/tezling/test/internal/jobtest"
)

// stockWordCount is Tez's own example, whose classes have twins.
func stockWordCount(t *testing.T, files plan.Site, name, in, out string) *plan.DAG {
	t.Helper()
	const (
		example = "org.apache.tez.examples.WordCount$"
		text    = "org.apache.hadoop.io.Text"
		count   = "org.apache.hadoop.io.IntWritable"
	)
	source, err := files.FileSource("Input", plan.TextInput, []string{files.Qualify(in)}, nil)
	must(t, err)
	sink := files.FileSink("Output", plan.TextOutput, files.Qualify(out), text, count, nil)
	return &plan.DAG{
		Name: name,
		Vertices: []*plan.Vertex{
			{Name: "Tokenizer", Processor: plan.Descriptor{Class: example + "TokenProcessor"}, Parallelism: plan.Undecided, Sources: []plan.Source{source}},
			{Name: "Summation", Processor: plan.Descriptor{Class: example + "SumProcessor"}, Parallelism: 1, Sinks: []plan.Sink{sink}},
		},
		Edges: []plan.Edge{plan.Shuffle{Key: text, Value: count}.Ordered("Tokenizer", "Summation")},
	}
}

func TestSession(t *testing.T) {
	s := newSite(t, minicluster.Shared(t), settings{"tez.am.container.idle.release-timeout-min.millis": "60000", "tez.am.container.idle.release-timeout-max.millis": "60000"})
	t.Setenv("HADOOP_CONF_DIR", s.confDir)
	t.Setenv("TEZ_CONF_DIR", s.confDir)
	var log bytes.Buffer
	runner, err := cluster.New(cluster.Options{Binary: jobtest.Build(t, "cmd/tezling"), Log: &log})
	must(t, err)
	defer runner.Close()
	ctx, cancel := context.WithTimeout(t.Context(), jobTimeout)
	defer cancel()
	in := s.put(t, "in put", "b a b\n")
	side := filepath.Join(t.TempDir(), "side")
	must(t, os.WriteFile(side, []byte("x"), 0o600))

	run := func(name string, files ...plan.File) (containers []string) {
		t.Helper()
		dag := stockWordCount(t, runner.Site(), name, in, s.dir+"/"+name)
		dag.Files = files
		result, err := progress.Run(ctx, runner, dag, &log, false)
		must(t, err)
		if got := s.lines(t, s.dir+"/"+name); !slices.Equal(got, []string{"a\t1\n", "b\t2\n"}) {
			t.Errorf("%s wrote %q", name, got)
		}
		if got := result.Vertices["Summation"][minicluster.TaskCounters]["OUTPUT_RECORDS"]; got != 2 {
			t.Errorf("%s counted %d output records", name, got)
		}
		app := "application" + result.ID[len("dag"):strings.LastIndexByte(result.ID, '_')]
		attempts := "syslog_attempt" + result.ID[len("dag"):] + "_*"
		logs, err := filepath.Glob(filepath.Join(s.Dir, "yarn", "nodes", "*", "*", app, "*", attempts))
		must(t, err)
		set := make(map[string]bool)
		for _, log := range logs {
			set[filepath.Dir(log)] = true
		}
		if len(set) == 0 {
			t.Fatalf("%s left no logs", name)
		}
		return slices.Collect(maps.Keys(set))
	}
	shares := func(a, b []string) bool {
		return slices.ContainsFunc(a, func(container string) bool { return slices.Contains(b, container) })
	}
	first := run("first")

	_, err = runner.Run(ctx, stockWordCount(t, runner.Site(), "nothing", s.dir+"/none*", s.dir+"/nothing"), nil)
	if err == nil || strings.Contains(err.Error(), "\tat ") {
		t.Fatalf("a glob with no match: %v", err)
	}
	expect(t, err.Error(), "vertex Tokenizer", "matches 0 files")

	if !shares(first, run("second")) {
		t.Error("the second DAG had no warm container")
	}
	if shares(first, run("third", plan.File{Name: "side file", Path: side})) {
		t.Error("a DAG ran in a container that lacks its file")
	}
	must(t, runner.Close())
	s.checkStagingIsEmpty(t)
	if strings.Count(log.String(), "Submitted application_") != 1 || strings.Count(log.String(), "NATIVE_TASKS=2\n") != 3 {
		t.Errorf("want one application, and three DAGs in Go:\n%s", &log)
	}
}
