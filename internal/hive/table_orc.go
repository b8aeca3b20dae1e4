package hive

import (
	"context"
	"slices"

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

func (o orcFormat) request(r formats.Range, footer *orc.File, ofEvents bool) orc.Request {
	request := orc.Request{
		Start: r.Start, Length: r.Length, Fields: slices.Clone(o.fields), Events: ofEvents, Share: o.cut,
		ByName: !o.options.GetByPosition(), IgnoreCase: !o.options.GetCaseSensitive(),
		ProlepticByDefault: o.options.GetProlepticByDefault(), Zone: o.mode.JVMZone,
		IgnoreCalendar: o.options.GetIgnoresCalendars(), RefuseWiderFloats: o.options.GetWidensFloatsAsText(),
	}
	for i, field := range o.fields {
		if stored := footer.StoredType(field, request); convertsAsCast(stored.Kind, field.Type.Kind) {
			request.Fields[i].Type = stored
		}
	}
	request.Conditions = o.conditionsOnStored(request.Fields)
	return request
}

// convertsAsCast reports whether ORC's reader changes a family of types to another as a cast does.
func convertsAsCast(from, to columnar.Kind) bool {
	isText := to == columnar.String || to == columnar.Varchar || to == columnar.Char
	return from.IsInteger() && (isText || to == columnar.Decimal || to == columnar.Double) || from == columnar.Decimal && to == columnar.Double
}

func (o orcFormat) inspect(ctx context.Context, r formats.Range) error {
	footer, err := o.footer(ctx, r, nil)
	if err != nil {
		return err
	}
	return footer.Check(o.request(r, footer, false))
}

func (o orcFormat) scan(ctx context.Context, r formats.Range, file vfs.Reader) (columnar.Scanner, error) {
	footer, err := o.footer(ctx, r, file)
	if err != nil {
		return nil, err
	}
	request := o.request(r, footer, false)
	scanner, err := footer.Scan(o.job.Account, file, request)
	if err != nil {
		return nil, err
	}
	return o.inTableTypes(scanner, request.Fields), nil
}
