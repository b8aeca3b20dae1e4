package limits

import "time"

const (
	// restFactor keeps the slow count to about a tenth of a core.
	restFactor = 10
	// fastestCopying is how many shared bytes a second processes may make their own.
	fastestCopying = 1 << 30
)

// usage is the memory of the process tree by one way of counting.
type usage struct{ total, children int64 }

// choose returns the usage as the bound's enforcer counts it.
func (b Bound) choose(summed, distinct usage) usage {
	if b.perProcess {
		return summed
	}
	return distinct
}

// sharing is what the last slow count found.
type sharing struct {
	excess usage     // what the sum had counted too often
	stale  time.Time // when to count again
}

// measure counts shared pages once for each process, and once in all. The first
// figure bounds the second, and stands in for it while that changes nothing.
func (g *Guard) measure() (summed, distinct usage) {
	summed.total, summed.children = g.Resident()
	limit := g.Known.Bytes
	roomy := summed.total <= limit-margin(limit, pressMargin)
	if g.Distinct == nil || limit == 0 || g.Known.perProcess || summed.children == 0 || roomy {
		g.sharing = sharing{}
		return summed, summed
	}
	fails := func() bool { return summed.total-g.sharing.excess.total > limit-margin(limit, failMargin) }
	if fails() || time.Now().After(g.sharing.stale) {
		g.recount(summed)
	}
	// Processes that end during a count leave their shares to those that are
	// counted later. So a figure that would fail the task is taken twice.
	if fails() {
		g.recount(summed)
	}
	excess := g.sharing.excess
	return summed, usage{summed.total - excess.total, summed.children - excess.children}
}

func (g *Guard) recount(summed usage) {
	started := time.Now()
	total, children := g.Distinct()
	g.sharing.excess = usage{max(summed.total-total, 0), max(summed.children-children, 0)}
	rest := restFactor * time.Since(started)
	// A write to a shared page takes memory that the sum does not show.
	headroom := g.Known.Bytes - margin(g.Known.Bytes, failMargin) - total
	if g.sharing.excess.total > headroom {
		rest = min(rest, time.Duration(float64(headroom)/fastestCopying*float64(time.Second)))
	}
	g.sharing.stale = started.Add(rest)
}
