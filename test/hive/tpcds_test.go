package hive

import "testing"

// These have UNION, a WITH clause in a table, ROLLUP, windows, DISTINCT and a full outer join among them.
var tpcdsSample = []string{"5", "14a", "28", "47", "51", "67", "70", "88", "97"}

func TestSampleOfTPCDS(t *testing.T) {
	suite := tpcds(t, small, tpcdsSample...)
	suite.checkPlans(t, suite.strict(t), "tpcds_orc", "tpcds_partitioned")
}
