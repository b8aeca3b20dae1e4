package hdfsio

import (
	"context"

	"github.com/tezling/tezling/child/ipo"
	"github.com/tezling/tezling/hdfsio/internal/formats"
	"github.com/tezling/tezling/hdfsio/internal/vfs"
	"github.com/tezling/tezling/internal/conf"
)

// ReadSequenceFile calls visit with each record of the SequenceFile at a Hadoop
// path, serialized and borrowed for the call, and returns the records' classes.
// A class or a codec that is not in the catalog gives an *ipo.Unsupported.
func (f *FileSystems) ReadSequenceFile(ctx context.Context, config ipo.Config, catalog *ipo.Catalog, path string, visit func(key, value []byte) error) (ipo.Schema, error) {
	fsys, p, err := f.resolve(config, nil, path)
	if err != nil {
		return ipo.Schema{}, err
	}
	reader, err := formats.SequenceInput(formats.Job{Conf: conf.Over(config), Catalog: catalog})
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
