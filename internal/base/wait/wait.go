// Package wait has the pauses between tries.
package wait

import (
	"context"
	"math"
	"math/rand/v2"
	"time"
)

// Sleep waits for d. If ctx is done by then, or sooner, it returns the cause.
func Sleep(ctx context.Context, d time.Duration) error {
	select {
	case <-time.After(d):
	case <-ctx.Done():
	}
	return context.Cause(ctx)
}

// Backoff returns a pause that doubles with each earlier failure, from first up to longest. Its jitter,
// of a half either way, keeps a cluster's tasks from returning all at once.
func Backoff(first, longest time.Duration, earlier int) time.Duration {
	mean := min(math.Ldexp(float64(first), earlier), float64(longest))
	return time.Duration(mean * (0.5 + rand.Float64()))
}
