// Package hive holds the twins of Hive's classes: its map and reduce processors, its splits, tables,
// transactions and sinks. They run the plan that the hook in java/hive has exported, on the engine of sql.
package hive

import (
	"context"
	"errors"

	"github.com/tezling/tezling/child/ipo"
	"github.com/tezling/tezling/internal/base/writable"
	"github.com/tezling/tezling/internal/fs/filesys"
	"github.com/tezling/tezling/internal/hive/plan"
	"github.com/tezling/tezling/internal/mrio/formats"
	"github.com/tezling/tezling/internal/mrio/splits"
	"github.com/tezling/tezling/internal/shuffle"
)

const ql = "org.apache.hadoop.hive.ql."

// container is what Hive's twins share.
type container struct {
	files *filesys.Set
	plans plan.Loader
}

// Twins returns Hive's twins for one container, by class.
func Twins(files *filesys.Set) map[string]ipo.Twin {
	c := &container{files: files}
	return map[string]ipo.Twin{
		ql + "exec.tez.MapTezProcessor":                        ipo.NewProcessor(c.processor),
		ql + "exec.tez.ReduceTezProcessor":                     ipo.NewProcessor(c.processor),
		ql + "exec.tez.NullMROutput":                           ipo.NewOutput(func(*ipo.Context) (ipo.Output, error) { return nullOutput{}, nil }),
		ql + "exec.tez.tools.TezMergedLogicalInput":            shuffle.MergedGroups,
		ql + "io.HiveOutputFormatImpl":                         formats.Output(noOutputFormat),
		ql + "io.HiveInputFormat":                              formats.Input(c.tableInput),
		ql + "io.HiveInputFormat$HiveInputSplit":               splits.Class(readHiveSplit),
		ql + "io.CombineHiveInputFormat":                       formats.Input(c.noTableInput),
		ql + "io.CombineHiveInputFormat$CombineHiveInputSplit": splits.Class(readCombinedSplit),
		ql + "io.NullRowsInputFormat$DummyInputSplit":          splits.Class(readDummySplit),
		ql + "io.orc.OrcSplit":                                 splits.Class(readORCSplit),
		ql + "io.DefaultHivePartitioner":                       shuffle.ByWriter,
		writable.HiveKey.Class:                                 writable.HiveKey,
	}
}

// noOutputFormat is what Hive 3 gives an MROutput in the place of a [nullOutput].
func noOutputFormat(job formats.Job) (formats.Layout, error) {
	committer := job.Conf.Trimmed("mapred.output.committer.class", "")
	if committer != ql+"io.HiveFileFormatUtils$NullOutputCommitter" {
		return nil, ipo.Unsupportedf(ipo.ReasonCommitter, "the committer %s has no Go twin", committer)
	}
	return formats.Uncommitted, nil
}

// nullOutput marks a vertex that writes files. The rows do not pass through it.
type nullOutput struct{}

func (nullOutput) Init(context.Context) (ipo.MemoryRequest, error) { return ipo.MemoryRequest{}, nil }
func (nullOutput) Start(context.Context, int64) error              { return nil }
func (nullOutput) Close(context.Context) ([]ipo.Event, error)      { return nil, nil }
func (nullOutput) Abort()                                          {}

func (nullOutput) Open(context.Context, ipo.Schema) (ipo.Writer, error) {
	return nil, errors.New("NullMROutput takes no records")
}
