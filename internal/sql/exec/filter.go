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

type joinGuard struct {
	Operator
	join   *HashJoin
	column int
	kept   []columnar.Row
}

// GuardJoin returns an operator for rows that come to nothing, some time after a join, if a column is NULL. It drops
// them only if that join could multiply them or put them on disk. Otherwise the column can be decoded later.
func (q *Query) GuardJoin(join *HashJoin, column int, next Operator) Operator {
	return &joinGuard{next, join, column, columnar.Slice[columnar.Row](q.Store)}
}

func (g *joinGuard) Push(batch *columnar.Batch) error {
	if len(batch.Rows) > 0 && (!g.join.InMemory() || g.join.table.Next() != nil) {
		batch.Rows = batch.Vector(g.column).Present(g.kept, batch.Rows)
	}
	return g.Operator.Push(batch)
}
