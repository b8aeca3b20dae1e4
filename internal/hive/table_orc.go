package hive

import (
	"context"

	"github.com/tezling/tezling/internal/columnar"
	"github.com/tezling/tezling/internal/columnar/orc"
	"github.com/tezling/tezling/internal/fs/vfs"
	"github.com/tezling/tezling/internal/mrio/formats"
	"github.com/tezling/tezling/internal/wire/pb/hivepb"
)

type orcFormat struct {
	*tableReader
	options *hivepb.Orc
}

func (o orcFormat) footer(ctx context.Context, r formats.Range, file vfs.Reader) (*orc.File, error) {
	return footerOf(ctx, &o.footers, r, file, func(file vfs.Reader) (*orc.File, error) {
		length := file.Size()
		if detail, _ := r.Detail.(splitDetail); detail.fileLength > 0 {
			length = min(length, detail.fileLength)
		}
		return orc.Open(o.job.Account, file, length)
	})
}

func (o orcFormat) request(r formats.Range) orc.Request {
	return orc.Request{
		Start: r.Start, Length: r.Length, Fields: o.fields, Conditions: o.conditions,
		ByName: !o.options.GetByPosition(), IgnoreCase: !o.options.GetCaseSensitive(),
		ProlepticByDefault: o.options.GetProlepticByDefault(), Zone: o.zone,
	}
}

func (o orcFormat) inspect(ctx context.Context, r formats.Range) error {
	footer, err := o.footer(ctx, r, nil)
	if err != nil {
		return err
	}
	return footer.Check(o.request(r))
}

func (o orcFormat) scan(ctx context.Context, r formats.Range, file vfs.Reader) (columnar.Scanner, error) {
	footer, err := o.footer(ctx, r, file)
	if err != nil {
		return nil, err
	}
	return footer.Scan(o.job.Account, file, o.request(r))
}
