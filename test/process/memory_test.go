package process

import (
	"bytes"
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/tezling/tezling/child/ipo"
	"github.com/tezling/tezling/internal/testkit/fakeam"
	"github.com/tezling/tezling/internal/testkit/minicluster"
)

const mb = 1 << 20

// hoard allocates for ever, and does not look at its context.
func hoard(context.Context, *ipo.Context) error {
	for kept := [][]byte{}; ; runtime.KeepAlive(kept) {
		kept = append(kept, bytes.Repeat([]byte{1}, 64<<10))
	}
}

func hoardInChild(ctx context.Context, _ *ipo.Context) error {
	return exec.CommandContext(ctx, "awk", `BEGIN { for (;;) kept[i++] = sprintf("%1000d", i) }`).Run()
}

// forkWorkers loads 100 MB, and has six workers run the statement in its argument.
const forkWorkers = `
import os, sys, time
model = bytearray(b"x") * (100 << 20)
for _ in range(6):
    if os.fork() == 0:
        exec(sys.argv[1])
        time.sleep(1)
        os._exit(0)
sys.exit(any([os.wait()[1] for _ in range(6)]))
`

func python(script, argument string) func(context.Context, *ipo.Context) error {
	return func(ctx context.Context, _ *ipo.Context) error {
		return exec.CommandContext(ctx, "python3", "-c", script, argument).Run()
	}
}

// hold keeps 200 MB for long enough to be seen.
func hold(context.Context, *ipo.Context) error {
	kept := bytes.Repeat([]byte{1}, 200*mb)
	time.Sleep(500 * time.Millisecond)
	runtime.KeepAlive(kept)
	return nil
}

func (c *container) confine(t *testing.T, limit int64) {
	c.cmd.Args = append([]string{"sh", "-c", minicluster.Confine(t, limit) + `; exec "$@"`, "sh"}, c.cmd.Args...)
	c.cmd.Path = "/bin/sh"
	c.cmd.Env = append(c.cmd.Env, "CONTAINER_ID="+fakeam.ContainerID)
}

// runAsGroup waits for the container, and then kills what it has left, as YARN does.
func (c *container) runAsGroup(t *testing.T) {
	c.cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	c.start(t)
	_ = c.cmd.Wait()
	deadline := time.Now().Add(3 * time.Second) // zombies stay in the group
	for syscall.Kill(-c.cmd.Process.Pid, syscall.SIGKILL) == nil && time.Now().Before(deadline) {
		time.Sleep(10 * time.Millisecond)
	}
}

func wantWords(t *testing.T, text string, words ...string) {
	t.Helper()
	for _, word := range words {
		if !strings.Contains(text, word) {
			t.Errorf("%q is missing from: %s", word, text)
		}
	}
}

func TestRunawayProcessorBeatsTheKernel(t *testing.T) {
	c := prepare(t, nil)
	c.confine(t, 96*mb)
	c.assign("Hoard")
	c.start(t)
	c.wantExit(t, 71)
	wantWords(t, c.output.String(), "out of memory", "holders: Go heap", "96.0 MiB", "tez.task.resource.memory.mb")
}

func TestChildProcessesCount(t *testing.T) {
	c := prepare(t, map[string]string{"tezling.memory.limit": " 256M "})
	c.cmd.Env = append(c.cmd.Env, "PATH="+os.Getenv("PATH"))
	attempt := c.assign("HoardBelow")
	c.DismissWhenIdle()
	c.start(t)
	_ = c.cmd.Wait()
	wantWords(t, attempt.Report().Diagnostics+c.output.String(), "out of memory", "holders: child processes", "tezling.memory.limit")
}

func TestSharedPagesCountAsTheEnforcerCountsThem(t *testing.T) {
	const limit, enforced = "tezling.memory.limit", "yarn.nodemanager.resource.memory.enforced"
	for name, c := range map[string]struct {
		processor string
		settings  map[string]string // nil for a cgroup
		fits      bool
	}{
		"a cgroup":                   {"Fork", nil, true},
		"a cgroup, pages copied":     {"ForkAndWrite", nil, false},
		"a limit of the user's":      {"Fork", map[string]string{limit: "512m"}, true},
		"a NodeManager that adds up": {"Fork", map[string]string{limit: "512m", enforced: "false"}, false},
	} {
		t.Run(name, func(t *testing.T) {
			container := prepare(t, c.settings)
			if c.settings == nil {
				container.confine(t, 512*mb)
			}
			container.cmd.Env = append(container.cmd.Env, "PATH="+os.Getenv("PATH"))
			attempt := container.assign(c.processor)
			container.DismissWhenIdle()
			container.runAsGroup(t)
			report := attempt.Report()
			if !c.fits {
				wantWords(t, report.Diagnostics+container.output.String(), "out of memory", "holders: child processes")
			} else if report.Outcome != fakeam.Succeeded {
				t.Errorf("the attempt %s: %s%s", report.Outcome, report.Diagnostics, &container.output)
			}
		})
	}
}

func TestGuessedLimitFailsNothing(t *testing.T) {
	c := prepare(t, map[string]string{"tezling.memory.log.interval": "50ms"})
	c.cmd.Args[3] = "-Xmx102m"
	attempt := c.assign("Hold")
	c.DismissWhenIdle()
	c.start(t)
	c.wantExit(t, 0)
	if r := attempt.Report(); r.Outcome != fakeam.Succeeded || r.Counters[ipo.TezlingCounters]["PEAK_MEMORY_BYTES"] < 200*mb {
		t.Errorf("%+v", r)
	}
	log, _ := os.ReadFile(filepath.Join(c.dir, "syslog_"+attempt.ID.String()))
	wantWords(t, string(log), "128.0 MiB (guessed from -Xmx)", "vmem-check-enabled", "Go heap 2")
}

func TestLineBeyondTheLimitIsNamed(t *testing.T) {
	c := prepare(t, map[string]string{"tezling.memory.limit": "64m"})
	attempt := c.assignTokenizer(c.write(t, "text", bytes.Repeat([]byte{'x'}, 80*mb)), 80*mb)
	c.DismissWhenIdle()
	c.start(t)
	_ = c.cmd.Wait()
	wantWords(t, attempt.Report().Diagnostics, "line", "bytes", "tezling.memory.limit")
}
