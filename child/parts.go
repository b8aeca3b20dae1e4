package child

import (
	"context"
	"errors"
	"fmt"
	"sync"

	"github.com/tezling/tezling/child/ipo"
	"github.com/tezling/tezling/internal/base/memory"
	"github.com/tezling/tezling/internal/base/panics"
	"github.com/tezling/tezling/umbilical"
)

// part is the container's record of an input, a processor or an output.
type part struct {
	attempt *attempt
	id      umbilical.Part
	class   string
	context *ipo.Context
	twin    any

	live    bool // Init was called, so the part must be closed or aborted
	request ipo.MemoryRequest
	grant   int64
}

func (p *part) String() string {
	switch p.id.Role {
	case umbilical.Input:
		return "input " + p.id.Edge
	case umbilical.Output:
		return "output " + p.id.Edge
	default:
		return "processor " + p.class
	}
}

func (p *part) send(events ...ipo.Event) {
	if p.attempt.ctx.Err() == nil {
		p.attempt.session.Send(p.id, events...)
	}
}

func (p *part) fail(err error) {
	if err == nil {
		err = errors.New("failed without giving a cause")
	}
	p.attempt.end(p.id, fmt.Errorf("%s: %w", p, err))
}

// call runs some of the part's code, unless the attempt has ended. An error or
// a panic ends it. It returns the end reason once there is one.
func (p *part) call(f func() error) error {
	if p.attempt.ctx.Err() == nil {
		if err := panics.Catch(f); err != nil {
			p.fail(err)
		}
	}
	return context.Cause(p.attempt.ctx)
}

type processor struct {
	*part
	ipo.Processor
}

type input struct {
	*part
	ipo.Input

	mu        sync.Mutex
	started   bool
	early     []ipo.Event // those that came before the start
	earlySize int64
	records   ipo.Records
}

// source returns the user's half of the input.
func (in *input) source() *ipo.Source {
	ctx := in.attempt.ctx
	start := sync.OnceValue(func() error { return in.call(in.start) })
	open := sync.OnceValues(func() (records ipo.Records, err error) {
		if err := start(); err != nil {
			return nil, err
		}
		err = in.call(func() (err error) {
			records, err = in.Open(ctx)
			return err
		})
		if err != nil {
			return nil, err
		}
		in.mu.Lock()
		defer in.mu.Unlock()
		in.records = records
		return records, nil
	})
	return &ipo.Source{Name: in.id.Edge, Start: start, Ready: in.Ready(), Open: open, Physical: in.context.Physical}
}

func (in *input) start() error {
	in.mu.Lock()
	defer in.mu.Unlock()
	defer in.dropEarly()
	if err := in.Start(in.attempt.ctx, in.grant); err != nil {
		return err
	}
	for _, event := range in.early {
		if err := in.Handle(event); err != nil {
			return err
		}
	}
	in.started = true
	return nil
}

func (in *input) dropEarly() {
	in.attempt.account.Note(memory.Events, -in.earlySize)
	in.early, in.earlySize = nil, 0
}

// eventSize is about what an event holds of the heap.
func eventSize(event ipo.Event) int64 {
	const overhead = 96
	switch e := event.(type) {
	case ipo.DataMovement:
		return overhead + int64(len(e.Payload))
	case ipo.CompositeDataMovement:
		return overhead + int64(len(e.Payload))
	case ipo.InputData:
		return overhead + int64(len(e.Payload))
	}
	return overhead
}

// deliver passes an event on, or keeps it for the start.
func (in *input) deliver(event ipo.Event) error {
	in.mu.Lock()
	defer in.mu.Unlock()
	if !in.started {
		size := eventSize(event)
		in.attempt.account.Note(memory.Events, size)
		in.early, in.earlySize = append(in.early, event), in.earlySize+size
		return nil
	}
	return in.Handle(event)
}

// readError returns what cut the input's records short, which a processor may
// have taken for their end.
func (in *input) readError() error {
	in.mu.Lock()
	defer in.mu.Unlock()
	if in.records == nil {
		return nil
	}
	return in.records.Err()
}

type output struct {
	*part
	ipo.Output
}

// sink returns the user's half of the output.
func (out *output) sink() *ipo.Sink {
	ctx := out.attempt.ctx
	start := sync.OnceValue(func() error {
		return out.call(func() error { return out.Start(ctx, out.grant) })
	})
	var (
		once   sync.Once
		opened ipo.Schema
		writer ipo.Writer
		err    error
	)
	open := func(schema ipo.Schema) (ipo.Writer, error) {
		once.Do(func() {
			if opened, err = schema, start(); err == nil {
				err = out.call(func() (err error) {
					writer, err = out.Open(ctx, schema)
					return err
				})
			}
		})
		if schema != opened {
			return nil, fmt.Errorf("%s was opened for %v, and cannot take %v", out, opened, schema)
		}
		return writer, err
	}
	return &ipo.Sink{Name: out.id.Edge, Start: start, Open: open}
}
