package progress

import (
	"context"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/tezling/tezling/internal/submit/plan"
)

// Run runs a DAG, shows its progress and choices on w and, if it succeeds, its counters, and
// sends the notification.
func Run(ctx context.Context, runner plan.Runner, dag *plan.DAG, w io.Writer) (plan.Result, error) {
	d := newDisplay(w)
	result, err := runner.Run(ctx, dag, d.update)
	d.finish()
	for _, control := range slices.Sorted(maps.Keys(result.Choices)) {
		_, _ = fmt.Fprintf(w, "%s chose %s\n", control, result.Choices[control])
	}
	if err == nil {
		writeCounters(w, result.Counters)
	}
	if err := notifyEnd(ctx, runner.Site().Settings, dag, result.ID, err); err != nil {
		_, _ = fmt.Fprintln(w, "warning:", err)
	}
	return result, err
}

// writeCounters lists counters by group and name.
func writeCounters(w io.Writer, counters plan.Counters) {
	var out strings.Builder
	for _, group := range slices.Sorted(maps.Keys(counters)) {
		fmt.Fprintln(&out, group)
		for _, name := range slices.Sorted(maps.Keys(counters[group])) {
			fmt.Fprintf(&out, "\t%s=%d\n", name, counters[group][name])
		}
	}
	_, _ = io.WriteString(w, out.String())
}
