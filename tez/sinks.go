package tez

import (
	"reflect"

	"github.com/tezling/tezling/internal/submit/plan"
	"github.com/tezling/tezling/tez/internal/table"
)

type sinkDecl struct {
	from     *origin
	format   string // empty for a custom output
	dir      string
	custom   CustomOutput
	settings settingMap

	row  reflect.Type // of a table
	spec table.Spec

	replaces, onlyPartitions, unmarkedIfSkipped bool
}

// WriteText writes a line for each record: its key, a tab and its value. Each may
// be a text, a number or a boolean, or [Nothing], which leaves out the tab too.
//
// The directory must not exist, unless the sink has [Replace]. It gets a file from each task, and a file
// named _SUCCESS, once the whole DAG has succeeded. If the DAG fails, it is removed. A relative
// path is as for [ReadText].
func WriteText[K, V any](d *DAG, from Producer[K, V], dir string, options ...SinkOption) {
	d.addSink(&sinkDecl{from: from.origin(), format: plan.TextOutput, dir: dir}, options)
}

// WriteSequenceFiles writes records of any type so that [ReadSequenceFiles] and
// Hadoop can read them. The directory is as for [WriteText].
func WriteSequenceFiles[K, V any](d *DAG, from Producer[K, V], dir string, options ...SinkOption) {
	d.addSink(&sinkDecl{from: from.origin(), format: plan.SequenceOutput, dir: dir}, options)
}

// WriteTo sends records to a sink of your own, of which each task gets an output.
func WriteTo[K, V any](d *DAG, from Producer[K, V], output CustomOutput) {
	d.addSink(&sinkDecl{from: from.origin(), custom: output}, nil)
}

func (d *DAG) addSink(s *sinkDecl, options []SinkOption) {
	for _, option := range options {
		option.applyToSink(s)
	}
	d.sinks = append(d.sinks, s)
}

// A SinkOption configures a sink of files. A [Setting] is one.
type SinkOption interface{ applyToSink(*sinkDecl) }

// Replace lets the directory exist. Once the whole DAG has succeeded, the new files take the place of all
// that it holds. Until then, and if the DAG fails or the sink's branch is skipped, it stays as it is.
func Replace() SinkOption {
	return sinkOption(func(s *sinkDecl) { s.replaces, s.onlyPartitions = true, false })
}

// ReplacePartitions is [Replace] for only those partitions that get a row. It needs [PartitionBy].
func ReplacePartitions() SinkOption {
	return sinkOption(func(s *sinkDecl) { s.replaces, s.onlyPartitions = true, true })
}

// NoSuccessIfSkipped leaves out _SUCCESS if only skipped branches of a conditional group write the directory.
func NoSuccessIfSkipped() SinkOption {
	return sinkOption(func(s *sinkDecl) { s.unmarkedIfSkipped = true })
}
