// Package child is the container: it takes tasks from the AM, one after another,
// and runs each attempt's inputs, processor and outputs. It knows no concrete
// one of those; they come from the catalog that it is given.
package child

import (
	"context"
	"errors"
	"fmt"
	"math"
	"os"

	"github.com/tezling/tezling/child/ipo"
	"github.com/tezling/tezling/internal/base/limits"
	"github.com/tezling/tezling/internal/base/memory"
	"github.com/tezling/tezling/internal/base/panics"
	"github.com/tezling/tezling/umbilical"
)

// Options are the services that a container is made of.
type Options struct {
	AM *umbilical.Client
	// Task holds what all of the container's tasks have in common. The fields
	// that describe an attempt are filled in for each.
	Task ipo.Task
	// Begin, if set, is called with each new task before anything else is done
	// for it. The function it returns is called when the attempt is over.
	Begin func(*umbilical.Task) (end func())
	// Localize, if set, copies one of a task's resources to the working directory.
	Localize func(context.Context, *ipo.Task, umbilical.Resource) error
	// Accepted, if set, is called once it is settled that Go runs a task.
	Accepted func(*umbilical.Task)

	// HasJVM says that the caller can act on a [*HandOver]. Without it, a task
	// that needs Java fails its job.
	HasJVM bool
	// Obstacle, if set, stands in the way of every task.
	Obstacle error

	// OutOfMemory, if set, says that the process is a container of its own, whose
	// memory and threads Run is to govern; Task.Memory is then the JVM's heap size.
	// It must end the process at once: a task that was told to stop keeps growing.
	OutOfMemory func(error)
	// ContainerID is the name of the container's own cgroup, if it has one.
	ContainerID string
}

type container struct {
	Options
	ledger  *memory.Ledger
	cgroups limits.Cgroups
	warned  bool  // of the check of virtual memory
	garbage int64 // what the last task's limits allowed on Go's heap

	lastID  int                // of the latest part's unique id
	last    ipo.AttemptID      // the attempt before this one
	started map[[2]string]bool // by vertex and name, the inputs that this DAG has auto-started
}

// Run runs tasks until the container should exit, and returns why:
// [umbilical.ErrDismissed] when the AM has no more use for it, a [*HandOver] at
// a task for the JVM, the cause of ctx when that is done, and any other error
// when it cannot go on. A task that fails is reported to the AM and does not end
// the loop.
func Run(ctx context.Context, options Options) error {
	c := &container{Options: options, ledger: memory.NewLedger(math.MaxInt64), lastID: 10000}
	c.ledger.KeepSpares(c.OutOfMemory != nil)
	defer c.ledger.DropSpares()
	if c.OutOfMemory != nil {
		limits.RelaxTimers()
	}
	c.cgroups = limits.ReadCgroups(os.DirFS("/"), c.ContainerID)
	if c.Task.Objects == nil {
		c.Task.Objects = new(ipo.Registry)
	}
	for {
		task, err := c.nextTask(ctx)
		if err == nil {
			err = c.attend(ctx, task)
		}
		if ctx.Err() != nil {
			return context.Cause(ctx)
		}
		if err != nil {
			return err
		}
	}
}

// attend sees one attempt through. An error means that the container must exit.
func (c *container) attend(ctx context.Context, task *umbilical.Task) error {
	if c.Begin != nil {
		defer c.Begin(task)()
	}
	c.turnTo(task.Attempt)

	a := c.newAttempt(ctx, task)
	a.task.Log.Info("starting attempt", "attempt", task.Attempt.String(), "vertex", task.VertexName)
	if err := a.decide(ctx); err != nil {
		a.task.Log.Info("leaving the attempt", "cause", err)
		a.cancel(err)
		return err
	}
	if a.accepted && c.Accepted != nil {
		c.Accepted(task)
	}
	defer a.watchMemory(ctx)()
	task.Queues = c.ledger.Open() // they outlive the attempt's own account
	a.session = c.AM.Attend(ctx, task, a.status)
	unclean := a.supervise(ctx)
	if held := a.account.Held(); unclean == nil && held != 0 {
		unclean = fmt.Errorf("attempt %s kept %d bytes of buffers", task.Attempt, held)
	}
	return errors.Join(a.report(ctx), unclean)
}

// turnTo drops what earlier tasks left that is not for this one.
func (c *container) turnTo(next ipo.AttemptID) {
	switch {
	case c.started == nil || next.DAG != c.last.DAG:
		c.started = make(map[[2]string]bool)
		c.forget(ipo.DAGScope)
	case next.Vertex != c.last.Vertex:
		c.forget(ipo.VertexScope)
	}
	c.last = next
}

func (c *container) forget(scope ipo.Scope) {
	if err := panics.Catch(func() error { return c.Task.Objects.Clear(scope) }); err != nil {
		c.Task.Log.Warn("clearing the object registry", "error", err)
	}
}
