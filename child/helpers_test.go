package child

import (
	"context"
	"log/slog"
	"slices"
	"sync"
	"sync/atomic"
	"testing"

	"go.uber.org/goleak"

	"github.com/tezling/tezling/child/ipo"
	"github.com/tezling/tezling/internal/base/conf"
	"github.com/tezling/tezling/internal/testkit/fakeam"
	"github.com/tezling/tezling/umbilical"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

var (
	theInput  = umbilical.Part{Role: umbilical.Input, Edge: "in"}
	theOutput = umbilical.Part{Role: umbilical.Output, Edge: "out"}
)

// rig is a container with scripted parts, under a fake AM. Each call on a part
// is a step, such as "in.Init", which is recorded and may have a hook.
type rig struct {
	processor atomic.Pointer[ipo.Context] // the latest
	*fakeam.AM
	options Options
	run     ipo.ProcessorFunc
	hooks   map[string]func(*ipo.Context) error
	inspect func(name string, preview ipo.Preview) error // no step, since it has no side effect

	mu    sync.Mutex
	steps []string
}

func newRig(t *testing.T, settings map[string]string) *rig {
	r := &rig{AM: fakeam.Start(t, settings), hooks: make(map[string]func(*ipo.Context) error), run: useAll}
	catalog := new(ipo.Catalog)
	catalog.Add("Processor", ipo.NewProcessor(func(c *ipo.Context) (ipo.Processor, error) {
		r.processor.Store(c)
		return scriptedProcessor{&scripted{Context: c, rig: r, name: "processor"}}, nil
	}))
	catalog.Add("Input", ipo.NewInput(func(c *ipo.Context) (ipo.Input, error) {
		return scriptedInput{&scripted{Context: c, rig: r, name: c.Name}, make(chan struct{})}, nil
	}))
	catalog.Add("Output", ipo.NewOutput(func(c *ipo.Context) (ipo.Output, error) {
		return scriptedOutput{&scripted{Context: c, rig: r, name: c.Name}}, nil
	}))
	r.options = Options{AM: r.Dial(), Task: ipo.Task{
		Memory: 1000 << 20, Config: conf.New(settings), Catalog: catalog, Log: slog.New(slog.DiscardHandler),
	}}
	return r
}

// useAll reads every input, opens every output and commits.
func useAll(ctx context.Context, edges *ipo.Edges) error {
	for _, in := range edges.Inputs {
		if _, err := in.Pairs(); err != nil {
			return err
		}
	}
	for _, out := range edges.Outputs {
		if _, err := out.Open(ipo.Schema{}); err != nil {
			return err
		}
	}
	return edges.Commit(ctx)
}

func aTask() umbilical.Task {
	return umbilical.Task{
		VertexName: "a vertex",
		Processor:  umbilical.Descriptor{Class: "Processor"},
		Inputs:     []umbilical.Edge{{Name: "in", Physical: 1, Descriptor: umbilical.Descriptor{Class: "Input"}}},
		Outputs:    []umbilical.Edge{{Name: "out", Physical: 1, Descriptor: umbilical.Descriptor{Class: "Output"}}},
	}
}

// drain runs the container until the AM has no task left.
func (r *rig) drain(ctx context.Context) error {
	r.DismissWhenIdle()
	return Run(ctx, r.options)
}

func (r *rig) taken() []string {
	r.mu.Lock()
	defer r.mu.Unlock()
	return slices.Clone(r.steps)
}

type scripted struct {
	*ipo.Context
	rig  *rig
	name string
}

func (s *scripted) step(method string) error {
	step := s.name + "." + method
	s.rig.mu.Lock()
	s.rig.steps = append(s.rig.steps, step)
	s.rig.mu.Unlock()
	if hook := s.rig.hooks[step]; hook != nil {
		return hook(s.Context)
	}
	return nil
}

func (s *scripted) Inspect(_ context.Context, preview ipo.Preview) error {
	if s.rig.inspect == nil {
		return nil
	}
	return s.rig.inspect(s.name, preview)
}

func (s *scripted) Init(context.Context) (ipo.MemoryRequest, error) {
	return ipo.MemoryRequest{}, s.step("Init")
}
func (s *scripted) Start(context.Context, int64) error { return s.step("Start") }
func (s *scripted) Handle(ipo.Event) error             { return s.step("Handle") }
func (s *scripted) Close() error                       { return s.step("Close") }

type scriptedProcessor struct{ *scripted }

func (p scriptedProcessor) Run(ctx context.Context, edges *ipo.Edges) error {
	if err := p.step("Run"); err != nil {
		return err
	}
	return p.rig.run(ctx, edges)
}

type scriptedInput struct {
	*scripted
	ready chan struct{}
}

func (in scriptedInput) Ready() <-chan struct{}                    { return in.ready }
func (in scriptedInput) Open(context.Context) (ipo.Records, error) { return in, in.step("Open") }
func (scriptedInput) Schema() ipo.Schema                           { return ipo.Schema{} }
func (scriptedInput) Next() (key, value []byte, ok bool)           { return nil, nil, false }
func (in scriptedInput) Err() error {
	if hook := in.rig.hooks[in.name+".Err"]; hook != nil {
		return hook(in.Context)
	}
	return nil
}

type scriptedOutput struct{ *scripted }

func (out scriptedOutput) Open(context.Context, ipo.Schema) (ipo.Writer, error) {
	return nil, out.step("Open")
}
func (out scriptedOutput) Prepare(context.Context) (bool, error) { return true, out.step("Prepare") }
func (out scriptedOutput) Commit(context.Context) error          { return out.step("Commit") }
func (out scriptedOutput) Abort()                                { _ = out.step("Abort") }
func (out scriptedOutput) Close(context.Context) ([]ipo.Event, error) {
	return []ipo.Event{ipo.DataMovement{Payload: []byte("done")}}, out.step("Close")
}
