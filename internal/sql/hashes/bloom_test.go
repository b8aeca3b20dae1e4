package hashes

import (
	"testing"

	"github.com/tezling/tezling/internal/base/memory"
	"github.com/tezling/tezling/internal/columnar"
)

// The package serde holds the bits themselves to Hive's.

func numbers() *columnar.Vector {
	v := columnar.NewStore(memory.Unlimited()).Vector(columnar.Type{Kind: columnar.BigInt})
	for i := range v.Ints {
		v.Ints[i] = int64(i)
	}
	return v
}

func empty(entries int64) Bloom { return NewBloom(make([]byte, BloomSize(entries)), entries) }

func TestMergedFilterHasBothHalvesAndFewOthers(t *testing.T) {
	const added = 400
	v, halves := numbers(), []Bloom{empty(added), empty(added)}
	for row := range columnar.Row(added) {
		halves[row%2].Add(v, row)
	}
	if err := halves[0].Merge(halves[1]); err != nil {
		t.Fatal(err)
	}
	others := 0
	for row := range columnar.Row(columnar.BatchSize) {
		has := halves[0].MayHave(v, row)
		if row < added && !has {
			t.Fatalf("%d is lost", row)
		}
		if row >= added && has {
			others++
		}
	}
	if others > (columnar.BatchSize-added)/10 {
		t.Errorf("%d other values pass", others)
	}
	if halves[0].Merge(empty(2*added)) == nil {
		t.Error("a filter of another size was merged")
	}
}

func FuzzParseBloom(f *testing.F) {
	f.Add([]byte(empty(20)))
	v := numbers()
	f.Fuzz(func(t *testing.T, b []byte) {
		filter, err := ParseBloom(append([]byte(nil), b...))
		if err != nil {
			return
		}
		filter.Add(v, 1)
		if !filter.MayHave(v, 1) {
			t.Error("a value is lost")
		}
	})
}
