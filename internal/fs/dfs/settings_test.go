package dfs

import (
	"slices"
	"testing"
	"time"

	"github.com/tezling/tezling/internal/base/conf"
	"github.com/tezling/tezling/internal/wire/ipc/digest"
)

func TestEverySecureSiteProtectsData(t *testing.T) {
	for method, secure := range map[string]bool{"": false, " Simple": false, "kerberos": true, "TOKEN": true, "kerberos_ssl": true} {
		c := conf.New(map[string]string{})
		c.Set("hadoop.security.authentication", method)
		c.Set(levelsKey, "privacy")
		if p, err := readProtection(c); err != nil || slices.Contains(p.levels, digest.Privacy) != secure {
			t.Errorf("%q gives the levels %v, %v", method, p.levels, err)
		}
	}
}

func TestPatienceForBlockReports(t *testing.T) {
	for _, test := range []struct {
		retries, timeout string
		want             time.Duration
	}{
		{"5", "0", defaultTimeout},
		{"10", "0", 222 * time.Second}, // 0.4 s doubling to 51.2 s, and two minutes
		{"10", "30000", 30 * time.Second},
	} {
		c := conf.New(map[string]string{})
		c.Set("dfs.client.block.write.locateFollowingBlock.retries", test.retries)
		c.Set("ipc.client.rpc-timeout.ms", test.timeout)
		if got := readRetryPolicy(c).reportPatience(); got != test.want {
			t.Errorf("%+v: got %v", test, got)
		}
	}
}
