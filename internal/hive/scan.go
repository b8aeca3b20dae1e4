package hive

import (
	"errors"

	"github.com/tezling/tezling/internal/columnar"
	"github.com/tezling/tezling/internal/mrio"
	"github.com/tezling/tezling/internal/sql/exec"
	"github.com/tezling/tezling/internal/wire/pb/hivepb"
)

func (t *task) scan(operator *hivepb.Operator, scan *hivepb.Scan) (func() error, error) {
	columns, err := newTableColumns(scan)
	if err != nil {
		return nil, err
	}
	next, err := t.children(operator, columns.types)
	if err != nil {
		return nil, err
	}
	t.countOfVertex("RECORDS_IN", &next.Rows)
	t.count("DESERIALIZE_ERRORS", new(int64))
	return func() error {
		source, err := t.openScan(scan.GetInput())
		if err != nil {
			return err
		}
		if source.table != nil {
			source.table.skipBy(next.Conditions())
			t.verdicts = append(t.verdicts, source.table.Err)
		}
		return exec.Drain(source, next)
	}, nil
}

// scanSource is the batches of a task's split.
type scanSource struct {
	records mrio.FormatRecords
	table   *tableReader // nil if the task has no split
}

func (t *task) openScan(name string) (scanSource, error) {
	input, err := t.edges.Input(name)
	if err != nil || input.Physical == 0 {
		return scanSource{}, err
	}
	opened, err := input.Open()
	if err != nil {
		return scanSource{}, err
	}
	if records, ok := opened.(mrio.FormatRecords); ok {
		if table, ok := records.Format().(*tableReader); ok {
			return scanSource{records, table}, nil
		}
	}
	return scanSource{}, errors.New("the table is not read by HiveInputFormat")
}

func (s scanSource) Next() (*columnar.Batch, error) {
	if s.table == nil {
		return nil, nil
	}
	_, _, ok := s.records.Next()
	if !ok {
		return nil, s.records.Err()
	}
	return &s.table.batch, nil
}
