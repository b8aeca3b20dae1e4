package shuffle

import (
	"bufio"
	"bytes"
	"encoding/binary"
	"fmt"
	"iter"
	"math"
	"os"
	"path/filepath"
	"runtime"
	"testing"
	"time"

	"github.com/tezling/tezling/child/ipo"
	"github.com/tezling/tezling/internal/base/conf"
	"github.com/tezling/tezling/internal/base/writable"
	"github.com/tezling/tezling/internal/testkit/ipotest"
	"github.com/tezling/tezling/internal/testkit/minicluster"
	"github.com/tezling/tezling/internal/testkit/shuffletest"
)

// A producer's share is a block of HDFS, which is more than its sort buffer holds.
const benchBlock, benchSortMemory = 128 << 20, 100 << 20

// benchEdge is an ordered edge from one producer to a consumer on the same node,
// which reads all partitions.
type benchEdge struct {
	settings            map[string]string
	partitions, threads int
	sortMemory          int64
	keys                shuffletest.Texts
	value               []byte // nil gives each record its number
}

func numberedEdge(keys iter.Seq[[]byte]) benchEdge {
	return benchEdge{
		settings:   outputSettings(writable.Text, writable.Int),
		partitions: 2, threads: 1, sortMemory: benchSortMemory, keys: shuffletest.Pack(keys),
	}
}

func mustBench(b *testing.B, err error) {
	b.Helper()
	if err != nil {
		b.Fatal(err)
	}
}

// produce returns the producer, and the event that announces its file.
func (e benchEdge) produce(b *testing.B) (*ipotest.Part, ipo.Event) {
	part := ipotest.New(b, e.settings)
	part.Physical, part.Threads = e.partitions, e.threads
	addTwins(part.Catalog)
	out, err := rigService(rigPort).OrderedOutput(part.Context)
	mustBench(b, err)
	b.Cleanup(out.Abort)
	mustBench(b, out.Start(part.Ctx, e.sortMemory))
	w, err := out.Open(part.Ctx, ipo.Schema{Key: writable.Text.Class, Value: e.settings["tez.runtime.value.class"]})
	mustBench(b, err)
	value := e.value
	if value == nil {
		value = make([]byte, 4)
	}
	for i, key := range e.keys.All {
		if e.value == nil {
			binary.BigEndian.PutUint32(value, uint32(i))
		}
		_ = w.Write(key, value) // the error sticks
	}
	events, err := out.Close(part.Ctx)
	mustBench(b, err)
	return part, events[len(events)-1]
}

// measure times records from Write through spills and merges to the consumer.
func (e benchEdge) measure(b *testing.B) {
	shuffletest.Measure(b, e.keys.Count, func() {
		producer, event := e.produce(b)
		consumer := newInputPart(b, e.partitions, e.settings)
		consumer.Threads, consumer.LocalDirs = e.threads, producer.LocalDirs
		in := startInputRig(b, rigService(rigPort), consumer, rigGrant)
		in.handle(event)
		records, err := in.in.Open(in.Ctx)
		mustBench(b, err)
		n := shuffletest.Skim(records.(ipo.GroupReader))
		mustBench(b, records.Err())
		if n != e.keys.Count && e.settings[combinerKey] == "" {
			b.Fatalf("%d of %d records arrived", n, e.keys.Count)
		}
	})
}

func zipfKeys(size int64, split bufio.SplitFunc) iter.Seq[[]byte] {
	return func(yield func([]byte) bool) {
		text := bufio.NewScanner(minicluster.ZipfText(1, size))
		for text.Split(split); text.Scan(); {
			if !yield(text.Bytes()) {
				return
			}
		}
	}
}

// BenchmarkEdge has the records of the stock jobs.
func BenchmarkEdge(b *testing.B) {
	lines := zipfKeys(benchBlock, bufio.ScanLines)
	for _, c := range []struct {
		name     string
		keys     iter.Seq[[]byte]
		value    []byte
		settings []string
	}{
		{"tera", shuffletest.TeraKeys(benchBlock / 100), writable.AppendText(nil, make([]byte, 90)), nil},
		{"lines", lines, []byte{0}, nil},
		{"fields", lines, []byte{0}, []string{
			sortComparatorKey, fieldComparatorClass, fieldOptionsKey, "-k2,2r -k1,1", "mapreduce.map.output.key.field.separator", " ",
		}},
		{"combined-words", zipfKeys(benchBlock/4, bufio.ScanWords), []byte{0}, []string{combinerKey, "sum"}},
	} {
		b.Run(c.name, func(b *testing.B) {
			e := numberedEdge(c.keys)
			e.settings, e.value = outputSettings(writable.Text, writable.Text, c.settings...), c.value
			e.measure(b)
		})
	}
}

// benchScaling varies one thing about an edge that spills a few times, for each shape of key.
func benchScaling(b *testing.B, steps []int, edge func(b *testing.B, shape string, step int) benchEdge) {
	for _, shape := range shuffletest.Shapes {
		for _, step := range steps {
			b.Run(fmt.Sprint(shape, "/", step), func(b *testing.B) {
				e := edge(b, shape, step)
				e.sortMemory = 16 << 20
				e.measure(b)
			})
		}
	}
}

const scalingRecords = 1_000_000

func BenchmarkScaleRecords(b *testing.B) {
	benchScaling(b, []int{scalingRecords, 10 * scalingRecords}, func(_ *testing.B, shape string, records int) benchEdge {
		return numberedEdge(shuffletest.Keys(shape, 0, records))
	})
}

func BenchmarkScalePartitions(b *testing.B) {
	benchScaling(b, []int{2, 200, 20_000}, func(_ *testing.B, shape string, partitions int) benchEdge {
		e := numberedEdge(shuffletest.Keys(shape, 0, 2*scalingRecords))
		e.partitions = partitions
		return e
	})
}

// BenchmarkScaleThreads shows a second core in ns/op, on a machine where one is idle.
func BenchmarkScaleThreads(b *testing.B) {
	benchScaling(b, []int{1, 2}, func(b *testing.B, shape string, threads int) benchEdge {
		before := runtime.GOMAXPROCS(threads)
		b.Cleanup(func() { runtime.GOMAXPROCS(before) })
		e := numberedEdge(shuffletest.Keys(shape, 0, 2*scalingRecords))
		e.threads = threads
		return e
	})
}

// BenchmarkAgainstJava gives the same records to both runtimes' ordered output,
// and reports the CPU time from its start to its merged file.
func BenchmarkAgainstJava(b *testing.B) {
	const size = 150 << 20
	minicluster.OptimizeJava(b)
	for _, shape := range shuffletest.Shapes {
		b.Run(shape, func(b *testing.B) {
			e := numberedEdge(func(yield func([]byte) bool) {
				left := size
				for key := range shuffletest.Keys(shape, 0, math.MaxInt) {
					left -= 1 + len(key) + 4
					if left < 0 || !yield(key) {
						return
					}
				}
			})
			e.partitions = 8
			e.settings["tez.runtime.io.sort.mb"] = fmt.Sprint(e.sortMemory >> 20)
			keys := filepath.Join(b.TempDir(), "keys")
			mustBench(b, os.WriteFile(keys, e.keys.Bytes, 0o600))
			var java, native time.Duration
			for b.Loop() {
				var cpu time.Duration
				var records int
				_, err := fmt.Fscan(bytes.NewReader(minicluster.Java(b, conf.EncodePayload(e.settings),
					"tezling.output.Throughput", keys, fmt.Sprint(e.partitions), b.TempDir())), &cpu, &records)
				if err != nil || records != e.keys.Count {
					b.Fatalf("Java wrote %d of %d records: %v", records, e.keys.Count, err)
				}
				java += cpu
				native += shuffletest.CPU(func() { e.produce(b) })
			}
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(java.Seconds()/float64(b.N), "java-cpu-s")
			b.ReportMetric(native.Seconds()/float64(b.N), "go-cpu-s")
			b.ReportMetric(float64(java)/float64(native), "java/go")
		})
	}
}
