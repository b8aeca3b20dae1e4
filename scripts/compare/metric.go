package main

import (
	"fmt"
	"math"
	"slices"
	"strings"
)

// metric is a kind of cost. It is measured the same way on both runtimes.
type metric struct{ name, unit string }

var (
	dagTime          = metric{"DAG time", "s"}
	taskCPU          = metric{"Task CPU", "s"}
	largestContainer = metric{"Peak memory, largest container", "MB"}
	allContainers    = metric{"Peak memory, sum of containers", "MB"}
	idleMemory       = metric{"Idle memory, largest container", "MB"}
	idlePrivate      = metric{"Idle memory, without mapped files", "MB"}
	firstGetTask     = metric{"Process start to first getTask", "ms"}
	newContainers    = metric{"New containers", ""}
	tableSize        = metric{"Size of the files", "MB"}
	amCPU            = metric{"AM CPU", "s"}
	daemonCPU        = metric{"HDFS and YARN CPU", "s"}

	copyTime      = metric{"Read and write: time", "s"}
	copyCPU       = metric{"Read and write: client CPU", "s"}
	copyDaemonCPU = metric{"Read and write: HDFS and YARN CPU", "s"}
	sortTime      = metric{"GNU sort: time", "s"}
	sortCPU       = metric{"GNU sort: CPU", "s"}
)

// figures are the costs of one DAG, or of one run of a limit.
type figures map[metric]float64

// list is for a line of progress. It skips the metrics that f lacks.
func (f figures) list(metrics ...metric) string {
	var items []string
	for _, m := range metrics {
		if value, ok := f[m]; ok {
			items = append(items, m.name+" "+m.text(value))
		}
	}
	return strings.Join(items, "; ")
}

// series holds each metric's values, by run.
type series map[metric][]float64

func (s series) add(f figures) {
	for m, value := range f {
		s[m] = append(s[m], value)
	}
}

func (s series) medians() figures {
	f := figures{}
	for m, values := range s {
		f[m] = median(values)
	}
	return f
}

// summary is a metric's median, with the range if there were several runs.
func (s series) summary(m metric) string {
	values := s[m]
	if len(values) == 0 {
		return ""
	}
	middle := median(values)
	if len(values) == 1 {
		return m.text(middle)
	}
	return fmt.Sprintf("%s (%.[2]*[3]f–%.[2]*[4]f)", m.text(middle), m.decimals(middle), slices.Min(values), slices.Max(values))
}

func (m metric) text(value float64) string {
	return strings.TrimSpace(fmt.Sprintf("%.*f %s", m.decimals(value), value, m.unit))
}

func (m metric) decimals(value float64) int {
	switch {
	case m.unit == "s" && value < 0.1:
		return 3
	case m.unit == "s", m == tableSize:
		return 2
	case (m == idleMemory || m == idlePrivate) && value < 100:
		return 1
	}
	return 0
}

// ratio has the digits to show a difference of a few percent between near equals.
func ratio(r float64) string {
	if r < 2 {
		return fmt.Sprintf("%.3f", r)
	}
	return fmt.Sprintf("%.1f", r)
}

func median(values []float64) float64 {
	sorted := slices.Sorted(slices.Values(values))
	return (sorted[(len(sorted)-1)/2] + sorted[len(sorted)/2]) / 2
}

func geometricMean(values []float64) float64 {
	var logs float64
	for _, value := range values {
		logs += math.Log(value)
	}
	return math.Exp(logs / float64(len(values)))
}
