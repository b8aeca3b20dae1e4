package stock

import (
	"context"

	"github.com/tezling/tezling/child/ipo"
)

// inspecting adds a step to a twin's [ipo.Inspector].
func inspecting(twin ipo.NewProcessor, step func(ipo.Preview) error) ipo.NewProcessor {
	return func(c *ipo.Context) (ipo.Processor, error) {
		processor, err := twin(c)
		if err != nil {
			return nil, err
		}
		return previewer{processor, step}, nil
	}
}

type previewer struct {
	ipo.Processor
	step func(ipo.Preview) error
}

func (p previewer) Inspect(ctx context.Context, preview ipo.Preview) error {
	if inner, ok := p.Processor.(ipo.Inspector); ok {
		if err := inner.Inspect(ctx, preview); err != nil {
			return err
		}
	}
	return p.step(preview)
}

// writing marks a twin that writes one schema to some outputs, which may refuse it.
func writing(schema ipo.Schema, twin ipo.NewProcessor, outputs ...string) ipo.NewProcessor {
	return inspecting(twin, func(p ipo.Preview) error {
		for _, name := range outputs {
			p.Outputs[name] = schema
		}
		return nil
	})
}

// passing marks a twin that writes the records of an input to an output, in
// the schema that change makes of theirs.
func passing(change func(ipo.Schema) ipo.Schema, input, output string, twin ipo.NewProcessor) ipo.NewProcessor {
	return inspecting(twin, func(p ipo.Preview) error {
		p.Outputs[output] = change(p.Inputs[input])
		return nil
	})
}

// reading marks a twin that leaves inputs of any other schema to Java.
func reading(want ipo.Schema, twin ipo.NewProcessor) ipo.NewProcessor {
	return inspecting(twin, func(p ipo.Preview) error {
		for name, got := range p.Inputs {
			if !fits(got, want) {
				return ipo.Unsupportedf(ipo.ReasonProcessor, "the input %q has records of %v, and the processor's Go twin takes only %v", name, got, want)
			}
		}
		return nil
	})
}

// fits compares the classes that both schemas name. An input without a split may
// name none.
func fits(got, want ipo.Schema) bool {
	same := func(a, b string) bool { return a == b || a == "" || b == "" }
	return same(got.Key, want.Key) && same(got.Value, want.Value)
}
