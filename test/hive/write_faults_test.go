//go:build hive

package hive

import (
	"context"
	"fmt"
	"io/fs"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/tezling/tezling/internal/testkit/hiverows"
	"github.com/tezling/tezling/internal/testkit/minicluster"
)

const writtenRows = largeRows / 4

func startWriting(t *testing.T) *session {
	cluster := minicluster.Shared(t)
	options := afterScript(t, cluster, "", withTransactions().Settings)
	options.Settings["tez.am.task.max.failed.attempts"] = "3"
	options.Settings["tez.grouping.split-count"] = "1"
	hive := start(t, options)
	hive.run(t, putLarge(t, cluster, writtenRows))
	return hive
}

// eachTarget passes a plain and a transactional table, each with one row whose id is -1.
func eachTarget(t *testing.T, hive *session, test func(t *testing.T, table, dir string)) {
	for table, kind := range map[string][2]string{"plain": {"EXTERNAL", "false"}, "acid": {"", "true"}} {
		t.Run(table, func(t *testing.T) {
			hive.run(t, fmt.Sprintf(`CREATE %s TABLE %s (id bigint, text string) STORED AS ORC
				TBLPROPERTIES ('transactional'='%s', 'orc.stripe.size'='1000000')`, kind[0], table, kind[1]))
			hive.run(t, "INSERT INTO "+table+" VALUES (-1, 'old')")
			test(t, table, tableDir(t, hive, table))
		})
	}
}

func load(table string) string {
	return "INSERT INTO " + table + " SELECT id, sha2(text, 512) FROM large"
}

func wantIDs(t *testing.T, hive *session, table string, added int64) {
	t.Helper()
	want := fmt.Sprintf("%d\t%d", 1+added, added*(added-1)/2-1)
	must(t, hiverows.Diff([]string{want}, hive.onJava(t, "SELECT count(*), sum(id) FROM "+table).Rows))
}

// loadAndStrike calls strike as soon as the load has made a file, and wants a lost attempt and the right rows.
func loadAndStrike(t *testing.T, hive *session, table, dir string, strike func(ctx context.Context, running minicluster.Usage)) {
	ctx, cancel := context.WithTimeout(t.Context(), 5*time.Minute)
	var striker sync.WaitGroup
	before := len(filesIn(t, dir))
	striker.Go(func() {
		for ctx.Err() == nil && len(filesIn(t, dir)) == before {
			time.Sleep(20 * time.Millisecond)
		}
		running, _ := hive.Usage(ctx)
		strike(ctx, running)
	})
	got, err := hive.Query(ctx, load(table))
	cancel()
	striker.Wait()
	must(t, err)
	if got.DAGs[0].LostAttempts() == 0 {
		t.Error("no attempt was lost")
	}
	wantIDs(t, hive, table, writtenRows)
}

func signal(t *testing.T, signal syscall.Signal, containers ...minicluster.Container) {
	for _, container := range containers {
		_ = minicluster.Shared(t).Signal(container.ID, signal) // some have ended
	}
}

func TestContainerKilledInMidWrite(t *testing.T) {
	hive := startWriting(t)
	eachTarget(t, hive, func(t *testing.T, table, dir string) {
		loadAndStrike(t, hive, table, dir, func(_ context.Context, running minicluster.Usage) { signal(t, syscall.SIGKILL, running.Tasks...) })
	})
}

var published = regexp.MustCompile(`/-tmp\.-ext-\d+/\d+_0$|\.manifest$`)

// The AM is held still, so that it does not hear of the attempt's success. Two attempts then publish the same rows.
func TestContainerKilledAfterItsRename(t *testing.T) {
	hive := startWriting(t)
	eachTarget(t, hive, func(t *testing.T, table, dir string) {
		loadAndStrike(t, hive, table, dir, func(ctx context.Context, running minicluster.Usage) {
			signal(t, syscall.SIGSTOP, running.AM)
			defer signal(t, syscall.SIGCONT, running.AM)
			for ctx.Err() == nil && !slices.ContainsFunc(filesIn(t, dir), published.MatchString) {
				time.Sleep(20 * time.Millisecond)
			}
			signal(t, syscall.SIGKILL, running.Tasks...)
		})
	})
}

func TestNoRoomLeavesTheTableAsItWas(t *testing.T) {
	hive := startWriting(t)
	eachTarget(t, hive, func(t *testing.T, table, dir string) {
		wantFailure := func(words string) {
			got, _ := hive.Query(t.Context(), load(table))
			if !strings.Contains(got.Error, words) {
				t.Errorf("the error lacks %q: %.2000q", words, got.Error)
			}
			hive.run(t, "SET dfs.blocksize=128m")
			wantIDs(t, hive, table, 0)
		}
		// To the NameNode, a disk is full if it has no room for a block.
		hive.run(t, "SET dfs.blocksize=200t")
		wantFailure("could only be written to 0 of")
		setSpaceQuota(t, dir, "1m")
		wantFailure("quota")
	})
}

func setSpaceQuota(t *testing.T, dir, size string) {
	admin := exec.CommandContext(t.Context(), "../../scripts/minicluster.sh", "run", minicluster.Shared(t).Dir,
		"org.apache.hadoop.hdfs.tools.DFSAdmin", "-setSpaceQuota", size, dir)
	if out, err := admin.CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, out)
	}
}

// filesIn skips what goes away meanwhile.
func filesIn(t *testing.T, dir string) (files []string) {
	_ = minicluster.Shared(t).FS.Walk(dir, func(name string, info fs.FileInfo, err error) error {
		if err == nil && !info.IsDir() {
			files = append(files, name)
		}
		return nil
	})
	return files
}

func TestManyOpenPartitionsInLittleMemory(t *testing.T) {
	cluster := minicluster.Shared(t)
	hive := start(t, afterScript(t, cluster, "", settings{
		// A DataNode sets a whole block aside for each open file.
		"dfs.blocksize":        "4m",
		"tezling.memory.limit": "160m",
		"hive.optimize.sort.dynamic.partition.threshold": "-1", "hive.exec.max.dynamic.partitions.pernode": "300",
		"hive.stats.column.autogather": "false", "tez.grouping.split-count": "1", "hive.exec.compress.output": "true",
	}))
	hive.run(t, putLarge(t, cluster, writtenRows))
	for i, format := range []string{"ORC", "PARQUET", "TEXTFILE"} {
		t.Run(format, func(t *testing.T) {
			table := fmt.Sprint("wide", i)
			hive.native(t, "CREATE EXTERNAL TABLE "+table+" PARTITIONED BY (p) STORED AS "+format+
				" AS SELECT id - 1 AS id, sha2(text, 512) AS text, id % 300 AS p FROM large")
			wantIDs(t, hive, table, writtenRows-1)
		})
	}
}
