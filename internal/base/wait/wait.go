// Package wait has the pause that ends with its context.
package wait

import (
	"context"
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
