package hive

import (
	"context"

	"github.com/tezling/tezling/internal/columnar"
	"github.com/tezling/tezling/internal/columnar/parquet"
	"github.com/tezling/tezling/internal/fs/vfs"
	"github.com/tezling/tezling/internal/mrio/formats"
	"github.com/tezling/tezling/internal/wire/pb/hivepb"
)

type parquetFormat struct {
	*tableReader
	options *hivepb.Parquet
	byRows  bool
}

func (p parquetFormat) footer(ctx context.Context, r formats.Range, file vfs.Reader) (*parquet.File, error) {
	return footerOf(ctx, &p.footers, r, file, func(file vfs.Reader) (*parquet.File, error) {
		return parquet.Open(p.job.Account, file)
	})
}

func (p parquetFormat) request(r formats.Range) parquet.Request {
	return parquet.Request{
		Start: r.Start, Length: r.Length, Fields: p.fields, Conditions: p.conditions, Share: p.cut,
		Vectorized: !p.byRows, ByPosition: p.options.GetByPosition(), Zone: p.mode.JVMZone,
		ProlepticByDefault:   p.options.GetProlepticDatesByDefault(),
		ShiftForeignZones:    !p.options.GetSkipForeignZones(),
		ModernZonesByDefault: !p.options.GetLegacyZonesByDefault(),
	}
}

func (p parquetFormat) inspect(ctx context.Context, r formats.Range) error {
	footer, err := p.footer(ctx, r, nil)
	if err != nil {
		return err
	}
	return footer.Check(p.request(r))
}

func (p parquetFormat) scan(ctx context.Context, r formats.Range, file vfs.Reader) (columnar.Scanner, error) {
	footer, err := p.footer(ctx, r, file)
	if err != nil {
		return nil, err
	}
	return footer.Scan(p.job.Account, file, p.request(r))
}
