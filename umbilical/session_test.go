package umbilical_test

import (
	"errors"
	"fmt"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"
	"unicode/utf8"

	"github.com/tezling/tezling/child/ipo"
	"github.com/tezling/tezling/internal/testkit/fakeam"
	"github.com/tezling/tezling/internal/wire/amwire"
	"github.com/tezling/tezling/umbilical"
)

func TestOutcomesInOneContainer(t *testing.T) {
	r := attend(t, nil)
	for _, c := range []struct {
		cause error
		want  fakeam.Outcome
	}{
		{nil, fakeam.Succeeded},
		{errors.New("x" + strings.Repeat("é", 1<<20) + "root cause"), fakeam.Failed},
		{fmt.Errorf("%w: root cause", ipo.ErrFatal), fakeam.Fatal},
		{fmt.Errorf("%w: root cause", ipo.ErrKilled), fakeam.Killed},
	} {
		r.Send(output, outgoing...)
		check(t, r.Finish(t.Context(), output, c.cause))
		r.Send(output, outgoing...)
		mentions(t, r.Finish(t.Context(), output, nil), "has ended")

		report := r.attempt.Wait()
		same(t, c.want, report.Outcome)
		same(t, output, report.From)
		same(t, len(outgoing), len(report.Events))
		for i, sent := range report.Events {
			same(t, fakeam.Sent{From: output, Event: outgoing[i]}, sent)
		}
		if c.cause != nil {
			mentions(t, report.Diagnostics, "root cause")
			same(t, true, len(report.Diagnostics) < 64<<10 && utf8.ValidString(report.Diagnostics))
		}
		r.next(t)
	}
}

func numbered(n int) (events []ipo.Event) {
	for i := range n {
		events = append(events, ipo.DataMovement{TargetIndex: i})
	}
	return events
}

func (r *rig) expect(t *testing.T, events []ipo.Event) {
	t.Helper()
	for _, want := range events {
		got, err := r.Receive(t.Context())
		check(t, err)
		same(t, umbilical.Delivery{To: input, Event: want}, got)
	}
}

// With an interval of an hour, only heartbeats that go at once can pass this.
func TestUrgentHeartbeats(t *testing.T) {
	r := attend(t, map[string]string{interval: "3600000", "tez.task.max-events-per-heartbeat": "2"})
	check(t, r.Finish(t.Context(), processor, nil))
	r.next(t, numbered(200)...)
	r.expect(t, numbered(200))
	for i := range 50 {
		r.Send(output, ipo.DataMovement{})
		r.attempt.WaitUntil("an event", func(r fakeam.Report) bool { return len(r.Events) > i })
	}
}

func TestBacklogIsBounded(t *testing.T) {
	r := attend(t, map[string]string{interval: "1", "tez.task.max-events-per-heartbeat": "4", "tez.task.max-event-backlog": "10"})
	r.attempt.Deliver(input, ipo.InputData{})
	r.attempt.Deliver(input, numbered(40)...)
	var last amwire.Request
	r.am.WaitUntil("a full backlog", func() bool {
		for _, call := range r.am.Calls("heartbeat") {
			last = call.Heartbeat
		}
		return last.ID > 0 && last.MaxEvents == 0
	})
	same(t, amwire.Cursors{Routed: 9, PreRouted: 1}, last.Cursors)
	r.expect(t, append([]ipo.Event{ipo.InputData{}}, numbered(40)...))
}

func TestLargeEventsAreSpreadOverHeartbeats(t *testing.T) {
	r := attend(t, nil)
	big := ipo.DataMovement{Payload: make([]byte, 9<<20)}
	r.Send(output, big, big)
	check(t, r.Finish(t.Context(), processor, nil))
	same(t, 2, len(r.attempt.Wait().Events))
	for _, call := range r.am.Calls("heartbeat") {
		same(t, true, len(call.Raw) < 10<<20)
	}
}

func TestDroppedConnectionLosesAndRepeatsNothing(t *testing.T) {
	for _, drop := range []error{fakeam.ErrDropRequest, fakeam.ErrDropReply} {
		t.Run(drop.Error(), func(t *testing.T) {
			t.Parallel()
			r := attend(t, map[string]string{interval: "5", "hadoop.rpc.protection": "privacy"})
			var eventful atomic.Int32
			r.am.Intercept(func(c fakeam.Call) error {
				if len(c.Heartbeat.Events) > 1 && eventful.Add(1)%2 == 1 { // the final event too
					r.attempt.Deliver(input, numbered(3)...)
					return drop
				}
				return nil
			})
			r.Send(output, outgoing...)
			r.expect(t, numbered(3))
			check(t, r.Finish(t.Context(), processor, nil))
			same(t, len(outgoing), len(r.attempt.Wait().Events))
			calls := r.am.Calls("heartbeat")
			same(t, calls[len(calls)-2].Raw, calls[len(calls)-1].Raw)
		})
	}
}

func TestLost(t *testing.T) {
	for want, lose := range map[string]func(*rig){
		"dismissed":          func(r *rig) { r.am.Dismiss() },
		"is not recognized":  func(r *rig) { r.attempt.Drop() },
		"connection refused": func(r *rig) { r.am.Stop() },
		"closed network":     func(r *rig) { _ = r.client.Close() },
		"rpc-timeout":        func(r *rig) { r.am.Intercept(func(fakeam.Call) error { <-r.Lost(); return fakeam.ErrDropRequest }) },
		"EOF":                func(r *rig) { r.am.Intercept(func(fakeam.Call) error { return fakeam.ErrDropRequest }) },
	} {
		t.Run(want, func(t *testing.T) {
			t.Parallel()
			r := attend(t, map[string]string{interval: "5", retries: "0", "ipc.client.rpc-timeout.ms": "1000"})
			lose(r)
			_, err := r.Receive(t.Context())
			<-r.Lost()
			for _, err := range []error{err, r.Err(), r.CanCommit(t.Context()), r.Finish(t.Context(), processor, nil)} {
				mentions(t, err, want)
			}
			same(t, fakeam.Running, r.attempt.Report().Outcome)
		})
	}
}

func TestAbandonSendsNothing(t *testing.T) {
	r := attend(t, nil)
	r.Abandon()
	mentions(t, r.Finish(t.Context(), processor, nil), "has ended")
	check(t, r.Err())
	same(t, fakeam.Running, r.attempt.Report().Outcome)
}

func TestCanCommit(t *testing.T) {
	r := attend(t, nil)
	r.am.Intercept(func(fakeam.Call) error {
		asks := len(r.am.Calls("canCommit"))
		r.attempt.AllowCommit(asks == 3)
		if asks > 3 {
			r.am.Dismiss()
		}
		return nil
	})
	check(t, r.CanCommit(t.Context()))
	same(t, 3, r.attempt.Report().CommitAsks)
	mentions(t, r.CanCommit(t.Context()), "dismissed")
}

func TestCountersHaveTheirOwnInterval(t *testing.T) {
	rare := attend(t, map[string]string{interval: "1", counterInterval: "3600000"})
	same(t, true, rare.attempt.WaitUntil("heartbeats", func(r fakeam.Report) bool { return r.Heartbeats > 5 }).Counters == nil)
	often := attend(t, map[string]string{interval: "1", counterInterval: "5"})
	often.counters.Get("g", "n").Add(3)
	often.attempt.WaitUntil("counters", func(r fakeam.Report) bool { return r.Counters["g"]["n"] == 3 })
}

func TestCounterNames(t *testing.T) {
	r := attend(t, nil)
	long := strings.Repeat("é", 64)
	for _, name := range [][2]string{
		{ipo.TaskCounters, "OUTPUT_RECORDS"}, {ipo.TaskCounters, "UNKNOWN"},
		{ipo.FileSystemCounters, "S3A_LARGE_READ_OPS"}, {ipo.FileSystemCounters, "HDFS_OP_OPEN"},
		{"g", long}, {"g", long + "1"}, {"g", long + "2"}, {strings.Repeat("g", 257), "n"},
	} {
		r.counters.Get(name[0], name[1]).Add(1)
	}
	check(t, r.Finish(t.Context(), processor, nil))
	same(t, map[string]map[string]int64{
		ipo.TaskCounters:         {"OUTPUT_RECORDS": 1},
		ipo.FileSystemCounters:   {"S3A_LARGE_READ_OPS": 1},
		"g":                      {long: 1, strings.Repeat("é", 63): 2},
		strings.Repeat("g", 255): {"n": 1},
	}, r.attempt.Wait().Counters)
}

func TestOwnFaultsFailTheAttempt(t *testing.T) {
	fill := func(r *rig, groups, each int) {
		for i := range groups * each {
			r.counters.Get(strconv.Itoa(i%groups), strconv.Itoa(i))
		}
	}
	atLimits := attend(t, map[string]string{"tez.counters.max": "1000"})
	fill(atLimits, 500, 2)
	check(t, atLimits.Finish(t.Context(), processor, nil))

	for want, commit := range map[string]func(*rig){
		"1201, above the 1200 that tez.counters.max":      func(r *rig) { fill(r, 1, 1201) },
		"501, above the 500 that tez.counters.max.groups": func(r *rig) { fill(r, 501, 1) },
		"cannot send an event of type ipo.InputFailed":    func(r *rig) { r.Send(input, ipo.InputFailed{}) },
		"type 99": func(r *rig) {
			r.attempt.DeliverRaw(amwire.Event{Type: 99})
			_, _ = r.Receive(t.Context())
		},
	} {
		r := attend(t, nil)
		commit(r)
		mentions(t, r.CanCommit(t.Context()), want)
		_, err := r.Receive(t.Context())
		mentions(t, err, want)
		mentions(t, r.Finish(t.Context(), processor, nil), want)
		report := r.attempt.Wait()
		same(t, fakeam.Failed, report.Outcome)
		same(t, 0, report.CommitAsks)
		mentions(t, report.Diagnostics, want)
	}
}

func TestManagerEventsNeverTravelWithTheEnding(t *testing.T) {
	r := attend(t, nil)
	for range 50 {
		r.Send(output, ipo.VertexManager{Vertex: "consumer"})
		check(t, r.Finish(t.Context(), processor, nil))
		same(t, 1, len(r.attempt.Wait().Events))
		r.next(t)
	}
	for _, call := range r.am.Calls("heartbeat") {
		if events := call.Heartbeat.Events; events[0].Type == amwire.VertexManager && events[len(events)-1].Type == amwire.AttemptCompleted {
			t.Fatal("one heartbeat has both")
		}
	}
}
