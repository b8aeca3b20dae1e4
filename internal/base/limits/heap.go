package limits

import "runtime/metrics"

// HeldHeap returns the memory that Go's runtime has not given back to the system.
func HeldHeap() int64 {
	samples := []metrics.Sample{{Name: "/memory/classes/total:bytes"}, {Name: "/memory/classes/heap/released:bytes"}}
	metrics.Read(samples)
	return int64(samples[0].Value.Uint64() - samples[1].Value.Uint64())
}

// KeptHeap returns what earlier tasks have left on Go's heap, as in the object
// registry, beyond the container's own needs.
func KeptHeap() int64 {
	live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(live)
	return max(int64(live[0].Value.Uint64())-ownNeeds/3, 0)
}
