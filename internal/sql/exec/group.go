package exec

import (
	"errors"

	"github.com/tezling/tezling/internal/columnar"
	"github.com/tezling/tezling/internal/sql/aggregate"
	"github.com/tezling/tezling/internal/sql/expr"
	"github.com/tezling/tezling/internal/sql/hold"
)

// GroupBy describes a GROUP BY, whose rows are its keys and then its aggregates.
type GroupBy struct {
	// Partial says that rows come in any order, and that a key may be yielded more than once.
	// Otherwise the rows of a key come together.
	Partial    bool
	Keys       []expr.Node
	Aggregates []aggregate.Call
	Sets       Sets // only if it is partial
	// NeedsInput says that no input yields no row, even without keys.
	NeedsInput bool
}

// Types returns the types of the result.
func (g GroupBy) Types() []columnar.Type {
	types := Types(g.Keys)
	for _, call := range g.Aggregates {
		types = append(types, call.Type)
	}
	return types
}

// GroupBy returns the operator of a GROUP BY. Without keys it yields one row.
func (q *Query) GroupBy(spec GroupBy, next Operator) (Operator, error) {
	hashed := spec.Partial && len(spec.Keys) > 0
	for _, call := range spec.Aggregates {
		if call.Distinct && spec.Partial || call.Entries > 0 && len(spec.Keys) > 0 {
			return nil, errors.New("an aggregate does not suit its GROUP BY")
		}
	}
	if sets := spec.Sets; sets.IDs != nil && (!hashed || sets.At < 0 || sets.At >= min(len(spec.Keys), 64) || spec.Keys[sets.At].Type.Kind != columnar.BigInt) {
		return nil, errors.New("grouping sets do not suit their GROUP BY")
	}
	if hashed {
		return q.hashGroups(spec, next)
	}
	return q.sortedGroups(spec, next)
}

// grouping is what both ways of grouping share: the aggregates, and the batches of results.
type grouping struct {
	next   Operator
	keys   *Projection
	args   []*Projection
	whens  []*Projection
	states []aggregate.States

	values  []*columnar.Vector // each aggregate's argument in the present batch, or nil
	ids     []int32            // each row's group
	present []columnar.Row

	results []*columnar.Vector
	out     columnar.Batch
}

func (q *Query) newGrouping(spec GroupBy, alloc hold.Alloc, next Operator) (*grouping, error) {
	keys, err := q.Project(spec.Keys)
	if err != nil {
		return nil, err
	}
	g := &grouping{next: next, keys: keys, values: make([]*columnar.Vector, len(spec.Aggregates))}
	g.ids, g.present = columnar.Slice[int32](q.Store), columnar.Slice[columnar.Row](q.Store)
	for _, call := range spec.Aggregates {
		states, err := aggregate.New(call, q.Mode, alloc)
		if err != nil {
			return nil, err
		}
		q.AtClose(states.Free)
		args, err := q.Project(call.Args)
		if err != nil {
			return nil, err
		}
		when, err := q.Project(optional(call.When))
		if err != nil {
			return nil, err
		}
		g.args, g.whens, g.states = append(g.args, args), append(g.whens, when), append(g.states, states)
	}
	for _, t := range spec.Types() {
		v := q.Store.Vector(t)
		g.results = append(g.results, v)
		g.out.Columns = append(g.out.Columns, &columnar.Lazy{Filled: v})
	}
	return g, nil
}

func optional(node *expr.Node) []expr.Node {
	if node == nil {
		return nil
	}
	return []expr.Node{*node}
}

// Conditions has none, since dropping rows before they are grouped is the optimizer's work.
func (*grouping) Conditions() []columnar.Condition { return nil }

// evaluate computes a batch's arguments, and returns its keys.
func (g *grouping) evaluate(batch *columnar.Batch) ([]*columnar.Vector, error) {
	for i, args := range g.args {
		vectors, err := args.Vectors(batch)
		if err != nil {
			return nil, err
		}
		if len(vectors) > 0 {
			g.values[i] = vectors[0]
		}
		_, err = g.whens[i].Vectors(batch)
		if err != nil {
			return nil, err
		}
	}
	return g.keys.Vectors(batch)
}

func (g *grouping) reserve(groups int, rows []columnar.Row) error {
	for i, states := range g.states {
		err := states.Reserve(groups, g.values[i], rows)
		if err != nil {
			return err
		}
	}
	return nil
}

// add adds rows to the groups that ids names.
func (g *grouping) add(rows []columnar.Row) {
	var counted []columnar.Row
	var countedOf *columnar.Vector // several aggregates of one column often follow each other
	for i, states := range g.states {
		switch v, when := g.values[i], g.whens[i].vectors; {
		case v == nil:
			counted, countedOf = withoutNulls(rows, g.present, when...), nil
		case len(when) > 0:
			counted, countedOf = v.Present(g.present, withoutNulls(rows, g.present, when...)), nil
		case v != countedOf:
			counted, countedOf = v.Present(g.present, rows), v
		}
		states.Add(g.ids, g.values[i], counted)
	}
}

// emit pushes the results of some groups, and forgets their states.
func (g *grouping) emit(groups int, fillKey func(column, first, n int, into *columnar.Vector)) error {
	keys := len(g.results) - len(g.states)
	defer func() {
		for _, states := range g.states {
			states.Reset()
		}
	}()
	for first := 0; first < groups; first += columnar.BatchSize {
		n := min(groups-first, columnar.BatchSize)
		for column, v := range g.results[:keys] {
			fillKey(column, first, n, v)
		}
		for i, v := range g.results[keys:] {
			v.Reset()
			g.states[i].Results(first, n, v)
		}
		g.out.Rows = columnar.FirstRows(n)
		err := g.next.Push(&g.out)
		if err != nil {
			return err
		}
	}
	return nil
}
