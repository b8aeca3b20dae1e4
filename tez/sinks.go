package tez

import "github.com/tezling/tezling/internal/submit/plan"

type sinkDecl struct {
	from     *origin
	format   string // empty for a custom output
	dir      string
	custom   CustomOutput
	settings settingMap
}

// WriteText writes a line for each record: its key, a tab and its value. Each may
// be a text, a number or a boolean, or [Nothing], which leaves out the tab too.
//
// The directory must not exist. It gets a file from each task, and a file named
// _SUCCESS, once the whole DAG has succeeded. A relative path is as for [ReadText].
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
