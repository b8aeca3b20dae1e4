package twins

import (
	"context"

	"github.com/tezling/tezling/child/ipo"
)

// idle is the part of an input or output that needs no memory and no start.
type idle struct{}

func (idle) Init(context.Context) (ipo.MemoryRequest, error) { return ipo.MemoryRequest{}, nil }
func (idle) Start(context.Context, int64) error              { return nil }

// idleInput is ready from the outset, and ignores its events.
type idleInput struct{ idle }

func (idleInput) Handle(ipo.Event) error { return nil }
func (idleInput) Close() error           { return nil }

func (idleInput) Ready() <-chan struct{} {
	ready := make(chan struct{})
	close(ready)
	return ready
}

// idleOutput has nothing to finish or to undo.
type idleOutput struct{ idle }

func (idleOutput) Close(context.Context) ([]ipo.Event, error) { return nil, nil }
func (idleOutput) Abort()                                     {}
