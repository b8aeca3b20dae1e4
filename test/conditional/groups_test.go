package conditional

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"testing"
	"time"

	"github.com/tezling/tezling/internal/testkit/minicluster"
	"github.com/tezling/tezling/tez"
)

// job is one DAG under test. Its files are local, which the mini cluster can reach too.
type job struct {
	*testing.T
	*tez.DAG
	session *tez.Session
	cluster *minicluster.Cluster // nil in a local run
	dir     string
}

func newSession(t testing.TB, c *minicluster.Cluster, report io.Writer, options ...tez.RunOption) *tez.Session {
	t.Helper()
	if c != nil {
		t.Setenv("HADOOP_CONF_DIR", c.ConfDir())
		t.Setenv("TEZ_CONF_DIR", c.ConfDir())
	}
	session, err := tez.NewSession("conditional", append(options, tez.Local(c == nil), tez.ReportTo(report))...)
	must(t, err)
	t.Cleanup(func() { must(t, session.Close()) })
	return session
}

func (j job) path(name string) string { return filepath.Join(j.dir, name) }

func (j job) numbers(name string, p *numbers) tez.Producer[string, int64] {
	j.Vertex(name, p, tez.Parallelism(2))
	return &p.Out
}

func (j job) stamp(name string, from tez.Producer[string, int64], options ...tez.VertexOption) *stamp {
	p := new(stamp)
	j.Vertex(name, p, options...)
	tez.Ordered(j.DAG, from, &p.In)
	return p
}

func (j job) write(from tez.Producer[string, int64]) {
	tez.WriteText(j.DAG, from, "file:"+j.path("out"))
}

// fork adds the vertex Up, and the group Pick with the branches A and B.
func (j job) fork(up *numbers, control tez.Control) (a, b *stamp) {
	from := j.numbers("Up", up)
	a, b = j.stamp("A", from, tez.Parallelism(2)), j.stamp("B", from)
	j.Conditional("Pick", control, tez.Branch{"A"}, tez.Branch{"B"})
	j.write(tez.Union("Either", &a.Out, &b.Out))
	return a, b
}

func (j job) run() (tez.Result, error) {
	ctx, cancel := context.WithTimeout(j.Context(), 90*time.Second)
	defer cancel()
	return j.session.Run(ctx, j.DAG)
}

// succeed runs the DAG, and checks that these vertices had no task.
func (j job) succeed(skipped ...string) tez.Result {
	j.Helper()
	result, err := j.run()
	must(j, err)
	if n := result.Counters[minicluster.TezlingCounters]; n["JVM_TASKS"] != 0 || n["NATIVE_TASKS"] == 0 {
		j.Errorf("the tasks ran as %v", n)
	}
	var ran map[string]bool
	if j.cluster != nil {
		ran = started(amLog(j, j.cluster, result.ID))
		if len(ran) == 0 {
			j.Error("the AM's log shows no attempt")
		}
	}
	for _, name := range skipped {
		if ran[name] || result.Vertices[name][minicluster.TezlingCounters]["NATIVE_TASKS"] != 0 {
			j.Errorf("%s started a task", name)
		}
	}
	return result
}

func (j job) fail(says string) {
	j.Helper()
	_, err := j.run()
	var failure *tez.Failure
	if !errors.As(err, &failure) || failure.Vertex != "Pick" {
		j.Fatalf("want a failure of Pick, got %v", err)
	}
	expect(j, failure.Message, says)
	if left, _ := os.ReadDir(j.path("out")); len(left) > 0 {
		j.Errorf("the output holds %v", left)
	}
}

// wantOutput checks that each number below count came by one route.
func (j job) wantOutput(route string, count int) {
	j.Helper()
	var want []string
	for i := range count {
		want = append(want, fmt.Sprintf("%s\t%d\n", route, i))
	}
	slices.Sort(want)
	if got := lines(j, j.path("out")); !slices.Equal(got, want) {
		j.Errorf("the output is %.300q, want %q", fmt.Sprint(got), want)
	}
}

// wantChoice knows that a record of Up is an empty Text and a LongWritable.
func (j job) wantChoice(result tez.Result, branch string, records int64) {
	j.Helper()
	want := tez.Figures{Bytes: 9 * records, Records: records, Complete: true}
	if got := result.Choices["Pick"]; got.Branch != branch || got.Statistics["Up"] != want {
		j.Errorf("the choice is %+v, want %s with %+v", got, branch, want)
	}
}

// A kind makes a control vertex that takes one branch if a vertex writes fewer
// records than a limit, and else another.
type kind func(upstream string, below int64, then, otherwise string) tez.Control

func rule(upstream string, below int64, then, otherwise string) tez.Control {
	return tez.ByRule(tez.When(then, tez.RecordsBelow(upstream, below)), tez.Otherwise(otherwise))
}

func task(upstream string, below int64, then, otherwise string) tez.Control {
	return tez.ByTask(&byRecords{Upstream: upstream, Below: below, Then: then, Else: otherwise})
}

func TestGroupsLocally(t *testing.T) { runGroups(t, nil) }

// runnerOf returns a function that runs subtests in one session.
func runnerOf(t *testing.T, c *minicluster.Cluster, session *tez.Session) func(string, func(job)) {
	return func(name string, test func(job)) {
		t.Run(name, func(t *testing.T) { test(job{t, tez.NewDAG(name), session, c, t.TempDir()}) })
	}
}

func (k kind) runAll(name string, run func(string, func(job))) {
	run(name+" below the limit", k.belowLimit)
	run(name+" at the limit", k.atLimit)
	run(name+" with an empty upstream", k.emptyUpstream)
	run(name+" with an upstream of no tasks", k.upstreamOfNoTasks)
	run(name+" with failed upstream attempts", k.failedUpstream)
	run(name+" in two groups", k.twoGroups)
}

func runGroups(t *testing.T, c *minicluster.Cluster) {
	run := runnerOf(t, c, newSession(t, c, io.Discard))
	kind(rule).runAll("rule", run)
	kind(task).runAll("task", run)
	run("three branches", threeBranches)
	run("member with a custom source", customSource)
	run("early choice", earlyChoice)
	run("control task with an input", controlReads)
	run("retried control task", retriedControl)
	run("logic fails", logicFails)
	run("logic names no member", noMember)
	run("no case holds", noCase)
}

func (k kind) belowLimit(j job) {
	j.fork(&numbers{Count: 4}, k("Up", 5, "A", "B"))
	j.wantChoice(j.succeed("B"), "A", 4)
	j.wantOutput("A", 4)
}

func (k kind) atLimit(j job) {
	j.fork(&numbers{Count: 5}, k("Up", 5, "A", "B"))
	j.wantChoice(j.succeed("A"), "B", 5)
	j.wantOutput("B", 5)
}

func (k kind) emptyUpstream(j job) {
	j.fork(new(numbers), k("Up", 1, "B", "A"))
	j.wantChoice(j.succeed("A"), "B", 0)
	j.wantOutput("B", 0)
}

// An empty directory has no splits.
func (k kind) upstreamOfNoTasks(j job) {
	up := new(stamp)
	j.Vertex("Up", up)
	tez.ReadSequenceFiles(j.DAG, &up.In, "file:"+j.TempDir())
	a, b := j.stamp("A", &up.Out), j.stamp("B", &up.Out)
	j.Conditional("Pick", k("Up", 1, "B", "A"), tez.Branch{"A"}, tez.Branch{"B"})
	j.write(tez.Union("Either", &a.Out, &b.Out))
	j.wantChoice(j.succeed("A"), "B", 0)
	j.wantOutput("B", 0)
}

func (k kind) failedUpstream(j job) {
	j.fork(&numbers{Count: 4, Stumble: true}, k("Up", 5, "A", "B"))
	result := j.succeed("B")
	j.wantChoice(result, "A", 4)
	j.wantOutput("A", 4)
	j.wantFailedAttempts(result, 2)
}

func (j job) wantFailedAttempts(result tez.Result, want int64) {
	j.Helper()
	if n := result.Counters[minicluster.DAGCounters]["NUM_FAILED_TASKS"]; n != want {
		j.Errorf("%d attempts failed, want %d", n, want)
	}
}

// The second group reads the first's branches, and measures the one that is skipped.
func (k kind) twoGroups(j job) {
	up := j.numbers("Up", &numbers{Count: 4})
	first := tez.Union("First", &j.stamp("A", up).Out, &j.stamp("B", up).Out)
	j.Conditional("Pick", k("Up", 1, "A", "B"), tez.Branch{"A"}, tez.Branch{"B"})
	j.write(tez.Union("Second", &j.stamp("C", first).Out, &j.stamp("D", first).Out))
	j.Conditional("Again", k("A", 1, "C", "D"), tez.Branch{"C"}, tez.Branch{"D"})
	if got := j.succeed("A", "D").Choices; got["Pick"].Branch != "B" || got["Again"].Branch != "C" {
		j.Errorf("the choices are %+v", got)
	}
	j.wantOutput("BC", 4)
}

// The branches have two vertices each, joined by every kind of edge, and a vertex follows them.
func threeBranches(j job) {
	up := j.numbers("Up", &numbers{Count: 4})
	a2 := j.stamp("A2", &j.stamp("A", up).Out, tez.Parallelism(2))
	b2, c2 := new(stamp), new(stamp)
	j.Vertex("B2", b2)
	j.Vertex("C2", c2)
	tez.OneToOne(j.DAG, &j.stamp("B", up, tez.Parallelism(2)).Out, &b2.In)
	tez.Broadcast(j.DAG, &j.stamp("C", up).Out, &c2.In)
	j.write(&j.stamp("Last", tez.Union("Any", &a2.Out, &b2.Out, &c2.Out), tez.Parallelism(2)).Out)
	control := &byRecords{Upstream: "Up"}
	branches := []tez.Branch{{"A", "A2"}, {"B", "B2"}, {"C", "C2"}}
	j.Conditional("Pick", tez.ByTask(control), branches...)
	for i, branch := range branches {
		must(j, os.RemoveAll(j.path("out")))
		control.Else = branch[0]
		j.wantChoice(j.succeed(slices.Concat(branches[(i+1)%3], branches[(i+2)%3])...), branch[0], 4)
		j.wantOutput(branch[0]+branch[1]+"Last", 4)
	}
}

// No splits will come for the source, so the one-to-one edge counts A's tasks.
func customSource(j job) {
	up, a := j.numbers("Up", &numbers{Count: 4}), new(twoInputs)
	j.Vertex("A", a)
	tez.OneToOne(j.DAG, up, &a.In)
	tez.ReadFrom(j.DAG, &a.Unread, new(failsToClose))
	j.write(tez.Union("Either", &a.Out, &j.stamp("B", up).Out))
	j.Conditional("Pick", rule("Up", 5, "A", "B"), tez.Branch{"A"}, tez.Branch{"B"})
	j.wantChoice(j.succeed("B"), "A", 4)
	j.wantOutput("A", 4)
}

// Up cannot finish until a task of the chosen branch has run.
func earlyChoice(j job) {
	if j.cluster == nil && runtime.GOMAXPROCS(0) < 2 {
		j.Skip("needs two containers")
	}
	gate := j.path("gate")
	a := j.stamp("A", j.numbers("Up", &numbers{Count: 4, Gate: gate}))
	b := &numbers{Touch: gate}
	j.Vertex("B", b)
	j.Conditional("Pick", rule("Up", 2, "A", "B"), tez.Branch{"A"}, tez.Branch{"B"})
	j.write(tez.Union("Either", &a.Out, &b.Out))
	if got := j.succeed("A").Choices["Pick"]; got.Branch != "B" || got.Statistics["Up"] != (tez.Figures{Bytes: 18, Records: 2}) {
		j.Errorf("the choice is %+v", got)
	}
}

func controlReads(j job) {
	up, control := j.numbers("Up", &numbers{Count: 4}), new(bySum)
	j.write(tez.Union("Either", &j.stamp("Sum0", up).Out, &j.stamp("Sum6", up).Out))
	j.Conditional("Pick", tez.ByTask(control), tez.Branch{"Sum0"}, tez.Branch{"Sum6"})
	tez.Unordered(j.DAG, up, &control.In)
	j.wantChoice(j.succeed("Sum0"), "Sum6", 4)
	j.wantOutput("Sum6", 4)
}

func retriedControl(j job) {
	control := new(fickle)
	j.fork(&numbers{Count: 4}, tez.ByTask(control))
	tez.ReadFrom(j.DAG, &control.In, new(failsToClose))
	result := j.succeed("B")
	j.wantChoice(result, "A", 4)
	j.wantOutput("A", 4)
	j.wantFailedAttempts(result, 1)
}

func logicFails(j job) {
	j.fork(&numbers{Count: 4}, tez.ByTask(&byRecords{Then: "A", Error: "no idea"}, tez.Attempts(2)))
	j.fail("no idea")
}

func noMember(j job) {
	j.fork(&numbers{Count: 4}, task("Up", 5, "Up", "B"))
	j.fail(`the choice "Up" is not one of the branches A, B`)
}

func noCase(j job) {
	j.fork(&numbers{Count: 4}, tez.ByRule(tez.When("A", tez.RecordsBelow("Up", 1)), tez.When("B", tez.BytesBelow("Up", 36))))
	j.fail("no case of the rule holds")
}
