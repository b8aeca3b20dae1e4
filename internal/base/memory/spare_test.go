package memory

import "testing"

func TestSpareGivesWay(t *testing.T) {
	const size = 8 << 20
	for name, c := range map[string]struct {
		between func(*Ledger)
		reused  bool
	}{
		"nothing":  {func(*Ledger) {}, true},
		"idleness": {(*Ledger).DropSpare, false},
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
