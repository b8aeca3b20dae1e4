package expr

import (
	"math"
	"slices"

	"github.com/tezling/tezling/internal/columnar"
	"github.com/tezling/tezling/internal/columnar/decimal"
	"github.com/tezling/tezling/internal/columnar/literal"
)

// Conditions returns what a filter implies for single columns: a row that fails any of them fails
// the filter. A condition's field is the column's number. The filter must still be applied.
func Conditions(node Node, mode Mode) []columnar.Condition {
	if node.Function == "" {
		return nil
	}
	if node.Function == Within {
		return withinCondition(node.Args)
	}
	_, err := resolve(node, mode)
	if err != nil {
		return nil
	}
	args := node.Args
	switch node.Function {
	case generic + "OPAnd":
		var all []columnar.Condition
		for _, arg := range args {
			all = append(all, Conditions(arg, mode)...)
		}
		return all
	case generic + "OPOr":
		either := Conditions(args[0], mode)
		for _, arg := range args[1:] {
			either = unite(either, Conditions(arg, mode))
		}
		return either
	case generic + "OPNull":
		return nullCondition(args[0], columnar.Condition{Null: true})
	case generic + "OPNotNull":
		return nullCondition(args[0], columnar.Condition{Spans: []columnar.Span{columnar.Unbounded}})
	case generic + "Between":
		if args[0].Constant.Int.IsZero() {
			return spanCondition(args[1], [2]*Node{&args[2], &args[3]})
		}
	case generic + "In":
		var points [][2]*Node
		for i := 1; i < len(args); i++ {
			points = append(points, [2]*Node{&args[i], &args[i]})
		}
		return spanCondition(args[0], points...)
	case generic + "OPEqual":
		return append(spanCondition(args[0], [2]*Node{&args[1], &args[1]}), spanCondition(args[1], [2]*Node{&args[0], &args[0]})...)
	case generic + "OPLessThan", generic + "OPEqualOrLessThan":
		return orderConditions(args[0], args[1])
	case generic + "OPGreaterThan", generic + "OPEqualOrGreaterThan":
		return orderConditions(args[1], args[0])
	}
	return nil
}

func orderConditions(lesser, greater Node) []columnar.Condition {
	return append(spanCondition(lesser, [2]*Node{nil, &greater}), spanCondition(greater, [2]*Node{&lesser, nil})...)
}

// unite keeps one condition for each column of which both sides of an OR say something.
func unite(left, right []columnar.Condition) (both []columnar.Condition) {
	for _, l := range left {
		sameField := func(c columnar.Condition) bool { return c.Field == l.Field }
		i := slices.IndexFunc(right, sameField)
		if i >= 0 && !slices.ContainsFunc(both, sameField) {
			r := right[i]
			both = append(both, columnar.Condition{Field: l.Field, Null: l.Null || r.Null, Spans: slices.Concat(l.Spans, r.Spans)})
		}
	}
	return both
}

func nullCondition(subject Node, c columnar.Condition) []columnar.Condition {
	if !subject.isColumn() {
		return nil
	}
	c.Field = subject.Column
	return []columnar.Condition{c}
}

// spanCondition says that the subject lies between the ends of some pair. A nil end is open.
func spanCondition(subject Node, pairs ...[2]*Node) []columnar.Condition {
	for keepsValue(subject) {
		subject = subject.Args[0]
	}
	if !subject.isColumn() {
		return nil
	}
	c := columnar.Condition{Field: subject.Column}
	for _, pair := range pairs {
		span := columnar.Span{Low: boundFor(subject.Type, pair[0]), High: boundFor(subject.Type, pair[1])}
		if span == columnar.Unbounded {
			return nil
		}
		c.Spans = append(c.Spans, span)
	}
	return []columnar.Condition{c}
}

// keepsValue reports whether a node is a cast that changes no value.
func keepsValue(n Node) bool {
	if len(n.Args) != 1 {
		return false
	}
	from, to := n.Args[0].Type, n.Type
	switch n.Function {
	case generic + "Timestamp":
		return from.Kind == columnar.Date
	case generic + "ToString":
		return texts.Has(from.Kind)
	case udf + "ToShort", udf + "ToInteger", udf + "ToLong":
		return from.Kind.IsInteger() && from.Kind <= to.Kind
	case generic + "ToDecimal":
		return exacts.Has(from.Kind) && to.Scale >= from.Scale && to.Scale <= safeScale && to.Precision-to.Scale >= precisionOf(from)-from.Scale
	}
	return false
}

// safeScale is the greatest scale that leaves room for any integer, so that no comparison rounds.
const safeScale = decimal.MaxPrecision - 19

// boundFor returns an end of a span in a column's type, or NULL if it has none that is safe.
// Rounding down serves both ends, since the column has no value in between.
func boundFor(column columnar.Type, end *Node) columnar.Value {
	open := columnar.Value{Null: true}
	if end == nil || !end.isConstant() || end.Constant.Null {
		return open
	}
	value, kind := *end.Constant, end.Type.Kind
	switch {
	case exacts.Has(column.Kind) && exacts.Has(kind):
		value.Int = floorAt(value.Int, end.Type.Scale, column.Scale)
		if max(column.Scale, end.Type.Scale) <= safeScale {
			return value
		}
	case column.Kind == columnar.Date && kind == columnar.Timestamp:
		days, _ := literal.SplitDays(value.Int)
		return columnar.Value{Int: decimal.From(days)}
	case texts.Has(column.Kind) && texts.Has(kind):
		if !hasReplacement(value.String) {
			return value
		}
	case column.Kind == kind && !math.IsNaN(value.Float):
		return value
	}
	return open
}
