package amwire

import (
	"github.com/tezling/tezling/child/ipo"
	"github.com/tezling/tezling/internal/base/writable"
)

// Cursors are an attempt's places in the AM's two lists of events for it.
type Cursors struct{ Routed, PreRouted int }

// Request is a TezHeartbeatRequest.
type Request struct {
	Events     []Event
	Attempt    ipo.AttemptID // zero for none
	Cursors    Cursors
	MaxEvents  int
	ID         int64
	Container  string
	UsedMemory int64
}

// AppendRequest appends a heartbeat's fields.
func AppendRequest(b []byte, r Request) []byte {
	b = appendOptionalAttempt(appendEvents(b, r.Events), r.Attempt)
	b = writable.AppendInt64(AppendInts(b, r.Cursors.Routed, r.Cursors.PreRouted, r.MaxEvents), r.ID)
	return writable.AppendInt64(writable.AppendText(b, r.Container), r.UsedMemory)
}

// ReadRequest reads a heartbeat's fields.
func ReadRequest(d *writable.Decoder) Request {
	return Request{
		Events: readEvents(d), Attempt: ReadOptional(d, ReadAttempt), Cursors: readCursors(d),
		MaxEvents: int(d.Int32()), ID: d.Int64(), Container: d.Text(), UsedMemory: d.Int64(),
	}
}

// Response is a TezHeartbeatResponse.
type Response struct {
	ID        int64
	ShouldDie bool
	Cursors   Cursors
	Events    []Event
}

// AppendResponse appends the fields of a heartbeat's reply.
func AppendResponse(b []byte, r Response) []byte {
	b = writable.AppendBool(writable.AppendInt64(b, r.ID), r.ShouldDie)
	return appendEvents(AppendInts(b, r.Cursors.Routed, r.Cursors.PreRouted), r.Events)
}

// ReadResponse reads the fields of a heartbeat's reply.
func ReadResponse(d *writable.Decoder) Response {
	return Response{ID: d.Int64(), ShouldDie: d.Bool(), Cursors: readCursors(d), Events: readEvents(d)}
}

func readCursors(d *writable.Decoder) Cursors { return Cursors{int(d.Int32()), int(d.Int32())} }

func appendEvents(b []byte, events []Event) []byte {
	return AppendList(writable.AppendBool(b, true), events, appendEvent)
}

func readEvents(d *writable.Decoder) []Event {
	if !d.Bool() {
		return nil
	}
	return ReadList(d, readEvent)
}

// Event is a TezEvent whose body is still encoded.
type Event struct {
	Type     Type
	Time     int64  // in milliseconds since 1970
	Body     []byte // protobuf, except in a StatusUpdate
	From, To *Endpoint
}

// Endpoint is an EventMetaData: a part of a task.
type Endpoint struct {
	Role         int
	Vertex, Edge string
	Attempt      ipo.AttemptID // zero for none
}

func appendEvent(b []byte, e Event) []byte {
	b = writable.AppendInt64(AppendInts(writable.AppendBool(b, true), int(e.Type)), e.Time)
	if e.Type != StatusUpdate {
		b = AppendInts(b, len(e.Body))
	}
	return appendEndpoint(appendEndpoint(append(b, e.Body...), e.From), e.To)
}

func readEvent(d *writable.Decoder) Event {
	e := Event{Type: noEvent}
	if d.Bool() {
		e.Type, e.Time = Type(d.Int32()), d.Int64()
		if start := d.Rest(); e.Type == StatusUpdate {
			ReadStatus(d) // it has no length, so its end shows only by reading it
			e.Body = start[:len(start)-len(d.Rest())]
		} else {
			e.Body = d.Bytes()
		}
	}
	e.From, e.To = ReadOptional(d, readEndpoint), ReadOptional(d, readEndpoint)
	return e
}

func appendEndpoint(b []byte, p *Endpoint) []byte {
	b = writable.AppendBool(b, p != nil)
	if p == nil {
		return b
	}
	b = AppendInts(b, p.Role)
	b = writable.AppendUTF(writable.AppendBool(b, true), p.Vertex)
	b = writable.AppendUTF(writable.AppendBool(b, true), p.Edge)
	return appendOptionalAttempt(b, p.Attempt)
}

func readEndpoint(d *writable.Decoder) *Endpoint {
	utf := (*writable.Decoder).UTF
	return &Endpoint{int(d.Int32()), ReadOptional(d, utf), ReadOptional(d, utf), ReadOptional(d, ReadAttempt)}
}
