package progress

import (
	"context"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/tezling/tezling/child/ipo"
	"github.com/tezling/tezling/internal/submit/plan"
)

// Run runs a DAG, shows its progress and choices on w and, if it succeeds, its counters, and
// sends the notification. ownCounters leaves out those of Tez and Hadoop.
func Run(ctx context.Context, runner plan.Runner, dag *plan.DAG, w io.Writer, ownCounters bool) (plan.Result, error) {
	d := newDisplay(w)
	result, err := runner.Run(ctx, dag, d.update)
	d.finish()
	for _, control := range slices.Sorted(maps.Keys(result.Choices)) {
		_, _ = fmt.Fprintf(w, "%s chose %s\n", control, result.Choices[control])
	}
	writeMeters(w, dag, result.Choices)
	if err == nil {
		writeCounters(w, result.Counters, ownCounters)
	}
	if err := notifyEnd(ctx, runner.Site().Settings, dag, result.ID, err); err != nil {
		_, _ = fmt.Fprintln(w, "warning:", err)
	}
	return result, err
}

func writeMeters(w io.Writer, dag *plan.DAG, choices map[string]plan.Choice) {
	for _, group := range dag.Conditionals {
		for _, figures := range choices[group.Control].Statistics {
			_, _ = fmt.Fprintf(w, "%s measured the edge from %s to %s\n", group.Control, figures.Vertex, dag.Meter(&group, figures.Vertex))
		}
	}
}

// isStock reports whether a group of counters is not the user's.
func isStock(group string) bool {
	return strings.HasPrefix(group, "org.apache.") || strings.HasPrefix(group, "TaskCounter_") || strings.HasPrefix(group, "Shuffle Errors") ||
		group == ipo.TezlingCounters
}

// writeCounters lists counters by group and name, the user's first.
func writeCounters(w io.Writer, counters plan.Counters, onlyOwn bool) {
	all := slices.Sorted(maps.Keys(counters))
	groups := slices.DeleteFunc(slices.Clone(all), isStock)
	for _, group := range all {
		if isStock(group) && (!onlyOwn || group == ipo.TezlingCounters) {
			groups = append(groups, group)
		}
	}
	var out strings.Builder
	for _, group := range groups {
		fmt.Fprintln(&out, group)
		for _, name := range slices.Sorted(maps.Keys(counters[group])) {
			fmt.Fprintf(&out, "\t%s=%d\n", name, counters[group][name])
		}
	}
	_, _ = io.WriteString(w, out.String())
}
