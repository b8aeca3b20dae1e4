package plan

import (
	"fmt"
	"strings"

	"google.golang.org/protobuf/proto"

	"github.com/tezling/tezling/internal/base/conf"
	"github.com/tezling/tezling/internal/wire/pb/tezpb"
)

// The classes of file sources and sinks.
const (
	fileInput      = "org.apache.tez.mapreduce.input.MRInput"
	SplitGenerator = "org.apache.tez.mapreduce.common.MRInputAMSplitGenerator"
	fileOutput     = "org.apache.tez.mapreduce.output.MROutput"
	FileCommitter  = "org.apache.tez.mapreduce.committer.MROutputCommitter"
)

// The classes of file formats, in Hadoop's new API.
const (
	TextInput      = "org.apache.hadoop.mapreduce.lib.input.TextInputFormat"
	SequenceInput  = "org.apache.hadoop.mapreduce.lib.input.SequenceFileInputFormat"
	TextOutput     = "org.apache.hadoop.mapreduce.lib.output.TextOutputFormat"
	SequenceOutput = "org.apache.hadoop.mapreduce.lib.output.SequenceFileOutputFormat"
	// LazyOutput makes no file until there is a record, for the format in LazyFormatKey.
	LazyOutput    = "org.apache.hadoop.mapreduce.lib.output.LazyOutputFormat"
	LazyFormatKey = "mapreduce.output.lazyoutputformat.outputformat"
)

var listEscapes = strings.NewReplacer(`\`, `\\`, `,`, `\,`)

// FileSource returns a source whose splits the AM computes and groups. The paths
// are qualified, and the format may belong to either of Hadoop's APIs.
func (s Site) FileSource(name, format string, paths []string, settings map[string]string) (Source, error) {
	return s.fileSource(name, format, paths, settings, true)
}

// UngroupedFileSource is [Site.FileSource] with a task for each split, and so for one file.
func (s Site) UngroupedFileSource(name, format string, paths []string, settings map[string]string) (Source, error) {
	return s.fileSource(name, format, paths, settings, false)
}

// InputsKey is the setting that lists a source's paths, as [JoinInputs] writes them.
const InputsKey = "mapreduce.input.fileinputformat.inputdir"

// JoinInputs returns the value of [InputsKey].
func JoinInputs(paths []string) string {
	escaped := make([]string, len(paths))
	for i, path := range paths {
		escaped[i] = listEscapes.Replace(path)
	}
	return strings.Join(escaped, ",")
}

func (s Site) fileSource(name, format string, paths []string, settings map[string]string, grouped bool) (Source, error) {
	own := map[string]string{InputsKey: JoinInputs(paths), conf.OwnClientKey: "true"}
	if oldAPI(format) {
		own["mapred.mapper.new-api"], own["mapred.input.format.class"] = "false", format
	} else {
		own["mapred.mapper.new-api"], own["mapreduce.job.inputformat.class"] = "true", format
	}
	payload, err := proto.Marshal(&tezpb.MRInputUserPayload{
		ConfigurationBytes: encode(s.Stated, settings, own),
		GroupingEnabled:    &grouped,
		SortSplitsEnabled:  new(true),
	})
	if err != nil {
		return Source{}, fmt.Errorf("encoding the source %s: %w", name, err)
	}
	source := Source{Name: name, Input: Descriptor{fileInput, payload}, Initializer: Descriptor{Class: SplitGenerator}, Paths: paths}
	c := s.Under(settings)
	source.Flat = !c.Bool(RecursiveKey, false) && !c.Bool(SkipDirsKey, false) && !strings.Contains(format, ".SequenceFile") &&
		c.Get("mapreduce.input.pathFilter.class", "") == ""
	return source, nil
}

// The settings that say what a source does with directories within its own.
const (
	RecursiveKey = "mapreduce.input.fileinputformat.input.dir.recursive"
	SkipDirsKey  = "mapreduce.input.fileinputformat.input.dir.nonrecursive.ignore.subdirs"
)

// NestedDirError is the error for such a directory, if neither is set.
func NestedDirError(dir string) error {
	return fmt.Errorf("%s is a directory; to read it too, set %s=true, as tez.Recursive does", dir, RecursiveKey)
}

// Under returns the site's settings under some others.
func (s Site) Under(settings map[string]string) *conf.Conf {
	c := conf.New(nil)
	if s.Settings != nil {
		c = conf.Over(s.Settings)
	}
	for key, value := range settings {
		c.Set(key, value)
	}
	return c
}

// A sink's tasks commit by the node's settings under the payload's, and the AM by the
// payload's alone. Output is lost where the two differ, so the payload leaves nothing open.
var (
	usualAlgorithm = map[string]string{"mapreduce.fileoutputcommitter.algorithm.version": "2"}
	// stockCommitter takes the place of a site's own, which has no twin.
	stockCommitter = map[string]string{
		"mapred.output.committer.class":           "org.apache.hadoop.mapred.FileOutputCommitter",
		"mapreduce.outputcommitter.factory.class": "org.apache.hadoop.mapreduce.lib.output.FileOutputCommitterFactory",
	}
)

// FileSink returns a sink for records of two Writable classes. The directory is
// qualified, and the format may belong to either of Hadoop's APIs.
func (s Site) FileSink(name, format, dir, key, value string, settings map[string]string) Sink {
	own := map[string]string{
		"mapreduce.output.fileoutputformat.outputdir": dir,
		"mapreduce.job.output.key.class":              key,
		"mapreduce.job.output.value.class":            value,
	}
	newAPI, formatKey := "true", "mapreduce.job.outputformat.class"
	if oldAPI(format) {
		newAPI, formatKey = "false", "mapred.output.format.class"
	}
	own["mapred.mapper.new-api"], own["mapred.reducer.new-api"], own[formatKey] = newAPI, newAPI, format
	payload := encode(usualAlgorithm, s.Stated, stockCommitter, settings, own)
	return Sink{Name: name, Output: Descriptor{fileOutput, payload}, Committer: Descriptor{Class: FileCommitter}, Path: dir}
}

func oldAPI(format string) bool { return strings.HasPrefix(format, "org.apache.hadoop.mapred.") }
