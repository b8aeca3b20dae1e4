package local

import (
	"context"
	"errors"
	"sync"
)

// pool lends a limited number of containers, and keeps them warm in between.
type pool struct {
	slots chan struct{}
	start func() (*container, error)

	mu   sync.Mutex
	idle []*container
}

func newPool(size int, start func() (*container, error)) *pool {
	return &pool{slots: make(chan struct{}, size), start: start}
}

// reserve waits for the right to run attempts, one at a time, until release.
func (p *pool) reserve(ctx context.Context) error {
	select {
	case p.slots <- struct{}{}:
		return nil
	case <-ctx.Done():
		return context.Cause(ctx)
	}
}

func (p *pool) release() { <-p.slots }

// run sees an attempt to its end. An error means that it never began, or that ctx
// is done.
func (p *pool) run(ctx context.Context, a *attempt) error {
	for ctx.Err() == nil {
		c, err := p.take()
		if err != nil {
			return err
		}
		err = c.run(ctx, a)
		p.put(c)
		if !errors.Is(err, errExited) {
			return err
		}
	}
	return context.Cause(ctx)
}

// take prefers the container that ran last, whose registry is the most useful.
func (p *pool) take() (*container, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if len(p.idle) == 0 {
		return p.start()
	}
	c := p.idle[len(p.idle)-1]
	p.idle = p.idle[:len(p.idle)-1]
	return c, nil
}

func (p *pool) put(c *container) {
	select {
	case <-c.exited:
	default:
		p.mu.Lock()
		defer p.mu.Unlock()
		p.idle = append(p.idle, c)
	}
}

func (p *pool) close() {
	p.mu.Lock()
	defer p.mu.Unlock()
	for _, c := range p.idle {
		c.stop()
	}
	p.idle = nil
}
