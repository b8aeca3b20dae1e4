package mrio

import (
	"context"
	"errors"

	"github.com/tezling/tezling/child/ipo"
	"github.com/tezling/tezling/internal/mrio/splits"
)

// MultiInput constructs the twin of MultiMRInput, which has any number of splits
// and is ready when all have come. It is an [ipo.NewInput], and its records are
// hdfsio.SplitReaders.
func (f Files) MultiInput(c *ipo.Context) (ipo.Input, error) {
	in, err := f.newInput(c)
	if err != nil {
		return nil, err
	}
	in.byEvent = true
	if in.Physical == 0 {
		close(in.ready)
	}
	return multiInput{in}, nil
}

type multiInput struct{ *input }

func (in multiInput) Inspect(ctx context.Context, preview ipo.Preview) error {
	if in.Physical == 0 {
		return nil
	}
	events, err := preview.Splits()
	if err != nil {
		return err
	}
	all := make([]splits.Split, len(events))
	for i, event := range events {
		if all[i], err = in.splitOf(ctx, event, false); err != nil {
			return err
		}
	}
	return in.inspect(ctx, preview, all...)
}

func (multiInput) Start(context.Context, int64) error { return nil }

func (in multiInput) Handle(event ipo.Event) error {
	err := in.input.Handle(event)
	if err == nil && in.events == in.Physical {
		close(in.ready)
	}
	return err
}

func (in multiInput) Open(ctx context.Context) (ipo.Records, error) {
	if in.Physical == 0 {
		return &splitReaders{schema: in.noRecords().Schema()}, nil
	}
	all := new(splitReaders)
	for range in.Physical {
		reader, err := in.openSplit(ctx)
		if err != nil {
			return nil, err
		}
		all.readers = append(all.readers, reader)
	}
	all.schema = all.readers[0].Schema()
	return all, nil
}

type splitReaders struct {
	schema  ipo.Schema
	readers []ipo.Reader
	misuse  error
}

func (s *splitReaders) Schema() ipo.Schema { return s.schema }

func (s *splitReaders) Readers() []ipo.Reader { return s.readers }

// Next fails, as MultiMRInput's getReader does.
func (s *splitReaders) Next() (key, value []byte, ok bool) {
	s.misuse = errors.New("MultiMRInput has a reader for each split, and the processor expects only one; use MRInput")
	return nil, nil, false
}

func (s *splitReaders) Err() error {
	for _, reader := range s.readers {
		if err := reader.Err(); err != nil {
			return err
		}
	}
	return s.misuse
}
