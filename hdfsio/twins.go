package hdfsio

import (
	"github.com/tezling/tezling/child/ipo"
	"github.com/tezling/tezling/internal/mrio"
)

func (f *FileSystems) twins() mrio.Files { return mrio.Files{Set: f.set()} }

// Formats returns the twins of all of Hadoop's formats that have one, by class name.
func Formats() map[string]ipo.Twin { return mrio.Formats() }

// Input constructs the twin of MRInput and MRInputLegacy, which read a task's
// split of some files. It is an [ipo.NewInput], and its result an [ipo.Inspector].
//
// If the task has a split, the records also have these methods:
//
//	FileSplit() (path string, start, length int64, ok bool) // unless it is grouped or combined
//	DescribeSplit() string                                  // for messages
func (f *FileSystems) Input(c *ipo.Context) (ipo.Input, error) { return f.twins().Input(c) }

// MultiInput constructs the twin of MultiMRInput, which has any number of splits
// and is ready when all have come. It is an [ipo.NewInput], and its records are
// [SplitReaders].
func (f *FileSystems) MultiInput(c *ipo.Context) (ipo.Input, error) { return f.twins().MultiInput(c) }

// SplitReaders is what the twin of MultiMRInput yields. All its readers belong to
// one goroutine.
type SplitReaders interface {
	ipo.Records
	// Readers returns a reader for each split, in the order in which they came.
	Readers() []ipo.Reader
}

// Output constructs the twin of MROutput and MROutputLegacy, which write a task's
// part of a directory. It is an [ipo.NewOutput], and its result an
// [ipo.Committer] and an [ipo.Inspector].
//
// Its writer also has this method, which makes the attempt's work directory and
// returns its path, or "" if there is none. Files that are put there are
// committed or removed with the output's own.
//
//	SideFileDir() (string, error)
func (f *FileSystems) Output(c *ipo.Context) (ipo.Output, error) { return f.twins().Output(c) }

// MultiOutput constructs the twin of MultiMROutput, whose processor names a file
// for each record. It is an [ipo.NewOutput], and its writer a [PathWriter].
func (f *FileSystems) MultiOutput(c *ipo.Context) (ipo.Output, error) {
	return f.twins().MultiOutput(c)
}

// PathWriter is the writer of MultiMROutput's twin. Its Write always fails.
type PathWriter interface {
	ipo.Writer
	// WritePath writes a record to the file whose name starts with base, which is
	// relative to the output directory and may name folders. Each file stays open
	// until the output is committed or closed.
	WritePath(base string, key, value []byte) error
}
