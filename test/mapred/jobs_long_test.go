//go:build long

package mapred

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/tezling/tezling/internal/base/writable"
	"github.com/tezling/tezling/internal/testkit/minicluster"
	"github.com/tezling/tezling/test/internal/jobtest"
)

const submit = "tezling.mapred.Submit"

// outcome is what one runtime made of a job.
type outcome struct {
	counters map[string]int64
	combined map[string]int64
	files    map[string][]byte
}

// onBoth runs a job on each runtime, with the output directory as its last
// argument, and compares the counts of records.
func onBoth(t *testing.T, job minicluster.Job) (java, native outcome) {
	t.Helper()
	dir := minicluster.Shared(t).TempDir(t)
	on := func(runtime minicluster.Runtime) (minicluster.DAG, outcome) {
		job, output := job, dir+"/"+string(runtime)
		job.Args = append(slices.Clone(job.Args), output)
		dag := run(t, runtime, job).DAGs[0]
		return dag, outcome{dag.Counters[minicluster.TaskCounters], dag.Counters[hadoop+"mapreduce.TaskCounter"], jobtest.Files(t, output)}
	}
	want, java := on(minicluster.JVM)
	got, native := on(minicluster.Tezling)
	if err := minicluster.CompareRecordCounters(want, got); err != nil {
		t.Error(err)
	}
	if !maps.Equal(native.combined, java.combined) {
		t.Errorf("the combiner's counters are %v, want %v", native.combined, java.combined)
	}
	if w, g := slices.Sorted(maps.Keys(java.files)), slices.Sorted(maps.Keys(native.files)); !slices.Equal(w, g) {
		t.Fatalf("the files are %q, want %q", g, w)
	}
	return java, native
}

// sameFiles is onBoth for a job whose files must be equal byte for byte.
func sameFiles(t *testing.T, job minicluster.Job) outcome {
	t.Helper()
	java, native := onBoth(t, job)
	for name, want := range java.files {
		if got := native.files[name]; !bytes.Equal(got, want) || len(want) == 0 && strings.HasPrefix(name, "part") {
			t.Errorf("%s has %d bytes, %.200q; want %d, %.200q", name, len(got), got, len(want), want)
		}
	}
	return native
}

// texts returns a directory with two files of text, some of it odd.
func texts(t *testing.T) string {
	t.Helper()
	c := minicluster.Shared(t)
	dir := c.TempDir(t)
	for name, err := range map[string]error{
		"zipf": c.Put(dir+"/zipf", minicluster.ZipfText(1, 300_000)),
		"odd":  c.Put(dir+"/odd", strings.NewReader("\ufeffnaïve 語 \xff\tb\r\n\n  a a\fb\rlast")),
	} {
		if err != nil {
			t.Fatal(name, err)
		}
	}
	return dir
}

func TestWordCountCombines(t *testing.T) {
	got := sameFiles(t, minicluster.Job{Class: examples + "WordCount", Settings: settings{"mapreduce.job.reduces": "2"}, Args: []string{texts(t)}})
	if in, out := got.combined["COMBINE_INPUT_RECORDS"], got.combined["COMBINE_OUTPUT_RECORDS"]; out == 0 || out >= in {
		t.Errorf("the combiner made %d records of %d", out, in)
	}
}

func TestMapOnly(t *testing.T) {
	got := sameFiles(t, minicluster.Job{Class: submit, Args: []string{texts(t)}, Settings: settings{
		"mapreduce.job.map.class": hadoop + "mapreduce.lib.map.InverseMapper",
		"mapreduce.job.reduces":   "0",
	}})
	if !bytes.HasSuffix(got.files["part-m-00001"], []byte("\nlast\t28\n")) {
		t.Errorf("the second map wrote %q", got.files["part-m-00001"])
	}
}

func TestChainOfTheOldAPI(t *testing.T) {
	const lib = hadoop + "mapred.lib."
	got := sameFiles(t, minicluster.Job{Class: submit, Args: []string{texts(t)}, Settings: settings{
		"mapred.mapper.class":              lib + "TokenCountMapper",
		"mapred.combiner.class":            lib + "LongSumReducer",
		"mapred.reducer.class":             lib + "IdentityReducer",
		"mapreduce.job.output.key.class":   writable.Text.Class,
		"mapreduce.job.output.value.class": writable.Long.Class,
		"mapreduce.job.reduces":            "2",
		"mrr.intermediate.num-stages":      "1",

		"mrr.intermediate.stage.1.mapred.reducer.class":  lib + "LongSumReducer",
		"mrr.intermediate.stage.1.mapreduce.job.reduces": "3",
		// The old API ignores it.
		"mapreduce.job.output.group.comparator.class": lib + "KeyFieldBasedComparator",
		"mapreduce.partition.keycomparator.options":   "-k1.1,1.1",
	}})
	// Three maps feed three reducers, which feed two.
	if got.counters["INPUT_RECORDS_PROCESSED"] != 0 || got.counters["NUM_SHUFFLED_INPUTS"] != 3*3+3*2 {
		t.Errorf("the counters are %v", got.counters)
	}
}

// Words are grouped by their first byte. The first reducer passes each with its own
// key; the second writes a group's sum under its last.
func TestGroupingComparator(t *testing.T) {
	const lib = hadoop + "mapreduce.lib."
	got := sameFiles(t, minicluster.Job{Class: submit, Args: []string{texts(t)}, Settings: settings{
		"mapreduce.job.map.class":          lib + "map.TokenCounterMapper",
		"mapreduce.job.reduce.class":       lib + "reduce.IntSumReducer",
		"mapreduce.job.output.key.class":   writable.Text.Class,
		"mapreduce.job.output.value.class": writable.Int.Class,
		"mrr.intermediate.num-stages":      "1",

		"mrr.intermediate.stage.1.mapreduce.job.reduce.class": hadoop + "mapreduce.Reducer",
		"mapreduce.job.output.group.comparator.class":         lib + "partition.KeyFieldBasedComparator",
		"mapreduce.partition.keycomparator.options":           "-k1.1,1.1",
	}})
	if groups := int64(bytes.Count(got.files["part-r-00000"], []byte("\n"))); groups > 256 || got.counters["REDUCE_INPUT_GROUPS"] != 2*groups {
		t.Errorf("%d groups were written, and %d counted in two stages", groups, got.counters["REDUCE_INPUT_GROUPS"])
	}
}

func TestSort(t *testing.T) {
	c := minicluster.Shared(t)
	in := c.TempDir(t)
	random := rand.New(rand.NewPCG(1, 2))
	for _, name := range []string{"/a", "/b"} {
		file := writable.AppendText(writable.AppendText([]byte("SEQ\x06"), writable.Bytes.Class), writable.Bytes.Class)
		file = append(file, make([]byte, 2+4+16)...) // no compression, no metadata, a sync marker
		for i := range 5000 {
			key := writable.AppendBytes(nil, binary.BigEndian.AppendUint64(nil, random.Uint64()))
			record := writable.AppendBytes(key, fmt.Sprint(name, i))
			file = append(writable.AppendInt32(writable.AppendInt32(file, int32(len(record))), int32(len(key))), record...)
		}
		if err := c.Put(in+name, bytes.NewReader(file)); err != nil {
			t.Fatal(err)
		}
	}
	parts := func(o outcome) (all [][]string) {
		for i := range 3 {
			all = append(all, records(o.files[fmt.Sprintf("part-r-%05d", i)]))
		}
		return all
	}

	t.Run("by hash", func(t *testing.T) {
		java, native := onBoth(t, minicluster.Job{Class: examples + "Sort", Args: []string{"-r", "3", in}})
		if want := parts(java); !slices.EqualFunc(want, parts(native), slices.Equal) || len(slices.Concat(want...)) != 10_000 {
			t.Error("the parts differ from Java's")
		}
	})
	// The client's sample is random, and so are the bounds of the parts.
	t.Run("in total order", func(t *testing.T) {
		java, native := onBoth(t, minicluster.Job{
			Class: examples + "Sort", Args: []string{"-r", "3", "-totalOrder", "0.1", "500", "2", in},
			Settings: settings{"mapreduce.totalorderpartitioner.path": in + "/_sortPartitioning"}, // Sort sets it too late
		})
		got := slices.Concat(parts(native)...)
		if !slices.Equal(slices.Concat(parts(java)...), got) || len(got) != 10_000 || !slices.IsSorted(got) {
			t.Errorf("the %d records are not Java's, in order", len(got))
		}
		if slices.ContainsFunc(parts(native), func(part []string) bool { return len(part) < 1000 }) {
			t.Error("the parts are uneven")
		}
	})
}

// records returns those of an uncompressed SequenceFile, whose sync marker is random.
func records(file []byte) (all []string) {
	d := writable.NewDecoder(file)
	d.Raw(4)
	d.Text()
	d.Text()
	d.Raw(2 + 4 + 16)
	for rest := d.Rest(); len(rest) > 0; {
		size := int(int32(binary.BigEndian.Uint32(rest)))
		if size < 0 {
			rest = rest[4+16:]
		} else {
			all, rest = append(all, string(rest[8:8+size])), rest[8+size:]
		}
	}
	return all
}
