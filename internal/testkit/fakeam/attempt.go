package fakeam

import (
	"errors"
	"fmt"
	"slices"

	"google.golang.org/protobuf/proto"

	"github.com/tezling/tezling/child/ipo"
	"github.com/tezling/tezling/internal/base/writable"
	"github.com/tezling/tezling/internal/wire/amwire"
	"github.com/tezling/tezling/internal/wire/pb/tezpb"
	"github.com/tezling/tezling/umbilical"
)

// Outcome is how an attempt ended.
type Outcome string

// The outcomes.
const (
	Running   Outcome = "" // no final event has come
	Succeeded Outcome = "succeeded"
	Failed    Outcome = "failed"
	Fatal     Outcome = "failed fatally"
	Killed    Outcome = "killed"
)

// Sent is an event that an attempt sent.
type Sent struct {
	From  umbilical.Part
	Event ipo.Event
}

// Report is all that the AM has heard from an attempt.
type Report struct {
	Outcome     Outcome
	From        umbilical.Part // the source of the final event
	Diagnostics string

	Events     []Sent
	Heartbeats int
	CommitAsks int

	Progress   float32
	Alive      int // the number of statuses that said so
	UsedMemory int64
	Counters   map[string]map[string]int64 // by group and name, as in ipo.Counters
	Statistics []umbilical.Statistic
}

// Attempt is the AM's side of an assigned task.
type Attempt struct {
	ID ipo.AttemptID

	am                *AM // its lock guards the rest
	assignment        []byte
	routed, preRouted []amwire.Event
	refuseCommit      bool
	dropped           bool
	report            Report
}

// Deliver queues events for a part of the attempt, which need not have started.
func (a *Attempt) Deliver(to umbilical.Part, events ...ipo.Event) {
	for _, event := range events {
		e, err := amwire.EncodeForTask(event)
		if err != nil {
			a.am.t.Error(err)
			return
		}
		e.To = &amwire.Endpoint{Role: int(to.Role), Edge: to.Edge}
		a.DeliverRaw(e)
	}
}

// DeliverRaw queues an event as it is, even one that no AM would send.
func (a *Attempt) DeliverRaw(e amwire.Event) {
	list := &a.routed
	if e.Type == amwire.InputData {
		list = &a.preRouted
	}
	a.am.locked(func() { *list = append(*list, e) })
}

// AllowCommit sets the answer to canCommit, which starts as true.
func (a *Attempt) AllowCommit(allow bool) { a.am.locked(func() { a.refuseCommit = !allow }) }

// Drop makes the AM forget the attempt, so that its heartbeats get an RPC error.
func (a *Attempt) Drop() { a.am.locked(func() { a.dropped = true }) }

// Report returns what has been heard so far.
func (a *Attempt) Report() (r Report) {
	a.am.locked(func() { r = a.report })
	return r
}

// WaitUntil returns the first report that meets a condition. See [AM.WaitUntil].
func (a *Attempt) WaitUntil(what string, holds func(Report) bool) (r Report) {
	a.am.t.Helper()
	a.am.WaitUntil(what, func() bool {
		r = a.Report()
		return holds(r)
	})
	return r
}

// Wait returns the report once the final event has come. See [AM.WaitUntil].
func (a *Attempt) Wait() Report {
	a.am.t.Helper()
	return a.WaitUntil("the end of "+a.ID.String(), func(r Report) bool { return r.Outcome != Running })
}

func (a *Attempt) askToCommit() bool {
	a.report.CommitAsks++
	return !a.refuseCommit
}

func (a *Attempt) eventsFrom(at amwire.Cursors, limit int) ([]amwire.Event, amwire.Cursors) {
	take := func(list []amwire.Event, cursor *int) []amwire.Event {
		list = list[min(*cursor, len(list)):]
		list = list[:min(limit, len(list))]
		*cursor, limit = *cursor+len(list), limit-len(list)
		return list
	}
	events := slices.Concat(take(a.preRouted, &at.PreRouted), take(a.routed, &at.Routed))
	return events, at
}

func (a *Attempt) record(request amwire.Request) error {
	a.report.Heartbeats++
	a.report.UsedMemory = request.UsedMemory
	for _, e := range request.Events {
		if e.From == nil || e.From.Attempt != a.ID {
			return errors.New("an event does not name the attempt as its source")
		}
		if err := a.report.add(e); err != nil {
			return err
		}
	}
	return nil
}

func (r *Report) add(e amwire.Event) error {
	if r.Outcome != Running {
		return errors.New("an event follows the final one")
	}
	from := umbilical.Part{Role: umbilical.Role(e.From.Role), Edge: e.From.Edge}
	switch e.Type {
	case amwire.StatusUpdate:
		return r.update(amwire.ReadStatus(writable.NewDecoder(e.Body)))
	case amwire.AttemptCompleted, amwire.AttemptFailed, amwire.AttemptKilled:
		var end tezpb.TaskAttemptFailedEvent // the other two have a subset of its fields
		err := proto.Unmarshal(e.Body, &end)
		r.From, r.Diagnostics = from, end.GetDiagnostics()
		r.Outcome = map[amwire.Type]Outcome{amwire.AttemptCompleted: Succeeded, amwire.AttemptFailed: Failed, amwire.AttemptKilled: Killed}[e.Type]
		if end.GetTaskFailureType() == tezpb.TaskFailureType_FT_FATAL {
			r.Outcome = Fatal
		}
		return err
	default:
		event, err := e.Decode()
		r.Events = append(r.Events, Sent{from, event})
		return err
	}
}

func (r *Report) update(status amwire.Status) (err error) {
	r.Progress = status.Progress
	if status.Alive {
		r.Alive++
	}
	if status.Statistics != nil {
		r.Statistics = nil
		for _, statistic := range status.Statistics {
			r.Statistics = append(r.Statistics, umbilical.Statistic(statistic))
		}
	}
	if status.Counters == nil {
		return nil
	}
	r.Counters = status.Counters.Generic
	name := func(group, prefix string, enum []string, values amwire.Ordinals) {
		for ordinal, value := range values {
			if ordinal >= int64(len(enum)) {
				err = fmt.Errorf("%s has no ordinal %d", group, ordinal)
				return
			}
			if r.Counters[group] == nil {
				r.Counters[group] = map[string]int64{}
			}
			r.Counters[group][prefix+enum[ordinal]] = value
		}
	}
	name(ipo.TaskCounters, "", amwire.TaskCounters, status.Counters.Task)
	for scheme, values := range status.Counters.FileSystem {
		name(ipo.FileSystemCounters, scheme+"_", amwire.FileSystemCounters, values)
	}
	return err
}
