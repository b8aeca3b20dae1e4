package main

import (
	"fmt"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/tezling/tezling/internal/minicluster"
)

// report lays out each metric's median on both runtimes, with the range if there
// were several runs.
func report(w workload, all samples) string {
	var out strings.Builder
	fmt.Fprintf(&out, "\n%s on %s: the outputs match.\n\n", w.name, w.input.description)
	table := tabwriter.NewWriter(&out, 0, 0, 3, ' ', 0)
	fmt.Fprintln(table, "\tJVM\ttezling\tJVM / tezling")
	for i, m := range w.metrics {
		jvm, native := all[minicluster.JVM][i], all[minicluster.Tezling][i]
		fmt.Fprintf(table, "%s\t%s\t%s\t%s\n", m.name, m.summary(jvm), m.summary(native), ratio(median(jvm), median(native)))
	}
	_ = table.Flush() // a strings.Builder does not fail
	return out.String() + "\n"
}

// ratio has the digits to show a difference of a few percent between near equals.
func ratio(a, b float64) string {
	if a < 2*b {
		return fmt.Sprintf("%.3f", a/b)
	}
	return fmt.Sprintf("%.1f", a/b)
}

func (m metric) summary(values []float64) string {
	text := fmt.Sprintf(m.format+" %s", median(values), m.unit)
	if len(values) > 1 {
		text += fmt.Sprintf(" ("+m.format+" to "+m.format+")", slices.Min(values), slices.Max(values))
	}
	return text
}

func median(values []float64) float64 {
	sorted := slices.Sorted(slices.Values(values))
	return (sorted[(len(sorted)-1)/2] + sorted[len(sorted)/2]) / 2
}
