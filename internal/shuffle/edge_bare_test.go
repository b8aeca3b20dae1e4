package shuffle

import (
	"bytes"
	"errors"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/tezling/tezling/child/ipo"
	"github.com/tezling/tezling/internal/base/writable"
	"github.com/tezling/tezling/internal/testkit/shuffletest"
)

const byWriterClass = "ByWriter"

func bareSettings(pairs ...string) map[string]string {
	return outputSettings(writable.Bytes, writable.Bytes, append(pairs, "io.serializations", bareSerializations,
		"tez.runtime.key.comparator.class", bytesComparatorClass, "tez.runtime.partitioner.class", byWriterClass)...)
}

func openBare(t *testing.T, class string, partitions int) (*outputRig, ipo.Writer, BareWriter) {
	rig := newOutputRig(t, bareSettings(classSetting, class), partitions)
	rig.start(64 << 10) // so that it spills
	w, err := rig.output.Open(rig.Ctx, rig.base.edge.schema())
	rig.must(err)
	bare, err := WriteBare(w)
	rig.must(err)
	return rig, w, bare
}

func TestTheWriterNamesThePartition(t *testing.T) {
	for _, class := range []string{"", partitionedClass} {
		rig, framed, w := openBare(t, class, 7)
		if err := framed.Write(make([]byte, 4), make([]byte, 4)); !errors.Is(err, errNoPartition) || w.Partitions() != 7 {
			t.Errorf("a record without a partition gives %v, and there are %d", err, w.Partitions())
		}
		// Equal keys go to different partitions, and one record is larger than the buffer.
		for i := range 21_000 {
			value := []byte{byte(i % 7)}
			if i == 9_000 {
				value = bytes.Repeat(value, 100<<10)
			}
			rig.must(w.Write(i%7, []byte{byte(i % 10)}, value))
		}
		_, err := rig.output.Close(rig.Ctx)
		rig.must(err)
		for partition, records := range rig.readServed(rig.UniqueID) {
			strays := slices.ContainsFunc(records, func(r outputRecord) bool { return len(r.Key) != 1 || int(r.Value[0]) != partition })
			if strays || len(records) != 3000 {
				t.Errorf("%q: partition %d has %d records; strays: %v", class, partition, len(records), strays)
			}
		}
	}
}

func TestAPartitionOutOfRangeFailsTheOutput(t *testing.T) {
	for _, class := range []string{"", partitionedClass} {
		rig, _, w := openBare(t, class, 2)
		_ = w.Write(2, nil, nil) // the sorter tells some records later
		if _, err := rig.output.Close(rig.Ctx); err == nil || !strings.Contains(err.Error(), "partition 2") {
			t.Errorf("%q: got %v", class, err)
		}
	}
}

func TestBareReadersYieldWhatIsStored(t *testing.T) {
	bothInputs(t, func(t *testing.T, with settingsFunc) {
		want := []outputRecord{{Key: []byte("a"), Value: []byte("1")}, {Key: []byte("bb"), Value: []byte("22")}}
		rig := newInputRig(t, 1, 1<<20, with(bareSettings()))
		rig.publish(rig.output(0, want))
		records, err := rig.in.Open(rig.Ctx)
		if err != nil {
			t.Fatal(err)
		}
		var got []outputRecord
		switch records := records.(type) {
		case ipo.Reader:
			if records, err = BarePairs(records); err == nil {
				got = shuffletest.ReadPairs(records)
			}
		case ipo.GroupReader:
			if records, err = BareGroups(records); err == nil {
				got, _ = shuffletest.ReadGroups(records)
			}
		}
		if err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("got %q, %v", got, err)
		}
	})
}

func TestAnEdgeOfWritablesIsNotBare(t *testing.T) {
	rig := unorderedRig(t, partitionedClass, 2)
	rig.start(1 << 20)
	defer rig.output.Abort()
	w, err := rig.output.Open(rig.Ctx, rig.base.edge.schema())
	rig.must(err)
	if _, err := WriteBare(w); !errors.Is(err, errNotBare) {
		t.Errorf("got %v", err)
	}
}
