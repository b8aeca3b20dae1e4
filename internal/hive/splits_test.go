package hive

import (
	"encoding/binary"
	"errors"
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
	want := []splits.Range{{Path: "/t/f", Start: 3, Length: 40, Detail: splitDetail{format: "Format", fileLength: 50}}}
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
	_, err := decodeSplit(orcSplit(0, 1))
	if _, ok := errors.AsType[*ipo.Unsupported](err); !ok {
		t.Errorf("a split with deltas gave %v", err)
	}
}

func FuzzSplit(f *testing.F) {
	f.Add(orcSplit(hasFooter|hasSyntheticFileID, 0, 1, 'a', 0, 1, 1))
	f.Fuzz(func(t *testing.T, b []byte) {
		if s, err := decodeSplit(b); err == nil && s.Length < 0 {
			t.Errorf("accepted %+v", s)
		}
	})
}
