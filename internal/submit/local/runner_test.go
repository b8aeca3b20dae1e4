package local

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/tezling/tezling/child/ipo"
	"github.com/tezling/tezling/internal/submit/plan"
)

// letter has task 0 write a, task 1 write b, and so on.
func letter(t task) error {
	t.write(string(rune('a' + t.Attempt.Task)))
	return nil
}

func expect[T any](t testing.TB, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("-want +got:\n%s", diff)
	}
}

func TestEdges(t *testing.T) {
	with := func(key, value string) plan.Shuffle {
		return plan.Shuffle{Key: texts.Key, Value: texts.Value, Settings: map[string]string{"tez.runtime." + key: value}}
	}
	for name, c := range map[string]struct {
		edge                 func(from, to string) plan.Edge
		producers, consumers int
		want                 []string
	}{
		"ordered":        {edge.Ordered, 3, 2, []string{"a c", "b"}},
		"unordered":      {edge.Unordered, 3, 2, []string{"a c", "b"}},
		"broadcast":      {edge.Broadcast, 3, 2, []string{"a b c", "a b c"}},
		"one to one":     {edge.OneToOne, 3, plan.Undecided, []string{"a", "b", "c"}},
		"no producer":    {edge.Ordered, 0, 2, []string{"", ""}},
		"no local fetch": {with("optimize.local.fetch", "false").Ordered, 3, 2, []string{"a c", "b"}},
		"pipelined":      {with("pipelined-shuffle.enabled", "true").Ordered, 3, 2, []string{"a c", "b"}},
		"many events":    {edge.Ordered, 600, 1, []string{"a b c"}},
	} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t, 2)
			r.vertex("first", c.producers, func(t task) error {
				if t.Attempt.Task > 2 {
					return nil
				}
				return letter(t)
			})
			r.last(c.consumers, nil)
			r.dag.Edges = []plan.Edge{c.edge("first", "last")}
			expect(t, r.parts(), c.want)
		})
	}
}

func TestGroupOnOneContainer(t *testing.T) {
	r := newRig(t, 1)
	r.vertex("left", 2, letter)
	r.vertex("right", 3, letter)
	r.last(1, map[string]string{"mapreduce.fileoutputcommitter.algorithm.version": "1"})
	r.dag.Edges = []plan.Edge{edge.Ordered("left", "last"), edge.Ordered("right", "last")}
	r.dag.Groups = []plan.Group{{Name: "both", Members: []string{"left", "right"}, Merged: map[string]plan.Descriptor{"last": {Class: plan.SortedMergedInput}}}}
	expect(t, r.parts(), []string{"a b c"})
}

func TestFailures(t *testing.T) {
	boom := errors.New("boom")
	for name, c := range map[string]struct {
		settings map[string]string
		err      error
		times    int // how often task 1 returns it
		attempts int64
		want     []string // nil if the DAG fails
	}{
		"retried":         {nil, boom, 3, 4, []string{"a b c d"}},
		"out of attempts": {nil, boom, 4, 4, nil},
		"a lower limit":   {map[string]string{plan.MaxAttempts: "2"}, boom, 2, 2, nil},
		"fatal":           {nil, fmt.Errorf("%w: boom", ipo.ErrFatal), 1, 1, nil},
		"killed":          {nil, ipo.ErrKilled, 6, 7, []string{"a b c d"}},
		"tolerated":       {map[string]string{plan.FailurePercent: "25"}, boom, 4, 4, []string{"a c d"}},
		"not tolerated":   {map[string]string{plan.FailurePercent: "24"}, boom, 4, 4, nil},
	} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t, 2)
			var attempts atomic.Int64
			r.vertex("first", 4, func(t task) error {
				_ = letter(t)
				if t.Attempt.Task == 1 && attempts.Add(1) <= int64(c.times) {
					return c.err
				}
				return nil
			}).Settings = c.settings
			r.last(1, nil)
			r.dag.Edges = []plan.Edge{edge.Ordered("first", "last")}
			if c.want != nil {
				expect(t, r.parts(), c.want)
			} else {
				_, err := r.run()
				f, ok := errors.AsType[*plan.Failure](err)
				if !ok || f.Vertex != "first" || !strings.Contains(f.Attempt, "_00_000001_") || !strings.Contains(f.Message, "boom") {
					t.Errorf("the error is %v", err)
				}
				expect(t, r.names(), nil)
			}
			expect(t, attempts.Load(), c.attempts)
		})
	}
}

func TestCountersAndProgress(t *testing.T) {
	r := newRig(t, 2)
	r.vertex("first", 3, func(t task) error {
		t.Counters.Get("mine", "runs").Add(1)
		if t.Attempt.Task == 0 && t.Attempt.Attempt == 0 {
			panic("once")
		}
		return letter(t)
	})
	r.last(2, nil)
	r.dag.Edges = []plan.Edge{edge.Ordered("first", "last")}
	var last []plan.Progress
	result, err := r.runner.Run(t.Context(), &r.dag, func(p []plan.Progress) { last = p })
	if err != nil {
		t.Fatal(err)
	}
	expect(t, last, []plan.Progress{{Vertex: "first", Total: 3, Succeeded: 3, FailedAttempts: 1}, {Vertex: "last", Total: 2, Succeeded: 2}})
	expect(t, result.Counters["mine"]["runs"], 3)
	expect(t, result.Vertices["first"][ipo.TaskCounters]["OUTPUT_RECORDS"], 3)
	expect(t, result.Counters[ipo.TaskCounters]["OUTPUT_RECORDS"], 6)
	expect(t, result.Counters[dagCounters], map[string]int64{"TOTAL_LAUNCHED_TASKS": 6, "NUM_SUCCEEDED_TASKS": 5, "NUM_FAILED_TASKS": 1})
}

func TestCountersAreLimitedOverTheDAG(t *testing.T) {
	r := newRig(t, 2)
	r.vertex("only", 2, func(t task) error {
		for i := range 700 {
			t.Counters.Get("mine", fmt.Sprint(t.Attempt.Task, i)).Add(1)
		}
		return nil
	})
	if _, err := r.run(); err == nil || !strings.Contains(err.Error(), "the DAG has") {
		t.Errorf("the error is %v", err)
	}
}

func TestCancelLeavesTheSessionUsable(t *testing.T) {
	r := newRig(t, 2)
	ctx, cancel := context.WithCancel(t.Context())
	r.last(3, nil)
	r.work["last"] = func(t task) error {
		t.write("lost")
		cancel()
		<-t.ctx.Done()
		return t.ctx.Err()
	}
	if _, err := r.runner.Run(ctx, &r.dag, nil); !errors.Is(err, context.Canceled) {
		t.Errorf("the error is %v", err)
	}
	expect(t, r.names(), nil)
	r.work["last"] = letter
	expect(t, r.parts(), []string{"a", "b", "c"})
}

type closer struct{ closed *int }

func (c closer) Close() error { *c.closed++; return nil }

func TestSessionKeepsObjectsByScope(t *testing.T) {
	r := newRig(t, 1)
	var made, closed [3]int
	cache := func(t task) error {
		for _, scope := range []ipo.Scope{ipo.VertexScope, ipo.DAGScope, ipo.SessionScope} {
			if key := fmt.Sprint(scope); t.Objects.Get(key) == nil {
				made[scope]++
				_ = t.Objects.Put(scope, key, closer{&closed[scope]})
			}
		}
		return letter(t)
	}
	r.vertex("first", 2, cache)
	r.vertex("second", 2, cache)
	r.dag.Edges = []plan.Edge{edge.Ordered("first", "second")}
	for range 2 {
		if _, err := r.run(); err != nil {
			t.Fatal(err)
		}
		left, _ := filepath.Glob(filepath.Join(r.scratch, "*", "*", "*"))
		expect(t, left, nil)
	}
	if err := r.runner.Close(); err != nil {
		t.Fatal(err)
	}
	expect(t, made, [3]int{4, 2, 1})
	expect(t, closed, made)
}

func TestLostShuffleFilesFailTheDAG(t *testing.T) {
	r := newRig(t, 1)
	r.vertex("first", 2, letter)
	r.vertex("vandal", 1, func(t task) error { return os.RemoveAll(filepath.Join(t.LocalDirs[0], "output")) })
	r.vertex("second", 1, letter)
	r.dag.Edges = []plan.Edge{edge.Ordered("first", "vandal"), edge.Ordered("first", "second"), edge.Ordered("vandal", "second")}
	if _, err := r.run(); err == nil || !strings.Contains(err.Error(), "cannot read the output of first") {
		t.Errorf("the error is %v", err)
	}
}

func TestSourcesReadEveryLineOnce(t *testing.T) {
	var lines []string
	for i := range 300 {
		lines = append(lines, fmt.Sprintf("%03d", i))
	}
	dir := writeTree(t, map[string]string{"a b": strings.Join(lines[:200], "\r\n"), "é": strings.Join(lines[200:], "\n"), "empty": "", "_log": "x"})
	for _, format := range []string{plan.TextInput, oldAPI.textFormat} {
		r := newRig(t, 2)
		source, _ := plan.Site{}.FileSource("in", format, []string{"file:" + dir}, map[string]string{"fs.local.block.size": "97", "tez.grouping.split-count": "4"})
		r.last(plan.Undecided, nil).Sources = []plan.Source{source}
		parts := r.parts()
		if len(parts) < 4 {
			t.Errorf("%s had %d tasks", format, len(parts))
		}
		expect(t, slices.Sorted(slices.Values(strings.Fields(strings.Join(parts, " ")))), lines)
	}
}
