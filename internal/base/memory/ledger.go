// Package memory keeps the container's ledger of large buffers. Sorters,
// fetchers and file readers take their buffers from the attempt's [Account], so
// that the container knows who holds what, and so that the memory does not
// wait for a collection once it is freed.
package memory

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/tezling/tezling/child/ipo"
)

// ErrNoRoom is matched by the ledger's refusals.
var ErrNoRoom = errors.New("no room")

// Purpose says what a buffer is for.
type Purpose string

// The purposes that the ledger tells apart.
const (
	Sort   Purpose = "sort"
	Fetch  Purpose = "fetch"
	Merge  Purpose = "merge"
	Codec  Purpose = "codec"
	Files  Purpose = "files"
	Table  Purpose = "join table"
	Cache  Purpose = "object registry"
	Events Purpose = "queued events"
	Pipes  Purpose = "command pipes"

	Vectors Purpose = "vectors"
	Scan    Purpose = "scan"
	Groups  Purpose = "groups"
)

// Ledger counts the buffers of one container. It is safe for concurrent use.
type Ledger struct {
	pressed atomic.Bool

	mu      sync.Mutex
	limit   int64
	advice  string
	total   int64
	held    map[Purpose]int64
	holders []*Holder
	spares  spares
}

// NewLedger returns a ledger that refuses to go beyond limit bytes.
func NewLedger(limit int64) *Ledger {
	return &Ledger{limit: limit, advice: "give the task more memory", held: make(map[Purpose]int64)}
}

// SetLimit changes the limit, and what a refusal advises.
func (l *Ledger) SetLimit(limit int64, advice string) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.limit, l.advice = limit, advice
}

// Holdings returns the bytes that are held for each purpose.
func (l *Ledger) Holdings() Holdings {
	l.mu.Lock()
	defer l.mu.Unlock()
	return maps.Clone(l.held)
}

// Holdings is bytes by purpose.
type Holdings map[Purpose]int64

// Total returns their sum.
func (h Holdings) Total() (sum int64) {
	for _, n := range h {
		sum += n
	}
	return sum
}

// String lists the largest first.
func (h Holdings) String() string {
	var items []string
	for _, purpose := range slices.SortedFunc(maps.Keys(h), func(a, b Purpose) int { return cmp.Or(cmp.Compare(h[b], h[a]), cmp.Compare(a, b)) }) {
		if h[purpose] > 0 {
			items = append(items, fmt.Sprint(purpose, " ", Size(h[purpose])))
		}
	}
	return cmp.Or(strings.Join(items, ", "), "none")
}

// Size is a number of bytes, as a message shows it.
type Size int64

func (s Size) String() string { return fmt.Sprintf("%.1f MiB", float64(s)/(1<<20)) }

// Account is one attempt's part of a ledger.
type Account struct {
	ledger       *Ledger
	lasting      bool
	held         int64 // guarded by the ledger's lock
	forcedSpills atomic.Int64
}

// Open returns a new, empty account.
func (l *Ledger) Open() *Account { return &Account{ledger: l} }

// Lasting returns an account for buffers that outlive the attempt in the object
// registry, whose objects free them when they are closed.
func (a *Account) Lasting() *Account { return &Account{ledger: a.ledger, lasting: true} }

// Held returns the bytes that the account has not given back.
func (a *Account) Held() int64 {
	a.ledger.mu.Lock()
	defer a.ledger.mu.Unlock()
	return a.held
}

// Note counts n more bytes, or fewer, that are on Go's heap and cannot be refused.
func (a *Account) Note(purpose Purpose, n int64) {
	a.ledger.mu.Lock()
	defer a.ledger.mu.Unlock()
	a.add(purpose, n)
}

// Fits returns the error that [Account.Alloc] would give for lack of room. It is
// for memory that a library takes from Go's heap.
func (a *Account) Fits(purpose Purpose, n int64) error {
	a.ledger.mu.Lock()
	defer a.ledger.mu.Unlock()
	return a.ledger.check(purpose, n, nil)
}

// check counts on the holders to give way, apart from the one that asks.
func (l *Ledger) check(purpose Purpose, n int64, asking *Holder) error {
	var spillable int64
	for _, h := range l.holders {
		if h != asking {
			spillable += h.held
		}
	}
	taken := l.total - max(spillable-MinShrunk, 0)
	if n > l.limit-taken {
		return fmt.Errorf("%w for a %s buffer of %d bytes, where buffers may take %v (held: %v); %s", ErrNoRoom,
			purpose, n, Size(l.limit), Holdings(l.held), l.advice)
	}
	return nil
}

// charge counts a buffer, which is a holder's unless that is nil.
func (a *Account) charge(purpose Purpose, n int64, holder *Holder) error {
	l := a.ledger
	l.mu.Lock()
	defer l.mu.Unlock()
	if err := l.check(purpose, n, holder); err != nil {
		return err
	}
	a.add(purpose, n)
	if holder != nil {
		holder.held += n
	}
	l.spares.fit(l.limit - l.total)
	// Sort buffers may be untouched, so only a measurement can tell whether they must shrink.
	if excess := l.total - l.held[Sort] - l.limit; excess > 0 {
		others := slices.DeleteFunc(slices.Clone(l.holders), func(h *Holder) bool { return h.purpose == Sort })
		ask(others, excess)
	}
	return nil
}

func (a *Account) refund(purpose Purpose, n int64, holder *Holder) {
	a.ledger.mu.Lock()
	defer a.ledger.mu.Unlock()
	a.add(purpose, -n)
	if holder != nil {
		holder.held -= n
	}
}

func (a *Account) add(purpose Purpose, n int64) {
	if a.lasting {
		purpose = Cache
	}
	a.ledger.total += n
	a.ledger.held[purpose] += n
	a.held += n
}

// Unlimited returns an account on a ledger of its own, for work outside any
// container, as in a client command.
func Unlimited() *Account { return NewLedger(math.MaxInt64).Open() }

// Of returns the account in an Account field of the public packages. A program
// that fills such a struct itself has no ledger, and leaves the field nil.
func Of(account ipo.Account) *Account {
	if a, ok := account.(*Account); ok {
		return a
	}
	return Unlimited()
}
