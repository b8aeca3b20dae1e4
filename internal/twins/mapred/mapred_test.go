package mapred

import (
	"context"
	"errors"
	"log/slog"
	"maps"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/tezling/tezling/child/ipo"
	"github.com/tezling/tezling/internal/base/conf"
	"github.com/tezling/tezling/internal/base/writable"
	"github.com/tezling/tezling/internal/shuffle"
	"github.com/tezling/tezling/internal/testkit/ipotest"
)

type settings = map[string]string

var texts = ipo.Schema{Key: writable.Text.Class, Value: writable.Text.Class}

// rig is a task between fake edges. Its catalog has a mapper and a reducer for
// each API, "old" and "new", which read everything and keep their Task.
type rig struct {
	*ipotest.Part
	input     fakeInput
	task      *Task
	log       strings.Builder
	committed bool
}

func newRig(t *testing.T, job ...settings) *rig {
	r := &rig{Part: ipotest.New(t, settings{"only.in.the.container": "x"}), input: fakeInput{keys: 2}}
	all := settings{"mapred.mapper.class": "old", "mapred.reducer.class": "old", "mapreduce.job.map.class": "new", "mapreduce.job.reduce.class": "new"}
	for _, s := range job {
		maps.Copy(all, s)
	}
	r.Payload, r.Log = conf.EncodePayload(all), slog.New(slog.NewTextHandler(&r.log, nil))
	for class, api := range map[string]API{"old": OldAPI, "new": NewAPI} {
		r.Catalog.Add(class, Mapper{api, func(t *Task, _ ipo.Schema) (Map, error) {
			r.task = t
			return Map{texts, func(context.Context, ipo.Reader, ipo.Writer) error { return nil }}, nil
		}})
		r.Catalog.Add(class, Reducer{api, func(t *Task, _ ipo.Schema) (Reduce, error) {
			r.task = t
			return Reduce{texts, drain}, nil
		}})
	}
	return r
}

func drain(_ context.Context, in ipo.GroupReader, _ ipo.Writer) error {
	for _, ok := in.NextKey(); ok; _, ok = in.NextKey() {
		for more := true; more; {
			_, more = in.NextValue()
		}
	}
	return nil
}

// run takes a processor through an attempt.
func (r *rig) run(construct ipo.NewProcessor, out ipo.Writer) error {
	p, err := construct(r.Context)
	if err != nil {
		return err
	}
	preview := ipo.Preview{Inputs: map[string]ipo.Schema{"in": texts}, Outputs: map[string]ipo.Schema{"out": {}}}
	if err := p.(ipo.Inspector).Inspect(r.Ctx, preview); err != nil {
		return err
	}
	if preview.Outputs["out"] != texts {
		return errors.New("the output was not told what it will get")
	}
	return p.Run(r.Ctx, &ipo.Edges{
		Inputs:  []*ipo.Source{{Open: func() (ipo.Records, error) { return &r.input, nil }}},
		Outputs: []*ipo.Sink{{Open: func(ipo.Schema) (ipo.Writer, error) { return out, nil }}},
		Commit:  func(context.Context) error { r.committed = true; return nil },
	})
}

// fakeInput is a split with no records, and also some keys with three values each.
type fakeInput struct {
	keys, values int
	err          error
}

func (*fakeInput) Schema() ipo.Schema                 { return texts }
func (in *fakeInput) Err() error                      { return in.err }
func (*fakeInput) Next() (key, value []byte, ok bool) { return nil, nil, false }
func (*fakeInput) DescribeSplit() string              { return "the split" }

func (*fakeInput) FileSplit() (path string, start, length int64, ok bool) {
	return "hdfs://nn/a b", 5, 7, true
}

func (in *fakeInput) NextKey() ([]byte, bool) {
	in.keys, in.values = in.keys-1, 3
	return []byte{0}, in.keys >= 0
}

func (in *fakeInput) NextValue() ([]byte, bool) {
	in.values--
	return []byte{0}, in.values >= 0
}

type edgeWriter struct{}

func (edgeWriter) Write(_, _ []byte) error { return nil }

type fileWriter struct{ edgeWriter }

func (fileWriter) SideFileDir() (string, error) { return "committed", nil }

var newAPI = settings{"mapred.mapper.new-api": "true", "tez.runtime.key.class": texts.Key, "tez.runtime.value.class": texts.Value}

func TestTaskSettings(t *testing.T) {
	r := newRig(t, settings{
		"mapreduce.job.cache.files":    "hdfs://nn/x/a%20b.py,hdfs://nn/x/c#link",
		"mapreduce.job.cache.archives": "hdfs://nn/x/env.tgz",
	})
	r.Attempt.Vertex, r.Attempt.Task, r.Attempt.Attempt = 9, 12, 3
	if err := r.run(MapProcessor, edgeWriter{}); err != nil || !r.committed {
		t.Fatalf("committed: %v, %v", r.committed, err)
	}
	want := settings{
		"mapreduce.job.id":                     "job_1700000000000_0001",
		"mapreduce.task.id":                    "task_1700000000000_0001_m_000012",
		"mapreduce.task.attempt.id":            "attempt_1700000000000_0001_m_000012_3",
		"mapreduce.task.partition":             "12",
		"mapreduce.task.ismap":                 "true",
		"mapreduce.task.vertex.name":           "vertex",
		"mapreduce.job.application.attempt.id": "1",
		"mapreduce.cluster.local.dir":          r.LocalDirs[0] + "," + r.LocalDirs[1],
		"mapreduce.job.local.dir":              r.LocalDirs[0] + "/work",
		"mapreduce.job.cache.local.files":      r.WorkDir + "/a b.py," + r.WorkDir + "/link",
		"mapreduce.job.cache.local.archives":   r.WorkDir + "/env.tgz",
		"mapreduce.map.input.file":             "hdfs://nn/a b",
		"mapreduce.map.input.start":            "5",
		"mapreduce.map.input.length":           "7",
		"only.in.the.container":                "",
	}
	got := settings{}
	for key := range want {
		got[key] = r.task.Conf.Get(key, "")
	}
	if diff := cmp.Diff(want, got); diff != "" || r.task.Split != "the split" {
		t.Errorf("the split is %q; %s", r.task.Split, diff)
	}
}

func TestDirectoryForSideFiles(t *testing.T) {
	classic := settings{"tezling.mapreduce.classic": " TRUE "}
	for _, c := range []struct {
		job  settings
		out  ipo.Writer
		want string
	}{
		{nil, edgeWriter{}, "/out"},
		{classic, edgeWriter{}, "/out"},
		{newAPI, fileWriter{}, "/out"},
		{nil, fileWriter{}, "/out/_temporary/1/_temporary/attempt_1700000000000_0001_r_000000_0"},
		{classic, fileWriter{}, "committed"},
	} {
		r := newRig(t, c.job, settings{"mapreduce.output.fileoutputformat.outputdir": "/out"})
		if err := r.run(ReduceProcessor, c.out); err != nil {
			t.Fatal(err)
		}
		if got := r.task.Conf.Get("mapreduce.task.output.dir", ""); got != c.want {
			t.Errorf("%v to a %T: got %q, want %q", c.job, c.out, got, c.want)
		}
	}
}

func TestWhatIsHandedOver(t *testing.T) {
	combiner := func(c *ipo.Context) (ipo.Processor, error) {
		_, err := Combiner(shuffle.Combining{Context: c, Schema: ipo.Schema{Key: texts.Key, Value: writable.Int.Class}})
		return nil, errors.Join(err, errors.New("it is no processor"))
	}
	for _, c := range []struct {
		twin       ipo.NewProcessor
		api        settings
		key, value string
		code       string
	}{
		{MapProcessor, nil, "mapred.mapper.class", "org.apache.hadoop.mapred.lib.ChainMapper", "MAPPER"},
		{MapProcessor, nil, "mapred.mapper.class", "new", "MAPPER"},
		{MapProcessor, newAPI, "mapreduce.job.map.class", "old", "MAPPER"},
		{MapProcessor, nil, "mapred.map.runner.class", "org.apache.hadoop.mapred.lib.MultithreadedMapRunner", "MAP_RUNNER"},
		{MapProcessor, nil, "mapred.skip.map.max.skip.records", "1", "SETTING"},
		{MapProcessor, nil, "tez.mrreader.config.update.properties", "a", "SETTING"},
		{MapProcessor, newAPI, "mapreduce.task.profile", "true", "SETTING"},
		{ReduceProcessor, nil, "mapreduce.reduce.skip.maxgroups", "1", "SETTING"},
		{ReduceProcessor, nil, "mapred.reducer.class", "new", "REDUCER"},
		{ReduceProcessor, newAPI, "tez.runtime.value.class", writable.Int.Class, "RECORD_TYPE"},
		{ReduceProcessor, newAPI, "tez.runtime.key.secondary.comparator.class", "com.example.First", "COMPARATOR"},
		{combiner, nil, "mapred.combiner.class", "com.example.Sum", "COMBINER"},
		{combiner, newAPI, "mapreduce.job.combine.class", "new", "COMBINER"}, // writes other classes
	} {
		r := newRig(t, c.api, settings{c.key: c.value})
		err := r.run(c.twin, edgeWriter{})
		if obstacle, ok := errors.AsType[*ipo.Unsupported](err); !ok || obstacle.Code != c.code {
			t.Errorf("%s=%s gives %#v, want the code %s", c.key, c.value, err, c.code)
		}
	}
}

func TestBrokenInputCommitsNothing(t *testing.T) {
	for _, twin := range []ipo.NewProcessor{MapProcessor, ReduceProcessor} {
		r := newRig(t)
		r.input.err = errors.New("broken")
		if err := r.run(twin, fileWriter{}); !errors.Is(err, r.input.err) || r.committed {
			t.Errorf("committed: %v, %v", r.committed, err)
		}
	}
}

func TestOnlyTheOldAPICountsTwice(t *testing.T) {
	for want, api := range map[[2]int64]settings{{2, 6}: nil, {0, 0}: newAPI} {
		r := newRig(t, api)
		err := r.run(ReduceProcessor, edgeWriter{})
		if got := [2]int64{r.Count("REDUCE_INPUT_GROUPS"), r.Count("REDUCE_INPUT_RECORDS")}; err != nil || got != want {
			t.Errorf("%v: the processor adds %v, want %v; %v", api, got, want, err)
		}
	}
}

func TestIgnoredSettingsAreNamed(t *testing.T) {
	for _, c := range []struct {
		twin             ipo.NewProcessor
		key, value, want string
	}{
		{MapProcessor, "mapreduce.map.maxattempts", " 4 ", ""},
		{MapProcessor, "mapreduce.map.failures.maxpercent", "0", ""},
		{MapProcessor, "mapred.map.max.attempts", "1", "tez.am.task.max.failed.attempts"},
		{MapProcessor, "mapreduce.map.failures.maxpercent", "10", "tez.vertex.failures.maxpercent"},
		{ReduceProcessor, "mapreduce.reduce.maxattempts", "9", "tez.am.task.max.failed.attempts"},
		{ReduceProcessor, "mapreduce.reduce.failures.maxpercent", "10", "tez.vertex.failures.maxpercent"},
	} {
		r := newRig(t, settings{c.key: c.value})
		err := r.run(c.twin, edgeWriter{})
		if log := r.log.String(); err != nil || !strings.Contains(log, c.want) || (log == "") != (c.want == "") {
			t.Errorf("%s=%s logs %q, want %q; %v", c.key, c.value, log, c.want, err)
		}
	}
}
