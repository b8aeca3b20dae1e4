package process

import (
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/tezling/tezling/child/ipo"
	"github.com/tezling/tezling/internal/testkit/fakeam"
)

func running(r fakeam.Report) bool { return r.Progress > 0 }

func TestExitCodes(t *testing.T) {
	terminate := func(c *container, _ *fakeam.Attempt) { _ = c.cmd.Process.Signal(syscall.SIGTERM) }
	for name, c := range map[string]struct {
		processor string
		strike    func(*container, *fakeam.Attempt)
		code      int
	}{
		"asked to die":     {"Wait", func(c *container, _ *fakeam.Attempt) { c.Dismiss() }, 0},
		"attempt dropped":  {"Wait", func(_ *container, a *fakeam.Attempt) { a.Drop() }, 1},
		"AM lost":          {"Wait", func(c *container, _ *fakeam.Attempt) { c.Stop() }, 1},
		"SIGTERM":          {"Wait", terminate, 143},
		"SIGTERM, ignored": {"Ignore", terminate, 143},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			process := prepare(t, map[string]string{"ipc.client.connect.max.retries": "1", "ipc.client.connect.retry.interval": "50"})
			attempt := process.assign(c.processor)
			process.start(t)
			attempt.WaitUntil("the run", running)
			c.strike(process, attempt)
			process.wantExit(t, c.code)
			if got := attempt.Report().Outcome; got != fakeam.Running {
				t.Errorf("the AM heard that the attempt %s", got)
			}
		})
	}
}

func TestFatalRuntimeError(t *testing.T) {
	c := prepare(t, nil)
	c.assign("Crash")
	c.start(t)
	c.wantExit(t, 2)
}

func TestStartUpFailure(t *testing.T) {
	c := prepare(t, map[string]string{"tezling.strict": "true"})
	c.write(t, "tokens", []byte("no tokens"))
	c.start(t)
	c.wantExit(t, 78)
}

func TestThreadDumpLeavesTheContainerRunning(t *testing.T) {
	c := prepare(t, nil)
	attempt := c.assign("Wait")
	c.start(t)
	attempt.WaitUntil("the run", running)
	if err := c.cmd.Process.Signal(syscall.SIGQUIT); err != nil {
		t.Fatal(err)
	}
	c.WaitUntil("the dump", func() bool {
		log, _ := os.ReadFile(filepath.Join(c.dir, "syslog_"+attempt.ID.String()))
		return strings.Contains(string(log), "goroutines")
	})
	c.Dismiss()
	c.wantExit(t, 0)
	if !strings.Contains(c.output.String(), "main_test.go") {
		t.Errorf("the dump lacks the processor:\n%s", &c.output)
	}
}

func TestThousandTasksLeaveNothingBehind(t *testing.T) {
	c := prepare(t, nil)
	text := []byte(strings.Repeat("some words to count\n", 100))
	path := c.write(t, "text", text)
	var tasks []*fakeam.Attempt
	work := func(n int) *fakeam.Attempt {
		for range n {
			tasks = append(tasks, c.assignTokenizer(path, len(text)))
		}
		return c.assign("Census")
	}
	early, late := work(100), work(900)
	c.DismissWhenIdle()
	c.start(t)
	c.wantExit(t, 0)
	for _, task := range tasks {
		if r := task.Report(); r.Outcome != fakeam.Succeeded || r.Counters[ipo.TaskCounters]["OUTPUT_RECORDS"] != 400 {
			t.Fatalf("%+v", r)
		}
	}

	census := func(a *fakeam.Attempt) map[string]int64 {
		counts := a.Report().Counters["census"]
		counts["resident"] = a.Report().UsedMemory
		return counts
	}
	before, after := census(early), census(late)
	t.Logf("after 100 tasks %v, after 1,000 %v", before, after)
	slack := map[string]int64{"files": 2, "goroutines": 4, "heap": 512 << 10, "resident": before["resident"] / 4}
	for name, allowed := range slack {
		if before[name] == 0 || after[name] > before[name]+allowed {
			t.Errorf("%s grew from %d to %d", name, before[name], after[name])
		}
	}
}
