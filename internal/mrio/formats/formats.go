// Package formats holds the twins of Hadoop's input and output formats: how
// records lie in a file. MRInput and MROutput find them in the catalog, and keep
// splits, file names, commit and counters to themselves.
package formats

import (
	"context"
	"fmt"
	"io"

	"github.com/tezling/tezling/child/ipo"
	"github.com/tezling/tezling/internal/base/codec"
	"github.com/tezling/tezling/internal/base/conf"
	"github.com/tezling/tezling/internal/base/memory"
	"github.com/tezling/tezling/internal/base/writable"
	"github.com/tezling/tezling/internal/fs/vfs"
)

const compressKey = "mapreduce.output.fileoutputformat.compress"

var textPairs = ipo.Schema{Key: writable.Text.Class, Value: writable.Text.Class}

// Job is what a format knows of the job that uses it.
type Job struct {
	Conf    *conf.Conf
	Catalog *ipo.Catalog
	Account *memory.Account
	NewAPI  bool  // the format is that of the mapreduce package, not of mapred
	Skips   Skips // for input formats
}

// Range is the part of a file that belongs to a task.
type Range struct {
	FS            vfs.FS
	Path          vfs.Path
	Start, Length int64
	Detail        any // from the class of its split; may be nil
}

// checkSize notices a file that was cut where its format would not show it.
func (r Range) checkSize(file vfs.Reader) error {
	if end := r.Start + r.Length; file.Size() < end {
		return fmt.Errorf("it has %d bytes but had %d when the job started", file.Size(), end)
	}
	return nil
}

// Input is the twin of an InputFormat. It does no I/O, and gives an
// *ipo.Unsupported for settings that need Java.
type Input func(Job) (Reader, error)

// Kind implements [ipo.Twin].
func (Input) Kind() string { return "input format" }

// Reader yields the records of one range after another.
type Reader interface {
	ipo.Reader
	// Inspect returns an *ipo.Unsupported if only Java can read the range. It may
	// be called for several ranges at once, and settles the schema, as Open does.
	Inspect(ctx context.Context, r Range) error
	// Open turns to r, whose file the caller has opened at r.Start and will close.
	Open(ctx context.Context, r Range, file vfs.Reader) error
	// Consumed returns about how many bytes of the present range are done.
	Consumed() int64
	// Close frees all that the reader holds.
	Close()
}

// Placer is a [Reader] that knows where its latest record starts.
type Placer interface {
	// Place returns words such as "offset 12".
	Place() string
}

// Output is the twin of an OutputFormat. It does no I/O, and gives an
// *ipo.Unsupported for settings that need Java.
type Output func(Job) (Layout, error)

// Kind implements [ipo.Twin].
func (Output) Kind() string { return "output format" }

// Layout is an output format with its settings.
type Layout interface {
	// Extension returns what the format adds to the names of its files.
	Extension() string
	// Check returns an *ipo.Unsupported if only Java can write such records.
	Check(schema ipo.Schema) error
	// NewWriter starts a file's content. A file that must exist although the
	// processor never opened its output has the zero schema and no records.
	NewWriter(file io.Writer, schema ipo.Schema) (Writer, error)
}

// Writer puts records into one file.
type Writer interface {
	ipo.Writer
	// Close writes what is left and frees the writer. The file stays open.
	Close() error
}

// checkSchema leaves it to Java to refuse records that a format cannot take.
func checkSchema(format string, want, got ipo.Schema) error {
	if got != want && got != (ipo.Schema{}) {
		return ipo.Unsupportedf(ipo.ReasonRecordType, "%s takes records of %v, but gets %v", format, want, got)
	}
	return nil
}

// Codec returns the twin of a codec, with the job's settings.
func (j Job) Codec(class string) (*codec.Codec, error) {
	c, err := ipo.Find[codec.Codec](j.Catalog, class)
	if err != nil {
		return nil, err
	}
	if c, err = c.Configure(j.Conf); err != nil {
		return nil, err
	}
	return &c, nil
}
