package merge_test

import (
	"bytes"
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"testing/synctest"

	"pgregory.net/rapid"

	"github.com/tezling/tezling/child/ipo"
	"github.com/tezling/tezling/internal/base/memory"
	"github.com/tezling/tezling/internal/base/writable"
	"github.com/tezling/tezling/internal/shuffle/ifile"
	"github.com/tezling/tezling/internal/shuffle/merge"
	"github.com/tezling/tezling/internal/testkit/shuffletest"
)

type record = shuffletest.Record

func init() { _ = flag.Set("rapid.seed", "1") } // the command line may still choose another

// open returns a reader for each segment of a file, named by its number.
func open(t testing.TB, file []byte, index []ifile.Extent) []*ifile.Reader {
	readers := make([]*ifile.Reader, len(index))
	for i, e := range index {
		readers[i] = ifile.NewReader(memory.Unlimited(), nil)
		readers[i].Reset(fmt.Sprint("segment ", i), bytes.NewReader(file), e)
	}
	return readers
}

func groups(ctx context.Context, order writable.Order, readers []*ifile.Reader) *merge.Groups {
	return merge.NewGroups(ctx, ipo.Schema{}, order, readers, func(bool) {})
}

// copyAll reads in batches, whose bytes it then overwrites.
func copyAll(g *merge.Groups, size int) (records []record) {
	var taken [][]byte
	batch := ifile.Copies{Keys: make([]string, size), Values: make([]string, size), Take: func(n int) ([]byte, error) {
		taken = append(taken, make([]byte, n))
		return taken[len(taken)-1], nil
	}}
	for more := true; more; more = batch.Full() {
		batch.Reset()
		g.CopyTo(&batch)
		for i := range batch.Len() {
			records = append(records, record{Key: []byte(batch.Keys[i]), Value: []byte(batch.Values[i])})
		}
		for _, room := range taken {
			clear(room)
		}
		taken = nil
	}
	return records
}

// write merges readers into a new segment on dst.
func write(ctx context.Context, dst io.Writer, order writable.Order, readers []*ifile.Reader) (ifile.Extent, int64, error) {
	w, err := ifile.NewWriter(memory.Unlimited(), dst, nil)
	if err != nil {
		return ifile.Extent{}, 0, err
	}
	defer w.Free()
	n, err := merge.Write(ctx, w, order, readers, new(ipo.Progress))
	e, _ := w.Close()
	return e, n, errors.Join(err, w.Flush())
}

func producers(t testing.TB, shape string, ways, each int) ([]byte, []ifile.Extent) {
	segments := make([][]record, ways)
	for i := range segments {
		segments[i] = shuffletest.Sorted(shape, i, each)
	}
	return shuffletest.File(t, nil, segments...)
}

func TestMergeEqualsSort(t *testing.T) {
	// Few letters make ties; 0 and 255 are the prefix's padding and an ended source's prefix.
	letters := func(least, most int) *rapid.Generator[[]byte] {
		return rapid.SliceOfN(rapid.SampledFrom([]byte{0, 'a', 255}), least, most)
	}
	raw := rapid.Custom(func(t *rapid.T) []byte {
		start := rapid.SampledFrom([]string{"", "aaaa", "aaaaaaa", "aaaaaaaaaa", "aaaaaaaaaaaaaaaa", "\x00\x00\x00\x00\x00\x00\x00", "\xff\xff\xff\xff\xff\xff\xff"}).Draw(t, "start")
		return append([]byte(start), letters(0, 3).Draw(t, "rest")...)
	})
	text := rapid.Map(raw, func(b []byte) []byte { return shuffletest.Text(string(b)) })
	long := rapid.Map(letters(1, 1), func(b []byte) []byte { return append([]byte("\x7f\xff\xff\xff\xff\xff\xff"), b...) })
	for name, c := range map[string]struct {
		order writable.Order
		keys  *rapid.Generator[[]byte]
	}{
		"text":    {writable.Text.Order, text},
		"bytes":   {writable.ByteOrder, raw},
		"reverse": {writable.Text.Order.Reverse(), text},
		"long":    {writable.Long.Order, long},
		"null":    {writable.Null.Order, letters(0, 0)},
	} {
		t.Run(name, rapid.MakeCheck(func(rt *rapid.T) {
			byKey := func(a, b record) int { return c.order.Compare(a.Key, b.Key) }
			segments := make([][]record, rapid.IntRange(0, 9).Draw(rt, "ways"))
			for i := range segments {
				for _, key := range rapid.SliceOfN(c.keys, 0, 12).Draw(rt, "keys") {
					r := record{Key: key, Value: bytes.Repeat([]byte{byte(i)}, rapid.SampledFrom([]int{0, 4, 4, 200}).Draw(rt, "size"))}
					segments[i] = append(segments[i], slices.Repeat([]record{r}, rapid.SampledFrom([]int{1, 1, 1, 1, 1, 2, 3, 90}).Draw(rt, "copies"))...)
				}
				slices.SortStableFunc(segments[i], byKey)
			}
			file, index := shuffletest.File(t, nil, segments...)
			want := slices.SortedFunc(slices.Values(slices.Concat(segments...)), byKey)
			keys := slices.CompactFunc(slices.Clone(want), func(a, b record) bool { return byKey(a, b) == 0 })

			g := groups(t.Context(), c.order, open(t, file, index))
			got, n := shuffletest.ReadGroups(g)
			if err := errors.Join(g.Err(), shuffletest.CheckMerged(c.order, got, want)); err != nil || n != len(keys) {
				rt.Fatalf("%d of %d groups: %v", n, len(keys), err)
			}

			g = groups(t.Context(), c.order, open(t, file, index))
			got = copyAll(g, rapid.IntRange(1, 100).Draw(rt, "batch"))
			counted, values := g.Counts()
			if err := errors.Join(g.Err(), shuffletest.CheckMerged(c.order, got, want)); err != nil || int(counted) != len(keys) || int(values) != len(want) {
				rt.Fatalf("copied %d of %d groups, and %d of %d values: %v", counted, len(keys), values, len(want), err)
			}

			// Values that are skipped are not counted.
			g = groups(t.Context(), c.order, open(t, file, index))
			var read int64
			for _, want := range keys {
				if key, ok := g.NextKey(); !ok || !bytes.Equal(key, want.Key) {
					rt.Fatalf("got the key %q, want %q", key, want.Key)
				}
				for range rapid.IntRange(0, 4).Draw(rt, "values") {
					if _, ok := g.NextValue(); ok {
						read++
					}
				}
				if _, values := g.Counts(); values != read {
					rt.Fatalf("counted %d values, not %d", values, read)
				}
			}

			var merged bytes.Buffer
			e, count, err := write(t.Context(), &merged, c.order, open(t, file, index))
			got = shuffletest.ReadAll(open(t, merged.Bytes(), []ifile.Extent{e})[0])
			if err := errors.Join(err, shuffletest.CheckMerged(c.order, got, want)); err != nil || count != int64(len(want)) {
				rt.Fatalf("wrote %d of %d records: %v", count, len(want), err)
			}
		}))
	}
}

// The keys are many, so that the tree starts to skip what they share, and come in
// families, so that it has to stop again.
func TestKeysThatStartAlike(t *testing.T) {
	long := strings.Repeat("x", 600)
	families := []string{"", "http://example.org/", "http://example.org/a/b/c/d/e/", "http://example.org/\xff\xff\xff\xff\xff\xff\xff", "http://example.org0", long, long + "y"}
	order := writable.Text.Order
	byKey := func(a, b record) int { return order.Compare(a.Key, b.Key) }
	for _, ways := range []int{1, 2, 3, 7} {
		random := rand.New(rand.NewPCG(uint64(ways), 0))
		segments := make([][]record, ways)
		for i := range segments {
			for range 20_000 / (1 + i) {
				key := []byte(families[random.IntN(len(families)-i%3)])
				for range random.IntN(14) {
					key = append(key, "\x00a\xff"[random.IntN(3)])
				}
				segments[i] = append(segments[i], record{Key: shuffletest.Text(string(key)), Value: []byte{byte(i)}})
			}
			slices.SortStableFunc(segments[i], byKey)
		}
		file, index := shuffletest.File(t, nil, segments...)
		want := slices.SortedFunc(slices.Values(slices.Concat(segments...)), byKey)
		keys := len(slices.CompactFunc(slices.Clone(want), func(a, b record) bool { return byKey(a, b) == 0 }))

		g := groups(t.Context(), order, open(t, file, index))
		got, n := shuffletest.ReadGroups(g)
		if err := errors.Join(g.Err(), shuffletest.CheckMerged(order, got, want)); err != nil || n != keys {
			t.Errorf("%d ways: %d of %d groups: %v", ways, n, keys, err)
		}
		g = groups(t.Context(), order, open(t, file, index))
		got = copyAll(g, 100)
		counted, _ := g.Counts()
		if err := errors.Join(g.Err(), shuffletest.CheckMerged(order, got, want)); err != nil || int(counted) != keys {
			t.Errorf("%d ways: copied %d of %d groups: %v", ways, counted, keys, err)
		}
		var merged bytes.Buffer
		e, _, err := write(t.Context(), &merged, order, open(t, file, index))
		got = shuffletest.ReadAll(open(t, merged.Bytes(), []ifile.Extent{e})[0])
		if err := errors.Join(err, shuffletest.CheckMerged(order, got, want)); err != nil {
			t.Errorf("%d ways: writing: %v", ways, err)
		}
	}
}

func TestWriteKeepsKeysThatOnlyCompareAsEqual(t *testing.T) {
	nans := []record{{Key: []byte{0x7f, 0xc0, 0, 0}}, {Key: []byte{0x7f, 0xc0, 0, 1}}}
	file, index := shuffletest.File(t, nil, nans[:1], nans[1:])
	var merged bytes.Buffer
	e, _, err := write(t.Context(), &merged, writable.Float.Order, open(t, file, index))
	got := shuffletest.ReadAll(open(t, merged.Bytes(), []ifile.Extent{e})[0])
	if err := errors.Join(err, shuffletest.CheckMerged(writable.Float.Order, got, nans)); err != nil {
		t.Error(err)
	}
}

func TestRepeatsAreNotCompared(t *testing.T) {
	run := slices.Repeat([]record{{Key: shuffletest.Text("same"), Value: []byte{1}}}, 100_000)
	file, index := shuffletest.File(t, nil, run, run)
	comparisons := 0
	order := writable.Order{Prefix: func([]byte) uint64 { return 0 }, Compare: func(_, _ []byte) int { comparisons++; return 0 }}
	if n := shuffletest.Skim(groups(t.Context(), order, open(t, file, index))); n != 2*len(run) || comparisons > 3 {
		t.Errorf("%d values took %d comparisons", n, comparisons)
	}
}

func TestCorruptSegmentEndsTheMerge(t *testing.T) {
	file, index := producers(t, "unique", 3, 10_000)
	file[index[2].Offset-1]++
	g := groups(t.Context(), writable.Text.Order, open(t, file, index))
	shuffletest.Skim(g)
	_, _, writeErr := write(t.Context(), io.Discard, writable.Text.Order, open(t, file, index))
	for _, err := range []error{g.Err(), writeErr} {
		if !errors.Is(err, ifile.ErrCorrupt) || !strings.Contains(err.Error(), "segment 1") {
			t.Errorf("got %v", err)
		}
	}
}

func TestCancellation(t *testing.T) {
	file, index := producers(t, "unique", 2, 10_000)
	synctest.Test(t, func(t *testing.T) {
		stopped := errors.New("stopped")
		ctx, cancel := context.WithCancelCause(t.Context())
		g := groups(ctx, writable.Text.Order, open(t, file, index))
		g.NextKey()
		cancel(stopped)
		synctest.Wait()
		if _, ok := g.NextKey(); ok || !errors.Is(g.Err(), stopped) {
			t.Errorf("the groups go on, with %v", g.Err())
		}
		if _, n, err := write(ctx, io.Discard, writable.Text.Order, open(t, file, index)); !errors.Is(err, stopped) || n > 10_000 {
			t.Errorf("wrote %d records, with %v", n, err)
		}
	})
}

func benchmark(b *testing.B, run func(*testing.B, []*ifile.Reader) int) {
	const ways, each = 16, 25_000
	for _, shape := range shuffletest.Shapes {
		b.Run(shape, func(b *testing.B) {
			file, index := producers(b, shape, ways, each)
			b.SetBytes(int64(len(file)))
			shuffletest.Measure(b, ways*each, func() {
				if n := run(b, open(b, file, index)); n != ways*each {
					b.Fatalf("merged %d records", n)
				}
			})
		})
	}
}

func BenchmarkGroups(b *testing.B) {
	benchmark(b, func(b *testing.B, readers []*ifile.Reader) int {
		return shuffletest.Skim(groups(b.Context(), writable.Text.Order, readers))
	})
}

func BenchmarkWrite(b *testing.B) {
	benchmark(b, func(b *testing.B, readers []*ifile.Reader) int {
		_, n, _ := write(b.Context(), io.Discard, writable.Text.Order, readers)
		return int(n)
	})
}

func BenchmarkRepeatedValue(b *testing.B) {
	run := slices.Repeat([]record{{Key: shuffletest.Text("the"), Value: []byte{0, 0, 0, 1}}}, 1_000_000)
	file, index := shuffletest.File(b, nil, run)
	shuffletest.Measure(b, len(run), func() {
		shuffletest.Skim(groups(b.Context(), writable.Text.Order, open(b, file, index)))
	})
}
