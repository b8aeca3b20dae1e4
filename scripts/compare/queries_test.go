package main

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/tezling/tezling/internal/admin/explain"
	"github.com/tezling/tezling/internal/testkit/minicluster"
)

var twoQueries = []statement{{name: "Q1"}, {name: "Q2"}}

// costing returns a step of three tasks, two of which ran in Go.
func costing(cpu, seconds, memory float64, rows ...string) step {
	dag := minicluster.DAG{Counters: map[string]map[string]int64{
		minicluster.DAGCounters: {"NUM_SUCCEEDED_TASKS": 3}, minicluster.TezlingCounters: {"NATIVE_TASKS": 2},
	}}
	return step{minicluster.Answer{Rows: rows, DAGs: []minicluster.DAG{dag}}, figures{taskCPU: cpu, dagTime: seconds, largestContainer: memory}}
}

func TestQueryReport(t *testing.T) {
	warm := pass{costing(8, 5, 900, "a", "b"), costing(2, 1, 600)}
	native := []pass{{costing(1, 1, 100, "b", "a"), costing(0.5, 2, 300)}, {costing(2, 1, 100, "a", "b"), costing(0.5, 2, 300)}}
	q := newQueryOutcomes(queryWorkloads(0.5)[1], twoQueries, warm)
	q.add(jvmFresh, []pass{{costing(30, 15, 700), costing(10, 8, 500)}})
	q.add(jvmWarm, []pass{warm})
	q.add(tezlingWarm, native)
	if err := q.checkRows(tezlingWarm, native); err != nil {
		t.Fatal(err)
	}
	withoutLimit := queryReport(q)
	limit, err := parseDuckDB([]byte(`[[{"Rows": 2, "CPU": 9}, {}], [{"Rows": 2, "CPU": 0.75, "Time": 1, "PeakMB": 50}, {"CPU": 0.25, "Time": 1, "PeakMB": 60}]]`), q.rows)
	if err != nil {
		t.Fatal(err)
	}
	q.add(duckDB, limit)
	report := queryReport(q)
	for _, want := range []string{
		"## tpch-parquet, TPC-H at scale factor 0.5\n",
		"match. Those of Q1 match in another order.\n",
		"| Q1 | 30.00 s | 8.00 s | 1.50 s (1.00–2.00) | 0.75 s | 20.0 | 5.3 | 2.0 |\n",
		"| All | 40.00 s | 10.00 s | 2.00 s (1.50–2.50) | 1.00 s | 20.0 | 5.0 | 2.0 |\n",
		"| All | 700 MB | 900 MB | 300 MB (300–300) | 60 MB | 2.3 | 3.0 | 5.0 |\n",
		"| Task CPU of all queries | 5.0 | ≥ 10 | no |\n",
		"| DAG time of all queries | 2.0 | ≥ 4 | no |\n",
		"| Task CPU, tezling / DuckDB | 2.0 | ≤ 2 | yes |\n",
		"| DAG time of the worst query | 0.500 (Q2) | ≥ 1 | no |\n",
		"| Peak memory over all queries | 3.0 | ≥ 3 | yes |\n",
	} {
		if !strings.Contains(report, want) {
			t.Errorf("%q is not in\n%s", want, report)
		}
	}
	if want := "| Q2 | 8.00 s | 1.00 s | 2.00 s (2.00–2.00) |  | 4.0 | 0.500 |  |\n"; !strings.Contains(withoutLimit, want) {
		t.Errorf("%q is not in\n%s", want, withoutLimit)
	}
}

func TestOtherRowsAreAnError(t *testing.T) {
	q := newQueryOutcomes(workload{}, twoQueries, pass{costing(1, 1, 1, "0.30000000000000004"), costing(1, 1, 1, "1.50")})
	err := q.checkRows(tezlingWarm, []pass{{costing(1, 1, 1, "0.3"), costing(1, 1, 1, "1.51")}})
	if err == nil || !strings.HasPrefix(err.Error(), "Q2 on tezling") || q.agreements[0] != rounded {
		t.Errorf("got %v and %v", err, q.agreements)
	}
	if _, err := parseDuckDB([]byte(`[[{"Rows": 1}, {"Rows": 2}]]`), q.rows); err == nil {
		t.Error("DuckDB may give more rows than Hive")
	}
}

func TestCheckContainers(t *testing.T) {
	for _, c := range []struct {
		passes string // a word for each query, and a letter for each attempt's container
		warm   bool
		want   string
	}{
		{"a ab, ba b", true, ""},
		{"a ab, a bc", true, "query 2 of pass 2 was not warm"},
		{"ab cd, ab cd", true, "used 4 containers"},
		{"aab cd", false, ""},
		{"ab cb", false, "query 2 was not fresh"},
	} {
		var passes []pass
		for queries := range strings.SplitSeq(c.passes, ",") {
			var p pass
			for _, ids := range strings.Fields(queries) {
				p = append(p, step{Answer: minicluster.Answer{DAGs: []minicluster.DAG{{Containers: strings.Split(ids, "")}}}})
			}
			passes = append(passes, p)
		}
		err := checkContainers(passes, c.warm)
		if (err == nil) != (c.want == "") || err != nil && !strings.Contains(err.Error(), c.want) {
			t.Errorf("%q gives %v, want %q", c.passes, err, c.want)
		}
	}
}

func TestScriptReport(t *testing.T) {
	const want = `
my.sql: SOME ROWS DIFFER.
Each pair of figures is stock Hive / tezling, from a new session whose containers had to start.

         Rows       Tasks in Go   Task CPU                  DAG time                  Peak memory
Line 2   1, match   2 of 3        8.00 s / 1.00 s = 8.0     4.00 s / 2.00 s = 2.0     300 MB / 30 MB = 10.0
Line 5   DIFFER     2 of 3        2.00 s / 1.00 s = 2.0     1.00 s / 1.00 s = 1.000   400 MB / 20 MB = 20.0
All                 4 of 6        10.00 s / 2.00 s = 5.0    5.00 s / 3.00 s = 1.667   400 MB / 30 MB = 13.3

These vertices stayed on the JVM:
  Line 5, Map 1: no twin

`
	s := script{title: "my.sql", statements: []statement{{name: "Line 1"}, {name: "Line 2"}, {name: "Line 5"}}}
	stock := pass{{Answer: minicluster.Answer{Rows: []string{"a path"}}}, costing(8, 4, 300, "a"), costing(2, 1, 400, "b")}
	native := pass{{}, costing(1, 2, 30, "a"), costing(1, 1, 20, "c")}
	got, err := scriptReport(s, stock, native, [][]string{nil, nil, {"Map 1: no twin"}})
	if diff := cmp.Diff(strings.Fields(want), strings.Fields(got)); diff != "" {
		t.Error(diff)
	}
	if err == nil || !strings.HasPrefix(err.Error(), "Line 5: row 1") {
		t.Errorf("got %v", err)
	}
}

func TestDescribeStays(t *testing.T) {
	onJVM := func(name, reason string) explain.Vertex {
		return explain.Vertex{Name: name, JVM: 1, Reasons: []explain.Reason{{Reason: reason}}}
	}
	e := &explain.Explanation{DAGs: []explain.DAG{
		{ID: "dag_1_0001_1", Vertices: []explain.Vertex{onJVM("Map 1", "reused"), onJVM("Map 2", "Brotli"), {Name: "Reducer 3", Native: 1}}},
		{ID: "dag_1_0001_11", Vertices: []explain.Vertex{onJVM("Map 4", "of another query")}},
	}}
	got := describeStays(e, []minicluster.DAG{{Number: 1}}, "INFO Hook: tezling: Map 1 stays on the JVM: no twin\n")
	if diff := cmp.Diff([]string{"Map 1: no twin", "Map 2: Brotli"}, got); diff != "" {
		t.Error(diff)
	}
}
