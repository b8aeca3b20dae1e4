package amwire

import (
	"fmt"

	"google.golang.org/protobuf/proto"

	"github.com/tezling/tezling/child/ipo"
	"github.com/tezling/tezling/internal/wire/pb/tezpb"
)

// Type is an event's ordinal in Tez's EventType.
type Type int32

// The types of events.
const (
	noEvent Type = iota - 1
	AttemptCompleted
	AttemptFailed
	AttemptKilled
	DataMovement
	InputReadError
	InputFailed
	StatusUpdate
	VertexManager
	InputData
	CompositeDataMovement
	InputInitializer
	RoutedDataMovement
	CustomProcessor
)

// NewEvent returns an event whose body is m.
func NewEvent(t Type, m proto.Message) (Event, error) {
	body, err := proto.Marshal(m)
	return Event{Type: t, Body: body}, err
}

func i32(v int) *int32 { return new(int32(v)) }

// EncodeForAM encodes an event that a task may send.
func EncodeForAM(event ipo.Event) (Event, error) {
	switch e := event.(type) {
	case ipo.DataMovement:
		return encodeDataMovement(e)
	case ipo.CompositeDataMovement:
		return NewEvent(CompositeDataMovement, &tezpb.CompositeDataMovementEvent{
			StartIndex: i32(e.SourceIndex), Count: i32(e.Count), UserPayload: e.Payload, Version: i32(e.Version),
		})
	case ipo.InputReadError:
		return NewEvent(InputReadError, &tezpb.InputReadErrorEvent{
			Index: i32(e.TargetIndex), Diagnostics: &e.Diagnostics, Version: i32(e.Version),
			IsLocalFetch: &e.LocalFetch, IsDiskErrorAtSource: &e.SourceDisk, DestinationLocalhostName: &e.Host,
		})
	case ipo.VertexManager:
		return NewEvent(VertexManager, &tezpb.VertexManagerEvent{TargetVertexName: &e.Vertex, UserPayload: e.Payload})
	case ipo.InputInitializer:
		return NewEvent(InputInitializer, &tezpb.RootInputInitializerEvent{
			TargetVertexName: &e.Vertex, TargetInputName: &e.Input, UserPayload: e.Payload,
		})
	}
	return Event{}, fmt.Errorf("a task cannot send an event of type %T", event)
}

// EncodeForTask encodes an event that an AM may send.
func EncodeForTask(event ipo.Event) (Event, error) {
	switch e := event.(type) {
	case ipo.DataMovement:
		return encodeDataMovement(e)
	case ipo.CompositeDataMovement:
		return NewEvent(RoutedDataMovement, &tezpb.CompositeRoutedDataMovementEvent{
			SourceIndex: i32(e.SourceIndex), TargetIndex: i32(e.TargetIndex), Count: i32(e.Count), UserPayload: e.Payload, Version: i32(e.Version),
		})
	case ipo.InputFailed:
		return NewEvent(InputFailed, &tezpb.InputFailedEvent{TargetIndex: i32(e.TargetIndex), Version: i32(e.Version)})
	case ipo.InputData:
		m := &tezpb.RootInputDataInformationEvent{SourceIndex: i32(e.SourceIndex), TargetIndex: i32(e.TargetIndex), UserPayload: e.Payload}
		if e.Path != "" {
			m.SerializedPath = &e.Path
		}
		return NewEvent(InputData, m)
	case ipo.CustomProcessor:
		return NewEvent(CustomProcessor, &tezpb.CustomProcessorEvent{UserPayload: e.Payload, Version: i32(e.Version)})
	}
	return Event{}, fmt.Errorf("an AM cannot send an event of type %T", event)
}

func encodeDataMovement(e ipo.DataMovement) (Event, error) {
	return NewEvent(DataMovement, &tezpb.DataMovementEvent{
		SourceIndex: i32(e.SourceIndex), TargetIndex: i32(e.TargetIndex), UserPayload: e.Payload, Version: i32(e.Version),
	})
}

// Decode returns the event of an input, processor or output. It shares no
// memory with e.
func (e Event) Decode() (event ipo.Event, err error) {
	switch e.Type {
	case DataMovement:
		m := unmarshal(e, &tezpb.DataMovementEvent{}, &err)
		event = ipo.DataMovement{SourceIndex: int(m.GetSourceIndex()), TargetIndex: int(m.GetTargetIndex()), Version: int(m.GetVersion()), Payload: m.UserPayload}
	case CompositeDataMovement:
		m := unmarshal(e, &tezpb.CompositeDataMovementEvent{}, &err)
		event = ipo.CompositeDataMovement{SourceIndex: int(m.GetStartIndex()), Count: int(m.GetCount()), Version: int(m.GetVersion()), Payload: m.UserPayload}
	case RoutedDataMovement:
		m := unmarshal(e, &tezpb.CompositeRoutedDataMovementEvent{}, &err)
		event = ipo.CompositeDataMovement{
			SourceIndex: int(m.GetSourceIndex()), TargetIndex: int(m.GetTargetIndex()),
			Count: int(m.GetCount()), Version: int(m.GetVersion()), Payload: m.UserPayload,
		}
	case InputReadError:
		m := unmarshal(e, &tezpb.InputReadErrorEvent{}, &err)
		event = ipo.InputReadError{
			TargetIndex: int(m.GetIndex()), Version: int(m.GetVersion()), Diagnostics: m.GetDiagnostics(),
			LocalFetch: m.GetIsLocalFetch(), SourceDisk: m.GetIsDiskErrorAtSource(), Host: m.GetDestinationLocalhostName(),
		}
	case InputFailed:
		m := unmarshal(e, &tezpb.InputFailedEvent{}, &err)
		event = ipo.InputFailed{TargetIndex: int(m.GetTargetIndex()), Version: int(m.GetVersion())}
	case InputData:
		m := unmarshal(e, &tezpb.RootInputDataInformationEvent{}, &err)
		event = ipo.InputData{SourceIndex: int(m.GetSourceIndex()), TargetIndex: int(m.GetTargetIndex()), Payload: m.UserPayload, Path: m.GetSerializedPath()}
	case VertexManager:
		m := unmarshal(e, &tezpb.VertexManagerEvent{}, &err)
		event = ipo.VertexManager{Vertex: m.GetTargetVertexName(), Payload: m.UserPayload}
	case InputInitializer:
		m := unmarshal(e, &tezpb.RootInputInitializerEvent{}, &err)
		event = ipo.InputInitializer{Vertex: m.GetTargetVertexName(), Input: m.GetTargetInputName(), Payload: m.UserPayload}
	case CustomProcessor:
		m := unmarshal(e, &tezpb.CustomProcessorEvent{}, &err)
		event = ipo.CustomProcessor{Version: int(m.GetVersion()), Payload: m.UserPayload}
	default:
		return nil, fmt.Errorf("an event of type %d is not one for an input, processor or output", e.Type)
	}
	if err != nil {
		return nil, fmt.Errorf("decode an event of type %d: %w", e.Type, err)
	}
	return event, nil
}

func unmarshal[M proto.Message](e Event, m M, err *error) M {
	*err = proto.Unmarshal(e.Body, m)
	return m
}
