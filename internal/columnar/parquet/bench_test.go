package parquet

import (
	"cmp"
	"flag"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"github.com/tezling/tezling/internal/columnar"
	"github.com/tezling/tezling/internal/testkit/scantest"
	"github.com/tezling/tezling/internal/testkit/vfstest"
)

var lineitemDir = flag.String("lineitem", "", "a folder that keeps the benchmarks' file between runs")

const (
	lineitemColumns = `optional int64 orderkey; optional int64 partkey; optional int64 suppkey; optional int32 linenumber;
		optional fixed_len_byte_array(6) quantity (DECIMAL(12,2)); optional fixed_len_byte_array(6) extendedprice (DECIMAL(12,2));
		optional fixed_len_byte_array(6) discount (DECIMAL(12,2)); optional fixed_len_byte_array(6) tax (DECIMAL(12,2));
		optional binary returnflag (STRING); optional binary linestatus (STRING);
		optional int32 shipdate (DATE); optional int32 commitdate (DATE); optional int32 receiptdate (DATE);
		optional binary shipinstruct (STRING); optional binary shipmode (STRING); optional binary comment (STRING);`
	lineitemTable = `orderkey:bigint partkey:bigint suppkey:bigint linenumber:int quantity:decimal(12,2) extendedprice:decimal(12,2)
		discount:decimal(12,2) tax:decimal(12,2) returnflag:varchar(1) linestatus:varchar(1) shipdate:date commitdate:date
		receiptdate:date shipinstruct:varchar(25) shipmode:varchar(10) comment:varchar(44)`
	lineitemRows = 1_000_000
)

var lineitemScans = []struct {
	name, columns string
	oneIn         int // of the rows, for all columns but the first
}{
	{"Q1", "10,4,5,6,7,8,9", 1},
	{"all", "0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15", 1},
	{"filtered", "10,0,1,5,6,14", 7},
}

func lineitemFile(b *testing.B, codec string) string {
	path := filepath.Join(cmp.Or(*lineitemDir, b.TempDir()), codec+".parquet")
	if _, err := os.Stat(path); err != nil {
		scantest.Oracle(b, command("lineitem", path, lineitemColumns, strconv.Itoa(lineitemRows), "", "codec="+codec))
	}
	return path
}

func cpuNanoseconds() int64 {
	var usage syscall.Rusage
	_ = syscall.Getrusage(syscall.RUSAGE_SELF, &usage) // it fails only for a wrong argument
	return usage.Utime.Nano() + usage.Stime.Nano()
}

// BenchmarkLineitem reports the least CPU time of a scan, as BenchmarkJava does.
func BenchmarkLineitem(b *testing.B) {
	for _, codec := range []string{"UNCOMPRESSED", "SNAPPY"} {
		s := load(b, lineitemFile(b, codec))
		for _, scan := range lineitemScans {
			b.Run(codec+"/"+scan.name, func(b *testing.B) {
				table, r := requestOf(b, lineitemTable), Request{Length: s.size, Vectorized: true}
				for column := range strings.SplitSeq(scan.columns, ",") {
					position, _ := strconv.Atoi(column)
					r.Fields = append(r.Fields, table.Fields[position])
				}
				least := int64(1 << 62)
				for b.Loop() {
					start := cpuNanoseconds()
					s.scanOneIn(b, r, scan.oneIn)
					least = min(least, cpuNanoseconds()-start)
				}
				b.ReportMetric(float64(least)/lineitemRows, "cpu-ns/row")
			})
		}
	}
}

func (s sample) scanOneIn(b *testing.B, r Request, oneIn int) {
	var kept []columnar.Row
	for row := 0; row < columnar.BatchSize; row += oneIn {
		kept = append(kept, columnar.Row(row))
	}
	scantest.EachBatch(b, s.scan(b, r), func(scanner columnar.Scanner, size int) {
		rows := columnar.FirstRows(size)
		for field := range r.Fields {
			if _, err := scanner.Column(field, rows); err != nil {
				b.Fatal(err)
			}
			rows = kept[:size/oneIn]
		}
	})
}

// BenchmarkJava times Hive's warm vectorized reader on the same rows. Run it with -benchtime=1x.
func BenchmarkJava(b *testing.B) {
	path := lineitemFile(b, "UNCOMPRESSED")
	var commands []string
	for _, scan := range lineitemScans {
		commands = append(commands, command("time", path, requestOf(b, lineitemTable).structType(), scan.columns, "", ""))
	}
	for i, line := range strings.Fields(scantest.Oracle(b, commands...)) {
		nanoseconds, err := strconv.ParseFloat(line, 64)
		vfstest.Must(b, err)
		b.ReportMetric(nanoseconds/lineitemRows, lineitemScans[i].name+"-cpu-ns/row")
	}
}
