package hive

import (
	"slices"
	"testing"

	"github.com/tezling/tezling/internal/testkit/hiverows"
	"github.com/tezling/tezling/internal/testkit/minicluster"
)

// small is the scale at which CI runs the TPC queries.
const small = "0.01"

// suite is a benchmark's tables, queries, and stock Hive's answers.
type suite struct {
	warehouse string
	queries   []minicluster.Query
	answers   []minicluster.Answer
	hasTies   bool // in some queries' ORDER BY, which leaves the order of those rows open
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func tpch(t *testing.T, scale string) (s suite) {
	var err error
	s.warehouse, err = minicluster.Shared(t).LoadTPCH(t.Context(), scale)
	must(t, err)
	s.queries, err = minicluster.TPCHQueries(t.Context())
	must(t, err)
	s.record(t, "tpch_orc")
	return s
}

// tpcds has the named statements, or else all.
func tpcds(t *testing.T, scale string, names ...string) (s suite) {
	var err error
	s.warehouse, err = minicluster.Shared(t).LoadPartitionedTPCDS(t.Context(), scale)
	must(t, err)
	s.queries, err = minicluster.TPCDSQueries(t.Context())
	must(t, err)
	s.queries = slices.DeleteFunc(s.queries, func(q minicluster.Query) bool { return names != nil && !slices.Contains(names, q.Name) })
	s.hasTies = true
	s.record(t, "tpcds_orc")
	return s
}

// record finds what Hive without tezling gives for the queries in a database, under its default plans.
func (s *suite) record(t *testing.T, database string) {
	var stock *session
	for _, query := range s.queries {
		answer, err := hiverows.Recorded([]string{s.warehouse, database, query.Text}, func() (minicluster.Answer, error) {
			if stock == nil {
				stock = start(t, minicluster.HiveOptions{Runtime: minicluster.JVM, Warehouse: s.warehouse, Settings: fewContainers})
				stock.run(t, "USE "+database)
			}
			return stock.run(t, query.Text), nil
		})
		must(t, err)
		s.answers = append(s.answers, answer)
	}
	if stock != nil {
		must(t, stock.end(t).RanOn(minicluster.JVM))
	}
}

// fewContainers has a session reuse one container on each node, since a JVM takes seconds to start.
var fewContainers = settings{
	"hive.tez.container.size": "2560", "hive.tez.java.opts": "-Xmx2000m -XX:+UseSerialGC",
	"tez.am.container.idle.release-timeout-min.millis": "60000", "tez.am.container.idle.release-timeout-max.millis": "60000",
	"tez.am.container.reuse.locality.delay-allocation-millis": "5", "tez.am.container.reuse.non-local-fallback.enabled": "true",
	"tez.am.dag.scheduler.class": "org.apache.tez.dag.app.dag.impl.DAGSchedulerNaturalOrderControlled",
}

// strict starts a session in which a query fails if it needs Java.
func (s suite) strict(t *testing.T) *session {
	return start(t, minicluster.HiveOptions{Runtime: minicluster.Tezling, Warehouse: s.warehouse, Settings: settings{"tezling.strict": "true"}})
}

// checkPlans runs the queries under the three plans of a warehouse, and has the counters show that Go ran each task.
func (s suite) checkPlans(t *testing.T, hive *session, plain, partitioned string) {
	for _, plan := range []struct {
		name, database string
		settings
	}{{"default", plain, byDefault}, {"shuffled", plain, shuffled}, {"partitioned", partitioned, filtered}} {
		t.Run(plan.name, func(t *testing.T) {
			hive.use(t, plan.settings)
			hive.run(t, "USE "+plan.database)
			for i, query := range s.queries {
				t.Run(query.Name, func(t *testing.T) { s.compare(t, s.answers[i].Rows, hive.native(t, query.Text).Rows) })
			}
		})
	}
}

func (s suite) compare(t *testing.T, want, got []string) {
	err := hiverows.Diff(want, got)
	if err != nil && s.hasTies {
		t.Log("the rows differ, if only in their order")
		err = hiverows.DiffInAnyOrder(want, got)
	}
	must(t, err)
}
