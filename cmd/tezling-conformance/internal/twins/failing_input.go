package twins

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/tezling/tezling/child/ipo"
	"github.com/tezling/tezling/internal/base/wait"
	"github.com/tezling/tezling/internal/base/writable"
)

const (
	blameInterval = 500 * time.Millisecond
	// Java's first complaint waits for a heartbeat. The suite counts on the vertex's
	// other tasks getting the blamed output meanwhile, in a heartbeat of their own.
	firstBlame = 200 * time.Millisecond
)

// inputSum is all that a TestInput yields: the sum of its producers' numbers.
type inputSum int32

func (inputSum) Schema() ipo.Schema { return sumSchema }
func (inputSum) Err() error         { return nil }

// failingInput is TestInput. It works in rounds: one is complete when every
// producer has a live number, and is named after the highest attempt among them.
type failingInput struct {
	idleInput
	*ipo.Context

	dice     dice
	blames   bool    // this attempt rejects the early rounds
	skips    bool    // an earlier attempt did, so this one waits them out
	exits    bool    // the attempt fails after its first complaint
	upTo     int     // the last of the early rounds
	culprits indexes // the physical inputs to blame

	mu       sync.Mutex
	versions []int
	numbers  []int32
	live     int
	round    int
	changed  chan struct{}
}

func newFailingInput(c *ipo.Context) (ipo.Input, error) {
	s, err := readScript(c, "tez.failing-input.")
	if err != nil {
		return nil, err
	}
	in := &failingInput{
		Context:  c,
		dice:     s.dice(),
		versions: slices.Repeat([]int{-1}, c.Physical),
		numbers:  make([]int32, c.Physical),
		round:    -1,
		changed:  make(chan struct{}, 1),
	}
	if s.Bool(s.key("do-fail"), false) && s.indexes("failing-task-index").has(c.Attempt.Task) {
		attempts := s.indexes("failing-task-attempt")
		in.blames = attempts.has(c.Attempt.Attempt)
		in.skips = slices.ContainsFunc(attempts, func(n int) bool { return n < c.Attempt.Attempt })
		in.exits = s.Bool(s.key("do-fail-and-exit"), false)
		in.upTo = s.Int(s.key("failing-upto-input-attempt"), 0)
		in.culprits = s.indexes("failing-input-index")
	}
	return in, errors.Join(s.err, s.Err())
}

func (in *failingInput) Handle(event ipo.Event) error {
	in.mu.Lock()
	defer in.mu.Unlock()
	switch e := event.(type) {
	case ipo.DataMovement:
		payload := writable.NewDecoder(e.Payload)
		in.versions[e.TargetIndex], in.numbers[e.TargetIndex] = e.Version, payload.Int32()
		if err := payload.Err(); err != nil {
			return err
		}
		in.live++
	case ipo.InputFailed:
		if in.versions[e.TargetIndex] == e.Version {
			in.live--
		}
	}
	if in.live == in.Physical && in.live > 0 && slices.Min(in.versions) >= 0 {
		in.round = slices.Max(in.versions)
		select {
		case in.changed <- struct{}{}:
		default:
		}
	}
	return nil
}

// state returns the latest round, each producer's attempt, and their sum.
func (in *failingInput) state() (round int, versions []int, sum inputSum) {
	in.mu.Lock()
	defer in.mu.Unlock()
	for _, n := range in.numbers {
		sum += inputSum(n)
	}
	return in.round, slices.Clone(in.versions), sum
}

// Open waits for a round that the script accepts.
func (in *failingInput) Open(ctx context.Context) (ipo.Records, error) {
	for rejected := -1; ; {
		round, versions, sum := in.state()
		switch {
		case round <= rejected:
			select {
			case <-in.changed:
			case <-ctx.Done():
				return nil, context.Cause(ctx)
			}
			continue
		case in.dice.on:
			for i, version := range versions {
				if in.dice.fails(version) {
					in.Send(in.complaint(i, version))
				}
			}
			return sum, nil
		case round > in.upTo || !in.blames && !in.skips:
			return sum, nil
		case in.blames:
			if err := in.blame(ctx, round, versions); err != nil {
				return nil, err
			}
		}
		rejected = round
	}
}

// blame complains of a round until another is complete.
func (in *failingInput) blame(ctx context.Context, round int, versions []int) error {
	if i := slices.IndexFunc(in.culprits, func(n int) bool { return n >= in.Physical }); i >= 0 {
		return fmt.Errorf("the script blames input %d of %d", in.culprits[i], in.Physical)
	}
	var complaints []ipo.Event
	for i, version := range versions {
		if in.culprits.has(every) || in.culprits.has(i) && version >= round {
			complaints = append(complaints, in.complaint(i, round))
		}
	}
	if in.exits {
		in.Send(complaints...)
		return fmt.Errorf("FailingInput exiting: %s", in.UniqueID)
	}
	for pause := firstBlame; ; pause = blameInterval {
		if err := wait.Sleep(ctx, pause); err != nil {
			return err
		}
		in.Send(complaints...)
		if latest, _, _ := in.state(); latest != round {
			return nil
		}
	}
}

func (in *failingInput) complaint(index, version int) ipo.Event {
	return ipo.InputReadError{
		TargetIndex: index,
		Version:     version,
		Diagnostics: fmt.Sprintf("FailingInput: %s index: %d version: %d", in.UniqueID, index, version),
		Host:        "localhost",
	}
}

func (in *failingInput) Close() error {
	in.Counters.Get("TestInput", "TestInput").Add(1)
	return nil
}
