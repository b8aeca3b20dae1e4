package main

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"maps"
	"strconv"
	"time"

	"github.com/tezling/tezling/internal/minicluster"
)

const (
	mb         = 1 << 20
	jobTimeout = time.Hour
)

var runtimes = []minicluster.Runtime{minicluster.JVM, minicluster.Tezling}

// workload is a job, and what to measure of it.
type workload struct {
	name    string
	input   input
	job     func(in, out string) minicluster.Job
	same    func(want, got map[string][]byte) error // compares two outputs
	metrics []metric
	// javaOnly marks a job with no twins, all of whose tasks tezling hands over.
	javaOnly bool
}

// workloads lists what the benchmark runs.
func workloads(scale float64) []workload {
	return []workload{
		orderedWordCount(zipfInput(int64(scale * 512 * mb))),
		teraSort(teraInput(int64(scale * 10_000_000))),
		streamingSort(zipfInput(int64(scale * 512 * mb))),
		startup(),
		handOver(pairsInput(int(scale * 1_000_000))),
	}
}

func orderedWordCount(text input) workload {
	return workload{
		name:  "orderedwordcount",
		input: text,
		job: func(in, out string) minicluster.Job {
			return minicluster.Job{Class: minicluster.OrderedWordCount, Args: []string{in, out, "2"}}
		},
		same:    minicluster.CompareWordCounts,
		metrics: []metric{dagTime, taskCPU, largestContainer, allContainers},
	}
}

// teraSort has keys that are all distinct, so it shows the plain sort and merge.
func teraSort(rows input) workload {
	return workload{
		name:  "terasort",
		input: rows,
		job: func(in, out string) minicluster.Job {
			return minicluster.Job{Class: teraPackage + "TeraSort", Args: []string{in, out}, Settings: map[string]string{
				"mapreduce.job.reduces": "2",
			}}
		},
		same:    sameFiles,
		metrics: []metric{dagTime, taskCPU, largestContainer, allContainers},
	}
}

// streamingSort sorts whole lines, which pass through a command on both sides of the shuffle.
func streamingSort(text input) workload {
	return workload{
		name:  "streaming-sort",
		input: text,
		job: func(in, out string) minicluster.Job {
			return minicluster.Job{Class: "org.apache.hadoop.streaming.HadoopStreaming", Args: []string{
				"-input", in, "-output", out, "-mapper", "cat", "-reducer", "cat", "-numReduceTasks", "2",
			}}
		},
		same:    sameFiles,
		metrics: []metric{dagTime, taskCPU, largestContainer, allContainers},
	}
}

// startup starts a container for each task. Only one fits beside the AM, so no
// start has to share the processors with another.
func startup() workload {
	return workload{
		name:  "startup",
		input: zipfInput(mb / 64),
		job: func(in, out string) minicluster.Job {
			return minicluster.Job{Class: minicluster.WordCount, Args: []string{in, out, "6"}, Settings: map[string]string{
				"tez.am.container.reuse.enabled": "false",
				"tez.task.resource.memory.mb":    "4096",
				"tez.am.log.level":               "INFO;" + getTaskLogger + "=DEBUG",
			}}
		},
		same:    minicluster.CompareWordCounts,
		metrics: []metric{firstGetTask},
	}
}

// handOver shows what tezling costs a job that it cannot speed up.
func handOver(pairs input) workload {
	return workload{
		name:  "hand-over",
		input: pairs,
		job: func(in, out string) minicluster.Job {
			return minicluster.Job{Class: "org.apache.hadoop.examples.SecondarySort", Args: []string{in, out}, Settings: map[string]string{
				"mapreduce.input.fileinputformat.split.maxsize": strconv.Itoa(8 * mb),
			}}
		},
		same:     sameFiles,
		metrics:  []metric{dagTime, taskCPU},
		javaOnly: true,
	}
}

func sameFiles(want, got map[string][]byte) error {
	if !maps.EqualFunc(want, got, bytes.Equal) {
		return errors.New("the files are not the same")
	}
	return nil
}

// samples holds a workload's figures by runtime, then by metric, then by run.
type samples map[minicluster.Runtime][][]float64

// measure runs the job on the runtimes in turn, so that a drift in the machine's
// speed touches both. Every output must equal the JVM's first.
func (w workload) measure(ctx context.Context, c *minicluster.Cluster, dir string, runs int) (samples, error) {
	progress("Writing %s to HDFS", w.input.description)
	in, out := dir+"/in", dir+"/out"
	if err := w.input.upload(ctx, c, in); err != nil {
		return nil, err
	}
	all := samples{}
	for _, runtime := range runtimes {
		all[runtime] = make([][]float64, len(w.metrics))
	}
	var want map[string][]byte
	for run := range runs {
		for _, runtime := range runtimes {
			progress("Running %s on %s (%d of %d)", w.name, runtime, run+1, runs)
			res, got, err := w.run(ctx, c, runtime, in, out)
			if err != nil {
				return nil, err
			}
			if want == nil {
				want = got
			} else if err := w.same(want, got); err != nil {
				return nil, fmt.Errorf("the output of %s differs from the JVM's first: %w", runtime, err)
			}
			for i, m := range w.metrics {
				value, err := m.of(res)
				if err != nil {
					return nil, fmt.Errorf("%s: %w", m.name, err)
				}
				all[runtime][i] = append(all[runtime][i], value)
			}
		}
	}
	return all, nil
}

// run returns a job's result and output, and removes the output from HDFS.
func (w workload) run(ctx context.Context, c *minicluster.Cluster, runtime minicluster.Runtime, in, out string) (*minicluster.Result, map[string][]byte, error) {
	job := w.job(in, out)
	job.Runtime, job.Timeout = runtime, jobTimeout
	res, err := c.Run(ctx, job)
	if err != nil {
		return nil, nil, err
	}
	if res.ExitCode != 0 {
		return nil, nil, fmt.Errorf("the job failed on %s:\n%s", runtime, res.Output)
	}
	if err := w.checkRuntime(res, runtime); err != nil {
		return nil, nil, err
	}
	files, err := c.ReadDir(out)
	if err != nil {
		return nil, nil, err
	}
	return res, files, c.FS.RemoveAll(out)
}

func (w workload) checkRuntime(res *minicluster.Result, runtime minicluster.Runtime) error {
	if !w.javaOnly || runtime == minicluster.JVM {
		return res.RanOn(runtime)
	}
	return errors.Join(res.RanOn(minicluster.JVM), res.HandedOver())
}
