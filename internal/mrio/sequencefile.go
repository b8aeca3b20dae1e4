package mrio

import (
	"context"
	"log/slog"

	"github.com/tezling/tezling/child/ipo"
	"github.com/tezling/tezling/internal/base/conf"
	"github.com/tezling/tezling/internal/fs/vfs"
	"github.com/tezling/tezling/internal/mrio/formats"
)

// ReadSequenceFile calls visit with each record of a SequenceFile, serialized and
// borrowed for the call, and returns the records' classes. A class or a codec that
// is not in the catalog gives an *ipo.Unsupported.
func (f Files) ReadSequenceFile(ctx context.Context, caller vfs.Caller, catalog *ipo.Catalog, path string, visit func(key, value []byte) error) (ipo.Schema, error) {
	fsys, p, err := f.Resolve(caller, path)
	if err != nil {
		return ipo.Schema{}, err
	}
	skips := formats.Skips{Log: slog.Default(), Counters: new(ipo.Counters)}
	reader, err := formats.SequenceInput(formats.Job{Conf: conf.Over(caller.Config), Catalog: catalog, Account: caller.Account, Skips: skips})
	if err != nil {
		return ipo.Schema{}, err
	}
	defer reader.Close()
	if err := fsys.Inspect(ctx, p); err != nil {
		return ipo.Schema{}, err
	}
	file, err := fsys.Open(ctx, p, 0, vfs.ToEnd)
	if err != nil {
		return ipo.Schema{}, err
	}
	defer func() { _ = file.Close() }()
	err = reader.Open(ctx, formats.Range{FS: fsys, Path: p, Length: file.Size()}, file)
	for err == nil {
		key, value, ok := reader.Next()
		if !ok {
			err = reader.Err()
			break
		}
		err = visit(key, value)
	}
	if err != nil {
		return ipo.Schema{}, fileError("reading", p, err)
	}
	return reader.Schema(), nil
}
