package table

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"iter"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/tezling/tezling/internal/base/memory"
)

func newTable(t testing.TB, limit int64) *Table {
	account := memory.NewLedger(limit).Open()
	table := New(account)
	t.Cleanup(func() {
		if err := table.Close(); err != nil || account.Held() != 0 || table.Has(nil) {
			t.Errorf("Close gave %v and left %d bytes", err, account.Held())
		}
	})
	return table
}

func TestEqualsAMap(t *testing.T) {
	for seed, keys := range []int{1, 10, 1000, 30_000} {
		random := rand.New(rand.NewPCG(uint64(seed), 0))
		word := func(n int) []byte { return []byte(strings.Repeat(fmt.Sprint(n), min(n, 1+n%7))) }
		table, want := newTable(t, 1<<30), map[string][][]byte{}
		for range 3 * keys {
			key, value := word(random.IntN(keys)), word(random.IntN(100))
			values, known := want[string(key)]
			if random.IntN(2) == 0 {
				want[string(key)] = append(values, value)
				if err := table.Append(key, value); err != nil {
					t.Fatal(err)
				}
				continue
			}
			want[string(key)] = values
			if stored, added, err := table.Insert(key); err != nil || added == known || added && !bytes.Equal(stored, key) {
				t.Fatalf("inserting %q gave %q, %t, %v", key, stored, added, err)
			}
		}
		if table.Len() != len(want) {
			t.Errorf("%d keys, want %d", table.Len(), len(want))
		}
		for n := range 2 * keys {
			key := word(n)
			values, known := want[string(key)]
			if got := slices.Collect(table.Values(key)); table.Has(key) != known || !slices.EqualFunc(got, values, bytes.Equal) {
				t.Fatalf("%q has %q, want %q (known: %t)", key, got, values, known)
			}
		}
	}
}

func TestCellsAroundTheSizeOfAChunk(t *testing.T) {
	table := newTable(t, 1<<30)
	var want [][]byte
	for i, size := range []int{firstChunk - 24, 0, firstChunk, maxChunk - 12, 1, maxChunk - 11, 2, maxChunk + 1, 3} {
		want = append(want, bytes.Repeat([]byte{byte(i + 1)}, size))
		if err := table.Append([]byte("key"), want[i]); err != nil {
			t.Fatal(err)
		}
	}
	if !slices.EqualFunc(slices.Collect(table.Values([]byte("key"))), want, bytes.Equal) {
		t.Error("the values differ")
	}
}

func TestAFullLedgerLosesNothing(t *testing.T) {
	for _, limit := range []int64{0, 10 << 10, 100 << 10, 1 << 20} {
		table := newTable(t, limit)
		var err error
		for n := 0; err == nil; n++ {
			_, _, err = table.Insert(fmt.Append(nil, n))
		}
		for _, word := range []string{fmt.Sprint(table.Len(), " keys"), memory.Size(limit).String(), "more memory"} {
			if !strings.Contains(err.Error(), word) {
				t.Errorf("%q does not mention %q", err, word)
			}
		}
		for n := range table.Len() {
			if _, added, err := table.Insert(fmt.Append(nil, n)); added || err != nil {
				t.Fatalf("with %d bytes, key %d was lost: %v", limit, n, err)
			}
		}
	}
}

func TestRecordsAllocateNothing(t *testing.T) {
	table, key, n := newTable(t, 1<<30), make([]byte, 8), uint64(0)
	if allocs := testing.AllocsPerRun(10_000, func() {
		n++
		binary.BigEndian.PutUint64(key, n)
		if table.Append(key, key) != nil || !table.Has(key) {
			t.Fatal("a key was lost")
		}
		for value := range table.Values(key) {
			n += uint64(len(value))
		}
	}); allocs != 0 {
		t.Errorf("%v allocations for each record", allocs)
	}
}

// BenchmarkJoin inserts some keys, and looks up five times as many.
func BenchmarkJoin(b *testing.B) {
	for _, keys := range []uint64{10_000, 2_000_000} {
		b.Run(fmt.Sprint(keys), func(b *testing.B) {
			key := make([]byte, 24)
			for b.Loop() {
				table, hits := New(memory.Unlimited()), uint64(0)
				for n := range keys {
					binary.BigEndian.PutUint64(key, 5*n)
					_, _, _ = table.Insert(key)
				}
				for n := range 5 * keys {
					binary.BigEndian.PutUint64(key, n)
					if table.Has(key) {
						hits++
					}
				}
				if err := table.Close(); err != nil || hits != keys {
					b.Fatal(hits, err)
				}
			}
			b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(uint64(b.N)*6*keys), "ns/record")
		})
	}
}

func TestBulkCallsKeepTheOrderOfKeysOfAnyLength(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 0))
	words := func(n int) (keys [][]byte) {
		for range n {
			id := random.IntN(3000)
			keys = append(keys, bytes.Repeat([]byte(fmt.Sprint(id)), []int{0, 1, 3, 64, 90}[id%5]))
		}
		return keys
	}
	// A reader's slice lasts only until its next record.
	lent := func(keys [][]byte) iter.Seq[[]byte] {
		return func(yield func([]byte) bool) {
			var buffer []byte
			for _, key := range keys {
				buffer = append(buffer[:0], key...)
				if !yield(buffer) {
					return
				}
				clear(buffer)
			}
		}
	}
	for _, n := range []int{0, 1, batchSize, batchSize + 1, 2000} {
		table, held, streamed := newTable(t, 1<<30), words(n), words(2*n+1)
		if err := table.InsertAll(lent(held)); err != nil {
			t.Fatal(err)
		}
		var got, want []string
		for key := range table.Matches(lent(streamed)) {
			got = append(got, string(key))
		}
		for _, key := range streamed {
			if slices.ContainsFunc(held, func(h []byte) bool { return bytes.Equal(h, key) }) {
				want = append(want, string(key))
			}
		}
		if !slices.Equal(got, want) {
			t.Errorf("with %d keys held, %d match, want %d in their order", n, len(got), len(want))
		}
		for range table.Matches(lent(streamed)) {
			break // yielding again would panic
		}
	}
	if err := newTable(t, 40<<10).InsertAll(lent(words(2000))); err == nil {
		t.Error("a table beyond its memory took all keys")
	}
}
