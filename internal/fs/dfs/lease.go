package dfs

import (
	"context"
	"crypto/rand"
	"sync"

	"github.com/tezling/tezling/internal/wire/pb/hdfspb"
)

// A lease is the name under which a NameNode knows the writer of some open files.
// One call renews it for all of them.
type lease struct {
	client  string
	files   int // guarded by the lock of its leases
	stop    context.CancelFunc
	renewer sync.WaitGroup
}

// leases hands out the leases of one NameNode.
type leases struct {
	mu      sync.Mutex
	current *lease // what the next file joins; may be nil
}

// join returns the lease for a new file, which must leave it again.
func (all *leases) join(ctx context.Context, f *fileSystem) *lease {
	all.mu.Lock()
	defer all.mu.Unlock()
	if all.current == nil {
		all.current = startLease(context.WithoutCancel(ctx), f)
	}
	all.current.files++
	return all.current
}

func startLease(ctx context.Context, f *fileSystem) *lease {
	l := &lease{client: clientPrefix + rand.Text()}
	ctx, l.stop = context.WithCancel(ctx)
	l.renewer.Go(func() {
		for pauseFor(ctx, f.leaseInterval) == nil {
			// If the lease is lost, the next block or the close fails and says so.
			_ = f.call(ctx, "renewLease", &hdfspb.RenewLeaseRequest{ClientName: &l.client}, nil)
		}
	})
	return l
}

// leave ends the renewals with the last file. A file that was given up stays open
// at the NameNode until its lease runs out, so no later file joins that one.
func (all *leases) leave(l *lease, closed bool) {
	all.mu.Lock()
	l.files--
	unused := l.files == 0
	if all.current == l && (unused || !closed) {
		all.current = nil
	}
	all.mu.Unlock()
	if unused {
		l.stop()
		l.renewer.Wait()
	}
}
