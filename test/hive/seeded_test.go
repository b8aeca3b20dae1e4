//go:build hive

package hive

import (
	"fmt"
	"math/rand/v2"
	"testing"

	"github.com/tezling/tezling/internal/testkit/hiverows"
	"github.com/tezling/tezling/internal/testkit/minicluster"
)

// Joins multiply these queries' rows, so that the smaller limits make them spill.
var seededQueries = []string{
	`SELECT x.t, count(*), sum(y.d), count(DISTINCT y.s), sum(DISTINCT y.k) FROM %[1]s x JOIN %[1]s y ON x.dt = y.dt GROUP BY x.t`,
	`WITH p AS (SELECT x.id * 3000 + y.id n, x.s, y.w FROM %[1]s x JOIN %[1]s y ON x.dt = y.dt)
	SELECT p.s, count(*), count(p.n), sum(q.w) FROM p FULL JOIN p q ON p.n = q.n + 3 GROUP BY ROLLUP (p.s)`,
	`SELECT r > 40000, count(*), sum(moving), max(least) FROM (SELECT rank() OVER w r, sum(y.d) OVER (w ROWS 900 PRECEDING) moving,
	min(x.s) OVER (w ROWS 2 PRECEDING) least FROM %[1]s x JOIN %[1]s y ON x.dt = y.dt WINDOW w AS (PARTITION BY x.b ORDER BY x.id, y.id)) v GROUP BY r > 40000`,
}

func TestAnswersDependOnNoBatchSizeLimitOrFormat(t *testing.T) {
	var spills int64
	for seed := range uint64(3) {
		random := rand.New(rand.NewPCG(seed, 1))
		limit := fmt.Sprint(40<<seed+random.IntN(16), "m")
		t.Run(limit, func(t *testing.T) {
			hive := withTables(t, minicluster.HiveOptions{Runtime: minicluster.Tezling, Settings: settings{"tezling.memory.limit": limit}})
			hive.onJava(t, "CREATE EXTERNAL TABLE a_parquet STORED AS PARQUET AS SELECT * FROM a")
			for _, query := range seededQueries {
				want := scriptQuery{text: fmt.Sprintf(query, "a"), history: []string{tableText(tableSizes[0].rows)}}.stockRows(t, hive, byDefault)
				for range 3 {
					table, size := []string{"a", "a_text", "a_parquet"}[random.IntN(3)], 1+random.IntN(1<<random.IntN(11))
					hive.use(t, []settings{byDefault, shuffled}[random.IntN(2)], settings{"hive.vectorized.testing.reducer.batch.size": fmt.Sprint(size)})
					got := hive.native(t, fmt.Sprintf(query, table))
					spills += counter(got, minicluster.TezlingCounters, "OPERATOR_SPILLS")
					if err := hiverows.DiffInAnyOrder(want, got.Rows); err != nil {
						t.Errorf("%s in batches of %d: %v", table, size, err)
					}
				}
			}
		})
	}
	if spills == 0 {
		t.Error("nothing spilled")
	}
}
