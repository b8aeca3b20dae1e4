package orc

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tezling/tezling/internal/base/memory"
	"github.com/tezling/tezling/internal/columnar"
	"github.com/tezling/tezling/internal/testkit/scantest"
	"github.com/tezling/tezling/internal/testkit/vfstest"
)

var writtenTypes = strings.Replace(allTypes, " nested:array<int>", "", 1)

func writeSample(t *testing.T, path string, seed int) [][]columnar.Value {
	random := rand.New(rand.NewPCG(uint64(seed), 0))
	options := Options{
		Codec: []string{"NONE", "ZLIB", "SNAPPY", "LZ4", "ZSTD"}[seed%5], BlockSize: 300 << random.IntN(10), StripeSize: 1 << 20,
		Stride: []int{0, 1000, 1003}[seed%3], MostDifferent: random.Float64(), BloomColumns: []int{4, 10}, FalsePositives: 0.05,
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
	path := filepath.Join(t.TempDir(), "file")
	for seed := range 15 {
		want := writeSample(t, path, seed)
		s := load(t, path)
		r := s.everything()
		scantest.CheckRows(t, r.Fields, s.values(t, r), want)
		checkLazyReads(t, s, r, 2)
		checkSkipping(t, s, r, 10)
	}
}

func TestJavaReadsWrittenRows(t *testing.T) {
	dir := t.TempDir()
	var commands []string
	for seed := range 5 {
		path := fmt.Sprint(dir, "/", seed)
		writeSample(t, path, seed)
		commands = append(commands, fmt.Sprintf("read %s %s %[1]s.rows UTC", path, structOf(writtenTypes)))
	}
	scantest.Oracle(t, commands...)
	for seed := range commands {
		path := fmt.Sprint(dir, "/", seed)
		s := load(t, path)
		equalsListing(t, s, s.everything(), path+".rows")
	}
}
