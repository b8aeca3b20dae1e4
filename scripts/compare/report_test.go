package main

import (
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/tezling/tezling/internal/minicluster"
)

func TestReportShowsMediansAndRanges(t *testing.T) {
	w := workload{name: "count", input: zipfInput(2 * mb), metrics: []metric{dagTime}}
	got := report(w, samples{minicluster.JVM: {{30, 10, 12}}, minicluster.Tezling: {{4, 2}}})
	const want = `
count on 2 MB of Zipf-distributed words: the outputs match.

           JVM                        tezling                 JVM / tezling
DAG time   12.00 s (10.00 to 30.00)   3.00 s (2.00 to 4.00)   4.0

`
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestRatioOfNearEqualsShowsPercents(t *testing.T) {
	if got := ratio(10, 10.3); got != "0.971" {
		t.Errorf("got %s, want 0.971", got)
	}
}
