package hive

import (
	"encoding/binary"
	"reflect"
	"slices"
	"testing"

	"google.golang.org/protobuf/proto"

	"github.com/tezling/tezling/child/ipo"
	"github.com/tezling/tezling/internal/base/writable"
	"github.com/tezling/tezling/internal/mrio/splits"
	"github.com/tezling/tezling/internal/wire/pb/tezpb"
)

func utf(text string) []byte {
	return append(binary.BigEndian.AppendUint16(nil, uint16(len(text))), text...)
}

func orcSplit(flags byte, deltas int32, extra ...byte) []byte {
	file := writable.AppendInt64(writable.AppendInt64(writable.AppendText(nil, "/t/f"), 3), 40)
	return slices.Concat(utf(ql+"io.orc.OrcSplit"), file, []byte{flags}, writable.AppendInt32(nil, deltas), extra,
		writable.AppendInt64(nil, 50), utf("/t"), utf("Format"))
}

func decodeSplit(b []byte) (splits.Split, error) {
	catalog := new(ipo.Catalog)
	for class, twin := range Twins(nil) {
		catalog.Add(class, twin)
	}
	message, _ := proto.Marshal(&tezpb.MRSplit{SplitClassName: new(ql + "io.HiveInputFormat$HiveInputSplit"), SplitBytes: b})
	return splits.FromProto(catalog, message)
}

func TestORCSplits(t *testing.T) {
	want := []splits.Range{{Path: "/t/f", Start: 3, Length: 40, Detail: splitDetail{format: "Format", fileLength: 50, events: splitEvents{root: "/t"}}}}
	for _, split := range [][]byte{
		orcSplit(0, 0),
		orcSplit(hasFooter|hasLongFileID, 0, 2, 'a', 'b', 1, 2, 3, 4, 5, 6, 7, 8),
		orcSplit(hasSyntheticFileID, 0, 0, 3, 1, 2, 3),
	} {
		if got, err := decodeSplit(split); err != nil || !reflect.DeepEqual(got.Ranges, want) {
			t.Errorf("%x gave %+v, %v", split, got, err)
		}
		for size := range split {
			if _, err := decodeSplit(split[:size]); err == nil {
				t.Errorf("%x was accepted", split[:size])
			}
		}
	}
}

func TestSplitNamesItsDeleteDeltas(t *testing.T) {
	got, err := decodeSplit(orcSplit(hasBase, 1, deleteDelta()...))
	if err != nil {
		t.Fatal(err)
	}
	want := splitEvents{hasBase: true, root: "/t", deletions: []deletionFile{{"delete_delta_0000005_0000006_0002/bucket_00003_1", 3}}}
	if events := got.Ranges[0].Detail.(splitDetail).events; !reflect.DeepEqual(events, want) {
		t.Errorf("got %+v, want %+v", events, want)
	}
}

// deleteDelta has the writes 5 to 6 of the statement 2, and the first attempt's file of the bucket 3.
func deleteDelta() []byte {
	long, short := func(n int64) []byte { return writable.AppendInt64(nil, n) }, func(n int32) []byte { return writable.AppendInt32(nil, n) }
	return slices.Concat(long(5), long(6), short(1), short(2), long(0), short(1), []byte{2}, long(0), long(0), short(3), short(1))
}

func FuzzSplit(f *testing.F) {
	f.Add(orcSplit(hasFooter|hasSyntheticFileID, 0, 1, 'a', 0, 1, 1))
	f.Add(orcSplit(hasBase, 1, deleteDelta()...))
	f.Fuzz(func(t *testing.T, b []byte) {
		if s, err := decodeSplit(b); err == nil && s.Length < 0 {
			t.Errorf("accepted %+v", s)
		}
	})
}
