package main

import (
	"context"
	"fmt"
	"regexp"
	"slices"
	"time"

	"github.com/tezling/tezling/internal/testkit/minicluster"
)

// runPlain runs a job as its own client does, and measures it once it has ended.
func (r *rig) runPlain(ctx context.Context, w workload, job minicluster.Job, checkOutput func() error) (*minicluster.Result, []figures, error) {
	res, err := run(ctx, r.Cluster, job)
	if err != nil {
		return nil, nil, err
	}
	if len(res.DAGs) != 1 {
		return nil, nil, fmt.Errorf("the AM's log shows %d finished DAGs, want 1", len(res.DAGs))
	}
	f := figures{dagTime: res.DAGs[0].Time.Seconds(), taskCPU: totalCPU(res.Tasks)}
	f[largestContainer], f[allContainers] = peakMemory(res.Tasks)
	if slices.Contains(w.metrics, firstGetTask) {
		if f[firstGetTask], err = timeToGetTask(res); err != nil {
			return nil, nil, err
		}
	}
	return res, []figures{f}, checkOutput()
}

func totalCPU(tasks []minicluster.Container) (seconds float64) {
	for _, c := range tasks {
		seconds += c.CPU.Seconds()
	}
	return seconds
}

func peakMemory(tasks []minicluster.Container) (largest, sum float64) {
	for _, c := range tasks {
		peak := float64(c.PeakRSS) / mb
		largest, sum = max(largest, peak), sum+peak
	}
	return largest, sum
}

// getTaskLogger is the class in the AM that logs each getTask, at level DEBUG.
const getTaskLogger = "org.apache.tez.dag.app.TezTaskCommunicatorImpl"

// timeToGetTask is the median, over a run's containers, of the milliseconds from
// running the container's command until the AM logs its first getTask.
func timeToGetTask(res *minicluster.Result) (float64, error) {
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
}
