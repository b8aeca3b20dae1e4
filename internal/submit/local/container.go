package local

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"sync/atomic"

	"github.com/tezling/tezling/child"
	"github.com/tezling/tezling/child/ipo"
	"github.com/tezling/tezling/internal/base/panics"
	"github.com/tezling/tezling/internal/base/writable"
	"github.com/tezling/tezling/internal/submit/amtask"
	"github.com/tezling/tezling/internal/wire/amwire"
	"github.com/tezling/tezling/umbilical"
)

var errExited = errors.New("the container exited before it took the task")

// container is the AM's end of one container.
type container struct {
	workDir string // made anew for each attempt
	next    chan *attempt
	current atomic.Pointer[attempt]
	cancel  context.CancelFunc
	exited  chan struct{}
	err     error // why it exited
}

func startContainer(task ipo.Task, scratch string) (*container, error) {
	home, err := os.MkdirTemp(scratch, "container_")
	if err != nil {
		return nil, err
	}
	task.WorkDir, task.Objects = filepath.Join(home, "task"), new(ipo.Registry)
	ctx, cancel := context.WithCancel(context.Background())
	c := &container{workDir: task.WorkDir, next: make(chan *attempt), cancel: cancel, exited: make(chan struct{})}
	id := filepath.Base(home)
	am, err := umbilical.Dial(ctx, umbilical.Options{ContainerID: id, Config: task.Config, Log: task.Log, Transport: c})
	if err != nil {
		cancel()
		return nil, err
	}
	go func() {
		defer close(c.exited)
		defer cancel()
		c.err = child.Run(ctx, child.Options{AM: am, Task: task, ContainerID: id})
		// No process ends here to free what the registry holds.
		cleared := panics.Catch(func() error { return task.Objects.Clear(ipo.SessionScope) })
		if err := errors.Join(cleared, am.Close()); err != nil {
			task.Log.Warn("closing a container", "error", err)
		}
	}()
	return c, nil
}

func (c *container) stop() {
	c.cancel()
	<-c.exited
}

// run gives the container an attempt and waits for its end. As under Tez, to kill
// an attempt is to stop its container.
func (c *container) run(ctx context.Context, a *attempt) error {
	defer c.vacate()
	if err := furnish(c.workDir, a.files); err != nil {
		return err
	}
	select {
	case c.next <- a:
	case <-c.exited:
		return errExited
	}
	select {
	case <-a.ended:
	case <-c.exited:
		a.end(failed, fmt.Sprintf("the container exited: %v", c.err))
	case <-ctx.Done():
		c.stop()
		return context.Cause(ctx)
	}
	return nil
}

// vacate removes the working directory. A container in which an attempt has left
// something that cannot be removed takes no further one.
func (c *container) vacate() {
	if os.RemoveAll(c.workDir) != nil {
		c.stop()
	}
}

// Call implements [umbilical.Transport].
func (c *container) Call(ctx context.Context, call []byte) ([]byte, error) {
	d := writable.NewDecoder(call)
	switch amwire.ReadCall(d) {
	case amwire.GetTask:
		select {
		case a := <-c.next:
			c.current.Store(a)
			return amtask.Assignment(a.spec), nil
		case <-ctx.Done():
			return nil, context.Cause(ctx)
		}
	case amwire.CanCommit: // a task never has two attempts at once
		return writable.AppendBool(amwire.CanCommit.Result(), true), nil
	case amwire.Heartbeat:
		if request := amwire.ReadRequest(d); d.Err() == nil {
			response, err := c.current.Load().heartbeat(request)
			return amwire.AppendResponse(amwire.Heartbeat.Result(), response), err
		}
	}
	return nil, d.Err()
}
