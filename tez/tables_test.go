package tez_test

import (
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/tezling/tezling/tez"
)

type Flat struct {
	UserID int64
	Small  int8
	Count  uint32
	Ratio  float32
	Score  *float64
	Fine   bool
	Name   string `column:"full name"`
	Note   tez.Text
	Raw    []byte
	Day    time.Time `sql:"date"`
	At     *time.Time
	Price  string  `sql:"decimal(30,2)"`
	Fee    float64 `sql:"decimal(8,2)"`
}

type Nested struct {
	Flat
	Tags   []string
	Counts map[string]*int32
	Home   *struct {
		City string
		Zips []int
	}
}

func randomFlat(r *rand.Rand) Flat {
	texts := []string{"a", "Grüße, 世界", "two\nlines", `"quoted"`, " padded ", `back\slash`, "NULL", "\x01"}
	f := Flat{
		UserID: int64(r.Uint64()), Small: int8(r.Uint32()), Count: r.Uint32(), Ratio: r.Float32() * 1e-9, Fine: r.IntN(2) == 0,
		Name: texts[r.IntN(len(texts))], Note: tez.Text(fmt.Sprint("n", r.Uint32())), Raw: []byte{0, 0xFF, byte(r.Uint32())},
		Day:   time.Date(1+r.IntN(9999), time.March, 1+r.IntN(28), 0, 0, 0, 0, time.UTC),
		Price: fmt.Sprintf("-1%020d.%02d", r.Uint64(), r.IntN(100)), Fee: float64(r.IntN(1e6)) / 100,
	}
	if r.IntN(3) > 0 {
		f.Score, f.At = new(math.Round(r.NormFloat64()*1e6)/1e3), new(time.Unix(r.Int64N(4e9)-1e9, r.Int64N(1e9)).UTC())
	}
	return f
}

func randomNested(r *rand.Rand) Nested {
	n := Nested{Flat: randomFlat(r)}
	if r.IntN(3) > 0 {
		n.Tags, n.Counts = []string{"x", n.Name, ""}, map[string]*int32{"none": nil, n.Name: new(r.Int32())}
		n.Home = &struct {
			City string
			Zips []int
		}{n.Name, []int{r.Int(), -1}}
	}
	return n
}

func roundTrip[Row any](t *testing.T, random func(*rand.Rand) Row, write sink[Row], read source[Row], codecs ...string) {
	r, rows := rand.New(rand.NewPCG(1, 2)), make([]Row, 2500)
	for i := range rows {
		rows[i] = random(r)
	}
	for _, codec := range append(codecs, "") {
		out := filepath.Join(t.TempDir(), "out")
		must(t, emit(t, &Emit[Row]{Rows: rows}, write, out, tez.Compression(codec)))
		wantRows(t, read, out, rows, tez.Set("mapreduce.input.fileinputformat.split.maxsize", "50000"), tez.Set("tez.grouping.split-count", "3"))
	}
	out := filepath.Join(t.TempDir(), "out")
	must(t, emit(t, &Emit[Row]{Rows: rows}, write, out, tez.PartitionBy("full name", "Fine")))
	wantRows(t, read, out, rows)
	must(t, emit(t, new(Emit[Row]), write, out, tez.Replace()))
	wantRows(t, read, out, nil)
	expect(t, listing(t, out), "_SUCCESS part.")
}

func TestRowsComeBackFromEachFormat(t *testing.T) {
	t.Run("Parquet", func(t *testing.T) { roundTrip(t, randomNested, tez.WriteParquet, tez.ReadParquet, " ZSTD") })
	t.Run("ORC", func(t *testing.T) { roundTrip(t, randomNested, tez.WriteORC, tez.ReadORC, "none") })
	t.Run("JSON", func(t *testing.T) { roundTrip(t, randomNested, tez.WriteJSON, tez.ReadJSON, "zstd") })
	t.Run("CSV", func(t *testing.T) { roundTrip(t, randomFlat, tez.WriteCSV, tez.ReadCSV, "gzip") })
}

type Visit struct {
	Day  time.Time `sql:"date"`
	Site *string
	Hits int
}

func may(day int) time.Time { return time.Date(2024, time.May, day, 0, 0, 0, 0, time.UTC) }

func TestPartitions(t *testing.T) {
	visits := []Visit{{may(1), new("a/b=c%41 é,*"), 1}, {may(1), nil, 2}, {may(2), new("x"), 3}, {may(3), new("x"), 4}}
	out := filepath.Join(t.TempDir(), "out")
	must(t, emit(t, &Emit[Visit]{Rows: visits}, tez.WriteORC, out, tez.PartitionBy("day", "site")))
	const want = "_SUCCESS day=2024-05-01/site=__HIVE_DEFAULT_PARTITION__/part.orc day=2024-05-01/site=a%2Fb%3Dc%2541 é,%2A/part.orc " +
		"day=2024-05-02/site=x/part.orc day=2024-05-03/site=x/part.orc"
	if got := listing(t, out); got != want {
		t.Errorf("got %s", got)
	}
	wantRows(t, tez.ReadORC, out, visits)
	wantRows(t, tez.ReadORC, out+"/day=2024-05-0[23]", visits[2:])

	must(t, os.WriteFile(out+"/day=2024-05-03/site=x/broken", []byte("no ORC"), 0o644))
	early := tez.Where("DAY", func(day string) bool { return day < "2024-05-03" })
	wantRows(t, tez.ReadORC, out, visits[:3], early)
	wantRows(t, tez.ReadORC, out, visits[1:2], early, tez.Where("site", func(site string) bool { return site == "" }))
	wantRows[Visit](t, tez.ReadORC, out, nil, tez.Where("day", func(string) bool { return false }))
	_, err := printed[Visit](t, tez.ReadORC, out, tez.Where("month", func(string) bool { return false }))
	expect(t, err, "tez.Where asks for month")

	own := tree(t, "day=2024-05-09/site=dir/a.csv", "site,hits\nfile,7\n")
	wantRows(t, tez.ReadCSV, own, []Visit{{may(9), new("file"), 7}})
	_, err = printed[Visit](t, tez.ReadCSV, tree(t, "day=soon/a.csv", "site,hits\n"))
	expect(t, err, "the directory day=soon does not suit the field Day")
}

func refusal[Row any](t *testing.T, read source[Row], path string, options ...tez.SourceOption) error {
	t.Helper()
	_, err := printed(t, read, path, options...)
	if _, started := errors.AsType[*tez.Failure](err); started {
		t.Errorf("the job was started: %v", err)
	}
	return err
}

func TestTablesAreCheckedBeforeTheJob(t *testing.T) {
	dir := t.TempDir()
	rows := &Emit[Visit]{Rows: []Visit{{may(1), nil, 1}}}
	must(t, errors.Join(emit(t, rows, tez.WriteParquet, dir+"/p"), emit(t, rows, tez.WriteORC, dir+"/o"), emit(t, rows, tez.WriteJSON, dir+"/j"), emit(t, rows, tez.WriteCSV, dir+"/c")))
	type lacking struct{ Hits, Misses *int }
	for path, read := range map[string]source[lacking]{"/p": tez.ReadParquet[lacking], "/o": tez.ReadORC[lacking], "/j": tez.ReadJSON[lacking], "/c": tez.ReadCSV[lacking]} {
		expect(t, refusal(t, read, dir+path), "Print.In: file:"+dir+path+"/part-", `it has no column misses, only "day", "site", "hits"`)
	}
	type optional struct {
		Hits   float64
		Misses int `column:",optional"`
	}
	wantRows(t, tez.ReadParquet, dir+"/p", []optional{{1, 0}})
	expect(t, refusal[wrongType](t, tez.ReadParquet, dir+"/p"), "the column hits: its type bigint cannot be read into a field of the type string")
	expect(t, refusal[Visit](t, tez.ReadParquet, dir+"/o"), "it is a file of ORC; read it with tez.ReadORC")
	expect(t, refusal[Visit](t, tez.ReadCSV, dir+"/p"), "tez.ReadParquet")
	expect(t, refusal[Visit](t, tez.ReadJSON, dir+"/o"), "tez.ReadORC")
	expect(t, refusal[Visit](t, tez.ReadCSV, dir+"/j"), "tez.ReadJSON")
	expect(t, refusal[Visit](t, tez.ReadCSV, dir), dir+"/c is a directory", "tez.Recursive")
	expect(t, refusal[Visit](t, tez.ReadORC, dir+"/o", tez.Separator(';')), "Separator is only for CSV")
	expect(t, refusal[Nested](t, tez.ReadCSV, dir+"/c"), "Tags is a []string, which a cell of CSV cannot hold")
	expect(t, emit(t, rows, tez.WriteORC, dir+"/x", tez.PartitionBy("month")), `PartitionBy names "month"`)
	expect(t, emit(t, rows, tez.WriteORC, dir+"/x", tez.Compression("gzip")), "only lz4, none, snappy, zlib, zstd")
	expect(t, emit(t, rows, tez.WriteORC, dir+"/x", tez.ReplacePartitions()), "needs PartitionBy")
}

type wrongType struct{ Hits string }

type Sift struct {
	Visits tez.In[tez.Nothing, Visit]
	Bad    tez.Out[tez.Nothing, tez.BadRow]
}

func (p *Sift) Run(t *tez.Task) error {
	for _, visit := range p.Visits.All() {
		t.Counter("hits", filepath.Base(p.Visits.File())).Add(int64(visit.Hits))
	}
	return nil
}

func TestBadRows(t *testing.T) {
	in := tree(t, "a.csv", "day,site,hits\n2024-05-01,\"x\ny\",many\n2024-05-01,x,2\n2024-05-01,x\n", "b.csv", "hits,day,site\n5,2024-05-01,\n")
	_, err := printed[Visit](t, tez.ReadCSV, in)
	expect(t, err, "a.csv: line 3, column hits: \"many\" is not a number", "_000000_0")

	p, dag, out := new(Sift), tez.NewDAG("sift"), t.TempDir()+"/bad"
	tez.Init(p)
	dag.Vertex("Sift", p)
	tez.ReadCSV(dag, &p.Visits, in, tez.BadRowsTo(&p.Bad))
	tez.WriteJSON(dag, &p.Bad, out)
	result, report, err := runLocally(t, dag, tez.HideTezCounters())
	must(t, err)
	expect(t, report, "hits\n\ta.csv=2\n\tb.csv=5\ntezling\n\tBAD_ROWS=2\n")
	if strings.Contains(report, "org.apache") || result.Counters["org.apache.tez.common.counters.TaskCounter"]["OUTPUT_RECORDS"] != 2 {
		t.Errorf("the report is %s, and the counters are %v", report, result.Counters)
	}
	file := "file:" + in + "/a.csv"
	wantRows(t, tez.ReadJSON, out, []tez.BadRow{
		{File: file, Offset: 14, Line: 3, Column: "hits", Problem: `"many" is not a number`, Text: "2024-05-01,\"x\ny\",many"},
		{File: file, Offset: 51, Line: 5, Problem: "the row has 2 cells, but the header names 3", Text: "2024-05-01,x"},
	})
}

func TestNullNeedsAPointer(t *testing.T) {
	type maybe struct{ N *int64 }
	type plain struct{ N int8 }
	dir := t.TempDir()
	must(t, emit(t, &Emit[maybe]{Rows: []maybe{{new(int64(1))}, {}}}, tez.WriteParquet, dir+"/null"))
	must(t, emit(t, &Emit[maybe]{Rows: []maybe{{new(int64(128))}}}, tez.WriteORC, dir+"/large"))
	_, err := printed[plain](t, tez.ReadParquet, dir+"/null")
	expect(t, err, "row 2, column n: there is no value")
	_, err = printed[plain](t, tez.ReadORC, dir+"/large")
	expect(t, err, "row 1, column n: 128 does not fit the type int8")
}

func TestReadTextRefusesBinaryFormats(t *testing.T) {
	dir := tree(t, "avro", "Obj\x01\x02\x16avro.schema\x0c\"long\"\x000123456789abcdef", "texts/a", "PAR1 is a word\nPAR1", "texts/b", "ORC\n", "texts/c", "Obj\x01", "texts/d", "x", "texts/e", "")
	rows := &Emit[Visit]{Rows: []Visit{{may(1), nil, 1}}}
	must(t, errors.Join(emit(t, rows, tez.WriteParquet, dir+"/p"), emit(t, rows, tez.WriteORC, dir+"/o")))
	for _, splitSize := range []string{"3", "100000"} {
		for path, want := range map[string]string{"/p": "tez.ReadParquet", "/o": "tez.ReadORC", "/avro": "a file of Avro", "": "tez.Recursive"} {
			_, _, err := copyLines(t, new(CopyLines), dir+path, tez.Set("mapreduce.input.fileinputformat.split.maxsize", splitSize))
			expect(t, err, want)
		}
		lines, _, err := copyLines(t, new(CopyLines), dir+"/texts", tez.Set("mapreduce.input.fileinputformat.split.maxsize", splitSize))
		if want := []string{"ORC", "Obj\x01", "PAR1", "PAR1 is a word", "x"}; !slices.Equal(lines, want) {
			t.Errorf("got %q, %v", lines, err)
		}
	}
}
