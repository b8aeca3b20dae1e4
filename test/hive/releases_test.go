//go:build hive

package hive

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/tezling/tezling/internal/testkit/hiverows"
	"github.com/tezling/tezling/internal/testkit/minicluster"
	"github.com/tezling/tezling/test/internal/jobtest"
)

var release = flag.String("release", "", "the release of Hive on which \"make test-releases\" runs its tests")

// startRelease lets a query fail at once.
func startRelease(t *testing.T, start func(*testing.T, minicluster.HiveOptions) *session, more settings) *session {
	if *release == "" {
		t.Skip("needs -release")
	}
	hive := start(t, minicluster.HiveOptions{Runtime: minicluster.Tezling, Release: *release, Settings: jobtest.Merge(more, settings{
		"hive.query.reexecution.enabled": "false", "tez.am.task.max.failed.attempts": "1", "tez.am.resource.memory.mb": "768",
		"hive.mapjoin.hybridgrace.hashtable": "false", // stock 3.1.3 fails once that has spilled decimals
	})})
	if version := hive.run(t, "SELECT version()").Rows[0]; !strings.HasPrefix(version, *release+" ") {
		t.Fatalf("the session is one of Hive %s", version)
	}
	return hive
}

// sourceTables returns a statement for each table that the queries mention, which names the files that Hive 4.1 has written.
func sourceTables(t *testing.T, s suite, database string) map[string]string {
	hive := start(t, minicluster.HiveOptions{Runtime: minicluster.JVM, Warehouse: s.warehouse})
	defer hive.end(t)
	statements := make(map[string]string)
	for _, table := range hive.run(t, "SHOW TABLES IN "+database).Rows {
		if !slices.ContainsFunc(s.queries, func(q minicluster.Query) bool { return regexp.MustCompile(`\b` + table + `\b`).MatchString(q.Text) }) {
			continue
		}
		var columns []string
		for _, row := range hive.run(t, "DESCRIBE "+database+"."+table).Rows {
			columns = append(columns, strings.Join(strings.Fields(row)[:2], " "))
		}
		statements[table] = fmt.Sprintf("CREATE EXTERNAL TABLE source_%s (%s) STORED AS ORC LOCATION '%s'", table, strings.Join(columns, ", "), tableDir(t, hive, database+"."+table))
	}
	return statements
}

func TestReleaseRunsTPC(t *testing.T) {
	if *release == "" {
		t.Skip("needs -release")
	}
	suites := map[string]suite{"tpch": tpch(t, small), "tpcds": tpcds(t, small, "3", "5", "7", "27", "28", "42", "88", "97")}
	sources := make(map[string]map[string]string)
	for name, s := range suites {
		sources[name] = sourceTables(t, s, name+"_orc")
	}
	hive := startRelease(t, start, jobtest.Merge(fewContainers, settings{"hive.tez.container.size": "2048", "hive.tez.java.opts": "-Xmx1600m -XX:+UseSerialGC -XX:TieredStopAtLevel=1"}))
	for name, s := range suites {
		hive.run(t, "CREATE DATABASE "+name)
		hive.run(t, "USE "+name)
		for table, statement := range sources[name] {
			hive.run(t, statement)
			hive.onJava(t, fmt.Sprintf("CREATE TABLE %s STORED AS ORC AS SELECT * FROM source_%[1]s", table))
		}
		for i, query := range s.queries {
			s.answers[i] = hive.onJava(t, query.Text)
		}
	}
	for name, s := range suites {
		hive.run(t, "USE "+name)
		for i, query := range s.queries {
			t.Run(name+"/"+query.Name, func(t *testing.T) {
				got := hive.run(t, query.Text)
				s.compare(t, s.answers[i].Rows, got.Rows)
				checkNative(t, got)
			})
		}
	}
}

// takingTurns leaves room for the containers of both runtimes' pools, and keeps them.
var takingTurns = jobtest.Merge(fewContainers, settings{
	"hive.tez.container.size": "512", "hive.tez.java.opts": "-Xmx450m -XX:+UseSerialGC -XX:TieredStopAtLevel=1", "tez.runtime.io.sort.mb": "20",
})

func checkNative(t *testing.T, got minicluster.Answer) {
	t.Helper()
	if err := ranWith(got); err != nil {
		t.Errorf("%v\n%s", err, verdictLine.FindString(got.Log))
	}
}

var columnFacts = regexp.MustCompile(`^(min|max|num_nulls|distinct_count|avg_col_len|max_col_len|num_trues|num_falses)\s`)

// factsOf returns a partitioned table's rows, partitions and statistics.
func factsOf(t *testing.T, hive *session, table string) []string {
	facts := slices.Concat(hive.onJava(t, "SELECT * FROM "+table).Rows, hive.run(t, "SHOW PARTITIONS "+table).Rows)
	partition := table + " PARTITION (p=1)"
	for _, row := range hive.run(t, "DESCRIBE FORMATTED "+partition).Rows {
		if strings.Contains(row, "numRows") || strings.Contains(row, "COLUMN_STATS_ACCURATE") {
			facts = append(facts, row)
		}
	}
	for _, column := range []string{"k", "g", "s", "c", "v", "d", "w", "f", "dt", "ts", "b"} {
		for _, row := range hive.run(t, "DESCRIBE FORMATTED "+partition+" "+column).Rows {
			if columnFacts.MatchString(row) {
				facts = append(facts, column+" "+strings.Join(strings.Fields(row), " "))
			}
		}
	}
	return facts
}

func TestReleaseWritesPartitions(t *testing.T) {
	hive := startRelease(t, withTables, takingTurns)
	hive.run(t, "SET hive.stats.column.autogather=true")
	hive.run(t, "SET hive.exec.dynamic.partition.mode=nonstrict")
	for name, insert := range map[string]string{
		"fixed":   "INSERT INTO %s PARTITION (p=1) SELECT * FROM a",
		"dynamic": "INSERT OVERWRITE TABLE %s PARTITION (p) SELECT *, 1 + nullif(id %% 4, 3) FROM a",
		"united":  "INSERT OVERWRITE TABLE %s PARTITION (p) SELECT *, 1 + id %% 2 FROM a UNION ALL SELECT *, 1 + id %% 3 FROM b",
	} {
		t.Run(name, func(t *testing.T) {
			for _, runtime := range []string{"java", "go", "mixed"} {
				hive.run(t, fmt.Sprintf("CREATE TABLE %s_%s %s PARTITIONED BY (p int) STORED AS ORC", name, runtime, columns))
			}
			hive.onJava(t, fmt.Sprintf(insert, name+"_java"))
			checkNative(t, hive.run(t, fmt.Sprintf(insert, name+"_go")))
			hive.use(t, settings{"tezling.jvm.vertices": "Reducer 2,Reducer 3"})
			hive.run(t, fmt.Sprintf(insert, name+"_mixed"))
			hive.use(t)
			want := factsOf(t, hive, name+"_java")
			for _, runtime := range []string{"go", "mixed"} {
				if err := hiverows.DiffInAnyOrder(want, factsOf(t, hive, name+"_"+runtime)); err != nil {
					t.Errorf("%s: %v", runtime, err)
				}
			}
		})
	}
}

func TestReleaseWritesTransactions(t *testing.T) {
	if *release == "3.1.3" {
		t.Skip("its transactional tables stay on the JVM")
	}
	hive := startRelease(t, withTables, jobtest.Merge(takingTurns, withTransactions().Settings))
	hive.run(t, "CREATE TABLE ledger (id int, s string) PARTITIONED BY (p int) STORED AS ORC TBLPROPERTIES ('transactional'='true')")
	for _, statement := range []string{"INSERT INTO ledger SELECT id, s, id % 3 FROM b", "DELETE FROM ledger WHERE id % 5 = 0", "UPDATE ledger SET s = 'new' WHERE id < 50"} {
		checkNative(t, hive.run(t, statement))
	}
	want := hive.onJava(t, "SELECT id, if(id < 50, 'new', s), id % 3 FROM b WHERE id % 5 <> 0").Rows
	must(t, hiverows.DiffInAnyOrder(want, hive.onJava(t, "SELECT * FROM ledger").Rows))
	must(t, hiverows.DiffInAnyOrder(want, hive.native(t, "SELECT * FROM ledger").Rows))
}

// Each query has two scans that feed one edge. A key that they hash differently gives other rows.
func TestReleaseSharesEdges(t *testing.T) {
	hive := startRelease(t, withTables, takingTurns)
	var queries []string
	for _, key := range []string{"k", "s", "t, d, dt", "f, ts"} {
		queries = append(queries, fmt.Sprintf("SELECT %s, count(*), avg(id), avg(d) FROM (SELECT * FROM a UNION ALL SELECT * FROM b) u GROUP BY %[1]s", key))
	}
	queries = append(queries, "SELECT x.id, y.id FROM a x JOIN b y ON x.k = y.k AND x.s = y.s",
		"SELECT id, k, rank() OVER (PARTITION BY k ORDER BY id) FROM (SELECT id, k FROM a UNION ALL SELECT -id - 1, k FROM b) u")
	for p, plan := range []settings{
		{"mapreduce.job.reduces": "3"},
		{"hive.tez.auto.reducer.parallelism": "true", "hive.exec.reducers.bytes.per.reducer": "20000", "hive.exec.reducers.max": "3", "hive.tez.min.partition.factor": "1"},
	} {
		for q, query := range queries {
			hive.use(t, plan, settings{"hive.auto.convert.join": "false"})
			want := hive.onJava(t, query).Rows
			hive.use(t, plan, settings{"hive.auto.convert.join": "false", "tezling.jvm.vertices": "Map 1", "tezling.strict": "true"})
			// In a pool of its own, no JVM can take the other scan's task.
			hive.run(t, fmt.Sprintf("SET mapreduce.map.env=TURN=%d-%d", p, q))
			got := hive.run(t, query)
			if err := hiverows.DiffInAnyOrder(want, got.Rows); err != nil || counter(got, minicluster.TezlingCounters, "JVM_TASKS") != 1 {
				t.Errorf("%s\nwith %v: %v, %v", query, plan, err, got.DAGs[0].Counters[minicluster.TezlingCounters])
			}
		}
	}
}

// TestReleaseRunsScripts has the queries of [TestScripts] give the release's rows wherever the hook accepts them.
func TestReleaseRunsScripts(t *testing.T) {
	hive := startRelease(t, withTables, takingTurns)
	hive.run(t, "SET hivevar:local=file://"+t.TempDir())
	names, err := filepath.Glob("testdata/*.sql")
	must(t, err)
	for _, name := range names {
		t.Run(strings.TrimSuffix(filepath.Base(name), ".sql"), func(t *testing.T) { runOnRelease(t, hive, name) })
	}
}

func runOnRelease(t *testing.T, hive *session, file string) {
	script, err := os.ReadFile(file)
	must(t, err)
	outcomes := make(map[string]int)
	for text := range strings.SplitSeq(strings.TrimSuffix(string(script), ";\n"), ";\n") {
		q := scriptQuery{text: strings.TrimSpace(comment.ReplaceAllString(text, "")), withComments: text}
		switch {
		case q.text == "RESET":
			must(t, hive.RestoreSettings(t.Context()))
			hive.run(t, "SET hive.stats.column.autogather=false")
		case isQuery.MatchString(q.text):
			outcomes[q.compareIfNative(t, hive)]++
		default:
			_, _ = hive.queryOnJava(t, q.text) // the release may lack a setting or a syntax, and then fails the queries too
		}
	}
	must(t, hive.RestoreSettings(t.Context()))
	t.Log(outcomes)
}

func (s *session) queryOnJava(t *testing.T, statement string) (minicluster.Answer, error) {
	s.run(t, "SET tezling.enabled=false")
	defer s.run(t, "SET tezling.enabled=true")
	return s.Query(t.Context(), statement)
}

func (q scriptQuery) compareIfNative(t *testing.T, hive *session) (outcome string) {
	plan, err := hive.Query(t.Context(), "EXPLAIN "+q.text)
	switch {
	case err != nil:
		return "refused by Hive"
	case strings.Contains(plan.Log, "stays on the JVM"):
		return "handed over"
	}
	want, err := hive.queryOnJava(t, q.text)
	if err != nil {
		return "failed in Java"
	}
	got, err := hive.Query(t.Context(), q.text)
	if err == nil {
		err = q.diff(want.Rows, got.Rows)
	}
	if err != nil {
		t.Errorf("%s\n%.1500v", q.text, err)
	}
	if ranWith(got) != nil {
		return "handed over"
	}
	return "native"
}
