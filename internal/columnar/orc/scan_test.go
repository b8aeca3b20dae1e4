package orc

import (
	"errors"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"google.golang.org/protobuf/proto"

	"github.com/tezling/tezling/child/ipo"
	"github.com/tezling/tezling/internal/base/memory"
	"github.com/tezling/tezling/internal/columnar"
	"github.com/tezling/tezling/internal/testkit/scantest"
	"github.com/tezling/tezling/internal/testkit/vfstest"
	"github.com/tezling/tezling/internal/wire/pb/orcpb"
)

func checkLazyReads(t *testing.T, s sample, r Request, rounds int) {
	scantest.CheckLazyReads(t, s.values(t, r), r.Fields, rounds, func() columnar.Scanner { return s.scan(t, r) })
}

// checkSkipping scans with random conditions, and returns how many rows were left out in all.
func checkSkipping(t *testing.T, s sample, r Request, rounds int) (skipped int) {
	all := s.values(t, r)
	random := rand.New(rand.NewPCG(3, 4))
	for range rounds {
		field, other := random.IntN(len(r.Fields)), random.IntN(len(r.Fields))
		c := columnar.Condition{Null: true}
		if x := all[random.IntN(len(all))][field]; !x.Null && !math.IsNaN(x.Float) {
			open := columnar.Value{Null: true}
			spans := []columnar.Span{{Low: x, High: x}, {Low: x, High: x}, {Low: x, High: open}, {Low: open, High: x}}
			c = columnar.Condition{Spans: []columnar.Span{spans[random.IntN(len(spans))]}}
		}
		narrow := r
		narrow.Fields, narrow.Conditions = []columnar.Field{r.Fields[field], r.Fields[other]}, []columnar.Condition{c}
		got := s.values(t, narrow)
		skipped += len(all) - len(got)
		got = slices.DeleteFunc(got, func(row []columnar.Value) bool { return !scantest.Passes(c, row[0]) })
		want := slices.DeleteFunc(slices.Clone(all), func(row []columnar.Value) bool { return !scantest.Passes(c, row[field]) })
		if !slices.EqualFunc(got, want, func(x, y []columnar.Value) bool {
			return scantest.Same(x[0], y[field]) && scantest.Same(x[1], y[other])
		}) {
			t.Fatalf("%+v on %s gives %d rows, which are not the %d wanted", c, r.Fields[field].Name, len(got), len(want))
		}
	}
	return skipped
}

func TestLazyReadsEqualFullReads(t *testing.T) {
	s := load(t, "testdata/zlib.orc")
	checkLazyReads(t, s, s.everything(), 40)
}

func TestSkippingLosesNoRow(t *testing.T) {
	s := load(t, "testdata/zlib.orc")
	for _, field := range s.everything().Fields {
		r := Request{Length: s.reader.Size(), Fields: []columnar.Field{field}}
		// The smallints of every group span nearly all values.
		if checkSkipping(t, s, r, 25) == 0 && field.Type.Kind != columnar.SmallInt && !field.Type.Kind.IsNested() {
			t.Errorf("no condition on %s skipped anything", field.Name)
		}
	}
}

func TestSkipsByDictionary(t *testing.T) {
	s := load(t, "testdata/zlib.orc")
	absent := columnar.Value{String: "ab-"} // within the bounds
	r := Request{Length: s.reader.Size(), Fields: scantest.Fields(t, "v:varchar(7)"), ByName: true}
	r.Conditions = []columnar.Condition{{Spans: []columnar.Span{{Low: absent, High: absent}}}}
	if rows := s.values(t, r); len(rows) != 0 {
		t.Errorf("%d rows were not skipped", len(rows))
	}
}

func TestSplitsCoverEachRowOnce(t *testing.T) {
	s := load(t, "testdata/tiny.orc")
	r := s.everything()
	all := s.values(t, r)
	second := s.stripes[1].streams.start
	for _, size := range []int64{1, 3, 100, second - 1, second, second + 1, s.reader.Size()} {
		var got [][]columnar.Value
		for r.Start, r.Length = 0, size; r.Start < s.reader.Size(); r.Start += size {
			got = append(got, s.values(t, r)...)
		}
		if !slices.EqualFunc(got, all, func(x, y []columnar.Value) bool { return slices.EqualFunc(x, y, scantest.Same) }) {
			t.Errorf("splits of %d bytes give %d rows, which are not the file's %d", size, len(got), len(all))
		}
	}
}

func TestSharesCoverEachRowOnce(t *testing.T) {
	for _, path := range []string{"testdata/tiny.orc", "testdata/zlib.orc"} {
		s := load(t, path)
		for _, r := range []Request{s.everything(), {Length: s.reader.Size()}} {
			scantest.CheckShares(t, func(share columnar.Share) [][]columnar.Value {
				r.Share = share
				return s.values(t, r)
			})
		}
	}
}

func TestCountingReadsNothing(t *testing.T) {
	s := load(t, "testdata/zlib.orc")
	s.reader.BytesRead = 0
	rows := s.values(t, Request{Length: s.reader.Size()})
	if len(rows) != 7000 || s.reader.BytesRead != 0 {
		t.Errorf("counted %d rows by reading %d bytes", len(rows), s.reader.BytesRead)
	}
}

func TestFileEndsAtTheGivenLength(t *testing.T) {
	s := load(t, "testdata/tiny.orc")
	// Its writer flushed a footer after the first stripe, as a streaming writer does.
	for length, want := range map[int64]int64{0: 0, s.stripes[1].streams.start: 25} {
		f, err := Open(vfstest.Account(t), s.reader, length)
		vfstest.Must(t, err)
		if got := (sample{f, s.reader}).values(t, s.everything()); f.Rows() != want || len(got) != int(want) {
			t.Errorf("the first %d bytes state %d rows and give %d, not %d", length, f.Rows(), len(got), want)
		}
	}
}

func TestUnnamedColumnsGoByPosition(t *testing.T) {
	s := load(t, "testdata/unnamed.orc")
	columns, err := s.match(Request{ByName: true, Fields: scantest.Fields(t, "id:int name:string")})
	if err != nil || columns[1] == nil || columns[1].Name != "_col1" {
		t.Errorf("got %v, %v", columns, err)
	}
}

func TestRefusalsNameTheirCause(t *testing.T) {
	fifth := []columnar.Field{{Name: "tags", Position: 5}}
	for _, c := range []struct {
		file       string
		request    Request
		code, text string
	}{
		{"tiny", Request{Fields: fifth}, ipo.ReasonHiveType, "tags is void in the table, but array<int>"},
		{"tiny", Request{Fields: scantest.Fields(t, "flag:string")}, ipo.ReasonHiveType, "flag is string in the table, but boolean"},
		{"events", Request{}, ipo.ReasonInputFormat, "ACID"},
	} {
		err := load(t, "testdata/"+c.file+".orc").Check(c.request)
		var refusal *ipo.Unsupported
		if !errors.As(err, &refusal) || refusal.Code != c.code || !strings.Contains(refusal.Reason, c.text) {
			t.Errorf("got %v, want %q", err, c.text)
		}
	}
}

func TestRefusesWhatTheTailRulesOut(t *testing.T) {
	encrypted, err := proto.Marshal(&orcpb.Footer{Encryption: []byte{}, Types: []*orcpb.Type{{Kind: new(uint32(structKind))}}})
	vfstest.Must(t, err)
	for text, script := range map[string]*orcpb.PostScript{
		"BROTLI":           {Compression: new(uint32(brotli))},
		"codec number 77":  {Compression: new(uint32(77))},
		"version [1 9999]": {Version: []uint32{1, 9999}},
		"encrypted":        {FooterLength: new(uint64(len(encrypted)))},
	} {
		tail, err := proto.Marshal(script)
		vfstest.Must(t, err)
		file := scantest.InMemory(slices.Concat([]byte(magic), encrypted, tail, []byte{byte(len(tail))}))
		f, err := Open(vfstest.Account(t), file, file.Size())
		vfstest.Must(t, err)
		_, err = f.Scan(vfstest.Account(t), file, Request{})
		if !errors.As(err, new(*ipo.Unsupported)) || !strings.Contains(err.Error(), text) {
			t.Errorf("got %v, want %q", err, text)
		}
	}
}

func TestShortageOfMemoryIsAnError(t *testing.T) {
	s := load(t, "testdata/zlib.orc")
	account := memory.NewLedger(40 << 10).Open()
	err := readAll(account, s.File, s.reader, s.everything())
	if err == nil || errors.Is(err, errDamaged) || account.Held() != 0 {
		t.Errorf("got %v, and %d bytes are still held", err, account.Held())
	}
}

func TestBatchesAllocateNothing(t *testing.T) {
	s := load(t, "testdata/zlib.orc")
	r := s.everything()
	scanner, err := s.Scan(vfstest.Account(t), s.reader, r)
	vfstest.Must(t, err)
	defer scanner.Close()
	batch := func() {
		size, _ := scanner.Next()
		for field := range r.Fields {
			if _, failure := scanner.Column(field, columnar.FirstRows(size)); failure != nil {
				err = failure
			}
		}
	}
	batch()
	batch()
	// A buffer may still grow, and a column that was all NULL may still have to begin.
	if count := testing.AllocsPerRun(2, batch); count >= float64(len(r.Fields)) || err != nil {
		t.Errorf("a batch allocates %v times: %v", count, err)
	}
}
