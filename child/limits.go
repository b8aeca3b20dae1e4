package child

import (
	"context"
	"fmt"
	"os"
	"runtime"
	"sync"
	"time"

	"github.com/tezling/tezling/child/ipo"
	"github.com/tezling/tezling/internal/base/limits"
	"github.com/tezling/tezling/internal/base/memory"
	"github.com/tezling/tezling/internal/base/procfs"
	"github.com/tezling/tezling/yarn"
)

// workingCode is how much of the mapped files counts as usage. The system can
// take the rest back, but not the code that is running.
const workingCode = 16 << 20

// findLimits sizes the attempt. Its vertex's settings count, since containers
// differ in size.
func (a *attempt) findLimits() error {
	c := a.container
	if c.OutOfMemory == nil {
		return nil
	}
	found, err := limits.Find(a.settings, c.cgroups, c.Task.Memory)
	if err != nil {
		return err
	}
	c.ledger.SetLimit(found.Buffers(), found.Known.Advice())
	c.garbage = found.Garbage()
	cached := c.ledger.Holdings().Total() + limits.KeptHeap()
	a.task.Memory, a.task.Threads = max(found.Budget-cached, found.Budget/8), found.Threads
	// One more keeps heartbeats and the guard from waiting for the task.
	runtime.GOMAXPROCS(found.Threads + 1)
	a.task.Log.Info("limits", "memory", found.Memory.String(), "budget", memory.Size(a.task.Memory), "threads", found.Threads)
	if cause, fix := limits.VirtualTrap(a.settings, found.Memory.Bytes>>20); cause != "" && !c.warned {
		c.warned = true
		a.task.Log.Warn(cause, "fix", fix)
	}
	a.guard = &limits.Guard{
		Limits:      found,
		Ledger:      c.ledger,
		Resident:    residentMemory,
		Distinct:    distinctMemory,
		Fail:        func(err error) { a.end(system, err) },
		Exit:        c.OutOfMemory,
		Log:         a.task.Log,
		LogInterval: a.settings.Duration("tezling.memory.log.interval", 0, time.Millisecond),
	}
	return nil
}

func residentMemory() (total, children int64) {
	usage := yarn.ReadUsage()
	return usage.Resident - max(usage.FileBacked-workingCode, 0), usage.InChildren
}

// distinctMemory falls back on the sum where the kernel does not tell the shares.
func distinctMemory() (total, children int64) {
	children, ok := procfs.DescendantsShare(os.Getpid())
	own, ownOK := procfs.Share(os.Getpid())
	if !ok || !ownOK {
		return residentMemory()
	}
	return own + children + workingCode, children
}

// watchMemory starts the guard. The function that it returns stops it.
func (a *attempt) watchMemory(ctx context.Context) (stop func()) {
	ctx, cancel := context.WithCancel(ctx)
	var watcher sync.WaitGroup
	if a.guard != nil {
		watcher.Go(func() { a.guard.Watch(ctx) })
	}
	return func() {
		cancel()
		watcher.Wait()
	}
}

// checkWriteLimit ends an attempt that is past the site's limit on local writes.
func (a *attempt) checkWriteLimit() {
	limit := a.meter.writeLimit
	if limit < 0 {
		return
	}
	if written := a.sumCounters().Get(ipo.FileSystemCounters, "FILE_BYTES_WRITTEN").Value(); written > limit {
		a.end(system, fmt.Errorf("%w: it wrote %d bytes to local disks, and tez.task.local-fs.write-limit.bytes is %d", ipo.ErrFatal, written, limit))
	}
}
