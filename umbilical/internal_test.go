package umbilical

import (
	"bytes"
	"maps"
	"slices"
	"testing"
	"time"

	"github.com/tezling/tezling/child/ipo"
	"github.com/tezling/tezling/internal/wire/amwire"
)

func TestPaceSlowsDown(t *testing.T) {
	p := newPace(100 * time.Millisecond)
	var got []int64
	for i := range 10 {
		got = append(got, p.next(i == 8).Milliseconds())
	}
	if want := []int64{2, 4, 8, 16, 32, 64, 100, 100, 2, 4}; !slices.Equal(got, want) {
		t.Errorf("got pauses of %v ms, want %v", got, want)
	}
}

func TestPaceBoundsTheLoad(t *testing.T) {
	const interval, intervals = 100 * time.Millisecond, 10_000
	for _, newsEvery := range []int{1, 2, 7, 30} {
		p, beats := newPace(interval), 0
		for elapsed := time.Duration(0); elapsed < intervals*interval; beats++ {
			elapsed += p.next(beats%newsEvery == 0)
		}
		if limit := intervals*11/10 + maxCredit; beats > limit {
			t.Errorf("news in every %d replies: %d heartbeats, want at most %d", newsEvery, beats, limit)
		}
	}
}

func TestTaskCountersFollowTheAMsEnum(t *testing.T) {
	s, err := readSettings(Options{TaskCounters: []string{"A", "OUTPUT_RECORDS"}})
	if err != nil {
		t.Fatal(err)
	}
	var counters ipo.Counters
	counters.Get(ipo.TaskCounters, "OUTPUT_RECORDS").Add(5)
	counters.Get(ipo.TaskCounters, "WALL_CLOCK_MILLISECONDS").Add(6)
	if wire, err := s.counters.apply(&counters); err != nil || !maps.Equal(wire.Task, amwire.Ordinals{1: 5}) {
		t.Errorf("got %v, %v", wire, err)
	}
}

func FuzzDecodeTask(f *testing.F) {
	f.Add(amwire.GetTask.Null())
	f.Add(slices.Concat(amwire.GetTask.Result(), []byte{0, 1}, make([]byte, 100)))
	f.Fuzz(func(t *testing.T, reply []byte) {
		if task, err := decodeTask(reply); task != nil && (err != nil || !bytes.Contains(reply, task.spec)) {
			t.Errorf("got the spec %x with %v", task.spec, err)
		}
	})
}
