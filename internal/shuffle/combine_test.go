package shuffle

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/tezling/tezling/child/ipo"
	"github.com/tezling/tezling/internal/base/writable"
	"github.com/tezling/tezling/internal/testkit/shuffletest"
)

const combinerKey = "tez.runtime.combiner.class"

var errCombiner = errors.New("the combiner gave up")

// testCombiners are in every rig's catalog.
var testCombiners = map[string]Combine{
	"copy": func(_ context.Context, in ipo.GroupReader, out ipo.Writer) error {
		return eachGroup(in, func(key []byte) (err error) {
			for value, ok := in.NextValue(); ok && err == nil; value, ok = in.NextValue() {
				err = out.Write(key, value)
			}
			return err
		})
	},
	"sum": func(_ context.Context, in ipo.GroupReader, out ipo.Writer) error {
		var space [writable.MaxVIntLen]byte
		return eachGroup(in, func(key []byte) error {
			var sum int64
			for value, ok := in.NextValue(); ok; value, ok = in.NextValue() {
				n, _ := writable.VInt(value)
				sum += n
			}
			return out.Write(key, writable.AppendVInt(space[:0], sum))
		})
	},
	"keys": func(_ context.Context, in ipo.GroupReader, out ipo.Writer) error {
		return eachGroup(in, func(key []byte) error { return out.Write(key, []byte{0}) })
	},
	"drop": func(context.Context, ipo.GroupReader, ipo.Writer) error { return nil },
	"fail": func(context.Context, ipo.GroupReader, ipo.Writer) error { return errCombiner },
	"none": nil,
}

func eachGroup(in ipo.GroupReader, visit func(key []byte) error) (err error) {
	for key, ok := in.NextKey(); ok && err == nil; key, ok = in.NextKey() {
		err = visit(key)
	}
	return err
}

func sums(records []outputRecord) map[string]int64 {
	all := make(map[string]int64)
	for _, r := range records {
		n, _ := writable.VInt(r.Value)
		all[string(r.Key)] += n
	}
	return all
}

func combineOutput(t *testing.T, rng *rand.Rand, grant int64, records []outputRecord, pairs ...string) (*outputRig, []outputRecord) {
	rig := newOutputRig(t, outputSettings(writable.Text, writable.VarLong, pairs...), anyOf(rng, 1, 3, 40))
	rig.Threads = 1 + rng.IntN(2)
	rig.start(grant)
	_, err := rig.finish(records)
	rig.must(err)
	partitions := rig.readServed(rig.UniqueID)
	for p, got := range partitions {
		rig.must(shuffletest.CheckMerged(writable.Text.Order, got, got))
		if slices.ContainsFunc(got, func(r outputRecord) bool { return rig.base.rule.Of(r.Key, nil) != p }) {
			t.Fatalf("partition %d has another's key", p)
		}
	}
	return rig, slices.Concat(partitions...)
}

func TestOutputCombinesSpillsAndTheLastMerge(t *testing.T) {
	for seed := range uint64(40) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			rng := rand.New(rand.NewPCG(seed, 11))
			records := randomRecords(rng, anyOf(rng, 1, 3000, 20_000), writable.Text, writable.VarLong, anyOf[uint64](rng, 3, 500, 1e9), anyOf[uint64](rng, 1, 2, 1e9), 300)
			minSpills, want := anyOf(rng, 0, 3, 1_000_000), sums(records)
			rig, got := combineOutput(t, rng, anyOf[int64](rng, 30_000, 4<<20), records, combinerKey, "sum",
				"tez.runtime.combine.min.spills", fmt.Sprint(minSpills), "tez.runtime.io.sort.factor", anyOf(rng, "3", "100"))
			if !maps.Equal(sums(got), want) {
				t.Error("the sums differ")
			}
			spills, read, written := rig.base.spills.runs, rig.Counters.Get(combineCounters, "COMBINE_INPUT_RECORDS").Value(), rig.Counters.Get(combineCounters, "COMBINE_OUTPUT_RECORDS").Value()
			merged := spills > 1 && spills >= minSpills
			if (spills == 1 || merged) && len(got) != len(want) {
				t.Errorf("%d spills left %d records for %d keys", spills, len(got), len(want))
			}
			if n := int64(len(records)); rig.Count("OUTPUT_RECORDS") != n || read-written != n-int64(len(got)) || (read > n) != merged {
				t.Errorf("%d records became %d in %d spills, yet the combiner read %d and wrote %d", n, len(got), spills, read, written)
			}
		})
	}
}

func TestCombinersMayLeaveRecordsUnread(t *testing.T) {
	for seed := range uint64(12) {
		rng := rand.New(rand.NewPCG(seed, 12))
		records := randomRecords(rng, 4000, writable.Text, writable.VarLong, anyOf[uint64](rng, 50, 3000), anyOf[uint64](rng, 1, 1e9), 0)
		grant := anyOf[int64](rng, 0, 4<<20)
		rig, got := combineOutput(t, rng, grant, records, combinerKey, "keys", "tez.runtime.combine.min.spills", "2")
		if len(got) != len(sums(records)) || rig.Counters.Get(combineCounters, "COMBINE_INPUT_RECORDS").Value() != 0 {
			t.Errorf("seed %d: %d records for %d keys, of %d read", seed, len(got), len(sums(records)), rig.Counters.Get(combineCounters, "COMBINE_INPUT_RECORDS").Value())
		}
		if _, got := combineOutput(t, rng, grant, records, combinerKey, "drop"); len(got) > 0 {
			t.Errorf("seed %d: %d records were not dropped", seed, len(got))
		}
	}
}

func TestCombinersErrorFailsTheOutput(t *testing.T) {
	rig := newOutputRig(t, outputSettings(writable.Text, writable.Null, combinerKey, "fail"), 2)
	rig.start(1 << 20)
	if _, err := rig.finish([]outputRecord{{Key: shuffletest.Text("a")}}); !errors.Is(err, errCombiner) {
		t.Errorf("the output ended with %v", err)
	}
	rig.output.Abort()
	if len(rig.files()) > 0 {
		t.Errorf("%q are left", rig.files())
	}
}

func TestInputCombinesWhatLeavesMemory(t *testing.T) {
	const producers = 60
	rng := rand.New(rand.NewPCG(1, 13))
	rig := newInputRig(t, producers, 100_000, map[string]string{"tez.runtime.value.class": writable.VarLong.Class, combinerKey: "sum"})
	var all []outputRecord
	for i := range producers {
		records := randomRecords(rng, 100, writable.Text, writable.VarLong, 50, 1e9, 0)
		slices.SortFunc(records, func(a, b outputRecord) int { return writable.Text.Order.Compare(a.Key, b.Key) })
		all = append(all, records...)
		rig.publish(rig.output(i, records))
	}
	got, err := rig.read()
	if err != nil || !maps.Equal(sums(got), sums(all)) {
		t.Errorf("the sums differ; %v", err)
	}
	if saved := rig.Counters.Get(combineCounters, "COMBINE_INPUT_RECORDS").Value() - rig.Counters.Get(combineCounters, "COMBINE_OUTPUT_RECORDS").Value(); saved == 0 || saved != int64(len(all)-len(got)) {
		t.Errorf("%d records became %d, and the combiner saved %d", len(all), len(got), saved)
	}
}

const (
	fieldComparatorClass = "org.apache.hadoop.mapred.lib.KeyFieldBasedComparator"
	fieldOptionsKey      = "mapreduce.partition.keycomparator.options"
)

func TestOutputSortsByFields(t *testing.T) {
	for seed := range uint64(20) {
		rng := rand.New(rand.NewPCG(seed, 14))
		records := make([]outputRecord, 3000)
		for i := range records {
			key := fmt.Sprintf("%s\t%d%s\t%d", anyOf(rng, "a", "abcdefg", "abcdefgh", strings.Repeat("long", 70)), rng.IntN(9)-4, anyOf(rng, "", ".5", ".50"), rng.IntN(30))
			records[i] = outputRecord{Key: shuffletest.Text(key), Value: writable.AppendVInt(nil, int64(i))}
		}
		options := anyOf(rng, "-k2,2nr", "-k1,1r -k2,2n", "-k2,2n -k3r", "-k4", "-k1.3,2.1 -k3,3n", "-r")
		rig := newOutputRig(t, outputSettings(writable.Text, writable.VarLong, sortComparatorKey, fieldComparatorClass, fieldOptionsKey, options), 1)
		rig.start(anyOf[int64](rng, 100_000, 4<<20))
		_, err := rig.finish(records)
		rig.must(err)
		if err := shuffletest.CheckMerged(rig.base.edge.order, rig.readServed(rig.UniqueID)[0], records); err != nil {
			t.Errorf("%s: %v", options, err)
		}
	}
}

func TestSecondarySort(t *testing.T) {
	open := func(settings map[string]string) (ipo.GroupReader, Grouping) {
		rig := newInputRig(t, 2, rigGrant, settings)
		for i, keys := range [][]string{{"a\t1", "a\t2", "a\t2", "c", "c"}, {"a\t2", "a\t3", "b\t1", "d\t1"}} {
			var records []outputRecord
			for _, key := range keys {
				records = append(records, outputRecord{Key: shuffletest.Text(key), Value: make([]byte, 4)})
			}
			rig.publish(rig.output(i, records))
		}
		records, err := rig.in.Open(rig.Ctx)
		grouping, groupingErr := ReducerGrouping(rig.Catalog, rig.base.edge.conf, writable.Text.Class)
		if err := errors.Join(err, groupingErr); err != nil {
			t.Fatal(err)
		}
		return records.(ipo.GroupReader), grouping
	}
	// describe lists each group's key, then those of its first values.
	describe := func(in ipo.GroupReader, values int) string {
		var text []byte
		for first, ok := in.NextKey(); ok; first, ok = in.NextKey() {
			var own []byte
			for range values {
				if _, ok := in.NextValue(); ok {
					key := first
					if varying, ok := in.(VaryingKeys); ok {
						key = varying.Key()
					}
					own = fmt.Appendf(own, " %s", key[1:])
				}
			}
			text = fmt.Appendf(text, "[%s:%s]", first[1:], own)
		}
		return string(bytes.ReplaceAll(text, []byte("\t"), nil))
	}
	const groupKey, plain = "tez.runtime.key.secondary.comparator.class", "[a1: a1][a2: a2 a2 a2][a3: a3][b1: b1][c: c c][d1: d1]"
	for _, c := range []struct {
		setting, options string
		oldAPI           bool
		values           int
		want             string
	}{
		{groupKey, "-k1,1", false, 9, "[a1: a1 a2 a2 a2 a3][b1: b1][c: c c][d1: d1]"},
		{sortComparatorKey, "-k1,1", false, 9, "[a1: a1 a2 a2 a2 a3][b1: b1][c: c c][d1: d1]"},
		{groupKey, "-k1,1", false, 2, "[a1: a1 a2][b1: b1][c: c c][d1: d1]"},
		{groupKey, "-k1,1", false, 0, "[a1:][b1:][c:][d1:]"},
		{groupKey, "-k2,2", false, 9, "[a1: a1][a2: a2 a2 a2][a3: a3][b1: b1][c: c][c: c][d1: d1]"},
		{groupKey, "", false, 9, plain},
		{groupKey, "-k1,1", true, 9, plain},
		{sortComparatorKey, "-k1,1", true, 9, plain},
	} {
		in, grouping := open(map[string]string{c.setting: fieldComparatorClass, fieldOptionsKey: c.options})
		if !c.oldAPI {
			in = grouping.Apply(in)
		}
		if got := describe(in, c.values); got != c.want {
			t.Errorf("%+v: got %s", c, got)
		}
	}
}
