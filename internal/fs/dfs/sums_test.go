package dfs

import (
	"bytes"
	"encoding/binary"
	"hash/crc32"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/tezling/tezling/internal/testkit/vfstest"
	"github.com/tezling/tezling/internal/wire/pb/hdfspb"
)

func TestSumsAreThoseOfEachChunk(t *testing.T) {
	rng, source := rand.New(rand.NewPCG(1, 2)), vfstest.Data(1<<20)
	for _, kind := range []hdfspb.Checksum_Type{hdfspb.Checksum_CRC32C, hdfspb.Checksum_CRC32} {
		for _, chunkSize := range []int{1, 8, 16, 48, 512, 1000, 2048} {
			for _, chunks := range []int{1, 3, 4, 5, 8, 127, 128, 129, 300} {
				for _, short := range []int{0, rng.IntN(chunkSize)} {
					table, data := crcTable(kind), source[rng.IntN(64):][:chunks*chunkSize-short]
					var want []byte
					for chunk := range slices.Chunk(data, chunkSize) {
						want = binary.BigEndian.AppendUint32(want, crc32.Checksum(chunk, table))
					}
					got := make([]byte, len(want)+16) // the rest must stay zero
					putSums(table, chunkSize, got[:len(want)], data)
					if !bytes.Equal(got, slices.Concat(want, make([]byte, 16))) || firstMismatch(table, chunkSize, want, data) != -1 {
						t.Fatalf("%v: wrong sums for %d bytes in chunks of %d", kind, len(data), chunkSize)
					}
					bad := rng.IntN(len(data))
					data[bad]++
					if at := firstMismatch(table, chunkSize, want, data); at != bad-bad%chunkSize {
						t.Fatalf("%v: byte %d is wrong, in chunks of %d, but %d is blamed", kind, bad, chunkSize, at)
					}
				}
			}
		}
	}
}

func BenchmarkSums(b *testing.B) {
	data, sums := vfstest.Data(64<<10), make([]byte, 128*sumSize)
	b.SetBytes(int64(len(data)))
	for b.Loop() {
		putSums(crcTable(hdfspb.Checksum_CRC32C), 512, sums, data)
	}
}
