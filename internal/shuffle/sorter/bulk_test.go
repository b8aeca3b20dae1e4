package sorter

import (
	"bytes"
	"fmt"
	"hash/crc32"
	"math/rand/v2"
	"testing"

	"github.com/tezling/tezling/internal/base/writable"
	"github.com/tezling/tezling/internal/shuffle/ifile"
)

func TestBatchesAreSortedAndComplete(t *testing.T) {
	for seed := range uint64(48) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			rng := rand.New(rand.NewPCG(seed, 7))
			config := testConfig(writable.Bytes, 1+rng.IntN(4), []int64{0, 64 << 10, 4 << 20}[rng.IntN(3)])
			config.Order, config.ByKey, config.Parallel = writable.ByteOrder, false, rng.IntN(2) == 0
			config.Partition = func(key, _ []byte) int { return int(crc32.ChecksumIEEE(key)) % config.Partitions }
			var records, size, wantRecords, wantSize int64
			config.Count = func(n, bytes int64) { records, size = records+n, size+bytes }
			want, runs := tally{}, 0
			config.Spill = checkRuns(config, want, &runs)
			var batches []*ifile.Batch
			// What the keys share gets shorter from batch to batch.
			start := randomBytes(rng, rng.IntN(12), 0, 2)
			for range 6 {
				start = start[:max(len(start)-rng.IntN(4), 0)]
				batch := randomBatch(rng, start, config.Partition)
				for i := range batch.Starts {
					key, value := batch.At(i)
					want[[2]string{string(key), string(value)}]++
					wantRecords, wantSize = wantRecords+1, wantSize+int64(len(key)+len(value))
				}
				batches = append(batches, batch)
			}
			s := newSorter(t.Context(), t, config)
			for _, batch := range batches {
				_ = s.WriteBatch(batch)
			}
			if err := s.Flush(); err != nil {
				t.Fatal(err)
			}
			for record, n := range want {
				if n != 0 {
					t.Fatalf("%q is missing %d times", record, n)
				}
			}
			// A record that is spilled alone counts with its lengths.
			if records != wantRecords || size != wantSize && config.Memory > 0 {
				t.Errorf("counted %d records of %d bytes, want %d of %d", records, size, wantRecords, wantSize)
			}
		})
	}
}

func randomBatch(rng *rand.Rand, start []byte, partition func(key, _ []byte) int) *ifile.Batch {
	b, changes := new(ifile.Batch), []int{1, 4, 900}[rng.IntN(3)]
	var key []byte
	for i := range 1 + rng.IntN(1000) {
		last := key
		if i == 0 || rng.IntN(changes) == 0 {
			key = append(bytes.Clone(start), randomBytes(rng, rng.IntN(11), 0, 2)...)
		}
		length := []int{0, 5, 40, 127}[rng.IntN(4)]
		if rng.IntN(300) == 0 {
			length = []int{128, 255, 9000}[rng.IntN(3)]
		}
		at := len(b.Bytes)
		b.Bytes = append(append(b.Bytes, key...), randomBytes(rng, length, 0, 255)...)
		b.Starts, b.KeyEnds, b.Ends = append(b.Starts, at), append(b.KeyEnds, at+len(key)), append(b.Ends, len(b.Bytes))
		b.Partitions, b.Repeats = append(b.Partitions, uint32(partition(key, nil))), append(b.Repeats, i > 0 && bytes.Equal(key, last))
	}
	return b
}
