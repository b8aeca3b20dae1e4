// Package aggregate holds Hive's aggregate functions. Each keeps a state for many groups at once.
package aggregate

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/tezling/tezling/internal/columnar"
	"github.com/tezling/tezling/internal/sql/expr"
	"github.com/tezling/tezling/internal/sql/hold"
)

// Call is an aggregate as Hive planned it.
type Call struct {
	Function string // the Java class of its evaluator
	Merges   bool   // its argument is a partial result
	Args     []expr.Node
	Type     columnar.Type
	Distinct bool  // it leaves out repeated arguments, which must come together
	Entries  int64 // how many values a Bloom filter is made for
	// When, unless it is nil, leaves out the rows in which it is NULL.
	When *expr.Node
}

// States is one aggregate of groups that are numbered from 0. Its caller leaves NULLs out.
type States interface {
	// Reserve makes room for so many groups in all, and for adding some rows of v, which is nil if
	// there is no argument. It may be called again after an error.
	Reserve(groups int, v *columnar.Vector, rows []columnar.Row) error
	// Add adds each row to the group ids[row].
	Add(ids []int32, v *columnar.Vector, rows []columnar.Row)
	// Results fills the first n rows of a vector, which was reset, with those of the groups from first on.
	Results(first, n int, into *columnar.Vector)
	// Reset forgets the groups, and keeps the memory.
	Reset()
	// Free forgets the groups, and gives the memory back.
	Free()
}

// Function is an aggregate that has a twin.
type Function struct {
	Class, Name string
	Kinds       []columnar.Kind // of its one argument
	MayLackArg  bool

	states func(setup) States
}

type setup struct {
	Call
	mode  expr.Mode
	alloc hold.Alloc
	// fromZero makes the sum of no rows 0, and not NULL.
	fromZero bool
}

const generic = "org.apache.hadoop.hive.ql.udf.generic.GenericUDAF"

const udaf = "org.apache.hadoop.hive.ql.udf.UDAF"

const sketchOf, sketchName = generic + "ComputeBitVectorHLL$GenericUDAF", "compute_bit_vector_hll"

func kinds(first, last columnar.Kind, more ...columnar.Kind) []columnar.Kind {
	return append(columnar.Kinds()[first:last+1:last+1], more...)
}

var (
	integers  = kinds(columnar.TinyInt, columnar.BigInt)
	decimals  = kinds(columnar.Decimal, columnar.Decimal)
	inexact   = kinds(columnar.Float, columnar.Double, columnar.String, columnar.Varchar, columnar.Char)
	ordered   = kinds(columnar.Void, columnar.Array, columnar.Struct)
	measured  = kinds(columnar.TinyInt, columnar.Char, columnar.Struct)
	composite = kinds(columnar.Struct, columnar.Struct)
	// A set of floats would keep every NaN.
	hashable = slices.Concat(kinds(columnar.Boolean, columnar.BigInt), kinds(columnar.Decimal, columnar.Timestamp, columnar.Array, columnar.Struct))
)

//go:generate go test -run TestHookHasTheTable . -update

// Functions lists the aggregates. The hook's allow-list is made from it. A function of two arguments takes them as
// a struct. A struct or an array is also the partial result of most.
var Functions = []Function{
	{generic + "BloomFilter$GenericUDAFBloomFilterEvaluator", "bloom_filter", kinds(columnar.Boolean, columnar.Timestamp), false, newBloom},
	{generic + "Count$GenericUDAFCountEvaluator", "count", columnar.Kinds(), true, newCount},
	{generic + "Max$GenericUDAFMaxEvaluator", "max", ordered, false, newExtreme(1)},
	{generic + "Min$GenericUDAFMinEvaluator", "min", ordered, false, newExtreme(-1)},
	{generic + "Sum$GenericUDAFSumDouble", "sum", inexact, false, newFloatSum},
	{generic + "Sum$GenericUDAFSumHiveDecimal", "sum", decimals, false, newDecimalSum},
	{generic + "Sum$GenericUDAFSumLong", "sum", integers, false, newIntegerSum},
	{generic + "SumEmptyIsZero$SumDoubleZeroIfEmpty", "$sum0", inexact, false, fromZero(newFloatSum)},
	{generic + "SumEmptyIsZero$SumHiveDecimalZeroIfEmpty", "$sum0", decimals, false, fromZero(newDecimalSum)},
	{generic + "SumEmptyIsZero$SumLongZeroIfEmpty", "$sum0", integers, false, fromZero(newIntegerSum)},

	{generic + "Average$GenericUDAFAverageEvaluatorDecimal", "avg", append(decimals, composite...), false, newDecimalMean},
	{generic + "Average$GenericUDAFAverageEvaluatorDouble", "avg", measured, false, mean.states},
	{generic + "Variance$GenericUDAFVarianceEvaluator", "var_pop", measured, false, spread(0, itself).states},
	{generic + "VarianceSample$GenericUDAFVarianceSampleEvaluator", "var_samp", measured, false, spread(1, itself).states},
	{generic + "Std$GenericUDAFStdEvaluator", "stddev_pop", measured, false, spread(0, math.Sqrt).states},
	{generic + "StdSample$GenericUDAFStdSampleEvaluator", "stddev_samp", measured, false, spread(1, math.Sqrt).states},
	{generic + "Covariance$GenericUDAFCovarianceEvaluator", "covar_pop", composite, false, covariance(0).states},
	{generic + "CovarianceSample$GenericUDAFCovarianceSampleEvaluator", "covar_samp", composite, false, covariance(1).states},
	{generic + "Correlation$GenericUDAFCorrelationEvaluator", "corr", composite, false, correlation.states},

	{sketchOf + "LongStatsEvaluator", sketchName, append(integers, columnar.Binary), false, newSketches},
	{sketchOf + "DoubleStatsEvaluator", sketchName, kinds(columnar.Float, columnar.Double, columnar.Binary), false, newSketches},
	{sketchOf + "DecimalStatsEvaluator", sketchName, append(decimals, columnar.Binary), false, newSketches},
	{sketchOf + "StringStatsEvaluator", sketchName, kinds(columnar.String, columnar.Binary), false, newSketches},
	{sketchOf + "DateStatsEvaluator", sketchName, kinds(columnar.Binary, columnar.Date), false, newSketches},
	{sketchOf + "TimestampStatsEvaluator", sketchName, []columnar.Kind{columnar.Binary, columnar.Timestamp}, false, newSketches},

	{generic + "MkCollectionEvaluator LIST", "collect_list", kinds(columnar.Boolean, columnar.Struct), false, newList},
	{generic + "MkCollectionEvaluator SET", "collect_set", hashable, false, newSet},
	{udaf + "Percentile$PercentileLongEvaluator", "percentile", composite, false, newPercentiles},
	{udaf + "Percentile$PercentileLongArrayEvaluator", "percentile", composite, false, newPercentiles},
}

// Collects reports whether the result of an evaluator's class shows the order of its rows.
func Collects(class string) bool { return strings.HasPrefix(class, generic+"MkCollectionEvaluator") }

// New returns the states of a call, or an error if it has no twin.
func New(call Call, mode expr.Mode, alloc hold.Alloc) (States, error) {
	for _, f := range Functions {
		if f.Class == call.Function && f.accepts(call) {
			return f.states(setup{Call: call, mode: mode, alloc: alloc}), nil
		}
	}
	var types []columnar.Type
	for _, arg := range call.Args {
		types = append(types, arg.Type)
	}
	return nil, fmt.Errorf("the aggregate %s of %v, as %v, has no Go twin", call.Function, types, call.Type)
}

func (f Function) accepts(call Call) bool {
	if f.Name == "count" && call.Type.Kind != columnar.BigInt {
		return false
	}
	if f.Name == "count" && call.Distinct {
		return len(call.Args) > 0 && !call.Merges
	}
	if len(call.Args) != 1 {
		return len(call.Args) == 0 && f.MayLackArg && !call.Merges
	}
	arg := call.Args[0].Type
	if f.Name == "count" {
		return !call.Merges || arg.Kind == columnar.BigInt
	}
	if f.Name == "bloom_filter" {
		sized := call.Entries > 0 && call.Entries < maxBloomEntries && call.Type.Kind == columnar.Binary
		return sized && slices.Contains(f.Kinds, arg.Kind) && (!call.Merges || arg.Kind == columnar.Binary)
	}
	return slices.Contains(f.Kinds, arg.Kind) && f.yields(arg, call)
}

// yields checks the types on which the states rely, since the plan comes from outside.
func (f Function) yields(arg columnar.Type, call Call) bool {
	result := call.Type
	switch f.Name {
	case "max", "min", "sum", "$sum0":
		if f.Name != "max" && f.Name != "min" && arg.Kind.Layout() == columnar.InStrings {
			return result.Kind == columnar.Double
		}
		return arg.Kind.Layout() == result.Kind.Layout() && arg.Scale == result.Scale
	case sketchName:
		return result.Kind == columnar.Binary && call.Merges == (arg.Kind == columnar.Binary)
	case "collect_list", "collect_set":
		return call.Merges && arg.Kind == columnar.Array && result == arg || !call.Merges && result == columnar.ArrayOf(arg)
	}
	isState := func(t columnar.Type) bool { return t.Kind == columnar.Struct && len(t.Parts()) >= 2 }
	return (isState(arg) || !call.Merges && arg.Kind != columnar.Struct) &&
		(isState(result) || result.Kind == columnar.Double || f.Name == "avg" && result.Kind == columnar.Decimal ||
			f.Name == "percentile" && result.Kind == columnar.Array)
}

// cells is a value for each group, and whether the group has had a row.
type cells[T any] struct {
	alloc  hold.Alloc
	values hold.Array[T]
	seen   hold.Array[bool]
	// neverNull gives a group that has had no row the zero value.
	neverNull bool
}

func (c *cells[T]) Reserve(groups int, _ *columnar.Vector, _ []columnar.Row) error {
	err := c.values.Pad(c.alloc, groups)
	if err != nil {
		return err
	}
	return c.seen.Pad(c.alloc, groups)
}

// results calls set for each group that has had a row, and makes the others NULL.
func (c *cells[T]) results(first, n int, into *columnar.Vector, set func(columnar.Row, T)) {
	for _, row := range columnar.FirstRows(n) {
		if group := first + int(row); c.neverNull || c.seen.Items[group] {
			set(row, c.values.Items[group])
		} else {
			into.SetNull(row)
		}
	}
}

func (c *cells[T]) Reset() {
	c.values.Reset()
	c.seen.Reset()
}

func (c *cells[T]) Free() {
	c.values.Free()
	c.seen.Free()
}
