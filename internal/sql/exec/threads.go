package exec

import (
	"errors"
	"sync"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	"github.com/tezling/tezling/internal/base/panics"
	"github.com/tezling/tezling/internal/columnar"
)

// Strand is one thread's part of a query: a source, and its own copy of the operators down to a [Funnel].
type Strand struct {
	Source Source
	Next   Operator
}

// DrainTogether is [Drain] for strands, which run side by side. The first is finished last, so the others
// may use what its operators own.
func DrainTogether(strands []Strand) error {
	var threads errgroup.Group
	var failed atomic.Bool
	run := func(i int) error {
		err := strands[i].pushAll(&failed)
		if err != nil && !errors.Is(err, ErrEnough) {
			return err
		}
		if i == 0 || failed.Load() {
			return nil
		}
		return strands[i].Next.Finish()
	}
	for i := range strands {
		threads.Go(func() error {
			err := panics.Catch(func() error { return run(i) })
			if err != nil {
				failed.Store(true)
			}
			return err
		})
	}
	err := threads.Wait()
	if err != nil {
		return err
	}
	return strands[0].Next.Finish()
}

func (s Strand) pushAll(stop *atomic.Bool) error {
	for !stop.Load() {
		batch, err := s.Source.Next()
		if batch == nil || err != nil {
			return err
		}
		err = s.Next.Push(batch)
		if err != nil {
			return err
		}
	}
	return nil
}

// Funnel lets the strands of a query take turns at one operator.
type Funnel struct {
	Operator
	mu  sync.Mutex
	err error // sticks, since an operator takes no rows after one
}

// Push implements [Operator].
func (f *Funnel) Push(batch *columnar.Batch) error {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.err == nil {
		f.err = f.Operator.Push(batch)
	}
	return f.err
}

// Inlet returns the funnel for a further strand, which does not finish it.
func (f *Funnel) Inlet() Operator { return inlet{f} }

type inlet struct{ *Funnel }

func (inlet) Finish() error { return nil }
