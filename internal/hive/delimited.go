package hive

import (
	"errors"
	"slices"

	"github.com/tezling/tezling/internal/columnar"
	"github.com/tezling/tezling/internal/columnar/text"
	"github.com/tezling/tezling/internal/hive/plan"
	"github.com/tezling/tezling/internal/wire/pb/hivepb"
)

func delimited(options *hivepb.Delimited) (text.Format, error) {
	if len(options.GetSeparator()) != 1 {
		return text.Format{}, plan.Invalidf("the exported plan has a malformed delimiter")
	}
	format := text.Format{
		Delimiter: options.GetSeparator()[0], Inner: options.GetInner(), Null: string(options.GetNull()),
		LastTakesRest: options.GetLastTakesRest(), Columns: int(options.GetColumns()),
	}
	if escape := options.GetEscape(); len(escape) > 0 {
		format.Escaped, format.Escape = true, escape[0]
	}
	return format, nil
}

func (t *task) newPrinter(options *hivepb.Delimited, types []columnar.Type) (printer text.Printer, err error) {
	printer.Style = t.Mode.Style
	printer.Format, err = delimited(options)
	for _, b := range options.GetEscaped() {
		printer.NeedsEscape[b] = true
	}
	if slices.ContainsFunc(types, func(t columnar.Type) bool { return text.Levels(t) > len(printer.Inner) || t.Kind == columnar.Instant }) {
		return printer, errors.New("a column cannot be written as delimited text")
	}
	return printer, err
}
