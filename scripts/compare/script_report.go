package main

import (
	"errors"
	"fmt"
	"strings"
	"text/tabwriter"

	"github.com/tezling/tezling/internal/testkit/minicluster"
)

// scriptReport is laid out for a terminal. It leaves out statements that ran no task, since their rows
// may hold paths and times. The error lists the statements whose rows differ.
func scriptReport(s script, stock, native pass, stays [][]string) (string, error) {
	var lines, notes strings.Builder
	var differences []error
	for i, st := range s.statements {
		if len(stock[i].DAGs)+len(native[i].DAGs) == 0 {
			continue
		}
		how, err := agree(stock[i].Rows, native[i].Rows)
		verdict := fmt.Sprintf("%d, %s", len(stock[i].Rows), how)
		if err != nil {
			verdict = "DIFFER"
			differences = append(differences, fmt.Errorf("%s: %w", st.name, err))
		} else if len(stock[i].Rows) == 0 {
			verdict = "none"
		}
		fmt.Fprintf(&lines, "%s\t%s\t%s\n", st.name, verdict, scriptCells(stock[i:i+1], native[i:i+1]))
		for _, stay := range stays[i] {
			fmt.Fprintf(&notes, "  %s, %s\n", st.name, stay)
		}
	}
	if lines.Len() == 0 {
		return fmt.Sprintf("\n%s: no statement ran a task, so there is nothing to compare.\n\n", s.title), nil
	}
	verdict := "the rows match"
	if len(differences) > 0 {
		verdict = "SOME ROWS DIFFER"
		differences = append(differences, errors.New("two runs of Hive can differ too, as with rand(), the present time, or a LIMIT with no full order"))
	}
	var out strings.Builder
	fmt.Fprintf(&out, "\n%s: %s.\nEach pair of figures is stock Hive / tezling, from a new session whose containers had to start.\n\n", s.title, verdict)
	table := tabwriter.NewWriter(&out, 0, 0, 3, ' ', 0)
	fmt.Fprintf(table, "\tRows\tTasks in Go\tTask CPU\tDAG time\tPeak memory\n%sAll\t\t%s\n", &lines, scriptCells(stock, native))
	_ = table.Flush() // a strings.Builder does not fail
	if notes.Len() > 0 {
		fmt.Fprintf(&out, "\nThese vertices stayed on the JVM:\n%s", &notes)
	}
	return out.String() + "\n", errors.Join(differences...)
}

func scriptCells(stock, native pass) string {
	var inGo, all int64
	for _, s := range native {
		for _, dag := range s.DAGs {
			inGo += dag.Counters[minicluster.TezlingCounters]["NATIVE_TASKS"]
			all += dag.Counters[minicluster.DAGCounters]["NUM_SUCCEEDED_TASKS"]
		}
	}
	cells := fmt.Sprintf("%d of %d", inGo, all)
	for _, m := range queryMetrics {
		a, b := total(stock)[m], total(native)[m]
		cells += fmt.Sprintf("\t%s / %s", m.text(a), m.text(b))
		if b > 0 {
			cells += " = " + ratio(a/b)
		}
	}
	return cells
}
