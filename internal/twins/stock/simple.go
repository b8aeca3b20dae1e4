package stock

import (
	"context"
	"fmt"

	"github.com/tezling/tezling/child/ipo"
	"github.com/tezling/tezling/internal/base/memory"
)

// Simple makes run the twin of a SimpleProcessor, which starts every input and
// output first.
func Simple(run ipo.ProcessorFunc) ipo.NewProcessor {
	return func(*ipo.Context) (ipo.Processor, error) {
		return ipo.ProcessorFunc(func(ctx context.Context, edges *ipo.Edges) error {
			if err := startAll(edges); err != nil {
				return err
			}
			return run(ctx, edges)
		}), nil
	}
}

// Committing makes run the twin of a SimpleMRProcessor, which also commits.
func Committing(run ipo.ProcessorFunc) ipo.NewProcessor {
	return Simple(func(ctx context.Context, edges *ipo.Edges) error {
		if err := run(ctx, edges); err != nil {
			return err
		}
		return edges.Commit(ctx)
	})
}

// withTables is [Committing] for a processor that builds tables in the attempt's memory.
func withTables(run func(context.Context, *memory.Account, *ipo.Edges) error) ipo.NewProcessor {
	return func(c *ipo.Context) (ipo.Processor, error) {
		return Committing(func(ctx context.Context, edges *ipo.Edges) error {
			return run(ctx, memory.Of(c.Account), edges)
		})(c)
	}
}

func startAll(edges *ipo.Edges) error {
	for _, in := range edges.Inputs {
		if err := in.Start(); err != nil {
			return err
		}
	}
	for _, out := range edges.Outputs {
		if err := out.Start(); err != nil {
			return err
		}
	}
	return nil
}

// wiring opens a processor's edges by name. Its first error sticks.
type wiring struct {
	edges *ipo.Edges
	err   error
}

// wire checks the number of edges, as the Java classes do before all else.
func wire(edges *ipo.Edges, inputs, outputs int) *wiring {
	w := &wiring{edges: edges}
	if len(edges.Inputs) != inputs || len(edges.Outputs) != outputs {
		w.err = fmt.Errorf("it needs %d inputs and %d outputs, but has %d and %d", inputs, outputs, len(edges.Inputs), len(edges.Outputs))
	}
	return w
}

// pairs opens an ungrouped input. A class that want leaves empty may be any.
func (w *wiring) pairs(name string, want ipo.Schema) ipo.Reader {
	return read(w, name, want, (*ipo.Source).Pairs)
}

// groups is like pairs, for a grouped input.
func (w *wiring) groups(name string, want ipo.Schema) ipo.GroupReader {
	return read(w, name, want, (*ipo.Source).Groups)
}

func read[R ipo.Records](w *wiring, name string, want ipo.Schema, open func(*ipo.Source) (R, error)) (reader R) {
	var source *ipo.Source
	if w.err == nil {
		source, w.err = w.edges.Input(name)
	}
	if w.err == nil {
		reader, w.err = open(source)
	}
	if w.err == nil {
		if got := reader.Schema(); !fits(got, want) {
			w.err = fmt.Errorf("the input %q has records of %v, not of %v", name, got, want)
		}
	}
	return reader
}

func (w *wiring) writer(name string, schema ipo.Schema) (writer ipo.Writer) {
	var sink *ipo.Sink
	if w.err == nil {
		sink, w.err = w.edges.Output(name)
	}
	if w.err == nil {
		writer, w.err = sink.Open(schema)
	}
	return writer
}
