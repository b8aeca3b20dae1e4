package shuffle

import (
	"bytes"
	"slices"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/tezling/tezling/internal/testkit/shuffletest"
)

func TestRequestNamesNoOutputTwice(t *testing.T) { bothInputs(t, testRequestNamesNoOutputTwice) }

// The retry of a range wants the segment that failed, and those after it.
func testRequestNamesNoOutputTwice(t *testing.T, with settingsFunc) {
	r := newInputRig(t, 3, rigGrant, with(map[string]string{
		"tez.am.shuffle.auxiliary-service.id":    "tez_shuffle",
		"tez.runtime.shuffle.keep-alive.enabled": "true",
		"tez.runtime.shuffle.read.timeout":       "2000",
	}))
	var spent atomic.Bool
	r.server.Intercept(func(x *shuffletest.Exchange) {
		if !spent.Swap(true) {
			x.Body[1] = bytes.Clone(x.Body[1])
			x.Body[1][9]++
		}
	})
	records := shuffletest.Sorted("unique", 0, 100)
	r.publish(r.output(0, records, records, records))
	r.expect(records, records, records)
	r.expectCounts(map[string]int64{"NUM_FAILED_SHUFFLE_INPUTS": 1})
}

// Consumers that all began with the first producer's node would swamp it.
func TestHostsAreTakenInRandomOrder(t *testing.T) {
	const hosts = 16
	r := newInputRig(t, hosts, rigGrant, map[string]string{"tez.runtime.shuffle.parallel.copies": "1"})
	var mu sync.Mutex
	var order []int
	announced := make(chan struct{})
	records := shuffletest.Sorted("unique", 0, 1)
	for host := range hosts {
		r.server = shuffletest.NewServer(t, []byte(rigSecret), false)
		r.server.Intercept(func(*shuffletest.Exchange) {
			<-announced
			mu.Lock()
			defer mu.Unlock()
			order = append(order, host)
		})
		r.publish(r.output(host, records))
	}
	close(announced)
	r.expect(slices.Repeat(records, hosts))
	if len(order) != hosts || slices.IsSorted(order) {
		t.Errorf("the hosts were asked in the order %v", order)
	}
}
