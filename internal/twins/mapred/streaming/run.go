package streaming

import (
	"cmp"
	"context"
	"errors"
	"io"
	"os"
	"sync"
	"sync/atomic"
	"time"

	"github.com/tezling/tezling/child/ipo"
	"github.com/tezling/tezling/internal/base/memory"
	"github.com/tezling/tezling/internal/base/panics"
	"github.com/tezling/tezling/internal/base/subprocess"
)

// execution is one run of a command.
type execution struct {
	*command
	ctx  context.Context
	fail context.CancelCauseFunc // the first cause wins

	stdin, stdout, stderr *subprocess.Pipe
	input                 context.Context
	// endInput and endOutput stop the waiting on pipes that processes still hold.
	endInput, endOutput context.CancelCauseFunc
	session             *subprocess.Session
	state               *os.ProcessState
	reports             atomic.Int64
	workers             sync.WaitGroup
}

// run starts the command, has feed write its input, and passes on its output.
// No process of the command is left when it returns.
func (c *command) run(ctx context.Context, out ipo.Writer, counters *ipo.Counters, feed func(*feeder) error) error {
	inherited := c.host.Environ()
	if c.env == nil {
		var err error
		if c.env, err = environment(inherited, c.task.Visible(), c.task.WorkDir); err != nil {
			return err
		}
		c.task.Log.Info("starting", c.name, c.line)
		if syntax := shellSyntax(c.words); syntax != "" {
			c.task.Log.Warn("Streaming starts no shell, so this is a plain argument", "word", syntax)
		}
	}
	program := findProgram(c.words[0].Text, c.task.WorkDir, getenv(inherited, "PATH"))
	if program == "" {
		return c.explain(failure("could not start"), program, nil)
	}

	e := &execution{command: c}
	e.ctx, e.fail = context.WithCancelCause(ctx)
	defer e.close()
	if err := e.start(program); err != nil {
		return c.explain(err, program, nil)
	}
	r := &reporter{command: c, counters: counters, known: make(map[string]*ipo.Counter), progress: func() {
		e.reports.Add(1)
		c.task.Progress.Tick()
	}}
	return c.explain(e.pump(feed, out, r), program, r)
}

func (e *execution) start(program string) (err error) {
	var output context.Context
	e.input, e.endInput = context.WithCancelCause(e.ctx)
	// After a failure, the last lines of stderr are still wanted.
	output, e.endOutput = context.WithCancelCause(context.Background())
	if e.stdin, err = subprocess.NewPipe(e.input, true); err != nil {
		return err
	}
	if e.stdout, err = subprocess.NewPipe(output, false); err != nil {
		return err
	}
	if e.stderr, err = subprocess.NewPipe(output, false); err != nil {
		return err
	}
	argv := []string{program}
	for _, w := range e.words[1:] {
		argv = append(argv, w.Text)
	}
	if e.session, err = subprocess.Start(argv, e.env, e.task.WorkDir, e.stdin, e.stdout, e.stderr); err != nil {
		return startFailure(err)
	}
	e.stdin.Working.Store(true)
	return nil
}

func (e *execution) close() {
	e.fail(nil)
	for _, p := range []*subprocess.Pipe{e.stdin, e.stdout, e.stderr} {
		if p != nil {
			p.Close()
		}
	}
	if e.session != nil {
		e.session.Release()
	}
}

// work runs f beside the others, and returns a channel that its end closes.
func (e *execution) work(f func() error) <-chan struct{} {
	done := make(chan struct{})
	e.workers.Go(func() {
		defer close(done)
		if err := panics.Catch(f); err != nil {
			e.fail(err)
		}
	})
	return done
}

// pump moves the data until the command and its pipes have ended, and judges the run.
func (e *execution) pump(feed func(*feeder) error, out ipo.Writer, r *reporter) error {
	account := memory.Of(e.task.Account)
	var unread, records, ignored int64
	e.work(func() error {
		buffer, err := account.Take(memory.Pipes, 2*bufferSize)
		if err != nil {
			return err
		}
		defer buffer.Free()
		f := e.newFeeder(e.stdin, buffer.B)
		if err = feed(f); err == nil {
			err = f.flush()
		}
		if err != nil && !errors.Is(err, errUnread) {
			return err // with stdin open, lest the command take a part of its input for all
		}
		unread = f.undelivered
		e.stdin.CloseOurs()
		e.stdin.Working.Store(false)
		return nil
	})
	outputRead := e.work(func() (err error) {
		defer e.stdout.Working.Store(false)
		parse := e.newParser(out)
		records, ignored, err = scan(account, e.stdout, func(data []byte, atEnd bool) (int, int, error) {
			if atEnd && len(data) > 0 {
				e.awaitVerdict()
			}
			if err := context.Cause(e.ctx); err != nil {
				return 0, 0, err
			}
			e.task.Progress.Tick()
			return parse(data, atEnd)
		})
		return err
	})
	errorsRead := e.work(func() error {
		_, _, err := scan(account, e.stderr, r.parser())
		return err
	})
	e.supervise(outputRead, errorsRead)
	e.workers.Wait()

	if err := context.Cause(e.ctx); err != nil {
		return err
	}
	state := e.state
	unread += e.stdin.Pending()
	if unread > unreadSlack && records < e.enough {
		return failuref("%v before it had read all its input. It must read to the end, as in: head -1; cat >/dev/null", exitFailure(state))
	}
	if ignored > unreadSlack {
		return failuref("wrote %v after bytes that mark the end of its output", memory.Size(ignored))
	} else if ignored > 0 {
		e.task.Log.Warn("the output ends with bytes that are not a record", e.name, e.line, "bytes", ignored)
		e.task.Counters.Get(ipo.TezlingCounters, "SKIPPED_OUTPUT_BYTES").Add(ignored)
	}
	if !state.Success() {
		e.task.Log.Warn("ignoring a failure, as stream.non.zero.exit.is.failure is false", e.name, e.line, "failure", exitFailure(state))
	}
	return nil
}

// awaitVerdict lets a command that died within a record be blamed for its death,
// not for the record.
func (e *execution) awaitVerdict() {
	e.stdout.Working.Store(false)
	<-e.input.Done()
}

// supervise returns when the command and all that it started are gone.
func (e *execution) supervise(outputRead, errorsRead <-chan struct{}) {
	defer e.endOutput(io.EOF)
	exited := e.work(func() error {
		e.state = e.session.Wait()
		if !e.state.Success() && e.exitMatters {
			e.fail(exitFailure(e.state))
		}
		e.endInput(errExited)
		return nil
	})
	if !e.await(exited, e.timeout, e.activity) {
		e.fail(failuref("made no progress for %v (mapreduce.task.timeout), and was killed. A slow command can write %sstatus: lines to stderr",
			e.timeout, e.reporterPrefix))
	}
	alive := true
	select {
	case <-exited:
		alive = !e.session.IsEmpty()
	default:
	}
	switch {
	case e.await(outputRead, cmp.Or(e.linger, e.timeout), e.outputActivity):
	case e.linger == 0:
		e.fail(failuref("exited, but a background process has held its stdout in silence for %v (mapreduce.task.timeout)", e.timeout))
	default:
		e.task.Log.Warn("no longer waiting for silent background processes that hold the stdout of a finished command", e.name, e.line)
	}
	if alive {
		e.await(errorsRead, subprocess.StderrLinger, func() (int64, bool) { return 0, false })
		e.session.Kill()
	}
}

// await waits for done or a failure. It returns false if the activity has stayed
// the same for as long as patience, unless that is 0. Time in which we keep the
// command waiting does not count.
func (e *execution) await(done <-chan struct{}, patience time.Duration, activity func() (total int64, ourTurn bool)) bool {
	var ticks <-chan time.Time
	if patience > 0 {
		ticker := time.NewTicker(min(patience/10, time.Second))
		defer ticker.Stop()
		ticks = ticker.C
	}
	last, since := int64(-1), time.Now()
	for time.Since(since) < patience || patience == 0 {
		select {
		case <-done:
			return true
		case <-e.ctx.Done():
			return true
		case <-ticks:
			if total, ourTurn := activity(); total != last || ourTurn {
				last, since = total, time.Now()
			}
		}
	}
	return false
}

func (e *execution) outputActivity() (total int64, ourTurn bool) {
	return e.stdout.Moved.Load(), e.stdout.Working.Load()
}

// activity changes when the command reads, writes or reports.
func (e *execution) activity() (total int64, ourTurn bool) {
	total, ourTurn = e.outputActivity()
	pending := e.stdin.Pending()
	return total + e.stdin.Moved.Load() - pending + e.reports.Load(), ourTurn || pending == 0 && e.stdin.Working.Load()
}
