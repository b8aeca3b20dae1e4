//go:build dist

// Package dist tries tezling in the two forms in which users get it. It builds
// clones of the last commit, so it does not see changes in the working tree.
package dist

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/tezling/tezling/internal/admin"
	"github.com/tezling/tezling/internal/admin/explain"
	"github.com/tezling/tezling/internal/testkit/minicluster"
)

const version = "v0.0.0-test"

func TestMain(m *testing.M) { minicluster.Main(m) }

func run(t *testing.T, dir string, command ...string) string {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), command[0], command[1:]...)
	var stderr strings.Builder
	cmd.Dir, cmd.Stderr = dir, &stderr
	out, err := cmd.Output()
	if err != nil {
		t.Fatalf("%q: %v\n%s%s", command, err, out, &stderr)
	}
	return string(out)
}

func clone(t *testing.T, source string) string {
	dir := t.TempDir()
	run(t, ".", "git", "clone", "-q", source, dir)
	return dir
}

func TestRelease(t *testing.T) {
	source, home := clone(t, "../.."), t.TempDir()
	var sums []string
	for _, dir := range []string{source, clone(t, source)} {
		run(t, dir, "make", "dist", "VERSION="+version)
		sums = append(sums, run(t, dir, "cat", "dist/SHA256SUMS"))
	}
	if sums[0] != sums[1] || strings.Count(sums[0], "\n") != 4 {
		t.Errorf("want the same four archives from both clones, got:\n%s\n%s", sums[0], sums[1])
	}
	run(t, filepath.Join(source, "dist"), "sha256sum", "--check", "SHA256SUMS")
	unpack := func(platform string) string {
		name := "tezling-" + version + "-" + platform
		run(t, home, "tar", "-xzf", filepath.Join(source, "dist", name+".tar.gz"))
		return filepath.Join(home, name, "tezling")
	}
	linux, mac := unpack("linux-"+runtime.GOARCH), unpack("darwin-arm64")
	run(t, home, "cmp", linux, mac+"-linux-"+runtime.GOARCH)
	if got := run(t, home, linux, "version"); !strings.HasPrefix(got, "tezling "+version+" ") {
		t.Errorf("the version is %q", got)
	}
	countWords(t, source, linux)
}

func TestGoInstall(t *testing.T) {
	source, home := clone(t, "../.."), t.TempDir()
	t.Setenv("GOBIN", home)
	run(t, source, "go", "install", "./cmd/tezling")
	countWords(t, source, filepath.Join(home, "tezling"))
}

// countWords removes a binary's source, and then follows docs/operations.md.
func countWords(t *testing.T, source, binary string) {
	if err := os.RemoveAll(source); err != nil {
		t.Fatal(err)
	}
	c := minicluster.Shared(t)
	t.Setenv("HADOOP_CONF_DIR", c.ConfDir())
	t.Setenv("TEZ_CONF_DIR", c.ConfDir())
	dir, elsewhere := c.TempDir(t), t.TempDir()

	var installed admin.Installation
	// Tez must read the URI that install writes for such a name.
	if err := json.Unmarshal([]byte(run(t, elsewhere, binary, "install", "--json", "--dir", dir+"/my apps,1")), &installed); err != nil {
		t.Fatal(err)
	}
	job := minicluster.Job{Class: minicluster.OrderedWordCount, Settings: map[string]string{}, Args: []string{dir + "/in", dir + "/out", "1"}}
	doctor := []string{binary, "doctor"}
	for _, s := range installed.Settings {
		job.Settings[s.Key], doctor = s.Value, append(doctor, "-D"+s.Key+"="+s.Value)
	}
	run(t, elsewhere, doctor...)

	if err := c.Put(dir+"/in", strings.NewReader("c b c\na c b\n")); err != nil {
		t.Fatal(err)
	}
	res, err := c.Run(t.Context(), job)
	if err != nil {
		t.Fatal(err)
	}
	if res.ExitCode != 0 {
		t.Fatal(res.Output)
	}
	if err := res.RanOn(minicluster.Tezling); err != nil {
		t.Error(err)
	}
	if got, err := c.FS.ReadFile(dir + "/out/part-v002-o000-r-00000"); err != nil || string(got) != "a\t1\nb\t2\nc\t3\n" {
		t.Errorf("the job wrote %q, %v", got, err)
	}

	command := []string{binary, "explain", "--json"}
	for _, container := range res.Tasks {
		command = append(command, container.LogDir)
	}
	var explained explain.Explanation
	if err := json.Unmarshal([]byte(run(t, elsewhere, command...)), &explained); err != nil {
		t.Fatal(err)
	}
	if got := fmt.Sprint(explained.DAGs[0].Vertices); got != "[{Tokenizer 1 0 []} {Summation 1 0 []} {Sorter 1 0 []}]" {
		t.Errorf("explain found %s", got)
	}
}
