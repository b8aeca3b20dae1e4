package umbilical_test

import (
	"context"
	"errors"
	"math"
	"testing"

	"github.com/tezling/tezling/child/ipo"
	"github.com/tezling/tezling/internal/testkit/fakeam"
	"github.com/tezling/tezling/umbilical"
)

func TestHoldPeeksAndLeavesTheSequenceToTheNextProcess(t *testing.T) {
	am := fakeam.Start(t, map[string]string{"tez.task.max-events-per-heartbeat": "2"})
	attempt, client := am.Assign(sampleTask()), am.Dial()
	splits := []ipo.InputData{{SourceIndex: 1}, {SourceIndex: 2}, {SourceIndex: 3}}
	attempt.Deliver(input, ipo.DataMovement{}, splits[0], splits[1], splits[2])
	task, err := client.NextTask(t.Context())
	check(t, err)
	check(t, client.Hold(t.Context(), task, func(_ context.Context, peek umbilical.Peek) {
		got, err := peek("in", 3)
		check(t, err)
		same(t, splits, got)
	}))
	for _, call := range am.Calls("heartbeat") {
		if h := call.Heartbeat; len(h.Events) > 0 || h.Cursors.Routed != math.MaxInt32 {
			t.Errorf("a heartbeat of a held attempt is %+v", h)
		}
	}
	_, err = client.Relinquish(t.Context(), task)
	check(t, err)

	session := am.Dial().Attend(t.Context(), task, func(bool) umbilical.Status { return umbilical.Status{} })
	for range 4 {
		_, err := session.Receive(t.Context())
		check(t, err)
	}
	check(t, session.Finish(t.Context(), processor, nil))
}

func TestHoldNoticesDismissal(t *testing.T) {
	am := fakeam.Start(t, nil)
	am.Assign(umbilical.Task{})
	client := am.Dial()
	task, err := client.NextTask(t.Context())
	check(t, err)
	am.Dismiss()
	err = client.Hold(t.Context(), task, func(ctx context.Context, _ umbilical.Peek) { <-ctx.Done() })
	if !errors.Is(err, umbilical.ErrDismissed) {
		t.Errorf("got %v", err)
	}
}

func TestOwnCountersNeverBreakTheLimits(t *testing.T) {
	for _, limit := range []map[string]string{{"tez.counters.max": "1"}, {"tez.counters.max.groups": "1"}} {
		r := attend(t, limit)
		r.counters.Get("user", "one").Set(1)
		r.counters.Get(ipo.TezlingCounters, "NATIVE_TASKS").Set(1)
		check(t, r.Finish(t.Context(), processor, nil))
		same(t, map[string]map[string]int64{"user": {"one": 1}}, r.attempt.Report().Counters)
	}
}
