package orc

import (
	"bytes"
	"flag"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"github.com/klauspost/compress/flate"

	"github.com/tezling/tezling/internal/base/codec/chunk"
	"github.com/tezling/tezling/internal/base/memory"
	"github.com/tezling/tezling/internal/columnar"
	"github.com/tezling/tezling/internal/testkit/scantest"
	"github.com/tezling/tezling/internal/testkit/vfstest"
)

var lineitemDir = flag.String("lineitem", "", "a folder that keeps the benchmarks' files between runs")

const (
	lineitem = "orderkey:bigint partkey:bigint suppkey:bigint linenumber:int quantity:decimal(12,2) extendedprice:decimal(12,2) " +
		"discount:decimal(12,2) tax:decimal(12,2) returnflag:char(1) linestatus:char(1) shipdate:date commitdate:date " +
		"receiptdate:date shipinstruct:char(25) shipmode:char(10) comment:varchar(44)"
	lineitemRows = 1_000_000
)

var lineitemScans = []struct{ name, columns string }{
	{"Q1", "4,5,6,7,8,9,10"},
	{"all", "0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15"},
}

func lineitemFile(b *testing.B, codec string) string {
	dir := *lineitemDir
	if dir == "" {
		dir = b.TempDir()
	}
	path := filepath.Join(dir, codec+".orc")
	if _, err := os.Stat(path); err != nil {
		scantest.Oracle(b, fmt.Sprintf("lineitem %s %s %d UTC orc.compress=%s", path, structOf(lineitem), lineitemRows, codec))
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
	for _, codec := range []string{"ZLIB", "ZSTD"} {
		for _, scan := range lineitemScans {
			b.Run(codec+"/"+scan.name, func(b *testing.B) {
				s := load(b, lineitemFile(b, codec))
				r := Request{Length: s.reader.Size()}
				for column := range strings.SplitSeq(scan.columns, ",") {
					position, _ := strconv.Atoi(column)
					r.Fields = append(r.Fields, scantest.Fields(b, lineitem)[position])
				}
				least := int64(1 << 62)
				for b.Loop() {
					start := cpuNanoseconds()
					scantest.EachBatch(b, s.scan(b, r), func(scanner columnar.Scanner, size int) {
						for field := range r.Fields {
							if _, err := scanner.Column(field, columnar.FirstRows(size)); err != nil {
								b.Fatal(err)
							}
						}
					})
					least = min(least, cpuNanoseconds()-start)
				}
				b.ReportMetric(float64(least)/lineitemRows, "cpu-ns/row")
			})
		}
	}
}

// BenchmarkJava times Hive's warm reader on the same rows. Run it with -benchtime=1x.
func BenchmarkJava(b *testing.B) {
	path := lineitemFile(b, "ZLIB")
	var commands []string
	for _, scan := range lineitemScans {
		commands = append(commands, fmt.Sprintf("time %s %s %s UTC", path, structOf(lineitem), scan.columns))
	}
	for i, line := range strings.Fields(scantest.Oracle(b, commands...)) {
		nanoseconds, err := strconv.ParseFloat(line, 64)
		vfstest.Must(b, err)
		b.ReportMetric(nanoseconds/lineitemRows, lineitemScans[i].name+"-cpu-ns/row")
	}
}

// BenchmarkInflate compares two inflaters on all chunks of a stripe.
func BenchmarkInflate(b *testing.B) {
	s := load(b, lineitemFile(b, "ZLIB"))
	streaming := flate.NewReader(nil)
	for name, decompress := range map[string]chunk.Decompressor{
		"own": chunk.Deflate,
		"klauspost": func(dst, src []byte) (int, error) {
			_ = streaming.(flate.Resetter).Reset(bytes.NewReader(src), nil) // it never fails
			n, _ := io.ReadFull(streaming, dst)                             // most chunks are shorter than dst
			return n, nil
		},
	} {
		b.Run(name, func(b *testing.B) {
			from := s.source(vfstest.Account(b), s.reader)
			defer from.Close()
			from.decompress = decompress
			var all stream
			var best float64
			for b.Loop() {
				size, start := 0, cpuNanoseconds()
				for all.open(from, s.stripes[0].streams); all.next < all.end; all.data = nil {
					vfstest.Must(b, all.advance())
					size += len(all.data)
				}
				best = max(best, 1000*float64(size)/float64(cpuNanoseconds()-start))
			}
			b.ReportMetric(best, "MB/cpu-s")
		})
	}
}

func BenchmarkSmallFile(b *testing.B) {
	s, account := load(b, "testdata/tiny11.orc"), memory.Unlimited()
	r := s.everything()
	b.ReportAllocs()
	for b.Loop() {
		f, err := Open(account, s.reader, s.reader.Size())
		vfstest.Must(b, err)
		vfstest.Must(b, readAll(account, f, s.reader, r))
	}
}
