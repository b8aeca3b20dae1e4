package hive

import (
	"testing"

	"github.com/tezling/tezling/internal/base/memory"
)

func TestDeletedRowsAreHeldToTheLedger(t *testing.T) {
	const rows, limit = 2_000_000, 1 << 20
	account := memory.NewLedger(limit).Open()
	set := deletedSet{account: account, pages: make(map[rowID]*[pageRows / 64]uint64)}
	for row := int64(0); row < rows; row += 3 {
		if err := set.add(rowID{1, 2, row}); err != nil {
			t.Fatal(err)
		}
	}
	for row := range int64(rows) {
		if set.has(rowID{1, 2, row}) != (row%3 == 0) || set.has(rowID{2, 2, row}) {
			t.Fatal("it is wrong about the row", row)
		}
	}
	var err error
	for write := int64(2); write < limit && err == nil; write++ {
		err = set.add(rowID{write, 2, 0})
	}
	if err == nil || account.Held() > limit {
		t.Errorf("it holds %d bytes, with the error %v", account.Held(), err)
	}
	set.free()
	if account.Held() != 0 {
		t.Errorf("%d bytes are left", account.Held())
	}
}
