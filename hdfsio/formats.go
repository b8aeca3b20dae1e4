package hdfsio

import (
	"github.com/tezling/tezling/child/ipo"
	"github.com/tezling/tezling/hdfsio/internal/formats"
)

// TextInput returns the twin of TextInputFormat. Add it to a catalog under the
// class's name in each of Hadoop's two APIs.
func TextInput() ipo.Twin { return formats.Input(formats.TextInput) }

// TextOutput returns the twin of TextOutputFormat. Add it to a catalog under the
// class's name in each of Hadoop's two APIs.
func TextOutput() ipo.Twin { return formats.Output(formats.TextOutput) }

// api holds the names that differ between Hadoop's mapred and mapreduce packages.
type api struct {
	inputKey, defaultInput, groupedInput string
	outputKey, defaultOutput, lazyOutput string
}

func apiOf(job formats.Job) api {
	if job.NewAPI {
		return api{
			inputKey:      "mapreduce.job.inputformat.class",
			defaultInput:  "org.apache.hadoop.mapreduce.lib.input.TextInputFormat",
			groupedInput:  "org.apache.hadoop.mapreduce.split.TezGroupedSplitsInputFormat",
			outputKey:     "mapreduce.job.outputformat.class",
			defaultOutput: "org.apache.hadoop.mapreduce.lib.output.TextOutputFormat",
			lazyOutput:    "org.apache.hadoop.mapreduce.lib.output.LazyOutputFormat",
		}
	}
	return api{
		inputKey:      "mapred.input.format.class",
		defaultInput:  "org.apache.hadoop.mapred.TextInputFormat",
		groupedInput:  "org.apache.hadoop.mapred.split.TezGroupedSplitsInputFormat",
		outputKey:     "mapred.output.format.class",
		defaultOutput: "org.apache.hadoop.mapred.TextOutputFormat",
		lazyOutput:    "org.apache.hadoop.mapred.lib.LazyOutputFormat",
	}
}
