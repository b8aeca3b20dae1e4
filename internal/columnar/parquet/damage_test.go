package parquet

import (
	"errors"
	"math/rand/v2"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/tezling/tezling/child/ipo"
	"github.com/tezling/tezling/internal/base/memory"
	"github.com/tezling/tezling/internal/columnar"
	"github.com/tezling/tezling/internal/fs/vfs"
	"github.com/tezling/tezling/internal/testkit/scantest"
)

func readAll(account *memory.Account, f *File, file vfs.Reader, r Request) error {
	scanner, err := f.Scan(account, file, r)
	if err != nil {
		return err
	}
	return scantest.Skim(scanner, len(r.Fields))
}

// survive reads any bytes as a file. It may fail, but must not panic or keep memory.
func survive(t *testing.T, content []byte) error {
	account, file := memory.NewLedger(64<<20).Open(), scantest.InMemory(content)
	f, err := Open(account, file)
	if err == nil {
		r := f.everything()
		err = readAll(account, f, file, r)
		for i := range r.Fields {
			r.Conditions = append(r.Conditions, columnar.Condition{Field: i, Spans: []columnar.Span{columnar.Unbounded}})
		}
		_ = readAll(account, f, file, r)
	}
	if account.Held() != 0 {
		t.Fatalf("%d bytes are still held after %v", account.Held(), err)
	}
	return err
}

// isClear rules out errors that blame the ledger or the file system.
func isClear(err error) bool {
	_, refused := errors.AsType[*ipo.Unsupported](err)
	return refused || errors.Is(err, errDamaged) || strings.Contains(err.Error(), "Julian day")
}

func FuzzFile(f *testing.F) {
	for path := range tinySamples {
		f.Add(readFile(f, path))
	}
	f.Fuzz(func(t *testing.T, content []byte) { _ = survive(t, content) })
}

func TestEveryCutIsAnError(t *testing.T) {
	whole := readFile(t, "testdata/codes.parquet")
	for size := 1; size < len(whole); size++ {
		if err := survive(t, whole[:size]); !errors.Is(err, errDamaged) {
			t.Fatalf("the first %d bytes give %v", size, err)
		}
	}
	for _, lost := range []int{len(whole) / 2, len(whole) - 100} {
		if err := survive(t, whole[lost:]); !errors.Is(err, errDamaged) {
			t.Errorf("without the first %d bytes: %v", lost, err)
		}
	}
}

func TestChangedBytesGiveClearErrors(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 6))
	for _, name := range []string{"codes", "plain", "deltas", "split", "paged"} {
		whole, noticed := readFile(t, "testdata/"+name+".parquet"), 0
		for range max(2_000_000/len(whole), 100) {
			content := slices.Clone(whole)
			for range 1 + random.IntN(3) {
				content[random.IntN(len(content))] = byte(random.Uint32())
			}
			err := survive(t, content)
			if err == nil {
				continue // checksums are not verified, so some damage only changes values
			}
			noticed++
			if !isClear(err) {
				t.Fatalf("%s: %v", name, err)
			}
		}
		if noticed == 0 {
			t.Errorf("no damage to %s was noticed", name)
		}
	}
}

// A huge number is laid over the file at each offset, and so over each of its lengths and counts.
func TestHugeNumbersAllocateLittle(t *testing.T) {
	const mostAllocated = 4 << 20
	numbers := []string{"\xfe\xff\xff\xff\x07", "\xff\xff\xff\x7f", "\xfe\xff\xff\xff\xff\xff\xff\xff\x7f"}
	var before, after runtime.MemStats
	for path := range tinySamples {
		whole := readFile(t, path)
		for offset := range whole {
			if testing.Short() && offset%7 != 0 {
				continue
			}
			content := slices.Clone(whole)
			copy(content[offset:], numbers[offset%len(numbers)])
			runtime.ReadMemStats(&before)
			err := survive(t, content)
			runtime.ReadMemStats(&after)
			if allocated := after.TotalAlloc - before.TotalAlloc; allocated > mostAllocated || err != nil && !isClear(err) {
				t.Fatalf("%s, changed at %d, took %d bytes and gave %v", path, offset, allocated, err)
			}
		}
	}
}

// Overlaying a longer number spoils the fields after it. Here the rest of the header stays whole.
func TestPageHeadersThatLie(t *testing.T) {
	const huge = 1<<31 - 1
	for want, lie := range map[string]func(*column){
		"is said to hold": func(c *column) { c.pages.header.contentSize = huge },
		"and not":         func(c *column) { c.pages.header.contentSize++ },
		"ends too early":  func(c *column) { c.pages.header.levelsSize = huge },
		"the encoding 77": func(c *column) { c.pages.header.values = 77 },
	} {
		s := load(t, "testdata/split.parquet")
		scan, err := s.Scan(memory.NewLedger(1<<20).Open(), s.reader, requestOf(t, "i:int"))
		if err != nil {
			t.Fatal(err)
		}
		size, _ := scan.Next()
		c := &scan.(*scanner).columns[0]
		_ = c.begin() // Column would return the error again
		lie(c)
		_, err = scan.Column(0, columnar.FirstRows(size))
		scan.Close()
		if !errors.Is(err, errDamaged) || !strings.Contains(err.Error(), want) || !strings.Contains(err.Error(), "column i:") {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
