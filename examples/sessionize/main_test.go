package main

import (
	"path/filepath"
	"testing"
	"time"

	"github.com/tezling/tezling/examples/internal/exampletest"
	"github.com/tezling/tezling/tez"
)

func TestVisits(t *testing.T) {
	register()
	in := exampletest.File(t, `2024-05-01T09:10:00Z ann /cart
2024-05-01T09:20:01Z ann /home
2024-05-01T09:05:00Z bob /home
yesterday ann /home
2024-05-01T11:00:00+02:00 ann /home
2024-05-01T09:05:00Z bob /help
`)
	out := filepath.Join(t.TempDir(), "out")
	result, err := tez.Run(t.Context(), newDAG(in, out, 10*time.Minute), tez.Local(true), tez.ReportTo(t.Output()))
	if err != nil {
		t.Fatal(err)
	}
	exampletest.WantLines(t, out,
		"ann\t2024-05-01T09:00:00Z\t600\t2",
		"ann\t2024-05-01T09:20:01Z\t0\t1",
		"bob\t2024-05-01T09:05:00Z\t0\t2")
	if n := result.Counters["log"]["MALFORMED"]; n != 1 {
		t.Errorf("%d lines were malformed, want 1", n)
	}
}
