//go:build long

package streaming

import (
	"io"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/tezling/tezling/internal/testkit/minicluster"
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
		want[name], _ = os.ReadFile(filepath.Join(here, "out", name))
		if name != "_SUCCESS" && !regexp.MustCompile(`^zip-a b-\S+\t\d+\n`).Match(want[name]) {
			t.Errorf("%s starts with %.80q", name, want[name])
		}
	}
	if diff := cmp.Diff(want, got, cmp.Transformer("text", func(b []byte) string { return string(b) })); diff != "" || err != nil {
		t.Errorf("%v; -local +cluster:\n%.2000s", err, diff)
	}
}

// ownCommand runs tezling stream in a directory, and returns the job's first file.
func ownCommand(t *testing.T, here string, args ...string) string {
	t.Helper()
	c := minicluster.Shared(t)
	there := c.TempDir(t)
	for seed, name := range []string{"a.txt", "b.txt"} {
		if err := c.Put(there+"/in/"+name, minicluster.ZipfText(uint64(seed), 60_000)); err != nil {
			t.Fatal(err)
		}
	}
	args = append([]string{"stream", "--input", there + "/in", "--output", there + "/out"}, args...)
	command := exec.CommandContext(t.Context(), jobtest.Build(t, "cmd/tezling"), args...)
	command.Dir, command.Env = here, append(os.Environ(), "HADOOP_CONF_DIR="+c.ConfDir(), "TEZ_CONF_DIR="+c.ConfDir())
	if output, err := command.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	files, err := c.ReadDir(there + "/out")
	if err != nil {
		t.Fatal(err)
	}
	return string(files["part-00000"])
}

func TestCommandShipsAScriptWithItsModule(t *testing.T) {
	here := t.TempDir()
	for name, content := range map[string]string{
		"m.py":      "#!/usr/bin/env python3\nimport sys, helper\nsys.stdin.read()\nprint(helper.WORD)\n",
		"helper.py": "WORD = 'found'\n",
	} {
		if err := os.WriteFile(filepath.Join(here, name), []byte(content), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	if got := ownCommand(t, here, "--files", "m.py,helper.py", "--mapper", "m.py", "--reducer", "NONE"); got != "found\t\n" {
		t.Errorf("the output is %q", got)
	}
}

func TestCommandGivesTheVariablesOfHadoopsClient(t *testing.T) {
	const dump = `sh -c 'cat >/dev/null; env'`
	for stage, steps := range map[string][2]string{"map": {dump, "NONE"}, "reduce": {"cat", dump}} {
		t.Run(stage, func(t *testing.T) {
			archive := zipFile(t, "entry", nil) + "#dir"
			java, ok := job{
				settings: settings{"mapreduce.job.name": "variables"}, files: []string{"mapper.py"},
				args: []string{"-archives", archive, "-mapper", steps[0], "-reducer", steps[1]},
			}.run(t, minicluster.JVM)
			if !ok {
				return
			}
			args := []string{"-Dmapreduce.job.name=variables", "--files", "mapper.py", "--archives", archive, "--mapper", steps[0], "--reducer", steps[1]}
			for key, value := range smallContainers {
				args = append(args, "-D"+key+"="+value)
			}
			want, got := variables(string(java.files["part-00000"])), variables(ownCommand(t, "testdata", args...))
			if len(want) < 1000 {
				t.Fatalf("the JVM's command has only %d variables", len(want))
			}
			for _, name := range slices.Sorted(maps.Keys(want)) {
				switch ours, set := got[name]; {
				case !set && !onlyInJava.MatchString(name):
					t.Errorf("%s is not set; it is %.100q on the JVM", name, want[name])
				case set && ours != want[name] && !ownValue.MatchString(name):
					t.Errorf("%s is %.100q, and %.100q on the JVM", name, ours, want[name])
				}
			}
		})
	}
}

func anyOf(patterns ...string) *regexp.Regexp {
	return regexp.MustCompile("^(" + strings.Join(patterns, "|") + ")$")
}

var (
	onlyInJava = anyOf(
		// Its client's notes on what it staged, and on itself.
		`mapred(uce_job)?_cache_\w+_(filesizes|timestamps|visibilities|uploadpolicies)`, `tmp(files|archives)`,
		`mapred(uce_job)?_jar`, `mapreduce_job_dir`, `\w+_genericoptionsparser\w*`, `rpc_engine_\w+`, `mapred_queue_\w+`, `_`,
		// Its client lists the input, where ours leaves that to the AM.
		`mapreduce_input_fileinputformat_numinputfiles`, `mapreduce_tez_splits_via_events`,
		// Tez's second names for MapReduce's settings.
		`tez_(runtime|am|shuffle_vertex_manager|mapreduce)_\w+`,
	)
	ownValue = anyOf(`CLASSPATH`, `LD_LIBRARY_PATH`, `hadoop_http_filter_initializers`, `mapred(uce_job)?_cache_(files|archives)`)
)
