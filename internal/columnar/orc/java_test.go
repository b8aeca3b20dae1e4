package orc

import (
	"flag"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tezling/tezling/internal/base/memory"
	"github.com/tezling/tezling/internal/columnar"
	"github.com/tezling/tezling/internal/testkit/scantest"
	"github.com/tezling/tezling/internal/testkit/vfstest"
)

var update = flag.Bool("update", false, "have Java write the files in testdata again")

const (
	allTypes = "b:boolean t:tinyint s:smallint i:int l:bigint nested:array<int> f:float d:double small:decimal(12,2) " +
		"large:decimal(38,9) text:string v:varchar(7) c:char(6) bytes:binary day:date time:timestamp"
	// Each of these tables has been altered since a file of allTypes was written.
	widerTypes = "b:boolean t:bigint s:int i:bigint l:bigint nested:array<int> f:double d:double small:decimal(30,12) " +
		"large:decimal(38,20) text:varchar(9) v:string c:string bytes:binary day:date time:timestamp added:int"
	narrowerTypes = "b:boolean t:tinyint s:tinyint i:smallint l:int nested:array<int> f:float d:float small:decimal(7,1) " +
		"large:decimal(15,0) text:char(4) v:char(9) c:varchar(3)"
	shuffledNames = "time:timestamp TEXT:string missing:date i:bigint c:char(2)"
)

func structOf(columns string) string { return "struct<" + strings.ReplaceAll(columns, " ", ",") + ">" }

// TestUpdateSamples writes the files on which the quick tests run.
func TestUpdateSamples(t *testing.T) {
	if !*update {
		t.Skip("needs -update")
	}
	write := func(name string, rows int, settings string) string {
		return fmt.Sprintf("write testdata/%s.orc %s %d UTC %s", name, structOf(allTypes), rows, settings)
	}
	const groups = " orc.row.index.stride=1000 orc.compress.size=1000 orc.buffer.size.enforce=true"
	scantest.Oracle(t,
		write("zlib", 7000, "orc.compress=ZLIB stripe.rows=4500 modern=true"+groups),
		write("tiny", 40, "orc.compress=NONE stripe.rows=25"),
		write("tiny11", 40, "orc.compress=NONE orc.write.format=0.11"),
		"write testdata/events.orc "+structOf("operation:int originalTransaction:bigint bucket:int rowId:bigint currentTransaction:bigint row:array<int>")+" 3 UTC orc.compress=SNAPPY",
		"write testdata/unnamed.orc "+structOf("_col0:int _col1:string")+" 3 UTC orc.compress=LZ4",
	)
	for _, name := range []string{"zlib", "tiny", "tiny11", "events", "unnamed"} {
		if load(t, "testdata/"+name+".orc").Rows() == 0 {
			t.Errorf("%s has no rows", name)
		}
	}
}

func TestReadsAsHiveDoes(t *testing.T) {
	const small = " orc.row.index.stride=1000 orc.buffer.size.enforce=true orc.compress.size="
	files := []struct{ name, zone, settings string }{
		{"zlib", "UTC", "orc.compress=ZLIB"},
		{"none", "America/Los_Angeles", "orc.compress=NONE orc.dictionary.key.threshold=0" + small + "1000"},
		{"old", "Asia/Kolkata", "orc.compress=ZLIB orc.write.format=0.11" + small + "300"},
		{"snappy", "Australia/Lord_Howe", "orc.compress=SNAPPY orc.dictionary.key.threshold=1 orc.proleptic.gregorian=true" + small + "5000"},
		{"lz4", "GMT-03:30", "orc.compress=LZ4 orc.encoding.strategy=COMPRESSION orc.dictionary.key.threshold=0" + small + "2000"},
		{"lzo", "PST", "orc.compress=LZO orc.create.index=false orc.row.index.stride=0"},
		{"zstd", "Europe/London", "orc.compress=ZSTD orc.encoding.strategy=COMPRESSION orc.bloom.filter.columns=i,text" + small + "20000"},
	}
	tables := []struct {
		name, columns, settings string
		options                 Request
	}{
		{"same", allTypes, "", Request{}},
		{"wider", widerTypes, "", Request{}},
		{"narrower", narrowerTypes, "", Request{}},
		{"named", shuffledNames, "orc.force.positional.evolution=false", Request{ByName: true}},
		{"folded", shuffledNames, "orc.force.positional.evolution=false orc.schema.evolution.case.sensitive=false", Request{ByName: true, IgnoreCase: true}},
	}
	dir := t.TempDir()
	var commands []string
	for _, file := range files {
		path := filepath.Join(dir, file.name)
		commands = append(commands, fmt.Sprintf("write %s %s 12000 %s stripe.rows=7300 %s", path, structOf(allTypes), file.zone, file.settings))
		for _, table := range tables {
			commands = append(commands, fmt.Sprintf("read %s %s %[1]s.%[3]s Asia/Tokyo %s", path, structOf(table.columns), table.name, table.settings))
		}
	}
	scantest.Oracle(t, commands...)

	for _, file := range files {
		for _, table := range tables {
			t.Run(file.name+"/"+table.name, func(t *testing.T) {
				path := filepath.Join(dir, file.name)
				s, r := load(t, path), table.options
				r.Length, r.Fields, r.Zone = s.reader.Size(), scantest.Fields(t, table.columns), "Asia/Tokyo"
				equalsListing(t, s, r, path+"."+table.name)
				checkLazyReads(t, s, r, 6)
				checkSkipping(t, s, r, 30)
			})
		}
	}
}

// Streams here are many windows long, and strings longer than chunks.
func TestLargeStreams(t *testing.T) {
	const memoryLimit = 12 << 20
	files := []struct {
		command, columns string
		rows             int
		settings         string
	}{
		{"lineitem", lineitem, 120_000, "orc.compress=ZLIB"},
		{"lineitem", lineitem, 60_000, "orc.compress=NONE"},
		{"write", "id:int text:string", 2500, "orc.compress=NONE repeats=700 orc.dictionary.key.threshold=0"},
		{"write", "id:int text:binary", 2500, "orc.compress=SNAPPY repeats=700 orc.compress.size=4096 orc.row.index.stride=1000"},
	}
	dir := t.TempDir()
	var commands []string
	for i, file := range files {
		commands = append(commands,
			fmt.Sprintf("%s %s/%d %s %d UTC %s", file.command, dir, i, structOf(file.columns), file.rows, file.settings),
			fmt.Sprintf("read %s/%d %s %[1]s/%[2]d.rows UTC", dir, i, structOf(file.columns)))
	}
	scantest.Oracle(t, commands...)
	for i := range files {
		path := fmt.Sprintf("%s/%d", dir, i)
		s := load(t, path)
		equalsListing(t, s, s.everything(), path+".rows")
		checkLazyReads(t, s, s.everything(), 6)
		vfstest.Must(t, readAll(memory.NewLedger(memoryLimit).Open(), s.File, s.reader, s.everything()))
	}

	s, r := load(t, dir+"/0"), Request{Length: math.MaxInt64, Fields: scantest.Fields(t, lineitem)}
	s.reader.BytesRead = 0
	scantest.EachBatch(t, s.scan(t, r), func(scanner columnar.Scanner, size int) {
		_, err := scanner.Column(0, columnar.FirstRows(size))
		vfstest.Must(t, err)
	})
	if s.reader.BytesRead > s.reader.Size()/4 {
		t.Errorf("asking only for the keys read %d bytes of %d", s.reader.BytesRead, s.reader.Size())
	}
	s = load(t, dir+"/2")
	scantest.EachBatch(t, s.scan(t, s.everything()), func(_ columnar.Scanner, size int) {
		if size > columnar.BatchSize/2 {
			t.Errorf("a batch has %d long strings", size)
		}
	})
}

func equalsListing(t *testing.T, s sample, r Request, path string) {
	listing, err := os.ReadFile(path)
	vfstest.Must(t, err)
	lines := strings.Split(strings.TrimSpace(string(listing)), "\n")
	rows := s.values(t, r)
	if len(rows) != len(lines) {
		t.Fatalf("read %d rows, and Hive %d", len(rows), len(lines))
	}
	for i, line := range lines {
		for field, want := range strings.Fields(line) {
			if got := scantest.Show(rows[i][field], r.Fields[field].Type); got != want {
				t.Fatalf("in row %d, %s is %s, and for Hive %s", i, r.Fields[field].Name, got, want)
			}
		}
	}
}
