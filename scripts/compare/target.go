package main

import (
	"fmt"
	"slices"
	"strings"
)

// target is a wish for the ratio of two columns. A bound of zero is none.
type target struct {
	metric     metric
	of, to     column
	mean, each float64 // lower bounds of the geometric mean, and of every workload's ratio
}

var targets = []target{
	{taskCPU, jvmFresh, tezlingFresh, 10, 5},
	{taskCPU, jvmWarm, tezlingFresh, 5, 0},
	{taskCPU, jvmWarm, tezlingWarm, 0, 0},
	{dagTime, jvmFresh, tezlingFresh, 4, 0},
	{dagTime, jvmWarm, tezlingFresh, 0, 1},
	{dagTime, jvmWarm, tezlingWarm, 0, 1},
	{largestContainer, jvmFresh, tezlingFresh, 0, 2},
	{allContainers, jvmFresh, tezlingFresh, 0, 2},
}

// queryTargets are for all queries of a suite together, as ratios of warm Hive to tezling. Zero is none.
type queryTargets struct{ cpuTarget, timeTarget, memoryTarget float64 }

var tpchTargets, tpcdsTargets = queryTargets{10, 4, 3}, queryTargets{cpuTarget: 8}

const (
	idlePrivateTargetMB = 10
	tinyTaskTargetMS    = 15
	duckDBTarget        = 2   // tezling's CPU on Parquet, to DuckDB's
	loadCPUTarget       = 6   // warm Hive's CPU, to tezling's
	loadSizeTarget      = 1.1 // tezling's files, to Hive's
	tenfoldTarget       = 12  // the CPU of ten times the data
	twoCoresTarget      = 1.6 // the speed of two cores
)

func targetReport(large []outcome) string {
	rows := [][]string{{"Figure", "Ratio of", "Geometric mean", "Worst", "Target", "Met"}}
	for _, t := range targets {
		rows = append(rows, t.row(large))
	}

	var names []string
	var idle []float64
	for _, o := range large {
		names = append(names, o.name)
		idle = append(idle, max(median(o.columns[tezlingFresh][idlePrivate]), median(o.columns[tezlingWarm][idlePrivate])))
	}
	worst := slices.Max(idle)
	rows = append(rows, []string{
		idlePrivate.name, "", "", fmt.Sprintf("%s (%s)", idlePrivate.text(worst), names[slices.Index(idle, worst)]),
		fmt.Sprintf("each < %d MB", idlePrivateTargetMB), yesOrNo(worst < idlePrivateTargetMB),
	})
	return fmt.Sprintf("## Targets\n\nOver %s.\n\n%s", strings.Join(names, ", "), markdown(rows))
}

func (t target) row(large []outcome) []string {
	var ratios []float64
	for _, o := range large {
		ratios = append(ratios, o.ratio(t.metric, t.of, t.to))
	}
	mean, worst := geometricMean(ratios), slices.Min(ratios)
	var bounds []string
	if t.mean > 0 {
		bounds = append(bounds, fmt.Sprintf("mean ≥ %g", t.mean))
	}
	if t.each > 0 {
		bounds = append(bounds, fmt.Sprintf("each ≥ %g", t.each))
	}
	var met string
	if bounds != nil {
		met = yesOrNo(mean >= t.mean && worst >= t.each)
	}
	return []string{
		t.metric.name, fmt.Sprintf("%s / %s", t.of, t.to), ratio(mean),
		fmt.Sprintf("%s (%s)", ratio(worst), large[slices.Index(ratios, worst)].name), strings.Join(bounds, ", "), met,
	}
}

func yesOrNo(ok bool) string {
	if ok {
		return "yes"
	}
	return "no"
}
