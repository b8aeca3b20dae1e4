package hivecases

import (
	"fmt"
	"strings"

	"github.com/tezling/tezling/internal/base/memory"
	"github.com/tezling/tezling/internal/columnar"
	"github.com/tezling/tezling/internal/columnar/literal"
	"github.com/tezling/tezling/internal/columnar/packed"
	"github.com/tezling/tezling/internal/columnar/text"
	"github.com/tezling/tezling/internal/sql/expr"
)

// Mode returns the mode in which scripts are recorded.
func Mode(vectorized bool) expr.Mode { return expr.Mode{Vectorized: vectorized, Zone: Zone} }

// Store sets a row to a field of the table, as one of Hive's engines reads it.
func Store(v *columnar.Vector, row columnar.Row, field string, vectorized bool) {
	switch {
	case field == Null:
		v.SetNull(row)
	case literal.CanParse(v.Type.Kind):
		literal.Parse(v, row, field)
	default:
		parser := text.FieldParser{Format: format(vectorized)}
		packed.At(string(parser.Append(nil, v.Type, field)), 0).Store(v, row)
	}
}

// Field returns a row as an answer.
func Field(v *columnar.Vector, row columnar.Row) string {
	printer := text.Printer{Format: format(false)}
	return string(printer.AppendRow(nil, []*columnar.Vector{v}, row))
}

// Answers returns the fields of a recorded line. For some decimals that overflow, Hive writes four zero
// bytes, which it reads back as NULL.
func Answers(line string) []string {
	return Split(strings.ReplaceAll(line, `"\x00\x00\x00\x00"`, "NULL"))
}

// Check evaluates an expression's recorded trees on the whole table at once, and returns the first difference from Hive.
func (t Table) Check(c *Case) error {
	for _, plan := range c.Plans {
		for vectorized, answers := range map[bool]string{false: plan.Row, true: plan.Vectorized} {
			if answers == "" {
				continue
			}
			if err := t.check(plan.Tree, Answers(answers), vectorized); err != nil {
				return fmt.Errorf("%s, vectorized %v: %w", plan.Tree, vectorized, err)
			}
		}
	}
	return nil
}

func (t Table) check(tree string, want []string, vectorized bool) error {
	node, err := t.ParseTree(tree)
	if err != nil {
		return err
	}
	store := columnar.NewStore(memory.Unlimited())
	compiled, err := expr.Compile(node, Mode(vectorized), store)
	if err != nil {
		return err
	}
	batch := &columnar.Batch{Rows: columnar.FirstRows(t.Rows())}
	for _, column := range t {
		batch.Columns = append(batch.Columns, &columnar.Lazy{Fill: func(rows []columnar.Row) *columnar.Vector {
			v := store.Vector(column.Type)
			for _, row := range rows {
				Store(v, row, column.Fields[row], vectorized)
			}
			return v
		}})
	}
	v, err := compiled.Eval(batch, batch.Rows)
	for row := 0; row < len(want) && err == nil; row++ {
		if got := Field(v, columnar.Row(row)); got != want[row] {
			err = fmt.Errorf("row %d is %q, not %q", row, got, want[row])
		}
	}
	return err
}
