package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"syscall"

	"github.com/tezling/tezling/internal/base/conf"
	"github.com/tezling/tezling/internal/site/sites"
	"github.com/tezling/tezling/internal/submit/cluster"
	"github.com/tezling/tezling/internal/submit/local"
	"github.com/tezling/tezling/internal/submit/outputs"
	"github.com/tezling/tezling/internal/submit/plan"
	"github.com/tezling/tezling/internal/submit/progress"
	"github.com/tezling/tezling/internal/submit/stream"
)

// notices is where a command says how it is getting on.
type notices struct{ io.Writer }

type streamCommand struct {
	Input    []string `required:"" sep:"none" placeholder:"PATH" help:"A file, a directory or a glob. Repeat it, or list several with commas."`
	Output   string   `required:"" placeholder:"DIR" help:"The directory to make."`
	Mapper   string   `required:"" placeholder:"COMMAND" help:"Reads lines, and prints a key, a tab and a value."`
	Combiner string   `placeholder:"COMMAND" help:"Reduces parts of a mapper's output before the shuffle."`
	Reducer  string   `placeholder:"COMMAND" help:"Reads the mappers' lines, sorted by key. Also aggregate, or NONE for no shuffle. Without it, the lines are only sorted."`
	Reducers *int     `placeholder:"N" aliases:"numReduceTasks" help:"The number of reducers, and of output files. The default is 1."`
	Files    []string `placeholder:"FILE[#NAME]" help:"Local files for each task's directory."`
	Archives []string `placeholder:"FILE[#NAME]" help:"Local zip, jar, tar, tar.gz or tgz files to unpack there."`
	Cmdenv   []string `sep:"none" placeholder:"NAME=VALUE" help:"A variable for the commands."`

	IO           string `name:"io" placeholder:"FORMAT" help:"The format of all pipes: text, keyonlytext, rawbytes or typedbytes."`
	Inputformat  string `placeholder:"CLASS" help:"Such as KeyValueTextInputFormat or SequenceFileAsTextInputFormat."`
	Outputformat string `placeholder:"CLASS" help:"Such as SequenceFileOutputFormat."`
	Partitioner  string `placeholder:"CLASS" help:"Such as KeyFieldBasedPartitioner."`
	LazyOutput   bool   `aliases:"lazyOutput" help:"Write no empty files."`

	Local bool   `help:"Run on this machine's files and cores, with no cluster."`
	Queue string `placeholder:"NAME" help:"The YARN queue."`
	Quiet bool   `short:"q" help:"Print no progress and no counters."`
	bundleFlags
	siteFlags
}

func (streamCommand) Help() string {
	return `The job behaves as under classic MapReduce, and this program is its container, so nothing has to be installed. No shell reads a command: write a pipeline as "sh -c 'cut -f2 | uniq'". Ctrl-C kills the job. ` + siteHelp + `

Examples:

    tezling stream --local --input logs --output counts \
        --files mapper.py,reducer.py --mapper mapper.py --reducer reducer.py
    tezling stream --input '/logs/2025-*' --output /errors \
        --mapper 'sed -n /ERROR/p' --reducer NONE -Dmapreduce.map.maxattempts=2`
}

// hadoopSpelling returns advice if an argument is an option of Hadoop's Streaming that has two dashes here.
func hadoopSpelling(args []string) string {
	for _, arg := range args {
		switch arg {
		case "-input", "-output", "-mapper", "-combiner", "-reducer", "-numReduceTasks", "-files", "-archives", "-cmdenv",
			"-io", "-inputformat", "-outputformat", "-partitioner", "-lazyOutput":
			return fmt.Sprintf("%s is Hadoop's spelling; write -%[1]s, and two dashes for the other options too", arg)
		case "-file":
			return "-file is Hadoop's spelling; write --files, and two dashes for the other options too"
		}
	}
	return ""
}

func (c *streamCommand) Run(stderr notices) (err error) {
	job := stream.Job{
		Inputs: c.Input, Output: c.Output, Mapper: c.Mapper, Combiner: c.Combiner, Reducer: c.Reducer, Reducers: c.Reducers,
		Files: c.Files, Archives: c.Archives, Env: c.Cmdenv, IO: c.IO, InputFormat: c.Inputformat, OutputFormat: c.Outputformat,
		Partitioner: c.Partitioner, LazyOutput: c.LazyOutput, Settings: make(map[string]string),
	}
	for _, pair := range c.Define {
		setting, err := sites.ParseSetting(pair)
		if err != nil {
			return err
		}
		job.Settings[setting.Key] = setting.Value
	}
	if c.Quiet {
		stderr.Writer = io.Discard
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	runner, err := c.runner(job.Session(), stderr.Writer)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, runner.Close()) }()

	dag, err := job.Plan(runner.Site())
	if err != nil {
		return err
	}
	if err := runner.Check(ctx, dag); err != nil {
		if c.Local || ctx.Err() != nil {
			return jobError(ctx, err)
		}
		return sites.Classify(err)
	}
	_, err = progress.Run(ctx, outputs.Tend(runner), dag, stderr.Writer, false)
	return jobError(ctx, err)
}

// jobError tells a job that failed or was killed from one that could not be run.
func jobError(ctx context.Context, err error) error {
	if errors.As(err, new(*plan.Failure)) || errors.Is(err, plan.ErrKilled) || err != nil && ctx.Err() != nil {
		return finding(err.Error())
	}
	return err
}

func (c *streamCommand) runner(settings map[string]string, log io.Writer) (outputs.Runner, error) {
	if c.Local {
		return local.New(local.Options{Settings: settings})
	}
	job := conf.New(settings)
	if c.Queue == "" {
		c.Queue = job.Trimmed("mapreduce.job.queuename", "")
	}
	return cluster.New(cluster.Options{
		Name: job.Get("mapreduce.job.name", "streamjob"), Queue: c.Queue, Settings: settings,
		Binary: c.Binary, Keytab: c.Keytab, Principal: c.Principal, Log: log,
	})
}
