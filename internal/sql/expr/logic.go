package expr

import "github.com/tezling/tezling/internal/columnar"

func connective(build builder) []Signature {
	return []Signature{takes(build, booleans).andMore(Param{Kinds: booleans, Null: true})}
}

// junction is AND or OR. A term sees only the rows that earlier terms left undecided.
type junction struct {
	terms    []operand
	pickers  []picker
	decisive int64 // the value of a term that settles the result
	open     []columnar.Row
	out      *columnar.Vector
}

func (c compiler) junction(terms []operand, decisive int64) junction {
	j := junction{terms: terms, decisive: decisive, open: columnar.Slice[columnar.Row](c.store), out: c.store.Vector(booleanType)}
	for _, term := range terms {
		j.pickers = append(j.pickers, c.picker(term))
	}
	return j
}

func (j *junction) Eval(batch *columnar.Batch, rows []columnar.Row) (*columnar.Vector, error) {
	out := j.out
	out.Reset()
	fill(out.Ints, rows, 1-j.decisive)
	for _, term := range j.terms {
		v, err := term.Eval(batch, rows)
		if err != nil {
			return nil, err
		}
		open := j.open[:0]
		for _, row := range rows {
			switch {
			case v.IsNull(row):
				out.SetNull(row)
			case v.Ints[row] == j.decisive:
				out.Ints[row], out.Nulls[row] = j.decisive, false
				continue
			}
			open = append(open, row)
		}
		rows = open
	}
	return out, nil
}

type and struct{ junction }

func newAnd(c compiler, _ columnar.Type, terms []operand) Expr { return &and{c.junction(terms, 0)} }

func (a *and) pick(batch *columnar.Batch, rows []columnar.Row) (_ []columnar.Row, err error) {
	for _, term := range a.pickers {
		rows, err = term.pick(batch, rows)
		if err != nil || len(rows) == 0 {
			break
		}
	}
	return rows, err
}

type or struct {
	junction
	failing, passing splitter
}

func newOr(c compiler, _ columnar.Type, terms []operand) Expr {
	return &or{c.junction(terms, 1), c.splitter(), c.splitter()}
}

func (o *or) pick(batch *columnar.Batch, rows []columnar.Row) ([]columnar.Row, error) {
	rest := rows
	for _, term := range o.pickers {
		passed, err := term.pick(batch, rest)
		if err != nil {
			return nil, err
		}
		rest = o.failing.without(rest, passed)
		if len(rest) == 0 {
			break
		}
	}
	return o.passing.without(rows, rest), nil
}

var notForms = []Signature{takes(newNot, booleans, booleans)}

func newNot(c compiler, _ columnar.Type, args []operand) Expr {
	return c.predicate(interval{0, 0, false}.match, args[0])
}

// total is a condition that is never NULL.
type total struct {
	picker
	out *columnar.Vector
}

func (t total) Eval(batch *columnar.Batch, rows []columnar.Row) (*columnar.Vector, error) {
	passed, err := t.pick(batch, rows)
	fill(t.out.Ints, rows, 0)
	fill(t.out.Ints, passed, 1)
	return t.out, err
}

// totalOf is true where a condition is true, or else where it is not.
func (c compiler) totalOf(condition picker, holds bool) Expr {
	if !holds {
		condition = complement{condition, c.splitter()}
	}
	return total{condition, c.store.Vector(booleanType)}
}

type complement struct {
	of picker
	splitter
}

func (c complement) pick(batch *columnar.Batch, rows []columnar.Row) ([]columnar.Row, error) {
	passed, err := c.of.pick(batch, rows)
	return c.without(rows, passed), err
}

type notNull struct{ arguments }

func (n *notNull) pick(batch *columnar.Batch, rows []columnar.Row) ([]columnar.Row, error) {
	return n.eval(batch, rows)
}

func nullTest(wantNull bool) []Signature {
	build := func(c compiler, _ columnar.Type, args []operand) Expr {
		return c.totalOf(&notNull{c.arguments(args)}, !wantNull)
	}
	return []Signature{takes(build, booleans, anyKind|voids|instants)}
}

func truthTest(truth, holds bool) []Signature {
	build := func(c compiler, _ columnar.Type, args []operand) Expr {
		return c.totalOf(c.predicate(interval{0, 0, truth}.match, args[0]), holds)
	}
	return []Signature{takes(build, booleans, booleans)}
}
