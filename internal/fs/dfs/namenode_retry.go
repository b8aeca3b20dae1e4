package dfs

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"strconv"
	"time"

	"google.golang.org/protobuf/proto"

	"github.com/tezling/tezling/internal/base/conf"
	"github.com/tezling/tezling/internal/base/wait"
	"github.com/tezling/tezling/internal/wire/ipc"
)

// retryPolicy is how long a call goes on trying.
type retryPolicy struct {
	callTimeout time.Duration // for one try; Java may wait for ever
	// For DataNodes to report a finished block, where that is longer than callTimeout.
	reportWait time.Duration
	// Java's first and longest pauses between the polls for such a report.
	firstPoll, longestPoll time.Duration

	// For a logical service.
	maxFailovers, maxRetries int
	sleepBase, sleepMax      time.Duration

	// For a lone NameNode.
	connectRetries  int
	connectInterval time.Duration
	restartPatience time.Duration // for it to come back and to leave safe mode
}

func readRetryPolicy(c *conf.Conf) retryPolicy {
	const polling = "dfs.client.block.write.locateFollowingBlock."
	p := retryPolicy{
		firstPoll:       max(c.Millis(polling+"initial.delay.ms", 400), time.Millisecond),
		longestPoll:     max(c.Millis(polling+"max.delay.ms", 60_000), time.Millisecond),
		callTimeout:     cmp.Or(c.Millis("ipc.client.rpc-timeout.ms", 0), defaultTimeout),
		maxFailovers:    c.Int("dfs.client.failover.max.attempts", 15),
		maxRetries:      c.Int("dfs.client.retry.max.attempts", 10),
		sleepBase:       c.Millis("dfs.client.failover.sleep.base.millis", 500),
		sleepMax:        c.Millis("dfs.client.failover.sleep.max.millis", 15_000),
		connectRetries:  c.Int("ipc.client.connect.max.retries", 10),
		connectInterval: c.Millis("ipc.client.connect.retry.interval", 1000),
	}
	if c.Millis("ipc.client.rpc-timeout.ms", 0) == 0 { // or it bounds Java's close too
		// Sites with a busy NameNode raise these. 250 of the longest pauses still fit a Duration.
		for poll := range min(c.Int(polling+"retries", 5), 250) {
			p.reportWait += p.pollPause(quickPolls + poll)
		}
	}
	if c.Bool("dfs.client.retry.policy.enabled", false) {
		p.restartPatience = cmp.Or(totalWait(c.Strings("dfs.client.retry.policy.spec")), 11*time.Minute)
	}
	return p
}

// quickPolls is how many more polls than Java's a wait may cost the NameNode.
const quickPolls = 2

// pollPause returns the pause after so many earlier polls. A block is usually
// reported within milliseconds, so a hundredth and a tenth of Java's first pause
// come before its own, which double.
func (p retryPolicy) pollPause(polls int) time.Duration {
	if polls < quickPolls {
		return p.firstPoll / [quickPolls]time.Duration{100, 10}[polls]
	}
	doubled := math.Ldexp(float64(p.firstPoll), polls-quickPolls)
	return time.Duration(min(doubled, float64(max(p.longestPoll, p.firstPoll))))
}

func (p retryPolicy) reportPatience() time.Duration { return max(p.callTimeout, p.reportWait) }

// totalWait sums pairs of a pause in milliseconds and a count. It returns 0 for
// a malformed list, which Hadoop replaces with the default too.
func totalWait(pairs []string) (total time.Duration) {
	for ; len(pairs) >= 2; pairs = pairs[2:] {
		pause, pauseErr := strconv.ParseUint(pairs[0], 10, 31)
		count, countErr := strconv.ParseUint(pairs[1], 10, 31)
		if pauseErr != nil || countErr != nil {
			return 0
		}
		total += time.Duration(min(pause*count, 1<<32)) * time.Millisecond
	}
	if len(pairs) > 0 {
		return 0
	}
	return total
}

// retrier follows one call through its failures.
type retrier struct {
	retryPolicy
	namenode *namenode
	start    time.Time

	polls, losses, retries int
	latest                 map[string]error // by address
}

// after returns the pause before the next try, or the call's final error.
func (r *retrier) after(turn int64, err error) (time.Duration, error) {
	n := r.namenode
	_, answered := errors.AsType[*exception](err)
	patient := !n.logical && time.Since(r.start) < r.restartPatience
	switch {
	case errors.Is(err, errNotYet):
		if patient || time.Since(r.start) < r.reportPatience() {
			return r.poll(), nil
		}
	case errors.Is(err, errBusy) && !n.logical:
		if patient || time.Since(r.start) < r.callTimeout {
			return r.poll(), nil
		}
	case errors.Is(err, errBusy):
		r.retries++
		if r.retries <= r.maxRetries {
			return wait.Backoff(r.sleepBase, r.sleepMax, r.retries), nil
		}
	case errors.Is(err, errSafeMode) && patient:
		return r.connectInterval, nil
	case errors.Is(err, errStandby) && n.logical,
		// An observer may not have heard of a new token yet.
		errors.Is(err, errBadToken) && r.losses < len(n.addresses)-1:
		return r.failOver(turn, err)
	case answered:
		return 0, err
	case errors.Is(err, ipc.ErrLogin), errors.Is(err, ipc.ErrTooLarge), errors.Is(err, proto.Error):
	case n.logical:
		return r.failOver(turn, err)
	case patient, r.losses < r.connectRetries && time.Since(r.start) < r.callTimeout:
		r.losses++
		if r.losses == 1 { // it may be just a stale connection
			return 0, nil
		}
		return r.connectInterval, nil
	}
	return 0, fmt.Errorf("NameNode %s: %w", n.addressAt(turn), err)
}

func (r *retrier) poll() time.Duration {
	r.polls++
	return r.pollPause(r.polls - 1)
}

func (r *retrier) failOver(turn int64, err error) (time.Duration, error) {
	n := r.namenode
	n.failOver(turn)
	if r.latest == nil {
		r.latest = make(map[string]error)
	}
	r.latest[n.addressAt(turn)] = err
	r.losses++
	if r.losses <= r.maxFailovers {
		if r.losses < len(n.addresses) { // there is one that has not been asked
			return 0, nil
		}
		return wait.Backoff(r.sleepBase, r.sleepMax, r.losses-1), nil
	}
	err = fmt.Errorf("no NameNode of %s was active within dfs.client.failover.max.attempts, which is %d", n.name, r.maxFailovers)
	for _, address := range n.addresses {
		if cause := r.latest[address]; cause != nil {
			err = fmt.Errorf("%w; %s: %w", err, address, cause)
		}
	}
	return 0, err
}
