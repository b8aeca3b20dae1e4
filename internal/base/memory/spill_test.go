package memory

import "testing"

const mib = 1 << 20

func holding(t *testing.T, a *Account, purpose Purpose, size int) (*Holder, *Buffer) {
	t.Helper()
	h := a.Spillable(purpose)
	t.Cleanup(h.Close)
	buffer, err := h.Take(size)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(buffer.Free)
	return h, buffer
}

func TestTheLargestHolderIsAskedFirst(t *testing.T) {
	ledger := NewLedger(1 << 30)
	account := ledger.Open()
	small, _ := holding(t, account, Sort, 20*mib)
	large, buffer := holding(t, account, Table, 60*mib)

	ledger.SetShortage(10 * mib)
	if small.Asked() || !large.Asked() {
		t.Fatal("the larger holder is not the only one asked")
	}
	for range 2 * patience {
		ledger.SetShortage(10 * mib)
	}
	if small.Asked() {
		t.Fatal("the smaller holder is asked while the larger one spills")
	}
	buffer.Free()
	large.Spilled(true)
	if !account.Pressed() || account.ForcedSpills() != 1 {
		t.Errorf("after one spill, pressed is %v and the count %d", account.Pressed(), account.ForcedSpills())
	}
	ledger.SetShortage(5 * mib)
	if !small.Asked() || large.Asked() {
		t.Error("the turn has not passed to the holder that is now the largest")
	}
}

func TestALargeShortageAsksSeveral(t *testing.T) {
	ledger := NewLedger(1 << 30)
	tiny, _ := holding(t, ledger.Open(), Sort, MinShrunk)
	small, _ := holding(t, ledger.Open(), Sort, 20*mib)
	large, _ := holding(t, ledger.Open(), Table, 60*mib)
	ledger.SetShortage(100 * mib)
	if tiny.Asked() || !small.Asked() || !large.Asked() {
		t.Error("want the two that are worth a spill")
	}
}

func TestAnIdleHolderIsPassedOver(t *testing.T) {
	ledger := NewLedger(1 << 30)
	busy, _ := holding(t, ledger.Open(), Table, 20*mib)
	idle, _ := holding(t, ledger.Open(), Sort, 60*mib)
	for range patience {
		ledger.SetShortage(0)
		busy.Asked()
	}
	ledger.SetShortage(mib)
	if !busy.Asked() {
		t.Error("the busy holder waits for an idle one")
	}
	ledger.SetShortage(0)
	if idle.Asked() {
		t.Error("a request outlives the shortage")
	}
}

func TestHoldersCompeteForTheLimit(t *testing.T) {
	account := NewLedger(64 * mib).Open()
	holding(t, account, Sort, 60*mib) // perhaps untouched, and so of no help
	first, _ := holding(t, account, Table, 48*mib)
	if _, err := first.Take(17 * mib); err == nil {
		t.Fatal("one holder got more than the limit")
	}
	second, _ := holding(t, account, Table, 24*mib)
	if !first.Asked() || second.Asked() {
		t.Error("the larger holder was not asked to make room for the smaller")
	}
}
