package child

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	"github.com/tezling/tezling/child/ipo"
	"github.com/tezling/tezling/internal/base/conf"
	"github.com/tezling/tezling/internal/base/limits"
	"github.com/tezling/tezling/internal/base/memory"
	"github.com/tezling/tezling/internal/wire/ipc"
	"github.com/tezling/tezling/umbilical"
)

const (
	// stopGrace is how long an attempt that has ended may take to clean up.
	stopGrace = 20 * time.Second
	// signalGrace replaces it when the container is told to stop, since YARN
	// kills the process 250 ms later.
	signalGrace = 200 * time.Millisecond
)

var system = umbilical.Part{Role: umbilical.System}

// attempt is one run of one task.
type attempt struct {
	container *container
	spec      *umbilical.Task
	task      *ipo.Task
	settings  *conf.Conf
	account   *memory.Account
	session   *umbilical.Session
	meter     *meter
	guard     *limits.Guard // nil unless the container governs its memory
	accepted  bool          // nothing stands in the way of running it in Go

	// The cause of ctx is the attempt's one end reason: an *ending, or whatever
	// stopped the container.
	ctx    context.Context
	cancel context.CancelCauseFunc

	processor *processor
	inputs    []*input
	outputs   []*output
	parts     []*part // all of the above
	groups    []group
	merged    sync.Map // the ipo.Records of each open group, by its name
}

// ending is an end reason that the AM is to hear of.
type ending struct {
	from umbilical.Part
	err  error // nil for success
}

func (e *ending) Error() string {
	if e.err == nil {
		return "the attempt has finished"
	}
	return e.err.Error()
}

func (e *ending) Unwrap() error { return e.err }

func (c *container) newAttempt(ctx context.Context, spec *umbilical.Task) *attempt {
	settings := conf.Over(c.Task.Config)
	for key, value := range spec.Config {
		settings.Set(key, value)
	}
	takeChoices(settings, spec.Processor.Payload)
	task := c.Task
	task.Attempt, task.DAGName, task.VertexName = spec.Attempt, spec.DAGName, spec.VertexName
	task.Parallelism, task.Config = spec.Parallelism, settings
	a := &attempt{container: c, spec: spec, task: &task, settings: settings, meter: newMeter(settings), account: c.ledger.Open()}
	task.Account = a.account
	ctx = ipc.WithAuditLabel(ctx, "tez_ta:"+spec.Attempt.String()) // as TezChild does
	a.ctx, a.cancel = context.WithCancelCause(ctx)
	return a
}

// end gives the attempt its end reason, unless it has one, and so stops it.
func (a *attempt) end(from umbilical.Part, err error) { a.cancel(&ending{from, err}) }

// succeeded reports whether the attempt has ended in success.
func (a *attempt) succeeded() bool {
	e, ok := errors.AsType[*ending](context.Cause(a.ctx))
	return ok && e.err == nil
}

// supervise runs the attempt to its end. It returns an error if the attempt's
// goroutines had to be left running.
func (a *attempt) supervise(containerCtx context.Context) error {
	done := make(chan struct{})
	go func() {
		defer close(done)
		defer a.release()
		// Runs only if user code ends the goroutine, as runtime.Goexit does.
		defer a.end(system, errors.New("the task's goroutine exited before its work was done"))
		a.execute()
	}()
	select {
	case <-a.ctx.Done():
	case <-a.session.Lost():
		a.cancel(a.session.Err())
	}
	patience := time.NewTimer(stopGrace)
	defer patience.Stop()
	for stop := containerCtx.Done(); ; {
		select {
		case <-done:
			return nil
		case <-stop:
			stop = nil
			patience.Reset(signalGrace)
		case <-patience.C:
			return fmt.Errorf("attempt %s did not stop when it was told to", a.spec.Attempt)
		}
	}
}

// report sends the attempt's final event, if the AM still wants one.
func (a *attempt) report(ctx context.Context) error {
	cause := context.Cause(a.ctx)
	e, ok := errors.AsType[*ending](cause)
	if !ok {
		a.task.Log.Warn("attempt stopped", "cause", cause)
		a.session.Abandon()
		return cause
	}
	if e.err == nil {
		a.task.Log.Info("attempt succeeded", "took", time.Since(a.meter.began))
	} else {
		a.task.Log.Error("attempt failed", "error", e.err)
	}
	return a.session.Finish(ctx, e.from, e.err)
}
