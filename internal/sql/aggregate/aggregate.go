// Package aggregate holds Hive's aggregate functions. Each keeps a state for many groups at once.
package aggregate

import (
	"fmt"
	"slices"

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
}

const generic = "org.apache.hadoop.hive.ql.udf.generic.GenericUDAF"

var integers = []columnar.Kind{columnar.TinyInt, columnar.SmallInt, columnar.Int, columnar.BigInt}

//go:generate go test -run TestHookHasTheTable . -update

// Functions lists the aggregates. The hook's allow-list is made from it.
var Functions = []Function{
	{generic + "BloomFilter$GenericUDAFBloomFilterEvaluator", "bloom_filter", columnar.Kinds()[columnar.Boolean:columnar.DayTime], false, newBloom},
	{generic + "Count$GenericUDAFCountEvaluator", "count", columnar.Kinds(), true, newCount},
	{generic + "Max$GenericUDAFMaxEvaluator", "max", columnar.Kinds(), false, newExtreme(1)},
	{generic + "Min$GenericUDAFMinEvaluator", "min", columnar.Kinds(), false, newExtreme(-1)},
	{generic + "Sum$GenericUDAFSumDouble", "sum", []columnar.Kind{columnar.Float, columnar.Double}, false, newFloatSum},
	{generic + "Sum$GenericUDAFSumHiveDecimal", "sum", []columnar.Kind{columnar.Decimal}, false, newDecimalSum},
	{generic + "Sum$GenericUDAFSumLong", "sum", integers, false, newIntegerSum},
}

// New returns the states of a call, or an error if it has no twin.
func New(call Call, mode expr.Mode, alloc hold.Alloc) (States, error) {
	for _, f := range Functions {
		if f.Class == call.Function && f.accepts(call) {
			return f.states(setup{call, mode, alloc}), nil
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
	return slices.Contains(f.Kinds, arg.Kind) && arg.Kind.Layout() == call.Type.Kind.Layout() && arg.Scale == call.Type.Scale
}

// cells is a value for each group, and whether the group has had a row.
type cells[T any] struct {
	alloc  hold.Alloc
	values hold.Array[T]
	seen   hold.Array[bool]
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
		if group := first + int(row); c.seen.Items[group] {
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
