package expr

import (
	endian "encoding/binary"

	"github.com/tezling/tezling/internal/base/murmur"
	"github.com/tezling/tezling/internal/columnar"
	"github.com/tezling/tezling/internal/sql/hashes"
)

// A semijoin filter drops rows that a later join would drop. Its arguments are a value, and constants that
// another vertex has computed. If one is NULL, that vertex had no rows.
const (
	// Within has the least and the greatest key, of the value's type. That is no float, and its
	// bytes decide the order of a string.
	Within = "within"
	// InBloom has a [hashes.Bloom].
	InBloom = "in_bloom_filter"
)

func isSemijoin(node Node) bool {
	args := node.Args
	if node.Type.Kind != columnar.Boolean || len(args) < 2 || !args[1].isConstant() {
		return false
	}
	if node.Function == InBloom {
		return len(args) == 2 && args[1].Type.Kind == columnar.Binary
	}
	alike := func(bound Node) bool {
		return bound.isConstant() && bound.Type.Kind == args[0].Type.Kind && bound.Type.Scale == args[0].Type.Scale
	}
	return len(args) == 3 && alike(args[1]) && alike(args[2])
}

func (c compiler) semijoin(node Node) (operand, error) {
	if !isSemijoin(node) {
		return operand{}, &NoTwinError{Function: node.Function, TypesAtFault: true}
	}
	subject, err := c.compile(node.Args[0])
	if err != nil {
		return operand{}, err
	}
	first, last := *node.Args[1].Constant, *node.Args[len(node.Args)-1].Constant
	if first.Null || last.Null {
		return c.constant(node.Type, columnar.Value{}), nil
	}
	test := func(v *columnar.Vector, row columnar.Row) bool {
		x := v.Value(row)
		return x.Compare(first) >= 0 && x.Compare(last) <= 0
	}
	switch {
	case node.Function == InBloom:
		filter, err := hashes.ParseBloom(columnar.Bytes(first.String))
		if err != nil {
			return operand{}, err
		}
		test = filter.MayHave
	case subject.Kind.Layout() == columnar.InInts:
		low, high := int64(first.Int.Lo), int64(last.Int.Lo)
		test = func(v *columnar.Vector, row columnar.Row) bool { return v.Ints[row] >= low && v.Ints[row] <= high }
	}
	return operand{Type: node.Type, Expr: c.strict(node.Type, func(out *columnar.Vector, in []*columnar.Vector, rows []columnar.Row) error {
		for _, row := range rows {
			out.Ints[row] = int64(columnar.OneIf(test(in[0], row)))
		}
		return nil
	}, subject)}, nil
}

func withinCondition(args []Node) []columnar.Condition {
	if args[1].Constant.Null || args[2].Constant.Null {
		return nullCondition(args[0], columnar.Condition{})
	}
	return spanCondition(args[0], [2]*Node{&args[1], &args[2]})
}

var murmurForms = []Signature{takes(newMurmur, ints).andMore(Param{Kinds: booleans | numbers | texts | dates})}

// newMurmur makes one key of several, for their Bloom filter.
func newMurmur(c compiler, result columnar.Type, args []operand) Expr {
	m := &murmurCall{args: args, out: c.store.Vector(result), vectorized: c.Vectorized}
	if c.Vectorized && len(args) == 2 && args[0].value == nil && args[1].value == nil {
		whole := integers | booleans
		m.asStored = (whole|texts).Has(args[0].Kind) && whole.Has(args[1].Kind) || texts.Has(args[0].Kind) && texts.Has(args[1].Kind)
	}
	return m
}

type murmurCall struct {
	args       []operand
	out        *columnar.Vector
	vectorized bool
	// asStored says that the vectorized engine has code for these arguments, which takes every integer for a BIGINT.
	asStored bool
}

func (m *murmurCall) Eval(batch *columnar.Batch, rows []columnar.Row) (*columnar.Vector, error) {
	m.out.Reset()
	clear(m.out.Ints)
	for _, arg := range m.args {
		v, err := arg.Eval(batch, rows)
		if err != nil {
			return nil, err
		}
		for _, row := range rows {
			m.out.Ints[row] = int64(31*int32(m.out.Ints[row]) + m.hash(v, row))
		}
	}
	return m.out, nil
}

func (m *murmurCall) hash(v *columnar.Vector, row columnar.Row) int32 {
	switch {
	case v.IsNull(row):
		return 0
	case !m.asStored:
		return hashes.Column(v, row, m.vectorized)
	case v.Strings != nil:
		return murmur.Sum32(columnar.Bytes(v.Strings[row]), murmur.Seed)
	}
	var room [8]byte
	return murmur.Sum32(endian.BigEndian.AppendUint64(room[:0], uint64(v.Ints[row])), murmur.Seed)
}
