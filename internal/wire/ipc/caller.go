package ipc

import (
	"context"
	"crypto/rand"
	"math"
	"sync/atomic"
)

// Caller numbers one client's calls, over any number of connections and servers.
// It is safe for concurrent use.
type Caller struct {
	id    [16]byte
	calls atomic.Uint32
}

// NewCaller returns a caller with a random id.
func NewCaller() *Caller {
	c := new(Caller)
	_, _ = rand.Read(c.id[:]) // never fails
	return c
}

// Call is what the tries of one call share, so that a server knows a repeat.
type Call struct{ id, retries int32 }

// NewCall returns a call that has not been tried.
func (c *Caller) NewCall() *Call { return &Call{id: int32((c.calls.Add(1) - 1) & math.MaxInt32)} }

type auditKey struct{}

// WithAuditLabel returns a context whose calls bear a label, which Hadoop calls the
// caller context. A server may write it to its audit log.
func WithAuditLabel(ctx context.Context, label string) context.Context {
	return context.WithValue(ctx, auditKey{}, label)
}
