package shuffle

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"testing"

	"github.com/tezling/tezling/child/ipo"
	"github.com/tezling/tezling/internal/base/codec"
	"github.com/tezling/tezling/internal/base/memory"
	"github.com/tezling/tezling/internal/base/writable"
	"github.com/tezling/tezling/internal/shuffle/ifile"
	"github.com/tezling/tezling/internal/testkit/shuffletest"
)

// serveFrom gives a server every path component that an output has written.
func (r *outputRig) serveFrom(server *shuffletest.Server) {
	read := func(name string) []byte {
		for _, dir := range r.LocalDirs {
			if b, err := os.ReadFile(filepath.Join(dir, name)); err == nil {
				return b
			}
		}
		r.t.Fatalf("%s is missing", name)
		return nil
	}
	for _, component := range r.base.spills.served {
		index, err := ifile.ParseIndex(read(r.base.edge.indexFile(component)))
		r.must(err)
		server.Put(component, read(r.base.edge.dataFile(component)), index)
	}
}

func randomEdge(rng *rand.Rand) (settings map[string]string, key, value writable.Type) {
	key = anyOf(rng, writable.Text, writable.Bytes, writable.Bytes, writable.Int, writable.Long, writable.VarLong, writable.Null)
	value = anyOf(rng, writable.Text, writable.Bytes, writable.Int, writable.Null)
	flip := func() string { return anyOf(rng, "true", "false") }
	settings = outputSettings(key, value,
		classSetting, anyOf(rng, "", partitionedClass, partitionedClass, unpartitionedClass),
		"tez.runtime.io.sort.factor", anyOf(rng, "2", "100"),
		"tez.runtime.compress", flip(),
		"tez.runtime.compress.codec", anyOf(rng, codec.All...).Class,
		"tez.runtime.enable.final-merge.in.output", flip(),
		"tez.runtime.pipelined-shuffle.enabled", flip(),
		"tez.runtime.optimize.local.fetch", flip(),
		"tez.runtime.transfer.data-via-events.enabled", flip(),
		"tez.runtime.empty.partitions.info-via-events.enabled", flip(),
		"tez.am.shuffle.auxiliary-service.id", anyOf(rng, "mapreduce_shuffle", "tez_shuffle"))
	if rng.IntN(2) == 0 {
		settings["io.serializations"] = bareSerializations
		if key.Class == writable.Bytes.Class {
			settings["tez.runtime.key.comparator.class"] = bytesComparatorClass
		}
	}
	settings[combinerKey] = anyOf(rng, "none", "copy")
	return settings, key, value
}

// The consumer takes a range of each producer's partitions, as under auto-parallelism.
func TestEdgeCarriesTheSameRecordsUnderAnySettings(t *testing.T) {
	for seed := range uint64(150) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			rng := rand.New(rand.NewPCG(seed, 2))
			settings, key, value := randomEdge(rng)
			producers, partitions := anyOf(rng, 1, 3), anyOf(rng, 1, 2, 7, 40)
			if settings[classSetting] == unpartitionedClass {
				partitions = 1
			}
			first := rng.IntN(partitions)
			count := 1 + rng.IntN(partitions-first)

			server := shuffletest.NewServer(t, []byte(rigSecret), settings["tez.am.shuffle.auxiliary-service.id"] == "tez_shuffle")
			service, part := rigService(server.Port), newInputPart(t, producers*count, settings)
			part.Host = server.Host
			in := startInputRig(t, service, part, anyOf[int64](rng, 0, 100_000, rigGrant))
			var want []outputRecord
			for producer := range producers {
				out := newOutputRig(t, settings, partitions)
				out.Host, out.LocalDirs = part.Host, part.LocalDirs
				out.must(out.construct(service))
				out.start(anyOf[int64](rng, 0, 30_000, 4<<20))
				records := randomRecords(rng, anyOf(rng, 0, 3, 300, 1500), key, value, anyOf[uint64](rng, 3, 1e9), 1e9, anyOf(rng, 0, 30_000))
				events, err := out.finish(records)
				out.must(err)
				out.serveFrom(server)
				if n := out.Count("OUTPUT_RECORDS") + out.Count("OUTPUT_LARGE_RECORDS"); n != int64(len(records)) {
					t.Errorf("%d of %d records were counted", n, len(records))
				}
				for _, i := range rng.Perm(len(events)) {
					if e, ok := events[i].(ipo.CompositeDataMovement); ok {
						in.handle(ipo.CompositeDataMovement{SourceIndex: first, TargetIndex: producer * count, Count: count, Payload: e.Payload})
					}
				}
				want = append(want, slices.DeleteFunc(records, func(r outputRecord) bool {
					p := int(key.Hash(r.Key)&(1<<31-1)) % partitions
					return p < first || p >= first+count
				})...)
			}
			in.expect(want)
			if _, n := in.Progress.Size(); n != int64(len(want)) || len(in.Sent()) > 0 || in.Progress.Fraction() != 1 {
				t.Errorf("%d of %d records were counted, %v is done, and the complaints are %v", n, len(want), in.Progress.Fraction(), in.Sent())
			}
		})
	}
}

func TestComparatorOfOtherKeysIsHandedOver(t *testing.T) {
	const comparator = "tez.runtime.key.comparator.class"
	for _, pairs := range [][]string{
		{comparator, writable.Text.Class + "$Comparator"},
		{comparator, bytesComparatorClass},
		{"io.serializations", bareSerializations},
	} {
		_, err := constructOutput(t, outputSettings(writable.Bytes, writable.Int, pairs...), 2)
		if unsupported, ok := errors.AsType[*ipo.Unsupported](err); !ok || unsupported.Code != "COMPARATOR" {
			t.Errorf("%v: got %v", pairs, err)
		}
	}
}

func TestInputOfAHundredThousandSources(t *testing.T) {
	bothInputs(t, func(t *testing.T, with settingsFunc) {
		sources := 100_000
		if testing.Short() {
			sources /= 20
		}
		const grant = 8 << 20
		r := newInputRig(t, sources, grant, with(map[string]string{"tez.runtime.shuffle.fetch.max.task.output.at.once": "75"}))
		o := r.output(0, shuffletest.Sorted("unique", 0, 2))
		events := make([]ipo.Event, sources)
		for o.input = range sources {
			events[o.input] = r.put(o)
		}
		heap := func() int64 {
			var stats runtime.MemStats
			runtime.GC()
			runtime.ReadMemStats(&stats)
			return int64(stats.HeapAlloc)
		}
		before, peaks := heap(), make(chan int64, 1)
		peaks <- 0
		r.server.Intercept(func(*shuffletest.Exchange) { peaks <- max(<-peaks, memory.Of(r.Account).Held()) })
		r.handle(events...)
		grown := heap() - before
		runtime.KeepAlive(events)
		got, err := r.read()
		if peak := <-peaks; err != nil || len(got) != 2*sources || peak > grant+2<<20 || grown > 48<<20 {
			t.Errorf("%d records, %d bytes of buffers, %d of heap, and the error %v", len(got), peak, grown, err)
		}
		t.Logf("the heap grew by %d bytes", grown)
	})
}

func TestTezShuffleServesARangeInOneRequest(t *testing.T) {
	bothInputs(t, func(t *testing.T, with settingsFunc) {
		settings := with(patient)
		settings["tez.am.shuffle.auxiliary-service.id"] = "tez_shuffle"
		records := shuffletest.Sorted("zipf", 0, 50)
		const partitions = 30 // more than the disk error's text has bytes

		r := newInputRig(t, partitions+1, rigGrant, settings)
		r.publish(r.output(0, append(slices.Repeat([][]outputRecord{records}, partitions), nil)...))
		r.expect(slices.Repeat(records, partitions))
		if r.server.Requests.Load() != 1 {
			t.Errorf("it took %d requests", r.server.Requests.Load())
		}

		// A corrupt partition is blamed alone, and those around it are kept.
		r = newInputRig(t, 3, rigGrant, settings)
		o := r.output(0, records, records, records)
		o.data[o.index[1].Offset+9]++
		r.publish(o)
		r.until("the sound partitions", func() bool { return r.Count("NUM_SHUFFLED_INPUTS") == 2 })
		r.blamed(&producerOutput{input: 1})
		again := r.output(0, records, records, records)
		again.version = 1
		r.handle(ipo.InputFailed{TargetIndex: 1}, r.put(again))
		r.expect(records, records, records)

		r = newInputRig(t, 1, rigGrant, settings)
		r.server.Intercept(func(x *shuffletest.Exchange) {
			x.Body = [][]byte{shuffletest.AppendHeader(nil, "DISK_ERROR_EXCEPTION: gone", ifile.Extent{Raw: -1, Part: -1}, -1)}
		})
		o = r.output(0, records)
		r.publish(o)
		if !r.blamed(o).SourceDisk {
			t.Error("the disk error was not passed on")
		}
	})
}
