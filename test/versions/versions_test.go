//go:build versions

// Package versions runs tezling under other releases of Tez than the mini
// cluster's own. "make test-versions" runs it.
package versions

import (
	"bytes"
	"maps"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tezling/tezling/internal/jvm"
	"github.com/tezling/tezling/internal/minicluster"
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

func TestReleasesAreRecognized(t *testing.T) {
	for _, version := range []string{"0.9.2", "0.10.0", "0.10.1", "0.10.2", "0.10.3", "0.10.4", "0.10.5"} {
		t.Run(version, func(t *testing.T) {
			if release, err := jvm.FindRelease(jarsOf(t, version), "*"); err != nil || release.Version != version {
				t.Errorf("got Tez %q, %v", release.Version, err)
			}
		})
	}
}

func TestSupportedReleases(t *testing.T) {
	for _, version := range []string{"0.10.4", "0.9.2"} {
		t.Run(version, func(t *testing.T) {
			s := install(t, version)
			want := s.run(t, minicluster.JVM, nil)
			if err := want.RanOn(minicluster.JVM); err != nil {
				t.Fatal(err)
			}
			t.Run("native", func(t *testing.T) {
				got := s.run(t, minicluster.Tezling, nil)
				sameResults(t, want, got)
				if err := got.RanOn(minicluster.Tezling); err != nil {
					t.Error(err)
				}
			})
			t.Run("hand-over", func(t *testing.T) {
				got := s.run(t, minicluster.Tezling, map[string]string{"tezling.jvm.vertices": "Summation"})
				sameResults(t, want, got)
				if err := got.HandedOver(); err != nil {
					t.Error(err)
				}
				if counters := got.DAGs[0].Counters[minicluster.TezlingCounters]; counters["NATIVE_TASKS"] == 0 {
					t.Errorf("no task ran in Go: %v", counters)
				}
			})
		})
	}
}

func TestUnsupportedReleaseStaysOnTheJVM(t *testing.T) {
	got := install(t, "0.9.1").run(t, minicluster.Tezling, nil)
	if err := got.RanOn(minicluster.JVM); err != nil {
		t.Error(err)
	}
	for _, c := range got.Tasks {
		if journal, err := os.ReadFile(filepath.Join(c.LogDir, jvm.JournalName)); c.Executable != "" && !strings.Contains(string(journal), "0.9.1") {
			t.Errorf("the journal of %s does not name the release: %q, %v", c.ID, journal, err)
		}
	}
}

// site is a Tez release in the cluster's HDFS, with some text to count.
type site struct {
	version, jars, input string
	settings             map[string]string
}

func install(t *testing.T, version string) site {
	c := minicluster.Shared(t)
	dir := c.TempDir(t)
	s := site{version, jarsOf(t, version), path.Join(dir, "words"), map[string]string{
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
