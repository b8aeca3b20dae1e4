// Package memory keeps the container's ledger of large buffers. Sorters,
// fetchers and file readers take their buffers from the attempt's [Account], so
// that the container knows who holds what, and so that the memory is the
// system's again the moment it is freed.
package memory

import (
	"context"
	"fmt"
	"math"
	"sync"
)

// Purpose says what a buffer is for.
type Purpose string

// The purposes that the ledger tells apart.
const (
	Sort  Purpose = "sort"
	Fetch Purpose = "fetch"
	Merge Purpose = "merge"
	Codec Purpose = "codec"
	Files Purpose = "files"
	Table Purpose = "join table"
	Cache Purpose = "object registry"
)

// Ledger counts the buffers of one container. It is safe for concurrent use.
type Ledger struct {
	limit int64

	mu    sync.Mutex
	total int64
	held  map[Purpose]int64
}

// NewLedger returns a ledger that refuses to go beyond limit bytes.
func NewLedger(limit int64) *Ledger {
	return &Ledger{limit: limit, held: make(map[Purpose]int64)}
}

// Account is one attempt's part of a ledger.
type Account struct {
	ledger *Ledger
	held   int64 // guarded by the ledger's lock
}

// Open returns a new, empty account.
func (l *Ledger) Open() *Account { return &Account{ledger: l} }

// Lasting returns an account for buffers that outlive the attempt in the object
// registry, whose objects free them when they are closed.
func (a *Account) Lasting() *Account { return a.ledger.Open() }

// Held returns the bytes that the account has not given back.
func (a *Account) Held() int64 {
	a.ledger.mu.Lock()
	defer a.ledger.mu.Unlock()
	return a.held
}

func (a *Account) charge(purpose Purpose, n int64) error {
	l := a.ledger
	l.mu.Lock()
	defer l.mu.Unlock()
	if n > l.limit-l.total {
		return fmt.Errorf("no room for a %s buffer of %d bytes: %d of the container's %d bytes are in use", purpose, n, l.total, l.limit)
	}
	l.total += n
	l.held[purpose] += n
	a.held += n
	return nil
}

func (a *Account) refund(purpose Purpose, n int64) {
	l := a.ledger
	l.mu.Lock()
	defer l.mu.Unlock()
	l.total -= n
	l.held[purpose] -= n
	a.held -= n
}

type accountKey struct{}

// NewContext returns a context that carries an attempt's account.
func NewContext(ctx context.Context, a *Account) context.Context {
	return context.WithValue(ctx, accountKey{}, a)
}

// From returns the account of the attempt that ctx belongs to. Outside an
// attempt, as in a client command, it returns one with no limit.
func From(ctx context.Context) *Account {
	if a, ok := ctx.Value(accountKey{}).(*Account); ok {
		return a
	}
	return NewLedger(math.MaxInt64).Open()
}
