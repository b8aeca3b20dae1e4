package exec

import (
	"slices"

	"github.com/tezling/tezling/internal/columnar"
	"github.com/tezling/tezling/internal/sql/expr"
)

type filter struct {
	Operator
	test       expr.Filter
	conditions []columnar.Condition
}

// Filter returns the operator that gives next the rows for which a condition is true.
func (q *Query) Filter(condition expr.Node, next Operator) (Operator, error) {
	test, err := expr.CompileFilter(condition, q.Mode, q.Store)
	if err != nil {
		return nil, err
	}
	return &filter{next, test, expr.Conditions(condition, q.Mode)}, nil
}

func (f *filter) Push(batch *columnar.Batch) error {
	err := f.test.Apply(batch)
	if err != nil {
		return err
	}
	return f.Operator.Push(batch)
}

func (f *filter) Conditions() []columnar.Condition {
	return slices.Concat(f.conditions, f.Operator.Conditions())
}

// withoutNulls returns the rows at which no vector is NULL. It may use room, which may be rows.
func withoutNulls(rows, room []columnar.Row, vectors ...*columnar.Vector) []columnar.Row {
	for _, v := range vectors {
		rows = v.Present(room, rows)
	}
	return rows
}
