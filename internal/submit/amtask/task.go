// Package amtask encodes the replies to getTask, for whatever stands in for an AM.
package amtask

import (
	"github.com/tezling/tezling/internal/base/writable"
	"github.com/tezling/tezling/internal/wire/amwire"
	"github.com/tezling/tezling/umbilical"
)

const absent, present, noLength = 0, 1, -1

// Dismissal returns the reply that tells a container to exit.
func Dismissal() []byte {
	b := append(writable.AppendBool(amwire.GetTask.Result(), true), absent)
	return append(amwire.AppendInts(b, noLength), absent)
}

// Assignment returns the reply that hands out a task.
func Assignment(t umbilical.Task) []byte {
	b := append(writable.AppendBool(amwire.GetTask.Result(), false), present)
	b = writable.AppendUTF(writable.AppendUTF(amwire.AppendAttempt(b, t.Attempt), t.DAGName), t.VertexName)
	b = appendDescriptor(amwire.AppendInts(b, t.Parallelism), t.Processor)
	b = amwire.AppendList(amwire.AppendList(b, t.Inputs, appendEdge), t.Outputs, appendEdge)
	b = amwire.AppendList(append(b, present), t.Groups, func(b []byte, g umbilical.Group) []byte {
		return appendDescriptor(amwire.AppendList(writable.AppendText(b, g.Name), g.Members, writable.AppendText), g.Descriptor)
	})
	b = writable.AppendVInt(append(b, present), int64(len(t.Config)))
	for key, value := range t.Config {
		b = amwire.AppendInts(writable.AppendText(writable.AppendText(b, key), value), noLength)
	}
	return amwire.AppendTaskExtras(b, t.Resources, t.Credentials)
}

func appendEdge(b []byte, e umbilical.Edge) []byte {
	return appendDescriptor(amwire.AppendInts(writable.AppendUTF(b, e.Name), e.Physical), e.Descriptor)
}

func appendDescriptor(b []byte, d umbilical.Descriptor) []byte {
	b = writable.AppendText(b, d.Class)
	if len(d.Payload) == 0 {
		return amwire.AppendInts(b, noLength)
	}
	const payloadVersion = 0
	return amwire.AppendInts(writable.AppendBytes(b, d.Payload), payloadVersion)
}
