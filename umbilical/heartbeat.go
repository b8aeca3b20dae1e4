package umbilical

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/tezling/tezling/internal/base/writable"
	"github.com/tezling/tezling/internal/wire/amwire"
)

// maxEventBytes keeps a heartbeat well under the AM's ipc.maximum.data.length.
const maxEventBytes = 16 << 20

// beat sends heartbeats, one at a time, up to the one with the final event.
func (s *Session) beat(ctx context.Context) error {
	settings := &s.client.settings
	pace := newPace(settings.interval)
	lastFull := time.Now()
	var cursors amwire.Cursors
	for ctx.Err() == nil {
		request, end := s.collect()
		full := end != nil || time.Since(lastFull) >= settings.counterInterval
		if full {
			lastFull = time.Now()
		}
		if err := s.report(&request, full, end); err != nil {
			return err
		}
		request.Cursors = cursors
		response, err := s.client.heartbeat(ctx, request)
		if err != nil || end != nil {
			return err
		}
		cursors = response.Cursors
		s.deliver(response.Events)
		if len(response.Events) >= min(settings.batch, settings.backlog) {
			continue
		}
		select {
		case <-time.After(pace.next(len(response.Events) > 0)):
		case <-s.wake:
		case <-ctx.Done():
		}
	}
	return context.Cause(ctx)
}

// collect starts a request with the events that wait. It returns the attempt's
// ending once no event is left to go before it.
func (s *Session) collect() (amwire.Request, *ending) {
	s.mu.Lock()
	defer s.mu.Unlock()
	select {
	case <-s.wake:
	default:
	}
	n := 0
	for size := 0; n < len(s.outbox); n++ {
		size += len(s.outbox[n].Body)
		if size > maxEventBytes && n > 0 {
			break
		}
	}
	request := amwire.Request{Attempt: s.task.Attempt, Events: s.outbox[:n:n]}
	s.count(-sizeOf(request.Events))
	if s.ending == nil {
		request.MaxEvents = max(min(s.client.settings.batch, s.client.settings.backlog-len(s.inbox)), 0)
	}
	// The AM acts on an ending before the events beside it, and a manager that
	// hears of a vertex's success must have its reports by then.
	overtaken := s.ending != nil && slices.ContainsFunc(request.Events, func(e amwire.Event) bool { return e.Type == amwire.VertexManager })
	s.outbox = s.outbox[n:]
	if len(s.outbox) > 0 || overtaken {
		signal(s.wake)
		return request, nil
	}
	s.outbox = nil
	return request, s.ending
}

// report adds the status to a request, and the final event if there is an ending.
func (s *Session) report(request *amwire.Request, full bool, end *ending) error {
	status, usedMemory := s.sample(full)
	s.sampling.Lock()
	status.Alive, s.alive = s.alive, false
	s.sampling.Unlock()
	update := amwire.Event{Type: amwire.StatusUpdate, Body: amwire.AppendStatus(nil, status)}
	request.Events = append(request.Events, s.stamp(Part{Role: System}, update))
	request.UsedMemory = usedMemory
	if end == nil {
		return nil
	}
	if fault := s.ownFault(); fault != nil && end.cause == nil {
		end = &ending{Part{Role: System}, fault}
	}
	final, err := end.event()
	request.Events = append(request.Events, s.stamp(end.from, final))
	return err
}

// sample asks the attempt how it is doing.
func (s *Session) sample(full bool) (wire amwire.Status, usedMemory int64) {
	s.sampling.Lock()
	defer s.sampling.Unlock()
	status := s.status(full)
	s.alive = s.alive || status.Alive
	if status.Progress > 0 { // not so for NaN
		wire.Progress = min(status.Progress, 1)
	}
	if !full {
		return wire, status.UsedMemory
	}
	wire.Statistics = make([]amwire.Statistic, len(status.Statistics))
	for i, statistic := range status.Statistics {
		wire.Statistics[i] = amwire.Statistic(statistic)
	}
	if status.Counters != nil {
		var err error
		if wire.Counters, err = s.client.settings.counters.apply(status.Counters); err != nil {
			s.setFault(err)
		}
	}
	return wire, status.UsedMemory
}

func (s *Session) deliver(events []amwire.Event) {
	for _, e := range events {
		event, err := e.Decode()
		if err == nil && e.To == nil {
			err = errors.New("it has no destination")
		}
		if err != nil {
			s.setFault(fmt.Errorf("the AM sent an unusable event: %w", err))
			return
		}
		to := Part{Role: Role(e.To.Role)}
		if to.Role == Input || to.Role == Output {
			to.Edge = e.To.Edge
		}
		s.mu.Lock()
		s.inbox = append(s.inbox, queued{Delivery{to, event}, int64(len(e.Body))})
		s.count(int64(len(e.Body)))
		s.mu.Unlock()
		signal(s.arrived)
	}
}

// heartbeat sends the next request of the container's sequence.
func (c *Client) heartbeat(ctx context.Context, request amwire.Request) (amwire.Response, error) {
	request.ID, request.Container = c.lastRequest+1, c.container
	reply, err := c.call(ctx, amwire.Heartbeat, amwire.AppendRequest(amwire.Heartbeat.Call(), request))
	if err != nil {
		return amwire.Response{}, err
	}
	c.lastRequest = request.ID
	var response amwire.Response
	d := writable.NewDecoder(reply)
	if amwire.Heartbeat.ReadResult(d) {
		response = amwire.ReadResponse(d)
	}
	switch {
	case d.Err() != nil:
		err = fmt.Errorf("decode the AM's reply to a heartbeat: %w", d.Err())
	case response.ShouldDie:
		err = ErrDismissed
	case response.ID != request.ID:
		err = fmt.Errorf("the AM answered heartbeat %d with its reply to %d", request.ID, response.ID)
	}
	return response, err
}
