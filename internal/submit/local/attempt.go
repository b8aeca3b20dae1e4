package local

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"sync"

	"google.golang.org/protobuf/proto"

	"github.com/tezling/tezling/child/ipo"
	"github.com/tezling/tezling/internal/base/writable"
	"github.com/tezling/tezling/internal/submit/plan"
	"github.com/tezling/tezling/internal/wire/amwire"
	"github.com/tezling/tezling/internal/wire/pb/tezpb"
	"github.com/tezling/tezling/umbilical"
)

type outcome int

const (
	succeeded outcome = iota + 1
	failed
	fatal  // the task gets no further attempt
	killed // it does not count as a failure
)

// outputs holds a task's data movement events, by the vertex that they are for.
type outputs map[string][]ipo.CompositeDataMovement

// volume is what was written to an edge, before compression.
type volume struct{ bytes, records int64 }

// attempt is the AM's record of one run of a task.
type attempt struct {
	spec           umbilical.Task
	files          []string // for the working directory
	splits, routed []amwire.Event
	advance        func(done float64) // hears of its progress

	once  sync.Once
	ended chan struct{} // the fields below may then be read

	outcome  outcome
	message  string
	counters *amwire.Counters
	outputs  outputs
	written  map[string]volume // by consumer
	answer   *string           // a control task's choice
	lostData error
}

func (a *attempt) end(o outcome, message string) {
	a.once.Do(func() {
		a.outcome, a.message = o, message
		close(a.ended)
	})
}

func (a *attempt) heartbeat(request amwire.Request) (amwire.Response, error) {
	for _, e := range request.Events {
		if err := a.record(e); err != nil {
			return amwire.Response{}, err
		}
	}
	room, at := request.MaxEvents, request.Cursors
	take := func(events []amwire.Event, cursor *int) []amwire.Event {
		events = events[min(*cursor, len(events)):]
		events = events[:min(room, len(events))]
		*cursor, room = *cursor+len(events), room-len(events)
		return events
	}
	events := slices.Concat(take(a.splits, &at.PreRouted), take(a.routed, &at.Routed))
	return amwire.Response{ID: request.ID, Cursors: at, Events: events}, nil
}

func (a *attempt) record(e amwire.Event) error {
	switch e.Type {
	case amwire.StatusUpdate:
		status := amwire.ReadStatus(writable.NewDecoder(e.Body))
		a.counters = cmp.Or(status.Counters, a.counters)
		a.advance(float64(status.Progress))
	case amwire.AttemptCompleted:
		a.end(succeeded, "")
	case amwire.AttemptKilled:
		a.end(killed, "")
	case amwire.AttemptFailed:
		var failure tezpb.TaskAttemptFailedEvent
		if err := proto.Unmarshal(e.Body, &failure); err != nil {
			return err
		}
		if failure.GetTaskFailureType() == tezpb.TaskFailureType_FT_FATAL {
			a.end(fatal, failure.GetDiagnostics())
		} else {
			a.end(failed, failure.GetDiagnostics())
		}
	default:
		event, err := e.Decode()
		if err != nil {
			return err
		}
		return a.keep(e.From.Edge, event)
	}
	return nil
}

// keep ignores the events for initializers: none of those that run here needs any.
func (a *attempt) keep(edge string, event ipo.Event) error {
	switch e := event.(type) {
	case ipo.DataMovement:
		return a.keep(edge, ipo.CompositeDataMovement{SourceIndex: e.SourceIndex, Count: 1, Payload: e.Payload})
	case ipo.CompositeDataMovement:
		e.Version = a.spec.Attempt.Attempt
		a.outputs[edge] = append(a.outputs[edge], e)
	case ipo.VertexManager:
		a.keepForManager(edge, e)
	case ipo.InputReadError:
		// An AM would run the producer again, in the hope of a better node.
		a.lostData = fmt.Errorf("cannot read the output of %s: %s", edge, e.Diagnostics)
		return a.lostData
	}
	return nil
}

// keepForManager keeps what conditional groups go by: an output's sizes, and a
// processor's first answer.
func (a *attempt) keepForManager(edge string, e ipo.VertexManager) {
	var sizes tezpb.VertexManagerEventPayload
	if branch, ok := strings.CutPrefix(string(e.Payload), plan.AnswerPrefix); ok {
		a.answer = cmp.Or(a.answer, &branch)
	} else if edge == e.Vertex && proto.Unmarshal(e.Payload, &sizes) == nil {
		a.written[edge] = volume{sizes.GetOutputSize(), sizes.GetNumRecord()}
	}
}

// addCounters gives the counters of a heartbeat their names.
func addCounters(sums plan.Counters, c *amwire.Counters) {
	if c == nil {
		return
	}
	for ordinal, value := range c.Task {
		sums.Add(ipo.TaskCounters, amwire.TaskCounters[ordinal], value)
	}
	for scheme, values := range c.FileSystem {
		for ordinal, value := range values {
			sums.Add(ipo.FileSystemCounters, scheme+"_"+amwire.FileSystemCounters[ordinal], value)
		}
	}
	addAll(sums, c.Generic)
}

func addAll(sums, more plan.Counters) {
	for group, values := range more {
		for name, value := range values {
			sums.Add(group, name, value)
		}
	}
}
