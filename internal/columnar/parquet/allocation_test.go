// The race detector changes what allocates: under it, a sync.Pool drops items at random.
//go:build !race

package parquet

import (
	"testing"

	"github.com/tezling/tezling/internal/testkit/vfstest"
)

func TestRowsAllocateNothing(t *testing.T) {
	s, account := load(t, pagedSample), vfstest.Account(t)
	r := s.flat()
	count := testing.AllocsPerRun(3, func() { vfstest.Must(t, readAll(account, s.File, s.reader, r)) })
	if count > float64(20*len(r.Fields)) {
		t.Errorf("a scan of %d rows allocates %v times", s.Rows(), count)
	}
}
