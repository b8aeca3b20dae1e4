package shuffle

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"sync/atomic"
	"testing"

	"google.golang.org/protobuf/proto"

	"github.com/tezling/tezling/child/ipo"
	"github.com/tezling/tezling/internal/base/codec"
	"github.com/tezling/tezling/internal/base/memory"
	"github.com/tezling/tezling/internal/testkit/shuffletest"
	"github.com/tezling/tezling/internal/wire/pb/tezpb"
)

func TestInputGivesTheSameAnswerUnderAnySettings(t *testing.T) {
	for seed := range uint64(40) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			random := rand.New(rand.NewPCG(seed, 0))
			pick := func(from ...int) int { return from[random.IntN(len(from))] }
			flip := func() string { return strconv.FormatBool(random.IntN(2) == 0) }
			producers, each := pick(1, 3, 12, 30), pick(1, 1, 3)
			r := newInputRig(t, producers*each, int64(pick(0, 40<<10, 200<<10, rigGrant)), map[string]string{
				"tez.am.shuffle.auxiliary-service.id":               []string{"mapreduce_shuffle", "tez_shuffle"}[pick(0, 1)],
				"tez.runtime.compress":                              flip(),
				"tez.runtime.compress.codec":                        codec.All[random.IntN(len(codec.All))].Class,
				"tez.runtime.io.sort.factor":                        fmt.Sprint(pick(2, 3, 100)),
				"tez.runtime.shuffle.keep-alive.enabled":            flip(),
				"tez.runtime.shuffle.parallel.copies":               fmt.Sprint(pick(1, 20)),
				"tez.runtime.shuffle.fetch.max.task.output.at.once": fmt.Sprint(pick(1, 20)),
			})
			shape := shuffletest.Shapes[random.IntN(len(shuffletest.Shapes))]
			var want []shuffletest.Record
			counts := map[string]int64{"NUM_FAILED_SHUFFLE_INPUTS": 0}
			for _, p := range random.Perm(producers) {
				partitions := make([][]shuffletest.Record, each)
				for i := range partitions {
					if n := pick(0, 1, 50, 50, 50, 200, 200, 3000); n > 0 {
						partitions[i] = shuffletest.Sorted(shape, p*each+i, n)
					}
				}
				want = append(want, slices.Concat(partitions...)...)
				o := r.output(p*each, partitions...)
				o.local = pick(0, 1, 2) == 0
				r.publish(o)
				for _, e := range o.index {
					if e.Empty() {
						counts["NUM_SKIPPED_INPUTS"]++
						continue
					}
					counts["NUM_SHUFFLED_INPUTS"]++
					counts["MERGED_MAP_OUTPUTS"]++
					counts["SHUFFLE_BYTES"] += e.Part
					counts["SHUFFLE_BYTES_DECOMPRESSED"] += e.Raw
					if o.local {
						counts["SHUFFLE_BYTES_DISK_DIRECT"] += e.Part
					}
				}
			}
			r.expect(want)
			keys := make(map[string]bool)
			for _, record := range want {
				keys[string(record.Key)] = true
			}
			counts["REDUCE_INPUT_GROUPS"], counts["REDUCE_INPUT_RECORDS"] = int64(len(keys)), int64(len(want))
			r.expectCounts(counts)
			if bytes, records := r.Progress.Size(); bytes != counts["SHUFFLE_BYTES_DECOMPRESSED"] || records != int64(len(want)) || r.Progress.Fraction() != 1 {
				t.Errorf("the statistics are %d bytes, %d records and %v done", bytes, records, r.Progress.Fraction())
			}
			if held := memory.Of(r.Account).Held(); held != 0 {
				t.Errorf("%d bytes are held after the last record", held)
			}
		})
	}
}

func TestInputWithNoSources(t *testing.T) { bothInputs(t, testInputWithNoSources) }

func testInputWithNoSources(t *testing.T, with settingsFunc) {
	r := newInputRig(t, 0, 0, with(nil))
	r.expect()
	if r.base.request.Bytes != 0 {
		t.Errorf("it asks for %d bytes", r.base.request.Bytes)
	}
}

func TestInputOfManySourcesStaysWithinBounds(t *testing.T) {
	const sources, grant, factor = 5000, 400 << 10, 4
	r := newInputRig(t, sources, grant, map[string]string{"tez.runtime.io.sort.factor": fmt.Sprint(factor)})
	records := shuffletest.Sorted("unique", 0, 2)
	o := r.output(0, records)
	var peak atomic.Int64
	r.server.Intercept(func(*shuffletest.Exchange) { peak.Store(max(peak.Load(), memory.Of(r.Account).Held())) })
	for o.input = range sources {
		r.publish(o)
	}
	<-r.in.Ready()
	files := 0
	for _, dir := range r.LocalDirs {
		entries, _ := os.ReadDir(filepath.Join(dir, r.UniqueID))
		files += len(entries)
	}
	if files > factor || r.Count("NUM_MEM_TO_DISK_MERGES") == 0 || r.Count("NUM_DISK_TO_DISK_MERGES") == 0 {
		t.Errorf("%d files are left after %d and %d merges", files, r.Count("NUM_MEM_TO_DISK_MERGES"), r.Count("NUM_DISK_TO_DISK_MERGES"))
	}
	if peak.Load() > grant+1<<20 { // the two merges' own buffers do not shrink with so small a grant
		t.Errorf("it held %d bytes", peak.Load())
	}
	if n := r.server.Connections.Load(); n > 5 {
		t.Errorf("%d requests took %d connections", r.server.Requests.Load(), n)
	}
	r.expect(slices.Repeat(records, sources))
}

func TestInputFetchesInBatches(t *testing.T) {
	r := newInputRig(t, 41, rigGrant, nil)
	release := make(chan struct{})
	r.server.Intercept(func(*shuffletest.Exchange) { <-release })
	records := shuffletest.Sorted("zipf", 0, 10)
	for i := range 41 {
		r.publish(r.output(i, records))
	}
	close(release)
	r.expect(slices.Repeat(records, 41))
	if r.server.Requests.Load() != 3 {
		t.Errorf("41 segments took %d requests", r.server.Requests.Load())
	}
}

func TestInputPicksItsPartitionFromAPlainEvent(t *testing.T) {
	r := newInputRig(t, 2, rigGrant, nil)
	records := shuffletest.Sorted("zipf", 0, 10)
	partitions := make([][]shuffletest.Record, 10)
	partitions[0], partitions[8] = records[:1], records
	payload := r.put(r.output(0, partitions...)).Payload
	r.handle(ipo.DataMovement{SourceIndex: 8, Payload: payload}, ipo.DataMovement{SourceIndex: 9, TargetIndex: 1, Payload: payload})
	r.expect(records)
	r.expectCounts(map[string]int64{"NUM_SHUFFLED_INPUTS": 1, "NUM_SKIPPED_INPUTS": 1, "SPILLED_RECORDS": 10})
}

func TestInputTakesEachPhysicalInputOnce(t *testing.T) {
	bothInputs(t, testInputTakesEachPhysicalInputOnce)
}

func testInputTakesEachPhysicalInputOnce(t *testing.T, with settingsFunc) {
	r := newInputRig(t, 3, rigGrant, with(nil))
	records := shuffletest.Sorted("zipf", 0, 10)
	attempt := func(input, version int) *producerOutput {
		o := r.output(input, records)
		o.version = version
		return o
	}
	// What was fetched in full is kept, and later copies are dropped.
	r.publish(attempt(0, 0))
	r.until("the fetch", func() bool { return r.Count("NUM_SHUFFLED_INPUTS") == 1 })
	r.handle(ipo.InputFailed{})
	r.publish(attempt(0, 1))
	// An obsolete attempt is not fetched.
	r.handle(ipo.InputFailed{TargetIndex: 1})
	r.publish(r.output(1, records[:1]))
	r.publish(attempt(1, 1))
	r.publish(attempt(1, 1))
	r.publish(attempt(2, 0))
	r.expect(records, records, records)
}

func TestInputOfSpills(t *testing.T) { bothInputs(t, testInputOfSpills) }

func testInputOfSpills(t *testing.T, with settingsFunc) {
	records := shuffletest.Sorted("zipf", 0, 10)
	spill := func(r *inputRig, version int, id int32, last bool, records []shuffletest.Record) {
		o := r.output(0, records)
		o.version, o.spill, o.lastSpill = version, &id, last
		r.publish(o)
	}
	fetched := func(r *inputRig) { r.until("a fetch", func() bool { return r.Count("NUM_SHUFFLED_INPUTS") > 0 }) }
	t.Run("in any order", func(t *testing.T) {
		r := newInputRig(t, 1, rigGrant, with(nil))
		r.handle(ipo.InputFailed{})
		spill(r, 0, 0, false, records[:1])
		spill(r, 1, 2, true, records)
		spill(r, 1, 2, true, records)
		spill(r, 1, 1, false, nil)
		fetched(r)
		spill(r, 1, 0, false, records)
		r.expect(records, records)
	})
	for name, then := range map[string]func(*inputRig){
		"obsolete":        func(r *inputRig) { r.handle(ipo.InputFailed{}) },
		"another attempt": func(r *inputRig) { spill(r, 1, 1, true, records) },
	} {
		t.Run(name, func(t *testing.T) {
			r := newInputRig(t, 1, rigGrant, with(nil))
			spill(r, 0, 0, false, records)
			fetched(r)
			then(r)
			if _, err := r.read(); !errors.Is(err, ipo.ErrKilled) {
				t.Errorf("got %v", err)
			}
		})
	}
}

func TestInputRefusesSettings(t *testing.T) {
	for key, value := range map[string]string{
		"tez.runtime.shuffle.ssl.enable":                         "true",
		"tez.runtime.shuffle.fetch.testing.errors.enable":        "TRUE",
		"hadoop.security.secret-manager.key-generator.algorithm": "HmacSHA256",
	} {
		_, err := rigService(rigPort).OrderedInput(newInputPart(t, 1, map[string]string{key: value}).Context)
		if !errors.As(err, new(*ipo.Unsupported)) {
			t.Errorf("%s: %v", key, err)
		}
	}
}

func TestInputRefusesBadEvents(t *testing.T) { bothInputs(t, testInputRefusesBadEvents) }

func testInputRefusesBadEvents(t *testing.T, with settingsFunc) {
	r := newInputRig(t, 2, rigGrant, with(nil))
	at := func(component string) []byte {
		b, _ := proto.Marshal(&tezpb.DataMovementEventPayload{Host: &r.server.Host, Port: new(int32(r.server.Port)), PathComponent: &component})
		return b
	}
	for _, e := range []ipo.Event{
		ipo.DataMovement{},
		ipo.DataMovement{Payload: []byte{0xff}},
		ipo.DataMovement{Payload: at("attempt/../..")},
		ipo.DataMovement{Payload: at("attempt_1&reduce=2")},
		ipo.DataMovement{Payload: at("attempt_1"), SourceIndex: -1},
		ipo.CompositeDataMovement{Payload: at("attempt_1"), TargetIndex: 1, Count: 2},
		ipo.InputFailed{TargetIndex: 2},
	} {
		if r.in.Handle(e) == nil {
			t.Errorf("it takes %+v", e)
		}
	}
}

// BenchmarkInput counts the fake service's work too.
func BenchmarkInput(b *testing.B) {
	run := func(name, shape string, sources, each int, local bool, settings map[string]string) {
		b.Run(name, func(b *testing.B) {
			files := newInputRig(b, 0, 0, settings)
			events := make([]ipo.Event, sources)
			for i := range events {
				o := files.output(i, shuffletest.Sorted(shape, i, each))
				o.local = local
				events[i] = files.put(o)
			}
			shuffletest.Measure(b, sources*each, func() {
				part := newInputPart(b, sources, settings)
				part.LocalDirs = files.LocalDirs
				r := startInputRig(b, rigService(rigPort), part, rigGrant)
				r.handle(events...)
				records, err := r.in.Open(r.Ctx)
				if err != nil || shuffletest.Skim(records.(ipo.GroupReader)) != sources*each {
					b.Fatalf("records are missing: %v", err)
				}
				b.SetBytes(r.Count("SHUFFLE_BYTES"))
			})
		})
	}
	for _, shape := range shuffletest.Shapes {
		run("local/"+shape, shape, 16, 25_000, true, nil)
		run("remote/"+shape, shape, 16, 25_000, false, nil)
		run("snappy/"+shape, shape, 16, 25_000, false, map[string]string{
			"tez.runtime.compress": "true", "tez.runtime.compress.codec": "org.apache.hadoop.io.compress.SnappyCodec",
		})
	}
	run("remote/100000-sources", "unique", 100_000, 1, false, nil)
}
