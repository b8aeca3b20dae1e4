package expr

import "github.com/tezling/tezling/internal/columnar"

var booleanType = columnar.Type{Kind: columnar.Boolean}

// picker is a condition that selects rows without a vector of booleans in between.
type picker interface {
	// pick returns those of rows at which the condition is true. They last until the next call.
	pick(batch *columnar.Batch, rows []columnar.Row) ([]columnar.Row, error)
}

func (c compiler) picker(condition operand) picker {
	direct, ok := condition.Expr.(picker)
	if ok {
		return direct
	}
	return c.predicate(isNonzero, condition)
}

func isNonzero(out []columnar.Row, in []*columnar.Vector, rows []columnar.Row) []columnar.Row {
	return interval{0, 0, true}.pick(out, in[0].Ints, rows)
}

// matcher selects from rows, where no argument is NULL, those that pass.
type matcher func(out []columnar.Row, in []*columnar.Vector, rows []columnar.Row) []columnar.Row

// matching makes a matcher of a scalar body.
func matching[A any](from slot[A], body func(A) bool) matcher {
	return func(out []columnar.Row, in []*columnar.Vector, rows []columnar.Row) []columnar.Row {
		n := 0
		for _, row := range rows {
			out[n] = row
			n += columnar.OneIf(body(from.get(in[0], row)))
		}
		return out[:n]
	}
}

// predicate is a condition that is NULL where any argument is.
type predicate struct {
	arguments
	match  matcher
	store  *columnar.Store
	picked []columnar.Row
	out    *columnar.Vector // nil while it serves only as a filter

	// What is known of the codes of the only argument's dictionary.
	dictionary *columnar.Dictionary
	verdicts   []byte
	scratch    *columnar.Scratch
	fresh      []columnar.Row
}

// The verdicts on a code. The lowest bit says whether it passes.
const (
	untested = 0
	passes   = 1
	fails    = 2
)

func (c compiler) predicate(match matcher, args ...operand) *predicate {
	return &predicate{
		arguments: c.arguments(args), match: match, store: c.store, scratch: c.store.Scratch(),
		picked: columnar.Slice[columnar.Row](c.store), fresh: columnar.Slice[columnar.Row](c.store),
	}
}

func (p *predicate) pick(batch *columnar.Batch, rows []columnar.Row) ([]columnar.Row, error) {
	live, err := p.eval(batch, rows)
	if err != nil {
		return nil, err
	}
	return p.pickLive(live)
}

func (p *predicate) pickLive(live []columnar.Row) ([]columnar.Row, error) {
	switch {
	case len(live) == 0:
		return live, nil
	case len(p.in) == 1 && p.in[0].Constant:
		passed := p.match(p.picked, p.in, live[:1])
		return live[:len(live)*len(passed)], nil
	case len(p.in) == 1 && p.in[0].Dictionary != nil:
		return p.pickByCode(p.in[0], live)
	}
	return p.match(p.picked, p.in, live), nil
}

// pickByCode tests each code once, at the first row that has it.
func (p *predicate) pickByCode(v *columnar.Vector, live []columnar.Row) ([]columnar.Row, error) {
	if v.Dictionary != p.dictionary {
		p.scratch.Reset()
		verdicts, err := p.scratch.Take(v.Dictionary.Size)
		if err != nil {
			return nil, err
		}
		clear(verdicts)
		p.dictionary, p.verdicts = v.Dictionary, verdicts
	}
	verdicts, codes, fresh := p.verdicts, v.Codes, p.fresh[:0]
	for _, row := range live {
		if verdicts[codes[row]] == untested {
			verdicts[codes[row]] = fails
			fresh = append(fresh, row)
		}
	}
	for _, row := range p.match(p.fresh, p.in, fresh) {
		verdicts[codes[row]] = passes
	}
	out, n := p.picked, 0
	for _, row := range live {
		out[n] = row
		n += int(verdicts[codes[row]] & passes)
	}
	return out[:n], nil
}

func (p *predicate) Eval(batch *columnar.Batch, rows []columnar.Row) (*columnar.Vector, error) {
	live, err := p.eval(batch, rows)
	if err != nil {
		return nil, err
	}
	if p.out == nil {
		p.out = p.store.Vector(booleanType)
	}
	resetFor(p.out, rows, live)
	fill(p.out.Ints, live, 0)
	passed, err := p.pickLive(live)
	fill(p.out.Ints, passed, 1)
	return p.out, err
}
