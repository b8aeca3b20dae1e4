package hive

import (
	"context"

	"github.com/tezling/tezling/child/ipo"
	"github.com/tezling/tezling/internal/base/writable"
	"github.com/tezling/tezling/internal/columnar"
	"github.com/tezling/tezling/internal/columnar/literal"
	"github.com/tezling/tezling/internal/columnar/text"
	"github.com/tezling/tezling/internal/fs/vfs"
	"github.com/tezling/tezling/internal/hive/plan"
	"github.com/tezling/tezling/internal/mrio/formats"
	"github.com/tezling/tezling/internal/wire/pb/hivepb"
)

type textFormat struct {
	*tableReader
	format text.Format
}

func newTextFormat(t *tableReader, exported *hivepb.Format) (fileFormat, error) {
	options := exported.GetText()
	if len(options.GetSeparator()) != 1 {
		return nil, plan.Invalidf("the exported plan has a malformed delimiter")
	}
	for _, field := range t.fields {
		if !literal.CanParse(field.Type.Kind) {
			return nil, ipo.Unsupportedf(ipo.ReasonHiveType, "the column %s has the type %v, which has no Go twin in text", field.Name, field.Type)
		}
	}
	format := text.Format{
		Delimiter: options.GetSeparator()[0], Null: string(options.GetNull()), ByRows: exported.GetByRows(),
		LastTakesRest: options.GetLastTakesRest(), Columns: int(options.GetColumns()),
	}
	if escape := options.GetEscape(); len(escape) > 0 {
		format.Escaped, format.Escape = true, escape[0]
	}
	return textFormat{t, format}, nil
}

func (t textFormat) inspect(ctx context.Context, r formats.Range) error {
	lines, err := t.lines()
	if err != nil {
		return err
	}
	return lines.Inspect(ctx, r)
}

func (t textFormat) scan(ctx context.Context, r formats.Range, file vfs.Reader) (columnar.Scanner, error) {
	lines, err := t.lines()
	if err != nil {
		return nil, err
	}
	err = lines.Open(ctx, r, file)
	if err != nil {
		return nil, err
	}
	t.openLines = lines
	return text.NewScanner(bareLines{lines}, t.format, t.fields, t.job.Account)
}

// bareLines leaves out the offsets that TextInputFormat gives with its lines.
type bareLines struct{ formats.Reader }

func (l bareLines) Next() (line []byte, ok bool) {
	_, line, ok = l.Reader.Next()
	if !ok {
		return nil, false
	}
	return writable.TextContent(line), true
}
