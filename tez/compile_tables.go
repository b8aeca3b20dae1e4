package tez

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/tezling/tezling/internal/base/memory"
	"github.com/tezling/tezling/internal/mrio"
	"github.com/tezling/tezling/internal/mrio/formats"
	"github.com/tezling/tezling/internal/shuffle"
	"github.com/tezling/tezling/internal/submit/paths"
	"github.com/tezling/tezling/internal/submit/plan"
	"github.com/tezling/tezling/internal/twins/stock"
	"github.com/tezling/tezling/tez/internal/table"
)

// checkSpec refuses the options that a format would ignore.
func (c *compiler) checkSpec(subject any, spec table.Spec) {
	r := spec.Separator
	switch {
	case r != 0 && spec.Format != table.CSV:
		c.reject("%v: Separator is only for CSV", subject)
	case r < 0 || r >= utf8.RuneSelf || strings.ContainsRune("\"\r\n", r) || unicode.IsLetter(r) || unicode.IsDigit(r):
		c.reject("%v: %q cannot be a Separator", subject, r)
	}
	switch {
	case (spec.DecimalMark != 0 || spec.DateLayout != "") && spec.Format == "":
		c.reject("%v: DecimalMark and DateLayout are only for Parquet, ORC, CSV and JSON", subject)
	case !strings.ContainsRune("\x00.,", spec.DecimalMark):
		c.reject("%v: the DecimalMark must be '.' or ',', not %q", subject, spec.DecimalMark)
	}
	if spec.Format == "" && (spec.Compression != "" || len(spec.PartitionBy) > 0) {
		c.reject("%v: Compression and PartitionBy are only for Parquet, ORC, CSV and JSON", subject)
	}
}

// readerSettings returns those that choose how a source's tasks read their splits.
func (c *compiler) readerSettings(to *terminal, s *sourceDecl, spec table.Spec) settingMap {
	c.checkSpec(to, spec)
	if s.row == nil && (len(s.filters) > 0 || s.badRows != nil) {
		c.reject("%v: Where and BadRowsTo are only for Parquet, ORC, CSV and JSON", to)
	}
	switch {
	case s.row != nil:
		c.accept(to, table.CheckSource(s.row, spec))
		return settingMap{mrio.ReaderKey: table.ReaderClass, table.SpecKey: spec.Encode(), plan.RecursiveKey: "true"}
	case s.format == plan.TextInput:
		return settingMap{mrio.ReaderKey: table.PlainTextClass}
	}
	return nil
}

// specOf completes the spec of a source.
func (c *compiler) specOf(to *terminal, s *sourceDecl) table.Spec {
	spec := s.spec
	if slices.ContainsFunc(s.filters, func(f table.Filter) bool { return f.Keep == nil }) {
		c.reject("%v: Where needs a function", to)
	}
	if s.badRows == nil {
		return spec
	}
	if out := c.ends[s.badRows]; out != nil && out.node == to.node {
		spec.BadRows = out.name
	} else {
		c.reject("%v: BadRowsTo needs a field of the same processor", to)
	}
	return spec
}

// surveyLater has the files of the vertex's latest source looked at, and leaves out those that are filtered.
// given is the settings of the user, and all is those of the source.
func (c *compiler) surveyLater(to *terminal, s *sourceDecl, spec table.Spec, given, all settingMap) {
	n, index := to.node, len(to.node.Sources)-1
	c.later = append(c.later, func(ctx context.Context, files paths.Files) error {
		settings, source := c.site.Under(given), &n.Sources[index]
		survey := table.Survey{
			Job:   formats.Job{Conf: settings, Catalog: stock.Catalog(files.Set, shuffle.Service{}), Account: memory.Unlimited()},
			Files: files, Spec: spec, Row: s.row, Filters: s.filters, Recursive: settings.Bool(plan.RecursiveKey, false),
		}
		left, err := survey.Run(ctx, source.Paths)
		switch {
		case err != nil:
			return fmt.Errorf("%v: %w", to, err)
		case len(left) == 0: // the AM takes no empty list
			n.Parallelism, source.Initializer = 0, plan.Descriptor{}
		default:
			*source, err = c.site.FileSource(source.Name, s.format, left, all)
		}
		return err
	})
}

// writerSettings returns those that choose how a sink's tasks write their files, and the keys of its partitions.
func (c *compiler) writerSettings(subject string, s *sinkDecl) (settingMap, []plan.Partition) {
	c.checkSpec(subject, s.spec)
	if s.row == nil {
		return nil, nil
	}
	keys, err := table.CheckSink(s.row, s.spec)
	c.accept(subject, err)
	return settingMap{table.SpecKey: s.spec.Encode(), "mapreduce.output.fileoutputformat.compress": "false", plan.LazyFormatKey: s.format}, keys
}
