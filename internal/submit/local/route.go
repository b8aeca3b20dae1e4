package local

import (
	"github.com/tezling/tezling/child/ipo"
	"github.com/tezling/tezling/internal/shuffle"
	"github.com/tezling/tezling/internal/submit/plan"
	"github.com/tezling/tezling/internal/wire/amwire"
	"github.com/tezling/tezling/umbilical"
)

// newAttempt describes a task, with sources before edges and sinks before edges,
// as Tez does, and gathers its events.
func (v *vertex) newAttempt(task, number int) (*attempt, error) {
	id := v.job.id
	id.Vertex, id.Task, id.Attempt = v.index, task, number
	a := &attempt{files: v.job.files, ended: make(chan struct{}), outputs: outputs{}, written: map[string]volume{}, spec: umbilical.Task{
		Attempt: id, DAGName: v.job.dag.Name, VertexName: v.Name, Parallelism: v.tasks,
		Processor: umbilical.Descriptor(v.Processor), Config: v.overrides,
	}}
	part := func(name string, physical int, d plan.Descriptor) umbilical.Edge {
		return umbilical.Edge{Name: name, Physical: physical, Descriptor: umbilical.Descriptor(d)}
	}
	var err error
	for _, source := range v.Sources {
		a.spec.Inputs = append(a.spec.Inputs, part(source.Name, 1, source.Input))
	}
	if v.splitSource != "" {
		split := ipo.InputData{SourceIndex: task, TargetIndex: task, Payload: v.splits[task]}
		if a.splits, err = appendEvents(nil, v.splitSource, split); err != nil {
			return nil, err
		}
	}
	if c := v.controls; c != nil {
		question := plan.Question{ReplyTo: c.Branches[0][0], Statistics: c.statistics()}
		event, err := amwire.EncodeForTask(ipo.CustomProcessor{Payload: question.Encode()})
		if err != nil {
			return nil, err
		}
		event.To = &amwire.Endpoint{Role: int(umbilical.Processor)}
		a.routed = append(a.routed, event)
	}
	for _, e := range v.in {
		producers := v.job.byName[e.From].outputs
		if e.Movement == plan.OneToOne {
			producers = producers[task : task+1]
		}
		a.spec.Inputs = append(a.spec.Inputs, part(e.From, len(producers), e.Input))
		if a.routed, err = appendEvents(a.routed, e.From, route(e, producers, task)...); err != nil {
			return nil, err
		}
	}
	for _, g := range v.job.dag.Groups {
		if merged, ok := g.Merged[v.Name]; ok {
			a.spec.Groups = append(a.spec.Groups, umbilical.Group{Name: g.Name, Members: g.Members, Descriptor: umbilical.Descriptor(merged)})
		}
	}
	for _, sink := range v.Sinks {
		a.spec.Outputs = append(a.spec.Outputs, part(sink.Name, 0, sink.Output))
	}
	for _, e := range v.out {
		a.spec.Outputs = append(a.spec.Outputs, part(e.To, v.partitions(e), e.Output))
	}
	return a, nil
}

// partitions returns the number of physical outputs that each task has on an edge.
func (v *vertex) partitions(e plan.Edge) int {
	if e.Movement == plan.ScatterGather {
		return v.job.byName[e.To].tasks
	}
	return 1
}

// route picks a consumer's events from those of its producers.
func route(e plan.Edge, producers []outputs, consumer int) (events []ipo.Event) {
	partition := 0
	if e.Movement == plan.ScatterGather {
		partition = consumer
	}
	for input, produced := range producers {
		for _, m := range produced[e.To] {
			if m.SourceIndex <= partition && partition < m.SourceIndex+m.Count {
				events = append(events, ipo.DataMovement{SourceIndex: partition, TargetIndex: input, Version: m.Version, Payload: m.Payload})
			}
		}
	}
	return events
}

func appendEvents(encoded []amwire.Event, input string, events ...ipo.Event) ([]amwire.Event, error) {
	to := &amwire.Endpoint{Role: int(umbilical.Input), Edge: input}
	for _, event := range events {
		e, err := amwire.EncodeForTask(event)
		if err != nil {
			return nil, err
		}
		e.To = to
		encoded = append(encoded, e)
	}
	return encoded, nil
}

// noOutputs tells the consumers of a failed task not to wait for it.
func (v *vertex) noOutputs() outputs {
	none := outputs{}
	for _, e := range v.out {
		none[e.To] = []ipo.CompositeDataMovement{shuffle.NoOutput(v.partitions(e))}
	}
	return none
}
