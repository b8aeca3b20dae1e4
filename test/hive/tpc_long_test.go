//go:build hive

package hive

import (
	"flag"
	"fmt"
	"strings"
	"testing"

	"github.com/tezling/tezling/internal/testkit/minicluster"
)

var scale = flag.String("scale", "", "the scale factor of the tests that \"make test-tpc\" runs")

func wholeScale(t *testing.T) string {
	if *scale == "" {
		t.Skip("needs -scale")
	}
	return *scale
}

func TestWholeTPCDS(t *testing.T) {
	suite := tpcds(t, wholeScale(t))
	suite.logEmpty(t)
	suite.checkPlans(t, suite.strict(t), "tpcds_orc", "tpcds_partitioned")
}

func TestWholeTPCH(t *testing.T) {
	suite := tpch(t, wholeScale(t))
	suite.logEmpty(t)
	suite.checkPlans(t, suite.partitionByYear(t), "tpch_orc", "tpch_partitioned")
}

// Each table first gets a third more rows, which a DELETE takes away again.
func TestWholeTPCOnTransactionalTables(t *testing.T) {
	for name, suite := range map[string]suite{"tpch": tpch(t, wholeScale(t)), "tpcds": tpcds(t, wholeScale(t))} {
		t.Run(name, func(t *testing.T) {
			options := withTransactions()
			options.Warehouse, options.Settings["tezling.strict"] = suite.warehouse, "true"
			hive := start(t, options)
			for _, table := range hive.run(t, "SHOW TABLES IN "+name+"_orc").Rows {
				hive.native(t, fmt.Sprintf(`CREATE TABLE %s STORED AS ORC TBLPROPERTIES ('transactional'='true') AS SELECT x.*, extra
					FROM (SELECT *, hash(*) AS digest FROM %s_orc.%[1]s) x LATERAL VIEW explode(array(false, true)) e AS extra
					WHERE NOT extra OR digest %% 3 = 0`, table, name))
				hive.native(t, "DELETE FROM "+table+" WHERE extra")
			}
			for i, query := range suite.queries {
				t.Run(query.Name, func(t *testing.T) { suite.compare(t, suite.answers[i].Rows, hive.native(t, query.Text).Rows) })
			}
		})
	}
}

// partitionByYear returns a strict session that also has the database tpch_partitioned.
func (s suite) partitionByYear(t *testing.T) *session {
	hive := s.strict(t)
	hive.run(t, "SET tezling.strict=false")
	hive.run(t, "CREATE DATABASE tpch_partitioned")
	dates := map[string]string{"lineitem": "l_shipdate", "orders": "o_orderdate"}
	for _, table := range hive.run(t, "SHOW TABLES IN tpch_orc").Rows {
		statement := "CREATE VIEW tpch_partitioned.%s AS SELECT * FROM tpch_orc.%[1]s"
		if date, ok := dates[table]; ok {
			statement = "CREATE TABLE tpch_partitioned.%s PARTITIONED BY (year) STORED AS ORC AS SELECT *, year(" + date + ") AS year FROM tpch_orc.%[1]s"
		}
		hive.onJava(t, fmt.Sprintf(statement, table))
	}
	hive.run(t, "SET tezling.strict=true")
	return hive
}

// logEmpty names the queries that check little at this scale.
func (s suite) logEmpty(t *testing.T) {
	var empty []string
	for i, answer := range s.answers {
		if isEmpty(answer) {
			empty = append(empty, s.queries[i].Name)
		}
	}
	t.Logf("%d of %d results have no rows or only NULLs: %v", len(empty), len(s.queries), empty)
}

func isEmpty(answer minicluster.Answer) bool {
	return strings.Trim(strings.Join(answer.Rows, ""), "NUL\t") == ""
}
