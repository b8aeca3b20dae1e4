package limits

import (
	"os"
	"runtime/debug"
	"runtime/metrics"
)

// HeldHeap returns the memory that Go's runtime has not given back to the system.
func HeldHeap() int64 {
	samples := []metrics.Sample{{Name: "/memory/classes/total:bytes"}, {Name: "/memory/classes/heap/released:bytes"}}
	metrics.Read(samples)
	return int64(samples[0].Value.Uint64() - samples[1].Value.Uint64())
}

// KeptHeap returns what earlier tasks have left on Go's heap, as in the object
// registry, beyond the container's own needs.
func KeptHeap() int64 { return max(metric(liveHeap)-ownNeeds/3, 0) }

const liveHeap = "/gc/heap/live:bytes"

func metric(name string) int64 {
	sample := []metrics.Sample{{Name: name}}
	metrics.Read(sample)
	return int64(sample[0].Value.Uint64())
}

// Garbage returns how much of it may gather on a small heap.
func (l Limits) Garbage() int64 { return min(l.Memory.Bytes/32, 24<<20) }

// allowGarbage has the collector wait for so many bytes. Large buffers lie outside the heap, which is thus so
// small that Go's own rule would collect it several times for each task.
func allowGarbage(bytes int64) {
	const leastHeap = 4 << 20 // Go's
	percent := 100 * max(bytes/max(metric(liveHeap), leastHeap), 1)
	// A change stops all goroutines for a moment.
	if percent != metric("/gc/gogc:percent") && os.Getenv("GOGC") == "" {
		debug.SetGCPercent(int(percent))
	}
}
