package table

import (
	"bytes"
	"compress/gzip"
	"encoding/csv"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"golang.org/x/text/encoding/unicode"

	"github.com/tezling/tezling/internal/base/conf"
	"github.com/tezling/tezling/internal/base/memory"
	"github.com/tezling/tezling/internal/fs/filesys"
	"github.com/tezling/tezling/internal/fs/vfs"
	"github.com/tezling/tezling/internal/mrio/formats"
	"github.com/tezling/tezling/internal/shuffle"
	"github.com/tezling/tezling/internal/testkit/vfstest"
	"github.com/tezling/tezling/internal/twins/stock"
)

var (
	must    = vfstest.Must
	files   = filesys.New("me")
	catalog = stock.Catalog(files, shuffle.Service{})
)

func newJob() formats.Job {
	return formats.Job{Conf: conf.New(nil), Catalog: catalog, Account: memory.Unlimited()}
}

func save(t testing.TB, name, content string) string {
	name = filepath.Join(t.TempDir(), name)
	must(t, os.WriteFile(name, []byte(content), 0o600))
	return name
}

// read returns the rows of a file, in splits of a size.
func read[Row any](t testing.TB, spec Spec, name string, splitSize int64) (rows []Row, _ error) {
	r := &Reader{input: input{job: newJob(), spec: spec}}
	defer r.Close()
	must(t, r.Bind(reflect.TypeFor[Row](), nil))
	fsys, path, err := files.Resolve(vfs.Client(r.job.Conf), name)
	must(t, err)
	file, err := fsys.Open(t.Context(), path, 0, 0)
	must(t, err)
	defer file.Close()
	for start := int64(0); r.Err() == nil && (start == 0 || start < file.Size()); start += splitSize {
		must(t, r.Open(t.Context(), formats.Range{FS: fsys, Path: path, Start: start, Length: min(splitSize, file.Size()-start)}, file))
		for _, _, ok := r.Next(); ok; _, _, ok = r.Next() {
			rows = append(rows, *(*Row)(r.Row()))
		}
	}
	return rows, r.Err()
}

type sale struct {
	Day    time.Time `sql:"date"`
	User   string
	Amount int64
}

var sales = []sale{{time.Date(2024, 5, 13, 0, 0, 0, 0, time.UTC), "Zoë 张", 1200}, {time.Date(2024, 5, 14, 0, 0, 0, 0, time.UTC), "b", -5}}

const (
	cleanCSV  = "day,user,amount\n2024-05-13,Zoë 张,1200\n2024-05-14,b,-5\n"
	cleanJSON = `{"day":"2024-05-13","user":"Zoë 张","amount":1200}` + "\n" + `{"day":"2024-05-14","user":"b","amount":-5}` + "\n"
)

func utf16(text string, order unicode.Endianness) string {
	encoded, _ := unicode.UTF16(order, unicode.UseBOM).NewEncoder().String(text)
	return encoded
}

// asSaved returns the forms that any text file may have.
func asSaved(clean string) []string {
	crlf := strings.ReplaceAll(clean, "\n", "\r\n")
	return []string{
		clean, crlf, "\uFEFF" + crlf, strings.TrimSpace(clean), strings.ReplaceAll(clean, "\n", "\r"), strings.ReplaceAll(clean, "\n", "\r\r\n"),
		"\n \r\n" + strings.ReplaceAll(clean, "\n", "\n\n\t\n"), utf16(crlf, unicode.LittleEndian), utf16(clean, unicode.BigEndian),
	}
}

func wantSales(t *testing.T, spec Spec, name, content string) {
	t.Helper()
	name = save(t, name, content)
	for _, splitSize := range []int64{1, 2, 7, 1000} {
		if got, err := read[sale](t, spec, name, splitSize); err != nil || !slices.Equal(got, sales) {
			t.Errorf("%q in splits of %d gave %v, %v", content, splitSize, got, err)
		}
	}
}

func TestCSVAsPeopleSaveIt(t *testing.T) {
	for _, content := range append(asSaved(cleanCSV),
		"Sales of \"May\",,\n,,\nexported today\n"+cleanCSV+",,\n\x1A",
		" AMOUNT ,extra,\"User\",Day\n1200,x,Zoë 张,2024-05-13\n-5,,b,2024-05-14\n",
		"day, user, amount\n2024-05-13, \"Zoë 张\", 1200\n2024-05-14, b, -5\n",
		"day        ,user  ,amount\n2024-05-13 ,Zoë 张 ,1200\n2024-05-14 ,b     ,-5\n",
		"day,user,amount,\n2024-05-13,Zoë 张,1200,\n2024-05-14,b,-5\n",
		",day,user,amount\n0,2024-05-13,Zoë 张,1200\n1,2024-05-14,b,-5\n",
		"day,user,amount\n2024-05-13,Zoë 张,1200\n\uFEFFday,user,amount\n2024-05-14,b,-5\n",
		"day,user,amount\n13/05/2024,Zoë 张,\"1,200.00\"\n5/14/2024 0:00,b,−5.0\n",
		"day,amount,user\r\r\n2024-05-13,1200,Zoë 张\r\r\n2024-05-14,-5,b\r\r\n",
	) {
		wantSales(t, Spec{Format: CSV}, "in", content)
	}
	wantSales(t, Spec{Format: CSV, Separator: ';', DecimalMark: ','}, "in", "sep=;\nday;user;amount\n13.05.2024;Zoë 张;1.200\n14.05.2024;b;-5,00\n")
	wantSales(t, Spec{Format: CSV, Separator: '\t', DateLayout: "06.02.01"}, "in", "x\tday\tuser\tamount\n\t24.13.05\tZoë 张\t1200\n\t24.14.05\tb\t-5\n")
	var packed bytes.Buffer
	w := gzip.NewWriter(&packed)
	_, _ = w.Write([]byte("\uFEFF" + cleanCSV))
	must(t, w.Close())
	wantSales(t, Spec{Format: CSV}, "in.gz", packed.String())
}

func TestJSONAsPeopleSaveIt(t *testing.T) {
	array := "[\n" + strings.Replace(cleanJSON, "\n", ",\n", 1) + "]\n"
	for _, content := range slices.Concat(asSaved(cleanJSON), asSaved(array), []string{
		strings.ReplaceAll(array, "\n", ""), strings.NewReplacer("{", "{\n ", ",", ",\n ").Replace(cleanJSON),
		`{"Amount": 1.2e3, "x": {"amount": ["}\\"]}, "USER": "Zo\u00eb 张", "day": "May 13, 2024"}` + "\n" + `{"day":"2024-05-14T00:00:00+09:00","User":[],"user":"b","_user":"c","amount":" -5"}`,
	}) {
		wantSales(t, Spec{Format: JSON}, "in", content)
	}
}

func TestWhatIsRefused(t *testing.T) {
	const header = "day,user,amount\n2024-05-13,\"a\nb\",1\n"
	for _, c := range []struct {
		Format
		content, want string
	}{
		{CSV, "Title\n" + strings.ReplaceAll(cleanCSV, ",", ";"), "set the option tez.Separator(';')"},
		{CSV, strings.ReplaceAll(cleanCSV, ",", "\t"), `tez.Separator('\t')`},
		{CSV, "day,usr,amount\n", `it has no column user, only "day", "usr", "amount"`},
		{CSV, "2024-05-13,a,1\n", "it has no column day or user or amount"},
		{CSV, "2024-05-13,a,1\n" + cleanCSV, "line 1: the row may be data, but comes before the header"},
		{CSV, "2024-05-13,a,1,\nday,user,amount,note\n", "line 1: the row may be data"},
		{CSV, "day,user,amount,\n2024-05-13,a,1,200\n", "line 2: the row has 4 cells"},
		{CSV, "day,user,amount,size (\")\n", "line 1: a cell has a quote"},
		{CSV, `"day" , "user" , "amount"`, "line 1: a quote is not closed, or a space"},
		{CSV, `"Tag";"Nutzer";"Betrag"`, "tez.Separator(';')"},
		{CSV, "day,user,amount,user\n", "columns 2 and 4 are both called user"},
		{CSV, utf16(cleanCSV, unicode.LittleEndian)[2:], "its header is not UTF-8"},
		{CSV, "PK\x03\x04...", "save it as CSV"},
		{CSV, header + "2024-05-13,Zo\xEB,1\n", "line 4, column user: the text is not UTF-8"},
		{CSV, header + "2024-05-13,a,1,200\n", "line 4: the row has 4 cells, but the header names 3"},
		{CSV, header + "2024-05-13,a,\n", "line 4, column amount: there is no value"},
		{CSV, header + "Total,,1\n", `line 4, column day: "Total" is not a date`},
		{CSV, header + "01/05/2024,a,1\n", "is ambiguous"},
		{CSV, header + "2024-05-13,5\" disk,1\n", "line 4: a cell has a quote"},
		{CSV, header + "2024-05-13,\"open,1\n2024-05-13,a,1\n", "line 4: a quote is not closed"},
		{CSV, header + "2024-05-13,\"" + strings.Repeat("x\n", maxRecord), "line 4: a record has more than the limit of 8 MiB"},
		{JSON, cleanJSON + `{"day":"2024-05-13","user":"a"}`, "line 3, column amount: there is no value"},
		{JSON, cleanJSON + `{"day":"2024-05-13","amount":1}`, "line 3, column user: there is no value"},
		{JSON, cleanJSON + `{"day":"2024-05-13","user":"a","amount":1,"amount":2}`, "line 3, column amount: the object has it twice"},
		{JSON, cleanJSON + `{"day":"2024-05-13","user":"a","amount":1.5}`, "1.5 is not a whole number"},
		{JSON, cleanJSON + `{"day":1715558400}`, "column day: 1715558400 cannot be read into a field of the type time.Time"},
		{JSON, cleanJSON + `{'day':1}`, "line 3: it is not valid JSON"},
		{JSON, cleanJSON + "[1]", "line 3: it is not an object"},
		{JSON, cleanJSON + "\"" + strings.Repeat("x", 2*maxRecord), "line 3: a record has more than the limit"},
		{JSON, "[\n" + cleanJSON, "is not valid"},
		{JSON, "[" + strings.Replace(cleanJSON, "\n", ",\n", 1), "cut short"},
		{JSON, "[" + strings.Replace(cleanJSON, "\n", ",\n", 1) + ",", "cut short"},
	} {
		name := save(t, "in", c.content)
		for _, splitSize := range []int64{int64(len(c.content)/5 + 1), 1 << 30} {
			if _, err := read[sale](t, Spec{Format: c.Format}, name, splitSize); err == nil || !strings.Contains(err.Error(), c.want) {
				t.Errorf("%.100q gave %v, want %s", c.content, err, c.want)
			}
		}
	}
}

func TestADecimalCommaMakesEarlierPointsAmbiguous(t *testing.T) {
	for _, content := range []string{"x\n1.234\n\"12,5\"\n", "x\n\"12,5\"\n1.234\n"} {
		rows, err := read[struct{ X float64 }](t, Spec{Format: CSV}, save(t, "in", content), 100)
		if err == nil || !strings.Contains(err.Error(), "line 3") || !strings.Contains(err.Error(), "tez.DecimalMark") {
			t.Errorf("%q gave %v, %v", content, rows, err)
		}
	}
}

type twoTexts struct{ A, B string }

// The cells look like records, separators and ends of cells, which is what misleads a split.
func TestQuotedLineBreaksAtAnySplitSize(t *testing.T) {
	r := rand.New(rand.NewPCG(5, 6))
	for range 150 {
		pieces := []string{"\n", ",", `"`, "\n,", "x", "p,q\n"}[:2+r.IntN(5)]
		cell := func() (text string) {
			for range r.IntN(4) {
				text += pieces[r.IntN(len(pieces))]
			}
			return text
		}
		var content bytes.Buffer
		var want []twoTexts
		w := csv.NewWriter(&content)
		w.UseCRLF = r.IntN(2) == 0
		must(t, w.Write([]string{"a", "b"}))
		for range 8 {
			row := twoTexts{cell(), cell()}
			must(t, w.Write([]string{row.A, row.B}))
			if trim(row.A+row.B) != "" {
				want = append(want, row)
			}
		}
		w.Flush()
		splitSize := 1 + r.Int64N(12)
		if got, err := read[twoTexts](t, Spec{Format: CSV}, save(t, "in", content.String()), splitSize); err != nil || !slices.Equal(got, want) {
			t.Fatalf("%q in splits of %d gave %q, %v", &content, splitSize, got, err)
		}
	}
}

func TestASplitWithinALongQuote(t *testing.T) {
	plain, quoted := strings.Repeat(strings.Repeat("p", 1000)+",q\n", 10_000), strings.Repeat("p,q\n", 1<<20)
	rows, err := read[twoTexts](t, Spec{Format: CSV}, save(t, "in", "a,b\n"+plain+`"`+quoted+"\",\n"+plain), 3<<20)
	if err != nil || len(rows) != 20_001 || rows[10_000].A != quoted {
		t.Errorf("got %d rows, %v", len(rows), err)
	}
}

func fuzzSplits[Row any](f *testing.F, format Format, seeds ...string) {
	for _, seed := range seeds {
		f.Add(seed, uint8(5))
	}
	f.Fuzz(func(t *testing.T, content string, size uint8) {
		name := save(t, "in", content)
		whole, err := read[Row](t, Spec{Format: format}, name, 1<<30)
		split, splitErr := read[Row](t, Spec{Format: format}, name, int64(size)+1+int64(len(content)/20))
		if (err == nil) != (splitErr == nil) || err == nil && !reflect.DeepEqual(whole, split) {
			t.Errorf("whole it is %v, %v; in splits %v, %v", whole, err, split, splitErr)
		}
	})
}

func FuzzCSV(f *testing.F) {
	f.Add("0\nA, B\n\"\n\"\n \"\"\n0\"000", uint8('\x05')) // a stray quote that one split would pass over
	fuzzSplits[twoTexts](f, CSV, "a,b\n\"x\n\"\"\",\",\"\r\n\n1,2", "t\na, b\n \"\n\", \"\"\nx, y\n")
}

func FuzzJSON(f *testing.F) {
	type row struct {
		A *int16
		B []map[string]twoTexts
	}
	fuzzSplits[row](f, JSON, `{"a":1e2,"b":[{"k":{"a":"\n","b":2}}]}`+"\n{}", `[{"a":null},{"c":[true]}]`)
}

func parse[T any](t testing.TB, spec Spec, cell string) string {
	s, err := shapeOf(reflect.TypeFor[T](), "", 0)
	must(t, err)
	value := reflect.New(s.goType)
	if err := newCells(spec).set(s, value.UnsafePointer(), cell); err != nil {
		return err.Error()
	}
	return fmt.Sprint("=", value.Elem(), ";")
}

func TestSpellings(t *testing.T) {
	check := func(parse func(testing.TB, Spec, string) string, spec Spec, want string, cells ...string) {
		t.Helper()
		for _, cell := range cells {
			if got := parse(t, spec, cell); !strings.Contains(got, want) {
				t.Errorf("%q gave %s, want %s", cell, got, want)
			}
		}
	}
	var none Spec
	check(parse[int64], none, "=1234567;", "+1234567", " 01234567 ", "1,234,567", "1.234.567,00", "1\u202F234\u202F567", "1'234'567", "12,34,567", "١٢٣٤٥٦٧", "１２３４５６７", "1.234567E+06")
	check(parse[int64], none, "=100000;", "1e+05", "100 000", "100000.000")
	check(parse[int64], none, "is ambiguous", "1,234", "1.000", "-12,000")
	check(parse[int64], none, "is not a number", "-", "1,23,4", "0x10", "1_000", "$5", "(5)", "5-", "1 2", "1e", "--5", "1,234.567,8", "NaN", ".")
	check(parse[int64], none, "is not a whole number", "1.5", "1,5", "0,123", "1e-9", ".5", "1e-999999999999999999999")
	check(parse[int64], none, "does not fit", "9223372036854775808", "1e19", "1e999999999999999999999")
	check(parse[int64], none, "may have lost digits", "1.23457E+11")
	check(parse[uint8], none, "does not fit", "-1", "256")
	check(parse[uint64], none, "=18446744073709551615;", "18,446,744,073,709,551,615")
	check(parse[*int], none, "=<nil>;", "", " ", `\N`, "NULL", "n/a")
	check(parse[float64], none, "=1.234;", "1.234", "1,2340", "1234e-3")
	check(parse[float64], none, "is ambiguous", "1,234")
	check(parse[float64], Spec{Separator: ';'}, "is ambiguous", "1,234", "1.234")
	check(parse[float64], Spec{DecimalMark: ','}, "=1234;", "1.234", "1.234,0")
	check(parse[float64], Spec{DecimalMark: ','}, "is not a number", "1.5", "0.123")
	check(parse[float32], none, "does not fit", "1e39")
	check(parse[bool], none, "=true;", "TRUE", "y", "1")
	check(parse[bool], none, "neither", "2", "wahr")
	check(parse[time.Time], none, "=2024-05-13 00:00:00 +0000 UTC;", "2024-5-13", "2024/05/13", "20240513", "13.5.2024", "13-MAY-2024", "2024年5月13日", "٢٠٢٤-٠٥-١٣")
	check(parse[time.Time], none, "=2024-05-05 14:30:00 +0000 UTC;", "5/5/2024 2:30 PM", "2024-05-05T16:30:00+02:00", "2024-05-05 14:30:00.000 UTC", "2024-05-05 09:30:00-05")
	check(parse[time.Time], none, "is ambiguous", "1/5/2024", "05-01-2024 10:00")
	check(parse[time.Time], none, "not a date", "13/05/24", "45425", "2024-02-30", "2024-05-13 10:00:00 CET")
	check(parse[time.Time], Spec{DateLayout: "2006 MST"}, "is ambiguous", "2024 CET")
}

func FuzzCell(f *testing.F) {
	f.Add("-1 234,50e3")
	f.Fuzz(func(t *testing.T, cell string) {
		parse[time.Time](t, Spec{}, cell)
		whole, fraction := parse[int16](t, Spec{}, cell), parse[float64](t, Spec{}, cell)
		if whole[0] == '=' && whole != fraction && whole != "=0;" {
			t.Errorf("%q is %s as an integer, but %s as a float", cell, whole, fraction)
		}
	})
}
