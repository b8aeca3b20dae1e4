package expr

import (
	"errors"
	"math"
	"slices"

	"github.com/tezling/tezling/internal/columnar"
)

// The functions in this file compare their arguments, or pick one of them.

// compareRow is the row engine's order, for values of one layout and scale that are not NULL.
func compareRow(x, y *columnar.Vector, row columnar.Row) int {
	if x.Floats != nil {
		return compareAsRows(x.Floats[row], y.Floats[row])
	}
	return x.Value(row).Compare(y.Value(row))
}

func equalRow(x, y *columnar.Vector, row columnar.Row) bool {
	return !x.IsNull(row) && !y.IsNull(row) && compareRow(x, y, row) == 0
}

// extreme returns the signatures of greatest, for the sign 1, and of least, for -1.
func extreme(sign int) []Signature {
	build := func(c compiler, result columnar.Type, args []operand) Expr {
		for i, arg := range args {
			args[i] = c.convert(arg, result)
		}
		return c.strict(result, eachRow(func(out *columnar.Vector, in []*columnar.Vector, row columnar.Row) {
			best := in[0]
			for _, v := range in[1:] {
				if sign*compareRow(v, best, row) > 0 {
					best = v
				}
			}
			out.Set(row, best.Value(row))
		}), args...)
	}
	return forms(onRows(build, printable).andMore(Param{Kinds: printable, Into: TheResult, Null: true}))
}

// nullSafe returns the signatures of <=>, or of its opposite.
func nullSafe(same bool) (list []Signature) {
	build := func(c compiler, result columnar.Type, args []operand) Expr {
		x, y := c.align(args[0], args[1])
		return c.lenient(result, eachRow(func(out *columnar.Vector, in []*columnar.Vector, row columnar.Row) {
			alike := in[0].IsNull(row) && in[1].IsNull(row) || equalRow(in[0], in[1], row)
			out.Ints[row] = int64(columnar.OneIf(alike == same))
		}), x, y)
	}
	for _, family := range families {
		list = append(list, onRows(build, booleans, family, family))
	}
	return list
}

var (
	nullifForms = forms(onRows(newNullif, printable, printable).and(Param{Kinds: printable, Into: FirstArgument, Null: true}))
	fieldForms  = forms(onRows(newField, ints, printable).andMore(Param{Kinds: printable, Same: FirstArgument, Null: true}))
	eltForms    = forms(onRows(newElt, plainTexts, upToInts).andMore(nullable(plainTexts)))
)

func newNullif(c compiler, result columnar.Type, args []operand) Expr {
	return c.lenient(result, eachRow(func(out *columnar.Vector, in []*columnar.Vector, row columnar.Row) {
		if equalRow(in[0], in[1], row) {
			out.SetNull(row)
		} else {
			out.Set(row, in[0].Value(row))
		}
	}), args[0], c.convert(args[1], args[0].Type))
}

func newField(c compiler, result columnar.Type, args []operand) Expr {
	return c.lenient(result, eachRow(func(out *columnar.Vector, in []*columnar.Vector, row columnar.Row) {
		out.Ints[row] = int64(1 + slices.IndexFunc(in[1:], func(v *columnar.Vector) bool { return equalRow(in[0], v, row) }))
	}), args...)
}

func newElt(c compiler, result columnar.Type, args []operand) Expr {
	return c.lenient(result, eachRow(func(out *columnar.Vector, in []*columnar.Vector, row columnar.Row) {
		index := in[0].Ints[row]
		if in[0].IsNull(row) || index < 1 || index >= int64(len(in)) {
			out.SetNull(row)
		} else {
			out.Set(row, in[index].Value(row))
		}
	}), args...)
}

var (
	// Hive computes in the common type of the first three arguments.
	widthBucketForms = forms(
		onRows(newWidthBucket, ints, doubles, numbers, numbers, upToInts).failing(),
		onRows(newWidthBucket, ints, ints|bigInts, upToInts, upToInts, upToInts).failing())

	errBuckets = errors.New("width_bucket needs two different bounds, and a positive number of buckets")
)

func bucketOf[T int32 | int64 | float64](x, first, last T, buckets int32) int32 {
	ascends := last > first
	switch {
	case ascends && x < first || !ascends && x > first:
		return 0
	case ascends && x >= last || !ascends && x <= last:
		return buckets + 1
	case ascends:
		return floorToInt(float64(T(buckets)*(x-first)/(last-first) + 1))
	}
	return floorToInt(float64(T(buckets)*(first-x)/(first-last) + 1))
}

func floorToInt(x float64) int32 {
	return int32(min(max(saturate(math.Floor(x)), math.MinInt32), math.MaxInt32))
}

func newWidthBucket(c compiler, result columnar.Type, args []operand) Expr {
	common := args[0].Type
	return c.strict(result, func(out *columnar.Vector, in []*columnar.Vector, rows []columnar.Row) error {
		for _, row := range rows {
			x, first, last, buckets := in[0].Value(row), in[1].Value(row), in[2].Value(row), int32(in[3].Ints[row])
			switch {
			case buckets <= 0 || first == last:
				return errBuckets
			case common.Kind == columnar.Double:
				out.Ints[row] = int64(bucketOf(x.Float, first.Float, last.Float, buckets))
			case common.Kind == columnar.Int:
				out.Ints[row] = int64(bucketOf(int32(x.Int.Lo), int32(first.Int.Lo), int32(last.Int.Lo), buckets))
			default:
				out.Ints[row] = int64(bucketOf(int64(x.Int.Lo), int64(first.Int.Lo), int64(last.Int.Lo), buckets))
			}
		}
		return nil
	}, args[0], c.convert(args[1], common), c.convert(args[2], common), args[3])
}

var (
	assertForms = forms(onRows(newAssert, voids, booleans).failing())

	errAssertion = errors.New("the condition of assert_true does not hold")
)

func newAssert(c compiler, result columnar.Type, args []operand) Expr {
	return c.lenient(result, func(out *columnar.Vector, in []*columnar.Vector, rows []columnar.Row) error {
		for _, row := range rows {
			if in[0].IsNull(row) || in[0].Ints[row] == 0 {
				return errAssertion
			}
			out.SetNull(row)
		}
		return nil
	}, args[0])
}
