package hashes

import (
	"math/rand/v2"
	"testing"

	"github.com/tezling/tezling/internal/base/murmur"
)

func sketchOf(random *rand.Rand, count int, also *Sketch) *Sketch {
	s := new(Sketch)
	for range count {
		hash := random.Uint64()
		s.Add(hash)
		also.Add(hash)
	}
	return s
}

func TestMergedSketchesEqualOneOfAllValues(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for _, count := range []int{1, 30, 70, 400, 100_000} {
		var whole, merged Sketch
		for range 3 {
			if err := merged.Merge(sketchOf(random, count, &whole).Append(nil)); err != nil {
				t.Fatal(err)
			}
		}
		got, want := merged.Estimate(Bias{}), whole.Estimate(Bias{})
		if got != want || float64(got) < 2.6*float64(count) || float64(got) > 4*float64(count) {
			t.Errorf("three times %d values are taken for %d, and in one sketch for %d", count, got, want)
		}
	}
}

func FuzzSketch(f *testing.F) {
	random := rand.New(rand.NewPCG(2, 2))
	f.Add(sketchOf(random, 20, new(Sketch)).Append(nil))
	f.Add(sketchOf(random, 2000, new(Sketch)).Append(nil))
	f.Fuzz(func(t *testing.T, stored []byte) {
		var first, second Sketch
		err := first.Merge(stored)
		if (err == nil) != (CheckSketch(stored) == nil) {
			t.Fatalf("the check disagrees with the merge, which gives %v", err)
		}
		if err != nil {
			return
		}
		again := first.Append(nil)
		if err := second.Merge(again); err != nil || len(again) > MaxSketchSize || second.Estimate(Bias{}) != first.Estimate(Bias{}) {
			t.Errorf("a sketch does not come back from %d bytes: %v", len(again), err)
		}
	})
}

func TestHasSkipsOnlyWhatChangesNothing(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 3))
	for _, distinct := range []uint64{5, 140, 3000} {
		var all, skipping Sketch
		skipped := 0
		for range 20_000 {
			hash := murmur.Sum64Of(random.Uint64N(distinct))
			all.Add(hash)
			if skipping.Has(hash) {
				skipped++
			} else {
				skipping.Add(hash)
			}
		}
		if all != skipping || skipped < 10_000 {
			t.Errorf("of %d values, %d hashes were skipped; the sketches are equal: %v", distinct, skipped, all == skipping)
		}
	}
}
