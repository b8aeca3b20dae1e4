package mrio

import (
	"cmp"
	"context"
	"fmt"
	"io/fs"
	"strings"
	"time"

	"github.com/tezling/tezling/child/ipo"
	"github.com/tezling/tezling/internal/base/conf"
	"github.com/tezling/tezling/internal/base/memory"
	"github.com/tezling/tezling/internal/fs/vfs"
	"github.com/tezling/tezling/internal/mrio/commit"
	"github.com/tezling/tezling/internal/mrio/formats"
)

// abortTimeout bounds the removal of a work directory. The AM removes what is
// left when the job ends.
const abortTimeout = 10 * time.Second

// Output constructs the twin of MROutput and MROutputLegacy, which write a task's
// part of a directory. It is an [ipo.NewOutput], and its result an
// [ipo.Committer] and an [ipo.Inspector].
// Its writer is a [PartFile].
func (f Files) Output(c *ipo.Context) (ipo.Output, error) {
	out, err := f.newOutput(c)
	if err != nil {
		return nil, err
	}
	name := out.prefix + out.suffix
	if !plainPath(name) {
		return nil, ipo.Unsupportedf(ipo.ReasonSetting, "the output file name %q is not a plain relative path", name)
	}
	return &singleOutput{output: out, part: out.addPart(name)}, nil
}

func plainPath(name string) bool { return fs.ValidPath(name) && !strings.Contains(name, ":") }

func (f Files) newOutput(c *ipo.Context) (*output, error) {
	settings, err := conf.WithPayload(c.Config, c.Payload)
	if err != nil {
		return nil, fmt.Errorf("decoding the settings of MROutput: %w", err)
	}
	task := commit.Task{Attempt: c.Attempt, AppAttempt: c.AppAttempt, Type: "r", NewAPI: settings.Bool("mapred.reducer.new-api", false)}
	if settings.Bool("tez.mapreduce.is_map_processor", false) {
		task.Type, task.NewAPI = "m", settings.Bool("mapred.mapper.new-api", false)
	}
	out := &output{Context: c}
	account := memory.Of(c.Account)
	out.job = formats.Job{Conf: settings, Catalog: c.Catalog, Account: account, NewAPI: task.NewAPI}
	layout, err := out.findLayout(out.job)
	if err != nil {
		return nil, err
	}

	const dirKey = "mapreduce.output.fileoutputformat.outputdir"
	dir, ok := settings.Lookup(dirKey)
	if layout == formats.Discard || layout == formats.Uncommitted {
		out.layout, out.lazy, out.prefix = layout, true, "nothing"
		switch {
		case task.NewAPI, layout == formats.Uncommitted: // the format brings a committer that does nothing
			return out, settings.Err()
		case !ok:
			return out, cmp.Or(commit.CheckClass(settings, vfs.Path{}, false), settings.Err())
		}
	}
	if !ok {
		return nil, fmt.Errorf("MROutput has no directory; set %s", dirKey)
	}
	fsys, path, err := f.Resolve(vfs.Caller{Config: settings, Counters: c.Counters, Account: account}, dir)
	if err != nil {
		return nil, err
	}
	if out.committer, err = commit.New(settings, fsys, path, task); err != nil {
		return nil, err
	}
	out.fs, out.layout = fsys, layout
	out.prefix, out.suffix = partName(settings, task, c.Index)
	out.suffix += layout.Extension()
	return out, settings.Err()
}

// output is an attempt's work directory, with the files in it.
type output struct {
	*ipo.Context
	job            formats.Job
	fs             vfs.FS
	layout         formats.Layout
	lazy           bool              // there is no file until there is a record
	prefix, suffix string            // of a file's name
	committer      *commit.Committer // nil if there is no directory

	ctx       context.Context // nil before Init
	parts     []*partWriter
	sideFiles bool // others may have written to the work directory
	ownFiles  int  // how many the processor has asked for
}

func (o *output) findLayout(job formats.Job) (formats.Layout, error) {
	names := apiOf(job)
	class := job.Conf.Trimmed(names.outputKey, names.defaultOutput)
	o.lazy = class == names.lazyOutput
	if o.lazy {
		const key = "mapreduce.output.lazyoutputformat.outputformat"
		class = job.Conf.Trimmed(key, "")
		if class == "" {
			return nil, fmt.Errorf("LazyOutputFormat has no format to wrap; set %s", key)
		}
	}
	format, err := ipo.Find[formats.Output](o.Catalog, class)
	if err != nil {
		return nil, err
	}
	return format(job)
}

func partName(settings *conf.Conf, task commit.Task, output int) (prefix, suffix string) {
	prefix = settings.Get("mapreduce.tez.mroutput.file-name.prefix", fmt.Sprintf("part-v%03d-o%03d", task.Attempt.Vertex, output))
	suffix = fmt.Sprintf("-%05d", task.Attempt.Task)
	if task.NewAPI {
		return settings.Get("mapreduce.output.basename", prefix), "-" + task.Type + suffix
	}
	return prefix, suffix
}

// addPart returns the writer of a file that does not exist yet.
func (o *output) addPart(name string) *partWriter {
	part := &partWriter{ctx: o.ctx, fs: o.fs, layout: o.layout, progress: o.Progress}
	if o.committer != nil {
		part.path = o.committer.WorkDir.Join(name)
	}
	o.parts = append(o.parts, part)
	return part
}

func (o *output) Inspect(ctx context.Context, preview ipo.Preview) error {
	if err := o.layout.Check(preview.Outputs[o.Name]); err != nil || o.committer == nil {
		return err
	}
	return o.fs.Inspect(ctx, o.committer.WorkDir)
}

func (o *output) Start(context.Context, int64) error { return nil }

func (o *output) Prepare(context.Context) (written bool, err error) {
	for _, part := range o.parts {
		if err := part.close(); err != nil {
			return false, err
		}
		written = written || part.file != nil
	}
	return written || o.sideFiles, nil
}

func (o *output) Commit(ctx context.Context) error {
	if needed, err := o.Prepare(ctx); !needed {
		return err
	}
	if err := o.committer.Commit(ctx); err != nil {
		return fmt.Errorf("committing %s: %w", o.parts[0].path.Name(), err)
	}
	return nil
}

func (o *output) Close(ctx context.Context) ([]ipo.Event, error) {
	_, err := o.Prepare(ctx)
	return nil, err
}

func (o *output) Abort() {
	if o.ctx == nil {
		return
	}
	for _, part := range o.parts {
		part.abort()
	}
	if o.committer == nil {
		return
	}
	ctx, cancel := context.WithTimeout(context.WithoutCancel(o.ctx), abortTimeout)
	defer cancel()
	if err := o.committer.Abort(ctx); err != nil {
		o.Log.Warn("cannot remove the work directory", "output", o.Name, "error", err)
	}
}

func (o *output) recordCount() *ipo.Counter {
	return o.Counters.Get(ipo.TaskCounters, "OUTPUT_RECORDS")
}

// singleOutput writes all records to one file.
type singleOutput struct {
	*output
	part *partWriter
}

func (o *singleOutput) Init(ctx context.Context) (ipo.MemoryRequest, error) {
	o.ctx, o.part.ctx, o.part.count = ctx, ctx, o.recordCount()
	if o.lazy {
		return ipo.MemoryRequest{}, nil
	}
	return ipo.MemoryRequest{}, o.part.create()
}

func (o *singleOutput) Open(_ context.Context, schema ipo.Schema) (ipo.Writer, error) {
	o.part.schema = schema
	if !o.lazy {
		if err := o.part.start(); err != nil {
			return nil, err
		}
	}
	return singleWriter{o.part, o.output}, nil
}

// PartFile is the writer of MROutput's twin.
type PartFile interface {
	ipo.Writer
	// SideFileDir makes the attempt's work directory and returns its path, or "" if there
	// is none. Files that are put there are committed or removed with the output's own.
	SideFileDir() (string, error)
}

type singleWriter struct {
	*partWriter
	out *output
}

func (w singleWriter) SideFileDir() (string, error) {
	if w.out.committer == nil {
		return "", nil
	}
	w.out.sideFiles = true
	dir := w.out.committer.WorkDir
	return dir.String(), w.fs.Mkdirs(w.ctx, dir)
}
