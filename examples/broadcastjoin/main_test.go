package main

import (
	"path/filepath"
	"testing"

	"github.com/tezling/tezling/examples/internal/exampletest"
	"github.com/tezling/tezling/tez"
)

func TestJoin(t *testing.T) {
	register()
	cities := exampletest.File(t, "ch\tBasel\nfr\tLyon\nxx\tAtlantis\nfr\tNice\n")
	languages := exampletest.File(t, "ch\tGerman\nch\tItalian\nfr\tFrench\npt\tPortuguese\n")
	out := filepath.Join(t.TempDir(), "out")
	result, err := tez.Run(t.Context(), newDAG(cities, languages, out), tez.Local(true), tez.ReportTo(t.Output()))
	if err != nil {
		t.Fatal(err)
	}
	exampletest.WantLines(t, out, "ch\tBasel\tGerman", "ch\tBasel\tItalian", "fr\tLyon\tFrench", "fr\tNice\tFrench")
	if n := result.Counters["join"]["UNMATCHED"]; n != 1 {
		t.Errorf("%d lines had no match, want 1", n)
	}
}
