package memory

import "golang.org/x/sys/unix"

// This file lets a task take over the largest buffer of the one before it. Having the system clear and
// map its pages again took a quarter of the time of a sort.

// KeepSpares says whether [Buffer.Recycle] may keep a buffer. Whoever allows it must call
// [Ledger.DropSpare] once no further task is in sight.
func (l *Ledger) KeepSpares(keep bool) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.keepsSpares = keep
}

// DropSpare gives the kept buffer back to the system, if there is one.
func (l *Ledger) DropSpare() {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.dropSpare()
}

func (l *Ledger) dropSpare() {
	if l.spare != nil {
		_ = unix.Munmap(l.spare) // fails only for a range that was never mapped
		l.spare = nil
	}
}

// Recycle is [Buffer.Free] for a buffer that [Holder.Reuse] may want.
func (b *Buffer) Recycle() {
	if b == nil || b.account == nil {
		return
	}
	l := b.account.ledger
	l.mu.Lock()
	keep := l.keepsSpares && l.spare == nil && len(b.whole) >= mapThreshold && !l.pressed.Load()
	if keep {
		l.spare = b.whole
	}
	l.mu.Unlock()
	if !keep {
		b.Free()
		return
	}
	b.account.refund(b.purpose, int64(len(b.whole)), b.holder)
	*b = Buffer{}
}

// Reuse is [Holder.Alloc] for a buffer of any content. The holder may be charged for a larger one.
func (h *Holder) Reuse(n int) (*Buffer, error) {
	l := h.account.ledger
	l.mu.Lock()
	if len(l.spare) < n {
		l.dropSpare()
	}
	spare := l.spare
	l.spare = nil
	l.mu.Unlock()
	if spare == nil {
		return h.Alloc(n)
	}
	err := h.account.charge(h.purpose, int64(len(spare)), h)
	if err != nil {
		_ = unix.Munmap(spare)
		return h.Alloc(n)
	}
	return &Buffer{B: spare[:n:n], whole: spare, account: h.account, purpose: h.purpose, holder: h}, nil
}
