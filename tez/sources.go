package tez

import (
	"context"
	"reflect"

	"github.com/tezling/tezling/internal/submit/plan"
	"github.com/tezling/tezling/tez/internal/table"
)

type sourceDecl struct {
	to       field
	format   string // empty for a custom input
	paths    []string
	custom   any                                                      // a CustomInput or a SplitSource
	split    func(context.Context) (splits any, count int, err error) // of the latter
	settings settingMap

	row     reflect.Type // of a table
	spec    table.Spec
	filters []table.Filter
	badRows field
}

// ReadText feeds a field with the lines of text files, each under its offset in
// its file. The path names a file, a directory of files, or a Hadoop glob. Files
// whose names start with _ or . are skipped, and compressed ones are recognized
// by their extensions. A file of Parquet, ORC or Avro fails the job. A vertex can
// have only one source of files.
//
// A relative path starts at the working directory in a local run, and at the
// user's home on the default file system otherwise.
func ReadText[Line Text | string](d *DAG, to *In[int64, Line], path string, options ...SourceOption) {
	d.addSource(&sourceDecl{to: to, format: plan.TextInput, paths: []string{path}}, options)
}

// ReadSequenceFiles feeds a field with the records of SequenceFiles, whose classes
// must be those of K and V. The path is as for [ReadText].
func ReadSequenceFiles[K, V any](d *DAG, to *In[K, V], path string, options ...SourceOption) {
	d.addSource(&sourceDecl{to: to, format: plan.SequenceInput, paths: []string{path}}, options)
}

// ReadFrom feeds a field from a source of your own. Each task of the vertex gets
// an input, which chooses its share of the work by the task's index. [ReadSplits] takes less code.
func ReadFrom[K, V any](d *DAG, to *In[K, V], input CustomInput) {
	d.addSource(&sourceDecl{to: to, custom: input}, nil)
}

func (d *DAG) addSource(s *sourceDecl, options []SourceOption) {
	for _, option := range options {
		option.applyToSource(s)
	}
	d.sources = append(d.sources, s)
}

// A SourceOption configures a source of files. A [Setting] is one.
type SourceOption interface{ applyToSource(*sourceDecl) }

type morePaths []string

func (p morePaths) applyToSource(s *sourceDecl) { s.paths = append(s.paths, p...) }

// Recursive has a source also read the directories within its own, at any depth.
func Recursive() SourceOption { return Set(plan.RecursiveKey, "true") }

// AndPaths gives a source more paths to read.
func AndPaths(paths ...string) SourceOption { return morePaths(paths) }
