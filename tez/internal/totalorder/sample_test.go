package totalorder

import (
	"math/rand/v2"
	"reflect"
	"testing"

	"github.com/tezling/tezling/internal/base/writable"
)

func newTestSampler() *sampler {
	return &sampler{class: writable.Int.Class, sample: Sort{Partitions: 1}.newSample()}
}

func TestSampleIgnoresOrderAndRepeats(t *testing.T) {
	const records = 20_000
	random := rand.New(rand.NewPCG(1, 2))
	var samples []map[uint64][]byte
	for repeats := 1; repeats <= 2; repeats++ {
		s := newTestSampler()
		for _, i := range random.Perm(records * repeats) {
			_ = s.Write(writable.AppendInt32(nil, int32(i%records)), nil)
		}
		if ranks := s.sample.trim(); len(ranks) != s.sample.size {
			t.Fatalf("the sample has %d keys, want %d", len(ranks), s.sample.size)
		}
		samples = append(samples, s.sample.keys)
	}
	if !reflect.DeepEqual(samples[0], samples[1]) {
		t.Error("the samples differ")
	}
}

func TestFullSampleAllocatesNothing(t *testing.T) {
	s, key := newTestSampler(), make([]byte, 0, 4)
	pass := func() {
		for i := range int32(20_000) {
			_ = s.Write(writable.AppendInt32(key, i), nil)
		}
	}
	if n := testing.AllocsPerRun(10, pass); n != 0 {
		t.Errorf("%v allocations for known records", n)
	}
}
