package mrio

import (
	"github.com/tezling/tezling/child/ipo"
	"github.com/tezling/tezling/internal/mrio/formats"
)

// Formats returns the twins of all of Hadoop's formats that have one, by class name.
func Formats() map[string]ipo.Twin {
	const hadoop = "org.apache.hadoop."
	twins := map[string]ipo.Twin{
		hadoop + "examples.terasort.TeraInputFormat":  formats.Input(formats.TeraInput),
		hadoop + "examples.terasort.TeraOutputFormat": formats.Output(formats.TeraOutput),
	}
	// These have one name in both APIs, but the old one has two packages.
	for _, f := range []struct {
		oldPackage, name string
		twin             ipo.Twin
	}{
		{"mapred.", "TextInputFormat", formats.Input(formats.TextInput)},
		{"mapred.", "KeyValueTextInputFormat", formats.Input(formats.KeyValueInput)},
		{"mapred.", "SequenceFileInputFormat", formats.Input(formats.SequenceInput)},
		{"mapred.", "SequenceFileAsTextInputFormat", formats.Input(formats.SequenceAsTextInput)},
		{"mapred.lib.", "NLineInputFormat", formats.Input(formats.NLineInput)},
		{"mapred.lib.", "CombineTextInputFormat", formats.Input(formats.TextInput)},
		{"mapred.lib.", "CombineSequenceFileInputFormat", formats.Input(formats.SequenceInput)},
		{"mapred.", "TextOutputFormat", formats.Output(formats.TextOutput)},
		{"mapred.", "SequenceFileOutputFormat", formats.Output(formats.SequenceOutput)},
		{"mapred.lib.", "NullOutputFormat", formats.Output(formats.NullOutput)},
	} {
		newPackage := "mapreduce.lib.input."
		if _, ok := f.twin.(formats.Output); ok {
			newPackage = "mapreduce.lib.output."
		}
		twins[hadoop+f.oldPackage+f.name], twins[hadoop+newPackage+f.name] = f.twin, f.twin
	}
	return twins
}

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
