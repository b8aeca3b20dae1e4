//go:build long

// Package javaclient has a plain Java client use the plugin for conditional groups.
package javaclient

import (
	"bytes"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/tezling/tezling/internal/container/jars"
	"github.com/tezling/tezling/internal/testkit/minicluster"
)

func TestMain(m *testing.M) { minicluster.Main(m) }

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// build returns the plugin's jar and the client's.
func build(t *testing.T) []string {
	dir, classes := t.TempDir(), t.TempDir()
	plugin, client := filepath.Join(dir, "plugin.jar"), filepath.Join(dir, "client.jar")
	must(t, os.WriteFile(plugin, jars.Conditional, 0o600))
	for _, command := range [][]string{
		{"javac", "-proc:none", "-implicit:none", "-cp", plugin + ":" + minicluster.Classpath(t), "-d", classes, "testdata/BySize.java"},
		{"jar", "--create", "--file", client, "-C", classes, "."},
	} {
		if home := os.Getenv("JAVA_HOME"); home != "" {
			command[0] = filepath.Join(home, "bin", command[0])
		}
		if output, err := exec.CommandContext(t.Context(), command[0], command[1:]...).CombinedOutput(); err != nil {
			t.Fatalf("%s: %v\n%s", command[0], err, output)
		}
	}
	return []string{plugin, client}
}

func TestJavaClient(t *testing.T) {
	jars := build(t)
	c := minicluster.Shared(t)
	dir := c.TempDir(t)
	must(t, c.Put(path.Join(dir, "in"), strings.NewReader("a\nb\nc\n")))
	must(t, c.Put(path.Join(dir, "extra"), strings.NewReader("x\n")))
	for _, jar := range jars {
		content, err := os.ReadFile(jar)
		must(t, err)
		must(t, c.Put(path.Join(dir, "lib", filepath.Base(jar)), bytes.NewReader(content)))
	}
	cases := []struct{ logic, branch, few, many, failure string }{
		{logic: "4", branch: "Few", few: "abcx"},
		{logic: "3", branch: "Many", many: "abc"},
		{logic: "rule", branch: "Many", many: "abc"},
		{logic: "task", branch: "Many", many: "abc"},
		{logic: "stray", failure: `the choice "Other" is not one of the branches Few, Many`},
		{logic: "silent", failure: "the class BySize$ByLines made no choice"},
		{logic: "four", failure: "the class BySize$ByLines failed: java.lang.NumberFormatException"},
	}
	job := minicluster.Job{Runtime: minicluster.JVM, Class: "BySize", Args: []string{dir}, Env: []string{"EXTRA_CLASSPATH=" + strings.Join(jars, ":")}}
	for _, want := range cases {
		job.Args = append(job.Args, want.logic)
	}
	result, err := c.Run(t.Context(), job)
	must(t, err)
	if result.ExitCode != 0 || len(result.DAGs) != len(cases) {
		t.Fatalf("exit code %d after %d DAGs:\n%s", result.ExitCode, len(result.DAGs), result.Output)
	}
	for i, want := range cases {
		dag := result.DAGs[i]
		if want.failure != "" {
			if dag.Status != "FAILED" || !strings.Contains(dag.Diagnostics, "conditional group Size: "+want.failure) {
				t.Errorf("%s is %s: %s", want.logic, dag.Status, dag.Diagnostics)
			}
			continue
		}
		if line := want.logic + ": SUCCEEDED, " + want.branch + "; Read wrote 6 bytes and 3 records\n"; !strings.Contains(result.Output, line) {
			t.Errorf("the client did not print %q; the DAG is %s: %s", line, dag.Status, dag.Diagnostics)
			continue
		}
		for sink, letters := range map[string]string{"few": want.few, "many": want.many} {
			files, err := c.ReadDir(path.Join(dir, want.logic, sink))
			must(t, err)
			var got []string
			for _, content := range files {
				got = append(got, strings.Fields(string(content))...)
			}
			slices.Sort(got)
			if strings.Join(got, "") != letters {
				t.Errorf("%s: %s has %q, want the letters %q", want.logic, sink, got, letters)
			}
		}
	}
}
