package child

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/tezling/tezling/child/ipo"
	"github.com/tezling/tezling/internal/base/memory"
	"github.com/tezling/tezling/internal/testkit/fakeam"
	"github.com/tezling/tezling/umbilical"
)

func mustDrain(t *testing.T, r *rig) {
	t.Helper()
	if err := r.drain(t.Context()); !errors.Is(err, umbilical.ErrDismissed) {
		t.Fatalf("the container ended with %v", err)
	}
}

var lifecycle = strings.Fields(`processor.Init in.Init out.Init in.Start processor.Run in.Open out.Start out.Open
	out.Prepare out.Commit in.Close out.Close processor.Close`)

func TestLifecycle(t *testing.T) {
	r := newRig(t, map[string]string{"tez.task.initialize-processor-io-serially": "true", "tez.task.generate.counters.per.io": "true"})
	count := func(c *ipo.Context) error {
		c.Counters.Get(ipo.TaskCounters, "SPILLED_RECORDS").Set(3)
		c.Progress.SetSize(10, 3)
		return nil
	}
	r.hooks["in.Close"], r.hooks["out.Close"] = count, count
	attempt := r.Assign(aTask())
	mustDrain(t, r)

	report := attempt.Report()
	got := []any{
		r.taken(), report.Outcome, report.Events, report.Statistics, report.Counters["tezling"]["NATIVE_TASKS"],
		report.Counters[ipo.TaskCounters]["SPILLED_RECORDS"], report.Counters["TaskCounter_a_vertex_INPUT_in"],
	}
	want := []any{
		lifecycle, fakeam.Succeeded, []fakeam.Sent{{From: theOutput, Event: ipo.DataMovement{Payload: []byte("done")}}},
		[]umbilical.Statistic{{Name: "in", Bytes: 10, Records: 3}, {Name: "out", Bytes: 10, Records: 3}}, int64(1),
		int64(6), map[string]int64{"SPILLED_RECORDS": 3},
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestPartsInitializeInParallel(t *testing.T) {
	r := newRig(t, nil)
	var all sync.WaitGroup
	for _, step := range lifecycle[:3] {
		all.Add(1)
		r.hooks[step] = func(*ipo.Context) error { all.Done(); all.Wait(); return nil }
	}
	attempt := r.Assign(aTask())
	mustDrain(t, r)
	if report := attempt.Report(); report.Outcome != fakeam.Succeeded {
		t.Errorf("%+v", report)
	}
}

// Whichever step goes wrong, and however, the AM hears of that cause once, no
// event leaves, nothing later is committed, and the container takes its next task.
func TestFailureAtEveryStep(t *testing.T) {
	faults := map[string]func(*ipo.Context) error{
		"error":      func(*ipo.Context) error { return errors.New("the cause") },
		"panic":      func(*ipo.Context) error { panic("the cause") },
		"background": func(c *ipo.Context) error { c.Fail(errors.New("the cause")); return errors.New("a consequence") },
	}
	for i, step := range append(slices.Clone(lifecycle), "in.Err") {
		for kind, fault := range faults {
			t.Run(step+"/"+kind, func(t *testing.T) {
				r := newRig(t, map[string]string{"tez.task.initialize-processor-io-serially": "true"})
				r.hooks[step] = func(c *ipo.Context) error {
					if c.VertexName == "next" {
						return nil
					}
					return fault(c)
				}
				var steps []string
				r.options.Begin = func(task *umbilical.Task) func() {
					if task.VertexName == "next" {
						steps = r.taken()
					}
					return func() {}
				}
				next := aTask()
				next.VertexName = "next"
				first, second := r.Assign(aTask()), r.Assign(next)
				mustDrain(t, r)

				report := first.Report()
				name, _, _ := strings.Cut(step, ".")
				from := map[string]umbilical.Part{"in": theInput, "out": theOutput, "processor": {Role: umbilical.Processor}}[name]
				if report.Outcome != fakeam.Failed || report.From != from || len(report.Events) > 0 || !strings.Contains(report.Diagnostics, "the cause") {
					t.Errorf("%+v", report)
				}
				if kind == "panic" && !strings.Contains(report.Diagnostics, "container_test.go") {
					t.Errorf("no stack in %q", report.Diagnostics)
				}
				has := func(step string) bool { return slices.Contains(steps, step) }
				mayCommit := i >= slices.Index(lifecycle, "out.Commit") && step != "in.Err"
				if has("out.Commit") != mayCommit || has("out.Init") != has("out.Abort") || has("in.Init") != has("in.Close") || !has("processor.Close") {
					t.Errorf("steps: %v", steps)
				}
				if got := second.Report().Outcome; got != fakeam.Succeeded {
					t.Errorf("the next task %s", got)
				}
			})
		}
	}
}

func TestOutcomes(t *testing.T) {
	for want, run := range map[fakeam.Outcome]ipo.ProcessorFunc{
		fakeam.Fatal:  func(context.Context, *ipo.Edges) error { return fmt.Errorf("no use: %w", ipo.ErrFatal) },
		fakeam.Killed: func(context.Context, *ipo.Edges) error { return fmt.Errorf("again: %w", ipo.ErrKilled) },
		fakeam.Failed: func(context.Context, *ipo.Edges) error { runtime.Goexit(); return nil },
	} {
		r := newRig(t, nil)
		r.run = run
		attempt := r.Assign(aTask())
		mustDrain(t, r)
		if got := attempt.Report().Outcome; got != want {
			t.Errorf("the attempt %s, want %s", got, want)
		}
	}
}

// A vertex's second task in a container starts its inputs itself, and their
// events wait for that.
func TestEventsWaitForTheStart(t *testing.T) {
	r := newRig(t, nil)
	told := make(chan struct{})
	r.hooks["processor.Handle"] = func(*ipo.Context) error { told <- struct{}{}; return nil }
	r.run = func(_ context.Context, edges *ipo.Edges) error {
		<-told
		return errors.Join(edges.Inputs[0].Start(), edges.Inputs[0].Start())
	}
	for range 2 {
		attempt := r.Assign(aTask())
		attempt.Deliver(theInput, ipo.DataMovement{})
		attempt.Deliver(umbilical.Part{Role: umbilical.Processor}, ipo.CustomProcessor{})
	}
	mustDrain(t, r)
	steps := slices.DeleteFunc(r.taken(), func(step string) bool { return !strings.HasSuffix(step, "Handle") && step != "in.Start" })
	if diff := cmp.Diff(strings.Fields("in.Start in.Handle processor.Handle processor.Handle in.Start in.Handle"), steps); diff != "" {
		t.Error(diff)
	}
}

func TestStopSendsNoFinalEvent(t *testing.T) {
	signalled := errors.New("signalled")
	for _, want := range []error{umbilical.ErrDismissed, signalled} {
		r := newRig(t, nil)
		ctx, stop := context.WithCancelCause(t.Context())
		r.run = func(ctx context.Context, _ *ipo.Edges) error {
			if errors.Is(want, signalled) {
				stop(signalled)
			} else {
				r.Dismiss()
			}
			<-ctx.Done()
			return ctx.Err()
		}
		attempt := r.Assign(aTask())
		err := Run(ctx, r.options)
		stop(nil)
		if !errors.Is(err, want) || attempt.Report().Outcome != fakeam.Running || !slices.Contains(r.taken(), "out.Abort") {
			t.Errorf("ended with %v, want %v; the attempt %q after %v", err, want, attempt.Report().Outcome, r.taken())
		}
	}
}

func TestStubbornTaskIsLeftBehind(t *testing.T) {
	r := newRig(t, nil)
	ctx, stop := context.WithCancel(t.Context())
	r.run = func(context.Context, *ipo.Edges) error {
		stop()
		<-t.Context().Done()
		return nil
	}
	r.Assign(aTask())
	if err := Run(ctx, r.options); !errors.Is(err, context.Canceled) {
		t.Errorf("ended with %v", err)
	}
}

func TestLeakedBufferEndsTheContainer(t *testing.T) {
	r := newRig(t, nil)
	r.run = func(context.Context, *ipo.Edges) error {
		_, err := memory.Of(r.processor.Load().Account).Alloc(memory.Sort, 100)
		return err
	}
	attempt := r.Assign(aTask())
	if err := r.drain(t.Context()); err == nil || !strings.Contains(err.Error(), "100 bytes") || attempt.Report().Outcome != fakeam.Succeeded {
		t.Errorf("ended with %v; the attempt %s", err, attempt.Report().Outcome)
	}
}

func TestEachTaskHasItsOwnSettings(t *testing.T) {
	r := newRig(t, map[string]string{"who": "container", "greeting": "hello ${who}"})
	var got []string
	r.hooks["processor.Run"] = func(c *ipo.Context) error {
		greeting, _ := c.Config.Lookup("greeting")
		got = append(got, greeting)
		return nil
	}
	task := aTask()
	task.Config = map[string]string{"who": "vertex"}
	r.Assign(task)
	r.Assign(aTask())
	mustDrain(t, r)
	if diff := cmp.Diff([]string{"hello vertex", "hello container"}, got); diff != "" {
		t.Error(diff)
	}
}

func TestLocalWriteLimitIsFatal(t *testing.T) {
	r := newRig(t, map[string]string{"tez.task.local-fs.write-limit.bytes": "10"})
	r.hooks["out.Close"] = func(c *ipo.Context) error {
		c.Counters.Get(ipo.FileSystemCounters, "FILE_BYTES_WRITTEN").Add(11)
		return nil
	}
	attempt := r.Assign(aTask())
	mustDrain(t, r)
	if report := attempt.Report(); report.Outcome != fakeam.Fatal || len(report.Events) > 0 {
		t.Errorf("%+v", report)
	}
}
