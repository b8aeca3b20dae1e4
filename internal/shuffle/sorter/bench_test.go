package sorter

import (
	"context"
	"encoding/binary"
	"fmt"
	"io"
	"math/rand/v2"
	"testing"

	"golang.org/x/sys/unix"

	"github.com/tezling/tezling/internal/memory"
	"github.com/tezling/tezling/internal/shuffle/ifile"
	"github.com/tezling/tezling/internal/writable"
)

func text(content []byte) []byte {
	return append(writable.AppendVInt(nil, int64(len(content))), content...)
}

func randomBytes(rng *rand.Rand, n int, first, span byte) []byte {
	b := make([]byte, n)
	for i := range b {
		b[i] = first + byte(rng.IntN(int(span)))
	}
	return b
}

// zipfWords draws from a vocabulary of words of 2 to 12 letters.
func zipfWords(rng *rand.Rand, vocabulary int) func(int) []byte {
	words := make([][]byte, vocabulary)
	for i := range words {
		words[i] = randomBytes(rng, 2+rng.IntN(11), 'a', 26)
	}
	zipf := rand.NewZipf(rng, 1.05, 1, uint64(vocabulary-1))
	return func(int) []byte { return words[zipf.Uint64()] }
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
		{"zipf-100k", 6 << 20, zipfWords(rng, 100_000), 4, false},
		{"zipf-1m", 6 << 20, zipfWords(rng, 1_000_000), 4, false},
		{"zipf-varying", 6 << 20, zipfWords(rng, 100_000), 4, true},
		{"unique-tera", 800_000, func(int) []byte { return randomBytes(rng, 10, 0, 255) }, 91, true},
		{"unique-words", 2 << 20, func(int) []byte { return randomBytes(rng, 12, 'a', 26) }, 4, false},
		{"presorted", 2 << 20, func(i int) []byte { return fmt.Appendf(nil, "%010d", i) }, 4, false},
		{"common-prefix", 1 << 20, func(int) []byte {
			return fmt.Appendf(nil, "https://example.com/catalog/products/%d/%d", rng.IntN(50), rng.Uint32())
		}, 4, false},
	} {
		b.Run(c.name, func(b *testing.B) {
			var keys []byte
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
			start := cpuTime(b)
			for b.Loop() {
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
			}
			b.ReportMetric(float64(cpuTime(b)-start)/float64(b.N*c.records), "cpu-ns/record")
		})
	}
}

// cpuTime returns the nanoseconds that the process has run, page faults included.
func cpuTime(b *testing.B) int64 {
	var usage unix.Rusage
	if err := unix.Getrusage(unix.RUSAGE_SELF, &usage); err != nil {
		b.Fatal(err)
	}
	return usage.Utime.Nano() + usage.Stime.Nano()
}
