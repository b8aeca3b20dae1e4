// Package amwire holds the bytes that both ends of the umbilical handle: calls,
// heartbeats, events and counters. Package umbilical is one end, and the fake
// AM is the other.
//
// Below, opt(X) is a bool and then X if it is true, and list(X) is an int32
// count and then that many X.
//
//	call     int64 2, UTF protocol, UTF method, int64 19, int32 hash, list(object)
//	reply    object
//	object   UTF declared class, UTF actual class, fields
//	event    opt(int32 type, int64 time, body), opt(source), opt(destination)
//
// Decoders leave their errors in the [writable.Decoder].
package amwire

import (
	"bytes"
	"errors"
	"fmt"

	"github.com/tezling/tezling/child/ipo"
	"github.com/tezling/tezling/internal/base/writable"
)

// Protocol is the Java interface that the AM serves.
const Protocol = "org.apache.tez.common.TezTaskUmbilicalProtocol"

const (
	engineVersion   = 2
	protocolVersion = 19
	methodsHash     = 557389974

	booleanClass  = "boolean"
	writableClass = "org.apache.hadoop.io.Writable"
	nullClass     = "org.apache.hadoop.io.ObjectWritable$NullInstance"
)

// Method is a call's name, with the classes of its one parameter and its result.
type Method struct{ Name, parameter, result string }

// The umbilical's methods.
var (
	GetTask   = Method{"getTask", "org.apache.tez.common.ContainerContext", "org.apache.tez.common.ContainerTask"}
	Heartbeat = Method{"heartbeat", "org.apache.tez.runtime.api.impl.TezHeartbeatRequest", "org.apache.tez.runtime.api.impl.TezHeartbeatResponse"}
	CanCommit = Method{"canCommit", "org.apache.tez.dag.records.TezTaskAttemptID", booleanClass}
)

// Call returns the start of a call, to which the parameter's fields are appended.
func (m Method) Call() []byte {
	b := writable.AppendInt64(nil, engineVersion)
	b = writable.AppendUTF(writable.AppendUTF(b, Protocol), m.Name)
	b = writable.AppendInt32(writable.AppendInt64(b, protocolVersion), methodsHash)
	return appendClass(writable.AppendInt32(b, 1), m.parameter)
}

// ReadCall reads the start of a call.
func ReadCall(d *writable.Decoder) Method {
	for _, m := range []Method{GetTask, Heartbeat, CanCommit} {
		if start := m.Call(); bytes.HasPrefix(d.Rest(), start) {
			d.Raw(len(start))
			return m
		}
	}
	d.Fail(errors.New("the call is not one of the umbilical's"))
	return Method{}
}

// Result returns the start of a reply, to which the result's fields are appended.
func (m Method) Result() []byte { return appendClass(nil, m.result) }

// Null returns a whole reply with no result.
func (m Method) Null() []byte {
	return writable.AppendUTF(writable.AppendUTF(writable.AppendUTF(nil, writableClass), nullClass), m.result)
}

// ReadResult reads the start of a reply and reports whether fields follow.
func (m Method) ReadResult(d *writable.Decoder) bool {
	declared := d.UTF()
	actual := declared
	if declared != booleanClass {
		actual = d.UTF()
	}
	if actual != m.result && actual != nullClass {
		d.Fail(fmt.Errorf("the result is a %.200q, not a %s", actual, m.result))
	}
	return actual == m.result
}

func appendClass(b []byte, class string) []byte {
	if class != booleanClass {
		b = writable.AppendUTF(b, class)
	}
	return writable.AppendUTF(b, class)
}

// AppendInts appends each value as an int32.
func AppendInts(b []byte, values ...int) []byte {
	for _, v := range values {
		b = writable.AppendInt32(b, int32(v))
	}
	return b
}

// AppendList appends a count and then each item.
func AppendList[T any](b []byte, items []T, appendItem func([]byte, T) []byte) []byte {
	b = AppendInts(b, len(items))
	for _, item := range items {
		b = appendItem(b, item)
	}
	return b
}

// ReadList reads a count and then each item.
func ReadList[T any](d *writable.Decoder, readItem func(*writable.Decoder) T) []T {
	var items []T
	for n := d.Count(int64(d.Int32())); n > 0 && d.Err() == nil; n-- {
		items = append(items, readItem(d))
	}
	return items
}

// ReadOptional reads a bool and, if it is true, a value.
func ReadOptional[T any](d *writable.Decoder, read func(*writable.Decoder) T) (value T) {
	if d.Bool() {
		value = read(d)
	}
	return value
}

// AppendAttempt appends a TezTaskAttemptID.
func AppendAttempt(b []byte, id ipo.AttemptID) []byte {
	return AppendInts(writable.AppendInt64(b, id.ClusterTime), id.App, id.DAG, id.Vertex, id.Task, id.Attempt)
}

// ReadAttempt reads a TezTaskAttemptID.
func ReadAttempt(d *writable.Decoder) ipo.AttemptID {
	return ipo.AttemptID{
		ClusterTime: d.Int64(), App: int(d.Int32()), DAG: int(d.Int32()),
		Vertex: int(d.Int32()), Task: int(d.Int32()), Attempt: int(d.Int32()),
	}
}

// appendOptionalAttempt writes the zero id as none.
func appendOptionalAttempt(b []byte, id ipo.AttemptID) []byte {
	if id == (ipo.AttemptID{}) {
		return writable.AppendBool(b, false)
	}
	return AppendAttempt(writable.AppendBool(b, true), id)
}
