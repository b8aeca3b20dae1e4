package child

import (
	"context"
	"fmt"

	"github.com/tezling/tezling/child/ipo"
	"github.com/tezling/tezling/umbilical"
)

// route delivers the AM's events until ctx is done. It has a goroutine of its
// own, so that a slow handler fills the backlog but never delays a heartbeat.
func (a *attempt) route(ctx context.Context) {
	type recipient struct {
		*part
		handle func(ipo.Event) error
	}
	recipients := make(map[umbilical.Part]recipient, len(a.parts))
	for _, p := range a.parts {
		handle := func(ipo.Event) error { return nil }
		if handler, ok := p.twin.(ipo.Handler); ok {
			handle = handler.Handle
		}
		recipients[p.id] = recipient{p, handle}
	}
	for _, in := range a.inputs {
		recipients[in.id] = recipient{in.part, in.deliver}
	}

	for ctx.Err() == nil {
		delivery, err := a.session.Receive(ctx)
		if err != nil {
			if ctx.Err() == nil && a.session.Err() == nil {
				a.end(system, err)
			}
			return
		}
		switch delivery.To.Role {
		case umbilical.System:
			continue
		case umbilical.Processor:
			delivery.To.Edge = ""
		}
		to, ok := recipients[delivery.To]
		if !ok {
			a.end(system, fmt.Errorf("the AM sent a %T to %q, which is no edge of this task", delivery.Event, delivery.To.Edge))
			return
		}
		_ = to.call(func() error { return to.handle(delivery.Event) })
	}
}
