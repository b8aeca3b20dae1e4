package main

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/tezling/tezling/examples/internal/exampletest"
	"github.com/tezling/tezling/tez"
)

func TestPrimes(t *testing.T) {
	register()
	for below, want := range map[int64]string{0: "", 3: "2", 29: "2 3 5 7 11 13 17 19 23", 30: "2 3 5 7 11 13 17 19 23 29"} {
		out := filepath.Join(t.TempDir(), "out")
		if _, err := tez.Run(t.Context(), newDAG(below, out), tez.Local(true), tez.ReportTo(t.Output())); err != nil {
			t.Fatal(err)
		}
		exampletest.WantLines(t, out, strings.Fields(want)...)
	}
}
