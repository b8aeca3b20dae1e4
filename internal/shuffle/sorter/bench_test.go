package sorter

import (
	"bufio"
	"context"
	"encoding/binary"
	"fmt"
	"io"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/tezling/tezling/internal/memory"
	"github.com/tezling/tezling/internal/minicluster"
	"github.com/tezling/tezling/internal/shuffle/ifile"
	"github.com/tezling/tezling/internal/shuffle/shuffletest"
	"github.com/tezling/tezling/internal/writable"
)

func randomBytes(rng *rand.Rand, n int, first, span byte) []byte {
	b := make([]byte, n)
	for i := range b {
		b[i] = first + byte(rng.IntN(int(span)))
	}
	return b
}

// zipfWords returns the words of the text that the job benchmark counts.
func zipfWords() func(int) []byte {
	words := bufio.NewScanner(minicluster.ZipfText(1, math.MaxInt64))
	words.Split(bufio.ScanWords)
	return func(int) []byte {
		words.Scan()
		return words.Bytes()
	}
}

// BenchmarkSort times Text keys from Write to a checksummed IFile, on one core.
func BenchmarkSort(b *testing.B) {
	rng := rand.New(rand.NewPCG(1, 2))
	for _, c := range []struct {
		name      string
		records   int
		key       func(i int) []byte
		valueSize int
		varying   bool
	}{
		{"zipf", 16 << 20, zipfWords(), 4, false},
		{"zipf-varying", 4 << 20, zipfWords(), 4, true},
		{"unique-tera", 800_000, func(int) []byte { return randomBytes(rng, 10, 0, 255) }, 91, true},
		{"unique-words", 2 << 20, func(int) []byte { return randomBytes(rng, 12, 'a', 26) }, 4, false},
		{"presorted", 2 << 20, func(i int) []byte { return fmt.Appendf(nil, "%010d", i) }, 4, false},
		{"common-prefix", 1 << 20, func(int) []byte {
			return fmt.Appendf(nil, "https://example.com/catalog/products/%d/%d", rng.IntN(50), rng.Uint32())
		}, 4, false},
	} {
		b.Run(c.name, func(b *testing.B) {
			keys := make([]byte, 0, 12*c.records)
			for i := range c.records {
				key := c.key(i)
				keys = append(append(keys, byte(len(key))), key...)
			}
			w, err := ifile.NewWriter(memory.From(b.Context()), io.Discard, nil)
			if err != nil {
				b.Fatal(err)
			}
			defer w.Free()
			config := testConfig(writable.Text, 8, 100<<20)
			config.Spill = func(ctx context.Context, run *Run) error {
				for p := range config.Partitions {
					if _, err := run.WritePartition(ctx, p, w); err != nil {
						return err
					}
				}
				return nil
			}
			value := make([]byte, c.valueSize)
			shuffletest.Measure(b, c.records, func() {
				s, err := New(b.Context(), config)
				if err != nil {
					b.Fatal(err)
				}
				for at := 0; at < len(keys); {
					if c.varying {
						binary.BigEndian.PutUint32(value, uint32(at))
					}
					end := at + 1 + int(keys[at])
					_ = s.Write(keys[at:end], value) // the error sticks
					at = end
				}
				if err := s.Flush(); err != nil {
					b.Fatal(err)
				}
				s.Close()
			})
		})
	}
}
