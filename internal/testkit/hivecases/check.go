package hivecases

import (
	"bytes"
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
			node, err := t.ParseTree(plan.Tree)
			if err == nil && answers != "" {
				err = t.CheckTree(node, answers, Mode(vectorized), c.IsFilter())
			}
			if err != nil {
				return fmt.Errorf("%s, vectorized %v: %w", plan.Tree, vectorized, err)
			}
		}
	}
	return nil
}

// CheckTree is [Table.Check] for one tree in one mode.
func (t Table) CheckTree(node expr.Node, answers string, mode expr.Mode, isFilter bool) error {
	store := columnar.NewStore(memory.Unlimited())
	batch := t.batch(store, mode.Vectorized)
	if isFilter {
		return checkFilter(node, answers, mode, store, batch)
	}
	compiled, err := expr.Compile(node, mode, store)
	if err != nil {
		return err
	}
	v, err := compiled.Eval(batch, batch.Rows)
	printer, want := text.Printer{Format: format(false), Style: mode.Style}, Answers(answers)
	for row := 0; row < len(want) && err == nil; row++ {
		if got := string(printer.AppendRow(nil, []*columnar.Vector{v}, columnar.Row(row))); got != want[row] {
			err = fmt.Errorf("row %d is %q, not %q", row, got, want[row])
		}
	}
	return err
}

func checkFilter(node expr.Node, want string, mode expr.Mode, store *columnar.Store, batch *columnar.Batch) error {
	filter, err := expr.CompileFilter(node, mode, store)
	if err == nil {
		err = filter.Apply(batch)
	}
	got := bytes.Repeat([]byte("-"), len(want))
	for _, row := range batch.Rows {
		got[row] = '+'
	}
	if err == nil && string(got) != want {
		return fmt.Errorf("the rows %s pass, not %s", got, want)
	}
	return err
}

func (t Table) batch(store *columnar.Store, vectorized bool) *columnar.Batch {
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
	return batch
}
