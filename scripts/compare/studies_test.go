package main

import (
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/tezling/tezling/internal/testkit/minicluster"
)

func TestPartsOfAWaitAddUp(t *testing.T) {
	s := costing(0.012, 0, 0)
	s.Wait, s.Log = 200*time.Millisecond, "Completed compiling command(queryId=q); Time taken: 0.05 seconds\n"
	s.DAGs[0].Time, s.DAGs[0].Containers = 80*time.Millisecond, []string{"a", "a", "b"}
	s.DAGs[0].Counters[minicluster.DAGCounters]["WALL_CLOCK_MILLIS"] = 20
	got, err := partsOfWait(s)
	want := figures{wholeWait: 200, compiling: 50, scheduling: 60, inTasks: 20, inClient: 70, cpuPerTask: 4}
	if diff := cmp.Diff(want, got); diff != "" || err != nil {
		t.Error(diff, err)
	}
}

func TestTenfoldReport(t *testing.T) {
	at := func(scale float64, native pass) *queryOutcomes {
		warm := pass{costing(5*scale, 1, 1), costing(5*scale, 1, 1)}
		q := newQueryOutcomes(queryWorkloads(scale)[0], twoQueries, warm)
		q.add(jvmWarm, []pass{warm})
		q.add(tezlingWarm, []pass{native})
		return q
	}
	report := tenfoldReport(at(1, pass{costing(1, 1, 1), costing(1, 1, 1)}), at(10, pass{costing(11, 1, 1), costing(13, 1, 1)}))
	for _, want := range []string{"| 11.0 | ≤ 12 | yes | 10.0 |", "| 13.0 | ≤ 12 | no | 10.0 |"} {
		if !strings.Contains(report, want) {
			t.Errorf("no %q in:\n%s", want, report)
		}
	}
}
