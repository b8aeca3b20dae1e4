package hdfsio

import (
	"context"
	"log/slog"

	"github.com/tezling/tezling/child/ipo"
	"github.com/tezling/tezling/internal/base/conf"
	"github.com/tezling/tezling/internal/filebridge"
	"github.com/tezling/tezling/internal/fs/vfs"
	"github.com/tezling/tezling/internal/mrio/formats"
	"github.com/tezling/tezling/internal/wire/ipc"
	"github.com/tezling/tezling/security"
)

func init() {
	filebridge.Of = func(systems any) filebridge.Files { return bridged{systems.(*FileSystems)} }
}

// bridged adds the methods of [filebridge.Files].
type bridged struct{ *FileSystems }

func (f bridged) SetLogin(login func(context.Context, ipc.Server) (ipc.Authenticator, error)) {
	f.hdfs.SetLogin(login)
}

func (f bridged) SetRealUser(name string) { f.hdfs.SetRealUser(name) }

func (f bridged) Inspect(ctx context.Context, config ipo.Config, path string) error {
	fsys, p, err := f.resolve(config, nil, path)
	if err != nil {
		return err
	}
	return fsys.Inspect(ctx, p)
}

func (f bridged) DelegationToken(ctx context.Context, config ipo.Config, path, renewer string) (security.Token, bool, error) {
	fsys, p, err := f.resolve(config, nil, path)
	issuer, ok := fsys.(vfs.TokenIssuer)
	if err != nil || !ok {
		return security.Token{}, false, err
	}
	token, ok, err := issuer.DelegationToken(ctx, renewer)
	if err != nil {
		err = p.Error("get a delegation token for", err)
	}
	return token, ok, err
}

func (f bridged) ReadSequenceFile(ctx context.Context, config ipo.Config, catalog *ipo.Catalog, path string, visit func(key, value []byte) error) (ipo.Schema, error) {
	fsys, p, err := f.resolve(config, nil, path)
	if err != nil {
		return ipo.Schema{}, err
	}
	skips := formats.Skips{Log: slog.Default(), Counters: new(ipo.Counters)}
	reader, err := formats.SequenceInput(formats.Job{Conf: conf.Over(config), Catalog: catalog, Skips: skips})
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
