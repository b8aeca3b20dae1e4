//go:build hive

package hive

import (
	"fmt"
	"strings"
	"testing"

	"github.com/tezling/tezling/internal/testkit/hiverows"
	"github.com/tezling/tezling/internal/testkit/minicluster"
)

// threadQueries say whether threads may share their scan of the table %s.
var threadQueries = map[string]bool{
	"SELECT count(*) FROM %s": true,
	"SELECT count(*), sum(id), min(noise), max(noise), avg(price) FROM %s":                                           true,
	"SELECT sum(id), max(noise) FROM %s WHERE id DIV 7 < 0":                                                          true,
	"SELECT k, count(*), sum(price), max(noise) FROM %s WHERE id BETWEEN 20000 AND 290000 GROUP BY k WITH ROLLUP":    true,
	"SELECT count(*), sum(n) FROM (SELECT substr(noise, 1, 4), count(*) n FROM %s GROUP BY substr(noise, 1, 4)) g":   true,
	"SELECT k, sum(id) FROM %s GROUP BY k ORDER BY k DESC LIMIT 3":                                                   true,
	"SELECT d.name, sum(t.id), max(t.noise) FROM %s t LEFT JOIN names d ON t.k = d.k GROUP BY d.name":                true,
	"SELECT part, count(*) FROM %s LATERAL VIEW explode(array(k, id DIV 50000)) x AS part WHERE k > 1 GROUP BY part": true,
	"SELECT collect_list(id) FROM %s WHERE id DIV 9001 * 9001 = id":                                                  false,
	"SELECT id, noise FROM %s WHERE id DIV 9001 * 9001 = id":                                                         false,
}

func TestThreadsShareAScan(t *testing.T) {
	options := withTransactions()
	options.Settings["tez.grouping.split-count"] = "1"
	options.Settings["hive.tez.cpu.vcores"] = "2"
	hive := start(t, options)
	const rows = `SELECT id, id % 7 k, cast(id / 7 AS decimal(12,2)) price, md5(cast(id AS string)) noise
		FROM (SELECT posexplode(split(space(399999), ' ')) AS (id, blank)) n`
	hive.run(t, "CREATE EXTERNAL TABLE names STORED AS ORC AS SELECT explode(map(1, 'one', 2, 'two', 9, 'nine')) AS (k, name)")
	hive.run(t, "CREATE EXTERNAL TABLE as_orc STORED AS ORC AS "+rows)
	hive.run(t, "CREATE EXTERNAL TABLE as_parquet STORED AS PARQUET AS SELECT * FROM as_orc")
	hive.run(t, "CREATE EXTERNAL TABLE as_texts PARTITIONED BY (k) STORED AS TEXTFILE AS SELECT id, price, noise, k FROM as_orc")
	hive.run(t, "CREATE TABLE as_events STORED AS ORC TBLPROPERTIES ('transactional'='true') AS SELECT * FROM as_orc")
	hive.run(t, "DELETE FROM as_events WHERE id % 11 = 3")

	answers := make(map[string][]string)
	hive.run(t, "SET tezling.enabled=false")
	eachThreadQuery(func(query string, _ bool) { answers[query] = hive.run(t, query).Rows })
	hive.run(t, "SET tezling.enabled=true")
	dags := make(map[string]int)
	eachThreadQuery(func(query string, _ bool) {
		got := hive.native(t, query)
		if err := hiverows.DiffInAnyOrder(answers[query], got.Rows); err != nil {
			t.Errorf("%s: %v", query, err)
		}
		dags[query] = got.DAGs[0].Number
	})
	logs := taskLogs(t, hive.end(t))
	eachThreadQuery(func(query string, want bool) {
		if got := strings.Contains(logs, fmt.Sprintf(`"sharing the scan" dag=%d `, dags[query])); got != want {
			t.Errorf("threads shared the scan of %s: %v, want %v", query, got, want)
		}
	})
}

func eachThreadQuery(do func(query string, shared bool)) {
	for _, table := range []string{"as_orc", "as_parquet", "as_texts", "as_events"} {
		for query, shared := range threadQueries {
			do(fmt.Sprintf(query, table), shared)
		}
	}
}

func taskLogs(t *testing.T, result *minicluster.Result) string {
	var all strings.Builder
	for _, task := range result.Tasks {
		if task.Executable == "tezling" {
			log, err := task.Log()
			must(t, err)
			all.WriteString(log)
		}
	}
	return all.String()
}
