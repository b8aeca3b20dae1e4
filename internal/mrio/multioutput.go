package mrio

import (
	"context"
	"errors"
	"fmt"
	"path"

	"github.com/tezling/tezling/child/ipo"
	"github.com/tezling/tezling/internal/mrio/formats"
)

// MultiOutput constructs the twin of MultiMROutput, whose processor names a file
// for each record. It is an [ipo.NewOutput], and its writer an hdfsio.PathWriter.
func (f Files) MultiOutput(c *ipo.Context) (ipo.Output, error) {
	out, err := f.newOutput(c)
	if err != nil {
		return nil, err
	}
	if out.layout == formats.Discard {
		return nil, ipo.Unsupportedf(ipo.ReasonOutputFormat, "MultiMROutput has no Go twin for NullOutputFormat")
	}
	return &multiOutput{output: out, byBase: make(map[string]*partWriter)}, nil
}

type multiOutput struct {
	*output
	schema ipo.Schema
	count  *ipo.Counter
	byBase map[string]*partWriter
	closed bool
	err    error
}

func (o *multiOutput) Init(ctx context.Context) (ipo.MemoryRequest, error) {
	o.ctx, o.count = ctx, o.recordCount()
	return ipo.MemoryRequest{}, nil
}

func (o *multiOutput) Open(_ context.Context, schema ipo.Schema) (ipo.Writer, error) {
	o.schema = schema
	return o, o.layout.Check(schema)
}

func (o *multiOutput) Write(_, _ []byte) error {
	if o.err == nil {
		o.err = errors.New("MultiMROutput needs a base path with each record, and the processor gives none; use MROutput")
	}
	return o.err
}

func (o *multiOutput) WritePath(base string, key, value []byte) error {
	part := o.byBase[base]
	if part == nil && o.err == nil {
		part, o.err = o.newPart(base)
	}
	if o.err == nil {
		o.err = part.Write(key, value)
	}
	return o.err
}

func (o *multiOutput) newPart(base string) (*partWriter, error) {
	name := path.Clean(base + o.suffix)
	switch {
	case o.closed:
		return nil, errWriteAfterClose
	case o.ctx.Err() != nil:
		return nil, context.Cause(o.ctx)
	case !plainPath(name):
		return nil, fmt.Errorf("the base path %q must be relative, stay inside the output directory, be UTF-8 and have no colon", base)
	}
	part := o.addPart(name)
	part.schema, part.count = o.schema, o.count
	o.byBase[base] = part
	return part, nil
}

func (o *multiOutput) Prepare(ctx context.Context) (bool, error) {
	o.closed = true
	if o.err != nil {
		return false, o.err
	}
	return o.output.Prepare(ctx)
}

func (o *multiOutput) Commit(ctx context.Context) error {
	if _, err := o.Prepare(ctx); err != nil {
		return err
	}
	return o.output.Commit(ctx)
}

func (o *multiOutput) Close(ctx context.Context) ([]ipo.Event, error) {
	_, err := o.Prepare(ctx)
	return nil, err
}
