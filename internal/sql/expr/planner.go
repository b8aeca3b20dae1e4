package expr

import (
	"errors"

	"github.com/tezling/tezling/internal/columnar"
)

// These functions serve Hive's planner.

var groupingForms = []Signature{takes(newGrouping, bigInts, ints|bigInts).andMore(Param{Kinds: ints | bigInts, Constant: true})}

// newGrouping gathers some bits of a grouping set's number.
func newGrouping(c compiler, result columnar.Type, args []operand) Expr {
	return c.strict(result, unary(intSlot, intSlot, func(set int64) (gathered int64, _ bool) {
		for _, bit := range args[1:] {
			gathered = gathered<<1 | set>>(bit.value.Int.Lo%64)&1
		}
		return gathered, true
	}), args[0])
}

var (
	countCheckForms = forms(
		takes(newCountCheck, booleans, integers).failing(),
		takes(newGroupCheck, booleans, integers).andConstant(booleans).failing())

	errManyRows = errors.New("a scalar subquery returns more than one row")
	errNoRows   = errors.New("IN or NOT IN has a subquery with an aggregate that finds no row, which Hive does not support")
)

func newCountCheck(c compiler, result columnar.Type, args []operand) Expr {
	return c.strict(result, func(out *columnar.Vector, in []*columnar.Vector, rows []columnar.Row) error {
		for _, row := range rows {
			if in[0].Ints[row] > 1 {
				return errManyRows
			}
			out.Ints[row] = 1
		}
		return nil
	}, args[0])
}

func newGroupCheck(c compiler, result columnar.Type, args []operand) Expr {
	return c.lenient(result, func(out *columnar.Vector, in []*columnar.Vector, rows []columnar.Row) error {
		for _, row := range rows {
			if in[0].IsNull(row) || in[0].Ints[row] == 0 {
				return errNoRows
			}
			out.Ints[row] = 1
		}
		return nil
	}, args[0])
}
