package main

import (
	"fmt"
	"regexp"
	"slices"

	"github.com/tezling/tezling/internal/testkit/hiverows"
	"github.com/tezling/tezling/internal/testkit/minicluster"
)

// judge compares what a file's statements gave on the two runtimes.
func judge(java, ours []step) outcome {
	result := outcome{Verdict: noDAG}
	openTables := false
	for i, want := range java {
		if want.Error != "" {
			result.worsen(failsOnJava, fmt.Sprintf("line %d: %s", want.Line, want.Error))
			break
		}
		got := ours[i]
		if got.Error != "" {
			result.worsen(wrong, fmt.Sprintf("line %d: %s", got.Line, got.Error))
			break
		}
		if len(got.DAGs) == 0 {
			continue
		}
		open := openTables || hasOpenAnswer(got.Text)
		openTables = openTables || open && !isQuery(got.Text)
		diff := hiverows.DiffInAnyOrder(want.Rows, got.Rows)
		if diff != nil && open {
			result.Open = append(result.Open, got.Line)
		} else if diff != nil {
			result.worsen(wrong, fmt.Sprintf("line %d: %v", got.Line, diff))
		}
		result.count(got)
	}
	return result
}

var refusal = regexp.MustCompile(`tezling: [^;\n]* stays on the JVM: (.*)`)

// count notes where the tasks of a statement ran.
func (o *outcome) count(s step) {
	counts := &o.Writes
	if isQuery(s.Text) {
		counts = &o.Queries
	}
	counts.All++
	handedOver := func(dag minicluster.DAG) bool {
		return dag.Counters[minicluster.TezlingCounters]["NATIVE_TASKS"] != dag.Counters[minicluster.DAGCounters]["NUM_SUCCEEDED_TASKS"]
	}
	if !slices.ContainsFunc(s.DAGs, handedOver) {
		counts.Native++
		o.worsen(native, "")
		return
	}
	var reasons []string
	for _, match := range refusal.FindAllStringSubmatch(s.Log, -1) {
		reasons = append(reasons, match[1])
	}
	if len(reasons) == 0 {
		reasons = []string{"a task was handed over although the hook accepted its vertex"}
	}
	slices.Sort(reasons)
	o.Reasons = append(o.Reasons, slices.Compact(reasons)...)
	o.worsen(partlyJava, reasons[0])
}
