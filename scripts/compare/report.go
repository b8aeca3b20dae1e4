package main

import (
	"fmt"
	"slices"
	"strings"
	"text/tabwriter"
)

// demoReport is laid out for a terminal. The other reports are Markdown.
func demoReport(o outcome) string {
	var out strings.Builder
	fmt.Fprintf(&out, "\n%s on %s: the outputs match.\n\n", o.name, o.input.description)
	table := tabwriter.NewWriter(&out, 0, 0, 3, ' ', 0)
	fmt.Fprintln(table, "\tJVM\ttezling\tJVM / tezling")
	for _, m := range o.metrics {
		if cells := o.pair(m, jvmFresh, tezlingFresh); cells[0] != "" {
			fmt.Fprintf(table, "%s\t%s\n", m.name, strings.Join(cells, "\t"))
		}
	}
	_ = table.Flush() // a strings.Builder does not fail
	return out.String() + "\n"
}

// pair gives the cells of two columns and of their ratio, which are empty if the
// metric was not measured.
func (o outcome) pair(m metric, a, b column) []string {
	cells := []string{o.columns[a].summary(m), o.columns[b].summary(m), ""}
	if cells[0] != "" && m != newContainers {
		cells[2] = ratio(o.ratio(m, a, b))
	}
	return cells
}

func describeRuns(runs int) string {
	if runs == 1 {
		return "Figures are from one run."
	}
	return fmt.Sprintf("Figures are medians of %d runs, with their ranges.", runs)
}

func (o outcome) heading() string {
	return fmt.Sprintf("## %s, %s\n\n", o.name, o.input.description)
}

func workloadReport(o outcome) string {
	rows := [][]string{{"Figure", jvmFresh.String(), tezlingFresh.String(), "Ratio"}}
	metrics := o.metrics
	if o.hasWarm() {
		rows[0] = append(rows[0], jvmWarm.String(), tezlingWarm.String(), "Ratio")
		metrics = slices.Concat(metrics, []metric{newContainers})
	}
	for _, m := range metrics {
		row := append([]string{m.name}, o.pair(m, jvmFresh, tezlingFresh)...)
		if o.hasWarm() {
			row = append(row, o.pair(m, jvmWarm, tezlingWarm)...)
		}
		rows = append(rows, row)
	}
	return o.heading() + markdown(rows)
}

func collectorReport(o outcome) string {
	rows := [][]string{{"Collector", "DAG time, fresh", "Task CPU, fresh", "DAG time, warm", "Task CPU, warm", largestContainer.name}}
	for _, name := range collectors {
		fresh, warm := o.columns[column{name, false}], o.columns[column{name, true}]
		rows = append(rows, []string{
			name, fresh.summary(dagTime), fresh.summary(taskCPU), warm.summary(dagTime), warm.summary(taskCPU), fresh.summary(largestContainer),
		})
	}
	return o.heading() + markdown(rows)
}

// floorReport shows what is spent outside the tasks, and the limits.
func floorReport(large []outcome) string {
	var rows [][]string
	addRow := func(name string, cell func(outcome) string) {
		row := []string{name}
		for _, o := range large {
			row = append(row, cell(o))
		}
		rows = append(rows, row)
	}
	addRow("Figure", func(o outcome) string { return o.name })
	for _, m := range []metric{amCPU, daemonCPU} {
		for _, c := range []column{jvmFresh, tezlingFresh, jvmWarm, tezlingWarm} {
			addRow(m.name+": "+c.String(), func(o outcome) string { return o.columns[c].summary(m) })
		}
	}
	addRow("Output", func(o outcome) string { return sizeText(o.output.size()) })
	for _, m := range limitMetrics {
		addRow(m.name, func(o outcome) string { return o.limits.summary(m) })
	}
	return "## The floor\n\n" + markdown(rows)
}

// markdown makes a table, whose first row is its head.
func markdown(rows [][]string) string {
	var out strings.Builder
	for i, row := range rows {
		fmt.Fprintf(&out, "| %s |\n", strings.Join(row, " | "))
		if i == 0 {
			fmt.Fprintf(&out, "|%s\n", strings.Repeat("---|", len(row)))
		}
	}
	return out.String() + "\n"
}
