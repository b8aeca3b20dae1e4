//go:build long

// Package program runs a Go processor as one vertex of a DAG that Java builds.
package program

import (
	"bytes"
	"maps"
	"os"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/tezling/tezling/internal/testkit/minicluster"
	"github.com/tezling/tezling/test/internal/jobtest"
)

func TestMain(m *testing.M) { minicluster.Main(m) }

func buildRanker(t *testing.T) []byte {
	program, err := os.ReadFile(jobtest.Build(t, "test/program/testdata/ranker"))
	if err != nil {
		t.Fatal(err)
	}
	return program
}

func TestGoVertexBetweenJVMVertices(t *testing.T) {
	c := minicluster.Shared(t)
	dir := c.TempDir(t)
	in, program := path.Join(dir, "in"), path.Join(dir, "ranker")
	for name, content := range map[string][]byte{in: []byte("b a 語 b\nc b 語 a\nd\n"), program: buildRanker(t)} {
		if err := c.Put(name, bytes.NewReader(content)); err != nil {
			t.Fatal(err)
		}
	}
	const want = "b 3\t1.5\na 2\t1.0\n語 2\t1.0\nc 1\t0.5\nd 1\t0.5\n"

	// Both sites load the hook in every container.
	for _, enabled := range []string{"true", "false"} {
		t.Run("tezling.enabled="+enabled, func(t *testing.T) {
			out := func(i int) string { return path.Join(dir, enabled+strconv.Itoa(i)) }
			var dags []minicluster.Job
			for i, parameters := range []string{`{"Divisor":2}`, `{"Divisor":2}`, `{}`} {
				dags = append(dags, minicluster.Job{Class: "tezling.session.Ranking", Args: []string{in, out(i), program, parameters}})
			}
			job := minicluster.Session(dags...)
			job.Runtime = minicluster.Tezling
			job.Settings = map[string]string{
				"tezling.enabled":                                  enabled,
				"tez.task.resource.memory.mb":                      "512",
				"tez.runtime.io.sort.mb":                           "4",
				"tez.am.task.max.failed.attempts":                  "1",
				"tez.am.container.reuse.enabled":                   "true",
				"tez.am.container.idle.release-timeout-min.millis": "60000",
				"tez.am.container.idle.release-timeout-max.millis": "60000",
			}
			res, err := c.Run(t.Context(), job)
			if err != nil {
				t.Fatal(err)
			}
			if len(res.DAGs) != len(dags) {
				t.Fatalf("%d DAGs finished:\n%s", len(res.DAGs), res.Output[max(0, len(res.Output)-4000):])
			}
			var reused int64
			for i, dag := range res.DAGs[:2] {
				files, err := c.ReadDir(out(i))
				if got := string(bytes.Join(slices.Collect(maps.Values(files)), nil)); got != want {
					t.Fatalf("DAG %d wrote %q, %v: %s", i+1, got, err, dag.Diagnostics)
				}
				tasks := dag.Counters[minicluster.DAGCounters]
				if dag.Counters[minicluster.TezlingCounters]["NATIVE_TASKS"] != 3 || dag.Counters["ranker"]["WORDS"] != 5 || tasks["TOTAL_LAUNCHED_TASKS"] != 5 {
					t.Errorf("DAG %d has the counters %v", i+1, dag.Counters)
				}
				reused += tasks["TOTAL_CONTAINER_REUSE_COUNT"]
			}
			executables := make(map[string]int)
			for _, container := range res.Tasks {
				executables[container.Executable]++
			}
			t.Logf("containers: %v, reused %d times", executables, reused)
			if executables["java"] == 0 || executables["ranker"] == 0 || reused == 0 {
				t.Error("want containers of both kinds, and some reuse")
			}
			if !regexp.MustCompile(`panic at \S*ranker/main.go:\d+: runtime error: integer divide by zero`).MatchString(res.DAGs[2].Diagnostics) ||
				!strings.Contains(res.Output, "ranker/main.go:") {
				t.Errorf("the panic did not reach the client: %s", res.DAGs[2].Diagnostics)
			}
		})
	}
}
