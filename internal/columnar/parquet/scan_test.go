package parquet

import (
	"errors"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/tezling/tezling/child/ipo"
	"github.com/tezling/tezling/internal/base/memory"
	"github.com/tezling/tezling/internal/columnar"
	"github.com/tezling/tezling/internal/testkit/scantest"
	"github.com/tezling/tezling/internal/testkit/vfstest"
)

func checkLazyReads(t *testing.T, s sample, r Request, rounds int) {
	scantest.CheckLazyReads(t, s.values(t, r), r.Fields, rounds, func() columnar.Scanner { return s.scan(t, r) })
}

func randomCondition(random *rand.Rand, field int, x columnar.Value) columnar.Condition {
	if x.Null || math.IsNaN(x.Float) {
		return columnar.Condition{Field: field, Null: true}
	}
	open := columnar.Value{Null: true}
	spans := []columnar.Span{{Low: x, High: x}, {Low: x, High: x}, {Low: x, High: open}, {Low: open, High: x}}
	return columnar.Condition{Field: field, Spans: []columnar.Span{spans[random.IntN(len(spans))]}}
}

// checkSkipping scans with one or two random conditions, and returns how many rows were left out in all.
func checkSkipping(t *testing.T, s sample, r Request, rounds int) (skipped int) {
	all := s.values(t, r)
	random := rand.New(rand.NewPCG(3, 4))
	for range rounds {
		a, b, model := random.IntN(len(r.Fields)), random.IntN(len(r.Fields)), all[random.IntN(len(all))]
		narrow := r
		narrow.Fields = []columnar.Field{r.Fields[a], r.Fields[b]}
		narrow.Conditions = []columnar.Condition{randomCondition(random, 0, model[a]), randomCondition(random, 1, model[b])}[:1+random.IntN(2)]
		fails := func(row []columnar.Value) bool {
			return slices.ContainsFunc(narrow.Conditions, func(c columnar.Condition) bool { return !scantest.Passes(c, row[c.Field]) })
		}
		var want [][]columnar.Value
		for _, row := range all {
			want = append(want, []columnar.Value{row[a], row[b]})
		}
		got := s.values(t, narrow)
		skipped += len(all) - len(got)
		got, want = slices.DeleteFunc(got, fails), slices.DeleteFunc(want, fails)
		if !sameRows(got, want) {
			t.Fatalf("%+v on %v gives %d rows, which are not the %d wanted", narrow.Conditions, narrow.Fields, len(got), len(want))
		}
	}
	return skipped
}

func sameRows(a, b [][]columnar.Value) bool {
	return slices.EqualFunc(a, b, func(x, y []columnar.Value) bool { return slices.EqualFunc(x, y, scantest.Same) })
}

func TestEveryEncodingGivesHivesRows(t *testing.T) {
	for path := range tinySamples {
		t.Run(path, func(t *testing.T) {
			s := load(t, path)
			s.equalsListing(t, s.flat(), "testdata/tiny.txt")
			checkLazyReads(t, s, s.everything(), 200)
		})
	}
}

func TestLazyReadsEqualFullReads(t *testing.T) {
	s := load(t, pagedSample)
	checkLazyReads(t, s, s.everything(), 60)
}

func TestSkippingLosesNoRow(t *testing.T) {
	const rounds = 150
	s := load(t, pagedSample)
	changed := requestOf(t, "l:smallint i:decimal(8,1) d:float text:char(3) small:decimal(6,1) large:decimal(12,0) missing:int")
	for _, r := range []Request{s.everything(), changed} {
		if skipped := checkSkipping(t, s, r, rounds); skipped < rounds*int(s.Rows())/20 {
			t.Errorf("only %d rows were skipped in %d scans", skipped, rounds)
		}
	}
}

func TestSkipsByDictionary(t *testing.T) {
	s, r := load(t, "testdata/codes.parquet"), requestOf(t, "text:string")
	chunk := &s.groups[0].chunks[s.columnOf(r.Fields[0], false).leaf]
	absent := columnar.Value{String: chunk.low + "\x00"}
	r.Conditions = []columnar.Condition{{Spans: []columnar.Span{{Low: absent, High: absent}}}}
	if rows := s.values(t, r); len(rows) != 0 {
		t.Errorf("got %d rows", len(rows))
	}
	chunk.onlyCodes = false
	if rows := s.values(t, r); len(rows) == 0 {
		t.Error("statistics alone rule the value out")
	}
}

func TestSplitsCoverEachRowOnce(t *testing.T) {
	s := load(t, pagedSample)
	r := requestOf(t, "l:bigint text:string")
	want := s.values(t, r)
	for _, length := range []int64{997, 30_000, s.size - 1} {
		var got [][]columnar.Value
		for r.Start, r.Length = 0, length; r.Start < s.size; r.Start += length {
			got = append(got, s.values(t, r)...)
		}
		if int64(len(got)) != s.Rows() || !sameRows(got, want) {
			t.Errorf("splits of %d bytes give %d rows, which are not the file's %d", length, len(got), s.Rows())
		}
	}
}

func (s sample) checkShares(t *testing.T, r Request) {
	scantest.CheckShares(t, func(share columnar.Share) [][]columnar.Value {
		r.Share = share
		return s.values(t, r)
	})
}

func TestSharesCoverEachRowOnce(t *testing.T) {
	s := load(t, pagedSample)
	s.checkShares(t, s.everything())
}

func TestCountingReadsNothing(t *testing.T) {
	s := load(t, pagedSample)
	s.reader.BytesRead = 0
	if rows := s.values(t, requestOf(t, "")); int64(len(rows)) != s.Rows() || s.reader.BytesRead != 0 {
		t.Errorf("counted %d rows in %d bytes", len(rows), s.reader.BytesRead)
	}
}

func TestEmptyFileHasNoRows(t *testing.T) {
	reader := scantest.InMemory(nil)
	f, err := Open(vfstest.Account(t), reader)
	vfstest.Must(t, err)
	if rows := (sample{f, reader}).values(t, requestOf(t, "a:int")); len(rows) != 0 {
		t.Errorf("got %d rows", len(rows))
	}
}

func TestRefusalsNameTheirCause(t *testing.T) {
	for _, c := range []struct {
		columns, want string
		change        func(*File, *Request)
	}{
		{"nested:int", "column nested of a Parquet file: it is struct<x:int,y:int> in the file", nil},
		{"nested:struct<y:int,x:int>", "but struct<y:int,x:int> in the table", nil},
		{"d:int", "it is double in the file, but int in the table", nil},
		{"i:string", "it is int in the file, but string in the table", nil},
		{"day:timestamp", "it is date in the file", nil},
		{"small:decimal(12,3)", "it is decimal(12,2) in the file", func(_ *File, r *Request) { r.Vectorized = true }},
		{"time:timestamp", "Mars/Olympus", func(f *File, _ *Request) { f.writerZone = property{"Mars/Olympus", true} }},
		{"l:bigint", "the codec BROTLI", func(f *File, _ *Request) { f.groups[0].chunks[0].codec = 4 }},
		{"l:bigint", "the codec number 99", func(f *File, _ *Request) { f.groups[0].chunks[0].codec = 99 }},
		{"l:bigint", "in another file", func(f *File, _ *Request) { f.groups[0].chunks[0].elsewhere = true }},
		{"b:boolean", "it is encrypted", func(f *File, _ *Request) { f.groups[0].chunks[1].encrypted = true }},
		{"", "first column", func(f *File, _ *Request) { f.groups[0].chunks[0].encrypted = true }},
	} {
		s, r := load(t, "testdata/plain.parquet"), requestOf(t, c.columns)
		if c.change != nil {
			c.change(s.File, &r)
		}
		wantRefusal(t, s.Check(r), c.want)
	}
	f, err := Open(vfstest.Account(t), scantest.InMemory([]byte("PARE and a secret PARE")))
	vfstest.Must(t, err)
	wantRefusal(t, f.Check(Request{}), "is encrypted")
}

func wantRefusal(t *testing.T, err error, text string) {
	t.Helper()
	if refusal, ok := errors.AsType[*ipo.Unsupported](err); !ok || !strings.Contains(refusal.Reason, text) {
		t.Errorf("got %v, want a refusal with %q", err, text)
	}
}

func TestShortageOfMemoryIsAnError(t *testing.T) {
	s := load(t, pagedSample)
	account := memory.NewLedger(40 << 10).Open()
	err := readAll(account, s.File, s.reader, s.everything())
	if err == nil || errors.Is(err, errDamaged) || account.Held() != 0 {
		t.Errorf("got %v, and %d bytes are still held", err, account.Held())
	}
}
