package mrio

import (
	"context"

	"github.com/tezling/tezling/internal/base/panics"
	"github.com/tezling/tezling/internal/fs/filesys"
	"github.com/tezling/tezling/internal/fs/vfs"
	"github.com/tezling/tezling/internal/mrio/formats"
)

// openAhead is how many files are opened before their turn. A small file takes
// less time to read than the NameNode takes to say where it is.
const openAhead = 4

// opener opens the files of a split in the background, and hands them out in order.
type opener struct {
	ctx     context.Context
	cancel  context.CancelFunc
	rest    []formats.Range
	pending []chan openFile
}

type openFile struct {
	formats.Range
	file vfs.Reader // placed at the range's start; nil if there is an error
	err  error
}

func newOpener(ctx context.Context, ranges []formats.Range) *opener {
	ctx, cancel := context.WithCancel(ctx)
	return &opener{ctx: ctx, cancel: cancel, rest: ranges}
}

// next returns the next file, which the caller must close, or false after the last.
func (o *opener) next() (openFile, bool) {
	for len(o.rest) > 0 && len(o.pending) <= openAhead {
		r, result := o.rest[0], make(chan openFile, 1)
		o.rest, o.pending = o.rest[1:], append(o.pending, result)
		go func() {
			f := openFile{Range: r}
			f.err = panics.Catch(func() (err error) {
				f.file, err = r.FS.Open(o.ctx, r.Path, r.Start, r.Length)
				return err
			})
			result <- f
		}()
	}
	if len(o.pending) == 0 {
		return openFile{}, false
	}
	first := o.pending[0]
	o.pending = o.pending[1:]
	return <-first, true
}

// close waits for the files that were not handed out, and closes them.
func (o *opener) close() {
	o.cancel()
	for _, result := range o.pending {
		f := <-result
		f.close()
	}
	o.rest, o.pending = nil, nil
}

func (f *openFile) close() {
	if f.file != nil && f.err == nil {
		_ = f.file.Close() // every byte that was read has been checked already
	}
	f.file = nil
}

// Files binds the twins to a container's file systems.
type Files struct{ *filesys.Set }
