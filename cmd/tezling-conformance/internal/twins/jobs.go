package twins

import (
	"context"
	"errors"
	"fmt"

	"github.com/tezling/tezling/child/ipo"
	"github.com/tezling/tezling/internal/base/writable"
	"github.com/tezling/tezling/internal/twins/stock"
)

// newInitializerNotifier is InputInitializerEventGeneratingProcessor. One
// attempt fails, to show that an initializer hears from each task once.
func newInitializerNotifier(c *ipo.Context) (ipo.Processor, error) {
	return stock.Simple(func(context.Context, *ipo.Edges) error {
		if c.Attempt.Task == 1 && c.Attempt.Attempt == 0 {
			return errors.New("the second task fails once, by design")
		}
		task := writable.AppendInt32(nil, int32(c.Attempt.Task))
		c.Send(ipo.InputInitializer{Vertex: "VertexWithInitializer", Input: "Input1", Payload: task})
		return nil
	})(c)
}

// newFirstTaskFailer is FailingAttemptProcessor.
func newFirstTaskFailer(c *ipo.Context) (ipo.Processor, error) {
	return stock.Simple(func(context.Context, *ipo.Edges) error {
		if c.Attempt.Task == 0 {
			return errors.New("the first task always fails, by design")
		}
		return nil
	})(c)
}

// noInput is NoOpInput.
type noInput struct{ idleInput }

func newNoInput(*ipo.Context) (ipo.Input, error) { return noInput{}, nil }

func (noInput) Open(context.Context) (ipo.Records, error) {
	return nil, errors.New("a NoOpInput has no reader")
}

// newDummyWriter is MultipleOutputProcessor. Its payload names a series of
// outputs, and perhaps a second one that its vertex group shares.
func newDummyWriter(c *ipo.Context) (ipo.Processor, error) {
	payload := writable.NewDecoder(c.Payload)
	var outputs []string
	readSeries := func() {
		prefix := payload.Text()
		for i := range payload.Int32() {
			outputs = append(outputs, fmt.Sprintf("%s_%d", prefix, i))
		}
	}
	readSeries()
	if payload.Bool() {
		readSeries()
	}
	if err := payload.Err(); err != nil {
		return nil, err
	}
	return stock.Committing(func(_ context.Context, edges *ipo.Edges) error {
		for _, name := range outputs {
			out, err := openOutput(edges, name, writable.Null, writable.Text)
			if err != nil {
				return err
			}
			if err := out.Write(nil, writable.AppendText(nil, "dummy")); err != nil {
				return err
			}
		}
		return nil
	})(c)
}

func openOutput(edges *ipo.Edges, name string, key, value writable.Type) (ipo.Writer, error) {
	sink, err := edges.Output(name)
	if err != nil {
		return nil, err
	}
	return sink.Open(ipo.Schema{Key: key.Class, Value: value.Class})
}
