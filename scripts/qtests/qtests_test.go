package main

import (
	"errors"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tezling/tezling/internal/testkit/minicluster"
	"github.com/tezling/tezling/internal/testkit/sqlscript"
)

func TestExclusions(t *testing.T) {
	for script, want := range map[string]string{
		"SELECT location FROM t":                      "",
		"FROM t INSERT INTO u SELECT 1":               "",
		"CREATE TABLE t (n int); EXPLAIN SELECT 1":    "neither",
		"dfs -rmr /a; SELECT 1":                       "paths of its own",
		"CREATE TABLE t LOCATION '/a'; SELECT 1":      "paths of its own",
		"set hive.metastore.uris=elsewhere; SELECT 1": "other services",
		"ADD JAR a.jar; SELECT 1":                     "Hive's build",
	} {
		statements, err := sqlscript.Split([]byte(script))
		if got := exclusion(statements); err != nil || !strings.Contains(got, want) || want == "" && got != "" {
			t.Errorf("%s gives %q and %v, want %q", script, got, err, want)
		}
	}
}

func TestAHandOverIsNotNative(t *testing.T) {
	dag := minicluster.DAG{Counters: map[string]map[string]int64{
		minicluster.TezlingCounters: {"NATIVE_TASKS": 1}, minicluster.DAGCounters: {"NUM_SUCCEEDED_TASKS": 2},
	}}
	o := outcome{Verdict: native}
	o.count(step{Answer: minicluster.Answer{DAGs: []minicluster.DAG{dag}, Log: "INFO tezling: Map 1 stays on the JVM: no twin\n"}})
	if o.Verdict != partlyJava || o.Detail != "no twin" || o.Writes != (tally{All: 1}) {
		t.Errorf("got %+v", o)
	}
}

func TestAWrongFileStaysWrongAndFailsTheRun(t *testing.T) {
	o := outcome{Verdict: noDAG, Reasons: []string{"rare", "common", "common"}}
	o.worsen(wrong, "line 3")
	o.worsen(failsOnJava, "line 9")
	file := filepath.Join(t.TempDir(), "new", "a.json")
	_, first := remember(file, func() (outcome, error) { return o, nil })
	kept, second := remember(file, func() (outcome, error) { return outcome{}, errors.New("it ran again") })
	if err := errors.Join(first, second); err != nil {
		t.Fatal(err)
	}
	var report strings.Builder
	err := summarize(&report, []outcome{kept})
	if err == nil || !strings.Contains(report.String(), "2 common\n     1 rare") {
		t.Errorf("got %v and\n%s", err, &report)
	}
}

func TestOtherRowsAreWrongUnlessAnOpenWriteCameBefore(t *testing.T) {
	ran := func(text, row string) step {
		return step{sqlscript.Statement{Text: text}, minicluster.Answer{Rows: []string{row}, DAGs: make([]minicluster.DAG, 1)}}
	}
	for write, want := range map[string]verdict{"INSERT INTO t SELECT * FROM u": wrong, "INSERT INTO t SELECT * FROM u LIMIT 1": native} {
		got := judge([]step{ran(write, "a"), ran("SELECT * FROM t", "a")}, []step{ran(write, "b"), ran("SELECT * FROM t", "b")})
		if got.Verdict != want || got.Writes.Native != 1 || got.Queries.Native != 1 {
			t.Errorf("%s gives %+v, want %s", write, got, want)
		}
	}
}

func TestWrittenTables(t *testing.T) {
	for statement, want := range map[string]string{
		"FROM s INSERT OVERWRITE TABLE B PARTITION (p) SELECT 1 insert\ninto db.a SELECT 2 INSERT INTO TABLE b SELECT 3": "b db.a",
		"create external table if not exists `t` as select 1":                                                            "`t`",
		"ANALYZE TABLE t COMPUTE STATISTICS":                                                                             "",
	} {
		if got := strings.Join(writtenTables(statement), " "); got != want {
			t.Errorf("%s gives %q, want %q", statement, got, want)
		}
	}
}
