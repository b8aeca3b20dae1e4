//go:build hive

package hive

import (
	"context"
	"io/fs"
	"path/filepath"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/tezling/tezling/internal/testkit/hiverows"
	"github.com/tezling/tezling/internal/testkit/minicluster"
)

const faultRows = largeRows / 2

var littleMemory = settings{"tezling.memory.limit": "96m"}

// Each fault strikes while a window is spilling.
func TestFaultsInMidQuery(t *testing.T) {
	if testing.Short() {
		t.Skip("needs a mini cluster")
	}
	cluster, err := minicluster.Start(t.Context(), "minicluster.nodemanagers=3", "minicluster.datanodes=1",
		"yarn.nm.liveness-monitor.expiry-interval-ms=10000", "tez.am.max.app.attempts=2", "tez.runtime.shuffle.connect.timeout=1000",
		"yarn.client.nodemanager-connect.max-wait-ms=1000", "yarn.client.nodemanager-connect.retry-interval-ms=200")
	must(t, err)
	t.Cleanup(func() { must(t, cluster.Close()) })
	table := putLarge(t, cluster, faultRows)
	for _, fault := range []struct {
		name    string
		mayFail bool
		strike  func(am, task minicluster.Container) error
	}{
		{"a container", false, func(_, task minicluster.Container) error { return cluster.Signal(task.ID, syscall.SIGKILL) }},
		{"the AM", true, func(am, _ minicluster.Container) error { return cluster.Signal(am.ID, syscall.SIGKILL) }},
		{"a NodeManager", true, func(_, task minicluster.Container) error { return cluster.StopNodeManager(t.Context(), task.Node) }},
	} {
		t.Run(fault.name, func(t *testing.T) {
			hive := startOn(t, cluster, afterScript(t, cluster, "", littleMemory))
			hive.run(t, table)
			got := runAndStrike(t, hive, fault.strike)
			t.Logf("Hive's error: %.500q", got.Error)
			if got.Error == "" || !fault.mayFail {
				must(t, hiverows.Diff(onePartition.want(faultRows), got.Rows))
			}
			wantNoSpillFiles(t, cluster)
		})
	}
}

func runAndStrike(t *testing.T, hive *session, strike func(am, task minicluster.Container) error) minicluster.Answer {
	ctx, cancel := context.WithTimeout(t.Context(), 5*time.Minute)
	var striker sync.WaitGroup
	striker.Go(func() {
		am, task, found := awaitSpill(ctx, hive)
		if !found {
			t.Error("no task spilled")
		} else if err := strike(am, task); err != nil {
			t.Error(err)
		}
	})
	// A killed AM leaves no account of its DAG, which is an error of the harness alone.
	got, _ := hive.Query(ctx, onePartition.text)
	cancel()
	striker.Wait()
	return got
}

func awaitSpill(ctx context.Context, hive *session) (am, task minicluster.Container, found bool) {
	for ; ctx.Err() == nil; time.Sleep(20 * time.Millisecond) {
		usage, _ := hive.Usage(ctx)
		for _, task := range usage.Tasks {
			if log, _ := task.Log(); strings.Contains(log, "does not fit in memory: a partition of the window") {
				return usage.AM, task, true
			}
		}
	}
	return am, task, false
}

func wantNoSpillFiles(t *testing.T, cluster *minicluster.Cluster) {
	// YARN removes other files meanwhile.
	_ = filepath.WalkDir(filepath.Join(cluster.Dir, "yarn"), func(name string, _ fs.DirEntry, _ error) error {
		if strings.HasSuffix(name, "_rows") {
			t.Error("left behind:", name)
		}
		return nil
	})
}

// The limit on a file's size stands in for a full disk. The shuffle's files stay below it, being compressed.
func TestFullSpillDisk(t *testing.T) {
	cluster := minicluster.Shared(t)
	options := afterScript(t, cluster, "ulimit -f 50000", littleMemory)
	options.Settings["tez.runtime.compress"] = "true"
	options.Settings["tez.runtime.compress.codec"] = "org.apache.hadoop.io.compress.SnappyCodec"
	options.Settings["tez.am.task.max.failed.attempts"] = "2"
	options.Settings["hive.query.reexecution.enabled"] = "false"
	hive := start(t, options)
	hive.run(t, putLarge(t, cluster, largeRows/10))
	got, _ := hive.Query(t.Context(), onePartition.text)
	for _, words := range []string{"spilling rows", "no local directory can hold", "yarn.nodemanager.local-dirs"} {
		if !strings.Contains(got.Error, words) {
			t.Errorf("the error lacks %q: %.2000s", words, got.Error)
		}
	}
	wantNoSpillFiles(t, cluster)
}
