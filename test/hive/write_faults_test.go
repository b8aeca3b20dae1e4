//go:build hive

package hive

import (
	"context"
	"fmt"
	"os/exec"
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
	hive := start(t, options)
	hive.run(t, putLarge(t, cluster, writtenRows))
	return hive
}

// eachTarget passes a plain and a transactional table, each with one row whose id is -1.
func eachTarget(t *testing.T, hive *session, test func(t *testing.T, table, dir string)) {
	for table, kind := range map[string][2]string{"plain": {"EXTERNAL", "false"}, "acid": {"", "true"}} {
		t.Run(table, func(t *testing.T) {
			dir := minicluster.Shared(t).TempDir(t) + "/table"
			hive.run(t, fmt.Sprintf(`CREATE %s TABLE %s (id bigint, text string) STORED AS ORC LOCATION '%s'
				TBLPROPERTIES ('transactional'='%s', 'orc.stripe.size'='1000000')`, kind[0], table, dir, kind[1]))
			hive.run(t, "INSERT INTO "+table+" VALUES (-1, 'old')")
			test(t, table, dir)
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

func TestContainerKilledInMidWrite(t *testing.T) {
	hive := startWriting(t)
	eachTarget(t, hive, func(t *testing.T, table, dir string) {
		ctx, cancel := context.WithTimeout(t.Context(), 5*time.Minute)
		var killer sync.WaitGroup
		before := countFiles(t, dir)
		killer.Go(func() {
			for ctx.Err() == nil && countFiles(t, dir) == before {
				time.Sleep(20 * time.Millisecond)
			}
			usage, _ := hive.Usage(ctx)
			for _, task := range usage.Tasks {
				_ = minicluster.Shared(t).Signal(task.ID, syscall.SIGKILL) // some have ended
			}
		})
		got, err := hive.Query(ctx, load(table))
		cancel()
		killer.Wait()
		must(t, err)
		if got.DAGs[0].LostAttempts() == 0 {
			t.Error("no attempt was lost")
		}
		wantIDs(t, hive, table, writtenRows)
	})
}

func TestQuotaLeavesTheTableAsItWas(t *testing.T) {
	hive := startWriting(t)
	eachTarget(t, hive, func(t *testing.T, table, dir string) {
		setSpaceQuota(t, dir, "1m")
		got, _ := hive.Query(t.Context(), load(table))
		if !strings.Contains(got.Error, "quota") {
			t.Errorf("the error does not name the quota: %.2000q", got.Error)
		}
		wantIDs(t, hive, table, 0)
	})
}

func setSpaceQuota(t *testing.T, dir, size string) {
	admin := exec.CommandContext(t.Context(), "../../scripts/minicluster.sh", "run", minicluster.Shared(t).Dir,
		"org.apache.hadoop.hdfs.tools.DFSAdmin", "-setSpaceQuota", size, dir)
	if out, err := admin.CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, out)
	}
}

func countFiles(t *testing.T, dir string) int {
	summary, err := minicluster.Shared(t).FS.GetContentSummary(dir)
	if err != nil {
		t.Error(err)
		return 0
	}
	return summary.FileCount()
}
