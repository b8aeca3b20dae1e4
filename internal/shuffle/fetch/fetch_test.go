package fetch

import (
	"bytes"
	"errors"
	"slices"
	"testing"
	"time"

	"github.com/tezling/tezling/child/ipo"
	"github.com/tezling/tezling/internal/base/conf"
	"github.com/tezling/tezling/internal/shuffle/ifile"
	"github.com/tezling/tezling/internal/testkit/ipotest"
	"github.com/tezling/tezling/internal/testkit/shuffletest"
)

// progressOnly is the store of a scheduler that never runs.
type progressOnly struct{ Store }

func (progressOnly) Progress(float64, int64) {}

func idleScheduler(t testing.TB, part *ipotest.Part, inputs int) *Scheduler {
	settings, err := ReadSettings(conf.New(nil), inputs)
	if err != nil {
		t.Fatal(err)
	}
	part.Physical = inputs
	return New(part.Context, Options{Settings: settings, Store: progressOnly{}})
}

func TestRestGrowsToItsLimit(t *testing.T) {
	s := idleScheduler(t, ipotest.New(t, nil), 1000)
	want := map[int]time.Duration{1: 2600 * time.Millisecond, 2: 3380 * time.Millisecond, 22: 10 * time.Minute}
	for n := 1; n <= 100; n++ {
		if s.err != nil {
			t.Fatalf("gave up before failure %d: %v", n, s.err)
		}
		rest := s.failed(failure{&source{lane: new(lane)}, errors.New("refused")})
		if want, ok := want[n]; ok && rest.Round(time.Millisecond) != want {
			t.Errorf("failure %d brings a rest of %v, want %v", n, rest, want)
		}
	}
	if s.err == nil {
		t.Error("it goes on after a tenth as many failures as inputs")
	}
}

func TestHopeless(t *testing.T) {
	for name, c := range map[string]struct {
		done, failing, times int
		stall                time.Duration
		want                 bool
	}{
		"few sources fail":                 {done: 10, failing: 4, times: 10},
		"few failures":                     {done: 10, failing: 5, times: 1},
		"many failures, little progress":   {done: 10, failing: 5, times: 2, want: true},
		"many failures, but it progresses": {done: 60, failing: 6, times: 10},
		"many failures, and it stalled":    {done: 60, failing: 6, times: 10, stall: time.Minute, want: true},
		"the last source fails, rarely":    {done: 99, failing: 1, times: 3, stall: time.Minute},
		"the last source fails, often":     {done: 99, failing: 1, times: 4, stall: time.Minute, want: true},
	} {
		s := idleScheduler(t, ipotest.New(t, nil), 100)
		s.inputs.announced, s.inputs.pending = 100, 100-c.done
		s.health.lastProgress = s.health.started.Add(time.Minute)
		for i := range c.failing * c.times {
			s.health.failed(&source{attempt: attempt{input: i % c.failing}, lane: new(lane)})
		}
		if got := s.health.hopeless(&s.inputs, s.health.lastProgress.Add(c.stall)); got != c.want {
			t.Errorf("%s: got %v", name, got)
		}
	}
}

func FuzzEvent(f *testing.F) {
	f.Add([]byte("\x0a\x04\x63\x62\x04\x00"), 9, 0, 1)
	f.Add([]byte("\x12\x01h\x18\x01\x22\x07attempt\x40\x01\x48\x00"), 0, 1, 3)
	part := ipotest.New(f, nil)
	f.Fuzz(func(t *testing.T, payload []byte, source, target, count int) {
		s := idleScheduler(t, part, 4)
		err := s.Handle(ipo.CompositeDataMovement{SourceIndex: source, TargetIndex: target, Count: count, Payload: payload})
		if err == nil && s.inputs.announced != count {
			t.Errorf("%d of %d inputs were announced", s.inputs.announced, count)
		}
	})
}

func FuzzReplyHeader(f *testing.F) {
	src := &source{component: "attempt_1", lane: new(lane)}
	header := shuffletest.AppendHeader(nil, src.component, ifile.Extent{Raw: 600, Part: 300}, 0)
	f.Add(header, false)
	f.Add(append([]byte{1}, header...), true)
	f.Fuzz(func(t *testing.T, body []byte, composite bool) {
		r := reply{body: bytes.NewReader(body), length: 1000, composite: composite}
		if e, err := r.headers(src); err == nil && (e[0].Part < 0 || e[0].Part > 1000 || e[0].Raw < 0 || !bytes.Contains(body, []byte(src.component))) {
			t.Errorf("it accepts %+v", e)
		}
	})
}

// Of two attempts that announce spills, the newer is kept. If the older then
// wins the race, nothing is left to wait for.
func TestLosingTheOnlyAttemptLeftKillsTheConsumer(t *testing.T) {
	for _, versions := range [][]int{{0, 1}, {1, 0}, {0, 2, 1}} {
		in := newInputs(1)
		for _, version := range versions {
			if err := in.announce(&source{attempt: attempt{0, version}}); err != nil {
				t.Fatal(err)
			}
		}
		if err := in.retire(attempt{0, slices.Max(versions)}); !errors.Is(err, ipo.ErrKilled) {
			t.Errorf("after %v: %v", versions, err)
		}
	}
}
