package expr

import (
	"strings"

	"github.com/tezling/tezling/internal/base/memory"
	"github.com/tezling/tezling/internal/columnar"
	"github.com/tezling/tezling/internal/columnar/decimal"
)

// arguments evaluates the arguments of a function that is NULL where any of them is.
type arguments struct {
	args []operand
	in   []*columnar.Vector
	live []columnar.Row
}

func (c compiler) arguments(args []operand) arguments {
	return arguments{args, make([]*columnar.Vector, len(args)), columnar.Slice[columnar.Row](c.store)}
}

// eval fills a.in, and returns the rows at which no argument is NULL.
func (a *arguments) eval(batch *columnar.Batch, rows []columnar.Row) ([]columnar.Row, error) {
	for i, arg := range a.args {
		v, err := arg.Eval(batch, rows)
		if err != nil {
			return nil, err
		}
		a.in[i] = v
		rows = v.Present(a.live, rows)
	}
	return rows, nil
}

// kernel fills out at rows, where no argument is NULL. It may make rows NULL.
type kernel func(out *columnar.Vector, in []*columnar.Vector, rows []columnar.Row) error

type call struct {
	arguments
	kernel kernel
	out    *columnar.Vector
}

// strict returns a function that is NULL where any argument is.
func (c compiler) strict(result columnar.Type, k kernel, args ...operand) Expr {
	return &call{c.arguments(args), k, c.store.Vector(result)}
}

func (c *call) Eval(batch *columnar.Batch, rows []columnar.Row) (*columnar.Vector, error) {
	live, err := c.eval(batch, rows)
	if err != nil {
		return nil, err
	}
	resetFor(c.out, rows, live)
	return c.out, c.kernel(c.out, c.in, live)
}

// resetFor begins a batch in which those of rows are NULL that are not live.
func resetFor(out *columnar.Vector, rows, live []columnar.Row) {
	out.Reset()
	if len(live) == len(rows) {
		return
	}
	out.HasNulls = true
	for _, row := range rows {
		out.Nulls[row] = true
	}
	for _, row := range live {
		out.Nulls[row] = false
	}
}

// derive applies a kernel to one operand, at once if that is a constant.
func (c compiler) derive(result columnar.Type, k kernel, arg operand) operand {
	if arg.value == nil {
		return operand{Expr: c.strict(result, k, arg), Type: result}
	}
	passing := compiler{Mode: c.Mode, store: columnar.NewStore(memory.Unlimited())}
	v, err := passing.strict(result, k, passing.constant(arg.Type, *arg.value)).Eval(nil, columnar.FirstRows(1))
	if err != nil {
		// The error belongs to the first row that needs the value.
		return operand{Expr: c.strict(result, k, arg), Type: result}
	}
	value := v.Value(0)
	value.String = strings.Clone(value.String)
	return c.constant(result, value)
}

// slot reads and writes the values of one layout.
type slot[T any] struct {
	get func(v *columnar.Vector, row columnar.Row) T
	set func(v *columnar.Vector, row columnar.Row, x T)
}

var (
	intSlot = slot[int64]{
		func(v *columnar.Vector, row columnar.Row) int64 { return v.Ints[row] },
		func(v *columnar.Vector, row columnar.Row, x int64) { v.Ints[row] = x },
	}
	floatSlot = slot[float64]{
		func(v *columnar.Vector, row columnar.Row) float64 { return v.Floats[row] },
		func(v *columnar.Vector, row columnar.Row, x float64) { v.Floats[row] = x },
	}
	stringSlot = slot[string]{
		func(v *columnar.Vector, row columnar.Row) string { return v.Strings[row] },
		func(v *columnar.Vector, row columnar.Row, x string) { v.Strings[row] = x },
	}
	wideSlot = slot[decimal.Int128]{(*columnar.Vector).Int128, (*columnar.Vector).SetInt128}
)

// unary makes a kernel of a scalar body, which returns false for NULL. It costs three calls a row,
// so the commonest functions have loops of their own.
func unary[A, R any](from slot[A], to slot[R], body func(A) (R, bool)) kernel {
	return func(out *columnar.Vector, in []*columnar.Vector, rows []columnar.Row) error {
		for _, row := range rows {
			result, ok := body(from.get(in[0], row))
			if ok {
				to.set(out, row, result)
			} else {
				out.SetNull(row)
			}
		}
		return nil
	}
}

// binary is [unary] for two arguments.
func binary[A, B, R any](left slot[A], right slot[B], to slot[R], body func(A, B) (R, bool)) kernel {
	return func(out *columnar.Vector, in []*columnar.Vector, rows []columnar.Row) error {
		for _, row := range rows {
			result, ok := body(left.get(in[0], row), right.get(in[1], row))
			if ok {
				to.set(out, row, result)
			} else {
				out.SetNull(row)
			}
		}
		return nil
	}
}

// writing makes a kernel of a body that appends a new string to an empty buffer.
func (c compiler) writing(body func(dst []byte, in []*columnar.Vector, row columnar.Row) []byte) kernel {
	scratch := c.store.Scratch()
	var buffer []byte
	return func(out *columnar.Vector, in []*columnar.Vector, rows []columnar.Row) (err error) {
		scratch.Reset()
		for _, row := range rows {
			buffer = body(buffer[:0], in, row)
			out.Strings[row], err = scratch.Copy(columnar.Borrow(buffer))
			if err != nil {
				return err
			}
		}
		return nil
	}
}
