package hdfsio

import (
	"context"
	"fmt"
	"io/fs"
	"strings"
	"time"

	"github.com/tezling/tezling/child/ipo"
	"github.com/tezling/tezling/hdfsio/internal/commit"
	"github.com/tezling/tezling/hdfsio/internal/formats"
	"github.com/tezling/tezling/internal/conf"
)

// abortTimeout bounds the removal of a work directory. The AM removes what is
// left when the job ends.
const abortTimeout = 10 * time.Second

// Output constructs the twin of MROutput, which writes a task's part of a
// directory. It is an [ipo.NewOutput], and its result an [ipo.Committer] and an
// [ipo.Inspector].
func (f *FileSystems) Output(c *ipo.Context) (ipo.Output, error) {
	settings, err := conf.WithPayload(c.Config, c.Payload)
	if err != nil {
		return nil, fmt.Errorf("decoding the settings of MROutput: %w", err)
	}
	task := commit.Task{Attempt: c.Attempt, AppAttempt: c.AppAttempt, Type: "r", NewAPI: settings.Bool("mapred.reducer.new-api", false)}
	if settings.Bool("tez.mapreduce.is_map_processor", false) {
		task.Type, task.NewAPI = "m", settings.Bool("mapred.mapper.new-api", false)
	}
	out := &output{Context: c}
	layout, err := out.findLayout(formats.Job{Conf: settings, Catalog: c.Catalog, NewAPI: task.NewAPI})
	if err != nil {
		return nil, err
	}

	const dirKey = "mapreduce.output.fileoutputformat.outputdir"
	dir, ok := settings.Lookup(dirKey)
	if !ok {
		return nil, fmt.Errorf("MROutput has no directory; set %s", dirKey)
	}
	fsys, path, err := f.resolve(settings, c.Counters, dir)
	if err != nil {
		return nil, err
	}
	if out.committer, err = commit.New(settings, fsys, path, task); err != nil {
		return nil, err
	}
	name := partName(settings, task, c.Index) + layout.Extension()
	if !fs.ValidPath(name) || strings.Contains(name, ":") {
		return nil, ipo.Unsupportedf("SETTING", "the output file name %q is not a plain relative path", name)
	}
	if err := settings.Err(); err != nil {
		return nil, err
	}
	out.part = partWriter{fs: fsys, path: out.committer.WorkDir.Join(name), layout: layout, progress: c.Progress}
	return out, nil
}

type output struct {
	*ipo.Context
	lazy      bool // there is no file until there is a record
	committer *commit.Committer
	part      partWriter
}

func (o *output) findLayout(job formats.Job) (formats.Layout, error) {
	names := apiOf(job)
	class := job.Conf.Trimmed(names.outputKey, names.defaultOutput)
	if o.lazy = class == names.lazyOutput; o.lazy {
		const key = "mapreduce.output.lazyoutputformat.outputformat"
		if class = job.Conf.Trimmed(key, ""); class == "" {
			return nil, fmt.Errorf("LazyOutputFormat has no format to wrap; set %s", key)
		}
	}
	format, err := ipo.Find[formats.Output](o.Catalog, class)
	if err != nil {
		return nil, err
	}
	return format(job)
}

func partName(settings *conf.Conf, task commit.Task, output int) string {
	prefix := settings.Get("mapreduce.tez.mroutput.file-name.prefix", fmt.Sprintf("part-v%03d-o%03d", task.Attempt.Vertex, output))
	if task.NewAPI {
		prefix = settings.Get("mapreduce.output.basename", prefix) + "-" + task.Type
	}
	return fmt.Sprintf("%s-%05d", prefix, task.Attempt.Task)
}

func (o *output) Inspect(ctx context.Context, preview ipo.Preview) error {
	if err := o.part.layout.Check(preview.Outputs[o.Name]); err != nil {
		return err
	}
	return o.part.fs.Inspect(ctx, o.part.path)
}

func (o *output) Init(ctx context.Context) (ipo.MemoryRequest, error) {
	o.part.ctx, o.part.count = ctx, o.Counters.Get(ipo.TaskCounters, "OUTPUT_RECORDS")
	if o.lazy {
		return ipo.MemoryRequest{}, nil
	}
	return ipo.MemoryRequest{}, o.part.create()
}

func (o *output) Start(context.Context, int64) error { return nil }

func (o *output) Open(_ context.Context, schema ipo.Schema) (ipo.Writer, error) {
	o.part.schema = schema
	if !o.lazy {
		if err := o.part.start(); err != nil {
			return nil, err
		}
	}
	return &o.part, nil
}

func (o *output) Prepare(context.Context) (bool, error) {
	err := o.part.close()
	return err == nil && o.part.file != nil, err
}

func (o *output) Commit(ctx context.Context) error {
	if needed, err := o.Prepare(ctx); !needed {
		return err
	}
	if err := o.committer.Commit(ctx); err != nil {
		return fmt.Errorf("committing %s: %w", o.part.path.Name(), err)
	}
	return nil
}

func (o *output) Close(context.Context) ([]ipo.Event, error) { return nil, o.part.close() }

func (o *output) Abort() {
	if o.part.ctx == nil {
		return
	}
	o.part.abort()
	ctx, cancel := context.WithTimeout(context.WithoutCancel(o.part.ctx), abortTimeout)
	defer cancel()
	if err := o.committer.Abort(ctx); err != nil {
		o.Log.Warn("cannot remove the work directory", "output", o.Name, "error", err)
	}
}
