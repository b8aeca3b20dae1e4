package fetch

import (
	"errors"
	"fmt"
	"io/fs"
	"math"
	"time"

	"github.com/tezling/tezling/child/ipo"
	"github.com/tezling/tezling/internal/shuffle/ifile"
)

const (
	firstRest  = 2 * time.Second
	restGrowth = 1.3
	// Failures count as widespread from this many sources on.
	manySources = 5
)

// failure is a fetch that went wrong on the producer's side, or on the way.
type failure struct {
	source *source
	err    error
}

// failureKind names the counter of an error. Wrapping one in an error sets it;
// the others count as ioError.
type failureKind string

const (
	ioError      failureKind = "IO_ERROR"
	noConnection failureKind = "CONNECTION"
	badID        failureKind = "BAD_ID"
	wrongLength  failureKind = "WRONG_LENGTH"
	wrongMap     failureKind = "WRONG_MAP"
	wrongReduce  failureKind = "WRONG_REDUCE"
)

func (k failureKind) Error() string {
	if k == noConnection {
		return "cannot connect"
	}
	return "bad reply"
}

// failed counts and reports a failure, and returns how long its lane must rest.
func (s *Scheduler) failed(f failure) time.Duration {
	kind := ioError
	errors.As(f.err, &kind)
	s.counters.ordered.Get(errorGroup, string(kind)).Add(1)
	if kind == noConnection { // Java counts these twice
		s.counters.ordered.Get(errorGroup, string(ioError)).Add(1)
	}
	s.counters.failed.Add(1)
	s.part.Progress.Tick()

	err := fmt.Errorf("fetching %s: %w", f.source, f.err)
	policy := s.health.failurePolicy
	count := s.health.failed(f.source)
	s.part.Log.Warn("a fetch failed", "input", s.part.Name, "failures", count, "error", err)
	if policy.reportAtOnce || count%policy.reportEvery == 0 {
		s.report(f.source, err)
	}
	switch {
	case s.Settings.unordered:
	case count >= policy.abortLimit:
		s.abort(fmt.Errorf("giving up on %s after %d failures of one source: %w", s.part.Name, count, err))
	case s.health.hopeless(&s.inputs, time.Now()):
		s.abort(fmt.Errorf("giving up on %s after %d fetch failures and too little progress, with %d of %d inputs missing: %w",
			s.part.Name, s.health.total, s.inputs.pending, s.part.Physical, err))
	}
	return time.Duration(min(float64(firstRest)*math.Pow(restGrowth, float64(count)), float64(policy.maxRest)))
}

func (s *Scheduler) report(src *source, err error) {
	s.part.Send(ipo.InputReadError{
		TargetIndex: src.input,
		Version:     src.version,
		Diagnostics: err.Error(),
		LocalFetch:  src.lane.local,
		SourceDisk:  errors.Is(err, errSourceDisk),
		Host:        s.part.Host,
	})
}

// Blame takes an error that came up while a delivered segment was read. If its
// producer is at fault, the AM is told, so that the next attempt gets good data.
// The result is the error with the segment's origin.
func (s *Scheduler) Blame(seg *Segment, err error) error {
	if seg.source == nil {
		return err
	}
	err = fmt.Errorf("%s: %w", seg.source, err)
	var fileErr *fs.PathError
	if !seg.Temporary && (errors.Is(err, ifile.ErrCorrupt) || errors.Is(err, fs.ErrNotExist) || errors.As(err, &fileErr)) {
		s.report(seg.source, err)
	}
	return err
}

// failurePolicy holds the thresholds of Tez's ordered input.
type failurePolicy struct {
	reportAtOnce bool
	reportEvery  int
	maxRest      time.Duration
	abortLimit   int

	perHost                 int
	hostShare, failureShare float64
	progressShare           float64
	stallShare              float64
	sinceCompletion         bool
}

// health decides when failures say more about this task than about its producers.
type health struct {
	failurePolicy
	started, lastProgress time.Time

	byAttempt map[attempt]int
	byHost    map[address]int // has every host
	total     int
	recent    int // remote failures since the last remote success
}

func newHealth(policy failurePolicy, now time.Time) health {
	return health{failurePolicy: policy, started: now, lastProgress: now, byAttempt: make(map[attempt]int), byHost: make(map[address]int)}
}

func (h *health) addHost(a address) { h.byHost[a] += 0 }

func (h *health) forget(a attempt) { delete(h.byAttempt, a) }

func (h *health) succeeded(src *source) {
	h.forget(src.attempt)
	h.byHost[src.lane.address] = 0
	if !src.lane.local {
		h.recent = 0
	}
}

// failed returns how often the source's attempt has now failed.
func (h *health) failed(src *source) int {
	h.total++
	h.byHost[src.lane.address]++
	if !src.lane.local {
		h.recent++
	}
	h.byAttempt[src.attempt]++
	return h.byAttempt[src.attempt]
}

func (h *health) hopeless(in *inputs, now time.Time) bool {
	all := len(in.state)
	if failing := len(h.byAttempt); failing < min(all, manySources) && failing != in.pending {
		return false
	}
	progressed := share(all-in.pending, in.pending) >= h.progressShare
	worked := h.lastProgress.Sub(h.started).Milliseconds()
	stalled := worked > 0 && float64(now.Sub(h.lastProgress).Milliseconds()) >= h.stallShare*float64(worked)
	return (!progressed || stalled) && h.failsTooOften(in)
}

func (h *health) failsTooOften(in *inputs) bool {
	if done := len(in.state) - in.pending; done > 0 && share(h.total, done) >= h.failureShare {
		return true
	}
	if in.announced < len(in.state) {
		return false
	}
	if h.hostShare > 0 {
		failing := 0
		for _, n := range h.byHost {
			if n > h.perHost {
				failing++
			}
		}
		if failing > max(3, int(math.Ceil(float64(len(h.byHost))*h.hostShare)))*h.perHost {
			return true
		}
	}
	return h.sinceCompletion && h.recent >= in.pending*h.perHost && share(h.recent, in.pending) >= h.failureShare
}

func share(part, rest int) float64 { return float64(part) / float64(part+rest) }
