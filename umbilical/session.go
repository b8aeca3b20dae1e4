package umbilical

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"sync"
	"time"

	"github.com/tezling/tezling/child/ipo"
	"github.com/tezling/tezling/internal/base/memory"
	"github.com/tezling/tezling/internal/base/wait"
	"github.com/tezling/tezling/internal/base/writable"
	"github.com/tezling/tezling/internal/wire/amwire"
	"github.com/tezling/tezling/internal/wire/pb/tezpb"
)

// Role is the kind of a task's part. The AM derives a failure's cause from it.
type Role int

// The roles, in Tez's order.
const (
	Input Role = iota
	Processor
	Output
	System // the container itself
)

// Part names where in a task an event comes from or goes to.
type Part struct {
	Role Role
	Edge string // the name of an input or output; otherwise empty
}

// Delivery is an event from the AM.
type Delivery struct {
	To    Part
	Event ipo.Event
}

// Status is how an attempt is doing.
type Status struct {
	Progress   float32 // from 0 to 1
	Alive      bool    // work was done since the last status
	UsedMemory int64   // in bytes

	// These are read only from a full status.
	Counters   *ipo.Counters
	Statistics []Statistic
}

// Statistic is how much one input or output has handled.
type Statistic struct {
	Name           string
	Bytes, Records int64
}

// maxDiagnostics bounds what the AM keeps in memory for each failed attempt.
const maxDiagnostics = 32 << 10

var errEnded = errors.New("the attempt has ended")

// Session is the heartbeats of one attempt. It is safe for concurrent use, and
// must be ended with Finish or Abandon.
//
// Some faults are the attempt's own: more counters than Tez allows, or an event
// that cannot be encoded or decoded. As in Java they fail the attempt. Receive
// and CanCommit return such a fault, and Finish reports it in place of success.
type Session struct {
	client *Client
	task   *Task
	queues *memory.Account // counts the events that wait

	running context.Context
	stop    context.CancelCauseFunc
	wake    chan struct{} // something waits to be sent
	arrived chan struct{} // something waits for Receive
	lost    chan struct{}
	done    chan struct{} // the loop has returned

	sampling sync.Mutex
	status   func(full bool) Status
	alive    bool // a sign of life not yet sent

	mu      sync.Mutex
	outbox  []amwire.Event
	inbox   []queued
	waiting int64 // the bytes of both
	ending  *ending
	fault   error
	failure error // why the session is lost
}

// queued is a delivery, with its size on the wire.
type queued struct {
	Delivery
	size int64
}

// ending is what Finish was asked to report.
type ending struct {
	from  Part
	cause error
}

// Attend starts the heartbeats of an attempt. The session is lost when ctx ends,
// so ctx should be the container's, which outlives Finish. Calls of status never
// overlap; full is true when counters and statistics are due.
func (c *Client) Attend(ctx context.Context, t *Task, status func(full bool) Status) *Session {
	s := &Session{
		client: c, task: t, status: status, queues: memory.Of(t.Queues),
		wake: make(chan struct{}, 1), arrived: make(chan struct{}, 1),
		lost: make(chan struct{}), done: make(chan struct{}),
	}
	s.running, s.stop = context.WithCancelCause(ctx)
	go func() {
		defer close(s.done)
		err := s.beat(s.running)
		if err != nil && !errors.Is(context.Cause(s.running), errEnded) {
			s.mu.Lock()
			s.failure = err
			s.mu.Unlock()
			close(s.lost)
		}
		s.stop(cmp.Or(err, errEnded))
		s.mu.Lock()
		defer s.mu.Unlock()
		s.queues.Note(memory.Events, -s.waiting)
		s.inbox, s.outbox, s.waiting = nil, nil, 0
	}()
	return s
}

// Lost is closed when the attempt's outcome can no longer be reported: the AM
// has dismissed the container, refused a heartbeat or gone. The attempt should
// then be aborted, and the container should exit.
func (s *Session) Lost() <-chan struct{} { return s.lost }

// Err returns why the session is lost, such as [ErrDismissed], or nil.
func (s *Session) Err() error {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.failure
}

// Send queues events for a heartbeat that starts at once. It never blocks and
// keeps no payload. Events sent after the session's end are dropped.
func (s *Session) Send(from Part, events ...ipo.Event) {
	encoded := make([]amwire.Event, len(events))
	for i, event := range events {
		e, err := amwire.EncodeForAM(event)
		if err != nil {
			s.setFault(err)
			return
		}
		encoded[i] = s.stamp(from, e)
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if len(events) > 0 && s.ending == nil && s.running.Err() == nil {
		s.outbox = append(s.outbox, encoded...)
		s.count(sizeOf(encoded))
		signal(s.wake)
	}
}

// Receive waits for the attempt's next event. It is for one goroutine. While
// that is behind by tez.task.max-event-backlog, further events stay at the AM.
func (s *Session) Receive(ctx context.Context) (Delivery, error) {
	for {
		if next, err := s.pop(ctx); next.Event != nil || err != nil {
			return next, err
		}
		select {
		case <-s.arrived:
		case <-s.running.Done():
		case <-ctx.Done():
		}
	}
}

func (s *Session) pop(ctx context.Context) (next Delivery, err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if err = cmp.Or(context.Cause(ctx), context.Cause(s.running), s.fault); err == nil && len(s.inbox) > 0 {
		s.count(-s.inbox[0].size)
		next, s.inbox[0] = s.inbox[0].Delivery, queued{}
		s.inbox = s.inbox[1:]
	}
	return next, err
}

// CanCommit waits until the AM has chosen this attempt to publish its task's
// output. An attempt that is not chosen waits until the AM ends it.
func (s *Session) CanCommit(ctx context.Context) error {
	if err := context.Cause(s.running); err != nil {
		return err
	}
	s.sample(true) // too many counters must fail the attempt before it commits
	if err := s.ownFault(); err != nil {
		return err
	}
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	defer context.AfterFunc(s.running, func() { cancel(context.Cause(s.running)) })()
	request := amwire.AppendAttempt(amwire.CanCommit.Call(), s.task.Attempt)
	for start := time.Now(); ; {
		reply, err := s.client.call(ctx, amwire.CanCommit, request)
		if err != nil {
			return err
		}
		d := writable.NewDecoder(reply)
		if amwire.CanCommit.ReadResult(d) && d.Bool() {
			return nil
		}
		if err := d.Err(); err != nil {
			return fmt.Errorf("decode the AM's answer to canCommit: %w", err)
		}
		if err := wait.Sleep(ctx, pollPause(start, time.Second)); err != nil {
			return err
		}
	}
}

// Finish sends the queued events, a full status and the attempt's outcome, and
// ends the session. A nil cause is success; one that wraps [ipo.ErrKilled] or
// [ipo.ErrFatal] means what they say; any other is a failure of the given part.
// Finish returns nil only if the AM has taken that outcome.
func (s *Session) Finish(ctx context.Context, from Part, cause error) error {
	s.mu.Lock()
	err := context.Cause(s.running)
	if s.ending != nil {
		err = cmp.Or(err, errEnded)
	} else {
		s.ending = &ending{from, cause}
	}
	s.mu.Unlock()
	signal(s.wake)
	defer context.AfterFunc(ctx, func() { s.stop(context.Cause(ctx)) })()
	<-s.done
	if cause == nil {
		return cmp.Or(err, s.Err(), s.ownFault())
	}
	return cmp.Or(err, s.Err())
}

// Abandon ends the session with no word to the AM, and does nothing if it has
// ended already. A heartbeat may be cut off, so no further attempt can follow.
func (s *Session) Abandon() {
	s.stop(errEnded)
	<-s.done
}

func (e ending) event() (amwire.Event, error) {
	if e.cause == nil {
		return amwire.NewEvent(amwire.AttemptCompleted, &tezpb.TaskAttemptCompletedEvent{})
	}
	text := e.cause.Error()
	if len(text) > maxDiagnostics { // a chain of errors ends with its root cause
		text = text[:maxDiagnostics/2] + " [...] " + text[len(text)-maxDiagnostics/2:]
	}
	text = strings.ToValidUTF8(text, "?")
	kind := tezpb.TaskFailureType_FT_NON_FATAL
	switch {
	case errors.Is(e.cause, ipo.ErrFatal):
		kind = tezpb.TaskFailureType_FT_FATAL
	case errors.Is(e.cause, ipo.ErrKilled):
		return amwire.NewEvent(amwire.AttemptKilled, &tezpb.TaskAttemptKilledEvent{Diagnostics: &text})
	}
	return amwire.NewEvent(amwire.AttemptFailed, &tezpb.TaskAttemptFailedEvent{Diagnostics: &text, TaskFailureType: &kind})
}

func (s *Session) stamp(from Part, e amwire.Event) amwire.Event {
	e.Time = time.Now().UnixMilli()
	e.From = &amwire.Endpoint{Role: int(from.Role), Vertex: s.task.VertexName, Edge: from.Edge, Attempt: s.task.Attempt}
	return e
}

// count is called with the lock held, as events join or leave a queue.
func (s *Session) count(bytes int64) {
	s.waiting += bytes
	s.queues.Note(memory.Events, bytes)
}

func sizeOf(events []amwire.Event) (size int64) {
	for _, e := range events {
		size += int64(len(e.Body))
	}
	return size
}

func (s *Session) setFault(err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.fault = cmp.Or(s.fault, err)
	signal(s.arrived)
}

func (s *Session) ownFault() error {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.fault
}

func signal(c chan<- struct{}) {
	select {
	case c <- struct{}{}:
	default:
	}
}
