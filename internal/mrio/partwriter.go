package mrio

import (
	"context"
	"errors"

	"github.com/tezling/tezling/child/ipo"
	"github.com/tezling/tezling/internal/fs/vfs"
	"github.com/tezling/tezling/internal/mrio/formats"
)

var errWriteAfterClose = errors.New("the output was written to after it was committed or closed")

// partWriter writes one file of an output, and counts its records.
type partWriter struct {
	ctx    context.Context
	fs     vfs.FS
	path   vfs.Path
	layout formats.Layout
	schema ipo.Schema

	file    vfs.Writer     // nil until created
	records formats.Writer // nil before start and after the end
	closed  bool
	err     error

	unreported int64
	count      *ipo.Counter
	progress   *ipo.Progress
}

func (p *partWriter) create() error {
	file, err := p.fs.Create(p.ctx, p.path, false)
	if err != nil {
		return p.fail(err)
	}
	p.file = file
	return nil
}

// start makes the file ready for records.
func (p *partWriter) start() error {
	switch {
	case p.err != nil:
		return p.err
	case p.closed:
		return p.fail(errWriteAfterClose)
	case p.file == nil && p.layout != formats.Discard && p.create() != nil:
		return p.err
	}
	records, err := p.layout.NewWriter(p.file, p.schema)
	if err != nil {
		return p.fail(err)
	}
	p.records = records
	return nil
}

func (p *partWriter) Write(key, value []byte) error {
	if p.records == nil && p.start() != nil {
		return p.err
	}
	if err := p.records.Write(key, value); err != nil {
		return p.fail(err)
	}
	p.unreported++
	if p.unreported == reportEvery {
		p.report()
		if p.ctx.Err() != nil {
			return p.fail(context.Cause(p.ctx))
		}
	}
	return nil
}

func (p *partWriter) report() {
	p.count.Add(p.unreported)
	p.unreported = 0
	p.progress.Tick()
}

// close completes the file, if there is one, and returns the writer's first error.
func (p *partWriter) close() error {
	if p.closed {
		return p.err
	}
	if p.file != nil {
		// A file with no records may still need a header, or a codec's empty stream.
		if p.records == nil && p.start() != nil {
			return p.err
		}
		records := p.records
		p.records = nil
		if err := records.Close(); err != nil {
			return p.fail(err)
		}
		if err := p.file.Close(); err != nil {
			return p.fail(err)
		}
	}
	p.closed = true
	p.report()
	p.progress.SetSize(0, p.count.Value()) // Tez reports no bytes for MROutput
	return nil
}

// fail gives the file up, and makes err stick.
func (p *partWriter) fail(err error) error {
	p.abort()
	p.err = fileError("writing", p.path, err)
	return p.err
}

func (p *partWriter) abort() {
	if p.file != nil {
		p.file.Abort()
	}
	if p.records != nil {
		_ = p.records.Close() // frees the codec; the aborted file takes no more bytes
	}
	p.records, p.closed = nil, true
	p.report()
}
