package memory

import (
	"strings"
	"testing"
)

func TestLedgerCountsAndRefuses(t *testing.T) {
	ledger := NewLedger(8 << 20)
	account := ledger.Open()
	for _, size := range []int{0, 9, mapThreshold, 6 << 20} {
		buffer, err := account.Alloc(Merge, size)
		if err != nil || len(buffer.B) != size || account.Held() != int64(size) {
			t.Fatalf("%d bytes: %v, with %d held", size, err, account.Held())
		}
		for i := range View[uint64](buffer.B) {
			View[uint64](buffer.B)[i]++
		}
		if _, err := ledger.Open().Alloc(Fetch, 8<<20-size+1); err == nil || !strings.Contains(err.Error(), "fetch") {
			t.Errorf("beyond the limit: %v", err)
		}
		buffer.Free()
		buffer.Free()
		if account.Held() != 0 {
			t.Errorf("%d bytes held after Free", account.Held())
		}
	}
}

func TestSortBuffersGiveWay(t *testing.T) {
	account := NewLedger(64 << 20).Open()
	holding(t, account, Sort, 48<<20)
	if fits, beyond := account.Fits(Files, 60<<20), account.Fits(Files, 61<<20); fits != nil || beyond == nil {
		t.Errorf("got %v and %v", fits, beyond)
	}
}
