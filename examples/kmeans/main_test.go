package main

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/tezling/tezling/examples/internal/exampletest"
	"github.com/tezling/tezling/tez"
)

func TestCentresMoveUntilTheyRest(t *testing.T) {
	register()
	in := exampletest.File(t, "0,0\n2,0\n4,-3\n100,50\n102,51\n")
	out := filepath.Join(t.TempDir(), "out")
	// Both guesses lie in the left cluster, so one round is not enough.
	centres, err := cluster(t.Context(), in, out, []Point{{0, 0}, {2, 0}}, tez.Local(true), tez.ReportTo(t.Output()))
	if want := []Point{{2, -1}, {101, 50.5}}; err != nil || !slices.Equal(centres, want) {
		t.Fatalf("got %v, %v; want %v", centres, err, want)
	}
	exampletest.WantLines(t, out, "0,0\t0", "2,0\t0", "4,-3\t0", "100,50\t1", "102,51\t1")
}

func TestBadLineIsNamed(t *testing.T) {
	register()
	in := exampletest.File(t, "0,0\nnorth\n")
	_, err := cluster(t.Context(), in, filepath.Join(t.TempDir(), "out"), []Point{{}}, tez.Local(true), tez.ReportTo(t.Output()))
	if err == nil || !strings.Contains(err.Error(), `"north" is not two integers`) {
		t.Errorf("got %v", err)
	}
}
