package expr

import "github.com/tezling/tezling/internal/columnar"

// sharing builds an expression that uses an operand in several places, and computes that operand once.
// A second evaluation would overwrite the first one's vector, and rand() would give another value.
func sharing(arg operand, build func(arg operand) Expr) Expr {
	if arg.value != nil {
		return build(arg)
	}
	s := &shared{arg: arg.Expr}
	s.body = build(operand{Expr: &s.computed, Type: arg.Type})
	return s
}

type shared struct {
	arg, body Expr
	computed  computed
}

func (s *shared) Eval(batch *columnar.Batch, rows []columnar.Row) (_ *columnar.Vector, err error) {
	s.computed.vector, err = s.arg.Eval(batch, rows)
	if err != nil {
		return nil, err
	}
	return s.body.Eval(batch, rows)
}

type computed struct{ vector *columnar.Vector }

func (c *computed) Eval(*columnar.Batch, []columnar.Row) (*columnar.Vector, error) {
	return c.vector, nil
}
