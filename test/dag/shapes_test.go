package dag

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/tezling/tezling/internal/testkit/minicluster"
	"github.com/tezling/tezling/tez"
)

const taskCounters = "org.apache.tez.common.counters.TaskCounter"

func TestShapesLocally(t *testing.T) { runShapes(t, false) }

func runShapes(t *testing.T, onYARN bool) {
	session, err := tez.NewSession("shapes", tez.Local(!onYARN), tez.ReportTo(io.Discard), tez.Set("test.mark", "run:"))
	if err != nil {
		t.Fatal(err)
	}
	defer func() {
		if err := session.Close(); err != nil {
			t.Error(err)
		}
	}()
	for _, shape := range []struct {
		name string
		test func(job)
	}{
		{"edges", edges}, {"unions", unions}, {"files", files}, {"auto-parallelism", autoParallelism},
		{"total order", totalOrder}, {"total order of a union", totalOrderOfUnion}, {"total order of nothing", totalOrderOfNothing},
		{"failure", failure}, {"tolerated failure", toleratedFailure},
		{"total order with auto-parallelism", totalOrderWithAuto}, {"refusals", refusals},
	} {
		t.Run(shape.name, func(t *testing.T) { shape.test(job{t, tez.NewDAG(shape.name), session, t.TempDir(), onYARN}) })
	}
}

// edges feeds an edge of each kind, and a custom output, from one field.
func edges(j job) {
	read, sum, parted, all, twin := new(words), new(total), new(tag), new(tag), new(relay)
	j.Vertex("Sum", sum, tez.Parallelism(2))
	j.Vertex("Read", read)
	j.Vertex("Parted", parted, tez.Parallelism(3))
	j.Vertex("All", all, tez.Parallelism(2), tez.Set("test.mark", "vertex:"))
	j.Vertex("Twin", twin)
	tez.ReadText(j.DAG, &read.Lines, j.put("in", "a bb a\nccc\n"))
	tez.Ordered(j.DAG, &read.Out, &sum.In, tez.CombineWith(new(add)), tez.Set("tez.runtime.compress", "true"))
	tez.Unordered(j.DAG, &read.Out, &parted.In, tez.PartitionWith(new(byLength)))
	tez.Broadcast(j.DAG, &read.Out, &all.In)
	tez.OneToOne(j.DAG, &read.Out, &twin.In)
	tez.WriteTo(j.DAG, &read.Out, &tally{Counter: "WORDS"})
	for name, out := range map[string]*tez.Out[string, int64]{"sum": &sum.Out, "parted": &parted.Out, "all": &all.Out, "twin": &twin.Out} {
		tez.WriteText(j.DAG, out, j.path(name))
	}
	result := j.run()
	j.want("sum", "a=2 bb=1 ccc=1")
	j.want("parted", "run:a=1 run:a=1 run:bb=2 run:ccc=0")
	j.want("all", "vertex:a=0 vertex:a=0 vertex:a=1 vertex:a=1 vertex:bb=0 vertex:bb=1 vertex:ccc=0 vertex:ccc=1")
	j.want("twin", "a=1 a=1 bb=1 ccc=1")
	if n := result.Vertices["Read"]["test"]["WORDS"]; n != 4 {
		j.Errorf("the custom output got %d records, want 4", n)
	}
	if n := result.Vertices["Sum"][taskCounters]["REDUCE_INPUT_RECORDS"]; n != 3 {
		j.Errorf("Sum got %d records from the combiner, want 3", n)
	}
}

func unions(j job) {
	left, right, sum, all := &generate{Count: 2}, &generate{Count: 3}, new(total), new(relay)
	j.Vertex("Left", left)
	j.Vertex("Right", right, tez.Parallelism(2))
	j.Vertex("Sum", sum)
	j.Vertex("All", all)
	both := tez.Union("Both", &left.Out, &right.Out)
	tez.Ordered(j.DAG, both, &sum.In)
	tez.Broadcast(j.DAG, both, &all.In)
	tez.WriteText(j.DAG, both, j.path("both"))
	tez.WriteText(j.DAG, tez.Union("Alone", &sum.Out), j.path("sum"))
	tez.WriteText(j.DAG, &all.Out, j.path("all"))
	j.run()
	j.want("sum", "000000=2 000001=2 000002=1")
	j.want("both", "000000=1 000000=1 000001=1 000001=1 000002=1")
	j.want("all", "000000=1 000000=1 000001=1 000001=1 000002=1")
}

// files reads a path with a comma and a glob, and passes through SequenceFiles.
func files(j job) {
	read := new(words)
	j.Vertex("Read", read)
	j.put("logs/1.txt", "one")
	j.put("logs/2.txt", "two")
	j.put("logs/3.bak", "three")
	tez.ReadText(j.DAG, &read.Lines, j.path("logs/{1,2,3}.txt"), tez.AndPaths(j.put("a, ü", "four")))
	tez.WriteSequenceFiles(j.DAG, &read.Out, j.path("binary"))
	j.run()

	back := new(relay)
	j.DAG = tez.NewDAG("back", tez.Set("mapreduce.output.textoutputformat.separator", ":"))
	j.Vertex("Back", back)
	tez.ReadSequenceFiles(j.DAG, &back.In, j.path("binary"))
	tez.WriteText(j.DAG, &back.Out, j.path("text"))
	j.run()
	j.want("text", "four:1 one:1 two:1")
}

func autoParallelism(j job) {
	source, sum, twin := &generate{Count: 3}, new(total), new(relay)
	j.Vertex("Source", source)
	j.Vertex("Sum", sum, tez.AutoParallelism(6, 1<<30))
	j.Vertex("Twin", twin)
	tez.Ordered(j.DAG, &source.Out, &sum.In)
	tez.OneToOne(j.DAG, &sum.Out, &twin.In)
	tez.WriteText(j.DAG, &twin.Out, j.path("out"))
	j.run()
	j.want("out", "000000=1 000001=1 000002=1")
	if got, want := len(j.parts("out")), map[bool]int{false: 6, true: 1}[j.onYARN]; got != want {
		j.Errorf("there were %d tasks, want %d", got, want)
	}
}

func totalOrder(j job) {
	const count, tasks = 30_000, 4
	source, sum := &generate{Count: count}, new(total)
	j.Vertex("Source", source, tez.Parallelism(3))
	j.Vertex("Sum", sum, tez.Parallelism(tasks))
	tez.Ordered(j.DAG, &source.Out, &sum.In, tez.TotalOrder())
	tez.WriteText(j.DAG, &sum.Out, j.path("out"))
	j.run()
	parts := j.parts("out")
	if all := slices.Concat(parts...); len(slices.Compact(all)) != count || !slices.IsSorted(all[:count]) {
		j.Errorf("the %d lines are not the %d keys in order", len(all), count)
	}
	for i, part := range parts {
		if even := count / tasks; len(part) < even*8/10 || len(part) > even*12/10 {
			j.Errorf("task %d got %d keys, far from %d", i, len(part), even)
		}
	}
}

// totalOrderOfUnion has a member whose tasks are counted late, and keys that are
// too long to be sampled whole.
func totalOrderOfUnion(j job) {
	long := strings.Repeat("m", 2000)
	read, source, sum := new(words), &generate{Prefix: long, Count: 2}, new(total)
	j.Vertex("Read", read)
	j.Vertex("Source", source, tez.Parallelism(2))
	j.Vertex("Sum", sum, tez.Parallelism(3))
	tez.ReadText(j.DAG, &read.Lines, j.put("in", "z a y a "+long+"000001"))
	tez.Ordered(j.DAG, tez.Union("Both", &read.Out, &source.Out), &sum.In, tez.TotalOrder(), tez.CombineWith(new(add)))
	tez.WriteText(j.DAG, &sum.Out, j.path("out"))
	j.run()
	got := strings.ReplaceAll(strings.Join(slices.Concat(j.parts("out")...), " "), long, "m")
	if want := "a=2 m000000=1 m000001=2 y=1 z=1"; got != want {
		j.Errorf("got %s, want %s", got, want)
	}
}

func totalOrderOfNothing(j job) {
	read, sum := new(words), new(total)
	j.Vertex("Read", read)
	j.Vertex("Sum", sum, tez.Parallelism(2))
	j.put("in/_SUCCESS", "")
	tez.ReadText(j.DAG, &read.Lines, j.path("in"))
	tez.Ordered(j.DAG, &read.Out, &sum.In, tez.TotalOrder())
	tez.WriteText(j.DAG, &sum.Out, j.path("out"))
	j.run()
	j.want("out", "")
}

func failure(j job) {
	source := &generate{Count: 4, FailFrom: 1}
	j.Vertex("Source", source, tez.Parallelism(2), tez.Attempts(2))
	tez.WriteText(j.DAG, &source.Out, j.path("out"))
	result, err := j.session.Run(j.Context(), j.DAG)
	f, ok := errors.AsType[*tez.Failure](err)
	if !ok || f.Vertex != "Source" || !strings.Contains(f.Message, "out of luck") || !strings.Contains(f.Attempt, "_000001_") {
		j.Errorf("got %v, want the failure of task 1", err)
	}
	if n := result.Counters[minicluster.DAGCounters]["NUM_FAILED_TASKS"]; n != 2 {
		j.Errorf("%d attempts failed, want 2", n)
	}
	if left, _ := filepath.Glob(filepath.Join(j.dir, "out", "[p_][aS]*")); len(left) > 0 {
		j.Errorf("a failed DAG committed %q", left)
	}
}

func toleratedFailure(j job) {
	source, sum, all, twin := &generate{Count: 2, FailFrom: 1}, new(total), new(relay), new(relay)
	j.Vertex("Source", source, tez.Parallelism(2), tez.Attempts(1), tez.TolerateFailures(50))
	j.Vertex("Sum", sum, tez.MemoryMB(384), tez.Cores(1))
	j.Vertex("All", all, tez.Parallelism(2))
	j.Vertex("Twin", twin)
	tez.Ordered(j.DAG, &source.Out, &sum.In)
	tez.Broadcast(j.DAG, &source.Out, &all.In)
	tez.OneToOne(j.DAG, &source.Out, &twin.In)
	tez.WriteText(j.DAG, &sum.Out, j.path("sum"))
	tez.WriteText(j.DAG, &all.Out, j.path("all"))
	tez.WriteText(j.DAG, &twin.Out, j.path("twin"))
	j.run()
	j.want("sum", "000000=1")
	j.want("all", "000000=1 000000=1")
	j.want("twin", "000000=1")
}

// totalOrderWithAuto lets the AM shrink both ends of the edge.
func totalOrderWithAuto(j job) {
	const count = 5000
	source, first, second := &generate{Count: count}, new(total), new(total)
	j.Vertex("Source", source)
	j.Vertex("First", first, tez.AutoParallelism(4, 1<<30))
	j.Vertex("Second", second, tez.AutoParallelism(9, 40_000))
	tez.Ordered(j.DAG, &source.Out, &first.In)
	tez.Ordered(j.DAG, &first.Out, &second.In, tez.TotalOrder())
	tez.WriteText(j.DAG, &second.Out, j.path("out"))
	j.run()
	parts := j.parts("out")
	if all := slices.Concat(parts...); len(all) != count || !slices.IsSorted(all) || len(parts) < 2 || j.onYARN && len(parts) == 9 {
		j.Errorf("%d lines in %d files; want %d in order, in several", len(all), len(parts), count)
	}
}

func refusals(j job) {
	read := new(words)
	j.Vertex("Read", read)
	j.put("out/precious", "keep")
	tez.ReadText(j.DAG, &read.Lines, j.path("missing"), tez.AndPaths("gs://bucket/key"))
	tez.WriteText(j.DAG, &read.Out, j.path("out"))
	_, err := j.session.Run(j.Context(), j.DAG)
	if !errors.Is(err, fs.ErrExist) || !errors.Is(err, fs.ErrNotExist) {
		j.Fatalf("got %v", err)
	}
	for _, part := range []string{j.path("missing") + " does not exist", j.path("out") + " already exists", "only Java can use the path gs://bucket/key"} {
		if !strings.Contains(err.Error(), part) {
			j.Errorf("no %q in: %v", part, err)
		}
	}
	if entries, err := os.ReadDir(filepath.Join(j.dir, "out")); err != nil || len(entries) != 1 {
		j.Errorf("the directory now holds %v, %v", entries, err)
	}
}

func TestRelativePathsInAnOddDirectory(t *testing.T) {
	j := job{T: t, DAG: tez.NewDAG("relative"), dir: filepath.Join(t.TempDir(), "take [2], {a}*")}
	j.put("in", "word")
	t.Chdir(j.dir)
	read := new(words)
	j.Vertex("Read", read)
	tez.ReadText(j.DAG, &read.Lines, "./in")
	tez.WriteText(j.DAG, &read.Out, "out/")
	var report strings.Builder
	if _, err := tez.Run(t.Context(), j.DAG, tez.Local(true), tez.ReportTo(&report)); err != nil {
		t.Fatal(err)
	}
	j.dir = "."
	j.want("out", "word=1")
	if !strings.Contains(report.String(), "OUTPUT_RECORDS=1") {
		t.Errorf("the report lacks the counters:\n%s", &report)
	}
}

func TestClosedSessionRunsNothing(t *testing.T) {
	session, err := tez.NewSession("closed", tez.Local(true))
	if err = errors.Join(err, session.Close(), session.Close()); err != nil {
		t.Fatal(err)
	}
	if _, err := session.Run(t.Context(), tez.NewDAG("late")); err == nil || !strings.Contains(err.Error(), "closed") {
		t.Errorf("got %v", err)
	}
}
