package main

import (
	"errors"
	"fmt"
	"regexp"
	"time"

	"github.com/tezling/tezling/internal/minicluster"
)

// metric is a cost of one run. It is measured the same way on both runtimes.
type metric struct {
	name   string
	format string // of a value, for fmt
	unit   string
	of     func(*minicluster.Result) (float64, error)
}

var dagTime = metric{"DAG time", "%.2f", "s", func(res *minicluster.Result) (float64, error) {
	if len(res.DAGs) == 0 {
		return 0, errors.New("the AM's log shows no finished DAG")
	}
	var total time.Duration
	for _, dag := range res.DAGs {
		total += dag.Time
	}
	return total.Seconds(), nil
}}

var taskCPU = metric{"Task CPU", "%.2f", "s", func(res *minicluster.Result) (float64, error) {
	var total time.Duration
	for _, c := range res.Tasks {
		total += c.CPU
	}
	return total.Seconds(), nil
}}

var largestContainer = metric{"Peak memory, largest container", "%.0f", "MB", func(res *minicluster.Result) (float64, error) {
	var largest int64
	for _, c := range res.Tasks {
		largest = max(largest, c.PeakRSS)
	}
	return float64(largest) / mb, nil
}}

var allContainers = metric{"Peak memory, sum of containers", "%.0f", "MB", func(res *minicluster.Result) (float64, error) {
	var total int64
	for _, c := range res.Tasks {
		total += c.PeakRSS
	}
	return float64(total) / mb, nil
}}

// getTaskLogger is the class in the AM that logs each getTask, at level DEBUG.
const getTaskLogger = "org.apache.tez.dag.app.TezTaskCommunicatorImpl"

// firstGetTask is the median, over a run's containers, of the time from running
// the container's command until the AM logs its first getTask.
var firstGetTask = metric{"Process start to first getTask", "%.0f", "ms", func(res *minicluster.Result) (float64, error) {
	log, err := res.AM.Log()
	if err != nil {
		return 0, err
	}
	var delays []float64
	for _, c := range res.Tasks {
		m := regexp.MustCompile(`(?m)^(\S+ \S+) .*Container with id: ` + c.ID + ` asked for a task`).FindStringSubmatch(log)
		if m == nil {
			continue
		}
		asked, err := time.ParseInLocation(time.DateTime, m[1], time.Local)
		if err != nil {
			return 0, err
		}
		delays = append(delays, asked.Sub(c.Started).Seconds()*1000)
	}
	if len(delays) == 0 {
		return 0, fmt.Errorf("the logs in %s show no getTask", res.AM.LogDir)
	}
	return median(delays), nil
}}
