//go:build hive

package hive

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/tezling/tezling/internal/testkit/hiverows"
	"github.com/tezling/tezling/internal/testkit/minicluster"
)

var mixedQueries = []int{3, 9, 18, 21}

// withoutReuse keeps the tasks of other vertices from meeting a container that has become a JVM.
func withoutReuse(warehouse string) minicluster.HiveOptions {
	return minicluster.HiveOptions{Runtime: minicluster.Tezling, Warehouse: warehouse, Settings: settings{"tez.am.container.reuse.enabled": "false"}}
}

func TestEachVertexOnJava(t *testing.T) {
	suite := tpch(t, small)
	hive := start(t, withoutReuse(suite.warehouse))
	hive.run(t, "USE tpch_orc")
	for _, number := range mixedQueries {
		for name, plan := range map[string]settings{"default": byDefault, "shuffled": shuffled} {
			t.Run(fmt.Sprintf("%d/%s", number, name), func(t *testing.T) {
				eachVertexOnJava(t, hive, plan, suite.queries[number-1].Text, func(rows []string) error { return hiverows.Diff(suite.answers[number-1].Rows, rows) })
			})
		}
	}
}

func eachVertexOnJava(t *testing.T, hive *session, plan settings, query string, check func(rows []string) error) {
	hive.use(t, plan)
	tasks := make(map[string]int64)
	for _, dag := range hive.native(t, query).DAGs {
		for _, vertex := range dag.Vertices {
			tasks[vertex]++
		}
	}
	for vertex, count := range tasks {
		hive.use(t, plan, settings{"tezling.jvm.vertices": vertex})
		got := hive.run(t, query)
		if err := check(got.Rows); err != nil {
			t.Errorf("with %s on Java: %v", vertex, err)
		}
		if err := ranWith(got, "LISTED_VERTEX"); err != nil || counter(got, minicluster.TezlingCounters, "JVM_TASKS") != count {
			t.Errorf("the JVM did not run just the %d tasks of %s: %v", count, vertex, err)
		}
	}
}

// halved describes a session in which every other container is a JVM, as on a node where the binary does not run.
func halved(t *testing.T, warehouse string) minicluster.HiveOptions {
	bundle, err := minicluster.Shared(t).Bundle()
	if err != nil {
		t.Fatal(err)
	}
	hook := filepath.Join(t.TempDir(), "half.sh")
	err = os.WriteFile(hook, []byte("case $CONTAINER_ID in *[13579]) . ./tezling/hook.sh ;; esac\n"), 0o644)
	if err != nil {
		t.Fatal(err)
	}
	return minicluster.HiveOptions{Runtime: minicluster.JVM, Warehouse: warehouse, Settings: settings{
		"hive.exec.pre.hooks": minicluster.HiveHook, "tez.aux.uris": bundle + "#tezling",
		"tez.task.launch.env": "BASH_ENV=" + hook, "tez.am.container.reuse.enabled": "false",
	}}
}

// mixedVertices returns the vertices of a query that had tasks in both runtimes.
func mixedVertices(t *testing.T, hive *session, answer minicluster.Answer) (mixed []string) {
	usage, err := hive.Usage(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	programs := make(map[string]string)
	for _, container := range usage.Tasks {
		programs[container.ID] = container.Executable
	}
	ran := make(map[[2]string]bool)
	for _, dag := range answer.DAGs {
		for i, vertex := range dag.Vertices {
			ran[[2]string{vertex, programs[dag.Containers[i]]}] = true
			if ran[[2]string{vertex, "java"}] && ran[[2]string{vertex, "tezling"}] && !slices.Contains(mixed, vertex) {
				mixed = append(mixed, vertex)
			}
		}
	}
	return mixed
}

func TestOneVertexInBothRuntimes(t *testing.T) {
	suite := tpch(t, small)
	hive := start(t, halved(t, suite.warehouse))
	hive.run(t, "USE tpch_textfile")
	// Set once: Hive refuses the empty value that would reset it between queries.
	hive.run(t, "SET mapreduce.input.fileinputformat.split.maxsize=2000000")
	splits := settings{"tez.grouping.min-size": "1000000", "tez.grouping.max-size": "2000000", "mapreduce.job.reduces": "3"}
	for _, number := range mixedQueries {
		for name, plan := range map[string]settings{"default": byDefault, "shuffled": shuffled} {
			t.Run(fmt.Sprintf("%d/%s", number, name), func(t *testing.T) {
				hive.use(t, splits, plan)
				got := hive.run(t, suite.queries[number-1].Text)
				if err := hiverows.Diff(suite.answers[number-1].Rows, got.Rows); err != nil {
					t.Error(err)
				}
				if mixed := strings.Join(mixedVertices(t, hive, got), ", "); !strings.Contains(mixed, "Map") || !strings.Contains(mixed, "Reducer") {
					t.Errorf("only these vertices ran in both runtimes: %s", mixed)
				}
			})
		}
	}
}

// The script of the mixed tests has a query for each operator and each kind of edge.
const everyOperator = "testdata/operators.sql"

func TestEachOperatorOnJava(t *testing.T) { scriptWithEachVertexOnJava(t, everyOperator) }

func TestNestedValuesBetweenRuntimes(t *testing.T) {
	scriptWithEachVertexOnJava(t, "testdata/nested_edges.sql")
}

func scriptWithEachVertexOnJava(t *testing.T, file string) {
	hive := withTables(t, withoutReuse(""))
	eachQuery(t, hive, file, func(t *testing.T, q scriptQuery) {
		want := q.stockRows(t, hive, byDefault)
		eachVertexOnJava(t, hive, q.settings, q.text, func(rows []string) error { return q.diff(want, rows) })
	})
}

func TestEachOperatorInBothRuntimes(t *testing.T) {
	hive := withTables(t, halved(t, ""))
	hive.run(t, "SET tez.grouping.split-count=4")
	eachQuery(t, hive, everyOperator, func(t *testing.T, q scriptQuery) {
		want := q.stockRows(t, hive, byDefault)
		hive.use(t, settings{"mapreduce.job.reduces": "3"}, q.settings)
		got := hive.run(t, q.text)
		if err := q.diff(want, got.Rows); err != nil {
			t.Error(err)
		}
		mixed := mixedVertices(t, hive, got)
		t.Log("in both runtimes:", mixed)
		if len(mixed) == 0 {
			t.Error("no vertex ran in both runtimes")
		}
	})
}
