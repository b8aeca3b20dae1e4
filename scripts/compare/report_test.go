package main

import (
	"math"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

// example has tezling, when fresh, cheaper than the fresh JVM by the given factor.
func example(name string, factor float64) outcome {
	o := outcome{workload: orderedWordCount(zipfInput(2 * mb)), output: digest{"part": {size: 3 * mb}}}
	o.name = name
	o.columns = map[column]series{
		jvmFresh:     {dagTime: {30, 10, 12}, taskCPU: {40}, largestContainer: {500}, allContainers: {1000}, idleMemory: {400}, idlePrivate: {360}, newContainers: {4}, amCPU: {2}},
		tezlingFresh: {dagTime: {12 / factor}, taskCPU: {40 / factor}, largestContainer: {100}, allContainers: {400}, idleMemory: {16}, idlePrivate: {6}, newContainers: {4}},
		jvmWarm:      {dagTime: {6}, taskCPU: {20}, idleMemory: {450}, idlePrivate: {405}, newContainers: {0}},
		tezlingWarm:  {dagTime: {4, 2}, taskCPU: {0.05}, idleMemory: {15 + factor}, idlePrivate: {5 + factor}, newContainers: {1}},
	}
	o.limits = series{copyTime: {1, 2, 4}}
	return o
}

func TestWorkloadReportShowsMediansAndRanges(t *testing.T) {
	const want = `## count, 2 MB of Zipf-distributed words

| Figure | JVM, fresh | tezling, fresh | Ratio | JVM, warm | tezling, warm | Ratio |
|---|---|---|---|---|---|---|
| DAG time | 12.00 s (10.00–30.00) | 3.00 s | 4.0 | 6.00 s | 3.00 s (2.00–4.00) | 2.0 |
| Task CPU | 40.00 s | 10.00 s | 4.0 | 20.00 s | 0.050 s | 400.0 |
| Peak memory, largest container | 500 MB | 100 MB | 5.0 |  |  |  |
| Peak memory, sum of containers | 1000 MB | 400 MB | 2.5 |  |  |  |
| Idle memory, largest container | 400 MB | 16.0 MB | 25.0 | 450 MB | 19.0 MB | 23.7 |
| Idle memory, without mapped files | 360 MB | 6.0 MB | 60.0 | 405 MB | 9.0 MB | 45.0 |
| New containers | 4 | 4 |  | 0 | 1 |  |

`
	if diff := cmp.Diff(want, workloadReport(example("count", 4))); diff != "" {
		t.Error(diff)
	}
}

func TestDemoReportSkipsWhatWasNotMeasured(t *testing.T) {
	o := example("count", 4)
	o.metrics = []metric{taskCPU, firstGetTask}
	const want = `
count on 2 MB of Zipf-distributed words: the outputs match.

           JVM       tezling   JVM / tezling
Task CPU   40.00 s   10.00 s   4.0

`
	if diff := cmp.Diff(want, demoReport(o)); diff != "" {
		t.Error(diff)
	}
}

func TestSummariesJudgeTheMeanAndTheWorst(t *testing.T) {
	large := []outcome{example("a", 4), example("b", 36)}
	got := floorReport(large) + targetReport(large)
	for _, want := range []string{
		"| AM CPU: JVM, fresh | 2.00 s | 2.00 s |",
		"| Read and write: time | 2.00 s (1.00–4.00) | 2.00 s (1.00–4.00) |",
		"| GNU sort: time |  |  |",
		"| Task CPU | JVM, fresh / tezling, fresh | 12.0 | 4.0 (a) | mean ≥ 10, each ≥ 5 | no |",
		"| Task CPU | JVM, warm / tezling, fresh | 6.0 | 2.0 (a) | mean ≥ 5 | yes |",
		"| Task CPU | JVM, warm / tezling, warm | 400.0 | 400.0 (a) |  |  |",
		"| 41.0 MB (b) | each < 10 MB | no |",
	} {
		if !strings.Contains(got, want) {
			t.Errorf("%s is not in:\n%s", want, got)
		}
	}
}

func TestGeometricMean(t *testing.T) {
	if got := geometricMean([]float64{0.5, 4, 32}); math.Abs(got-4) > 1e-12 {
		t.Errorf("got %v, want 4", got)
	}
}

func TestRatioOfNearEqualsShowsPercents(t *testing.T) {
	if got := ratio(10 / 10.3); got != "0.971" {
		t.Errorf("got %s, want 0.971", got)
	}
}
