package limits

import (
	"context"
	"fmt"
	"log/slog"
	"runtime/debug"
	"sync"
	"sync/atomic"
	"time"

	"github.com/tezling/tezling/internal/base/memory"
)

// How far below a limit each thing happens, in percent of it.
const (
	pressMargin = 18
	failMargin  = 9
	exitMargin  = 5
)

const (
	// fastestGrowth is in bytes per second. Samples come often enough to see
	// such growth before it reaches the limit.
	fastestGrowth            = 4 << 30
	minInterval, maxInterval = time.Millisecond, 100 * time.Millisecond
	minSoftLimit             = 16 << 20
)

// margin stops growing at 4 GiB, since memory grows no faster in a large container.
func margin(limit, percent int64) int64 { return min(limit, 4<<30) / 100 * percent }

// Guard keeps one attempt within its limits.
type Guard struct {
	Limits
	Ledger *memory.Ledger
	// Resident returns the memory of the process tree, and its children's part.
	Resident func() (total, children int64)
	// Distinct is like Resident, but counts once a page that processes share, as
	// the kernel does. It is slow, and may be nil.
	Distinct func() (total, children int64)
	// Fail ends the attempt, and Exit the process if that does not stop the growth.
	Fail, Exit func(error)
	// Log gets the usage at every LogInterval, unless that is 0.
	Log         *slog.Logger
	LogInterval time.Duration

	peak    atomic.Int64
	failed  bool
	logged  time.Time
	sharing sharing

	collector  sync.WaitGroup
	collecting atomic.Bool
	collected  bool // since the usage last passed the mark for failure
}

// Peak returns the most resident memory that was seen.
func (g *Guard) Peak() int64 { return g.peak.Load() }

// Watch samples the usage until ctx is done.
func (g *Guard) Watch(ctx context.Context) {
	defer g.Ledger.SetShortage(0)
	defer g.collector.Wait()
	timer := time.NewTimer(0)
	defer timer.Stop()
	for {
		select {
		case <-timer.C:
			timer.Reset(g.sample())
		case <-ctx.Done():
			return
		}
	}
}

// sample acts on the usage, and returns the time until the next look.
func (g *Guard) sample() time.Duration {
	summed, distinct := g.measure()
	judged, enforced := g.Memory.choose(summed, distinct), g.Known.choose(summed, distinct)
	used := judged.total
	g.peak.Store(max(used, g.peak.Load()))
	pressAt := g.Memory.Bytes - margin(g.Memory.Bytes, pressMargin)
	g.Ledger.SetShortage(used - pressAt)
	heap := HeldHeap()
	debug.SetMemoryLimit(max(pressAt-max(used-heap, 0), minSoftLimit))
	allowGarbage(g.Garbage())

	if g.LogInterval > 0 && time.Since(g.logged) >= g.LogInterval {
		g.logged = time.Now()
		g.Log.Info("memory", "resident", memory.Size(used), "limit", memory.Size(g.Memory.Bytes), "holders", g.holders(heap, judged.children))
	}
	headroom := pressAt - used
	if limit := g.Known.Bytes; limit > 0 {
		g.enforce(enforced.total, func() memory.Holdings { return g.holders(heap, enforced.children) })
		headroom = min(max(headroom, 0)+margin(limit, pressMargin-failMargin), limit-margin(limit, failMargin)-enforced.total)
	} else if headroom < 0 {
		return maxInterval / 10 // there is no failure to be in time for
	}
	toFill := time.Duration(float64(headroom) / fastestGrowth * float64(time.Second))
	return max(min(toFill, maxInterval), minInterval)
}

// enforce ends an attempt that spills have not kept under the known limit.
func (g *Guard) enforce(used int64, holders func() memory.Holdings) {
	limit := g.Known.Bytes
	failure := func() error {
		return fmt.Errorf("out of memory: the container uses %v, and spilling has not helped (largest holders: %v); %s",
			memory.Size(used), holders(), g.Known.Advice())
	}
	switch {
	case used > limit-margin(limit, exitMargin):
		g.Exit(failure())
	case g.failed || g.collecting.Load():
	case used <= limit-margin(limit, failMargin):
		g.collected = false
	case !g.collected:
		// Garbage may be all that is wrong. Sampling goes on meanwhile.
		g.collected = true
		g.collecting.Store(true)
		g.collector.Go(func() {
			debug.FreeOSMemory()
			g.collecting.Store(false)
		})
	default:
		g.failed = true
		g.Fail(failure())
	}
}

func (g *Guard) holders(heap, children int64) memory.Holdings {
	holders := g.Ledger.Holdings()
	holders["Go heap"], holders["child processes"] = heap, children
	return holders
}
