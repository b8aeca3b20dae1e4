package main

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/tezling/tezling/internal/testkit/minicluster"
)

const (
	kb = 1 << 10
	mb = 1 << 20

	examplePackage = "org.apache.tez.examples."
	teraPackage    = "org.apache.hadoop.examples.terasort."
)

// plainJob is the number of DAGs of a workload that runs without a session.
const plainJob = 0

// workload is a job, and what to measure of it.
type workload struct {
	name  string
	input input
	job   func(in, out string) minicluster.Job
	order order // of its output
	// dags is how often a session runs the DAG. The first is fresh, and the later
	// half of them are warm.
	dags    int
	metrics []metric
	check   func(minicluster.DAG) error // if set, proves that the settings took effect
	// large marks the workloads that the targets are about.
	large bool
	// toLines is set if GNU sort can do the same sort. It copies the input as lines.
	toLines converter
	// javaOnly marks a job with no twins, all of whose tasks tezling hands over.
	javaOnly bool
	// sql is set for a workload of Hive's queries, which has no job.
	sql   *querySet
	study study
}

func (w workload) hasWarm() bool { return w.dags > 1 }

var costs = []metric{dagTime, taskCPU, largestContainer, allContainers, idleMemory, idlePrivate}

// workloads lists what the benchmark runs.
func workloads(scale float64) []workload {
	text := zipfInput(int64(scale * 512 * mb))
	keys := joinInput(int64(scale*512*mb), int64(scale*32*mb))
	jobs := []workload{
		orderedWordCount(text),
		teraSort(teraInput(int64(scale * 10_000_000))),
		join("sort-merge-join", "SortMergeJoinExample", keys, exactOrder, copyLines),
		join("hash-join", "HashJoinExample", keys, anyOrder, nil),
		streamingSort(text),
		tiny(),
		streamingSortSnappy(text),
		startup(),
		handOver(pairsInput(int(scale * 1_000_000))),
	}
	return slices.Concat(jobs, queryWorkloads(scale), studies())
}

func orderedWordCount(text input) workload {
	return workload{
		name:  "orderedwordcount",
		input: text,
		job: func(in, out string) minicluster.Job {
			return minicluster.Job{Class: minicluster.OrderedWordCount, Args: []string{in, out, "2"}}
		},
		order: countOrder, dags: 2, metrics: costs, large: true,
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
		order: exactOrder, dags: 2, metrics: costs, large: true, toLines: rowsToLines,
	}
}

func join(name, class string, keys input, order order, toLines converter) workload {
	return workload{
		name:  name,
		input: keys,
		job: func(in, out string) minicluster.Job {
			return minicluster.Job{Class: examplePackage + class, Args: []string{in + largeSide, in + smallSide, "2", out}}
		},
		order: order, dags: 2, metrics: costs, large: true, toLines: toLines,
	}
}

// streamingSort sorts whole lines, which pass through a command on both sides of the shuffle.
func streamingSort(text input) workload {
	return workload{
		name:  "streaming-sort",
		input: text,
		job:   streamingSortJob,
		order: exactOrder, dags: 2, metrics: costs, large: true, toLines: copyLines,
	}
}

func streamingSortJob(in, out string) minicluster.Job {
	return minicluster.Job{Class: "org.apache.hadoop.streaming.HadoopStreaming", Args: []string{
		"-input", in, "-output", out, "-mapper", "cat", "-reducer", "cat", "-numReduceTasks", "2",
	}}
}

// streamingSortSnappy shuffles as a cluster of many machines does.
func streamingSortSnappy(text input) workload {
	return workload{
		name:  "streaming-sort-snappy",
		input: text,
		job: func(in, out string) minicluster.Job {
			job := streamingSortJob(in, out)
			job.Settings = map[string]string{
				"mapreduce.map.output.compress":       "true",
				"mapreduce.map.output.compress.codec": "org.apache.hadoop.io.compress.SnappyCodec",
				"tez.runtime.optimize.local.fetch":    "false",
			}
			return job
		},
		order: exactOrder, dags: 1, metrics: costs, check: fetchedCompressed,
	}
}

func fetchedCompressed(dag minicluster.DAG) error {
	c := dag.Counters[minicluster.TaskCounters]
	fetched, local, plain := c["SHUFFLE_BYTES_TO_MEM"]+c["SHUFFLE_BYTES_TO_DISK"], c["SHUFFLE_BYTES_DISK_DIRECT"], c["SHUFFLE_BYTES_DECOMPRESSED"]
	if local > 0 || fetched == 0 || fetched >= plain {
		return fmt.Errorf("the shuffle was not all compressed and over HTTP: %d bytes fetched and %d read in place, for %d of records", fetched, local, plain)
	}
	return nil
}

// tiny shows what a DAG costs before it has any data.
func tiny() workload {
	return workload{
		name:  "tiny",
		input: zipfInput(4 * kb),
		job: func(in, out string) minicluster.Job {
			return minicluster.Job{Class: minicluster.WordCount, Args: []string{in, out, "2"}}
		},
		order: exactOrder, dags: 10, metrics: costs,
	}
}

// startup starts a container for each task. Only one fits beside the AM, so no
// start has to share the processors with another.
func startup() workload {
	return workload{
		name:  "startup",
		input: zipfInput(16 * kb),
		job: func(in, out string) minicluster.Job {
			return minicluster.Job{Class: minicluster.WordCount, Args: []string{in, out, "6"}, Settings: map[string]string{
				"tez.am.container.reuse.enabled": "false",
				"tez.task.resource.memory.mb":    "4096",
				"tez.am.log.level":               "INFO;" + getTaskLogger + "=DEBUG",
			}}
		},
		order: exactOrder, dags: plainJob, metrics: []metric{firstGetTask},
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
		order: exactOrder, dags: plainJob, metrics: []metric{dagTime, taskCPU}, javaOnly: true,
	}
}
