package catalog_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/tezling/tezling/catalog"
	"github.com/tezling/tezling/child/ipo"
	"github.com/tezling/tezling/hdfsio"
	"github.com/tezling/tezling/internal/base/conf"
)

func TestStockCanWriteText(t *testing.T) {
	const text = "org.apache.hadoop.io.Text"
	dir := t.TempDir()
	files := hdfsio.NewFileSystems("ann")
	task := &ipo.Task{
		Config:  conf.New(map[string]string{"mapreduce.output.fileoutputformat.outputdir": "file:" + dir, "mapreduce.tez.mroutput.file-name.prefix": "part"}),
		Catalog: catalog.Stock(files, catalog.Shuffle{}), AppAttempt: 1,
	}
	must := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	construct, err := ipo.Find[ipo.NewOutput](task.Catalog, "org.apache.tez.mapreduce.output.MROutput")
	must(err)
	output, err := construct(&ipo.Context{Task: task, Counters: new(ipo.Counters), Progress: new(ipo.Progress)})
	must(err)
	_, err = output.Init(t.Context())
	must(err)
	w, err := output.Open(t.Context(), ipo.Schema{Key: text, Value: text})
	must(err)
	must(w.Write([]byte("\x01k"), []byte("\x01v")))
	must(output.(ipo.Committer).Commit(t.Context()))
	got, err := os.ReadFile(filepath.Join(dir, "part-00000"))
	if string(got) != "k\tv\n" {
		t.Errorf("got %q, %v", got, err)
	}
}
