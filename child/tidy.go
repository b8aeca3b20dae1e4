package child

import (
	"context"
	"runtime/debug"
	"time"

	"github.com/tezling/tezling/internal/base/limits"
	"github.com/tezling/tezling/umbilical"
)

const (
	// idleAfter is how long a container waits for its next task before it gives its memory back.
	idleAfter = 1500 * time.Millisecond
	// A heap up to smallHeap, beside its allowance of garbage, is not worth a collection between two tasks, which costs as much as a small task.
	smallHeap = 24 << 20
)

// nextTask waits for a task, and meanwhile frees what earlier ones have left.
func (c *container) nextTask(ctx context.Context) (*umbilical.Task, error) {
	// A shared process has other tasks running.
	if c.OutOfMemory == nil || c.started == nil {
		return c.AM.NextTask(ctx)
	}
	if limits.HeldHeap() > smallHeap+c.garbage {
		debug.FreeOSMemory()
	}
	idle := time.AfterFunc(idleAfter, func() {
		c.ledger.DropSpares()
		debug.FreeOSMemory()
	})
	defer idle.Stop()
	return c.AM.NextTask(ctx)
}
