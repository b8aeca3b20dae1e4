package hive

import (
	"fmt"
	"math/rand/v2"
	"path"
	"strings"
	"testing"

	"github.com/tezling/tezling/internal/testkit/minicluster"
)

// columns are those of the tables a, b, c and nothing. The id is unique, and all others have NULLs and repeats.
const columns = `(id int, k int, g bigint, t tinyint, s string, c char(5), v varchar(8), d decimal(9,2), w decimal(30,8),
	f double, dt date, ts timestamp, b boolean)`

var tableSizes = []struct {
	name string
	rows int
}{{"a", 3000}, {"b", 400}, {"c", 60}, {"nothing", 0}}

// tableText is the same in every run. Its doubles are quarters, whose sums are exact in any order.
func tableText(rows int) string {
	random := rand.New(rand.NewPCG(uint64(rows), 1))
	words := []string{"", " ", "a", "a ", "A", "ab", "né", "漢字", "x\x00y", "longer than eight"}
	var text strings.Builder
	for id := range rows {
		fields := []any{
			random.IntN(500) - 20,
			int64(random.IntN(7)-3) << (random.IntN(2) * 60),
			random.IntN(5) - 2,
			words[random.IntN(len(words))], words[random.IntN(len(words))], words[random.IntN(len(words))],
			fmt.Sprintf("%d.%02d", random.IntN(200)-50, random.IntN(4)*25),
			fmt.Sprintf("%d%s.%d", random.IntN(19)-9, strings.Repeat("0", random.IntN(2)*18), random.IntN(3)),
			float64(random.IntN(80)-20) / 4,
			fmt.Sprintf("%d-0%d-1%d", 1968+random.IntN(4), 1+random.IntN(3), random.IntN(3)),
			fmt.Sprintf("%d-03-04 05:06:0%d.%d", 1960+random.IntN(3)*45, random.IntN(3), random.IntN(2)*123456789),
			random.IntN(2) == 0,
		}
		fmt.Fprint(&text, id)
		for _, field := range fields {
			if random.IntN(12) == 0 {
				field = `\N`
			}
			fmt.Fprint(&text, "|", field)
		}
		text.WriteString("\n")
	}
	return text.String()
}

// withTables starts a session that has each table as text, named like a_text, and as ORC.
func withTables(t *testing.T, options minicluster.HiveOptions) *session {
	hive := start(t, options)
	hive.run(t, "SET hive.stats.column.autogather=false")
	kind := "EXTERNAL TABLE"
	if options.Release == "3.1.3" {
		kind = "TABLE" // it makes no external one from a query
	}
	for _, table := range tableSizes {
		addTextTable(t, hive, table.name, table.rows)
		hive.onJava(t, fmt.Sprintf("CREATE %s %s STORED AS ORC AS SELECT * FROM %[2]s_text", kind, table.name))
	}
	return hive
}

func addTextTable(t *testing.T, hive *session, name string, rows int) {
	cluster := minicluster.Shared(t)
	dir := cluster.TempDir(t)
	must(t, cluster.Put(path.Join(dir, "rows"), strings.NewReader(tableText(rows))))
	hive.run(t, fmt.Sprintf("CREATE EXTERNAL TABLE %s_text %s ROW FORMAT DELIMITED FIELDS TERMINATED BY '|' LOCATION '%s'", name, columns, dir))
}

// onJava runs a statement with tezling switched off.
func (s *session) onJava(t *testing.T, statement string) minicluster.Answer {
	t.Helper()
	s.run(t, "SET tezling.enabled=false")
	defer s.run(t, "SET tezling.enabled=true")
	// A JVM fails its attempt if another makes this file of a delete delta at the same time. Hive 3 has no such setting.
	_, _ = s.Query(t.Context(), "SET hive.txn.write.acid.version.file=false")
	defer func() { _, _ = s.Query(t.Context(), "SET hive.txn.write.acid.version.file=true") }()
	answer := s.run(t, statement)
	if native := counter(answer, minicluster.TezlingCounters, "NATIVE_TASKS"); native > 0 {
		t.Fatalf("%d tasks ran in Go although it was switched off", native)
	}
	return answer
}

// inZone gives all of a session's JVMs a time zone, and lets a query fail at once.
func inZone(id string) minicluster.HiveOptions {
	options := " -XX:TieredStopAtLevel=1 -Duser.timezone=" + id
	return minicluster.HiveOptions{
		Runtime: minicluster.Tezling,
		Env:     []string{"JAVA_OPTS=" + options},
		Settings: settings{
			"hive.tez.java.opts": "-Xmx800m -XX:+UseSerialGC" + options, "hive.query.reexecution.enabled": "false", "tez.am.task.max.failed.attempts": "1",
		},
	}
}
