//go:build long

package faults

import (
	"strings"
	"testing"

	"github.com/tezling/tezling/internal/testkit/minicluster"
)

func TestDaemonsAreLost(t *testing.T) {
	if testing.Short() {
		t.Skip("needs a mini cluster")
	}
	c, err := minicluster.Start(t.Context(), "minicluster.nodemanagers=3", "minicluster.datanodes=1",
		"yarn.nm.liveness-monitor.expiry-interval-ms=10000",
		"yarn.client.nodemanager-connect.max-wait-ms=1000", "yarn.client.nodemanager-connect.retry-interval-ms=200")
	must(t, err)
	t.Cleanup(func() { must(t, c.Close()) })
	t.Run("NodeManager", func(t *testing.T) { loseNodeManager(t, c) })

	t.Run("the harness stops a DataNode", func(t *testing.T) {
		must(t, c.Put("/file", strings.NewReader("text")))
		if err := c.StopDataNode(t.Context(), 1); err == nil {
			t.Error("a DataNode that does not exist was stopped")
		}
		must(t, c.StopDataNode(t.Context(), 0))
		if _, err := c.FS.ReadFile("/file"); err == nil {
			t.Error("the only DataNode still serves its blocks")
		}
	})
}

func loseNodeManager(t *testing.T, c *minicluster.Cluster) {
	stopNode := func(at call) error {
		_, node, err := c.ShuffleFile(at.attempt.firstMap().String())
		if err != nil {
			return err
		}
		return c.StopNodeManager(t.Context(), node)
	}
	run(t, c, settings{"tez.runtime.shuffle.connect.timeout": "1000"}, scenario{
		name:  "with a map output",
		traps: []*trap{{vertex: summation, method: heartbeat, strike: stopNode}},
		check: func(t *testing.T, o outcome) {
			producer := o.caught[0].attempt.firstMap()
			o.wantRedone(t, producer, "FAILED", "OUTPUT_LOST")
			o.wantBlame(t, producer, "cannot connect")
		},
	})
}
