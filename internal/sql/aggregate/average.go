package aggregate

import (
	"github.com/tezling/tezling/internal/columnar"
	"github.com/tezling/tezling/internal/columnar/decimal"
	"github.com/tezling/tezling/internal/columnar/packed"
	"github.com/tezling/tezling/internal/sql/expr"
)

// decimalMean is avg of decimals. Its partial result is a struct of the count, the sum and a field that is always NULL.
type decimalMean struct {
	cells[decimalTotal]
	merges bool
	scale  int
	out    []byte
}

type decimalTotal struct {
	sum        decimal.Int128
	count      int64
	overflowed bool
}

func newDecimalMean(s setup) States {
	terms := s.Args[0].Type
	if s.Merges {
		terms = terms.Part(1)
	}
	return &decimalMean{cells: cells[decimalTotal]{alloc: s.alloc}, merges: s.Merges, scale: terms.Scale}
}

func (d *decimalMean) Add(ids []int32, v *columnar.Vector, rows []columnar.Row) {
	for _, row := range rows {
		total := &d.values.Items[ids[row]]
		added := decimalTotal{count: 1}
		if d.merges {
			sum := packed.At(v.Strings[row], 1)
			added = decimalTotal{sum.Int128(), packed.At(v.Strings[row], 0).Int(), sum.Null}
		} else {
			added.sum = v.Int128(row)
		}
		sum, ok := total.sum.Add(added.sum)
		*total = decimalTotal{sum, total.count + added.count, total.overflowed || added.overflowed || !ok}
	}
}

func (d *decimalMean) Results(first, n int, into *columnar.Vector) {
	divide := expr.Divider(d.scale, into.Type)
	d.out = d.out[:0]
	for i, total := range d.values.Items[first:][:n] {
		row, start := columnar.Row(i), len(d.out)
		if into.Type.Kind != columnar.Struct {
			quotient, ok := divide(total.sum, decimal.From(total.count))
			into.Set(row, columnar.Value{Int: quotient, Null: !ok || total.overflowed})
			continue
		}
		d.out = packed.AppendInt(d.out, total.count)
		if total.overflowed || !total.sum.Fits(into.Type.Part(1).Precision) {
			d.out = packed.Null.Append(d.out)
		} else {
			d.out = packed.AppendInt128(d.out, total.sum)
		}
		d.out = packed.Null.Append(d.out)
		into.Strings[row] = columnar.Borrow(d.out[start:])
	}
}
