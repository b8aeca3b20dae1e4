// Package limits works out how much memory and how many cores a container has,
// keeps it within them, and tunes Go's runtime to fit.
package limits

import (
	"cmp"
	"fmt"
	"math"
	"runtime"

	"github.com/tezling/tezling/internal/base/conf"
	"github.com/tezling/tezling/internal/base/memory"
)

// The settings for the number of threads that a query of Hive may have of its own.
const (
	ThreadsKey   = "tezling.threads"
	HiveCoresKey = "hive.tez.cpu.vcores"
)

const (
	limitKey, sizeKey = "tezling.memory.limit", "tez.task.resource.memory.mb"

	// ownNeeds is about what the process takes beside the ledger's buffers.
	ownNeeds = 24 << 20
	// minLimit leaves a few buffers beside that.
	minLimit = 32 << 20
)

// Bound is an amount of memory for the whole process tree.
type Bound struct {
	Bytes  int64
	Source string
	fix    string
	// perProcess says that whoever enforces it adds up the processes' resident
	// sizes, so that a page counts once for each process that shares it.
	perProcess bool
}

func (b Bound) String() string { return fmt.Sprintf("%v (%s)", memory.Size(b.Bytes), b.Source) }

// Advice says how to get more.
func (b Bound) Advice() string { return fmt.Sprintf("the limit is %v: %s", b, b.fix) }

// Limits is what a task may use.
type Limits struct {
	// Memory is the best figure for the container's size, which may be a guess.
	Memory Bound
	// Known is no guess, so a task may fail against it. It is zero if there is none.
	Known Bound
	// Budget stands in for the JVM's heap size when Tez's shares are computed.
	Budget  int64
	Threads int
}

// Find returns the limits of a container whose command line gives the JVM a heap.
func Find(settings *conf.Conf, cgroups Cgroups, heap int64) (Limits, error) {
	settings = conf.Over(settings)
	l := Limits{Memory: Bound{Bytes: grant(settings, heap), Source: "guessed from -Xmx", perProcess: true}, Budget: heap}
	if cgroups.Memory > 0 {
		l.Known = Bound{Bytes: cgroups.Memory, Source: cgroups.MemoryFile, fix: "raise " + sizeKey + ", or the vertex's own size"}
		if !cgroups.Own {
			l.Known.fix = "raise that cgroup's limit, which may be shared; if it is the container's, " + l.Known.fix
		}
	}
	chosen := settings.Bytes(limitKey, 0)
	switch {
	case chosen != 0 && chosen < minLimit:
		return l, fmt.Errorf("%s is %d bytes; set it to 32m or more, with a unit as in 512m or 2g", limitKey, chosen)
	case chosen != 0:
		l.Known = Bound{Bytes: chosen, Source: limitKey, fix: "raise " + limitKey + ", and " + sizeKey + " with it"}
		l.Known.perProcess = nodeManagerAddsUp(settings)
		l.Memory, l.Budget = l.Known, chosen
	case cgroups.Own || l.Known.Bytes > 0 && l.Known.Bytes <= l.Memory.Bytes:
		l.Memory = l.Known
	}
	if l.Known.Bytes > 0 {
		l.Budget = min(l.Budget, l.Known.Bytes/5*4)
	}
	l.Budget = min(l.Budget, max(l.Memory.Bytes, minLimit)-ownNeeds)

	share := cmp.Or(cgroups.Share, max(settings.Int(HiveCoresKey, 0), 0), settings.Int("tez.task.resource.cpu.vcores", 1))
	share = min(share, cmp.Or(cgroups.Quota, share))
	l.Threads = min(max(cmp.Or(settings.Int(ThreadsKey, 0), share), 1), runtime.NumCPU())
	return l, settings.Err()
}

// nodeManagerAddsUp reports whether the NodeManager kills a container for the sum
// of its processes' resident sizes. By default it leaves the killing to cgroups.
func nodeManagerAddsUp(settings *conf.Conf) bool {
	flag := func(name string, usual bool) bool { return settings.Bool("yarn.nodemanager."+name, usual) }
	polls := !flag("resource.memory.enforced", true) || flag("elastic-memory-control.enabled", false)
	return polls && flag("pmem-check-enabled", true) && !flag("container-monitor.procfs-tree.smaps-based-rss.enabled", false)
}

// grant undoes Tez's rule for -Xmx. A heap that the rule would give to no round
// size is the user's own, and says only that the container is at least as large.
func grant(settings *conf.Conf, heap int64) int64 {
	fractions := []float64{settings.Float("tez.container.max.java.heap.fraction", 0.8)}
	if !(fractions[0] > 0 && fractions[0] <= 1) {
		fractions = []float64{0.7, 0.8}
	}
	for _, fraction := range fractions {
		size := int64(math.Ceil(float64(heap>>20)/fraction - 1e-6))
		if size%128 == 0 && int64(float64(size)*fraction)<<20 == heap {
			// The user's own round heap can pass that test too.
			if usual := settings.Int64(sizeKey, 1024) << 20; usual >= heap {
				return min(size<<20, usual)
			}
			return size << 20
		}
	}
	return heap
}

// Buffers returns the most that the ledger may hand out.
func (l Limits) Buffers() int64 {
	if l.Known.Bytes == 0 {
		return math.MaxInt64
	}
	return max(l.Known.Bytes-ownNeeds-margin(l.Known.Bytes, failMargin), minLimit-ownNeeds)
}
