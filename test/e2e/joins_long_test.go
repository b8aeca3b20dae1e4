//go:build long

package e2e

import (
	"path"
	"testing"
	"time"

	"github.com/tezling/tezling/internal/testkit/minicluster"
)

func init() { everyJoinSetting = true }

func TestPreWarmedSession(t *testing.T) {
	c := minicluster.Shared(t)
	input, output := upload(t, map[string]string{"a": "b a b\n"}), path.Join(c.TempDir(t), "out")
	job := minicluster.Session(minicluster.Job{Class: "tezling.session.PreWarmedSleep"}, tezExample("SimpleSessionExample", nil, input, output, "1"))
	job.Runtime, job.Settings = minicluster.Tezling, applicationSettings
	res, err := c.Run(t.Context(), job)
	if err != nil {
		t.Fatal(err)
	}
	if err := res.RanOn(minicluster.Tezling); err != nil || res.ExitCode != 0 || len(res.DAGs) != 3 {
		t.Fatalf("exit status %d after %d DAGs: %v\n%s", res.ExitCode, len(res.DAGs), err, res.Output)
	}
	for i, least := range []time.Duration{3 * time.Second, time.Second} {
		if dag := res.DAGs[i]; dag.Status != minicluster.Succeeded || dag.Time < least {
			t.Errorf("DAG %d is %s after %v, want success after at least %v", dag.Number, dag.Status, dag.Time, least)
		}
	}
	wantLines(t, sortedLines(t, output), []string{"a\t1", "b\t2"})
}
