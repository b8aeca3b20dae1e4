package minicluster

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
)

func TestParseDAGs(t *testing.T) {
	const log = `[HISTORY][DAG:dag_17_0001_10][Event:DAG_FINISHED]: dagId=dag_17_0001_10, startTime=1, finishTime=9, timeTaken=8, status=FAILED, diagnostics=Vertex failed, vertexName=A
	at Some.frame, counters=null
[HISTORY][DAG:dag_17_0001_2][Event:DAG_FINISHED]: dagId=dag_17_0001_2, startTime=1, finishTime=3343, timeTaken=3342, status=SUCCEEDED, diagnostics=, counters=Counters: 3, File System Counters, READ=1, WRITTEN=2, tezling, NATIVE_TASKS=4
[Event:TASK_ATTEMPT_STARTED]: vertexName=A, taskAttemptId=attempt_17_0001_2_00_000000_0, startTime=1, containerId=container_17_0001_01_000002, nodeId=localhost:1
[Event:TASK_ATTEMPT_FINISHED]: vertexName=A, taskAttemptId=attempt_17_0001_2_00_000000_0, timeTaken=1, status=SUCCEEDED, diagnostics=
[Event:TASK_ATTEMPT_FINISHED]: vertexName=A, taskAttemptId=attempt_17_0001_2_00_000001_0, timeTaken=1, status=FAILED, diagnostics=
[Event:TASK_ATTEMPT_FINISHED]: vertexName=A, taskAttemptId=attempt_17_0001_2_00_000000_0, timeTaken=1, status=FAILED, diagnostics=
[Event:TASK_ATTEMPT_FINISHED]: vertexName=A, taskAttemptId=attempt_17_0001_2_00_000001_1, timeTaken=1, status=KILLED, errorEnum=INTERNAL_PREEMPTION, diagnostics=
`
	want := []DAG{
		{2, 3342 * time.Millisecond, Succeeded, "", map[string]map[string]int64{
			"File System Counters": {"READ": 1, "WRITTEN": 2},
			TezlingCounters:        {"NATIVE_TASKS": 4},
		}, 1, 1, []string{"container_17_0001_01_000002"}, []string{"A"}},
		{10, 8 * time.Millisecond, "FAILED", "Vertex failed, vertexName=A\n\tat Some.frame", map[string]map[string]int64{}, 0, 0, nil, nil},
	}
	if diff := cmp.Diff(want, parseDAGs(log)); diff != "" {
		t.Error(diff)
	}
}

func TestReadCPUAddsTheChildrensTimes(t *testing.T) {
	file := filepath.Join(t.TempDir(), "times")
	if err := os.WriteFile(file, []byte("0m0.001s 0m0.002s\n1m2.500s 0m0.250s\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	if got, err := readCPU(file); err != nil || got != 62750*time.Millisecond {
		t.Errorf("readCPU = %v, %v; want 1m2.75s", got, err)
	}
}

func TestCompareWordCounts(t *testing.T) {
	want := map[string][]byte{"part": []byte("a\t1\nb\t1\nc\t2\n")}
	for text, same := range map[string]bool{
		"a\t1\nb\t1\nc\t2\n": true,
		"b\t1\na\t1\nc\t2\n": true,
		"c\t2\na\t1\nb\t1\n": false,
		"a\t1\nb\t1\nc\t3\n": false,
		"a\t1\nb\t1\n":       false,
	} {
		if err := CompareWordCounts(want, map[string][]byte{"part": []byte(text)}); (err == nil) != same {
			t.Errorf("%q: got error %v, want same = %v", text, err, same)
		}
	}
	if CompareWordCounts(want, map[string][]byte{"part": want["part"], "_temporary/": nil}) == nil {
		t.Error("an extra entry went unnoticed")
	}
}

func TestRanOn(t *testing.T) {
	result := func(native int64, executables ...string) *Result {
		r := &Result{DAGs: []DAG{{Status: Succeeded, Counters: map[string]map[string]int64{
			DAGCounters: {"NUM_SUCCEEDED_TASKS": 2}, TezlingCounters: {"NATIVE_TASKS": native},
		}}}}
		for _, name := range executables {
			r.Tasks = append(r.Tasks, Container{Executable: name})
		}
		return r
	}
	if err := result(2, "tezling", "").RanOn(Tezling); err != nil {
		t.Error(err)
	}
	for name, r := range map[string]*Result{
		"a JVM among them": result(2, "tezling", "java"),
		"a task missing":   result(1, "tezling"),
		"nothing seen":     result(2, ""),
	} {
		if r.RanOn(Tezling) == nil {
			t.Errorf("%s: passed for native", name)
		}
	}
}

func TestJavaHasHadoopsJars(t *testing.T) {
	if out := Java(t, nil, "org.apache.hadoop.util.VersionInfo"); !strings.HasPrefix(string(out), "Hadoop 3.") {
		t.Errorf("VersionInfo printed %q", out)
	}
}

func TestTheJVMKeepsOffStandardOutput(t *testing.T) {
	// The first two options provoke a warning. The third prints what a full code cache does.
	t.Setenv("JAVA_OPTS", "-Xmx64m -XX:MaxNewSize=128m -XX:+PrintCodeCache")
	out := string(Java(t, nil, "org.apache.hadoop.util.VersionInfo"))
	if strings.Contains(out, "[warning]") || strings.Contains(out, "CodeCache") {
		t.Errorf("the JVM's own text is in the output: %q", out)
	}
}
