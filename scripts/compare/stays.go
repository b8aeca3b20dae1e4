package main

import (
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/tezling/tezling/internal/admin/explain"
	"github.com/tezling/tezling/internal/container/jvm"
	"github.com/tezling/tezling/internal/testkit/minicluster"
)

// findStays returns, for each step, a line for each vertex that ran on the JVM.
func findStays(res *minicluster.Result, steps pass, hiveLogs []string) ([][]string, error) {
	var journals explain.Logs
	for _, c := range res.Tasks {
		// A container that got no task has no journal.
		err := journals.Read(strings.NewReader(read(filepath.Join(c.LogDir, jvm.JournalName))), c.ID)
		if err != nil {
			return nil, err
		}
	}
	explanation := journals.Explain()
	stays := make([][]string, len(steps))
	for i, s := range steps {
		stays[i] = describeStays(explanation, s.DAGs, hiveLogs[i])
	}
	return stays, nil
}

func describeStays(e *explain.Explanation, dags []minicluster.DAG, hiveLog string) (lines []string) {
	for _, dag := range e.DAGs {
		if !slices.ContainsFunc(dags, func(d minicluster.DAG) bool { return strings.HasSuffix(dag.ID, fmt.Sprint("_", d.Number)) }) {
			continue
		}
		for _, v := range dag.Vertices {
			if v.JVM > 0 {
				lines = append(lines, v.Name+": "+whyJVM(v, hiveLog))
			}
		}
	}
	return lines
}

// whyJVM prefers the hook's reason, which a container that was a JVM already does not know.
func whyJVM(v explain.Vertex, hiveLog string) string {
	refusal := regexp.MustCompile(`tezling: ` + regexp.QuoteMeta(v.Name) + ` stays on the JVM: (.*)`).FindStringSubmatch(hiveLog)
	if refusal != nil {
		return refusal[1]
	}
	var reasons []string
	for _, r := range v.Reasons {
		reasons = append(reasons, r.Reason)
	}
	return strings.Join(reasons, "; ")
}
