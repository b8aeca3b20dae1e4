package minicluster

import (
	"errors"
	"fmt"
)

// RanOn returns an error unless the operating system and the counters agree
// that the given runtime ran every task of the DAGs that succeeded.
func (r *Result) RanOn(runtime Runtime) error {
	executable := map[Runtime]string{JVM: "java", Tezling: "tezling"}[runtime]
	var errs []error
	seen := false
	for _, c := range r.Tasks {
		if c.Executable == executable {
			seen = true
		} else if c.Executable != "" {
			errs = append(errs, fmt.Errorf("%s ran %s, not %s; see %s", c.ID, c.Executable, executable, c.LogDir))
		}
	}
	if !seen {
		errs = append(errs, fmt.Errorf("no container of %s ran %s", r.AppID, executable))
	}
	for _, dag := range r.DAGs {
		var want int64
		if runtime == Tezling {
			want = dag.Counters[DAGCounters]["NUM_SUCCEEDED_TASKS"]
		}
		if got := dag.Counters[TezlingCounters]["NATIVE_TASKS"]; dag.Status == Succeeded && got != want {
			errs = append(errs, fmt.Errorf("DAG %d of %s has NATIVE_TASKS=%d, want %d", dag.Number, r.AppID, got, want))
		}
	}
	return errors.Join(errs...)
}
