package shuffle

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"

	"google.golang.org/protobuf/proto"

	"github.com/tezling/tezling/child/ipo"
	"github.com/tezling/tezling/internal/base/codec"
	"github.com/tezling/tezling/internal/base/memory"
	"github.com/tezling/tezling/internal/base/writable"
	"github.com/tezling/tezling/internal/shuffle/disk"
	"github.com/tezling/tezling/internal/shuffle/ifile"
	"github.com/tezling/tezling/internal/testkit/ipotest"
	"github.com/tezling/tezling/internal/testkit/shuffletest"
	"github.com/tezling/tezling/internal/wire/pb/tezpb"
)

const (
	hashPartitionerClass = "org.apache.tez.runtime.library.partitioner.HashPartitioner"
	mrPartitionerClass   = "org.apache.tez.mapreduce.partition.MRPartitioner"
	decreasingLongClass  = "org.apache.hadoop.io.LongWritable$DecreasingComparator"
	roundRobinClass      = "org.apache.tez.runtime.library.partitioner.RoundRobinPartitioner"
	bareBytesClass       = "org.apache.tez.runtime.library.common.serializer.TezBytesWritableSerialization"
	bytesComparatorClass = "org.apache.tez.runtime.library.common.comparator.TezBytesComparator"
	bareSerializations   = bareBytesClass + ",org.apache.hadoop.io.serializer.WritableSerialization"
)

type outputRecord = shuffletest.Record

// outputRig is an output under test.
type outputRig struct {
	*ipotest.Part
	t      *testing.T
	output ipo.Output
	base   *output
	grant  int64
}

func outputSettings(key, value writable.Type, pairs ...string) map[string]string {
	settings := map[string]string{
		"tez.runtime.key.class":         key.Class,
		"tez.runtime.value.class":       value.Class,
		"tez.runtime.partitioner.class": hashPartitionerClass,
	}
	for pair := range slices.Chunk(pairs, 2) {
		settings[pair[0]] = pair[1]
	}
	return settings
}

func constructOutput(t *testing.T, settings map[string]string, partitions int) (*outputRig, error) {
	part := ipotest.New(t, settings)
	part.Physical = partitions
	addTwins(part.Catalog)
	rig := &outputRig{Part: part, t: t}
	return rig, rig.construct(rigService(rigPort))
}

func (r *outputRig) construct(s Service) (err error) {
	class, _ := r.Config.Lookup(classSetting)
	r.output, err = map[string]ipo.NewOutput{
		"": s.OrderedOutput, partitionedClass: s.UnorderedPartitionedOutput, unpartitionedClass: s.UnorderedOutput,
	}[class](r.Context)
	switch o := r.output.(type) {
	case *orderedOutput:
		r.base = &o.output
	case *unorderedOutput:
		r.base = &o.output
	}
	return err
}

func newOutputRig(t *testing.T, settings map[string]string, partitions int) *outputRig {
	rig, err := constructOutput(t, settings, partitions)
	rig.must(err)
	_, err = rig.output.Init(rig.Ctx)
	rig.must(err)
	return rig
}

func (r *outputRig) must(err error) {
	r.t.Helper()
	if err != nil {
		r.t.Fatal(err)
	}
}

func (r *outputRig) start(grant int64) {
	r.grant = grant
	r.must(r.output.Start(r.Ctx, grant))
}

// finish writes the records, closes the output and returns all its events.
func (r *outputRig) finish(records []outputRecord) ([]ipo.Event, error) {
	w, err := r.output.Open(r.Ctx, r.base.edge.schema())
	r.must(err)
	for _, record := range records {
		if err := w.Write(record.Key, record.Value); err != nil {
			return nil, err
		}
	}
	events, err := r.output.Close(r.Ctx)
	return append(r.Sent(), events...), err
}

func (r *outputRig) files() (names []string) {
	for _, dir := range r.LocalDirs {
		r.must(fs.WalkDir(os.DirFS(dir), ".", func(name string, d fs.DirEntry, err error) error {
			if err == nil && !d.IsDir() {
				names = append(names, name)
			}
			return err
		}))
	}
	return names
}

// readServed returns a path component's records by partition.
func (r *outputRig) readServed(component string) [][]outputRecord {
	e, dirs := r.base.edge, disk.New(r.LocalDirs, new(ipo.Counters))
	indexFile, err := dirs.Open(e.indexFile(component))
	r.must(err)
	r.must(indexFile.Close())
	indexBytes, err := os.ReadFile(indexFile.Path())
	r.must(err)
	index, err := ifile.ParseIndex(indexBytes)
	r.must(err)
	file, err := dirs.Open(e.dataFile(component))
	r.must(err)
	defer func() { r.must(file.Close()) }()
	reader := ifile.NewReader(memory.Of(r.Account), e.codec)
	defer reader.Free()
	partitions := make([][]outputRecord, len(index))
	var end int64
	for p, extent := range index {
		if extent.Offset != end {
			r.t.Fatalf("partition %d starts at %d, not at %d", p, extent.Offset, end)
		}
		end += extent.Part
		reader.Reset(component, file, extent)
		partitions[p] = shuffletest.ReadAll(reader)
		r.must(reader.Err())
	}
	return partitions
}

// randomWritable returns the n-th value of a type; large gives some a long tail.
func randomWritable(typ writable.Type, n uint64, large int) []byte {
	rng := rand.New(rand.NewPCG(n, 0))
	fill := func(size int) []byte {
		b := make([]byte, size)
		for i := range b {
			b[i] = []byte{0, 'a', 0x7F, 0xFF}[rng.IntN(4)]
		}
		return b
	}
	switch typ.Class {
	case writable.Text.Class, writable.Bytes.Class:
		content := append(bytes.Repeat([]byte("prefix"), rng.IntN(3)*rng.IntN(3)), fill(rng.IntN(12))...)
		if rng.IntN(100) == 0 {
			content = append(content, fill(rng.IntN(large+1))...)
		}
		if size := len(content); typ.Class == writable.Bytes.Class {
			return append([]byte{0, byte(size >> 16), byte(size >> 8), byte(size)}, content...)
		}
		return append(writable.AppendVInt(nil, int64(len(content))), content...)
	case writable.VarLong.Class:
		return writable.AppendVInt(nil, int64(rng.Uint64())>>rng.IntN(64))
	case writable.Int.Class:
		return fill(4)
	case writable.Null.Class:
		return nil
	}
	return fill(8)
}

func randomRecords(rng *rand.Rand, n int, key, value writable.Type, keys, values uint64, large int) []outputRecord {
	records := make([]outputRecord, n)
	for i := range records {
		records[i] = outputRecord{Key: randomWritable(key, rng.Uint64N(keys), large), Value: randomWritable(value, rng.Uint64N(values), large)}
	}
	return records
}

func anyOf[T any](rng *rand.Rand, choices ...T) T { return choices[rng.IntN(len(choices))] }

func TestOrderedOutputEqualsAPlainSort(t *testing.T) {
	for seed := range uint64(120) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			rng := rand.New(rand.NewPCG(seed, 1))
			key := anyOf(rng, writable.Text, writable.Text, writable.Bytes, writable.Int, writable.Long, writable.VarLong, writable.Double, writable.Null)
			value := anyOf(rng, writable.Text, writable.Int, writable.Null)
			settings := outputSettings(key, value,
				"tez.runtime.io.sort.factor", anyOf(rng, "2", "3", "100"),
				"tez.runtime.compress", anyOf(rng, "false", "false", "true"),
				"tez.runtime.compress.codec", anyOf(rng, codec.All...).Class,
				"tez.runtime.enable.final-merge.in.output", anyOf(rng, "true", "true", "true", "false"),
				"tez.runtime.pipelined-shuffle.enabled", anyOf(rng, "false", "false", "false", "true"),
				"tez.runtime.empty.partitions.info-via-events.enabled", anyOf(rng, "true", "true", "false"),
				"tez.am.shuffle.auxiliary-service.id", anyOf(rng, "mapreduce_shuffle", "tez_shuffle"))
			if key.Class == writable.Long.Class && rng.IntN(2) == 0 {
				settings["tez.runtime.key.comparator.class"] = decreasingLongClass
			}
			partitions := anyOf(rng, 1, 2, 7, 40)
			if settings["tez.runtime.compress"] == "false" && rng.IntN(6) == 0 {
				partitions = 3000
			}
			records := randomRecords(rng, anyOf(rng, 0, 1, 300, 3000, 3000), key, value,
				anyOf[uint64](rng, 3, 200, 1e9), anyOf[uint64](rng, 1, 2, 1e9), anyOf(rng, 0, 300, 30_000))

			rig := newOutputRig(t, settings, partitions)
			rig.Threads = 1 + rng.IntN(2)
			rig.start(anyOf[int64](rng, 0, 30_000, 100_000, 4<<20))
			events, err := rig.finish(records)
			rig.must(err)
			rig.checkAgainst(records, events)
		})
	}
}

func (r *outputRig) checkAgainst(records []outputRecord, events []ipo.Event) {
	t, e := r.t, r.base.edge
	if _, ok := events[len(events)-2].(ipo.VertexManager); !ok {
		t.Fatalf("the sizes do not come just before the last event: %v", events)
	}
	events = slices.Delete(events, len(events)-2, len(events)-1)
	if files := r.files(); len(files) != 2*len(events) || r.base.finalMerge && len(events) != 1 {
		t.Errorf("%d events, and the files %q", len(events), files)
	}
	// As in Java, a record that is spilled by itself counts with its two lengths.
	missing, size, lengths := map[[2]string]int{}, 0, 0
	for _, record := range records {
		missing[[2]string{string(record.Key), string(record.Value)}]++
		size += len(record.Key) + len(record.Value)
		if int64(len(record.Key)+len(record.Value)) > max(r.grant, 8<<10)/4 {
			lengths += writable.SizeVInt(int64(len(record.Key))) + writable.SizeVInt(int64(len(record.Value)))
		}
	}
	for i, event := range events {
		var payload tezpb.DataMovementEventPayload
		r.must(proto.Unmarshal(event.(ipo.CompositeDataMovement).Payload, &payload))
		if (payload.SpillId == nil) != r.base.finalMerge ||
			payload.SpillId != nil && (int(payload.GetSpillId()) != i || payload.GetLastEvent() != (i == len(events)-1)) {
			t.Errorf("event %d of %d is %v", i, len(events), &payload)
		}
		if payload.PathComponent == nil {
			continue
		}
		for p, got := range r.readServed(payload.GetPathComponent()) {
			if !slices.IsSortedFunc(got, func(a, b outputRecord) int { return e.order.Compare(a.Key, b.Key) }) {
				t.Fatalf("partition %d is not sorted", p)
			}
			for _, record := range got {
				if want := int(e.key.Hash(record.Key)&math.MaxInt32) % r.Physical; want != p {
					t.Fatalf("%q is in partition %d, not %d", record.Key, p, want)
				}
				missing[[2]string{string(record.Key), string(record.Value)}]--
			}
		}
	}
	maps.DeleteFunc(missing, func(_ [2]string, n int) bool { return n == 0 })
	if len(missing) > 0 {
		t.Errorf("%d records are missing or extra", len(missing))
	}
	if n, b := r.Count("OUTPUT_RECORDS"), r.Count("OUTPUT_BYTES"); n != int64(len(records)) || b < int64(size) || b > int64(size+lengths) {
		t.Errorf("counted %d records and %d bytes, want %d and %d", n, b, len(records), size)
	}
}

func manyRecords() []outputRecord {
	return randomRecords(rand.New(rand.NewPCG(1, 1)), 20_000, writable.Text, writable.Int, 1e9, 1e9, 0)
}

func TestOrderedOutputCountsSpills(t *testing.T) {
	rig, records := newOutputRig(t, outputSettings(writable.Text, writable.Int), 3), manyRecords()
	rig.start(128 << 10)
	_, err := rig.finish(records)
	rig.must(err)
	fileBytes := func(name string) int64 { return rig.Counters.Get(ipo.FileSystemCounters, name).Value() }
	const indexSize = 3*24 + 8
	read := rig.Count("ADDITIONAL_SPILLS_BYTES_READ")
	if rig.Count("SPILLED_RECORDS") != 2*int64(len(records)) || rig.Count("SHUFFLE_CHUNK_COUNT") != 1 ||
		rig.Count("ADDITIONAL_SPILL_COUNT") < 2 || rig.Count("ADDITIONAL_SPILLS_BYTES_WRITTEN") >= read ||
		fileBytes("FILE_BYTES_READ") != read ||
		fileBytes("FILE_BYTES_WRITTEN") != read+rig.Count("OUTPUT_BYTES_PHYSICAL")+indexSize {
		for c := range rig.Counters.All() {
			t.Errorf("%s = %d", c.Name(), c.Value())
		}
	}
}

func TestOrderedOutputLeavesNothingAfterAFailure(t *testing.T) {
	failAt := func(op disk.Op, name string) func(*outputRig) error {
		return func(rig *outputRig) error {
			rig.base.spills.dirs.Fault = func(o disk.Op, path string) error {
				if o == op && filepath.Base(path) == name {
					return syscall.ENOSPC
				}
				return nil
			}
			_, err := rig.finish(manyRecords())
			if !errors.Is(err, syscall.ENOSPC) || !strings.Contains(err.Error(), name) {
				return fmt.Errorf("got %w, want the cause and the file", err)
			}
			return nil
		}
	}
	for name, run := range map[string]func(*outputRig) error{
		"first spill":      failAt(disk.OpCreate, "spill_1.out"),
		"background spill": failAt(disk.OpWrite, "spill_3.out"),
		"merge input":      failAt(disk.OpRead, "spill_2.out"),
		"merge output":     failAt(disk.OpWrite, "file.out"),
		"index":            failAt(disk.OpWrite, "file.out.index"),
		"after Close":      func(rig *outputRig) error { _, err := rig.finish(manyRecords()); return err },
		"cancelled": func(rig *outputRig) error {
			rig.base.spills.dirs.Fault = func(disk.Op, string) error { rig.Fail(context.Canceled); return nil }
			if _, err := rig.finish(manyRecords()); !errors.Is(err, context.Canceled) {
				return fmt.Errorf("got %w, want cancellation", err)
			}
			return nil
		},
	} {
		t.Run(name, func(t *testing.T) {
			rig := newOutputRig(t, outputSettings(writable.Text, writable.Int), 3)
			rig.start(128 << 10)
			if err := run(rig); err != nil {
				t.Error(err)
			}
			rig.output.Abort()
			if files := rig.files(); len(files) > 0 {
				t.Errorf("left %q", files)
			}
		})
	}
}

func TestOrderedOutputHandsOverWhatItLacks(t *testing.T) {
	const other = "com.example.Other"
	for code, pairs := range map[string][]string{
		"RECORD_TYPE":    {"tez.runtime.value.class", other},
		"COMPARATOR":     {"tez.runtime.key.comparator.class", other},
		"PARTITIONER":    {"tez.runtime.partitioner.class", other},
		"PARTITIONER/MR": {"tez.runtime.partitioner.class", mrPartitionerClass, "mapred.partitioner.class", other},
		"COMBINER":       {"tez.runtime.combiner.class", other},
		"CODEC":          {"tez.runtime.compress", " True", "tez.runtime.compress.codec", other},
		"SERIALIZATION":  {"io.serializations", other + ", org.apache.hadoop.io.serializer.WritableSerialization"},
		"SETTING":        {"tez.runtime.task.local.output.manager", other},
	} {
		rig, err := constructOutput(t, outputSettings(writable.Text, writable.Int, pairs...), 2)
		unsupported, ok := errors.AsType[*ipo.Unsupported](err)
		if !ok || !strings.HasPrefix(code, unsupported.Code) || !strings.Contains(unsupported.Reason, other) {
			t.Errorf("%s: got %#v", code, err)
		}
		if counters := slices.Collect(rig.Counters.All()); len(counters)+len(rig.files()) > 0 {
			t.Errorf("%s: the constructor had a side effect", code)
		}
	}
}

func TestOrderedOutputNamesABadSetting(t *testing.T) {
	for _, setting := range []string{"tez.runtime.io.sort.mb", "tez.runtime.sorter.class", "tez.runtime.report.partition.stats"} {
		_, err := constructOutput(t, outputSettings(writable.Text, writable.Int, setting, "lots"), 2)
		if err == nil || !strings.Contains(err.Error(), setting) {
			t.Errorf("%s: got %v", setting, err)
		}
	}
}

func TestOrderedOutputRefusesOtherClasses(t *testing.T) {
	rig := newOutputRig(t, outputSettings(writable.Text, writable.Int), 1)
	rig.start(1 << 20)
	defer rig.output.Abort()
	other := ipo.Schema{Key: writable.Text.Class, Value: writable.Long.Class}
	err := rig.output.(ipo.Inspector).Inspect(rig.Ctx, ipo.Preview{Outputs: map[string]ipo.Schema{rig.Name: other}})
	if _, ok := errors.AsType[*ipo.Unsupported](err); !ok {
		t.Errorf("the inspection gives %v", err)
	}
	_, err = rig.output.Open(rig.Ctx, other)
	if err == nil || !strings.Contains(err.Error(), "LongWritable") {
		t.Errorf("got %v", err)
	}
}

func TestOnlyLaterSpillsAreCompressed(t *testing.T) {
	var read []int64
	for _, earlier := range []int64{0, maxPlainScratch - 150<<10, maxPlainScratch} {
		settings := outputSettings(writable.Text, writable.Int, "tez.runtime.compress", "true", "tez.runtime.compress.codec", codec.All[0].Class)
		rig, records := newOutputRig(t, settings, 3), manyRecords()
		rig.start(128 << 10)
		rig.base.spills.scratchBytes = earlier
		events, err := rig.finish(records)
		rig.must(err)
		rig.checkAgainst(records, events)
		read = append(read, rig.Count("ADDITIONAL_SPILLS_BYTES_READ"))
	}
	if read[0] <= read[1] || read[1] <= read[2] {
		t.Errorf("with all, some and no spills plain, they take %v bytes", read)
	}
}
