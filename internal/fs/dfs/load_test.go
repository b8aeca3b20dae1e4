package dfs

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"regexp"
	"sync"
	"testing"
	"time"

	"github.com/tezling/tezling/child/ipo"
	"github.com/tezling/tezling/internal/base/conf"
	"github.com/tezling/tezling/internal/testkit/vfstest"
	"github.com/tezling/tezling/internal/wire/ipc"
)

const firstPollKey = "dfs.client.block.write.locateFollowingBlock.initial.delay.ms"

func TestManyOpenFilesShareMemoryAndALease(t *testing.T) {
	var mu sync.Mutex
	holders, holder := make(map[string]bool), regexp.MustCompile(clientPrefix+`[A-Z2-7]{26}`)
	f, dir := proxied(t, func(request []byte) error {
		mu.Lock()
		defer mu.Unlock()
		if bytes.Contains(request, []byte("renewLease")) {
			holders[string(holder.Find(request))] = true
		}
		return nil
	}, pass)
	f.leaseInterval = 20 * time.Millisecond
	ctx, data := t.Context(), vfstest.Data(1000)
	var open []io.Closer
	for i := range 250 { // whole windows would need more than the ledger's gibibyte
		w, err := f.Create(ctx, dir.Join(fmt.Sprint(i)), false)
		vfstest.Must(t, err)
		if i%50 == 49 {
			_, err = w.Write(data)
			vfstest.Must(t, err)
		}
		open = append(open, w)
	}
	for _, w := range open {
		vfstest.Must(t, w.Close())
	}
	mu.Lock()
	if len(holders) != 1 || holders[""] {
		t.Errorf("leases were renewed for %v", holders)
	}
	mu.Unlock()
	var java vfstest.Java
	java.Holds(dir.Join("49"), data)
	java.Holds(dir.Join("249"), data)
	java.Run(t)
}

func TestQuotasAreFatal(t *testing.T) {
	f, dir := setUp(t, nil)
	ctx := t.Context()
	var java vfstest.Java
	java.Expect("ok", "quota", dir.String(), "1000") // and one entry
	java.Run(t)
	for _, test := range []struct{ name, exception string }{{"large", "DSQuotaExceeded"}, {"second", "NSQuotaExceeded"}} {
		err := vfstest.Write(ctx, f, dir.Join(test.name), vfstest.Data(2000))
		wantError(t, err, test.exception)
		if !errors.Is(err, ipo.ErrFatal) {
			t.Errorf("another attempt would follow %v", err)
		}
		_ = f.Mkdirs(ctx, dir.Join("filler")) // the failed file may be gone
	}
}

// Java polls at once, and after 0.4, 1.2 and 2.8 seconds.
func TestPollsForABlockReportAreFew(t *testing.T) {
	policy := readRetryPolicy(conf.New(nil))
	for wait, java := range map[time.Duration]int{300 * time.Millisecond: 2, time.Second: 3, 2 * time.Second: 4} {
		polls := 1
		for waited := time.Duration(0); waited < wait; polls++ {
			waited += policy.pollPause(polls - 1)
		}
		if polls > java+quickPolls {
			t.Errorf("a wait of %v costs %d polls, and %d in Java", wait, polls, java)
		}
	}
}

func TestPausesForAMissingBlockAreJavas(t *testing.T) {
	s, err := readSettings(conf.New(nil))
	vfstest.Must(t, err)
	for round, bounds := range [][2]time.Duration{{0, 3 * time.Second}, {3 * time.Second, 9 * time.Second}, {6 * time.Second, 15 * time.Second}} {
		least, most := time.Hour, time.Duration(0)
		for range 1000 {
			pause := s.roundPause(round)
			least, most = min(least, pause), max(most, pause)
		}
		if least < bounds[0] || most > bounds[1] || most-least < (bounds[1]-bounds[0])/2 {
			t.Errorf("round %d pauses from %v to %v; want %v", round, least, most, bounds)
		}
	}
}

func TestCallsBearTheAuditLabel(t *testing.T) {
	n := startNamenode(t, nil)
	root := rootOf(n.Address)
	f := open(t, "me", nil, root)
	vfstest.Must(t, f.Mkdirs(ipc.WithAuditLabel(t.Context(), "tez_ta:one"), root))
	vfstest.Must(t, f.Mkdirs(t.Context(), root))
	calls := n.calls()
	if calls[0].GetCallerContext().GetContext() != "tez_ta:one" || calls[1].GetCallerContext() != nil {
		t.Errorf("the calls were %v", calls)
	}
}
