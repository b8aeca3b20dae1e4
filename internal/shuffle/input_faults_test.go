package shuffle

import (
	"bytes"
	"context"
	"errors"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"go.uber.org/goleak"

	"github.com/tezling/tezling/child/ipo"
	"github.com/tezling/tezling/internal/shuffle/disk"
	"github.com/tezling/tezling/internal/shuffle/ifile"
	"github.com/tezling/tezling/internal/testkit/shuffletest"
)

// patient keeps an input from giving up while a test takes its time.
var patient = map[string]string{
	"tez.runtime.shuffle.src-attempt.abort.limit":           "1000000",
	"tez.runtime.shuffle.max.allowed.failed.fetch.fraction": "2",
}

func expectMention(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("%q does not mention %q", text, part)
		}
	}
}

func TestInputRetriesABadReply(t *testing.T) { bothInputs(t, testInputRetriesABadReply) }

func testInputRetriesABadReply(t *testing.T, with settingsFunc) {
	type exchange = shuffletest.Exchange
	header := func(component string, e ifile.Extent, partition int) func(*exchange) {
		return func(x *exchange) {
			x.Body[0] = shuffletest.AppendHeader(nil, strings.ReplaceAll(component, "*", x.Components[0]), e, partition)
			x.Body = x.Body[:1]
		}
	}
	for name, c := range map[string]struct {
		fault         func(*exchange)
		counter, says string
	}{
		"unauthorized": {func(x *exchange) { x.Status = http.StatusUnauthorized }, "IO_ERROR", "401"},
		"overloaded":   {func(x *exchange) { x.Status = http.StatusTooManyRequests }, "IO_ERROR", "429"},
		"unsigned":     {func(x *exchange) { x.Header.Del("ReplyHash") }, "IO_ERROR", "not signed"},
		"forged":       {func(x *exchange) { x.Header.Set("ReplyHash", x.Request.Header.Get("UrlHash")) }, "IO_ERROR", "ReplyHash"},
		"version":      {func(x *exchange) { x.Header.Set("version", "2") }, "IO_ERROR", "version"},
		"no body":      {func(x *exchange) { x.Body = nil }, "IO_ERROR", "EOF"},
		"cut short":    {func(x *exchange) { x.Body[1] = x.Body[1][:20] }, "IO_ERROR", "cut short"},
		"silent":       {func(x *exchange) { x.Body[1], x.Stall = x.Body[1][:20], true }, "IO_ERROR", "timeout"},
		"flipped":      {func(x *exchange) { x.Body[1] = bytes.Clone(x.Body[1]); x.Body[1][9]++ }, "IO_ERROR", "checksum"},
		"other map":    {header("attempt_0", ifile.Extent{}, 0), "WRONG_MAP", "attempt_0"},
		"other reduce": {header("*", ifile.Extent{}, 7), "WRONG_REDUCE", "partition 7"},
		"huge":         {header("*", ifile.Extent{Raw: 1 << 60, Part: 1 << 60}, 0), "WRONG_LENGTH", "lengths"},
		"disk error":   {header("DISK_ERROR_EXCEPTION: gone", ifile.Extent{Raw: -1, Part: -1}, -1), "BAD_ID", "gone"},
	} {
		for route, grant := range map[string]int64{"to memory": rigGrant, "to disk": 0} {
			t.Run(name+" "+route, func(t *testing.T) {
				settings := map[string]string{}
				if name == "silent" {
					settings["tez.runtime.shuffle.read.timeout"] = "500"
				}
				r := newInputRig(t, 1, grant, with(settings))
				var spent atomic.Bool
				r.server.Intercept(func(x *exchange) {
					if !spent.Swap(true) {
						c.fault(x)
					}
				})
				records := shuffletest.Sorted("unique", 0, 100)
				o := r.output(0, records)
				o.version = 3
				r.publish(o)
				r.expect(records)
				complaint := r.blamed(o)
				expectMention(t, complaint.Diagnostics, o.component(), r.server.Host, c.says)
				_, ordered := r.in.(*orderedInput)
				if counted := r.Counters.Get("Shuffle Errors", c.counter).Value() > 0; counted != ordered || complaint.SourceDisk != (name == "disk error") {
					t.Errorf("%s was not counted, or %+v is wrong", c.counter, complaint)
				}
			})
		}
	}
}

func TestInputRecoversFromALostOutput(t *testing.T) { bothInputs(t, testInputRecoversFromALostOutput) }

func testInputRecoversFromALostOutput(t *testing.T, with settingsFunc) {
	remove := func(r *inputRig, name string) {
		for _, dir := range r.LocalDirs {
			_ = os.Remove(filepath.Join(dir, name))
		}
	}
	for name, c := range map[string]struct {
		local  bool
		before func(*producerOutput)
		after  func(*inputRig, *producerOutput)
	}{
		"remote and corrupt": {before: func(o *producerOutput) { o.data[100]++ }},
		"remote and gone":    {after: func(r *inputRig, o *producerOutput) { r.server.Put(o.component(), nil, nil) }},
		"local and corrupt":  {local: true, before: func(o *producerOutput) { o.data[len(o.data)-9]++ }},
		"local and short":    {local: true, before: func(o *producerOutput) { o.data = o.data[:len(o.data)-1] }},
		"local and gone":     {local: true, after: func(r *inputRig, o *producerOutput) { remove(r, r.base.edge.dataFile(o.component())) }},
		"local, no index":    {local: true, after: func(r *inputRig, o *producerOutput) { remove(r, r.base.edge.indexFile(o.component())) }},
	} {
		t.Run(name, func(t *testing.T) {
			const inputs, bad = 5, 2
			r := newInputRig(t, inputs, rigGrant, with(patient))
			records := shuffletest.Sorted("unique", 0, 4000)
			var events []ipo.Event
			var lost *producerOutput
			for i := range inputs {
				o := r.output(i, records)
				o.local = c.local
				if i == bad {
					lost = o
					if c.before != nil {
						c.before(o)
					}
				}
				events = append(events, r.put(o))
			}
			if c.after != nil {
				c.after(r, lost)
			}
			r.handle(events...)
			r.until("the healthy inputs", func() bool { return r.Count("NUM_SHUFFLED_INPUTS") == inputs-1 })
			r.until("the complaint to be repeated", func() bool { return len(r.Sent()) > 1 })

			again := r.output(bad, records)
			again.version = 1
			r.handle(ipo.InputFailed{TargetIndex: bad}, r.put(again))
			r.expect(slices.Repeat(records, inputs))
			r.blamed(lost)
		})
	}
}

func TestInputBlamesALocalFileThatRotsAfterItsFetch(t *testing.T) {
	bothInputs(t, testInputBlamesALocalFileThatRotsAfterItsFetch)
}

func testInputBlamesALocalFileThatRotsAfterItsFetch(t *testing.T, with settingsFunc) {
	r := newInputRig(t, 1, rigGrant, with(nil))
	o := r.output(0, shuffletest.Sorted("unique", 0, 10_000))
	o.local = true
	r.publish(o)
	<-r.in.Ready()
	for _, dir := range r.LocalDirs {
		_ = os.Truncate(filepath.Join(dir, r.base.edge.dataFile(o.component())), 100_000)
	}
	if _, err := r.read(); !errors.Is(err, ifile.ErrCorrupt) {
		t.Fatalf("got %v", err)
	}
	expectMention(t, r.blamed(o).Diagnostics, "file.out", "cut short")
}

func TestInputGivesUp(t *testing.T) {
	for name, c := range map[string]struct {
		inputs, failures, reports int
		settings                  map[string]string
		says                      string
	}{
		// Another input may yet come, so only the limit for one source applies.
		"on one source":    {inputs: 2, failures: 15, reports: 15, says: "15 failures"},
		"reporting less":   {inputs: 2, failures: 15, reports: 3, settings: map[string]string{"tez.runtime.shuffle.notify.readerror": "false"}},
		"with no progress": {inputs: 1, failures: 4, reports: 4, says: "too little progress"},
	} {
		t.Run(name, func(t *testing.T) {
			r := newInputRig(t, c.inputs, rigGrant, c.settings)
			r.server.Intercept(func(x *shuffletest.Exchange) {
				x.Status, x.Body = http.StatusInternalServerError, net.Buffers{[]byte("bad sector")}
				x.Header.Del("Content-Length")
			})
			o := r.output(0, shuffletest.Sorted("unique", 0, 1))
			r.publish(o)
			<-r.Ctx.Done()
			expectMention(t, context.Cause(r.Ctx).Error(), c.says, o.component(), r.server.Host, "bad sector")
			r.expectCounts(map[string]int64{"NUM_FAILED_SHUFFLE_INPUTS": int64(c.failures)})
			if len(r.Sent()) != c.reports {
				t.Errorf("it sent %d complaints", len(r.Sent()))
			}
		})
	}
}

func TestInputKeepsDiallingBeforeItComplains(t *testing.T) {
	r := newInputRig(t, 1, rigGrant, map[string]string{"tez.runtime.shuffle.connect.timeout": "120"})
	r.server.Port = 1 << 16 // no such port can exist
	o := r.output(0, shuffletest.Sorted("unique", 0, 1))
	start := time.Now()
	r.publish(o)
	expectMention(t, r.blamed(o).Diagnostics, "cannot connect", r.server.Host)
	if waited := time.Since(start); waited < 50*time.Millisecond || r.Counters.Get("Shuffle Errors", "CONNECTION").Value() == 0 {
		t.Errorf("it complained after %v, or did not count it", waited)
	}
}

func TestInputBlamesNobodyForItsOwnTrouble(t *testing.T) {
	for name, c := range map[string]struct {
		grant int64
		fault func(disk.Op, string) error
		says  string
	}{
		"a full disk in a fetch": {0, func(disk.Op, string) error { return syscall.ENOSPC }, "no space"},
		"a full disk in a merge": {40 << 10, func(op disk.Op, _ string) error {
			return map[disk.Op]error{disk.OpWrite: syscall.ENOSPC}[op]
		}, "no space"},
		"a bad disk in a merge": {0, func(op disk.Op, _ string) error {
			return map[disk.Op]error{disk.OpRead: syscall.EIO}[op]
		}, "input/output error"},
		"a panic in a fetch": {0, func(disk.Op, string) error { panic("boom") }, "boom"},
		"a panic in a merge": {40 << 10, func(disk.Op, string) error { panic("boom") }, "boom"},
	} {
		t.Run(name, func(t *testing.T) {
			r := newInputRig(t, 30, c.grant, map[string]string{"tez.runtime.io.sort.factor": "2"})
			r.base.dirs.Fault = c.fault
			for i := range 30 {
				r.publish(r.output(i, shuffletest.Sorted("unique", i, 20)))
			}
			if _, err := r.read(); err == nil || len(r.Sent()) > 0 {
				t.Fatalf("got %v, and the complaints %v", err, r.Sent())
			}
			expectMention(t, context.Cause(r.Ctx).Error(), c.says)
		})
	}
}

func TestInputStopsInTheMiddleOfAFetch(t *testing.T) {
	bothInputs(t, testInputStopsInTheMiddleOfAFetch)
}

func testInputStopsInTheMiddleOfAFetch(t *testing.T, with settingsFunc) {
	before := goleak.IgnoreCurrent()
	t.Cleanup(func() { goleak.VerifyNone(t, before) })
	for _, grant := range []int64{0, rigGrant} {
		r := newInputRig(t, 2, grant, with(nil))
		records := shuffletest.Sorted("unique", 0, 100)
		r.publish(r.output(0, records))
		r.until("a fetch", func() bool { return r.Count("NUM_SHUFFLED_INPUTS") == 1 })
		r.server.Intercept(func(x *shuffletest.Exchange) { x.Body[1], x.Stall = x.Body[1][:20], true })
		r.publish(r.output(1, records))
		r.until("a request", func() bool { return r.server.Requests.Load() == 2 })
		if err := r.in.Close(); err != nil || r.Ctx.Err() != nil || len(r.Sent()) > 0 {
			t.Errorf("Close: %v; the attempt: %v; complaints: %v", err, context.Cause(r.Ctx), r.Sent())
		}
	}
}
