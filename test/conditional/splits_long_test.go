//go:build long

package conditional

import (
	"context"
	"os"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/tezling/tezling/internal/testkit/minicluster"
	"github.com/tezling/tezling/tez"
)

// A restarted AM must have the chosen branch's splits, and not trip over the skipped one's.
func TestAMIsKilledWhileBranchesReadFiles(t *testing.T) {
	c, client := minicluster.Shared(t), new(report)
	j := job{t, tez.NewDAG("splits"), newSession(t, c, client, tez.Set("tez.dag.recovery.max.unflushed.events", "0")), c, t.TempDir()}
	must(t, os.WriteFile(j.path("in"), []byte("a\nbb\n"), 0o600))
	killed, up := j.path("killed"), &numbers{Count: 1}
	j.numbers("Up", up)
	branch := func(name string) *stamp {
		read := new(measuresLines)
		j.Vertex("Read"+name, read)
		tez.ReadText(j.DAG, &read.Lines, "file:"+j.path("in"))
		last := j.stamp(name, tez.Union("For"+name, &up.Out, &read.Out))
		last.Gate = killed
		return last
	}
	a, b := branch("A"), branch("B")
	j.Conditional("Pick", rule("Up", 5, "A", "B"), tez.Branch{"A", "ReadA"}, tez.Branch{"B", "ReadB"})
	j.write(&j.stamp("End", tez.Union("Either", &a.Out, &b.Out)).Out)

	ctx, cancel := context.WithCancel(t.Context())
	var killer sync.WaitGroup
	defer killer.Wait()
	defer cancel()
	killer.Go(func() {
		// By the start of A's task, the recovery log knows of both readers.
		for ; ctx.Err() == nil; time.Sleep(10 * time.Millisecond) {
			if app := submitted.FindStringSubmatch(client.String()); app != nil && started(amLog(j, c, "dag"+app[1]+"_1"))["A"] {
				break
			}
		}
		if err := j.killAfterChoice(ctx, client, killed); err != nil {
			t.Error(err)
		}
	})
	j.succeed("B", "ReadB")
	if got, want := lines(t, j.path("out")), []string{"AEnd\t0\n", "AEnd\t1\n", "AEnd\t2\n"}; !slices.Equal(got, want) {
		t.Errorf("the output is %q, want %q", got, want)
	}
}
