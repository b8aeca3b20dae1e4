// Package fakeam is a Tez AM for tests of one container. It speaks the real
// protocol on a loopback port, SASL included, and keeps the real AM's rules for
// request ids, duplicates and cursors.
//
//	am := fakeam.Start(t, nil)
//	attempt := am.Assign(umbilical.Task{VertexName: "map", ...})
//	attempt.Deliver(umbilical.Part{Role: umbilical.Input, Edge: "in"}, ipo.InputData{...})
//	am.DismissWhenIdle()
//	run(am.Dial())
//	report := attempt.Wait()
package fakeam

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/tezling/tezling/child/ipo"
	"github.com/tezling/tezling/internal/base/conf"
	"github.com/tezling/tezling/internal/base/writable"
	"github.com/tezling/tezling/internal/submit/amtask"
	"github.com/tezling/tezling/internal/testkit/ipctest"
	"github.com/tezling/tezling/internal/wire/amwire"
	"github.com/tezling/tezling/internal/wire/ipc/digest"
	"github.com/tezling/tezling/security"
	"github.com/tezling/tezling/umbilical"
)

// The names under which the AM knows its application and its one container.
const (
	AppID       = "application_1700000000000_0001"
	ContainerID = "container_1700000000000_0001_01_000002"
)

// An interceptor returns these to close the connection at a call.
var (
	ErrDropRequest = errors.New("drop the connection before the call is handled")
	ErrDropReply   = errors.New("drop the connection after the call is handled")
)

// Call is one request that the AM received.
type Call struct {
	Method    string         // getTask, heartbeat or canCommit
	Heartbeat amwire.Request // zero for the other methods
	Raw       []byte
}

// AM is a running fake. It is safe for concurrent use.
type AM struct {
	*ipctest.Server // has Address, DropConnections and Stop
	Token           security.Token

	t        testing.TB
	settings map[string]string

	mu        sync.Mutex
	changed   chan struct{} // closed and replaced after each call
	intercept func(Call) error
	calls     []Call
	attempts  []*Attempt
	pulled    int // how many of the attempts getTask has handed out
	dismissed bool
	draining  bool
	lastID    int64
	lastReply []byte
}

// Start starts an AM that stops when the test ends. The settings, which may be
// nil, are the container's; the AM itself follows hadoop.rpc.protection.
func Start(t testing.TB, settings map[string]string) *AM {
	t.Helper()
	am := &AM{
		Token: security.Token{Identifier: writable.AppendText(nil, AppID), Password: []byte("the job's secret"), Kind: "tez.job", Service: AppID},
		t:     t, settings: maps.Clone(settings), changed: make(chan struct{}), lastReply: amwire.Heartbeat.Null(),
	}
	qop := map[string]digest.QOP{"integrity": digest.Integrity, "privacy": digest.Privacy}[settings["hadoop.rpc.protection"]]
	am.Server = ipctest.Start(t, ipctest.Options{Identifier: am.Token.Identifier, Password: am.Token.Password, QOP: qop, Handle: am.handle})
	return am
}

// Options returns what a container needs to dial this AM.
func (am *AM) Options() umbilical.Options {
	return umbilical.Options{Address: am.Address, ContainerID: ContainerID, Token: am.Token, Config: conf.New(am.settings)}
}

// TokenFile returns the content of the container's token file.
func (am *AM) TokenFile() []byte {
	body, _ := security.NewCredentials(map[string]security.Token{"SessionToken": am.Token}).MarshalBinary() // never fails
	return append([]byte("HDTS\x00"), body...)
}

// Dial returns a client that is closed when the test ends.
func (am *AM) Dial() *umbilical.Client {
	am.t.Helper()
	client, err := umbilical.Dial(am.t.Context(), am.Options())
	if err != nil {
		am.t.Fatal(err)
	}
	am.t.Cleanup(func() { _ = client.Close() })
	return client
}

// Assign queues a task, which is handed out once the one before it has ended.
// A task with no attempt id gets one.
func (am *AM) Assign(task umbilical.Task) *Attempt {
	am.mu.Lock()
	defer am.mu.Unlock()
	task.Attempt = cmp.Or(task.Attempt, ipo.AttemptID{ClusterTime: 1700000000000, App: 1, DAG: 1, Task: len(am.attempts)})
	a := &Attempt{ID: task.Attempt, am: am, assignment: amtask.Assignment(task)}
	am.attempts = append(am.attempts, a)
	return a
}

// Dismiss answers every later getTask and heartbeat with shouldDie.
func (am *AM) Dismiss() { am.locked(func() { am.dismissed = true }) }

// DismissWhenIdle answers getTask with shouldDie once no task is queued.
func (am *AM) DismissWhenIdle() { am.locked(func() { am.draining = true }) }

// Intercept has f see each call first; nil removes it. It may block, and runs
// beside itself when calls overlap. If it returns nil the call is handled; an
// error other than [ErrDropRequest] and [ErrDropReply] becomes the reply.
func (am *AM) Intercept(f func(Call) error) { am.locked(func() { am.intercept = f }) }

// Calls returns the calls of a method so far, intercepted ones included.
func (am *AM) Calls(method string) (calls []Call) {
	am.locked(func() { calls = slices.Clone(am.calls) })
	return slices.DeleteFunc(calls, func(c Call) bool { return c.Method != method })
}

// WaitUntil checks a condition after each call until it holds, and fails the
// test after ten seconds. It belongs on the test's goroutine.
func (am *AM) WaitUntil(what string, holds func() bool) {
	am.t.Helper()
	for timeout := time.After(10 * time.Second); ; {
		var changed chan struct{}
		am.locked(func() { changed = am.changed })
		if holds() {
			return
		}
		select {
		case <-changed:
		case <-timeout:
			am.t.Fatalf("the AM waited in vain for %s", what)
		}
	}
}

func (am *AM) locked(f func()) {
	am.mu.Lock()
	defer am.mu.Unlock()
	f()
}

func (am *AM) announce() {
	close(am.changed)
	am.changed = make(chan struct{})
}

func (am *AM) handle(body []byte) (reply []byte, err error) {
	call, answer, err := am.decode(body)
	if err != nil {
		am.t.Errorf("the AM cannot decode a call: %v", err)
		return nil, err
	}
	var intercept func(Call) error
	am.locked(func() {
		am.calls, intercept = append(am.calls, call), am.intercept
		am.announce()
	})
	var verdict error
	if intercept != nil {
		verdict = intercept(call)
	}
	if verdict == nil || errors.Is(verdict, ErrDropReply) {
		am.locked(func() {
			reply, err = answer()
			am.announce()
		})
	}
	if errors.Is(verdict, ErrDropRequest) || errors.Is(verdict, ErrDropReply) {
		return nil, ipctest.ErrHangUp
	}
	return reply, cmp.Or(verdict, err)
}

// decode returns a call and the function that answers it under the lock.
func (am *AM) decode(body []byte) (call Call, answer func() ([]byte, error), err error) {
	d := writable.NewDecoder(body)
	method := amwire.ReadCall(d)
	call = Call{Method: method.Name, Raw: body}
	switch method {
	case amwire.GetTask:
		container := d.Text()
		answer = func() ([]byte, error) { return am.getTask(container), nil }
	case amwire.Heartbeat:
		request := amwire.ReadRequest(d)
		call.Heartbeat, answer = request, func() ([]byte, error) { return am.heartbeat(request) }
	case amwire.CanCommit:
		id := amwire.ReadAttempt(d)
		answer = func() ([]byte, error) {
			a := am.running(id)
			return writable.AppendBool(amwire.CanCommit.Result(), a != nil && a.askToCommit()), nil
		}
	}
	if extra := len(d.Rest()); extra > 0 {
		d.Fail(fmt.Errorf("%d bytes follow the parameter", extra))
	}
	return call, answer, d.Err()
}

// current returns the attempt that the container is running, or nil.
func (am *AM) current() *Attempt {
	if am.pulled > 0 {
		if a := am.attempts[am.pulled-1]; a.report.Outcome == Running && !a.dropped {
			return a
		}
	}
	return nil
}

func (am *AM) running(id ipo.AttemptID) *Attempt {
	if a := am.current(); a != nil && a.ID == id {
		return a
	}
	return nil
}

func (am *AM) getTask(container string) []byte {
	idle := am.pulled == len(am.attempts)
	switch {
	case am.dismissed || container != ContainerID || idle && am.draining:
		return amtask.Dismissal()
	case idle || am.current() != nil:
		return amwire.GetTask.Null()
	}
	am.pulled++
	return am.attempts[am.pulled-1].assignment
}

func (am *AM) heartbeat(request amwire.Request) ([]byte, error) {
	response := amwire.Response{ID: request.ID}
	switch a := am.running(request.Attempt); {
	case am.dismissed || request.Container != ContainerID:
		response.ShouldDie = true
		return amwire.AppendResponse(amwire.Heartbeat.Result(), response), nil
	case request.ID == am.lastID:
		return am.lastReply, nil
	case request.Attempt == ipo.AttemptID{}:
	case a == nil:
		return nil, fmt.Errorf("attempt %v is not recognized for heartbeat", request.Attempt)
	case request.ID != am.lastID+1:
		return nil, fmt.Errorf("invalid request id %d after %d", request.ID, am.lastID)
	default:
		if err := a.record(request); err != nil {
			am.t.Errorf("the AM got a bad heartbeat: %v", err)
			return nil, err
		}
		response.Events, response.Cursors = a.eventsFrom(request.Cursors, request.MaxEvents)
	}
	am.lastID, am.lastReply = request.ID, amwire.AppendResponse(amwire.Heartbeat.Result(), response)
	return am.lastReply, nil
}
