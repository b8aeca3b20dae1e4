package parquet

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"testing"

	"github.com/tezling/tezling/internal/base/memory"
	"github.com/tezling/tezling/internal/columnar"
	"github.com/tezling/tezling/internal/columnar/decimal"
	"github.com/tezling/tezling/internal/testkit/scantest"
	"github.com/tezling/tezling/internal/testkit/vfstest"
)

const writtenTypes = "b:boolean t:tinyint s:smallint i:int l:bigint f:float d:double small:decimal(12,2) " +
	"large:decimal(38,9) text:string v:varchar(7) c:char(6) bytes:binary day:date time:timestamp"

func writeSample(t *testing.T, path string, seed int) [][]columnar.Value {
	random := rand.New(rand.NewPCG(uint64(seed), 0))
	options := Options{
		Codec: []string{"UNCOMPRESSED", "SNAPPY", "GZIP", "ZSTD", "LZ4_RAW"}[seed%5], GroupSize: 1 << 20, Dictionaries: seed%3 > 0,
		Zone: "UTC", ToInstant: func(x decimal.Int128) decimal.Int128 { return x },
	}
	store, fields := columnar.NewStore(memory.Unlimited()), scantest.Fields(t, writtenTypes)
	format, err := NewFormat(store, scantest.RowType(fields), options)
	vfstest.Must(t, err)
	var file bytes.Buffer
	rows := scantest.RandomRows(random, fields, 12_000)
	scantest.WriteRows(t, random, store, format.NewFile(&file), fields, rows)
	vfstest.Must(t, os.WriteFile(path, file.Bytes(), 0o600))
	return rows
}

func TestWrittenRowsComeBack(t *testing.T) {
	path, r := filepath.Join(t.TempDir(), "file"), requestOf(t, writtenTypes)
	for seed := range 15 {
		want := writeSample(t, path, seed)
		s := load(t, path)
		scantest.CheckRows(t, r.Fields, s.values(t, r), want)
		checkSkipping(t, s, r, 10)
	}
}

func TestHiveReadsWrittenRows(t *testing.T) {
	var trials []trial
	for seed := range 5 {
		path := filepath.Join(t.TempDir(), "file")
		writeSample(t, path, seed)
		trials = append(trials, inBothReaders(fmt.Sprint(seed), path, requestOf(t, writtenTypes))...)
	}
	compareWithHive(t, trials, 0)
}
