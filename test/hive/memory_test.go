//go:build hive

package hive

import (
	"bufio"
	"fmt"
	"io"
	"os"
	"path"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/tezling/tezling/internal/testkit/hiverows"
	"github.com/tezling/tezling/internal/testkit/minicluster"
	"github.com/tezling/tezling/test/internal/jobtest"
)

// A large table's rows have an id, the key 7, and a string of their own. All of them take five times 128 MiB.
const largeRows, rowText = 3_400_000, 200

// hungryQuery holds all of the table "large" at once in Hive. Java would fail some, so its one row is worked out.
type hungryQuery struct {
	name, text string
	settings   settings
	row        func(rows int64) []any
	spills     bool
}

func sumBelow(n int64) int64 { return n * (n - 1) / 2 }

var (
	mapJoin = hungryQuery{
		"map join", "SELECT count(*), sum(x.id), sum(if(x.text = y.text, 1, 0)) FROM large x JOIN large y ON x.id = y.id + y.k - 7",
		settings{"hive.auto.convert.join.noconditionaltask.size": "100000000000"},
		func(n int64) []any { return []any{n, sumBelow(n), n} }, true,
	}
	groups = hungryQuery{
		"GROUP BY", "SELECT count(*), sum(least), max(n) FROM (SELECT min(id) least, count(*) n FROM large GROUP BY text) g",
		nil, func(n int64) []any { return []any{n, sumBelow(n), 1} }, false,
	}
	hotKey = hungryQuery{
		"one hot key", "SELECT count(*), sum(y.id), sum(if(x.text = y.text, 1, 0)) FROM (SELECT * FROM large WHERE id < 3) x LEFT JOIN large y ON x.k = y.k",
		settings{"hive.auto.convert.join": "false"},
		func(n int64) []any { return []any{3 * n, 3 * sumBelow(n), 3} }, true,
	}
	onePartition = hungryQuery{
		"one partition", `SELECT sum(total - id), sum(before), sum(if(text > earlier, 1, 0)) FROM (SELECT id, text, lag(text) OVER w earlier,
			count(*) OVER
			(PARTITION BY k ORDER BY id ROWS BETWEEN UNBOUNDED PRECEDING AND UNBOUNDED FOLLOWING) total, rank() OVER w before
			FROM large WINDOW w AS (PARTITION BY k ORDER BY id)) r`,
		nil, func(n int64) []any { return []any{n*n - sumBelow(n), sumBelow(n) + n, n - 1} }, true,
	}
	hungryQueries = []hungryQuery{mapJoin, groups, hotKey, onePartition}
)

func (q hungryQuery) want(rows int64) []string {
	return []string{strings.ReplaceAll(strings.TrimSpace(fmt.Sprintln(q.row(rows)...)), " ", "\t")}
}

// putLarge writes a large table's file, and returns the statement that makes it the table "large".
func putLarge(t *testing.T, cluster *minicluster.Cluster, rows int64) string {
	r, w := io.Pipe()
	go func() {
		out := bufio.NewWriter(w)
		for id := range rows {
			fmt.Fprintf(out, "%d|7|%0*d\n", id, rowText, id)
		}
		w.CloseWithError(out.Flush())
	}()
	dir := cluster.TempDir(t)
	must(t, cluster.Put(path.Join(dir, "rows"), r))
	return "CREATE EXTERNAL TABLE large (id bigint, k int, text string) ROW FORMAT DELIMITED FIELDS TERMINATED BY '|' LOCATION '" + dir + "'"
}

// afterScript describes a strict session whose containers run a script before they start tezling.
func afterScript(t *testing.T, cluster *minicluster.Cluster, script string, more settings) minicluster.HiveOptions {
	bundle, err := cluster.Bundle()
	must(t, err)
	file := filepath.Join(t.TempDir(), "before.sh")
	must(t, os.WriteFile(file, []byte(script+"\n. ./tezling/hook.sh\n"), 0o644))
	return minicluster.HiveOptions{Runtime: minicluster.JVM, Settings: jobtest.Merge(fewContainers, more, settings{
		"hive.exec.pre.hooks": minicluster.HiveHook, "tez.aux.uris": bundle + "#tezling", "tez.task.launch.env": "BASH_ENV=" + file,
		"tezling.strict": "true",
	})}
}

func TestNothingThatGrowsFailsATask(t *testing.T) {
	cluster := minicluster.Shared(t)
	tables := map[int64]string{largeRows: putLarge(t, cluster, largeRows), largeRows / 10: putLarge(t, cluster, largeRows/10)}
	run := func(t *testing.T, hive *session, rows int64) map[string]time.Duration {
		hive.run(t, "DROP TABLE IF EXISTS large")
		hive.run(t, tables[rows])
		cpu := make(map[string]time.Duration)
		for _, q := range hungryQueries {
			t.Run(fmt.Sprint(q.name, " of ", rows), func(t *testing.T) { cpu[q.name] = q.check(t, hive, rows) })
		}
		return cpu
	}
	t.Run("a limit of 96 MiB", func(t *testing.T) {
		// Each task gets all of a broadcast table, so both sizes need the same number of tasks.
		// Asked for two, Tez groups the large file's blocks into three.
		hive := start(t, afterScript(t, cluster, "", settings{"tezling.memory.limit": "96m", "tez.grouping.split-count": "1"}))
		tenth, whole := run(t, hive, largeRows/10), run(t, hive, largeRows)
		for name, cpu := range whole {
			// Work that grew with the square would take a hundred times as long. The join splits its
			// partitions once more, and on some machines the kernel pays more for each byte of a large file.
			if ratio := float64(cpu) / float64(tenth[name]); ratio > 40 {
				t.Errorf("%s: ten times the rows cost %.1f times the CPU", name, ratio)
			}
		}
		wantPeakBelow(t, hive, 96<<20)
	})
	t.Run("a cgroup of 128 MiB", func(t *testing.T) {
		hive := start(t, afterScript(t, cluster, minicluster.Confine(t, 128<<20), nil))
		run(t, hive, largeRows)
		wantPeakBelow(t, hive, 128<<20)
	})
}

// check returns the tasks' CPU time.
func (q hungryQuery) check(t *testing.T, hive *session, rows int64) time.Duration {
	hive.use(t, q.settings)
	before := hive.taskCPU(t)
	got := hive.native(t, q.text)
	cpu := hive.taskCPU(t) - before
	must(t, hiverows.Diff(q.want(rows), got.Rows))
	spills := counter(got, minicluster.TezlingCounters, "OPERATOR_SPILLS")
	t.Logf("CPU %v, %d spills", cpu, spills)
	killed := counter(got, minicluster.DAGCounters, "NUM_KILLED_TASKS")
	for _, dag := range got.DAGs {
		killed -= dag.Preempted // for lack of containers, not of memory
	}
	if killed > 0 || q.spills && spills == 0 {
		t.Errorf("%d attempts were killed, and %d operators spilled", killed, spills)
	}
	return cpu
}

func (s *session) taskCPU(t *testing.T) (cpu time.Duration) {
	usage, err := s.Usage(t.Context())
	must(t, err)
	for _, container := range usage.Tasks {
		cpu += container.CPU
	}
	return cpu
}

func wantPeakBelow(t *testing.T, hive *session, limit int64) {
	for _, container := range hive.end(t).Tasks {
		t.Logf("%s: peak %d MiB", container.ID, container.PeakRSS>>20)
		if container.PeakRSS > limit {
			t.Errorf("%s held %d bytes", container.ID, container.PeakRSS)
		}
	}
}
