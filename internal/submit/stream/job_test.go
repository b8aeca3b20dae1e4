package stream

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/tezling/tezling/internal/submit/local"
	"github.com/tezling/tezling/internal/submit/plan"
)

type settings = map[string]string

const (
	words = `awk '{ for (i = 1; i <= NF; i++) print $i "\t1" }'`
	sum   = `awk '{ n[$1] += $2 } END { for (w in n) print w "\t" n[w] | "sort" }'`
	// picky fails on the file b.
	picky = `sh -c 'case $mapreduce_map_input_file in */b) echo no b >&2; exit 3;; esac; cat'`
)

// run runs a job on the local runner, in a directory with some files.
func run(t *testing.T, j Job) (parts []string, result plan.Result, err error) {
	dir := filepath.Join(t.TempDir(), "jobs [1] {a,b}") // which is no glob
	if err := os.Mkdir(dir, 0o755); err != nil {
		t.Fatal(err)
	}
	t.Chdir(dir)
	var zipped, tarred, gzipped bytes.Buffer
	z := zip.NewWriter(&zipped)
	entry, _ := z.Create("d/one")
	_, _ = entry.Write([]byte("from zip\n"))
	_ = z.Close()
	g := gzip.NewWriter(&tarred)
	w := tar.NewWriter(g)
	_ = w.WriteHeader(&tar.Header{Name: "./d/two", Size: 9})
	_, _ = w.Write([]byte("from tar\n"))
	_ = w.WriteHeader(&tar.Header{Name: "./link", Typeflag: tar.TypeSymlink, Linkname: "d/two"})
	_, _ = w.Close(), g.Close()
	g = gzip.NewWriter(&gzipped)
	_, _ = g.Write([]byte("packed\n"))
	_ = g.Close()
	_ = os.Mkdir("in", 0o755)
	for name, content := range map[string]string{
		"in/a": "to be or\r\nnot to be\n", "in/b": "be é", "numbers": "x\t2\ny\t1\nx\t10\n", "c.gz": gzipped.String(),
		"my script": "#!/bin/sh\ncat z/d/one t.tgz/link\necho \"$A|$B\"\n", "z.zip": zipped.String(), "t.tgz": tarred.String(),
	} {
		if err := os.WriteFile(name, []byte(content), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	runner, err := local.New(local.Options{Settings: j.Settings})
	if err != nil {
		t.Fatal(err)
	}
	defer runner.Close()
	j.Output = "out"
	if j.Inputs == nil {
		j.Inputs = []string{"in"}
	}
	dag, err := j.Plan(runner.Site())
	if err == nil {
		result, err = runner.Run(t.Context(), dag, nil)
	}
	names, _ := filepath.Glob("out/part-0000?")
	for _, name := range names {
		data, _ := os.ReadFile(name)
		parts = append(parts, strings.NewReplacer("\t", ":", "\n", ";").Replace(string(data)))
	}
	return parts, result, err
}

func TestJobs(t *testing.T) {
	const counts = "be:3;not:1;or:1;to:2;é:1;"
	oneSplit := settings{"mapreduce.job.maps": "1"}
	for name, c := range map[string]struct {
		Job
		want []string
	}{
		"word count": {Job{Mapper: words, Combiner: sum, Reducer: sum}, []string{counts}},
		"aggregate":  {Job{Mapper: strings.Replace(words, "print ", `print "LongValueSum:" `, 1), Reducer: "aggregate"}, []string{counts}},
		"combiner":   {Job{Inputs: []string{"in/a"}, Mapper: words, Combiner: sum, Settings: oneSplit}, []string{"be:2;not:1;or:1;to:2;"}},
		"no reducer": {Job{Mapper: "cat", Reducer: "NONE", Settings: oneSplit}, []string{"to be or:;not to be:;", "be é:;"}},
		"lists":      {Job{Inputs: []string{"in/{b,x},c.gz"}, Mapper: "cat", IO: "keyonlytext", InputFormat: "KeyValueTextInputFormat"}, []string{"be é;packed;"}},
		"n lines": {
			Job{Inputs: []string{"numbers,in/a"}, Mapper: "cut -f2", Reducer: "NONE", InputFormat: mapred + "lib.NLineInputFormat", Settings: settings{"mapred.line.input.format.linespermap": "2"}},
			[]string{"to be or:;not to be:;", "x:;y:;", "x:;"},
		},
		"lazy": {Job{Mapper: "true", Reducers: new(2), LazyOutput: true}, nil},
		"classes": {
			Job{Inputs: []string{"numbers"}, InputFormat: "KeyValueTextInputFormat", Mapper: mapred + "lib.InverseMapper", Reducer: mapred + "lib.IdentityReducer"},
			[]string{"1:y;10:x;2:x;"},
		},
		"key fields": {Job{Inputs: []string{"numbers"}, Mapper: "cat", Reducers: new(2), Partitioner: "KeyFieldBasedPartitioner", Settings: settings{
			"stream.num.map.output.key.fields": "2", "mapred.text.key.partitioner.options": "-k1,1", "mapreduce.map.output.compress": "true",
			"mapred.output.key.comparator.class": mapred + "lib.KeyFieldBasedComparator", "mapreduce.partition.keycomparator.options": "-k2,2n",
		}}, []string{"x:2:;x:10:;", "y:1:;"}},
		"shipped": {Job{
			Inputs: []string{"c.gz"}, Mapper: "run", Reducers: new(0), Env: []string{"A=1=2", "B=with spaces"},
			Files: []string{"my script#run"}, Archives: []string{"z.zip#z", "t.tgz"},
		}, []string{"from zip:;from tar:;1=2|with spaces:;"}},
		"tolerated": {
			Job{Mapper: picky, Settings: settings{"mapreduce.job.maps": "1", "mapred.max.map.failures.percent": "50"}},
			[]string{"not to be:;to be or:;"},
		},
	} {
		t.Run(name, func(t *testing.T) {
			parts, _, err := run(t, c.Job)
			if diff := cmp.Diff(c.want, parts); diff != "" || err != nil {
				t.Errorf("%v; -want +got:\n%s", err, diff)
			}
		})
	}
}

func TestAttemptsOfEachStage(t *testing.T) {
	limits := settings{"mapreduce.job.maps": "1", "mapreduce.map.maxattempts": "2", "mapreduce.reduce.maxattempts": "3"}
	for want, j := range map[int64]Job{2: {Mapper: picky}, 3: {Mapper: "cat", Reducer: "sh -c 'exit 3'"}} {
		j.Settings = limits
		_, result, err := run(t, j)
		failures := result.Counters["org.apache.tez.common.counters.DAGCounter"]["NUM_FAILED_TASKS"]
		if err == nil || !strings.Contains(err.Error(), "exited with status 3") || failures != want {
			t.Errorf("after %d failures: %v; want %d", failures, err, want)
		}
	}
}

func TestFailedTasksCountNothing(t *testing.T) {
	_, result, err := run(t, Job{Mapper: picky, Reducer: "NONE", Settings: settings{"mapreduce.job.maps": "1", "mapreduce.map.failures.maxpercent": "50"}})
	if n := result.Counters["tezling"]["NATIVE_TASKS"]; n != 1 || err != nil {
		t.Errorf("%d tasks were counted: %v", n, err)
	}
}

func TestMistakes(t *testing.T) {
	for want, j := range map[string]Job{
		"must be on this machine":   {Files: []string{"missing"}},
		"pack a directory":          {Files: []string{"in"}},
		"the name a is taken":       {Files: []string{"in/a", "in/b#a"}},
		"must be a plain name":      {Files: []string{"in/a#../a"}},
		"must end in .zip":          {Archives: []string{"numbers"}},
		"is not NAME=VALUE":         {Env: []string{"A"}},
		"-1 reducers":               {Reducers: new(-1)},
		"set it to text":            {IO: "json"},
		"DBInputFormat has no":      {InputFormat: mapred + "lib.db.DBInputFormat"},
		"names an empty path":       {Inputs: []string{"in,"}},
		"mapreduce.map.maxattempts": {Settings: settings{"mapreduce.map.maxattempts": "many"}},
		"no progress":               {Reducer: "sleep 20", Settings: settings{"mapreduce.task.timeout": "300", "mapreduce.reduce.maxattempts": "1"}},
	} {
		j.Mapper = "cat"
		if _, _, err := run(t, j); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("the error is %v; want %q", err, want)
		}
	}
}

func TestCommandsKnowOfTheirJob(t *testing.T) {
	const show = `sh -c 'cat >/dev/null; echo "${mapred_input_dir##*/} $mapred_map_tasks $mapred_job_name ${mapred_cache_localFiles##*/}"'`
	for _, steps := range [][2]string{{show, "NONE"}, {"cat", show}} {
		parts, _, err := run(t, Job{Mapper: steps[0], Reducer: steps[1], Files: []string{"numbers#a,b"}, Settings: settings{"mapreduce.job.maps": "1"}})
		if err != nil || len(parts) == 0 || parts[0] != "in 2 streamjob a,b:;" {
			t.Errorf("%q: got %q, %v", steps, parts, err)
		}
	}
}
