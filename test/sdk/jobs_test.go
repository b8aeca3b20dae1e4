package sdk

import (
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/tezling/tezling/internal/testkit/minicluster"
	"github.com/tezling/tezling/test/internal/jobtest"
)

// sameAsLocal runs an example on both runners. In its arguments, OUT stands for the
// output directory, and the name of one of the inputs for that file.
func (s site) sameAsLocal(t *testing.T, example string, inputs map[string]string, args ...string) string {
	t.Helper()
	binary, dir := jobtest.Build(t, "examples/"+example), t.TempDir()
	here, there := []string{"--local"}, []string{}
	for _, arg := range args {
		content, isInput := inputs[arg]
		if isInput {
			must(t, os.WriteFile(filepath.Join(dir, arg), []byte(content), 0o600))
			s.put(t, arg, content)
		}
		if isInput || arg == "OUT" {
			here, there = append(here, filepath.Join(dir, arg)), append(there, s.dir+"/"+arg)
		} else {
			here, there = append(here, arg), append(there, arg)
		}
	}
	if output, err := exec.CommandContext(t.Context(), binary, here...).CombinedOutput(); err != nil {
		t.Fatalf("locally: %v\n%s", err, output)
	}
	output := s.succeed(t, binary, there...)
	if want, got := localLines(t, filepath.Join(dir, "OUT")), s.lines(t, s.dir+"/OUT"); len(want) == 0 || !slices.Equal(got, want) {
		t.Errorf("on YARN, %d lines: %.200q\nlocally, %d lines: %.200q", len(got), strings.Join(got, ""), len(want), strings.Join(want, ""))
	}
	return output
}

func (s site) countWords(t *testing.T) string {
	t.Helper()
	text, err := io.ReadAll(minicluster.ZipfText(1, 1<<20))
	must(t, err)
	return s.sameAsLocal(t, "wordcount", settings{"IN": string(text) + "Grüße 世界\r\n"}, "IN", "OUT")
}

// The site's bundle does not exist, so the job passes only with the program in its place.
func TestWordCountWhereTezlingIsOnForEveryJob(t *testing.T) {
	s := newSite(t, minicluster.Shared(t), settings{
		"tez.aux.uris":                        "${fs.defaultFS}/apps/tezling-site.tar.gz#tezling",
		"tez.task.launch.cluster-default.env": "BASH_ENV=./tezling/hook.sh",
	})
	expect(t, s.countWords(t), "Submitted application_", "Tokenize: 1/1; Sum: 2/2\n")
}

func TestPanicReachesTheClient(t *testing.T) {
	s := newSite(t, minicluster.Shared(t), nil)
	source, err := os.ReadFile("testdata/faulty/main.go")
	must(t, err)
	before, _, _ := strings.Cut(string(source), `panic("`)
	place := fmt.Sprintf("faulty/main.go:%d", strings.Count(before, "\n")+1)
	output := s.fail(t, []string{"vertex Misbehave failed in attempt_", place + ": no [such] luck\n"},
		jobtest.Build(t, "test/sdk/testdata/faulty"), "panic", s.put(t, "in", "x\n"), s.dir+"/out")
	if strings.Contains(output, "diagnostics=[") || strings.Count(output, "luck") != 1 {
		t.Error("the message is not just the task's own")
	}
	s.checkIsGone(t, "out")
}
