package explain

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/text/encoding/unicode"

	"github.com/tezling/tezling/internal/container/jvm"
)

const explained = `first (dag_17_0001_2)
  VERTEX   NATIVE  JVM  WHY
  Map 1    2       0
  Reducer  1       3    REUSED_CONTAINER (2): it is a JVM
                        PROCESSOR (1): X has no Go twin

select  1 (dag_17_0001_10)
  VERTEX  NATIVE  JVM  WHY
  Map 1   1       0

Containers that were a JVM from the start, whose attempts are not counted:
  BINARY (2): ./tezling does not run on this node
  DISABLED (1): it is off
`

// writeLogs lays out an application's logs, with the container's own journal and hook.
func writeLogs(t *testing.T) (root string) {
	root = t.TempDir()
	dir := func(n int) string {
		dir := filepath.Join(root, fmt.Sprintf("container_e01_17_0001_01_%06d", n))
		write(t, filepath.Join(dir, "syslog"), strings.Repeat("x", maxLogLine)+`{"tezling":1,`+"\n\n")
		return dir
	}
	for i, d := range []jvm.Decision{
		{Attempt: "attempt_17_0001_10_00_000000_0", DAG: "select\n\x1b1", Vertex: "Map 1", Runtime: jvm.Native},
		{Attempt: "attempt_17_0001_2_01_000000_0", DAG: "first", Vertex: "Reducer", Runtime: jvm.Java, Code: "PROCESSOR", Reason: "X has no Go twin"},
		{Attempt: "attempt_17_0001_2_01_000001_0", DAG: "first", Vertex: "Reducer", Runtime: jvm.Java, Code: "REUSED_CONTAINER", Reason: "it is a JVM"},
		{Attempt: "attempt_17_0001_2_01_000002_0", DAG: "first", Vertex: "Reducer", Runtime: jvm.Java, Code: "REUSED_CONTAINER", Reason: "it is a JVM"},
		{Attempt: "attempt_17_0001_2_01_000003_0", DAG: "first", Vertex: "Reducer", Runtime: jvm.Native},
		{Attempt: "attempt_17_0001_2_00_000000_0", DAG: "first", Vertex: "Map 1", Runtime: jvm.Native},
		{Attempt: "attempt_17_0001_2_00_000000_1", DAG: "first", Vertex: "Map 1", Runtime: jvm.Native},
		{Container: "container_17_0001_01_000009", Runtime: jvm.Java, Code: "DISABLED", Reason: "it is off"},
	} {
		must(t, jvm.Record(dir(i%2), d))
	}
	bash := exec.Command("bash", "-c", "true java -server org.apache.tez.runtime.task.TezChild host 1 c app 1")
	bash.Dir, bash.Env = t.TempDir(), []string{"BASH_ENV=./hook.sh", "CONTAINER_ID=c", "SHLVL=1"}
	hook, err := os.ReadFile("../../site/bundles/hook.sh")
	must(t, err)
	write(t, filepath.Join(bash.Dir, "hook.sh"), string(hook))
	complaint, err := bash.CombinedOutput()
	must(t, err)
	write(t, filepath.Join(dir(2), "prelaunch.err"), string(complaint))
	write(t, filepath.Join(dir(3), "stderr"), string(complaint))
	return root
}

func TestExplain(t *testing.T) {
	root := writeLogs(t)
	var logs Logs
	must(t, logs.ReadPath(root))
	if diff := cmp.Diff(explained, logs.Explain().String()); diff != "" {
		t.Errorf("from a directory: %s", diff)
	}

	var text string
	files, _ := filepath.Glob(root + "/*/*")
	for _, file := range files {
		content, err := os.ReadFile(file)
		must(t, err)
		text += fmt.Sprintf("Container: %s on node_1\nLogType:%s\nLogContents:\n%s\nEnd of LogType:%[2]s\n", filepath.Base(filepath.Dir(file)), filepath.Base(file), content)
	}
	wide, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(text)
	must(t, err)
	for name, saved := range map[string]string{
		"as printed": text, "twice": text + text, "UTF-16": wide, "CRLF": "\uFEFF" + strings.ReplaceAll(text, "\n", "\r\n"),
	} {
		var logs Logs
		must(t, logs.Read(strings.NewReader(saved), ""))
		if diff := cmp.Diff(explained, logs.Explain().String()); diff != "" {
			t.Errorf("from yarn logs, %s: %s", name, diff)
		}
	}
}

func TestExplainOwnsUpToWhatItLeavesOut(t *testing.T) {
	text := `{"tezling":2,"runtime":"jvm"}` + "\n" + `{"tezling":1,"attempt":"x","runtime":"jvm"}` + "\n"
	for i := range maxReasons + 2 {
		text += fmt.Sprintf(`{"tezling":1,"attempt":"attempt_1_1_1_00_%d_0","runtime":"jvm","code":"C","reason":"file %[1]d"}`+"\n", i)
	}
	var logs Logs
	must(t, logs.Read(strings.NewReader(text+`{"tezling":1,"contai`), ""))
	if got := logs.Explain().String(); !strings.Contains(got, "and 2 more") || !strings.HasSuffix(got, "not counted: 3\n") {
		t.Error(got)
	}
}

func TestExplainReportsListedNamesThatMatchNothing(t *testing.T) {
	dir, listed := t.TempDir(), []string{"Map 1", "", "reducer", "Reducer 2"}
	must(t, jvm.Record(dir, jvm.Decision{Attempt: "attempt_1_1_1_00_0_0", Vertex: "Map 1", Runtime: jvm.Java, Listed: listed}))
	must(t, jvm.Record(dir, jvm.Decision{Attempt: "attempt_1_1_2_00_0_0", Vertex: "Reducer 2", Runtime: jvm.Java}))
	var logs Logs
	must(t, logs.ReadPath(dir))
	if got := logs.Explain().String(); !strings.HasSuffix(got, `match no vertex in these logs: ["reducer"]`+"\n") {
		t.Error(got)
	}
}

func FuzzExplain(f *testing.F) {
	f.Add(`{"tezling":1,"attempt":"attempt_1_1_1_00_0_0","vertex":"\u001b","runtime":"jvm"}` + "\nContainer: container_\ntezling: x, so this container is a JVM")
	f.Fuzz(func(t *testing.T, text string) {
		var logs Logs
		must(t, logs.Read(strings.NewReader(text), ""))
		_, err := json.Marshal(logs.Explain())
		must(t, err)
		if strings.Contains(logs.Explain().String(), "\x1b") {
			t.Error("an escape reached the terminal")
		}
	})
}

func write(t *testing.T, name, content string) {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(name), 0o755); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(name, []byte(content), 0o644); err != nil {
		t.Fatal(err)
	}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
