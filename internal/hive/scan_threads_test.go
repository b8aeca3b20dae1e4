package hive

import (
	"slices"
	"testing"

	"github.com/tezling/tezling/child/ipo"
	"github.com/tezling/tezling/internal/base/memory"
	"github.com/tezling/tezling/internal/columnar"
)

func TestFurtherReadersMustFit(t *testing.T) {
	for _, c := range []struct{ columns, taskMB, ledgerMB, want int64 }{
		{8, 800, 800, 7}, {92, 800, 800, 2}, {200, 800, 800, 0}, {8, 800, 50, 2}, {8, 800, 10, 0},
	} {
		task := &task{processor: &processor{Context: &ipo.Context{Task: &ipo.Task{Memory: c.taskMB << 20}}}}
		task.Store = columnar.NewStore(memory.NewLedger(c.ledgerMB << 20).Open())
		types := slices.Repeat([]columnar.Type{{Kind: columnar.BigInt}}, int(c.columns))
		if got := task.roomForReaders(7, types); got != c.want {
			t.Errorf("%+v: got %d", c, got)
		}
	}
}
