package child

import (
	"context"
	"errors"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/tezling/tezling/child/ipo"
	"github.com/tezling/tezling/internal/testkit/fakeam"
	"github.com/tezling/tezling/umbilical"
)

func TestDecision(t *testing.T) {
	set := func(key, value string) func(*rig, *umbilical.Task) {
		return func(_ *rig, task *umbilical.Task) { task.Config[key] = value }
	}
	inspect := func(part string, err func() error) func(*rig, *umbilical.Task) {
		return func(r *rig, _ *umbilical.Task) {
			r.inspect = func(name string, _ ipo.Preview) error {
				if name != part {
					return nil
				}
				return err()
			}
		}
	}
	late := func() error { return ipo.Unsupportedf("CODEC", "com.example.Late") }
	const wayOut = fakeam.Running // even in strict mode
	for _, test := range []struct {
		code, mentions string
		strict         fakeam.Outcome
		arrange        func(*rig, *umbilical.Task)
	}{
		{"PROCESSOR", "com.example.P", fakeam.Fatal, func(_ *rig, t *umbilical.Task) { t.Processor.Class, t.Inputs[0].Class = "com.example.P", "I" }},
		{"INPUT", "com.example.I", fakeam.Fatal, func(_ *rig, t *umbilical.Task) { t.Inputs[0].Class = "com.example.I" }},
		{"OUTPUT", "com.example.O", fakeam.Fatal, func(_ *rig, t *umbilical.Task) { t.Outputs[0].Class = "com.example.O" }},
		{"MEMORY_ALLOCATOR", "com.example.A", fakeam.Fatal, set(scaleKey+"allocator.class", "com.example.A")},
		{"SETTING", "com.example.H", fakeam.Fatal, set("tez.task.attempt.hooks", "com.example.H")},
		{"TEZ_VERSION", "0.1", fakeam.Fatal, func(r *rig, _ *umbilical.Task) { r.options.Obstacle = ipo.Unsupportedf("TEZ_VERSION", "0.1") }},
		{"CODEC", "input in: com.example.Late", fakeam.Fatal, inspect("in", late)},
		{"CODEC", "output out: com.example.Late", fakeam.Fatal, inspect("out", late)},
		{"ERROR", "no NameNode", fakeam.Failed, inspect("in", func() error { return errors.New("no NameNode") })},
		{"ERROR", "a bug", fakeam.Failed, inspect("processor", func() error { panic("a bug") })},
		{"ERROR", "localizing a.jar", fakeam.Failed, func(r *rig, t *umbilical.Task) {
			t.Resources = []umbilical.Resource{{Name: "a.jar"}}
			r.options.Localize = func(context.Context, *ipo.Task, umbilical.Resource) error { return errors.New("gone") }
		}},
		{"DISABLED", "tezling.enabled", wayOut, set("tezling.enabled", " False ")},
		{"LISTED_VERTEX", "a vertex", wayOut, set("tezling.jvm.vertices", "Map 1 , a vertex,")},
		{"LATER_ATTEMPT", "is 2", wayOut, func(_ *rig, t *umbilical.Task) {
			t.Attempt, t.Config["tezling.max.native.attempts"] = ipo.AttemptID{App: 1, Attempt: 2}, "2"
		}},
	} {
		for _, strict := range []string{"false", "true"} {
			t.Run(test.code+"/strict="+strict, func(t *testing.T) {
				r, task := newRig(t, nil), aTask()
				r.options.HasJVM, task.Config = true, map[string]string{"tezling.strict": strict}
				r.options.Accepted = func(*umbilical.Task) { t.Error("the task was accepted") }
				test.arrange(r, &task)
				attempt := r.Assign(task)
				err := r.drain(t.Context())

				report := attempt.Report()
				if len(r.taken()) > 0 || len(report.Events) > 0 || report.Counters[ipo.TezlingCounters]["NATIVE_TASKS"] != 0 {
					t.Errorf("%+v after %v", report, r.taken())
				}
				if strict == "true" && test.strict != wayOut {
					if report.Outcome != test.strict || !strings.Contains(report.Diagnostics, test.mentions) {
						t.Errorf("%+v", report)
					}
					return
				}
				h, ok := errors.AsType[*HandOver](err)
				if !ok || h.Code != test.code || !strings.Contains(h.Reason, test.mentions) || h.Task.Attempt != attempt.ID || report.Outcome != fakeam.Running {
					t.Errorf("ended with %v (%+v); the attempt %q", err, h, report.Outcome)
				}
			})
		}
	}
}

func TestEarlierAttemptsAndOtherVerticesStayNative(t *testing.T) {
	r, task := newRig(t, map[string]string{"tezling.max.native.attempts": "2", "tezling.jvm.vertices": "a,vertex"}), aTask()
	r.options.HasJVM, task.Attempt = true, ipo.AttemptID{App: 1, Attempt: 1}
	attempt := r.Assign(task)
	mustDrain(t, r)
	if report := attempt.Report(); report.Outcome != fakeam.Succeeded {
		t.Errorf("%+v", report)
	}
}

func TestWithoutAJVMAnUnknownClassIsFatal(t *testing.T) {
	r, task := newRig(t, nil), aTask()
	task.Outputs[0].Class = "com.example.Mystery"
	attempt := r.Assign(task)
	mustDrain(t, r)
	if report := attempt.Report(); report.Outcome != fakeam.Fatal || !strings.Contains(report.Diagnostics, "com.example.Mystery") {
		t.Errorf("%+v", report)
	}
}

func TestPreviewFollowsTheRecordsAndConsumesNothing(t *testing.T) {
	r := newRig(t, nil)
	split, schema := ipo.InputData{Payload: []byte("split")}, ipo.Schema{Key: "K", Value: "V"}
	var seen []any
	r.inspect = func(name string, preview ipo.Preview) error {
		switch name {
		case "in":
			splits, err := preview.Splits()
			seen, preview.Inputs[name] = append(seen, splits), schema
			return err
		case "processor":
			preview.Outputs["out"] = preview.Inputs["in"]
		default:
			seen = append(seen, preview.Outputs[name])
		}
		return nil
	}
	handled := make(chan struct{}, 2)
	r.hooks["in.Handle"] = func(*ipo.Context) error { handled <- struct{}{}; return nil }
	r.run = func(context.Context, *ipo.Edges) error { <-handled; <-handled; return nil }
	attempt := r.Assign(aTask())
	attempt.Deliver(theInput, ipo.DataMovement{}, split)
	mustDrain(t, r)
	if diff := cmp.Diff([]any{[]ipo.InputData{split}, schema}, seen); diff != "" || attempt.Report().Outcome != fakeam.Succeeded {
		t.Errorf("the attempt %s: %s", attempt.Report().Outcome, diff)
	}
}
