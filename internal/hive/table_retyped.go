package hive

import (
	"slices"

	"github.com/tezling/tezling/child/ipo"
	"github.com/tezling/tezling/internal/columnar"
	"github.com/tezling/tezling/internal/sql/expr"
)

// retyped reads fields with the types that their files have, and converts them to the table's.
type retyped struct {
	columnar.Scanner
	store       *columnar.Store
	conversions []expr.Expr // nil for a field that has the table's type
	stored      columnar.Lazy
	batch       columnar.Batch
}

// checkStored returns an *ipo.Unsupported unless Go can convert each stored field to the table's.
func (t *tableReader) checkStored(stored []columnar.Field) error {
	for i, field := range t.fields {
		if from := stored[i].Type; from != field.Type && !expr.CanRetype(from, field.Type, t.mode) {
			return ipo.Unsupportedf(ipo.ReasonHiveType, "the column %s is %v in the table, but %v in a partition", field.Name, field.Type, from)
		}
	}
	return nil
}

// conditionsOnStored leaves out the conditions on fields that are converted.
func (t *tableReader) conditionsOnStored(stored []columnar.Field) []columnar.Condition {
	return slices.DeleteFunc(slices.Clone(t.conditions), func(c columnar.Condition) bool { return stored[c.Field] != t.fields[c.Field] })
}

// inTableTypes takes a scanner of fields that have passed [tableReader.checkStored].
func (t *tableReader) inTableTypes(scanner columnar.Scanner, stored []columnar.Field) columnar.Scanner {
	if slices.Equal(stored, t.fields) {
		return scanner
	}
	r := &retyped{Scanner: scanner, store: columnar.NewStore(t.job.Account), conversions: make([]expr.Expr, len(stored))}
	r.batch.Columns = []*columnar.Lazy{&r.stored}
	for i, field := range t.fields {
		if stored[i] != field {
			r.conversions[i] = expr.Retype(stored[i].Type, field.Type, t.mode, r.store)
		}
	}
	return r
}

func (r *retyped) Column(field int, rows []columnar.Row) (*columnar.Vector, error) {
	v, err := r.Scanner.Column(field, rows)
	if err != nil || r.conversions[field] == nil {
		return v, err
	}
	r.stored.Filled = v
	return r.conversions[field].Eval(&r.batch, rows)
}

func (r *retyped) Close() {
	r.Scanner.Close()
	r.store.Close()
}
