package child

import (
	"context"
	"io"
	"sync"

	"github.com/tezling/tezling/child/ipo"
	"github.com/tezling/tezling/internal/base/panics"
)

// execute takes the attempt through its steps. A step that fails ends the
// attempt, and part.call then skips the rest of the parts' code.
func (a *attempt) execute() {
	if a.ctx.Err() != nil {
		return
	}
	a.initialize()
	if err := a.grantMemory(); err != nil {
		a.end(system, err)
	}
	if a.ctx.Err() != nil {
		return
	}
	a.run()
	events := a.close()
	a.checkWriteLimit()
	for i, out := range a.outputs {
		out.send(events[i]...)
	}
	a.end(system, nil)
}

func (a *attempt) initialize() {
	serially := a.settings.Bool("tez.task.initialize-processor-io-serially", false)
	processorFirst := a.settings.Bool("tez.task.initialize-processor-first", false)
	var running sync.WaitGroup
	for _, p := range a.parts {
		running.Go(func() { _ = p.call(p.initialize) })
		if serially || processorFirst && p == a.processor.part {
			running.Wait()
		}
	}
	running.Wait()
}

func (p *part) initialize() (err error) {
	p.live = true
	if twin, ok := p.twin.(ipo.Initializer); ok {
		p.request, err = twin.Init(p.attempt.ctx)
	}
	return err
}

// run runs the processor, with events flowing for exactly that long.
func (a *attempt) run() {
	running, stop := context.WithCancel(a.ctx)
	var helpers sync.WaitGroup
	defer helpers.Wait()
	defer stop()

	edges := &ipo.Edges{Inputs: a.sources(running, &helpers), Commit: a.commit}
	for _, source := range edges.Inputs {
		// As in Tez, only the container's first task of a vertex has its inputs
		// started for it, since later ones may have cached what they hold.
		if key := [2]string{a.spec.VertexName, source.Name}; !a.container.started[key] {
			a.container.started[key] = true
			_ = source.Start()
		}
	}
	for _, out := range a.outputs {
		edges.Outputs = append(edges.Outputs, out.sink())
	}
	helpers.Go(func() { a.route(running) })
	helpers.Go(func() { a.abortAtEnd(running) })

	_ = a.processor.call(func() error {
		err := a.processor.Run(a.ctx, edges)
		// An input's own error is the root of whatever the processor made of it.
		_ = a.checkInputs()
		return err
	})
}

// abortAtEnd aborts the processor if the attempt ends before its run does.
func (a *attempt) abortAtEnd(running context.Context) {
	<-running.Done()
	if aborter, ok := a.processor.Processor.(ipo.Aborter); ok && a.ctx.Err() != nil {
		a.processor.cleanUp(func() error { aborter.Abort(); return nil })
	}
}

func (a *attempt) checkInputs() error {
	for _, in := range a.inputs {
		_ = in.call(in.readError)
	}
	a.checkGroups()
	return context.Cause(a.ctx)
}

func (a *attempt) commit(ctx context.Context) error {
	if err := a.checkInputs(); err != nil {
		return err
	}
	var pending []*output
	for _, out := range a.outputs {
		if committer, ok := out.Output.(ipo.Committer); ok {
			_ = out.call(func() error {
				needed, err := committer.Prepare(ctx)
				if needed {
					pending = append(pending, out)
				}
				return err
			})
		}
	}
	if len(pending) > 0 && a.ctx.Err() == nil {
		if err := a.session.CanCommit(ctx); err != nil {
			return err
		}
	}
	for _, out := range pending {
		_ = out.call(func() error { return out.Output.(ipo.Committer).Commit(ctx) })
	}
	return context.Cause(a.ctx)
}

// close closes the parts in Tez's order, and returns each output's events.
func (a *attempt) close() [][]ipo.Event {
	for _, in := range a.inputs {
		_ = in.call(in.close)
	}
	events := make([][]ipo.Event, len(a.outputs))
	for i, out := range a.outputs {
		_ = out.call(func() (err error) {
			events[i], err = out.Close(a.ctx)
			return err
		})
	}
	_ = a.processor.call(a.processor.close)
	return events
}

// close closes an input or a processor, once.
func (p *part) close() error {
	closer, ok := p.twin.(io.Closer)
	if !ok || !p.live {
		return nil
	}
	p.live = false
	return closer.Close()
}

// release frees what the attempt still holds, which after a success is little.
func (a *attempt) release() {
	for _, in := range a.inputs {
		in.mu.Lock()
		in.dropEarly()
		in.mu.Unlock()
	}
	if a.succeeded() {
		return
	}
	for _, in := range a.inputs {
		in.cleanUp(in.close)
	}
	for _, out := range a.outputs {
		if out.live {
			out.cleanUp(func() error { out.Abort(); return nil })
		}
	}
	if a.processor != nil {
		a.processor.cleanUp(a.processor.close)
	}
}

// cleanUp runs some of the part's code after the attempt has its end reason.
func (p *part) cleanUp(f func() error) {
	if err := panics.Catch(f); err != nil {
		p.attempt.task.Log.Warn("cleaning up", "part", p.String(), "error", err)
	}
}
