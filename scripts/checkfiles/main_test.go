package main

import (
	"bytes"
	"compress/gzip"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tezling/tezling/internal/testkit/vfstest"
)

func TestVerdicts(t *testing.T) {
	const samples = "../../internal/columnar/orc/testdata"
	var out strings.Builder
	err := checkAll(&out, samples)
	if want := "tiny.orc: 40 rows counted\n"; err != nil || !strings.Contains(out.String(), want) {
		t.Errorf("got %v and\n%s", err, &out)
	}

	dir := t.TempDir()
	vfstest.Must(t, os.CopyFS(dir, os.DirFS(samples)))
	vfstest.Must(t, os.Mkdir(filepath.Join(dir, "expected"), 0o755))
	var zipped bytes.Buffer
	rows := gzip.NewWriter(&zipped)
	_, _ = rows.Write([]byte(`{"_col0": NaN, "_col1": "other"}`))
	vfstest.Must(t, rows.Close())
	vfstest.Must(t, os.WriteFile(filepath.Join(dir, "expected", "unnamed.jsn.gz"), zipped.Bytes(), 0o644))
	err = checkAll(&out, dir)
	if err == nil || !strings.Contains(out.String(), "unnamed.orc: DIFFERENT: row 0: _col0") {
		t.Errorf("got %v and\n%s", err, &out)
	}
}

func TestParquetAgainstCSV(t *testing.T) {
	content, err := os.ReadFile("../../internal/columnar/parquet/testdata/plain.parquet")
	vfstest.Must(t, err)
	dir := t.TempDir()
	vfstest.Must(t, os.WriteFile(filepath.Join(dir, "a.parquet"), content, 0o644))
	verdict, err := check(filepath.Join(dir, "a.parquet"))
	if want := "40 rows counted"; verdict != want {
		t.Errorf("got %q, %v", verdict, err)
	}

	vfstest.Must(t, os.Mkdir(filepath.Join(dir, "expected"), 0o755))
	vfstest.Must(t, os.WriteFile(filepath.Join(dir, "expected", "a_expect.csv"), []byte("l,b\n0.5,\n"), 0o644))
	_, err = check(filepath.Join(dir, "a.parquet"))
	if err == nil || !strings.Contains(err.Error(), "row 0: l, of type bigint") || !strings.HasSuffix(err.Error(), "not 0.5") {
		t.Errorf("got %v", err)
	}
}
