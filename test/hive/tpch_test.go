package hive

import (
	"fmt"
	"regexp"
	"strings"
	"testing"

	"github.com/tezling/tezling/internal/testkit/hiverows"
	"github.com/tezling/tezling/internal/testkit/minicluster"
)

func TestTPCH(t *testing.T) {
	suite := tpch(t, small)
	hive := suite.strict(t)
	for name, plan := range map[string]settings{"default": byDefault, "shuffled": shuffled} {
		hive.use(t, plan)
		for _, format := range minicluster.TPCHFormats {
			hive.run(t, "USE tpch_"+format)
			for i, query := range suite.queries {
				t.Run(fmt.Sprintf("%s/%s/%s", name, format, query.Name), func(t *testing.T) {
					got := hive.native(t, query.Text)
					if err := hiverows.Diff(suite.answers[i].Rows, got.Rows); err != nil {
						t.Error(err)
					}
					if len(plan) == 0 && format == "orc" {
						compareCounters(t, suite.answers[i], got)
					}
				})
			}
		}
	}
	if err := hive.end(t).RanOn(minicluster.Tezling); err != nil {
		t.Error(err)
	}
}

// Go skips other rows in a scan, and passes partial results on at other times.
var varyingCounter = regexp.MustCompile(`^(RECORDS_IN|RECORDS_OUT_OPERATOR|RECORDS_OUT_INTERMEDIATE|HASHTABLE_LOAD_TIME_MS)_`)

// compareCounters wants Hive's counters, and the same values where they are fixed. A time can be zero, and so be left out.
func compareCounters(t *testing.T, want, got minicluster.Answer) {
	ours := got.DAGs[0].Counters["HIVE"]
	for name, value := range want.DAGs[0].Counters["HIVE"] {
		varies := varyingCounter.MatchString(name)
		if have, ok := ours[name]; varies && !ok && value != 0 && !strings.Contains(name, "TIME") || !varies && have != value {
			t.Errorf("the counter %s is %d, want %d", name, have, value)
		}
	}
}
