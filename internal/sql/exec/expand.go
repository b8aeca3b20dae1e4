package exec

import (
	"errors"

	"github.com/tezling/tezling/internal/columnar"
	"github.com/tezling/tezling/internal/columnar/decimal"
	"github.com/tezling/tezling/internal/columnar/packed"
	"github.com/tezling/tezling/internal/sql/expr"
)

// Expand describes a table function such as explode, with or without a lateral view. It makes rows of the items
// of a nested value. Each has the carried columns, its position if that is asked for, and then Width items.
type Expand struct {
	Carried  []expr.Node
	Value    expr.Node
	Width    int
	Numbered bool
	Inlines  bool // each item is a struct, whose fields make the row
	Outer    bool // a value without items yields a row of NULLs
}

// Types returns the types of the result.
func (e Expand) Types() ([]columnar.Type, error) {
	types, of := Types(e.Carried), e.Value.Type
	if e.Numbered {
		types = append(types, columnar.Type{Kind: columnar.Int})
	}
	if e.Inlines && of.Kind == columnar.Array {
		of = of.Part(0)
	}
	if !of.Kind.IsNested() || e.Width < 1 || e.Width > max(len(of.Parts()), maxWidth) {
		return nil, errors.New("a table function has no nested value to expand")
	}
	for i := range e.Width {
		types = append(types, of.Part(i))
	}
	for i := e.Width; i < len(of.Parts()); i++ {
		if of.Part(i) != of.Part(i%e.Width) {
			return nil, errors.New("the rows of a table function differ in their types")
		}
	}
	return types, nil
}

const maxWidth = 10_000

type expansion struct {
	Expand
	next    Operator
	inputs  *Projection // the value, and then the carried columns
	made    []*columnar.Vector
	sources []columnar.Row // for each row that is made, the one that it comes from
	text    int            // the bytes of the strings that those rows carry
	out     columnar.Batch
}

// Expand returns the operator of a table function.
func (q *Query) Expand(spec Expand, next Operator) (Operator, error) {
	types, err := spec.Types()
	if err != nil {
		return nil, err
	}
	e := &expansion{Expand: spec, next: next, sources: columnar.Slice[columnar.Row](q.Store)[:0]}
	for i, t := range types {
		v := q.Store.Vector(t)
		if i >= len(spec.Carried) {
			e.made = append(e.made, v)
			e.out.Columns = append(e.out.Columns, &columnar.Lazy{Filled: v})
			continue
		}
		e.out.Columns = append(e.out.Columns, &columnar.Lazy{Fill: func(rows []columnar.Row) *columnar.Vector {
			v.Reset()
			for _, row := range rows {
				v.Set(row, e.inputs.vectors[1+i].Value(e.sources[row]))
			}
			return v
		}})
	}
	e.inputs, err = q.Project(append([]expr.Node{spec.Value}, spec.Carried...))
	return e, err
}

func (e *expansion) Push(batch *columnar.Batch) error {
	inputs, err := e.inputs.Vectors(batch)
	if err != nil {
		return err
	}
	for _, row := range batch.Rows {
		items, carriedText := inputs[0].Value(row).String, 0
		for _, v := range inputs[1:] {
			carriedText += len(v.Value(row).String)
		}
		for position := 0; items != "" || position == 0 && e.Outer; position++ {
			items = e.add(row, position, items)
			e.text += carriedText
			if len(e.sources) < columnar.BatchSize && e.text < batchText {
				continue
			}
			err = e.flush()
			if err != nil {
				return err
			}
		}
	}
	return e.flush()
}

// add makes a row of the first items, and returns the others.
func (e *expansion) add(source columnar.Row, position int, items string) (rest string) {
	row, made := columnar.Row(len(e.sources)), e.made
	e.sources = append(e.sources, source)
	if e.Numbered {
		made[0].Set(row, columnar.Value{Int: decimal.From(int64(position)), Null: items == ""})
		made = made[1:]
	}
	var item packed.Item
	if e.Inlines {
		item, rest = packed.Next(items)
		items = item.Body
	}
	for _, v := range made {
		item, items = packed.Next(items)
		item.Store(v, row)
	}
	if e.Inlines {
		return rest
	}
	return items
}

func (e *expansion) flush() error {
	if len(e.sources) == 0 {
		return nil
	}
	for _, column := range e.out.Columns[:len(e.Carried)] {
		column.Filled = nil
	}
	e.out.Rows = columnar.FirstRows(len(e.sources))
	err := e.next.Push(&e.out)
	e.sources, e.text = e.sources[:0], 0
	for _, v := range e.made {
		v.Reset()
	}
	return err
}

func (e *expansion) Finish() error { return e.next.Finish() }

// Conditions has none, since the optimizer moves filters on carried columns before the function.
func (*expansion) Conditions() []columnar.Condition { return nil }
