package hive

import (
	"errors"

	"github.com/tezling/tezling/child/ipo"
	"github.com/tezling/tezling/internal/columnar"
	"github.com/tezling/tezling/internal/mrio"
	"github.com/tezling/tezling/internal/sql/exec"
	"github.com/tezling/tezling/internal/wire/pb/hivepb"
)

func (t *task) scan(operator *hivepb.Operator, scan *hivepb.Scan) (pipeline, error) {
	columns, err := newTableColumns(scan)
	if err != nil {
		return pipeline{}, err
	}
	next, err := t.children(operator, columns.types)
	if err != nil {
		return pipeline{}, err
	}
	if scan.GetStatistics() != nil {
		next.Add(everyRow{})
	}
	t.countOfVertex("RECORDS_IN", &next.Rows)
	t.count("DESERIALIZE_ERRORS", new(int64))
	run := func() error {
		if scan.GetOneRow() {
			return exec.Drain(&oneRow{}, next)
		}
		source, err := t.openScan(scan.GetInput())
		if err != nil {
			return err
		}
		for _, split := range source.splits {
			split.table.skipBy(next.Conditions())
			t.verdicts = append(t.verdicts, split.table.Err)
			t.publications = append(t.publications, func() error {
				return t.publishStatistics(operator.GetId(), scan.GetStatistics(), split.table.rowCounts)
			})
		}
		return t.drain(operator, columns.types, source, next)
	}
	return pipeline{start: func() error { return nil }, run: run}, nil
}

// everyRow keeps a scan going that only gathers statistics.
type everyRow struct{}

func (everyRow) Push(*columnar.Batch) error       { return nil }
func (everyRow) Finish() error                    { return nil }
func (everyRow) Conditions() []columnar.Condition { return nil }

// oneRow is the source of a query without a table.
type oneRow struct{ given bool }

func (o *oneRow) Next() (*columnar.Batch, error) {
	if o.given {
		return nil, nil
	}
	o.given = true
	return &columnar.Batch{Rows: columnar.FirstRows(1)}, nil
}

// scanSource is the batches of a task's splits. Only a sort-merge bucket join has more than one.
type scanSource struct{ splits []splitRows }

type splitRows struct {
	records mrio.FormatRecords
	table   *tableReader
}

func (t *task) openScan(name string) (*scanSource, error) {
	source := new(scanSource)
	input, err := t.edges.Input(name)
	if err != nil || input.Physical == 0 {
		return source, err
	}
	readers, err := splitReaders(input)
	if err != nil {
		return nil, err
	}
	for _, reader := range readers {
		split, err := rowsOf(reader)
		if err != nil {
			return nil, err
		}
		source.splits = append(source.splits, split)
	}
	return source, nil
}

func rowsOf(reader ipo.Reader) (split splitRows, err error) {
	if records, ok := reader.(mrio.FormatRecords); ok {
		split.records = records
		split.table, _ = records.Format().(*tableReader)
	}
	if split.table == nil {
		return split, errors.New("the table is not read by HiveInputFormat")
	}
	return split, nil
}

func splitReaders(input *ipo.Source) ([]ipo.Reader, error) {
	reader, err := input.Pairs()
	if several, ok := reader.(interface{ Readers() []ipo.Reader }); ok {
		return several.Readers(), err
	}
	return []ipo.Reader{reader}, err
}

func (s *scanSource) Next() (*columnar.Batch, error) {
	for ; len(s.splits) > 0; s.splits = s.splits[1:] {
		split := s.splits[0]
		_, _, ok := split.records.Next()
		if ok {
			return &split.table.batch, nil
		}
		err := split.records.Err()
		if err != nil {
			return nil, err
		}
	}
	return nil, nil
}
