package ipo

import (
	"context"
	"fmt"
)

// Edges is a processor's view of its inputs and outputs.
type Edges struct {
	Inputs  []*Source
	Outputs []*Sink
	// Commit publishes the outputs that are [Committer]s, once the AM has chosen
	// this attempt. It refuses if reading any input ended in an error. As in
	// Tez, nothing is published unless the processor asks.
	Commit func(ctx context.Context) error
}

// Input returns the input with the given name.
func (e *Edges) Input(name string) (*Source, error) {
	for _, in := range e.Inputs {
		if in.Name == name {
			return in, nil
		}
	}
	return nil, fmt.Errorf("the vertex has no input named %q", name)
}

// Output returns the output with the given name.
func (e *Edges) Output(name string) (*Sink, error) {
	for _, out := range e.Outputs {
		if out.Name == name {
			return out, nil
		}
	}
	return nil, fmt.Errorf("the vertex has no output named %q", name)
}

// Source is the user's half of an [Input].
type Source struct {
	Name string
	// Start starts the input, unless it was started already. It does not block.
	Start func() error
	// Ready is closed once a started input can be opened without waiting.
	Ready <-chan struct{}
	// Open starts the input and waits for its records. Every call returns the same.
	Open func() (Records, error)
	// Physical counts physical inputs, such as the tasks that feed a shuffle. It is 0 for a group.
	Physical int
}

// Pairs opens an input that yields records one by one.
func (s *Source) Pairs() (Reader, error) { return open[Reader](s, "is grouped by key") }

// Groups opens an input that yields keys with their values.
func (s *Source) Groups() (GroupReader, error) { return open[GroupReader](s, "is not grouped by key") }

func open[R Records](s *Source, otherwise string) (reader R, err error) {
	records, err := s.Open()
	if err != nil {
		return reader, err
	}
	reader, ok := records.(R)
	if !ok {
		return reader, fmt.Errorf("the input %q %s", s.Name, otherwise)
	}
	return reader, nil
}

// Sink is the user's half of an [Output].
type Sink struct {
	Name string
	// Start starts the output, unless it was started already.
	Start func() error
	// Open starts the output and returns its writer. Every call returns the same.
	Open func(Schema) (Writer, error)
}
