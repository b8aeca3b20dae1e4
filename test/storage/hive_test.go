//go:build storage

package storage

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/tezling/tezling/internal/container/jars"
	"github.com/tezling/tezling/internal/testkit/hiverows"
	"github.com/tezling/tezling/internal/testkit/minicluster"
)

// session is Hive's client in a test.
type session struct{ *minicluster.Hive }

func (w warehouse) startHive(t *testing.T, runtime minicluster.Runtime, tables string) session {
	// The script takes one further class path, so the hook's jar comes along.
	hook := filepath.Join(t.TempDir(), "tezling-hive.jar")
	must(t, os.WriteFile(hook, jars.Hive, 0o600))
	hive, err := w.StartHive(context.WithoutCancel(t.Context()), minicluster.HiveOptions{
		Runtime: runtime, Warehouse: tables,
		Env: []string{
			"HIVE_AUX_JARS_PATH=" + hook + ":" + minicluster.S3Classpath(t),
			"JAVA_TOOL_OPTIONS=-Dhive.conf.hidden.list=javax.jdo.option.ConnectionPassword", // and not the keys of S3
		},
		Settings: settings{
			"hive.msck.path.validation": "ignore", "tezling.strict": "true",
			"tez.am.container.idle.release-timeout-min.millis": "20000", "tez.am.container.idle.release-timeout-max.millis": "20000",
		},
	})
	must(t, err)
	t.Cleanup(func() {
		result, err := hive.Close()
		must(t, err)
		must(t, result.RanOn(runtime))
	})
	return session{hive}
}

func (s session) run(t *testing.T, format string, args ...any) []string {
	t.Helper()
	answer, err := s.Query(t.Context(), fmt.Sprintf(format, args...))
	if err != nil {
		t.Fatalf("%.3000v\nsee %s", err, s.LogFile)
	}
	return answer.Rows
}

const (
	byYear    = "CREATE EXTERNAL TABLE %s (key BIGINT, price DECIMAL(15,2), remark STRING) PARTITIONED BY (year INT, status STRING) STORED AS ORC LOCATION '%s/by_year'"
	yearRows  = "SELECT o_orderkey, o_totalprice, o_comment, year(o_orderdate), concat(o_orderstatus, ' +/é') FROM tpch_orc.orders"
	tableRows = "SELECT count(*), sum(hash(*)) FROM %s"
)

// hive has Go copy TPC-H into each store and query it there. Stock Hive then reads what Go wrote, and writes what Go reads last.
func (w warehouse) hive(t *testing.T) {
	tables, err := w.LoadTPCH(t.Context(), "0.01")
	must(t, err)
	queries, err := minicluster.TPCHQueries(t.Context())
	must(t, err)
	stock, ours := w.startHive(t, minicluster.JVM, tables), w.startHive(t, minicluster.Tezling, tables)
	stock.run(t, "USE tpch_orc")
	var answers [][]string
	for _, query := range queries {
		answer, err := hiverows.Recorded([]string{tables, "tpch_orc", query.Text}, func() (minicluster.Answer, error) { return stock.Query(t.Context(), query.Text) })
		must(t, err)
		answers = append(answers, answer.Rows)
	}
	years := stock.run(t, yearRows)
	for name, dir := range w.stores {
		t.Run(name, func(t *testing.T) {
			ours.run(t, "CREATE DATABASE in_%s", name)
			ours.run(t, "USE in_%s", name)
			for _, table := range ours.run(t, "SHOW TABLES IN tpch_orc") {
				ours.run(t, "CREATE EXTERNAL TABLE %s STORED AS ORC LOCATION '%s/%[1]s' AS SELECT * FROM tpch_orc.%[1]s", table, dir)
			}
			for i, query := range queries {
				if err := hiverows.Diff(answers[i], ours.run(t, "%s", query.Text)); err != nil {
					t.Errorf("query %s: %v", query.Name, err)
				}
			}
			stock.run(t, "CREATE EXTERNAL TABLE lineitem_%s LIKE lineitem STORED AS ORC LOCATION '%s/lineitem'", name, dir)
			must(t, hiverows.Diff(stock.run(t, tableRows, "lineitem"), stock.run(t, tableRows, "lineitem_"+name)))

			table := "default.years_" + name
			ours.run(t, byYear, table, dir)
			ours.run(t, "INSERT INTO %s %s", table, yearRows)
			stock.run(t, byYear, table, dir)
			stock.run(t, "MSCK REPAIR TABLE %s", table)
			must(t, hiverows.Diff(ours.run(t, "SHOW PARTITIONS %s", table), stock.run(t, "SHOW PARTITIONS %s", table)))
			must(t, hiverows.DiffInAnyOrder(years, stock.run(t, "SELECT * FROM %s", table)))
			stock.run(t, "INSERT INTO %s %s", table, yearRows)
			must(t, hiverows.DiffInAnyOrder(slices.Concat(years, years), ours.run(t, "SELECT * FROM %s", table)))
		})
	}
}
