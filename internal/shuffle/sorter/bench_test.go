package sorter

import (
	"bufio"
	"context"
	"encoding/binary"
	"io"
	"iter"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/tezling/tezling/internal/base/memory"
	"github.com/tezling/tezling/internal/base/writable"
	"github.com/tezling/tezling/internal/shuffle/ifile"
	"github.com/tezling/tezling/internal/testkit/minicluster"
	"github.com/tezling/tezling/internal/testkit/shuffletest"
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

func firstWords(n int) iter.Seq[[]byte] {
	return func(yield func([]byte) bool) {
		word := zipfWords()
		for i := range n {
			if !yield(word(i)) {
				return
			}
		}
	}
}

// BenchmarkSort times Text keys from Write to a checksummed IFile, on one core.
func BenchmarkSort(b *testing.B) {
	type sortCase struct {
		name      string
		keys      iter.Seq[[]byte]
		valueSize int
		varying   bool
	}
	cases := []sortCase{
		{"words", firstWords(16 << 20), 4, false},
		{"words-varying", firstWords(4 << 20), 4, true},
		{"tera", shuffletest.TeraKeys(800_000), 91, true},
	}
	for _, shape := range shuffletest.Shapes {
		cases = append(cases, sortCase{shape, shuffletest.Keys(shape, 0, 2<<20), 4, true})
	}
	for _, c := range cases {
		b.Run(c.name, func(b *testing.B) {
			keys := shuffletest.Pack(c.keys)
			w, err := ifile.NewWriter(memory.Unlimited(), io.Discard, nil)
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
			shuffletest.Measure(b, keys.Count, func() {
				s, err := New(b.Context(), config)
				if err != nil {
					b.Fatal(err)
				}
				for i, key := range keys.All {
					if c.varying {
						binary.BigEndian.PutUint32(value, uint32(i))
					}
					_ = s.Write(key, value) // the error sticks
				}
				if err := s.Flush(); err != nil {
					b.Fatal(err)
				}
				s.Close()
			})
		})
	}
}
