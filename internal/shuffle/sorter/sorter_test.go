package sorter

import (
	"bytes"
	"cmp"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"maps"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"go.uber.org/goleak"

	"github.com/tezling/tezling/internal/base/memory"
	"github.com/tezling/tezling/internal/base/writable"
	"github.com/tezling/tezling/internal/shuffle/ifile"
	"github.com/tezling/tezling/internal/testkit/shuffletest"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

func testConfig(key writable.Type, partitions int, size int64) Config {
	return Config{
		Account:    memory.Unlimited(),
		Order:      key.Order,
		Partitions: partitions,
		Partition:  func(k, _ []byte) int { return int(uint32(key.Hash(k)&math.MaxInt32) % uint32(partitions)) },
		ByKey:      true,
		Memory:     size,
		Count:      func(_, _ int64) {},
		Tick:       func() {},
	}
}

// tally is a multiset of records.
type tally map[[2]string]int

// checkRuns returns a Spill that checks each run's order and takes its records out of want.
func checkRuns(config Config, want tally, runs *int) func(context.Context, *Run) error {
	return func(ctx context.Context, run *Run) error {
		*runs++
		var file bytes.Buffer
		w, err := ifile.NewWriter(memory.Unlimited(), &file, nil)
		if err != nil {
			return err
		}
		defer w.Free()
		r := ifile.NewReader(memory.Unlimited(), nil)
		defer r.Free()
		left := run.Records
		for p := range config.Partitions {
			if _, err := run.WritePartition(ctx, p, w); err != nil {
				return err
			}
			extent, _ := w.Close()
			if err := w.Flush(); err != nil {
				return err
			}
			r.Reset("run", bytes.NewReader(file.Bytes()), extent)
			records := shuffletest.ReadAll(r)
			for i, record := range records {
				if last := records[max(i-1, 0)].Key; config.Order.Compare(last, record.Key) > 0 || config.Partition(record.Key, nil) != p {
					return fmt.Errorf("partition %d has %q after %q", p, record.Key, last)
				}
				want[[2]string{string(record.Key), string(record.Value)}]--
			}
			left -= r.Records()
			if r.Err() != nil {
				return r.Err()
			}
		}
		if left != 0 {
			return fmt.Errorf("a run of %d records wrote %d", run.Records, run.Records-left)
		}
		return nil
	}
}

// These sizes reach what small random cases do not: table growth, backing off,
// sorting in place, and sorting beside the spill.
func TestLargeRunsAreSortedAndComplete(t *testing.T) {
	rng := rand.New(rand.NewPCG(3, 4))
	words := zipfWords()
	const records = 60_000
	shapes := map[string]func(i int) []byte{
		"zipf":       words,
		"unique":     func(int) []byte { return randomBytes(rng, 10, 0, 255) },
		"ascending":  func(i int) []byte { return fmt.Appendf(nil, "%012d", i) },
		"descending": func(i int) []byte { return fmt.Appendf(nil, "%012d", records-i) },
		"one key":    func(int) []byte { return []byte("a key too long for a slot") },
		"zeros":      func(int) []byte { return randomBytes(rng, rng.IntN(24), 0, 2) },
		"staircase":  func(i int) []byte { return append(bytes.Repeat([]byte("a"), i%90*7), words(i)...) },
		"changing": func(i int) []byte {
			if i < records/2 {
				return fmt.Appendf(nil, "%d", i)
			}
			return words(i)
		},
	}
	for _, name := range slices.Sorted(maps.Keys(shapes)) {
		for variant, size := range []int64{16 << 20, 1 << 20, 4 << 20, 200 << 10} {
			t.Run(fmt.Sprint(name, "/", size), func(t *testing.T) {
				config := testConfig(writable.Text, 1+variant%2*6, size)
				config.Parallel, config.ByKey = variant < 2, variant != 2
				var counted int64
				config.Count = func(n, _ int64) { counted += n }
				want, runs := tally{}, 0
				input := make([][2][]byte, records)
				for i := range input {
					input[i] = [2][]byte{shuffletest.Text(string(shapes[name](i))), randomBytes(rng, variant*rng.IntN(4), 0, 2)}
					want[[2]string{string(input[i][0]), string(input[i][1])}]++
				}
				config.Spill = checkRuns(config, want, &runs)
				s := newSorter(t.Context(), t, config)
				for _, r := range input {
					_ = s.Write(r[0], r[1])
				}
				if err := s.Flush(); err != nil {
					t.Fatal(err)
				}
				for record, n := range want {
					if n != 0 {
						t.Fatalf("%q is missing %d times", record, n)
					}
				}
				if counted != records {
					t.Errorf("counted %d records, want %d", counted, records)
				}
			})
		}
	}
}

func newSorter(ctx context.Context, t *testing.T, config Config) *Sorter {
	s, err := New(ctx, config)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(s.Close)
	return s
}

// fill writes distinct keys until an error or the count, and flushes.
func fill(s *Sorter, records int) error {
	for i := range records {
		if err := s.Write(binary.BigEndian.AppendUint32(nil, uint32(i)*2654435761), nil); err != nil {
			return err
		}
	}
	return s.Flush()
}

func discard(ctx context.Context, run *Run) error {
	var runs int
	return checkRuns(testConfig(writable.Int, 1, 0), tally{}, &runs)(ctx, run)
}

func TestFailuresReachTheWriter(t *testing.T) {
	for name, c := range map[string]struct {
		change func(*Config, context.CancelCauseFunc)
		want   string
	}{
		"partition out of range": {func(c *Config, _ context.CancelCauseFunc) {
			c.Partition = func(_, _ []byte) int { return -1 }
		}, "partition -1"},
		"comparator panics": {func(c *Config, _ context.CancelCauseFunc) {
			c.Order = writable.Order{Prefix: func([]byte) uint64 { return 0 }, Compare: func(_, _ []byte) int { panic("bad key") }}
		}, "bad key"},
		"background spill panics": {func(c *Config, _ context.CancelCauseFunc) {
			runs := 0
			c.Spill = func(ctx context.Context, run *Run) error {
				runs++
				if runs == 2 {
					panic("bad spill")
				}
				return discard(ctx, run)
			}
		}, "bad spill"},
		"cancelled": {func(c *Config, cancel context.CancelCauseFunc) {
			c.Count = func(_, _ int64) { cancel(errors.New("told to stop")) }
		}, "told to stop"},
	} {
		t.Run(name, func(t *testing.T) {
			ctx, cancel := context.WithCancelCause(t.Context())
			defer cancel(nil)
			config := testConfig(writable.Int, 1, 512<<10)
			config.Parallel, config.Spill = true, discard
			c.change(&config, cancel)
			s := newSorter(ctx, t, config)
			err := fill(s, math.MaxInt32)
			if err == nil || !strings.Contains(err.Error(), c.want) {
				t.Fatalf("got %v, want %q", err, c.want)
			}
			if again := cmp.Or(s.Write(make([]byte, 4), nil), s.Flush()); !errors.Is(again, err) {
				t.Errorf("then got %v, want the same error", again)
			}
		})
	}
}

func TestPressureSpillsAndShrinks(t *testing.T) {
	config, runs := testConfig(writable.Int, 1, 64<<20), 0
	config.Spill = checkRuns(config, tally{}, &runs)
	ledger := memory.NewLedger(65 << 20)
	account := ledger.Open()
	config.Account = account
	s := newSorter(t.Context(), t, config)
	ledger.SetShortage(1)
	if err := fill(s, 50_000); err != nil || runs != 2 || account.ForcedSpills() != 1 || account.Held() != 32<<20 {
		t.Errorf("got %v after %d runs, %d of them forced, with %d bytes held", err, runs, account.ForcedSpills(), account.Held())
	}
}

func TestWriteDoesNotAllocate(t *testing.T) {
	s := newSorter(t.Context(), t, testConfig(writable.Long, 4, 64<<20))
	key, i := make([]byte, 8), uint64(0)
	perThousand := testing.AllocsPerRun(100, func() {
		for range 1000 {
			i++
			binary.BigEndian.PutUint64(key, i%50_000)
			_ = s.Write(key, key[:i%9])
		}
	})
	if perThousand > 0 {
		t.Errorf("%v allocations for 1000 records", perThousand)
	}
}
