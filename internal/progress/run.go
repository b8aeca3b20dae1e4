package progress

import (
	"context"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/tezling/tezling/internal/plan"
)

// Run runs a DAG, shows its progress and choices on w and, if it succeeds, its counters, and
// sends the notification. A nil w shows nothing.
func Run(ctx context.Context, runner plan.Runner, dag *plan.DAG, w io.Writer) (plan.Result, error) {
	if w == nil {
		w = io.Discard
	}
	display := New(w)
	result, err := runner.Run(ctx, dag, display.Update)
	display.Close()
	for _, control := range slices.Sorted(maps.Keys(result.Choices)) {
		_, _ = fmt.Fprintf(w, "%s chose %s\n", control, result.Choices[control])
	}
	if err == nil {
		WriteCounters(w, result.Counters)
	}
	if err := Notify(ctx, runner.Site().Settings, dag, result.ID, err); err != nil {
		_, _ = fmt.Fprintln(w, "warning:", err)
	}
	return result, err
}

// WriteCounters lists counters by group and name.
func WriteCounters(w io.Writer, counters plan.Counters) {
	var out strings.Builder
	for _, group := range slices.Sorted(maps.Keys(counters)) {
		fmt.Fprintln(&out, group)
		for _, name := range slices.Sorted(maps.Keys(counters[group])) {
			fmt.Fprintf(&out, "\t%s=%d\n", name, counters[group][name])
		}
	}
	_, _ = io.WriteString(w, out.String())
}
