package memory

import "testing"

func TestShelvedBuffersAreUsedAgain(t *testing.T) {
	const size = 1 << 20
	ledger := NewLedger(4 * size * shelfShare)
	ledger.KeepSpares(true)
	defer ledger.DropSpares()
	account := ledger.Open()
	var buffers []*Buffer
	for range 6 {
		b, _ := account.Take(Scan, size)
		b.B[size/2] = 1
		buffers = append(buffers, b)
	}
	for _, b := range buffers {
		b.Free()
	}
	if account.Held() != 0 || ledger.spares.shelved != 4*size {
		t.Errorf("%d bytes are held, and %d shelved", account.Held(), ledger.spares.shelved)
	}
	used, _ := account.Take(Scan, size-100)
	zeroed, _ := account.Alloc(Scan, size)
	if used.B[size/2] != 1 || zeroed.B[size/2] != 0 || ledger.spares.shelved != 2*size || account.Held() != 2*size-100 {
		t.Errorf("the buffers have %d and %d, and %d bytes are held", used.B[size/2], zeroed.B[size/2], account.Held())
	}
	ledger.SetShortage(1)
	used.Free()
	zeroed.Free()
	if ledger.spares.shelved != 0 {
		t.Errorf("%d bytes are shelved under pressure", ledger.spares.shelved)
	}
}

func TestSpareGivesWay(t *testing.T) {
	const size = 8 << 20
	for name, c := range map[string]struct {
		between func(*Ledger)
		reused  bool
	}{
		"nothing":  {func(*Ledger) {}, true},
		"idleness": {(*Ledger).DropSpares, false},
		"pressure": {func(l *Ledger) { l.SetShortage(1) }, false},
		"a buffer that needs its room": {func(l *Ledger) {
			b, _ := l.Open().Alloc(Table, size+1)
			b.Free()
		}, false},
	} {
		ledger := NewLedger(2 * size)
		ledger.KeepSpares(true)
		account := ledger.Open()
		holder := account.Spillable(Sort)
		first, _ := holder.Reuse(size)
		first.B[0] = 1
		first.Recycle()
		if account.Held() != 0 {
			t.Errorf("the account still holds %d bytes", account.Held())
		}
		c.between(ledger)
		second, err := holder.Reuse(size)
		if err != nil || (second.B[0] == 1) != c.reused || holder.Held() != size {
			t.Errorf("after %s: the first byte is %d, and %d are held: %v", name, second.B[0], holder.Held(), err)
		}
		second.Free()
	}
}
