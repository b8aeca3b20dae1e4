package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tezling/tezling/internal/container/jvm"
)

// container makes the log directory of a container, with some empty files.
func container(t *testing.T, root, id string, files ...string) string {
	t.Helper()
	dir := filepath.Join(root, "node-logDir-0", "application_1_0001", id)
	if err := os.MkdirAll(dir, 0o777); err != nil {
		t.Fatal(err)
	}
	for _, name := range files {
		if err := os.WriteFile(filepath.Join(dir, name), nil, 0o666); err != nil {
			t.Fatal(err)
		}
	}
	return dir
}

func TestMethodsOfOneSessionAreToldApart(t *testing.T) {
	root := t.TempDir()
	ran := func(id, attempt, runtime, reason string, files ...string) func() {
		return func() {
			dir := container(t, root, id, append(files, "syslog_"+attempt)...)
			if err := jvm.Record(dir, jvm.Decision{Container: id, Attempt: attempt, Runtime: runtime, Reason: reason}); err != nil {
				t.Fatal(err)
			}
		}
	}
	logs := newContainerLogs(root)
	for _, step := range []struct {
		name, outcome string
		happen        func()
		want          string
	}{
		{"amOnly", "passed", func() { container(t, root, "container_1", "syslog", "syslog_dag_1") },
			"no container  Suite.amOnly (0 s; attempts: 0 native, 0 JVM)\n"},
		{"first", "passed", ran("container_2", "attempt_a", jvm.Native, ""),
			"native        Suite.first (0 s; attempts: 1 native, 0 JVM)\n"},
		{"reuse", "failed", ran("container_2", "attempt_b", jvm.Native, ""),
			"failed        Suite.reuse (0 s; attempts: 1 native, 0 JVM)\n"},
		{"noTwin", "passed", ran("container_2", "attempt_c", jvm.Java, "no twin", jvmMark),
			"handed over   Suite.noTwin (0 s; attempts: 0 native, 1 JVM)\n              no twin\n"},
		{"reusedJVM", "passed", func() { container(t, root, "container_2", "syslog_attempt_d") },
			"handed over   Suite.reusedJVM (0 s; attempts: 0 native, 1 JVM)\n              a container was a JVM already, or from its start\n"},
		{"idleJVM", "passed", func() { container(t, root, "container_3", jvmMark) },
			"handed over   Suite.idleJVM (0 s; attempts: 0 native, 0 JVM)\n              a container was a JVM already, or from its start\n"},
		{"later", "passed", ran("container_4", "attempt_e", jvm.Native, ""),
			"native        Suite.later (0 s; attempts: 1 native, 0 JVM)\n"},
	} {
		step.happen()
		news, err := logs.news()
		if err != nil {
			t.Fatal(err)
		}
		var out strings.Builder
		r := report{out: &out}
		r.add("Suite", method{name: step.name, outcome: step.outcome, evidence: news})
		if out.String() != step.want {
			t.Errorf("got  %q\nwant %q", &out, step.want)
		}
		bad := strings.HasPrefix(step.want, failed) || strings.HasPrefix(step.want, handedOver)
		if err := r.finish(); (err != nil) != bad {
			t.Errorf("%s: the run ends with the error %v", step.name, err)
		}
	}
}

func TestJVMTasksAreNoFaultInAStockRun(t *testing.T) {
	var out strings.Builder
	r := report{out: &out, stock: true}
	r.add("Suite", method{name: "m", outcome: "passed", evidence: evidence{java: 2, jvms: 1}})
	if err := r.finish(); err != nil || !strings.HasPrefix(out.String(), onJava) {
		t.Errorf("got %v and\n%s", err, &out)
	}
}

func TestAMisspeltSuiteIsAnError(t *testing.T) {
	if got, err := selectSuites("TestTez"); err == nil {
		t.Errorf("a part of a name selects %v", got)
	}
	if got, err := selectSuites("TestTezJobs|TestPipelinedShuffle"); err != nil || len(got) != 2 {
		t.Errorf("got %v, %v", got, err)
	}
}
