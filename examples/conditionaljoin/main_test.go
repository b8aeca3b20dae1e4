package main

import (
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tezling/tezling/examples/internal/exampletest"
	"github.com/tezling/tezling/tez"
)

// join runs the job, and checks its output.
func join(t *testing.T, threshold int64, big, small string, want ...string) tez.Choice {
	t.Helper()
	register()
	out := filepath.Join(t.TempDir(), "out")
	dag := newDAG(threshold, exampletest.File(t, big), exampletest.File(t, small), out)
	result, err := tez.Run(t.Context(), dag, tez.Local(true), tez.ReportTo(t.Output()))
	if err != nil {
		t.Fatal(err)
	}
	exampletest.WantLines(t, out, want...)
	return result.Choices["Join"]
}

func TestThresholdDecides(t *testing.T) {
	const big, small = "fig\npear\néclair\nplum\npear\n", "pear\r\nkiwi\r\néclair\r\npear"
	measured := join(t, 1<<20, big, small, "pear", "éclair").Statistics["Small"]
	if want := (tez.Figures{Bytes: 23, Records: 4, Complete: true}); measured != want {
		t.Fatalf("the small side measures %+v, want %+v", measured, want)
	}
	for threshold, want := range map[int64]string{0: "MergeJoin", 23: "MergeJoin", 24: "HashJoin"} {
		if got := join(t, threshold, big, small, "pear", "éclair").Branch; got != want {
			t.Errorf("the threshold %d chose %s, want %s", threshold, got, want)
		}
	}
}

func TestBothBranchesGiveTheCommonKeys(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for _, sizes := range [][2]int{{0, 0}, {50, 0}, {0, 50}, {5000, 800}} {
		var sides [2]strings.Builder
		seenIn := make(map[string]int)
		for side, size := range sizes {
			for range size {
				key := fmt.Sprintf("%x", random.IntN(4000))
				sides[side].WriteString(key + "\n")
				seenIn[key] |= 1 << side
			}
		}
		var common []string
		for key, where := range seenIn {
			if where == 0b11 {
				common = append(common, key)
			}
		}
		for threshold, want := range map[int64]string{0: "MergeJoin", 1 << 20: "HashJoin"} {
			if got := join(t, threshold, sides[0].String(), sides[1].String(), common...).Branch; got != want {
				t.Errorf("sides of %v keys and the threshold %d chose %s, want %s", sizes, threshold, got, want)
			}
		}
	}
}
