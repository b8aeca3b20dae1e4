package hive

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"sync"

	"github.com/tezling/tezling/child/ipo"
	"github.com/tezling/tezling/internal/columnar"
	"github.com/tezling/tezling/internal/fs/vfs"
	"github.com/tezling/tezling/internal/hive/plan"
	"github.com/tezling/tezling/internal/mrio/formats"
	"github.com/tezling/tezling/internal/sql/expr"
	"github.com/tezling/tezling/internal/wire/pb/hivepb"
)

// tableReader is the twin of HiveInputFormat. As in Hive's vectorized engine, each of its records
// stands for a batch, which the processor takes from it directly.
type tableReader struct {
	tableColumns
	job         formats.Job
	formats     []*hivepb.Format
	directories directories
	mode        expr.Mode
	footers     footers
	snapshot    *snapshot // nil unless the files hold events
	conditions  []columnar.Condition
	share       columnar.Share // of the split, if several threads read it
	opened      int            // how many ranges there have been
	// These make the one reader of text files, and that of SequenceFiles. A table of another format must not
	// depend on their settings.
	lines, sequences func() (formats.Reader, error)
	usedRecords      []formats.Reader
	openRecords      formats.Reader // nil unless one of them has the present range

	store     *columnar.Store // nil until a file is opened
	columns   []columnar.Lazy
	batch     columnar.Batch
	rowCounts rowCounts
	offsets   []int64 // of the batch's lines, if they are wanted

	// The present range. Its scanner is made by the first Next, when the conditions are known.
	at        formats.Range
	cut       columnar.Share
	partition string
	rawSize   int64 // of the present batch, if its SerDe knows one
	begin     func() (columnar.Scanner, error)
	scanner   columnar.Scanner
	err       error
}

func (c *container) tableInput(job formats.Job) (formats.Reader, error) {
	vertex, err := c.plans.Load(job.Conf)
	if err != nil {
		return nil, err
	}
	scan := cmp.Or(sideScan(vertex.GetRoot(), job.Conf.Get("iocontext.input.name", "")), vertex.GetRoot().GetScan())
	t := &tableReader{job: job, formats: scan.GetFormats(), mode: plan.Mode(vertex.GetMode(), jvmZone(job.Conf))}
	t.lines = sync.OnceValues(func() (formats.Reader, error) { return formats.TextInput(job) })
	t.sequences = sync.OnceValues(func() (formats.Reader, error) { return formats.SequenceInput(job) })
	t.footers.byPath = make(map[vfs.Path]any)
	t.tableColumns, err = newTableColumns(scan)
	if err != nil {
		return nil, withReason(err)
	}
	if table := scan.GetTransactionalTable(); table != "" {
		visible, err := parseSnapshot(job.Conf.Get("hive.txn.tables.valid.writeids", ""), table)
		if err != nil {
			return nil, err
		}
		t.snapshot = &visible
	}
	if scan.GetStatistics() != nil {
		t.rowCounts = make(rowCounts)
	}
	t.directories, err = newDirectories(scan)
	return t, withReason(err)
}

// noTableInput is the twin of CombineHiveInputFormat, which Hive on Tez takes for a query without a table.
func (c *container) noTableInput(job formats.Job) (formats.Reader, error) {
	vertex, err := c.plans.Load(job.Conf)
	if err != nil {
		return nil, err
	}
	if !vertex.GetRoot().GetScan().GetOneRow() {
		return nil, ipo.Unsupportedf(ipo.ReasonInputFormat, "CombineHiveInputFormat has no Go twin for a table")
	}
	return c.tableInput(job)
}

// skipBy gives the conditions, by column, that a row must meet to be of use.
func (t *tableReader) skipBy(conditions []columnar.Condition) { t.conditions = t.onFields(conditions) }

func (*tableReader) Schema() ipo.Schema { return ipo.Schema{} }

func (t *tableReader) Err() error { return t.err }

func (t *tableReader) Inspect(ctx context.Context, r formats.Range) error {
	p, err := t.partitionOf(r.Path)
	if err != nil {
		return err
	}
	format, err := t.fileFormat(p.format, r)
	if err != nil {
		return err
	}
	return format.inspect(ctx, r)
}

func (t *tableReader) Open(ctx context.Context, r formats.Range, file vfs.Reader) error {
	t.closeScanner()
	p, err := t.partitionOf(r.Path)
	if err != nil {
		return err
	}
	format, err := t.fileFormat(p.format, r)
	if err != nil {
		return err
	}
	if t.store == nil {
		t.makeColumns()
	}
	for i, value := range p.values {
		t.columns[t.partitionAt[i]].Filled.Fill(value)
	}
	for _, column := range t.fileNameAt {
		t.columns[column].Filled.Fill(columnar.Value{String: r.Path.String()})
	}
	t.at, t.partition = r, p.name
	t.opened++
	t.begin = func() (columnar.Scanner, error) { return t.scanShare(ctx, format, r, file) }
	return nil
}

// scanShare cuts a large range of a columnar file among the threads. Any other goes whole to one of them.
func (t *tableReader) scanShare(ctx context.Context, format fileFormat, r formats.Range, file vfs.Reader) (columnar.Scanner, error) {
	t.cut = columnar.Share{}
	if _, isText := format.(textFormat); !isText && r.Length >= threadBytes {
		t.cut = t.share
	} else if start, end := t.share.Of(t.opened, 1, 1); start == end {
		return noRows{}, nil
	}
	return format.scan(ctx, r, file)
}

// noRows stands for a range that another thread reads. Having no batch, it is asked for no column.
type noRows struct{ columnar.Scanner }

func (noRows) Next() (int, error) { return 0, nil }
func (noRows) Close()             {}

func (t *tableReader) makeColumns() {
	t.store = columnar.NewStore(t.job.Account)
	t.columns = make([]columnar.Lazy, len(t.types))
	for field, column := range t.fieldAt {
		t.columns[column].Fill = func(rows []columnar.Row) *columnar.Vector { return t.decode(field, rows) }
	}
	for _, column := range slices.Concat(t.partitionAt, t.fileNameAt, t.offsetAt, t.rowIDAt) {
		t.columns[column].Filled = t.store.Vector(t.types[column])
	}
	for i := range t.columns {
		t.batch.Columns = append(t.batch.Columns, &t.columns[i])
	}
}

// decode yields NULLs for a damaged column. The error fails the task before any result is published.
func (t *tableReader) decode(field int, rows []columnar.Row) *columnar.Vector {
	if t.err == nil {
		v, err := t.scanner.Column(field, rows)
		if err == nil {
			return v
		}
		t.err = t.at.Path.Error("reading", fmt.Errorf("the column %s: %w", t.fields[field].Name, err))
	}
	nulls := t.store.Vector(t.fields[field].Type)
	nulls.Fill(columnar.Value{Null: true})
	return nulls
}

func (t *tableReader) Next() (key, value []byte, ok bool) {
	if t.scanner == nil && t.err == nil {
		t.scanner, t.err = t.begin()
	}
	if t.err != nil {
		return nil, nil, false
	}
	var n int
	n, t.err = t.scanner.Next()
	for _, column := range t.fieldAt {
		t.columns[column].Filled = nil
	}
	for _, column := range t.offsetAt {
		copy(t.columns[column].Filled.Ints, t.offsets)
	}
	t.offsets = t.offsets[:0]
	t.batch.Rows = columnar.FirstRows(n)
	if events, ok := t.scanner.(*eventScanner); ok && n > 0 && t.err == nil {
		t.batch.Rows, t.err = events.choose(n)
	}
	if t.rowCounts != nil && len(t.batch.Rows) > 0 {
		t.rowCounts.add(t.partition, int64(len(t.batch.Rows)), t.rawSize)
		t.rawSize = 0
	}
	return nil, nil, n > 0 && t.err == nil
}

// Consumed is known only for text. The progress of other formats goes by whole ranges.
func (t *tableReader) Consumed() int64 {
	if t.openRecords != nil {
		return t.openRecords.Consumed()
	}
	return 0
}

func (t *tableReader) closeScanner() {
	if t.scanner != nil {
		t.scanner.Close()
		t.scanner, t.openRecords = nil, nil
	}
}

func (t *tableReader) Close() {
	t.closeScanner()
	for _, records := range t.usedRecords {
		records.Close()
	}
	if t.store != nil {
		t.store.Close()
	}
}
