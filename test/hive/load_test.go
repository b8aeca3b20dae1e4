package hive

import (
	"testing"

	"github.com/tezling/tezling/internal/testkit/hiverows"
	"github.com/tezling/tezling/internal/testkit/minicluster"
)

func withTransactions() minicluster.HiveOptions {
	return minicluster.HiveOptions{Runtime: minicluster.Tezling, Settings: settings{
		"hive.support.concurrency": "true", "hive.txn.manager": "org.apache.hadoop.hive.ql.lockmgr.DbTxnManager",
		"hive.metastore.client.capabilities": "EXTREAD,EXTWRITE,HIVEFULLACIDREAD,HIVEFULLACIDWRITE,HIVEMANAGEDINSERTREAD,HIVEMANAGEDINSERTWRITE,HIVEBUCKET2",
		"hive.query.reexecution.enabled":     "false", "tez.am.task.max.failed.attempts": "1",
	}}
}

// TestLoadAndChange has Java's readers, in Hive's client, check what Go writes. "make test-hive" has many more cases.
func TestLoadAndChange(t *testing.T) {
	hive := start(t, withTransactions())
	addTextTable(t, hive, "a", 3000)
	same := func(want, got string) {
		t.Helper()
		rows := hive.run(t, "!fetch "+want).Rows
		if len(rows) == 0 {
			t.Error("no rows:", want)
		}
		must(t, hiverows.DiffInAnyOrder(rows, hive.run(t, "!fetch "+got).Rows))
	}
	for _, format := range []string{"ORC", "PARQUET", "TEXTFILE"} {
		hive.native(t, "CREATE EXTERNAL TABLE as_"+format+" PARTITIONED BY (part) STORED AS "+format+" AS SELECT *, id % 3 AS part FROM a_text")
		same("SELECT *, id % 3 FROM a_text", "SELECT * FROM as_"+format)
	}
	hive.native(t, "CREATE TABLE acid STORED AS ORC TBLPROPERTIES ('transactional'='true') AS SELECT id, s, d FROM a_text")
	hive.native(t, "DELETE FROM acid WHERE id % 5 = 0")
	hive.native(t, "UPDATE acid SET s = 'new' WHERE id % 7 = 0")
	same("SELECT id, if(id % 7 = 0, 'new', s), d FROM a_text WHERE id % 5 > 0", "SELECT * FROM acid")
}
