package expr

import (
	"errors"

	"github.com/tezling/tezling/internal/columnar"
	"github.com/tezling/tezling/internal/columnar/packed"
	"github.com/tezling/tezling/internal/sql/hashes"
)

// This file has the functions that Hive's planner adds to a statement which writes.

// Stored is the function of a node that brings a value within its type, as happens when Hive makes a Java object of it.
const Stored = "stored value"

func (c compiler) stored(node Node) (operand, error) {
	x, err := c.compile(node.Args[0])
	switch {
	case err != nil || !c.Vectorized:
		return x, err
	case x.Length > 0:
		return c.repair(x), nil
	}
	return c.narrow(x), nil
}

var (
	// The hook adds the two columns of Hive's table of errors.
	distinctCountForms = forms(
		onRows(newDistinctCount, bigInts, binaries).andConstant(binaries).andConstant(binaries).needs("hive.stats.ndv.algo=hll").failing())

	constraintForms = forms(onRows(newConstraint, booleans).and(nullable(booleans)).failing())
	violationForms  = forms(onRows(newViolation, ints).andMore(anyValue).failing())

	errConstraint = errors.New("either CHECK or NOT NULL constraint violated")
	errViolation  = errors.New("cardinality violation in MERGE: a row of the target matches several of the source")
)

func doublesIn(x operand) (values []float64) {
	for bytes := x.value.String; len(bytes) >= 8; bytes = bytes[8:] {
		values = append(values, packed.Item{Body: bytes}.Float())
	}
	return values
}

func newDistinctCount(c compiler, result columnar.Type, args []operand) Expr {
	bias := hashes.Bias{Estimates: doublesIn(args[1]), Errors: doublesIn(args[2])}
	bias.Estimates = bias.Estimates[:min(len(bias.Estimates), len(bias.Errors))]
	return c.strict(result, func(out *columnar.Vector, in []*columnar.Vector, rows []columnar.Row) error {
		for _, row := range rows {
			var sketch hashes.Sketch
			if in[0].Strings[row] == "" {
				out.SetNull(row)
			} else if err := sketch.Merge(columnar.Bytes(in[0].Strings[row])); err != nil {
				return err
			}
			out.Ints[row] = sketch.Estimate(bias)
		}
		return nil
	}, args[0])
}

func newConstraint(c compiler, result columnar.Type, args []operand) Expr {
	return c.lenient(result, func(out *columnar.Vector, in []*columnar.Vector, rows []columnar.Row) error {
		for _, row := range rows {
			if in[0].IsNull(row) || in[0].Ints[row] == 0 {
				return errConstraint
			}
			out.Ints[row] = 1
		}
		return nil
	}, args[0])
}

func newViolation(c compiler, result columnar.Type, _ []operand) Expr {
	return c.strict(result, func(_ *columnar.Vector, _ []*columnar.Vector, rows []columnar.Row) error {
		if len(rows) > 0 {
			return errViolation
		}
		return nil
	})
}

// RowID is the type of ROW__ID.
var RowID = columnar.StructOf([]string{"writeid", "bucketid", "rowid"}, bigIntType, columnar.Type{Kind: columnar.Int}, bigIntType)

// BucketOf returns the bucket within the second field of a ROW__ID. Its top three bits are a version.
func BucketOf(property int64) int64 {
	if property>>29 == 0 {
		return property
	}
	return property >> 16 & 0xfff
}

// Hive casts a ROW__ID to find its bucket.
var bucketForm = takes(measuring(asItIs, func(id string) int64 { return BucketOf(packed.At(id, 1).Int()) }), ints, structs).
	accepting(func(args []Node) bool { return args[0].Type == RowID })
