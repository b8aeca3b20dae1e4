package hive

import (
	"errors"
	"slices"

	"github.com/tezling/tezling/child/ipo"
	"github.com/tezling/tezling/internal/columnar"
	"github.com/tezling/tezling/internal/fs/vfs"
	"github.com/tezling/tezling/internal/hive/plan"
	"github.com/tezling/tezling/internal/sql/expr"
	"github.com/tezling/tezling/internal/wire/pb/hivepb"
)

// sideScan returns the scan of an input that is the build side of a sort-merge bucket join, or nil.
func sideScan(operator *hivepb.Operator, input string) *hivepb.Scan {
	if scan := operator.GetHashJoin().GetBuild().GetScan(); scan != nil && scan.GetInput() == input {
		return scan
	}
	for _, child := range operator.GetChildren() {
		if scan := sideScan(child, input); scan != nil {
			return scan
		}
	}
	return nil
}

// tableColumns says where the columns of a scan come from.
type tableColumns struct {
	types       []columnar.Type
	fields      []columnar.Field // those that are read from files
	fieldAt     []int            // the column of each field
	partitionAt []int            // the column of each partition value
	fileNameAt  []int
	rowIDAt     []int
	offsetAt    []int
}

func newTableColumns(scan *hivepb.Scan) (c tableColumns, err error) {
	for i, column := range scan.GetColumns() {
		columnType, err := columnar.ParseType(column.GetType())
		if err != nil {
			return c, err
		}
		if column.GetPosition() < 0 {
			return c, errors.New("a column has a negative position")
		}
		c.types = append(c.types, columnType)
		if column.GetIsFileName() && columnType.Kind == columnar.String {
			c.fileNameAt = append(c.fileNameAt, i)
			continue
		}
		if column.GetIsOffset() && columnType.Kind == columnar.BigInt {
			c.offsetAt = append(c.offsetAt, i)
			continue
		}
		if column.GetIsRowId() && columnType == expr.RowID && scan.GetTransactionalTable() != "" {
			c.rowIDAt = append(c.rowIDAt, i)
			continue
		}
		if column.GetOfPartition() {
			c.partitionAt = append(c.partitionAt, i)
			continue
		}
		c.fields = append(c.fields, columnar.Field{Name: column.GetName(), Position: int(column.GetPosition()), Type: columnType})
		c.fieldAt = append(c.fieldAt, i)
	}
	return c, nil
}

// onFields turns conditions on columns into conditions on fields. Hive has pruned the partitions already,
// and statistics say nothing of a nested value.
func (c tableColumns) onFields(conditions []columnar.Condition) (passed []columnar.Condition) {
	for _, condition := range conditions {
		condition.Field = slices.Index(c.fieldAt, condition.Field)
		if condition.Field >= 0 && !c.fields[condition.Field].Type.Kind.IsNested() {
			passed = append(passed, condition)
		}
	}
	return passed
}

// partition is what the plan says of one file.
type partition struct {
	name   string // for statistics
	format *hivepb.Format
	values []columnar.Value
}

// directories finds the partition of a file. It goes by paths alone, since Hive may leave out their scheme.
type directories map[string][]*hivepb.Directory

func newDirectories(scan *hivepb.Scan) (directories, error) {
	all := make(directories)
	for _, directory := range scan.GetDirectories() {
		path, err := vfs.ParsePath(directory.GetPath())
		if err != nil {
			return nil, err
		}
		all[path.Path] = append(all[path.Path], directory)
	}
	return all, nil
}

func (t *tableReader) partitionOf(file vfs.Path) (partition, error) {
	found := t.directories[file.Path]
	for path := file; path != path.Dir(); {
		path = path.Dir()
		found = append(slices.Clip(found), t.directories[path.Path]...)
	}
	// Hive's two engines choose differently among nested partitions.
	if len(found) != 1 {
		return partition{}, ipo.Unsupportedf(ipo.ReasonInputSplit, "the file lies in %d of the plan's partitions", len(found))
	}
	directory := found[0]
	nodes, err := plan.Nodes(nil, directory.GetValues()...)
	if err != nil || len(nodes) != len(t.partitionAt) || uint(directory.GetFormat()) >= uint(len(t.formats)) {
		return partition{}, plan.Invalidf("the exported plan has a malformed partition")
	}
	p := partition{name: directory.GetName(), format: t.formats[directory.GetFormat()]}
	for i, node := range nodes {
		if node.Constant == nil || node.Type != t.types[t.partitionAt[i]] {
			return partition{}, plan.Invalidf("the exported plan has a malformed partition value")
		}
		p.values = append(p.values, *node.Constant)
	}
	return p, nil
}
