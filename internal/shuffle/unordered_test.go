package shuffle

import (
	"bytes"
	"context"
	"errors"
	"math/rand/v2"
	"slices"
	"syscall"
	"testing"

	"github.com/tezling/tezling/child/ipo"
	"github.com/tezling/tezling/internal/base/memory"
	"github.com/tezling/tezling/internal/base/writable"
	"github.com/tezling/tezling/internal/shuffle/disk"
	"github.com/tezling/tezling/internal/testkit/shuffletest"
)

var unordered = map[string]string{classSetting: partitionedClass}

func unorderedRig(t *testing.T, class string, partitions int) *outputRig {
	return newOutputRig(t, outputSettings(writable.Text, writable.Int, classSetting, class), partitions)
}

func TestDataTravelsInEventsOnlyWhereTezReadsIt(t *testing.T) {
	for _, carried := range []bool{true, false} {
		rig, service := unorderedRig(t, unpartitionedClass, 1), rigService(rigPort)
		service.DataInEvents = carried
		rig.must(rig.construct(service))
		rig.start(0)
		_, err := rig.finish(shuffletest.Sorted("unique", 0, 3))
		rig.must(err)
		if files, bytes := rig.files(), rig.Count("DATA_BYTES_VIA_EVENT"); (len(files) == 0) != carried || (bytes > 0) != carried {
			t.Errorf("carried %t: %d bytes in the event, and the files %v", carried, bytes, files)
		}
	}
}

func TestCorruptDataInAnEventIsBlamed(t *testing.T) {
	rig, records := unorderedRig(t, unpartitionedClass, 1), shuffletest.Sorted("presorted", 0, 3)
	rig.start(0)
	events, err := rig.finish(records)
	rig.must(err)
	payload := events[1].(ipo.CompositeDataMovement).Payload

	r := newInputRig(t, 2, rigGrant, unordered)
	r.handle(ipo.DataMovement{Payload: bytes.Replace(payload, []byte("0000000002"), []byte("0000000003"), 1)})
	expectMention(t, r.blamed(new(producerOutput)).Diagnostics, "checksum")
	r.handle(ipo.InputFailed{}, ipo.DataMovement{Version: 1, Payload: payload}, ipo.DataMovement{TargetIndex: 1, Payload: payload})
	r.expect(records, records)
	r.expectCounts(map[string]int64{"APPROXIMATE_INPUT_RECORDS": 6, "INPUT_RECORDS_PROCESSED": 6})
}

func TestUnorderedInputNeverGivesUp(t *testing.T) {
	r := newInputRig(t, 1, rigGrant, unordered)
	records := shuffletest.Sorted("zipf", 0, 5000)
	o := r.output(0, records)
	event := r.put(o)
	r.server.Put(o.component(), nil, nil)
	r.handle(event)
	r.until("more complaints than an ordered input makes", func() bool { return len(r.Sent()) > 20 })
	r.put(o)
	r.expect(records)
}

func TestUnorderedInputYieldsBeforeAllHasCome(t *testing.T) {
	r := newInputRig(t, 2, rigGrant, unordered)
	want := shuffletest.Sorted("unique", 0, 1)
	r.publish(r.output(1, want))
	records, err := r.in.Open(r.Ctx)
	if err != nil {
		t.Fatal(err)
	}
	if key, _, _ := records.(ipo.Reader).Next(); !bytes.Equal(key, want[0].Key) {
		t.Errorf("got the key %q", key)
	}
	r.Fail(context.Canceled)
	if _, _, ok := records.(ipo.Reader).Next(); ok || !errors.Is(records.Err(), context.Canceled) {
		t.Errorf("after a stop: %v, %v", ok, records.Err())
	}
}

func TestUnorderedOutputLeavesNothingAfterAFailure(t *testing.T) {
	for _, class := range []string{partitionedClass, unpartitionedClass} {
		rig := unorderedRig(t, class, 3)
		rig.start(100_000)
		writes := 0
		rig.base.spills.dirs.Fault = func(op disk.Op, _ string) error {
			if op == disk.OpWrite {
				writes++
				if writes > 2 {
					return syscall.ENOSPC
				}
			}
			return nil
		}
		_, err := rig.finish(shuffletest.Sorted("unique", 0, 50_000))
		rig.output.Abort()
		if !errors.Is(err, syscall.ENOSPC) || len(rig.files()) > 0 {
			t.Errorf("%s: got %v and the files %v", class, err, rig.files())
		}
	}
}

func TestUnorderedEdgeDoesNotAllocateForARecord(t *testing.T) {
	records := randomRecords(rand.New(rand.NewPCG(1, 1)), 20_000, writable.Text, writable.Int, 1e9, 1e9, 0)
	for _, class := range []string{partitionedClass, unpartitionedClass} {
		rig := unorderedRig(t, class, 3)
		rig.start(8 << 20)
		allocations := testing.AllocsPerRun(1, func() {
			for _, r := range records {
				rig.must(rig.base.collector.Write(r.Key, r.Value))
			}
		})
		rig.output.Abort()
		if allocations > 100 {
			t.Errorf("%s allocates %v times", class, allocations)
		}
	}
	r := newInputRig(t, 1, rigGrant, unordered)
	r.publish(r.output(0, slices.Concat(records, records)))
	opened, err := r.in.Open(r.Ctx)
	if err != nil {
		t.Fatal(err)
	}
	pairs := opened.(ipo.Reader)
	allocations := testing.AllocsPerRun(1, func() {
		for range records {
			pairs.Next()
		}
	})
	if allocations > 100 {
		t.Errorf("the input allocates %v times", allocations)
	}
}

func TestUnorderedPartsAskForJavasMemory(t *testing.T) {
	for class, want := range map[string]ipo.MemoryRequest{partitionedClass: {Bytes: 100 << 20, Use: ipo.PartitionedOutput}, unpartitionedClass: {}} {
		rig := unorderedRig(t, class, 1)
		if got, err := rig.output.Init(rig.Ctx); got != want || err != nil {
			t.Errorf("%s asks for %v: %v", class, got, err)
		}
	}
	if got := newInputRig(t, 1, 0, unordered).base.request; (got.Bytes+1<<19)>>20 != 720 || got.Use != ipo.UnsortedInput {
		t.Errorf("the input asks for %v", got)
	}
}

func TestPressureShrinksAnUnorderedOutput(t *testing.T) {
	rig, records := unorderedRig(t, partitionedClass, 3), shuffletest.Sorted("unique", 0, 50_000)
	rig.start(16 << 20)
	rig.Ledger.SetShortage(1)
	_, err := rig.finish(records)
	rig.must(err)
	if forced, got := memory.Of(rig.Account).ForcedSpills(), len(slices.Concat(rig.readServed(rig.UniqueID)...)); forced != 1 || got != len(records) {
		t.Errorf("%d records are served, after %d forced spills", got, forced)
	}
}

func TestIndexesOfManySpillsWaitOnDisk(t *testing.T) {
	rig, records := unorderedRig(t, partitionedClass, 5000), shuffletest.Sorted("unique", 0, 16_000)
	rig.start(32 << 10)
	_, err := rig.finish(records)
	rig.must(err)
	spills, got := rig.base.spills.named, len(slices.Concat(rig.readServed(rig.UniqueID)...))
	if spills*5000 < 2*maxHeldExtents || got != len(records) || len(rig.files()) != 2 {
		t.Errorf("%d records are served, after %d spills, and the files are %v", got, spills, rig.files())
	}
}
