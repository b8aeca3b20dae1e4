//go:build long

package faults

import (
	"os"
	"regexp"
	"strings"
	"syscall"
	"testing"

	"github.com/tezling/tezling/internal/testkit/minicluster"
)

func TestFaultsInOneSession(t *testing.T) {
	c := minicluster.Shared(t)
	local := settings{"tez.runtime.optimize.local.fetch": "true"}
	http := settings{"tez.runtime.optimize.local.fetch": "false"}
	httpToDisk := settings{"tez.runtime.optimize.local.fetch": "false", "tez.runtime.shuffle.fetch.buffer.percent": "0.00001"}
	run(t, c, nil,
		killed(c, "SIGKILL while waiting for input", summation, heartbeat),
		killed(c, "SIGKILL with uncommitted output", sorter, canCommit),
		cut("calls lost", loseCall),
		cut("replies lost", loseReply),
		damaged(c, "output deleted, local fetch", local, os.Remove, "does not exist", "SHUFFLE_BYTES_DISK_DIRECT"),
		damaged(c, "output deleted, HTTP", http, os.Remove, "Could not find", "SHUFFLE_BYTES_TO_MEM"),
		damaged(c, "output corrupt, local fetch", local, misspell, "checksum", "SHUFFLE_BYTES_DISK_DIRECT"),
		damaged(c, "output corrupt, HTTP to memory", http, misspell, "checksum", "SHUFFLE_BYTES_TO_MEM"),
		damaged(c, "output corrupt, HTTP to disk", httpToDisk, misspell, "checksum", "SHUFFLE_BYTES_TO_DISK"),
	)
}

func signal(c *minicluster.Cluster, s syscall.Signal) func(call) error {
	return func(at call) error { return c.Signal(at.container, s) }
}

func killed(c *minicluster.Cluster, name string, vertex int, method string) scenario {
	return scenario{
		name:  name,
		traps: []*trap{{vertex: vertex, method: method, strike: signal(c, syscall.SIGKILL), fate: withhold}},
		check: func(t *testing.T, o outcome) {
			o.wantRedone(t, o.caught[0].attempt, "FAILED", "CONTAINER_EXITED")
		},
	}
}

// cut breaks a connection in each vertex. The lost replies hold a split, the
// sources of a shuffle, and the leave to commit.
func cut(name string, f fate) scenario {
	return scenario{
		name: name,
		traps: []*trap{
			{vertex: tokenizer, method: heartbeat, fate: f},
			{vertex: summation, method: heartbeat, fate: f},
			{vertex: sorter, method: canCommit, fate: f},
		},
		check: func(t *testing.T, o outcome) {
			for _, at := range o.caught {
				o.wantEnd(t, at.attempt, minicluster.Succeeded, "")
				if log := o.logs(t, at.attempt.String()); !strings.Contains(log, "redialling") {
					t.Errorf("%s did not redial:\n%s", at.attempt, log)
				}
			}
			if lost := o.lostAttempts(); lost != 0 {
				t.Errorf("%d attempts were lost", lost)
			}
		},
	}
}

// damaged harms a map output before any consumer knows of it. All shuffled
// bytes must be in the given counter, which tells how they were fetched.
func damaged(c *minicluster.Cluster, name string, s settings, harm func(file string) error, cause, counter string) scenario {
	strike := func(at call) error {
		file, _, err := c.ShuffleFile(at.attempt.firstMap().String())
		if err != nil {
			return err
		}
		return harm(file)
	}
	return scenario{
		name:     name,
		settings: s,
		traps:    []*trap{{vertex: summation, method: heartbeat, strike: strike}},
		check: func(t *testing.T, o outcome) {
			producer := o.caught[0].attempt.firstMap()
			o.wantRedone(t, producer, "FAILED", "OUTPUT_LOST")
			o.wantBlame(t, producer, cause)
			counters := o.Counters[minicluster.TaskCounters]
			if got, all := counters[counter], counters["SHUFFLE_BYTES"]; got != all || got == 0 {
				t.Errorf("%s = %d, want all %d bytes", counter, got, all)
			}
		},
	}
}

// misspell changes one letter of a word, which only the checksum can reveal.
func misspell(file string) error {
	data, err := os.ReadFile(file)
	if err != nil {
		return err
	}
	middle := data[len(data)/4:]
	middle[regexp.MustCompile(`[a-z]{4}`).FindIndex(middle)[1]-1] ^= 'a' ^ 'A'
	return os.WriteFile(file, data, 0o600)
}

func TestAMIsKilledAndRecovers(t *testing.T) {
	c := minicluster.Shared(t)
	killAM := func(at call) error {
		am, err := c.AMContainer("application_" + at.attempt.application)
		if err != nil {
			return err
		}
		return c.Signal(am, syscall.SIGKILL)
	}
	run(t, c, settings{"tez.dag.recovery.max.unflushed.events": "0"}, scenario{
		name:  "with uncommitted output",
		traps: []*trap{{vertex: sorter, method: canCommit, strike: killAM, fate: withhold}},
		check: func(t *testing.T, o outcome) {
			if !strings.Contains(o.result.AM.ID, "_02_") {
				t.Errorf("the last AM is %s, want the second", o.result.AM.ID)
			}
			// The last events before the kill may not have reached the recovery log.
			if n := o.Counters[minicluster.DAGCounters]["TOTAL_LAUNCHED_TASKS"]; n < 1 || n > reducers+1 {
				t.Errorf("the second AM launched %d tasks, want the Sorter and no Tokenizer", n)
			}
		},
	})
}

func TestStragglerIsOvertaken(t *testing.T) {
	c := minicluster.Shared(t)
	speculation := settings{
		"tez.am.speculation.enabled":                           "true",
		"tez.am.legacy.speculative.single.task.vertex.timeout": "3000",
		// The second attempt must go to another node: one container fits on each.
		"tez.am.resource.memory.mb":   "1024",
		"tez.task.resource.memory.mb": "3072",
	}
	run(t, c, speculation, scenario{
		name:  "with uncommitted output",
		traps: []*trap{{vertex: sorter, method: canCommit, strike: signal(c, syscall.SIGSTOP), fate: withhold}},
		check: func(t *testing.T, o outcome) {
			o.wantRedone(t, o.caught[0].attempt, "KILLED", "TERMINATED_EFFECTIVE_SPECULATION")
		},
	})
}
