//go:build long

package streaming

import (
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/tezling/tezling/internal/minicluster"
	"github.com/tezling/tezling/test/internal/jobtest"
)

// The job has a file, an archive, a combiner, and one mapper that always fails.
func TestCommandGivesTheLocalResult(t *testing.T) {
	c := minicluster.Shared(t)
	here, there := t.TempDir(), c.TempDir(t)
	binary := jobtest.Build(t, "cmd/tezling")
	save := func(name string, content []byte) {
		if err := os.WriteFile(filepath.Join(here, name), content, 0o644); err != nil {
			t.Fatal(err)
		}
	}
	for seed, name := range []string{"a.txt", "b.txt", "bad.txt"} {
		text, _ := io.ReadAll(minicluster.ZipfText(uint64(seed), 60_000))
		save(name, text)
		if err := c.Put(there+"/"+name, minicluster.ZipfText(uint64(seed), 60_000)); err != nil {
			t.Fatal(err)
		}
	}
	save("words.sh", []byte(`#!/bin/sh
case $mapreduce_map_input_file in */bad.txt) exit 3;; esac
awk -v p="$(cat lists/prefix)$LABEL" '{ for (i = 1; i <= NF; i++) print p $i "\t1" }'
`))
	const sum = `awk -F'\t' '$1 != w { if (n) print w "\t" n; w = $1; n = 0 } { n += $2 } END { if (n) print w "\t" n }'`
	save("sum.sh", []byte("#!/bin/sh\n"+sum+"\n"))
	archive := zipFile(t, "prefix", []byte("zip-"))

	stream := func(dir string, more ...string) (counter func(string) string) {
		command := exec.CommandContext(t.Context(), binary, slices.Concat([]string{
			"stream", "--input", dir + "/*.txt", "--output", dir + "/out", "--reducers", "2",
			"--files", "words.sh,sum.sh", "--archives", archive + "#lists", "--cmdenv", "LABEL=a b-",
			"--mapper", "words.sh", "--combiner", "sum.sh", "--reducer", "sum.sh",
			"-Dmapreduce.map.maxattempts=2", "-Dmapreduce.map.failures.maxpercent=34",
		}, more)...)
		command.Dir, command.Env = here, append(os.Environ(), "HADOOP_CONF_DIR="+c.ConfDir(), "TEZ_CONF_DIR="+c.ConfDir())
		output, err := command.CombinedOutput()
		if err != nil {
			t.Fatalf("%v\n%s", err, output)
		}
		return func(name string) string {
			match := regexp.MustCompile(`\b` + name + `\W+([\d,]+)`).FindSubmatch(output)
			if match == nil {
				t.Fatalf("there is no counter %s", name)
			}
			return string(match[1])
		}
	}
	local, cluster := stream(here, "--local"), stream(there)
	for _, name := range []string{"NATIVE_TASKS", "NUM_FAILED_TASKS", "NUM_SUCCEEDED_TASKS", "COMBINE_OUTPUT_RECORDS"} {
		if cluster(name) != local(name) {
			t.Errorf("%s is %s, but %s locally", name, cluster(name), local(name))
		}
	}
	if native, good, bad := cluster("NATIVE_TASKS"), cluster("NUM_SUCCEEDED_TASKS"), cluster("NUM_FAILED_TASKS"); native != "4" || good != "4" || bad != "2" {
		t.Errorf("%s tasks succeeded, %s of them in Go, and %s attempts failed; want 4, 4 and 2", good, native, bad)
	}
	got, err := c.ReadDir(there + "/out")
	want := make(map[string][]byte)
	for _, name := range []string{"_SUCCESS", "part-00000", "part-00001"} {
		if want[name], _ = os.ReadFile(filepath.Join(here, "out", name)); name != "_SUCCESS" && !regexp.MustCompile(`^zip-a b-\S+\t\d+\n`).Match(want[name]) {
			t.Errorf("%s starts with %.80q", name, want[name])
		}
	}
	if diff := cmp.Diff(want, got, cmp.Transformer("text", func(b []byte) string { return string(b) })); diff != "" || err != nil {
		t.Errorf("%v; -local +cluster:\n%.2000s", err, diff)
	}
}
