package expr

import "github.com/tezling/tezling/internal/columnar"

var condition = Param{Kinds: booleans, Null: true}

// choosing returns a signature for each way in which branches are brought to the result's type.
func choosing(build builder, arrange func(s *Signature, branch Param)) (list []Signature) {
	for _, way := range []struct{ result, others Kinds }{
		{anyKind | instants, 0}, {integers, integers}, {decimals, integers}, {doubles, integers}, {plainTexts, texts},
	} {
		form := Signature{Result: way.result, Short: Computes, build: build}
		arrange(&form, Param{Kinds: way.others, AsResult: true, Null: true})
		list = append(list, form)
	}
	return list
}

var (
	ifForms = choosing(newChoice, func(s *Signature, branch Param) { s.Args = []Param{condition, branch, branch} })

	whenForms = append(
		choosing(newChoice, func(s *Signature, branch Param) { s.More = []Param{condition, branch} }),
		choosing(newChoice, func(s *Signature, branch Param) { s.More, s.Last = []Param{condition, branch}, []Param{branch} })...)

	coalesceForms = choosing(newCoalesce, func(s *Signature, branch Param) { s.More = []Param{branch} })
)

// choice is IF, CASE or COALESCE. A branch is evaluated only for the rows that reach it.
type choice struct {
	branches []branch
	// skipNulls passes a row on to the next branch if this one is NULL there.
	skipNulls bool

	undecided splitter
	live      []columnar.Row
	out       *columnar.Vector
}

type branch struct {
	when picker // nil to take every row
	then Expr
}

func (c compiler) choice(result columnar.Type) *choice {
	return &choice{undecided: c.splitter(), live: columnar.Slice[columnar.Row](c.store), out: c.store.Vector(result)}
}

func newChoice(c compiler, result columnar.Type, args []operand) Expr {
	choice := c.choice(result)
	for ; len(args) >= 2; args = args[2:] {
		choice.branches = append(choice.branches, branch{c.picker(args[0]), c.convert(args[1], result)})
	}
	for _, otherwise := range args {
		choice.branches = append(choice.branches, branch{then: c.convert(otherwise, result)})
	}
	return choice
}

func newCoalesce(c compiler, result columnar.Type, args []operand) Expr {
	choice := c.choice(result)
	choice.skipNulls = true
	for _, arg := range args {
		choice.branches = append(choice.branches, branch{then: c.convert(arg, result)})
	}
	return choice
}

func (c *choice) Eval(batch *columnar.Batch, rows []columnar.Row) (*columnar.Vector, error) {
	c.out.Reset()
	for _, b := range c.branches {
		taken, err := c.take(b, batch, rows)
		if err != nil {
			return nil, err
		}
		if len(taken) == len(rows) {
			return c.out, nil
		}
		rows = c.undecided.without(rows, taken)
	}
	for _, row := range rows {
		c.out.SetNull(row)
	}
	return c.out, nil
}

// take fills the rows that a branch decides, and returns them.
func (c *choice) take(b branch, batch *columnar.Batch, rows []columnar.Row) (_ []columnar.Row, err error) {
	if b.when != nil {
		rows, err = b.when.pick(batch, rows)
	}
	if err != nil || len(rows) == 0 {
		return nil, err
	}
	v, err := b.then.Eval(batch, rows)
	if err != nil {
		return nil, err
	}
	live := v.Present(c.live, rows)
	copyRows(c.out, v, live)
	if c.skipNulls || len(live) == len(rows) {
		return live, nil
	}
	for _, row := range rows {
		if v.Nulls[row] {
			c.out.SetNull(row)
		}
	}
	return rows, nil
}
