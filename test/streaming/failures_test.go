//go:build long

package streaming

import (
	"bytes"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/tezling/tezling/internal/testkit/minicluster"
)

// shipScript returns the options for a mapper in bash. In it, $attempt is the
// attempt's number if the task reads a.txt, and $notes is the given directory.
func shipScript(t *testing.T, notes, body string) []string {
	t.Helper()
	file := filepath.Join(notes, "map.sh")
	script := fmt.Sprintf("#!/bin/bash\nnotes=%q\n[[ $map_input_file = */a.txt ]] && attempt=${mapred_task_id##*_}\n%s\n", notes, body)
	if err := os.WriteFile(file, []byte(script), 0o644); err != nil {
		t.Fatal(err)
	}
	return []string{"-files", file, "-mapper", "map.sh"}
}

func (j job) native(t *testing.T, status string, failed int64) outcome {
	t.Helper()
	o, ok := j.run(t, minicluster.Tezling)
	if !ok {
		t.FailNow()
	}
	if got := o.attempts("NUM_FAILED_TASKS"); o.Status != status || got != failed {
		t.Fatalf("the job is %s after %d failed attempts, want %s after %d: %s", o.Status, got, status, failed, o.Diagnostics)
	}
	return o
}

func wantOutput(t *testing.T, o outcome, want string) {
	t.Helper()
	if got := string(o.files["part-00000"]); got != want {
		t.Errorf("the output is %q, want %q", got, want)
	}
}

func wantIn(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("there is no %q in:\n%s", part, text[max(len(text)-5000, 0):])
		}
	}
}

func amLog(t *testing.T, o outcome) string {
	t.Helper()
	log, err := o.AM.Log()
	if err != nil {
		t.Fatal(err)
	}
	return log
}

// wantGone takes a file with a process id.
func wantGone(t *testing.T, file string) {
	t.Helper()
	pid, err := os.ReadFile(file)
	if err != nil {
		t.Fatal(err)
	}
	if stat, err := os.ReadFile("/proc/" + string(bytes.TrimSpace(pid)) + "/stat"); err == nil && !bytes.Contains(stat, []byte(") Z ")) {
		t.Errorf("a process has outlived its attempt: %s", stat)
	}
}

const nameInput = `cat >/dev/null; echo "${map_input_file##*/} $attempt"`

func TestFailingMapperIsRetried(t *testing.T) {
	t.Parallel()
	o := job{args: shipScript(t, t.TempDir(), nameInput+"\n"+`[[ $attempt != 0 ]]`)}.native(t, minicluster.Succeeded, 1)
	wantOutput(t, o, "a.txt 1\t\nb.txt \t\n")
}

func TestLastAttemptRunsOnTheJVM(t *testing.T) {
	t.Parallel()
	onlyUnderJava := `[[ ! $attempt || $(readlink /proc/$PPID/exe) = */java ]]`
	o := job{args: shipScript(t, t.TempDir(), nameInput+"\n"+onlyUnderJava), handsOver: true}.native(t, minicluster.Succeeded, 3)
	wantIn(t, string(o.files["part-00000"]), "a.txt 3\t\n")
	if got := o.Counters[minicluster.TezlingCounters]["JVM_REASON_LAST_ATTEMPT"]; got != 1 {
		t.Errorf("JVM_REASON_LAST_ATTEMPT is %d, want 1", got)
	}
}

func TestFailingMapperEndsTheJob(t *testing.T) {
	t.Parallel()
	o := job{
		settings: settings{"tezling.mapreduce.classic": "true"}, // which has no safety net
		args:     shipScript(t, t.TempDir(), `[[ $attempt ]] || exec cat; echo "no luck in attempt $attempt" >&2; exit 7`),
	}.native(t, "FAILED", 4)
	wantIn(t, o.Output, "the mapper `map.sh` exited with status 7", "/in/a.txt:0+60000", "no luck in attempt 0", "no luck in attempt 3")
	if o.ExitCode == 0 {
		t.Error("the client reports success")
	}
}

func TestFailureShareLetsTheJobSucceed(t *testing.T) {
	t.Parallel()
	o := job{
		settings: settings{"tez.vertex.failures.maxpercent": "50", "tez.am.task.max.failed.attempts": "2", "tezling.max.native.attempts": "0"},
		args:     shipScript(t, t.TempDir(), nameInput+"\n"+`[[ ! $attempt ]]`),
	}.native(t, minicluster.Succeeded, 2)
	wantOutput(t, o, "b.txt \t\n")
}

// The mapper hangs once, its combiner runs, and the reducer leaves a side file.
func TestClassic(t *testing.T) {
	t.Parallel()
	notes := t.TempDir()
	mapper := shipScript(t, notes, `if [[ $attempt = 0 ]]; then sleep 600 & echo $! >"$notes/pid"; wait; fi; cat >/dev/null; echo x; echo x`)
	reducer := `bash -c 'cat; $JAVA_HOME/bin/java -XX:TieredStopAtLevel=1 org.apache.hadoop.fs.FsShell -touchz $mapreduce_task_output_dir/side >&2 &
		while kill -0 $! 2>/dev/null; do echo reporter:status:uploading >&2; sleep 0.5; done; wait $!'`
	o := job{
		settings: settings{"tezling.mapreduce.classic": "true", "mapreduce.task.timeout": "8000"},
		args:     append(mapper, "-combiner", "uniq", "-reducer", reducer),
	}.native(t, minicluster.Succeeded, 1)
	wantOutput(t, o, "x\t\nx\t\n")
	wantIn(t, amLog(t, o), "made no progress for 8s")
	wantGone(t, notes+"/pid")
	if _, ok := o.files["side"]; !ok {
		t.Errorf("the side file is not among %v", slices.Sorted(maps.Keys(o.files)))
	}
}

// The AM kills the slow attempt when its speculative twin has finished.
// It runs alone, since its maps take most of the cluster.
func TestKilledAttemptDoesNotCount(t *testing.T) {
	notes := t.TempDir()
	o := job{
		settings: settings{
			"tez.am.task.max.failed.attempts": "1", "tez.am.speculation.enabled": "true",
			"tez.am.legacy.speculative.single.task.vertex.timeout": "3000",
			// One map fits on a node. Given a container beside the first attempt, the AM
			// returns it and never asks for another.
			"mapreduce.map.memory.mb": "3072",
		},
		args: append(shipScript(t, notes, `if [[ $mapred_task_id = *_0 ]]; then sleep 600 & echo $! >"$notes/pid"; wait; fi; cat >/dev/null; echo done`),
			"-inputformat", "org.apache.hadoop.mapred.lib.CombineTextInputFormat"),
	}.native(t, minicluster.Succeeded, 0)
	if killed := o.attempts("NUM_KILLED_TASKS"); killed == 0 {
		t.Error("no attempt was killed")
	}
	wantOutput(t, o, "done\t\n")
	wantGone(t, notes+"/pid")
}

func TestCommandDiesWithItsContainer(t *testing.T) {
	t.Parallel()
	c, notes := minicluster.Shared(t), t.TempDir()
	killed := make(chan error, 1)
	go func() {
		for t.Context().Err() == nil {
			if id, _ := os.ReadFile(notes + "/container"); len(id) > 0 {
				killed <- c.Signal(strings.TrimSpace(string(id)), syscall.SIGKILL)
				return
			}
			time.Sleep(50 * time.Millisecond)
		}
	}()
	body := `if [[ $attempt = 0 ]]; then sleep 600 & echo $! >"$notes/pid"; echo "$CONTAINER_ID" >"$notes/container"; wait; fi; `
	o := job{args: shipScript(t, notes, body+nameInput)}.native(t, minicluster.Succeeded, 1)
	if err := <-killed; err != nil {
		t.Error(err)
	}
	wantOutput(t, o, "a.txt 1\t\nb.txt \t\n")
	wantGone(t, notes+"/pid")
}

func TestCommandCountsAgainstTheMemoryLimit(t *testing.T) {
	t.Parallel()
	notes := t.TempDir()
	body := `[[ $attempt = 0 ]] && echo $$ >"$notes/pid" && exec python3 -c '
import time
held = []
for _ in range(200):
    held.append(b"x" * (4 << 20))
    time.sleep(0.02)
'
`
	o := job{settings: settings{"tezling.memory.limit": "256m"}, args: shipScript(t, notes, body+nameInput)}.native(t, minicluster.Succeeded, 1)
	wantIn(t, amLog(t, o), "out of memory", "child processes")
	wantGone(t, notes+"/pid")
}

func TestLargeRecordsFitTheMemoryLimit(t *testing.T) {
	t.Parallel()
	file := filepath.Join(t.TempDir(), "line")
	if err := os.WriteFile(file, append(bytes.Repeat([]byte{'x'}, 200_000_000), '\n'), 0o644); err != nil {
		t.Fatal(err)
	}
	const oneRecord = `cat >/dev/null; echo -n "$((mapreduce_task_partition + 10))"; head -c 20000000 /dev/zero | tr '\0' x; echo`
	for name, c := range map[string]struct {
		job
		want string
	}{
		"one from each of twenty maps": {job{
			settings: settings{"tezling.memory.limit": "384m", "mapreduce.job.maps": "20", "mapreduce.task.io.sort.factor": "100"},
			args:     append(shipScript(t, t.TempDir(), oneRecord), "-reducer", "wc -c"),
		}, "400000080\t\n"},
		"one line through cat": {job{
			settings: settings{"tezling.memory.limit": "768m", "mapreduce.input.fileinputformat.split.minsize": "300000000"},
			args:     []string{"-input", "file://" + file, "-mapper", "cat", "-reducer", "wc -L"},
		}, "200000008\t\n"},
	} {
		t.Run(name, func(t *testing.T) {
			o := c.native(t, minicluster.Succeeded, 0)
			wantOutput(t, o, c.want)
			for _, container := range o.Tasks {
				t.Logf("%s peaked at %d MB", container.ID, container.PeakRSS>>20)
			}
		})
	}
}
