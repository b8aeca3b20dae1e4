// Package streaming runs Streaming jobs on a real cluster, as Hadoop's own client
// submits them.
package streaming

import (
	"archive/zip"
	"bytes"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/tezling/tezling/internal/testkit/minicluster"
)

func TestMain(m *testing.M) { minicluster.Main(m) }

type settings = map[string]string

// smallContainers let several applications share the cluster.
var smallContainers = settings{
	"yarn.app.mapreduce.am.resource.mb":  "512",
	"yarn.app.mapreduce.am.command-opts": "-Xmx384m -XX:+UseSerialGC",
	"mapreduce.map.memory.mb":            "512",
	"mapreduce.reduce.memory.mb":         "512",
	"mapreduce.task.io.sort.mb":          "4",
	"mapreduce.job.maps":                 "1",

	"mapreduce.client.progressmonitor.pollinterval": "100",
	"mapreduce.client.completion.pollinterval":      "100",
}

// job is a run of hadoop-streaming.jar over two files of text.
type job struct {
	settings settings
	files    []string // of testdata
	args     []string // generic options first
	// handsOver allows tasks on the JVM when the runtime is tezling.
	handsOver bool
}

type outcome struct {
	*minicluster.Result
	minicluster.DAG
	files map[string][]byte
}

func (o outcome) attempts(counter string) int64 { return o.Counters[minicluster.DAGCounters][counter] }

// run returns false if there is no outcome. It may be called beside the test.
func (j job) run(t *testing.T, runtime minicluster.Runtime) (o outcome, ok bool) {
	c := minicluster.Shared(t)
	dir := c.TempDir(t)
	failed := func(err error) bool {
		if err != nil {
			t.Errorf("on %s: %v", runtime, err)
		}
		return err != nil
	}
	for seed, name := range []string{"a.txt", "b.txt"} {
		if failed(c.Put(path.Join(dir, "in", name), minicluster.ZipfText(uint64(seed), 60_000))) {
			return o, false
		}
	}
	var files []string
	for _, name := range j.files {
		file, _ := filepath.Abs(filepath.Join("testdata", name))
		files = append(files, file)
	}
	args := slices.Concat(j.args, []string{"-input", dir + "/in", "-output", dir + "/out"})
	if files != nil {
		args = slices.Insert(args, 0, "-files", strings.Join(files, ","))
	}
	all := maps.Clone(smallContainers)
	maps.Copy(all, j.settings)
	res, err := c.Run(t.Context(), minicluster.Job{Runtime: runtime, Class: "org.apache.hadoop.streaming.HadoopStreaming", Settings: all, Args: args})
	if failed(err) || !j.handsOver && failed(res.RanOn(runtime)) {
		return o, false
	}
	if len(res.DAGs) != 1 {
		t.Errorf("on %s, %d DAGs finished:\n%s", runtime, len(res.DAGs), res.Output)
		return o, false
	}
	o = outcome{Result: res, DAG: res.DAGs[0]}
	if o.Status == minicluster.Succeeded {
		o.files, err = c.ReadDir(dir + "/out")
	}
	return o, !failed(err)
}

// onBoth runs the job on both runtimes at once, and needs it to succeed.
func (j job) onBoth(t *testing.T) (jvm, native outcome) {
	t.Helper()
	minicluster.Shared(t)
	var both sync.WaitGroup
	both.Go(func() { jvm, _ = j.run(t, minicluster.JVM) })
	both.Go(func() { native, _ = j.run(t, minicluster.Tezling) })
	both.Wait()
	if t.Failed() || jvm.Status != minicluster.Succeeded || native.Status != minicluster.Succeeded {
		t.Fatalf("on the JVM: %s %s\non tezling: %s %s", jvm.Status, jvm.Diagnostics, native.Status, native.Diagnostics)
	}
	return jvm, native
}

// compare holds tezling to the JVM's files, byte for byte, and to its counters.
func (j job) compare(t *testing.T, parts int) outcome {
	t.Helper()
	want, got := j.onBoth(t)
	if len(want.files) != parts+1 || len(got.files) != parts+1 {
		t.Errorf("the files are %v, and %v on the JVM; want %d parts and _SUCCESS", slices.Sorted(maps.Keys(got.files)), slices.Sorted(maps.Keys(want.files)), parts)
	}
	for name, data := range want.files {
		if len(data) == 0 && name != "_SUCCESS" {
			t.Errorf("%s is empty, and so proves nothing", name)
		}
		if !bytes.Equal(got.files[name], data) {
			t.Errorf("%s (-JVM +tezling):\n%.2000s", name, cmp.Diff(string(data), string(got.files[name])))
		}
	}
	if err := minicluster.CompareRecordCounters(want.DAG, got.DAG); err != nil {
		t.Error(err)
	}
	if diff := cmp.Diff(want.Counters["Words"], got.Counters["Words"]); diff != "" {
		t.Errorf("the command's counters (-JVM +tezling):\n%s", diff)
	}
	return got
}

func zipFile(t *testing.T, name string, content []byte) string {
	t.Helper()
	var archive bytes.Buffer
	w := zip.NewWriter(&archive)
	entry, _ := w.Create(name)
	_, _ = entry.Write(content)
	_ = w.Close()
	file := filepath.Join(t.TempDir(), "archive.zip")
	if err := os.WriteFile(file, archive.Bytes(), 0o644); err != nil {
		t.Fatal(err)
	}
	return file
}

func TestPythonWithFilesAndKeyFields(t *testing.T) {
	t.Parallel()
	var stopWords bytes.Buffer
	_, _ = stopWords.ReadFrom(minicluster.ZipfText(0, 40))
	o := job{
		settings: settings{
			"stream.map.output.field.separator":           ".",
			"stream.num.map.output.key.fields":            "3",
			"stream.reduce.input.field.separator":         "|",
			"stream.num.reduce.output.key.fields":         "2",
			"mapreduce.map.output.key.field.separator":    ".",
			"mapreduce.partition.keypartitioner.options":  "-k1,1",
			"mapreduce.partition.keycomparator.options":   "-k1,1 -k2,2nr -k3,3r",
			"mapreduce.job.output.key.comparator.class":   "org.apache.hadoop.mapred.lib.KeyFieldBasedComparator",
			"mapreduce.output.textoutputformat.separator": ";",
		},
		files: []string{"mapper.py", "reducer.py"},
		args: []string{
			"-archives", zipFile(t, "stop.txt", stopWords.Bytes()) + "#lists", "-cmdenv", "LABEL=a=b",
			"-mapper", "mapper.py", "-combiner", "false", "-reducer", "python3 'reducer.py'", "-numReduceTasks", "2",
			"-partitioner", "org.apache.hadoop.mapred.lib.KeyFieldBasedPartitioner",
		},
	}.compare(t, 2)
	if words := o.Counters["Words"]; words["stopped"] == 0 || words["reduced"] == 0 {
		t.Errorf("the command's counters are %v", words)
	}
}
