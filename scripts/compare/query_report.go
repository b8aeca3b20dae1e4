package main

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tezling/tezling/internal/testkit/minicluster"
)

func queryReport(q *queryOutcomes) string {
	var out strings.Builder
	fmt.Fprintf(&out, "## %s, %s\n\n", q.name, q.input.description)
	fmt.Fprintf(&out, "Hive and tezling have %d containers, with heaps of %d MB.", benchContainers, benchHeapMB)
	if q.total.columns[jvmFresh] != nil {
		fmt.Fprintf(&out, " Fresh Hive ran once. DuckDB %s has one thread, and reads the Parquet tables from local disk.", minicluster.DuckDBVersion)
	}
	fmt.Fprintf(&out, "\n\n%s\n\n", q.describeAgreement())
	for _, m := range queryMetrics {
		rows := [][]string{{m.name, "Hive, fresh", "Hive, warm", "tezling", "DuckDB", "Fresh / tezling", "Warm / tezling", "tezling / DuckDB"}}
		for _, o := range append(slices.Clone(q.each), q.total) {
			rows = append(rows, o.queryRow(m))
		}
		out.WriteString(markdown(rows))
	}
	return out.String() + markdown(q.targetRows())
}

func (q *queryOutcomes) describeAgreement() string {
	text := "The rows of Hive and tezling match."
	for i, how := range q.agreements {
		if how != identical {
			text += fmt.Sprintf(" Those of %s %s.", q.each[i].name, how)
		}
	}
	return text
}

func (o outcome) queryRow(m metric) []string {
	row := []string{o.name}
	for _, c := range []column{jvmFresh, jvmWarm, tezlingWarm, duckDB} {
		row = append(row, o.columns[c].summary(m))
	}
	for _, pair := range [][2]column{{jvmFresh, tezlingWarm}, {jvmWarm, tezlingWarm}, {tezlingWarm, duckDB}} {
		var cell string
		if o.columns[pair[0]] != nil && o.columns[pair[1]] != nil {
			cell = ratio(o.ratio(m, pair[0], pair[1]))
		}
		row = append(row, cell)
	}
	return row
}

func (q *queryOutcomes) targetRows() [][]string {
	rows := [][]string{{"Figure", "Warm Hive / tezling", "Target", "Met"}}
	check := func(name string, m metric, bound float64, over ...outcome) {
		if bound == 0 {
			return
		}
		var ratios []float64
		for _, o := range over {
			ratios = append(ratios, o.ratio(m, jvmWarm, tezlingWarm))
		}
		worst := slices.Min(ratios)
		text := ratio(worst)
		if len(over) > 1 {
			text += fmt.Sprintf(" (%s)", over[slices.Index(ratios, worst)].name)
		}
		rows = append(rows, []string{name, text, fmt.Sprintf("≥ %g", bound), yesOrNo(worst >= bound)})
	}
	check("Task CPU of all queries", taskCPU, q.sql.cpuTarget, q.total)
	check("DAG time of all queries", dagTime, q.sql.timeTarget, q.total)
	check("DAG time of the worst query", dagTime, 1, q.each...)
	check("Peak memory over all queries", largestContainer, q.sql.memoryTarget, q.total)
	if q.sql.format == "parquet" && q.total.columns[duckDB] != nil {
		times := q.total.ratio(taskCPU, tezlingWarm, duckDB)
		rows = append(rows, []string{"Task CPU, tezling / DuckDB", ratio(times), fmt.Sprint("≤ ", duckDBTarget), yesOrNo(times <= duckDBTarget)})
	}
	return rows
}
