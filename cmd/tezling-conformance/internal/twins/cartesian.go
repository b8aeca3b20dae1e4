package twins

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"

	"github.com/tezling/tezling/child/ipo"
	"github.com/tezling/tezling/internal/base/writable"
)

// digitInput is FakeInput: each digit as key and value. Java's are Strings.
type digitInput struct {
	idleInput
	next int
}

func newDigitInput(*ipo.Context) (ipo.Input, error) { return new(digitInput), nil }

func (in *digitInput) Open(context.Context) (ipo.Records, error) { return in, nil }
func (*digitInput) Err() error                                   { return nil }

func (*digitInput) Schema() ipo.Schema {
	return ipo.Schema{Key: writable.Text.Class, Value: writable.Text.Class}
}

func (in *digitInput) Next() (key, value []byte, ok bool) {
	digit := writable.AppendText(nil, strconv.Itoa(in.next))
	in.next++
	return digit, digit, in.next <= 10
}

// countKeys is TokenProcessor.
func countKeys(_ context.Context, edges *ipo.Edges) error {
	keys, errIn := readKeys(edges, "Input1")
	out, errOut := openOutput(edges, "Vertex3", writable.Text, writable.Int)
	if err := errors.Join(errIn, errOut); err != nil {
		return err
	}
	for _, key := range keys {
		if err := out.Write([]byte(key), writable.AppendInt32(nil, 1)); err != nil {
			return err
		}
	}
	return nil
}

// pairKeys is JoinProcessor. It pairs the distinct keys of its two inputs.
func pairKeys(_ context.Context, edges *ipo.Edges) error {
	out, errOut := openOutput(edges, "Output", writable.Text, writable.Text)
	lefts, errLeft := readKeys(edges, "Vertex1")
	rights, errRight := readKeys(edges, "Vertex2")
	if err := errors.Join(errOut, errLeft, errRight); err != nil {
		return err
	}
	slices.Sort(lefts)
	slices.Sort(rights)
	rights = slices.Compact(rights)
	for _, left := range slices.Compact(lefts) {
		for _, right := range rights {
			if err := out.Write([]byte(left), []byte(right)); err != nil {
				return err
			}
		}
	}
	return nil
}

func readKeys(edges *ipo.Edges, name string) (keys []string, err error) {
	source, err := edges.Input(name)
	if err != nil {
		return nil, err
	}
	in, err := source.Pairs()
	if err != nil {
		return nil, err
	}
	for key, _, ok := in.Next(); ok; key, _, ok = in.Next() {
		keys = append(keys, string(key))
	}
	return keys, in.Err()
}

// printingOutput is FakeOutput, which prints to the container's stdout.
type printingOutput struct{ idleOutput }

func newPrintingOutput(*ipo.Context) (ipo.Output, error) { return printingOutput{}, nil }

func (o printingOutput) Open(context.Context, ipo.Schema) (ipo.Writer, error) { return o, nil }

func (printingOutput) Write(key, value []byte) error {
	_, err := fmt.Printf("%s XXX %s\n", writable.TextContent(key), writable.TextContent(value))
	return err
}
