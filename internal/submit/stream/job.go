// Package stream makes the plan of a Hadoop Streaming job. It does the work of
// Streaming's Java client, and of Tez's translation from MapReduce.
package stream

import (
	"errors"
	"fmt"
	"maps"

	"github.com/tezling/tezling/internal/base/conf"
	"github.com/tezling/tezling/internal/submit/plan"
)

// The vertices have the names that Tez gives to a MapReduce job's.
const (
	mapVertex    = "initialmap"
	reduceVertex = "finalreduce"
)

// Job holds the options of a Streaming job, as they are typed.
type Job struct {
	Inputs                    []string // paths or globs, or lists of them
	Output                    string
	Mapper, Combiner, Reducer string // commands or classes
	Reducers                  *int
	Files, Archives           []string // PATH or PATH#NAME
	Env                       []string // NAME=VALUE

	IO                                     string
	InputFormat, OutputFormat, Partitioner string
	LazyOutput                             bool
	Settings                               map[string]string
}

// Plan returns the job's DAG. It touches only the files that are to be shipped.
func (j Job) Plan(site plan.Site) (*plan.DAG, error) {
	files, err := plan.Ship(j.Files, j.Archives, "--archives")
	if err != nil {
		return nil, err
	}
	var inputs []string
	for _, list := range j.Inputs {
		for _, input := range splitPaths(list) {
			if input == "" {
				return nil, fmt.Errorf("--input %q names an empty path", list)
			}
			inputs = append(inputs, site.QualifyGlob(input))
		}
	}
	if j.Output == "" {
		return nil, errors.New("--output is empty")
	}
	output := site.Qualify(j.Output)
	job, err := j.configure(site, inputs, output, files)
	if err != nil {
		return nil, err
	}
	settings := maps.Collect(job.Raw())
	dag := &plan.DAG{Name: job.Get("mapreduce.job.name", "streamjob"), Files: files}

	last := newVertex(mapVertex, "map", "map.MapProcessor", job)
	source, err := site.UngroupedFileSource("MRInput", job.Get(inputFormatKey, ""), inputs, settings)
	if err != nil {
		return nil, err
	}
	last.Parallelism, last.Sources = plan.Undecided, []plan.Source{source}
	dag.Vertices = append(dag.Vertices, last)

	if reducers := job.Int(reducersKey, 1); reducers > 0 {
		last = newVertex(reduceVertex, "reduce", "reduce.ReduceProcessor", job)
		last.Parallelism = reducers
		dag.Vertices = append(dag.Vertices, last)
		dag.Edges = append(dag.Edges, plan.Shuffle{
			Key: job.Get(mapKeyKey, ""), Value: job.Get(mapValueKey, ""),
			Partitioner: tez + "partition.MRPartitioner", Settings: settings,
		}.Ordered(mapVertex, reduceVertex))
	}
	last.Sinks = []plan.Sink{site.FileSink("MROutput", job.Get(outputFormatKey, ""), output, job.Get(outputKeyKey, ""), job.Get(outputValueKey, ""), settings)}
	return dag, job.Err()
}

func newVertex(name, stage, processor string, job *conf.Conf) *plan.Vertex {
	stage = "mapreduce." + stage + "."
	v := &plan.Vertex{
		Name:      name,
		Processor: plan.Descriptor{Class: tez + "processor." + processor, Payload: conf.EncodePayload(maps.Collect(job.Raw()))},
		MemoryMB:  max(job.Int(stage+"memory.mb", 0), 0),
		Cores:     max(job.Int(stage+"cpu.vcores", 0), 0),
		Settings:  make(map[string]string),
	}
	for from, to := range map[string]string{"maxattempts": plan.MaxAttempts, "failures.maxpercent": plan.FailurePercent} {
		if n := job.Int(stage+from, -1); n >= 0 {
			v.Settings[to] = fmt.Sprint(n)
		}
	}
	return v
}

// splitPaths cuts a list at the commas that are not within a glob's braces.
func splitPaths(list string) (paths []string) {
	depth, start := 0, 0
	for i, c := range list {
		switch {
		case c == '{':
			depth++
		case c == '}':
			depth--
		case c == ',' && depth == 0:
			paths, start = append(paths, list[start:i]), i+1
		}
	}
	return append(paths, list[start:])
}
