//go:build versions

// Package versions runs tezling under other releases of Tez than the mini
// cluster's own. "make test-versions" runs it.
package versions

import (
	"bytes"
	"flag"
	"maps"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/tezling/tezling/internal/container/protocol"
	"github.com/tezling/tezling/internal/testkit/minicluster"
)

func TestMain(m *testing.M) { minicluster.Main(m) }

// jarsOf returns a directory with the jars of a Tez release.
func jarsOf(t *testing.T, version string) string {
	examples := version
	if version == "0.9.2" {
		examples = "0.9.1" // Maven has no tez-examples 0.9.2
	}
	return minicluster.Jars(t, "scripts/versions/pom.xml", "-Dtez.version="+version, "-Dexamples.version="+examples)
}

var releases = []string{"0.9.1", "0.9.2", "0.10.0", "0.10.1", "0.10.2", "0.10.3", "0.10.4", "0.10.5"}

var update = flag.Bool("update", false, "rewrite the known layouts from the jars of the releases")

func TestKnownLayouts(t *testing.T) {
	files := make(map[string][]string)
	for _, version := range releases {
		jars, err := protocol.OpenJars(jarsOf(t, version), "*")
		must(t, err)
		layouts, checksums, err := jars.Describe()
		jars.Close()
		must(t, err)
		files["layouts.txt"] = append(files["layouts.txt"], layouts...)
		files["checksums.txt"] = append(files["checksums.txt"], checksums...)
	}
	for name, lines := range files {
		name = filepath.Join("../../internal/container/protocol", name)
		slices.Sort(lines)
		want := strings.Join(slices.Compact(lines), "")
		if *update {
			must(t, os.WriteFile(name, []byte(want), 0o644))
		}
		got, err := os.ReadFile(name)
		must(t, err)
		if diff := cmp.Diff(want, string(got)); diff != "" {
			t.Errorf("%s is stale (-jars +file):\n%s", name, diff)
		}
	}
}

func TestReleasesAreRecognized(t *testing.T) {
	for _, version := range releases {
		release, err := protocol.FindRelease(jarsOf(t, version), "*")
		if err != nil || release.Version != version || release.DataInEvents == strings.HasPrefix(version, "0.9.") {
			t.Errorf("Tez %s gives %v, %v", version, release, err)
		}
	}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestSupportedReleases(t *testing.T) {
	for _, version := range []string{"0.10.4", "0.9.2", "0.9.1"} {
		t.Run(version, func(t *testing.T) { install(t, version, jarsOf(t, version)).matchesTheJVM(t) })
	}
}

// matchesTheJVM runs a job on the JVM, in Go, and with a Java vertex between two in Go.
func (s site) matchesTheJVM(t *testing.T) {
	want := s.run(t, minicluster.JVM, nil)
	must(t, want.RanOn(minicluster.JVM))
	t.Run("native", func(t *testing.T) {
		got := s.run(t, minicluster.Tezling, nil)
		sameResults(t, want, got)
		must(t, got.RanOn(minicluster.Tezling))
	})
	t.Run("hand-over", func(t *testing.T) {
		got := s.run(t, minicluster.Tezling, map[string]string{"tezling.jvm.vertices": "Summation"})
		sameResults(t, want, got)
		must(t, got.HandedOver())
		if counters := got.DAGs[0].Counters[minicluster.TezlingCounters]; counters["NATIVE_TASKS"] == 0 {
			t.Errorf("no task ran in Go: %v", counters)
		}
	})
}

// site is a Tez release in the cluster's HDFS, with some text to count.
type site struct {
	version, jars, input string
	settings             map[string]string
}

func install(t *testing.T, version, jars string) site {
	c := minicluster.Shared(t)
	dir := c.TempDir(t)
	s := site{version, jars, path.Join(dir, "words"), map[string]string{
		"tez.lib.uris":                                  "hdfs://" + c.NameNode + path.Join(dir, "tez.tar.gz"),
		"tez.task.resource.memory.mb":                   "3072", // one container on each node
		"tez.runtime.io.sort.mb":                        "4",
		"tez.am.task.max.failed.attempts":               "1",
		"tez.grouping.split-count":                      "4",
		"mapreduce.input.fileinputformat.split.maxsize": "131072",
	}}
	if strings.HasPrefix(version, "0.9.") {
		jdk := os.Getenv("JDK8")
		if _, err := os.Stat(filepath.Join(jdk, "bin", "java")); err != nil || !filepath.IsAbs(jdk) {
			t.Fatalf("Tez %s needs JDK 8: set JDK8 to its absolute path, not %q", version, jdk)
		}
		s.settings["tez.am.launch.env"] = "JAVA_HOME=" + jdk
		s.settings["tez.task.launch.env"] = "JAVA_HOME=" + jdk
	}
	archive, err := exec.Command("tar", "-cz", "-C", s.jars, ".").Output()
	if err != nil {
		t.Fatal(err)
	}
	if err := c.Put(path.Join(dir, "tez.tar.gz"), bytes.NewReader(archive)); err != nil {
		t.Fatal(err)
	}
	if err := c.Put(s.input, minicluster.ZipfText(1, 1<<20)); err != nil {
		t.Fatal(err)
	}
	return s
}

// outcome is a job of one DAG that succeeded.
type outcome struct {
	*minicluster.Result
	files map[string][]byte
}

func (s site) run(t *testing.T, runtime minicluster.Runtime, extra map[string]string) outcome {
	t.Helper()
	c := minicluster.Shared(t)
	output := path.Join(c.TempDir(t), "out")
	settings := maps.Clone(s.settings)
	maps.Copy(settings, extra)
	res, err := c.Run(t.Context(), minicluster.Job{
		Runtime: runtime, Class: minicluster.OrderedWordCount, Settings: settings,
		Args: []string{s.input, output, "3"}, Env: []string{"TEZ_JARS=" + s.jars},
	})
	if err != nil {
		t.Fatal(err)
	}
	if res.ExitCode != 0 || len(res.DAGs) != 1 {
		t.Fatalf("the job failed on %s; see %s\n%s", runtime, res.AM.LogDir, res.Output)
	}
	if log, err := res.AM.Log(); !strings.Contains(log, "component=tez-dag, version="+s.version+",") {
		t.Fatalf("the AM in %s is not Tez %s: %v", res.AM.LogDir, s.version, err)
	}
	t.Logf("%s on %s: %v", res.AppID, runtime, res.DAGs[0].Counters[minicluster.TezlingCounters])
	files, err := c.ReadDir(output)
	if err != nil {
		t.Fatal(err)
	}
	return outcome{res, files}
}

func sameResults(t *testing.T, want, got outcome) {
	t.Helper()
	if err := minicluster.CompareWordCounts(want.files, got.files); err != nil {
		t.Error(err)
	}
	if err := minicluster.CompareRecordCounters(want.DAGs[0], got.DAGs[0]); err != nil {
		t.Error(err)
	}
}
