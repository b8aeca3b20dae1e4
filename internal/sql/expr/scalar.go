package expr

import (
	"errors"
	"slices"

	"github.com/tezling/tezling/internal/base/memory"
	"github.com/tezling/tezling/internal/columnar"
)

// This file has what most functions are made of: they have no code of their own in the vectorized
// engine, take their arguments as Java strings or numbers, and compute one row at a time.

// byRows builds a call for which the vectorized engine has no code of its own. It narrows the
// arguments to their types, and asks the row engine.
func byRows(build builder) builder {
	return func(c compiler, result columnar.Type, args []operand) Expr {
		if c.Vectorized {
			args = slices.Clone(args)
			for i, arg := range args {
				args[i] = c.narrow(arg)
			}
		}
		c.Vectorized = false
		return build(c, result, args)
	}
}

// onRows is [takes] with [byRows].
func onRows(build builder, result Kinds, args ...Kinds) Signature {
	return takes(byRows(build), result, args...)
}

func varying(kinds Kinds) Param { return Param{Kinds: kinds, Variable: true} }

func nullable(kinds Kinds) Param { return Param{Kinds: kinds, Null: true} }

// integer returns the value of a constant.
func (x operand) integer() int64 { return int64(x.value.Int.Lo) }

// asBytes converts a value to Hadoop's Text, and leaves a binary as it is.
func (c compiler) asBytes(x operand) operand {
	if x.Kind == columnar.Varchar {
		x = c.repair(x)
	}
	return c.convert(x, stringType)
}

// asJavaString converts a value to a text that is valid UTF-8.
func (c compiler) asJavaString(x operand) operand {
	if (texts | binaries).Has(x.Kind) {
		return c.repair(x)
	}
	return c.convert(x, stringType)
}

func (c compiler) asJavaStrings(args []operand) []operand {
	converted := make([]operand, len(args))
	for i, arg := range args {
		converted[i] = c.asJavaString(arg)
	}
	return converted
}

// errNull is how a [composer] returns NULL.
var errNull = errors.New("NULL")

// composer appends the string of a row to an empty buffer.
type composer func(dst []byte, in []*columnar.Vector, row columnar.Row) ([]byte, error)

func orNull(ok bool) error {
	if ok {
		return nil
	}
	return errNull
}

// composing is [compiler.writing] for a body that may return NULL, or fail.
func (c compiler) composing(body composer) kernel {
	scratch := c.store.Scratch()
	var buffer []byte
	return func(out *columnar.Vector, in []*columnar.Vector, rows []columnar.Row) error {
		scratch.Reset()
		for _, row := range rows {
			text, err := body(buffer[:0], in, row)
			if err == nil {
				buffer = text
				out.Strings[row], err = scratch.Copy(columnar.Borrow(text))
			}
			if errors.Is(err, errNull) {
				out.SetNull(row)
			} else if err != nil {
				return err
			}
		}
		return nil
	}
}

// roomFor is asked before a string is made whose size does not follow from that of the arguments.
func (c compiler) roomFor(size int64) error {
	const surelySmall = 64 << 10
	if size < surelySmall {
		return nil
	}
	return c.store.Account().Fits(memory.Vectors, 2*size)
}

// rewriting builds a function of one string, which is first converted by prepare.
func rewriting(prepare func(compiler, operand) operand, body func(dst []byte, text string) ([]byte, bool)) builder {
	return func(c compiler, result columnar.Type, args []operand) Expr {
		return c.strict(result, c.composing(func(dst []byte, in []*columnar.Vector, row columnar.Row) ([]byte, error) {
			dst, ok := body(dst, in[0].Strings[row])
			return dst, orNull(ok)
		}), prepare(c, args[0]))
	}
}

// measuring is [rewriting] for a result that is an integer.
func measuring(prepare func(compiler, operand) operand, body func(text string) int64) builder {
	return func(c compiler, result columnar.Type, args []operand) Expr {
		return c.strict(result, unary(stringSlot, intSlot, func(text string) (int64, bool) { return body(text), true }), prepare(c, args[0]))
	}
}

// eachRow makes a kernel of a body that sets one row.
func eachRow(body func(out *columnar.Vector, in []*columnar.Vector, row columnar.Row)) kernel {
	return func(out *columnar.Vector, in []*columnar.Vector, rows []columnar.Row) error {
		for _, row := range rows {
			body(out, in, row)
		}
		return nil
	}
}

// lenientCall is a function whose kernel also gets the rows at which arguments are NULL.
type lenientCall struct {
	args   []operand
	in     []*columnar.Vector
	kernel kernel
	out    *columnar.Vector
}

func (c compiler) lenient(result columnar.Type, k kernel, args ...operand) Expr {
	return &lenientCall{args, make([]*columnar.Vector, len(args)), k, c.store.Vector(result)}
}

func (l *lenientCall) Eval(batch *columnar.Batch, rows []columnar.Row) (_ *columnar.Vector, err error) {
	for i, arg := range l.args {
		l.in[i], err = arg.Eval(batch, rows)
		if err != nil {
			return nil, err
		}
	}
	l.out.Reset()
	return l.out, l.kernel(l.out, l.in, rows)
}
