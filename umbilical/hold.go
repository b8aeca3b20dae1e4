package umbilical

import (
	"context"
	"fmt"
	"math"
	"sync"
	"time"

	"github.com/tezling/tezling/child/ipo"
	"github.com/tezling/tezling/internal/base/wait"
	"github.com/tezling/tezling/internal/wire/amwire"
)

const (
	keepAlive = time.Second
	// splitPatience bounds the wait for splits, which an AM normally has ready
	// before it starts their task.
	splitPatience = 10 * time.Second
)

// Peek waits for n [ipo.InputData] events of an input. The AM keeps them, so
// that the runtime that runs the attempt gets them again.
type Peek func(input string, n int) ([]ipo.InputData, error)

// Hold keeps an attempt alive while examine decides who is to run it. It sends
// no event and consumes none, so either [Client.Attend] or [Client.Relinquish]
// may follow. An error, which is also the cause of examine's context, means
// that the AM is lost.
func (c *Client) Hold(ctx context.Context, t *Task, examine func(context.Context, Peek)) error {
	h := &hold{client: c, task: t, splits: make(map[string][]ipo.InputData)}
	h.ctx, h.lose = context.WithCancelCause(ctx)
	defer h.lose(nil)

	// The last heartbeat must not be cut off: the AM's sequence would be unknown.
	examined := make(chan struct{})
	var beating sync.WaitGroup
	beating.Go(func() {
		for {
			select {
			case <-time.After(keepAlive):
				h.beat(0)
			case <-examined:
				return
			}
		}
	})
	examine(h.ctx, h.peek)
	close(examined)
	beating.Wait()
	return context.Cause(h.ctx)
}

type hold struct {
	client *Client
	task   *Task
	ctx    context.Context
	lose   context.CancelCauseFunc

	mu     sync.Mutex // one heartbeat at a time
	cursor int
	splits map[string][]ipo.InputData
}

func (h *hold) peek(input string, n int) ([]ipo.InputData, error) {
	for start := time.Now(); ; {
		h.mu.Lock()
		splits := h.splits[input]
		h.mu.Unlock()
		switch {
		case len(splits) >= n:
			return splits, nil
		case h.beat(h.client.settings.batch):
			continue
		case time.Since(start) > splitPatience:
			return nil, fmt.Errorf("only %d of %d splits came within %v", len(splits), n, splitPatience)
		}
		if err := wait.Sleep(h.ctx, pollPause(start, h.client.settings.interval)); err != nil {
			return nil, err
		}
	}
}

// beat asks for up to limit events, and reports whether any came. Reading the
// routed ones would change the AM's state, so their cursor is past the end.
func (h *hold) beat(limit int) bool {
	h.mu.Lock()
	defer h.mu.Unlock()
	response, err := h.client.heartbeat(h.ctx, amwire.Request{
		Attempt: h.task.Attempt, MaxEvents: limit, Cursors: amwire.Cursors{Routed: math.MaxInt32, PreRouted: h.cursor},
	})
	if err != nil {
		h.lose(err)
		return false
	}
	h.cursor = response.Cursors.PreRouted
	for _, e := range response.Events {
		// An unusable event is for the attempt's own session to report.
		if event, _ := e.Decode(); e.To != nil {
			if split, ok := event.(ipo.InputData); ok {
				h.splits[e.To.Edge] = append(h.splits[e.To.Edge], split)
			}
		}
	}
	return len(response.Events) > 0
}

// Relinquish prepares the AM for another process to take this container's
// place, and returns t as the ContainerTask which that process must run first.
// It knows nothing of earlier tasks, so t should have all of the container's
// resources and its latest credentials. The client is of no further use.
func (c *Client) Relinquish(ctx context.Context, t *Task) ([]byte, error) {
	if c.lastRequest > 0 {
		// A heartbeat with no attempt sets the AM's sequence to its own id, 0.
		c.lastRequest = -1
		if _, err := c.heartbeat(ctx, amwire.Request{}); err != nil {
			return nil, err
		}
	}
	const notDismissed, hasSpec = 0, 1
	return amwire.AppendTaskExtras(append([]byte{notDismissed, hasSpec}, t.spec...), t.Resources, t.Credentials), nil
}
