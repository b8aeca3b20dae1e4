package umbilical_test

import (
	"bytes"
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"go.uber.org/goleak"

	"github.com/tezling/tezling/child/ipo"
	"github.com/tezling/tezling/internal/testkit/fakeam"
	"github.com/tezling/tezling/security"
	"github.com/tezling/tezling/umbilical"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

const (
	interval        = "tez.task.am.heartbeat.interval-ms.max"
	counterInterval = "tez.task.am.heartbeat.counter.interval-ms.max"
	retries         = "ipc.client.connect.max.retries"
)

var (
	input     = umbilical.Part{Role: umbilical.Input, Edge: "in"}
	output    = umbilical.Part{Role: umbilical.Output, Edge: "out"}
	processor = umbilical.Part{Role: umbilical.Processor}

	incoming = []ipo.Event{
		ipo.DataMovement{SourceIndex: 1, TargetIndex: 2, Version: 3, Payload: []byte("a")},
		ipo.CompositeDataMovement{SourceIndex: 1, TargetIndex: 2, Count: 3, Version: 4, Payload: []byte("b")},
		ipo.InputFailed{TargetIndex: 1, Version: 2},
		ipo.InputData{SourceIndex: 1, Payload: []byte("c")},
		ipo.InputData{SourceIndex: 2, Path: "/split"},
		ipo.CustomProcessor{Version: 1, Payload: []byte("d")},
	}
	outgoing = []ipo.Event{
		ipo.CompositeDataMovement{SourceIndex: 1, Count: 2, Payload: []byte("a")},
		ipo.VertexManager{Vertex: "v", Payload: []byte("b")},
		ipo.InputInitializer{Vertex: "v", Input: "i", Payload: []byte("c")},
		ipo.InputReadError{TargetIndex: 1, Version: 2, Diagnostics: "why", LocalFetch: true, Host: "h"},
	}
)

func sampleTask() umbilical.Task {
	return umbilical.Task{
		Attempt: ipo.AttemptID{ClusterTime: 1700000000000, App: 1, DAG: 2, Vertex: 3, Task: 4, Attempt: 5},
		DAGName: "dag 😀", VertexName: "vertex", Parallelism: 7,
		Processor: umbilical.Descriptor{Class: "P", Payload: bytes.Repeat([]byte("p"), 200_000)},
		Inputs:    []umbilical.Edge{{Name: "in", Physical: 2, Descriptor: umbilical.Descriptor{Class: "I"}}},
		Outputs:   []umbilical.Edge{{Name: "out", Physical: 3, Descriptor: umbilical.Descriptor{Class: "O", Payload: []byte("o")}}},
		Groups:    []umbilical.Group{{Name: "all", Members: []string{"in"}, Descriptor: umbilical.Descriptor{Class: "G"}}},
		Config:    map[string]string{"clé": "${value}"},
		Resources: []umbilical.Resource{{Name: "a.jar", URI: "hdfs://nn/a.jar", Size: 10, ModTime: 20}},
		Credentials: security.NewCredentials(map[string]security.Token{
			"hdfs": {Identifier: []byte{1}, Password: []byte{2}, Kind: "kind", Service: "service"},
		}),
	}
}

func same[T any](t *testing.T, want, got T) {
	t.Helper()
	options := cmp.Options{cmpopts.IgnoreUnexported(umbilical.Task{}), cmp.AllowUnexported(security.Credentials{}), cmpopts.EquateEmpty()}
	if diff := cmp.Diff(want, got, options); diff != "" {
		t.Errorf("-want +got:\n%s", diff)
	}
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func mentions(t *testing.T, got any, want string) {
	t.Helper()
	if !strings.Contains(fmt.Sprint(got), want) {
		t.Errorf("got %.300q, want a mention of %q", fmt.Sprint(got), want)
	}
}

// rig is a running attempt, seen from both ends.
type rig struct {
	*umbilical.Session
	am       *fakeam.AM
	attempt  *fakeam.Attempt
	client   *umbilical.Client
	counters *ipo.Counters
}

func attend(t *testing.T, settings map[string]string) *rig {
	t.Helper()
	am := fakeam.Start(t, settings)
	r := &rig{am: am, client: am.Dial()}
	r.next(t)
	return r
}

// next starts the container's next attempt, with events waiting for it.
func (r *rig) next(t *testing.T, events ...ipo.Event) {
	t.Helper()
	counters := new(ipo.Counters)
	r.attempt, r.counters = r.am.Assign(umbilical.Task{}), counters
	r.attempt.Deliver(input, events...)
	task, err := r.client.NextTask(t.Context())
	check(t, err)
	r.Session = r.client.Attend(t.Context(), task, func(bool) umbilical.Status { return umbilical.Status{Counters: counters} })
	t.Cleanup(r.Abandon)
}
