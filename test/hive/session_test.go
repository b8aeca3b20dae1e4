// Package hive holds Hive on tezling to stock Hive's rows. "make test-hive" adds the long tests.
package hive

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/tezling/tezling/internal/testkit/minicluster"
)

func TestMain(m *testing.M) { minicluster.Main(m) }

type settings = map[string]string

// Plans, as the settings that they add to Hive's defaults.
var (
	byDefault = settings{}
	shuffled  = settings{"hive.auto.convert.join": "false", "mapreduce.job.reduces": "3"}
	// filtered scales down the sizes at which Hive takes merge joins, and the semijoin filters of large transactional tables.
	filtered = settings{
		"hive.disable.unsafe.external.table.operations": "false", "hive.tez.bigtable.minsize.semijoin.reduction": "1",
		"hive.tez.min.bloom.filter.entries": "1000", "hive.auto.convert.join.noconditionaltask.size": "200000",
		// Or the compiler fails on TPC-DS 80.
		"hive.optimize.grouping.set.threshold": "-1",
	}
)

// session is Hive's client in a test.
type session struct {
	*minicluster.Hive
	changed []string
	result  *minicluster.Result // once it has ended
}

func start(t *testing.T, options minicluster.HiveOptions) *session {
	t.Helper()
	return startOn(t, minicluster.Shared(t), options)
}

func startOn(t *testing.T, cluster *minicluster.Cluster, options minicluster.HiveOptions) *session {
	t.Helper()
	hive, err := cluster.StartHive(context.WithoutCancel(t.Context()), options)
	if err != nil {
		t.Fatal(err)
	}
	s := &session{Hive: hive}
	t.Cleanup(func() { s.end(t) })
	return s
}

func (s *session) end(t *testing.T) *minicluster.Result {
	t.Helper()
	if s.result == nil {
		s.result = new(minicluster.Result)
		result, err := s.Close()
		if err != nil {
			t.Fatal(err)
		}
		s.result = result
	}
	return s.result
}

func (s *session) run(t *testing.T, statement string) minicluster.Answer {
	t.Helper()
	answer, err := s.Query(t.Context(), statement)
	if err != nil {
		t.Fatalf("%.3000v\nsee %s", err, s.LogFile)
	}
	return answer
}

// use takes back the last call's settings, and makes new ones.
func (s *session) use(t *testing.T, all ...settings) {
	t.Helper()
	for _, key := range s.changed {
		// RESET leaves a key alone if it has no default.
		if !strings.HasPrefix(key, "hive.") && key != "mapreduce.job.reduces" {
			s.run(t, "SET "+key+"=")
		}
		s.run(t, "RESET "+key)
	}
	s.changed = nil
	for _, some := range all {
		for _, key := range slices.Sorted(maps.Keys(some)) {
			s.run(t, "SET "+key+"="+some[key])
			s.changed = append(s.changed, key)
		}
	}
}

// native runs a query that Go must run alone.
func (s *session) native(t *testing.T, query string) minicluster.Answer {
	t.Helper()
	answer := s.run(t, query)
	if err := ranWith(answer); err != nil {
		t.Errorf("%v\nsee %s", err, s.LogFile)
	}
	return answer
}

// ranWith returns an error if an attempt failed, or unless tasks were handed over for just these
// reasons. With any, the containers that became JVMs may take other tasks too. Tez may preempt
// attempts, since other tests share the cluster.
func ranWith(answer minicluster.Answer, reasons ...string) error {
	if len(answer.DAGs) == 0 {
		return errors.New("the query ran no DAG")
	}
	found := make(map[string]bool)
	for _, dag := range answer.DAGs {
		ours, tasks := dag.Counters[minicluster.TezlingCounters], dag.Counters[minicluster.DAGCounters]["NUM_SUCCEEDED_TASKS"]
		failed := dag.Counters[minicluster.DAGCounters]["NUM_FAILED_TASKS"]
		if failed > 0 || ours["NATIVE_TASKS"]+ours["JVM_TASKS"] != tasks {
			return fmt.Errorf("a DAG of %d tasks had %d failed attempts, and the counters %v", tasks, failed, ours)
		}
		for name := range ours {
			if reason, ok := strings.CutPrefix(name, "JVM_REASON_"); ok && (reason != "REUSED_CONTAINER" || len(reasons) == 0) {
				found[reason] = true
			}
		}
	}
	// A JVM from an earlier query may have taken all the tasks that Go would have refused.
	if len(found) == 0 && len(reasons) > 0 && counter(answer, minicluster.TezlingCounters, "JVM_TASKS") > 0 {
		return nil
	}
	if got := slices.Sorted(maps.Keys(found)); !slices.Equal(got, reasons) {
		return fmt.Errorf("tasks were handed over for %v, want %v", got, reasons)
	}
	return nil
}

func counter(answer minicluster.Answer, group, name string) (sum int64) {
	for _, dag := range answer.DAGs {
		sum += dag.Counters[group][name]
	}
	return sum
}
