package process

import (
	"bytes"
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/tezling/tezling/child/ipo"
	"github.com/tezling/tezling/internal/fakeam"
	"github.com/tezling/tezling/internal/minicluster"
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
