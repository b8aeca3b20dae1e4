package memory

import (
	"cmp"
	"slices"
	"sync/atomic"
)

// MinShrunk is how small pressure may make a holder. Less would save little, and
// make many spills.
const MinShrunk = 4 << 20

// patience is for how many measurements a holder may fail to poll, before it is taken
// to be idle.
const patience = 3

// The states of a holder.
const (
	unasked int32 = iota
	asked
	spilling
)

// A Holder is an owner of buffers that can move their content to disk. The ledger
// cannot do that for it, since the buffers belong to its goroutine. So it calls
// [Holder.Asked] now and then, and if that is true it spills, frees buffers and
// calls [Holder.Spilled].
type Holder struct {
	account *Account
	purpose Purpose
	state   atomic.Int32
	quiet   atomic.Int64 // the measurements since it last polled
	held    int64        // guarded by the ledger's lock
}

// Spillable registers a holder, which must be closed.
func (a *Account) Spillable(purpose Purpose) *Holder {
	h := &Holder{account: a, purpose: purpose}
	a.ledger.mu.Lock()
	defer a.ledger.mu.Unlock()
	a.ledger.holders = append(a.ledger.holders, h)
	return h
}

// Take is [Account.Take] for a buffer that the holder can give up. If there is no
// room, spilling its other buffers may make some.
func (h *Holder) Take(n int) (*Buffer, error) { return h.account.take(h.purpose, n, h) }

// Held returns the bytes of the holder's buffers.
func (h *Holder) Held() int64 {
	h.account.ledger.mu.Lock()
	defer h.account.ledger.mu.Unlock()
	return h.held
}

// Asked reports whether the holder must spill now. It takes no lock.
func (h *Holder) Asked() bool {
	h.quiet.Store(0)
	return h.state.Load() == asked && h.state.CompareAndSwap(asked, spilling)
}

// Spilled ends what Asked began. Wrote says whether anything went to disk.
func (h *Holder) Spilled(wrote bool) {
	if wrote {
		h.account.forcedSpills.Add(1)
	}
	h.state.Store(unasked)
}

// Close ends the registration. It may be called again.
func (h *Holder) Close() {
	l := h.account.ledger
	l.mu.Lock()
	defer l.mu.Unlock()
	l.holders = slices.DeleteFunc(l.holders, func(other *Holder) bool { return other == h })
}

// ForcedSpills returns how often the account's holders have spilled because they were asked.
func (a *Account) ForcedSpills() int64 { return a.forcedSpills.Load() }

// Pressed reports whether the container was short of memory when that was last
// measured. Whoever can put new data on disk instead should then do so.
func (a *Account) Pressed() bool { return a.ledger.pressed.Load() }

// SetShortage says by how many bytes the container is above its mark, if any.
func (l *Ledger) SetShortage(shortage int64) {
	l.pressed.Store(shortage > 0)
	l.mu.Lock()
	defer l.mu.Unlock()
	if shortage > 0 {
		l.spares.fit(0)
	}
	for _, h := range l.holders {
		h.quiet.Add(1)
		if shortage <= 0 {
			h.state.CompareAndSwap(asked, unasked)
		}
	}
	ask(l.holders, shortage)
}

// ask turns to the largest holders, until they can be expected to free enough. Each is
// expected to free half of what it holds, unless it is idle and so will not hear.
func ask(holders []*Holder, needed int64) {
	slices.SortStableFunc(holders, func(a, b *Holder) int { return cmp.Compare(b.held, a.held) })
	for _, h := range holders {
		if h.state.Load() == spilling {
			needed -= max(h.held/2, MinShrunk)
		}
	}
	for _, h := range holders {
		if needed <= 0 || h.held < 2*MinShrunk {
			return
		}
		h.state.CompareAndSwap(unasked, asked)
		if h.state.Load() == asked && h.quiet.Load() <= patience {
			needed -= h.held / 2
		}
	}
}
