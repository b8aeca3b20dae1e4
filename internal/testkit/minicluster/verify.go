package minicluster

import (
	"errors"
	"fmt"
	"slices"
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
			want = dag.Counters[DAGCounters]["NUM_SUCCEEDED_TASKS"] - dag.Revoked
		}
		if got := dag.Counters[TezlingCounters]["NATIVE_TASKS"]; dag.Status == Succeeded && got != want {
			errs = append(errs, fmt.Errorf("DAG %d of %s has NATIVE_TASKS=%d, want %d", dag.Number, r.AppID, got, want))
		}
	}
	return errors.Join(errs...)
}

// HandedOver returns an error unless tezling gave tasks of every DAG to the JVM,
// counted each task once, and lost no attempt.
func (r *Result) HandedOver() error {
	var errs []error
	if len(r.DAGs) == 0 || !slices.ContainsFunc(r.Tasks, func(c Container) bool { return c.Executable == "java" }) {
		errs = append(errs, fmt.Errorf("no container of %s ran a DAG's tasks on java", r.AppID))
	}
	for _, dag := range r.DAGs {
		tasks, ours := dag.Counters[DAGCounters], dag.Counters[TezlingCounters]
		if ours["JVM_TASKS"] == 0 || ours["JVM_TASKS"]+ours["NATIVE_TASKS"] != tasks["NUM_SUCCEEDED_TASKS"] {
			errs = append(errs, fmt.Errorf("DAG %d of %s has the counters %v for %d tasks", dag.Number, r.AppID, ours, tasks["NUM_SUCCEEDED_TASKS"]))
		}
		if lost := dag.LostAttempts(); lost > 0 {
			errs = append(errs, fmt.Errorf("DAG %d of %s lost %d attempts; see %s", dag.Number, r.AppID, lost, r.AM.LogDir))
		}
	}
	return errors.Join(errs...)
}

// LostAttempts returns how many attempts failed or were killed.
func (d DAG) LostAttempts() int64 {
	return d.Counters[DAGCounters]["NUM_FAILED_TASKS"] + d.Counters[DAGCounters]["NUM_KILLED_TASKS"]
}

// recordCounters depend on the data alone, not on buffers or timing.
var recordCounters = []string{
	"INPUT_RECORDS_PROCESSED", "INPUT_SPLIT_LENGTH_BYTES", "OUTPUT_RECORDS", "OUTPUT_BYTES",
	"REDUCE_INPUT_GROUPS", "REDUCE_INPUT_RECORDS",
}

// CompareRecordCounters returns an error unless two DAGs counted the same records.
func CompareRecordCounters(want, got DAG) error {
	var errs []error
	for _, name := range recordCounters {
		if w, g := want.Counters[TaskCounters][name], got.Counters[TaskCounters][name]; g != w {
			errs = append(errs, fmt.Errorf("%s = %d, want %d", name, g, w))
		}
	}
	return errors.Join(errs...)
}
