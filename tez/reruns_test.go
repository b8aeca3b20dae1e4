package tez_test

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"testing"

	"github.com/tezling/tezling/tez"
)

func wantListing(t *testing.T, dir, want string) {
	t.Helper()
	if got := listing(t, dir); got != want {
		t.Errorf("the directory has %q, want %q", got, want)
	}
}

func TestAFailedJobLeavesNothing(t *testing.T) {
	dir := tree(t, "old/mine", "")
	for _, options := range [][]tez.SinkOption{nil, {tez.Replace()}, {tez.Set("mapreduce.fileoutputcommitter.algorithm.version", "2")}} {
		expect(t, emit(t, &Emit[Visit]{Rows: make([]Visit, 2000), Fail: true}, tez.WriteCSV, dir+"/old/new/out", options...), "told to fail")
		wantListing(t, dir, "old/mine")
	}
	if err := emit(t, new(Emit[Visit]), tez.WriteCSV, dir+"/old"); !errors.Is(err, fs.ErrExist) {
		t.Errorf("got %v", err)
	}
	wantListing(t, dir, "old/mine")
}

var interrupt func()

type Interrupted struct{ Out tez.Out[int, int] }

func (p *Interrupted) Run(t *tez.Task) error {
	p.Out.Write(1, 2)
	interrupt()
	<-t.Context().Done()
	return nil
}

func TestAnInterruptedJobLeavesOnlyAnothersResult(t *testing.T) {
	for want, meanwhile := range map[string]func(out string){
		"":             func(string) {},
		"out/_SUCCESS": func(out string) { _ = os.WriteFile(out+"/_SUCCESS", nil, 0o644) },
	} {
		ctx, cancel := context.WithCancel(t.Context())
		p, dag, dir := new(Interrupted), tez.NewDAG("interrupted"), t.TempDir()
		interrupt = func() {
			meanwhile(dir + "/out")
			cancel()
		}
		tez.Init(p)
		dag.Vertex("Wait", p)
		tez.WriteText(dag, &p.Out, dir+"/out")
		if _, err := tez.Run(ctx, dag, tez.Local(true), tez.KeepSignals(), tez.ReportTo(nil)); !errors.Is(err, context.Canceled) {
			t.Errorf("got %v", err)
		}
		wantListing(t, dir, want)
	}
}

func TestReplace(t *testing.T) {
	out, by := t.TempDir()+"/out", tez.PartitionBy("day", "site")
	first := []Visit{{may(1), new("a"), 1}, {may(1), new("b"), 2}, {may(2), new("a"), 3}}
	second := []Visit{{may(1), new("b"), 4}, {may(3), new("a"), 5}}
	must(t, emit(t, &Emit[Visit]{Rows: first}, tez.WriteParquet, out, by, tez.ReplacePartitions()))
	before := listing(t, out)
	for _, replace := range []tez.SinkOption{tez.Replace(), tez.ReplacePartitions()} {
		expect(t, emit(t, &Emit[Visit]{Rows: second, Fail: true}, tez.WriteParquet, out, by, replace), "told to fail")
		wantListing(t, out, before)
	}
	for _, other := range []tez.SinkOption{tez.PartitionBy("day"), tez.PartitionBy("site", "day")} {
		expect(t, emit(t, &Emit[Visit]{Rows: second}, tez.WriteParquet, out, other, tez.ReplacePartitions()), "is not partitioned by")
	}
	wantRows(t, tez.ReadParquet, out, first)

	must(t, emit(t, &Emit[Visit]{Rows: second}, tez.WriteParquet, out, by, tez.ReplacePartitions()))
	wantRows(t, tez.ReadParquet, out, append([]Visit{first[0], first[2]}, second...))
	must(t, emit(t, &Emit[Visit]{Rows: second}, tez.WriteJSON, out, tez.Replace()))
	wantListing(t, out, "_SUCCESS part.json")
	expect(t, emit(t, new(Emit[Visit]), tez.WriteJSON, out+"/_SUCCESS", tez.Replace()), "_SUCCESS")
	wantListing(t, out, "_SUCCESS part.json")
}

func TestReplaceNeverRemovesAnInput(t *testing.T) {
	dir := tree(t, "in/day=2024-05-01/a.csv", "site,hits\nx,1\n")
	must(t, os.Symlink("in", dir+"/link"))
	p := new(Print[Visit])
	tez.Init(p)
	for _, in := range []string{"/in", "/in/day=2024-05-01/a.csv", "/i*/*", "/link"} {
		for _, keep := range []bool{false, true} {
			dag := tez.NewDAG("copy")
			dag.Vertex("Copy", p)
			tez.ReadCSV(dag, &p.In, dir+in, tez.Where("day", func(string) bool { return keep }))
			tez.WriteText(dag, &p.Lines, dir+"/in", tez.Replace())
			_, _, err := runLocally(t, dag)
			expect(t, err, "would remove the input")
		}
	}
	wantListing(t, dir+"/in", "day=2024-05-01/a.csv")
}

func TestReplacePartitionsRefusesAnotherSpelling(t *testing.T) {
	out := tree(t, "hits=1/a", "", "hits=05/a", "")
	err := emit(t, &Emit[Visit]{Rows: []Visit{{Hits: 5}}}, tez.WriteCSV, out, tez.PartitionBy("hits"), tez.ReplacePartitions())
	expect(t, err, "hits=05 in another way")
}

type TwoOutputs struct{ Few, Many tez.Out[int, int] }

func (p *TwoOutputs) Run(*tez.Task) error {
	p.Few.Write(0, 0)
	for i := range 100 {
		p.Many.Write(i, i)
	}
	return nil
}

type Pass struct {
	In  tez.In[int, int]
	Out tez.Out[int, int]
}

func (p *Pass) Run(*tez.Task) error {
	for k, v := range p.In.All() {
		p.Out.Write(k, v)
	}
	return nil
}

// branches has A take the few records and B the many, and chooses A if the limits hold.
func branches(t *testing.T, dir string, limits []tez.Condition, options ...tez.SinkOption) (chosen, report string, err error) {
	from, a, b, dag := new(TwoOutputs), new(Pass), new(Pass), tez.NewDAG("branches")
	tez.Init(from, a)
	dag.Vertex("From", from)
	dag.Vertex("A", a)
	dag.Vertex("B", b)
	tez.Unordered(dag, &from.Few, &a.In)
	tez.Unordered(dag, &from.Many, &b.In)
	tez.WriteText(dag, &a.Out, dir+"/a", options...)
	tez.WriteText(dag, &b.Out, dir+"/b", options...)
	dag.Conditional("Pick", tez.ByRule(tez.When("A", limits...), tez.Otherwise("B")), tez.Branch{"A"}, tez.Branch{"B"})

	result, report, err := runLocally(t, dag)
	return result.Choices["Pick"].Branch, report, err
}

func below(names ...string) (limits []tez.Condition) {
	for _, name := range names {
		limits = append(limits, tez.RecordsBelow(name, 10))
	}
	return limits
}

func TestARuleNamesItsOutput(t *testing.T) {
	for name, want := range map[string][2]string{"From": {"A", "warning: the rule of Pick"}, "From.Few": {"A", "A: 0/?"}, "From.Many": {"B", "A: 0/?"}} {
		chosen, report, err := branches(t, t.TempDir(), below(name))
		must(t, err)
		expect(t, report, "Pick measured the edge from From to "+want[0]+"\n", want[1])
		if chosen != want[0] || (report[0] == 'w') != (name == "From") {
			t.Errorf("%s chose %s:\n%s", name, chosen, report)
		}
	}
	_, _, err := branches(t, t.TempDir(), below("From.Few", "From.Many"))
	expect(t, err, "measures two outputs of From")
}

func TestTheSinkOfASkippedBranch(t *testing.T) {
	for want, options := range map[string][]tez.SinkOption{
		"a/_SUCCESS a/part b/_SUCCESS": {tez.Replace()},
		"a/_SUCCESS a/part b":          {tez.NoSuccessIfSkipped()},
		"a/_SUCCESS a/part":            {tez.NoSuccessIfSkipped(), tez.Replace()},
	} {
		dir := t.TempDir()
		_, _, err := branches(t, dir, below("From.Few"), options...)
		must(t, err)
		wantListing(t, dir, want)
	}
	dir := tree(t, "a/old", "", "b/old", "")
	_, _, err := branches(t, dir, below("From.Few"), tez.Replace())
	must(t, err)
	wantListing(t, dir, "a/_SUCCESS a/part b/old")
}
