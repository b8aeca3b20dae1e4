//go:build hive

package hive

import (
	"bytes"
	"slices"
	"strings"
	"testing"

	"github.com/tezling/tezling/internal/testkit/hiverows"
	"github.com/tezling/tezling/internal/testkit/minicluster"
)

const plainQuery = "SELECT t, count(*), sum(d) FROM a GROUP BY t"

func addBracket(t *testing.T, hive *session) {
	jar, err := minicluster.MiniHive(t.Context(), "udf")
	if err != nil {
		t.Fatal(err)
	}
	hive.run(t, "ADD JAR "+jar)
	hive.run(t, "CREATE TEMPORARY FUNCTION bracket AS 'tezling.udf.Bracket'")
}

func TestUsersFunction(t *testing.T) {
	for name, size := range map[string]string{"many containers": "1024", "a full queue": "3072"} {
		t.Run(name, func(t *testing.T) {
			hive := withTables(t, minicluster.HiveOptions{Runtime: minicluster.Tezling, Settings: settings{"hive.tez.container.size": size}})
			hive.native(t, plainQuery)
			addBracket(t, hive)
			const query = "SELECT bracket(s), count(*) FROM a GROUP BY bracket(s)"
			got := hive.run(t, query)
			if err := hiverows.DiffInAnyOrder(hive.onJava(t, query).Rows, got.Rows); err != nil {
				t.Error(err)
			}
			if ours := got.DAGs[0].Counters[minicluster.TezlingCounters]; ours["JVM_TASKS"] != 1 || ours["NATIVE_TASKS"] == 0 || got.DAGs[0].LostAttempts() > 0 {
				t.Errorf("only the scan's task should need Java: %v", ours)
			}
			hive.native(t, plainQuery)
		})
	}
}

func TestStrictModeNamesTheObstacle(t *testing.T) {
	hive := withTables(t, minicluster.HiveOptions{Runtime: minicluster.Tezling})
	addBracket(t, hive)
	hive.use(t, settings{"tezling.strict": "true"})
	if got, _ := hive.Query(t.Context(), "SELECT bracket(s) FROM a"); !strings.Contains(got.Error, "tezling.udf.Bracket") {
		t.Errorf("the error does not name the function: %.2000q", got.Error)
	}
}

func TestFileThatOnlyJavaReads(t *testing.T) {
	hive := withTables(t, minicluster.HiveOptions{Runtime: minicluster.Tezling})
	hive.onJava(t, "CREATE EXTERNAL TABLE changed STORED AS ORC AS SELECT id, ts FROM c")
	hive.run(t, "ALTER TABLE changed CHANGE ts ts string")
	const query = "SELECT max(ts) FROM changed"
	got := hive.run(t, query)
	if err := hiverows.Diff(hive.onJava(t, query).Rows, got.Rows); err != nil {
		t.Error(err)
	}
	if err := ranWith(got, "HIVE_TYPE"); err != nil {
		t.Error(err)
	}
	// The hook could not foresee that hand-over, so it must leave the containers behind.
	hive.native(t, plainQuery)
}

func TestWithoutTheHook(t *testing.T) {
	hive := withTables(t, minicluster.HiveOptions{Runtime: minicluster.Tezling, Settings: settings{"hive.exec.pre.hooks": ""}})
	addBracket(t, hive)
	for _, query := range []string{plainQuery, "SELECT a.id, bracket(b.s) FROM a JOIN b ON a.k = b.k"} {
		hive.use(t, settings{"mapreduce.map.env": "NEW=1"})
		got := hive.run(t, query)
		if err := hiverows.DiffInAnyOrder(hive.onJava(t, query).Rows, got.Rows); err != nil {
			t.Error(err)
		}
		if err := ranWith(got, "PROCESSOR"); err != nil {
			t.Error(err)
		}
	}
}

// The client's last step shares its evaluators with the plan that the hook looks at.
func TestAggregatesThatTheClientFinishes(t *testing.T) {
	hive := withTables(t, minicluster.HiveOptions{Runtime: minicluster.Tezling})
	for _, aggregates := range []string{
		"count(*), min(s), max(id)",
		"sum(CAST(id AS string)), avg(id), variance(CAST(id AS string))",
		"size(collect_set(t)), percentile(id, 0.5)",
	} {
		query := "SELECT " + aggregates + " FROM a"
		hive.use(t)
		want := hive.onJava(t, query).Rows
		hive.use(t, settings{"hive.fetch.task.aggr": "true"})
		got := hive.run(t, query)
		if vertices := got.DAGs[0].Vertices; len(vertices) != 1 {
			t.Errorf("%s has the vertices %v, so the client did not finish it", query, vertices)
		}
		if err := hiverows.Diff(want, got.Rows); err != nil {
			t.Errorf("%s: %v", query, err)
		}
	}
}

func TestDamagedFile(t *testing.T) {
	cluster := minicluster.Shared(t)
	hive := withTables(t, minicluster.HiveOptions{Runtime: minicluster.Tezling})
	for _, format := range []string{"orc", "parquet"} {
		dir := cluster.TempDir(t) + "/table"
		hive.use(t)
		hive.onJava(t, "CREATE EXTERNAL TABLE damaged_"+format+" STORED AS "+format+" LOCATION '"+dir+"' AS SELECT * FROM a")
		files, err := cluster.ReadDir(dir)
		if err != nil {
			t.Fatal(err)
		}
		whole := files["000000_0"]
		damaged := slices.Concat(whole[:100], bytes.Repeat([]byte{0xff}, len(whole)/2), whole[100+len(whole)/2:])
		if err := cluster.Put(dir+"/000001_0", bytes.NewReader(damaged)); err != nil {
			t.Fatal(err)
		}
		hive.use(t, settings{"tezling.strict": "true"})
		got, _ := hive.Query(t.Context(), "SELECT * FROM damaged_"+format)
		if !strings.Contains(got.Error, dir+"/000001_0") || len(got.Rows) > 0 {
			t.Errorf("%s gave %d rows, and the error %.2000q", format, len(got.Rows), got.Error)
		}
	}
}

func TestSettingsOfReadersHandOver(t *testing.T) {
	hive := withTables(t, minicluster.HiveOptions{Runtime: minicluster.Tezling})
	hive.run(t, "SET orc.force.positional.evolution.level=2")
	must(t, ranWith(hive.run(t, "SELECT id FROM c"), "SETTING"))
}

// CONCATENATE starts a DAG that is in no plan.
func TestUnplannedDAGSpoilsNoPool(t *testing.T) {
	hive := start(t, minicluster.HiveOptions{Runtime: minicluster.Tezling, Settings: settings{
		"tez.am.container.idle.release-timeout-min.millis": "30000", "tez.am.container.idle.release-timeout-max.millis": "30000",
		"hive.concatenate.external.table": "true",
	}})
	hive.native(t, "CREATE EXTERNAL TABLE pieces STORED AS ORC AS SELECT 1 AS n")
	hive.native(t, "INSERT INTO pieces SELECT * FROM pieces")
	merge := hive.run(t, "ALTER TABLE pieces CONCATENATE")
	query := hive.native(t, "SELECT n FROM pieces")
	if len(merge.DAGs) != 1 || slices.Contains(merge.DAGs[0].Containers, query.DAGs[0].Containers[0]) {
		t.Errorf("the query ran in %v, after the DAGs %+v", query.DAGs[0].Containers, merge.DAGs)
	}
}
