package formats

import (
	"context"
	"fmt"
	"io"

	"github.com/tezling/tezling/child/ipo"
	"github.com/tezling/tezling/internal/base/memory"
	"github.com/tezling/tezling/internal/base/writable"
	"github.com/tezling/tezling/internal/fs/vfs"
	"github.com/tezling/tezling/internal/mrio/buffers"
)

const teraKeySize, teraValueSize, teraRecordSize = 10, 90, 100

// TeraInput is the twin of TeraInputFormat. A split owns the records that start in it.
func TeraInput(job Job) (Reader, error) {
	return &teraReader{account: job.Account, key: [1 + teraKeySize]byte{teraKeySize}}, nil
}

type teraReader struct {
	account    *memory.Account
	window     buffers.Window
	start, end int64
	key        [1 + teraKeySize]byte
	err        error
}

func (*teraReader) Schema() ipo.Schema                   { return textPairs }
func (*teraReader) Inspect(context.Context, Range) error { return nil }
func (t *teraReader) Consumed() int64                    { return t.window.Offset() - t.start }
func (t *teraReader) Err() error                         { return t.err }
func (t *teraReader) Close()                             { t.window.Close() }

func (t *teraReader) Open(_ context.Context, r Range, file vfs.Reader) error {
	if err := r.checkSize(file); err != nil {
		return err
	}
	t.start, t.end = r.Start, r.Start+r.Length
	t.window.Reset(t.account, file, t.start, t.end)
	foreign := (teraRecordSize - r.Start%teraRecordSize) % teraRecordSize
	_, err := t.window.Take(int(min(foreign, r.Length)))
	return err
}

func (t *teraReader) Next() (key, value []byte, ok bool) {
	if t.window.Offset() >= t.end {
		return nil, nil, false
	}
	if err := t.window.Need(teraRecordSize); err != nil {
		t.err = fmt.Errorf("the record of %d bytes at offset %d: %w", teraRecordSize, t.window.Offset(), err)
		return nil, nil, false
	}
	record := (*[teraRecordSize]byte)(t.window.Unread())
	t.window.Skip(teraRecordSize)
	*(*[teraKeySize]byte)(t.key[1:]) = [teraKeySize]byte(record[:])
	record[teraKeySize-1] = teraValueSize // the value's length takes the place of the key's last byte
	return t.key[:], record[teraKeySize-1:], true
}

// TeraOutput is the twin of TeraOutputFormat.
func TeraOutput(job Job) (Layout, error) {
	return teraLayout{sync: job.Conf.Bool("mapreduce.terasort.final.sync", true)}, nil
}

type teraLayout struct{ sync bool }

func (teraLayout) Extension() string { return "" }

func (teraLayout) Check(schema ipo.Schema) error {
	return checkSchema("TeraOutputFormat", textPairs, schema)
}

func (l teraLayout) NewWriter(file io.Writer, schema ipo.Schema) (Writer, error) {
	if file, ok := file.(vfs.Syncer); ok && l.sync {
		file.SyncOnClose()
	}
	return &teraWriter{textWriter{out: file}}, l.Check(schema)
}

// teraWriter is a textWriter with neither separators nor line ends.
type teraWriter struct{ textWriter }

func (w *teraWriter) Write(key, value []byte) error {
	if len(key)+len(value) >= flushSize {
		w.flush()
		w.write(writable.TextContent(key))
		w.write(writable.TextContent(value))
		return w.err
	}
	w.pending = append(append(w.pending, writable.TextContent(key)...), writable.TextContent(value)...)
	if len(w.pending) >= flushSize {
		w.flush()
	}
	return w.err
}
