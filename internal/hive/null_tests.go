package hive

import (
	"slices"

	"github.com/tezling/tezling/internal/sql/exec"
	"github.com/tezling/tezling/internal/sql/expr"
	"github.com/tezling/tezling/internal/wire/pb/hivepb"
)

// This file finds the IS NOT NULL that Hive puts before a map join for each key. The join drops those rows
// anyway, and the test would have every key decoded before the first join has thinned the batch out.

// filterBeforeJoins builds a filter whose children are built.
func (t *task) filterBeforeJoins(operator *hivepb.Operator, condition expr.Node, next exec.Operator) (exec.Operator, error) {
	rest, needed := expr.WithoutNullTests(condition, func(column int) bool {
		passed, drops := joinDropsNulls(operator, column)
		for _, join := range passed {
			next = t.GuardJoin(t.joins[join], column, next)
		}
		return drops
	})
	if !needed {
		return next, nil
	}
	return t.Filter(rest, next)
}

// joinDropsNulls reports whether an operator's row comes to nothing if a column is NULL, and which joins it passes
// until then. Nothing may be computed on its way, since that could fail for a row that Hive never looks at.
func joinDropsNulls(operator *hivepb.Operator, column int) (passed []*hivepb.Operator, drops bool) {
	if len(operator.GetChildren()) != 1 || column < 0 {
		return nil, false
	}
	next := operator.GetChildren()[0]
	if selection := next.GetSelect(); selection != nil {
		columns := selection.GetColumns()
		if selection.GetAll() {
			return joinDropsNulls(next, column)
		}
		if !areColumns(columns) {
			return nil, false
		}
		return joinDropsNulls(next, slices.IndexFunc(columns, isColumn(column)))
	}
	join := next.GetHashJoin().GetJoin()
	if join == nil || !isPlainJoin(join) {
		return nil, false
	}
	if slices.ContainsFunc(join.GetProbeKeys(), isColumn(column)) {
		return nil, true
	}
	carries := func(output *hivepb.Join_Output) bool {
		return !output.GetOfBuild() && isColumn(column)(output.GetValue())
	}
	passed, drops = joinDropsNulls(next, slices.IndexFunc(join.GetOutputs(), carries))
	if !drops {
		return nil, false
	}
	return append(passed, next), true
}

// isPlainJoin reports whether a join only drops probe rows, those with a NULL key too, and computes nothing on them.
func isPlainJoin(join *hivepb.Join) bool {
	computed := slices.Clone(join.GetProbeKeys())
	for _, output := range join.GetOutputs() {
		if !output.GetOfBuild() {
			computed = append(computed, output.GetValue())
		}
	}
	drops := join.GetKind() == hivepb.Join_INNER || join.GetKind() == hivepb.Join_SEMI
	return drops && areColumns(computed) && join.GetProbeFilter() == nil && len(join.GetResiduals()) == 0 && !slices.Contains(join.GetNullSafe(), true)
}

func areColumns(expressions []*hivepb.Expression) bool {
	return !slices.ContainsFunc(expressions, func(e *hivepb.Expression) bool { return columnOf(e) < 0 })
}

func isColumn(column int) func(*hivepb.Expression) bool {
	return func(e *hivepb.Expression) bool { return columnOf(e) == column }
}

// columnOf returns -1 for anything but a plain column.
func columnOf(e *hivepb.Expression) int {
	if plain, ok := e.GetKind().(*hivepb.Expression_Column); ok {
		return int(plain.Column)
	}
	return -1
}
