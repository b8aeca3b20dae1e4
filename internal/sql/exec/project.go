package exec

import (
	"github.com/tezling/tezling/internal/columnar"
	"github.com/tezling/tezling/internal/sql/expr"
)

// Projection computes some expressions on batches.
type Projection struct {
	nodes    []expr.Node
	exprs    []expr.Expr // nil for a plain column
	computed []columnar.Lazy
	columns  []*columnar.Lazy
	vectors  []*columnar.Vector
}

// Project compiles expressions.
func (q *Query) Project(nodes []expr.Node) (*Projection, error) {
	n := len(nodes)
	p := &Projection{nodes, make([]expr.Expr, n), make([]columnar.Lazy, n), make([]*columnar.Lazy, n), make([]*columnar.Vector, n)}
	for i, node := range nodes {
		if isColumn(node) {
			continue
		}
		var err error
		p.exprs[i], err = expr.Compile(node, q.Mode, q.Store)
		if err != nil {
			return nil, err
		}
	}
	return p, nil
}

func isColumn(node expr.Node) bool { return node.Function == "" && node.Constant == nil }

// Types returns the types of some expressions.
func Types(nodes []expr.Node) (types []columnar.Type) {
	for _, node := range nodes {
		types = append(types, node.Type)
	}
	return types
}

// lazy returns the results until the next call. A plain column stays unfilled if it was.
func (p *Projection) lazy(batch *columnar.Batch) ([]*columnar.Lazy, error) {
	for i, compiled := range p.exprs {
		if compiled == nil {
			p.columns[i] = batch.Columns[p.nodes[i].Column]
			continue
		}
		v, err := compiled.Eval(batch, batch.Rows)
		if err != nil {
			return nil, err
		}
		p.computed[i].Filled = v
		p.columns[i] = &p.computed[i]
	}
	return p.columns, nil
}

// Vectors returns the results for a batch's rows, until the next call.
func (p *Projection) Vectors(batch *columnar.Batch) ([]*columnar.Vector, error) {
	columns, err := p.lazy(batch)
	for i, column := range columns {
		p.vectors[i] = column.For(batch.Rows)
	}
	return p.vectors, err
}

// onInput turns conditions on the results into conditions on the input, and drops those that it cannot.
func (p *Projection) onInput(conditions []columnar.Condition) (passed []columnar.Condition) {
	for _, c := range conditions {
		if node := p.nodes[c.Field]; isColumn(node) {
			c.Field = node.Column
			passed = append(passed, c)
		}
	}
	return passed
}

type selection struct {
	Operator
	projection *Projection
	out        columnar.Batch
}

// Select returns the operator that gives next the values of some expressions.
func (q *Query) Select(nodes []expr.Node, next Operator) (Operator, error) {
	projection, err := q.Project(nodes)
	return &selection{Operator: next, projection: projection}, err
}

func (s *selection) Push(batch *columnar.Batch) error {
	columns, err := s.projection.lazy(batch)
	if err != nil {
		return err
	}
	s.out = columnar.Batch{Rows: batch.Rows, Columns: columns}
	return s.Operator.Push(&s.out)
}

func (s *selection) Conditions() []columnar.Condition {
	return s.projection.onInput(s.Operator.Conditions())
}
