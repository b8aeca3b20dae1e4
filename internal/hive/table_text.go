package hive

import (
	"context"
	"encoding/binary"
	"slices"

	"github.com/tezling/tezling/child/ipo"
	"github.com/tezling/tezling/internal/base/codec"
	"github.com/tezling/tezling/internal/base/writable"
	"github.com/tezling/tezling/internal/columnar"
	"github.com/tezling/tezling/internal/columnar/text"
	"github.com/tezling/tezling/internal/fs/vfs"
	"github.com/tezling/tezling/internal/hive/plan"
	"github.com/tezling/tezling/internal/mrio/formats"
	"github.com/tezling/tezling/internal/wire/pb/hivepb"
)

// textFormat reads rows that are lines of a text file, or values of a SequenceFile.
type textFormat struct {
	*tableReader
	exported *hivepb.Format
	records  func() (formats.Reader, error)
	stored   []columnar.Field
	format   text.Format // of a SerDe that has delimiters
}

func newTextFormat(t *tableReader, exported *hivepb.Format, records func() (formats.Reader, error)) (_ fileFormat, err error) {
	f := textFormat{tableReader: t, exported: exported, records: records}
	f.stored, err = storedFields(t.fields, exported)
	if err == nil {
		err = t.checkStored(f.stored)
	}
	if err != nil {
		return nil, withReason(err)
	}
	isOther := func(field columnar.Field) bool { return field.Type.Kind != columnar.String }
	switch csv := exported.GetCsv(); {
	case csv != nil && (len(csv.GetMarks()) != 3 || slices.ContainsFunc(t.fields, isOther)):
		return nil, plan.Invalidf("the exported plan has a malformed table of CSV")
	case exported.GetText() == nil:
		return f, nil
	}
	f.format, err = delimited(exported.GetText())
	if err != nil {
		return nil, err
	}
	f.format.ByRows = exported.GetByRows()
	for _, field := range f.stored {
		if err := f.format.Check(field); err != nil {
			return nil, ipo.Unsupportedf(ipo.ReasonHiveType, "%v", err)
		}
	}
	return f, nil
}

// storedFields gives the fields the types that a partition has for them. An instant is read as a string.
func storedFields(fields []columnar.Field, exported *hivepb.Format) ([]columnar.Field, error) {
	types, err := plan.Types(exported.GetStoredTypes())
	stored := slices.Clone(fields)
	for i, field := range fields {
		if field.Position < len(types) {
			stored[i].Type = types[field.Position]
		}
		if field.Type.Kind != columnar.Instant {
			continue
		}
		if stored[i] != field {
			return nil, ipo.Unsupportedf(ipo.ReasonHiveType, "the column %s is %v in a partition", field.Name, stored[i].Type)
		}
		stored[i].Type = columnar.Type{Kind: columnar.String}
	}
	return stored, err
}

func (t textFormat) inspect(ctx context.Context, r formats.Range) error {
	records, err := t.records()
	if err != nil {
		return err
	}
	err = records.Inspect(ctx, r)
	if class := records.Schema().Value; err == nil && class != writable.Text.Class && class != writable.Bytes.Class {
		return ipo.Unsupportedf(ipo.ReasonInputFormat, "a SequenceFile's values are of %s, and not text", class)
	}
	return err
}

func (t textFormat) scan(ctx context.Context, r formats.Range, file vfs.Reader) (columnar.Scanner, error) {
	records, err := t.records()
	if err != nil {
		return nil, err
	}
	// Hive makes up a split of one byte for a file that has nothing between its header and its footer, even for an empty one.
	if r.Start == 0 && r.Length == 1 {
		r.Length = min(1, file.Size())
	}
	err = records.Open(ctx, r, file)
	if err != nil {
		return nil, err
	}
	t.openRecords = records
	if !slices.Contains(t.usedRecords, records) {
		t.usedRecords = append(t.usedRecords, records)
	}
	lines := t.withoutMargins(values{records, t.tableReader, records.Schema().Value == writable.Text.Class}, r)
	if parser := t.rowParser(); parser != nil {
		return t.inTableTypes(text.NewRowScanner(lines, parser, t.stored, t.job.Account), t.stored), nil
	}
	if t.rowCounts != nil {
		lines = sizedLines{lines, &t.rawSize}
	}
	scanner, err := text.NewScanner(lines, t.format, t.stored, t.job.Account)
	if err != nil {
		return nil, err
	}
	return t.inTableTypes(scanner, t.stored), nil
}

// withoutMargins skips what Hive could not leave out of the split.
func (t textFormat) withoutMargins(lines text.Lines, r formats.Range) text.Lines {
	header, footer := max(int(t.exported.GetHeaderLines()), 0), max(int(t.exported.GetFooterLines()), 0)
	if header+footer > 0 && codec.ClassForFile(t.job.Conf, r.Path.Name()) != "" || header > 0 && r.Start == 0 {
		return text.WithoutMargins(lines, header, footer)
	}
	return lines
}

// rowParser returns nil for LazySimpleSerDe.
func (t textFormat) rowParser() text.RowParser {
	switch csv, json, between := t.exported.GetCsv(), t.exported.GetJson(), t.exported.GetText().GetLongSeparator(); {
	case csv != nil:
		return &text.CSV{Separator: csv.GetMarks()[0], Quote: csv.GetMarks()[1], Escape: csv.GetMarks()[2]}
	case json != nil:
		return &text.JSON{EmptyLinesAreNull: json.GetEmptyLinesAreNull()}
	case len(between) > 0:
		return &text.MultiDelimited{FieldParser: text.FieldParser{Format: t.format}, Between: string(between)}
	}
	return nil
}

// values leaves out the keys of records.
type values struct {
	formats.Reader
	table   *tableReader
	areText bool // and else BytesWritable
}

func (v values) Next() (line []byte, ok bool) {
	const lengthSize = 4
	key, line, ok := v.Reader.Next()
	if ok && len(v.table.offsetAt) > 0 {
		v.table.offsets = append(v.table.offsets, int64(binary.BigEndian.Uint64(key)))
	}
	switch {
	case !ok:
		return nil, false
	case v.areText:
		return writable.TextContent(line), true
	}
	return line[min(lengthSize, len(line)):], true
}

// sizedLines adds up the bytes of its lines, for the statistics.
type sizedLines struct {
	text.Lines
	size *int64
}

func (s sizedLines) Next() (line []byte, ok bool) {
	line, ok = s.Lines.Next()
	*s.size += int64(len(line))
	return line, ok
}
