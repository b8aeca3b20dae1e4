package minicluster

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"sync"
	"time"
)

// Runtime is what runs a job's task containers.
type Runtime string

// The runtimes.
const (
	JVM     Runtime = "JVM"
	Tezling Runtime = "tezling"
)

// Main classes of Tez's examples. Their arguments are input, output and the
// number of reducers.
const (
	WordCount        = "org.apache.tez.examples.WordCount"
	OrderedWordCount = "org.apache.tez.examples.OrderedWordCount"
)

const (
	defaultTimeout = 3 * time.Minute
	exitTimeout    = 30 * time.Second // from the client's exit to the last container's
	pollInterval   = 25 * time.Millisecond
	// A job that pauses is also sampled then, and is being timed.
	pausingInterval = 100 * time.Millisecond
)

// Job is a Java client that submits one YARN application.
type Job struct {
	Runtime  Runtime
	Class    string            // a main class that takes Hadoop's generic options
	Settings map[string]string // passed as -D, before Args
	Args     []string
	Env      []string      // added to the client's environment, as for scripts/minicluster.sh
	Timeout  time.Duration // three minutes if zero

	// AtPause is called whenever the client of a [Repeat] job waits. Its argument
	// measures the application. An error ends the job.
	AtPause func(measure func() (Usage, error)) error
}

// Session returns a job that runs examples one after another in one Tez
// session, which saves seconds on each. Of the examples, only Class, Settings
// and Args count; the session's own fields are the caller's to set.
func Session(examples ...Job) Job {
	session := Job{Class: "tezling.session.Session"}
	for _, example := range examples {
		session.Args = slices.Concat(session.Args, example.commandLine(), []string{";"})
	}
	return session
}

// Repeat returns a job that runs the DAG of a Tez example or of a MapReduce
// program count times in one session. It pauses once the AM is ready, and after
// each DAG.
func Repeat(job Job, count int, atPause func(measure func() (Usage, error)) error) Job {
	job.Args = append([]string{strconv.Itoa(count), job.Class}, job.Args...)
	job.Class, job.AtPause = "tezling.bench.Repeat", atPause
	return job
}

func (j Job) commandLine() []string {
	words := []string{j.Class}
	for _, key := range slices.Sorted(maps.Keys(j.Settings)) {
		words = append(words, "-D"+key+"="+j.Settings[key])
	}
	return append(words, j.Args...)
}

// Result is what became of a job.
type Result struct {
	ExitCode int    // the client's
	Output   string // the client's standard output and error
	AppID    string
	DAGs     []DAG       // in the order of their submission
	AM       Container   // of the last attempt
	Tasks    []Container // in the order of their ids
}

// Run runs a job and waits until all its containers have exited. A job that
// fails is not an error: see [Result.ExitCode]. One that submits nothing or
// runs out of time is, and its application is killed.
func (c *Cluster) Run(ctx context.Context, job Job) (*Result, error) {
	if job.Runtime == Tezling {
		var err error
		if job.Settings, err = c.switchOn(job.Settings); err != nil {
			return nil, err
		}
	}
	ctx, cancel := context.WithTimeout(ctx, cmp.Or(job.Timeout, defaultTimeout))
	defer cancel()

	out := clientOutput{paused: make(chan struct{}, 1)}
	client := script(ctx, append([]string{"run", c.Dir}, job.commandLine()...)...)
	client.Env = append(client.Environ(), job.Env...)
	client.Stdout, client.Stderr = &out, &out
	interval := pollInterval
	var resume io.Writer
	if job.AtPause != nil {
		var err error
		if resume, err = client.StdinPipe(); err != nil {
			return nil, err
		}
		interval = pausingInterval
	}
	if err := client.Start(); err != nil {
		return nil, err
	}
	exited := make(chan error, 1)
	go func() { exited <- client.Wait() }()

	app := newApplication(c.Dir)
	var clientErr, pauseErr error
	for running := true; running; {
		select {
		case clientErr = <-exited:
			running = false
		case <-out.paused:
			app.id = out.appID()
			pauseErr = job.AtPause(func() (Usage, error) { return app.usage(ctx) })
			if pauseErr == nil {
				_, pauseErr = resume.Write([]byte{'\n'})
			}
			if pauseErr != nil {
				cancel()
			}
		case <-time.After(interval):
		}
		app.id = out.appID()
		if app.id != "" {
			app.sample()
		}
	}

	res := &Result{ExitCode: client.ProcessState.ExitCode(), Output: out.String(), AppID: app.id}
	if app.id == "" {
		return nil, errors.Join(fmt.Errorf("%s submitted no application:\n%s", job.Class, res.Output), clientErr, ctx.Err())
	}
	if pauseErr != nil {
		return nil, errors.Join(pauseErr, c.kill(app.id))
	}
	if err := cmp.Or(ctx.Err(), app.await(ctx)); err != nil {
		return nil, errors.Join(fmt.Errorf("%s (%s): %w\n%s", job.Class, app.id, err, res.Output), c.kill(app.id))
	}
	return res, app.report(res)
}

// switchOn adds the two settings that make a job run on tezling.
func (c *Cluster) switchOn(settings map[string]string) (map[string]string, error) {
	bundle, err := c.Bundle()
	if err != nil {
		return nil, err
	}
	on := map[string]string{
		"tez.aux.uris":        bundle + "#tezling",
		"tez.task.launch.env": "BASH_ENV=./tezling/hook.sh",
	}
	for key, value := range settings {
		if ours, ok := on[key]; ok {
			value = ours + "," + value
		}
		on[key] = value
	}
	return on, nil
}

func (c *Cluster) kill(appID string) error {
	ctx, cancel := context.WithTimeout(context.Background(), exitTimeout)
	defer cancel()
	_, err := output(script(ctx, "run", c.Dir, "org.apache.hadoop.yarn.client.cli.ApplicationCLI", "application", "-kill", appID))
	return err
}

var submitted = regexp.MustCompile(`Submitted application (application_\d+_\d+)\n`)

// pauseLine is what Repeat.java prints before it waits for a byte of input.
const pauseLine = "minicluster: paused\n"

// clientOutput collects what a client prints, while Run looks in it for the
// application's id and for pauses.
type clientOutput struct {
	mu  sync.Mutex
	buf bytes.Buffer
	id  string

	paused chan struct{}
	pauses int
}

func (o *clientOutput) Write(p []byte) (int, error) {
	o.mu.Lock()
	defer o.mu.Unlock()
	o.buf.Write(p)
	if o.id == "" {
		if m := submitted.FindSubmatch(o.buf.Bytes()); m != nil {
			o.id = string(m[1])
		}
	}
	if n := bytes.Count(o.buf.Bytes(), []byte(pauseLine)); n > o.pauses {
		o.pauses = n
		o.paused <- struct{}{}
	}
	return len(p), nil
}

func (o *clientOutput) appID() string {
	o.mu.Lock()
	defer o.mu.Unlock()
	return o.id
}

func (o *clientOutput) String() string {
	o.mu.Lock()
	defer o.mu.Unlock()
	return o.buf.String()
}

// poll calls try until it is done, and returns that call's error.
func poll(ctx context.Context, try func() (done bool, err error)) error {
	ctx, cancel := context.WithTimeout(ctx, exitTimeout)
	defer cancel()
	for {
		done, err := try()
		if done {
			return err
		}
		select {
		case <-ctx.Done():
			return errors.Join(err, ctx.Err())
		case <-time.After(pollInterval):
		}
	}
}
