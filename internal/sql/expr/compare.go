package expr

import (
	"cmp"

	"github.com/tezling/tezling/internal/columnar"
	"github.com/tezling/tezling/internal/columnar/decimal"
)

// relation is the set of orders in which a comparison is true.
type relation uint8

const (
	below relation = 1 << iota
	equal
	above
)

// holds takes the -1, 0 or 1 of a three-way comparison.
func (r relation) holds(order int) bool { return r>>(order+1)&1 != 0 }

// mirrored returns the relation with its sides swapped.
func (r relation) mirrored() relation { return r&equal | r&below<<2 | r&above>>2 }

// families are the sets of kinds that compare with each other by their plain values.
var families = []Kinds{exacts, floats | doubles, texts, booleans, dates, timestamps, binaries, dayTimes, yearMonths, instants}

func comparison(r relation) []Signature {
	build := func(c compiler, _ columnar.Type, args []operand) Expr { return c.compare(r, args[0], args[1]) }
	var forms []Signature
	for _, family := range families {
		forms = append(forms, takes(build, booleans, family, family).onShort(Compares))
	}
	return append(forms, takes(build, booleans, doubles, exacts), takes(build, booleans, exacts, doubles))
}

func (c compiler) compare(r relation, x, y operand) *predicate {
	x, y = c.align(x, y)
	if x.value != nil {
		x, y, r = y, x, r.mirrored()
	}
	switch x.Kind.Layout() {
	case columnar.InFloats:
		if !c.Vectorized {
			return c.predicate(ordering(r, floatSlot, compareAsRows), x, y)
		}
		return c.predicate(func(out []columnar.Row, in []*columnar.Vector, rows []columnar.Row) []columnar.Row {
			return pickRelated(out, r, in[0].Floats, in[1].Floats, rows)
		}, x, y)
	case columnar.InStrings:
		return c.compareStrings(r, x, y)
	}
	if y.value != nil && !y.value.Null {
		return c.within(boundsOf(r, y.value.Int), x)
	}
	wide := ordering(r, wideSlot, decimal.Int128.Cmp)
	return c.predicate(func(out []columnar.Row, in []*columnar.Vector, rows []columnar.Row) []columnar.Row {
		if in[0].Wide || in[1].Wide {
			return wide(out, in, rows)
		}
		return pickRelated(out, r, in[0].Ints, in[1].Ints, rows)
	}, x, y)
}

func (c compiler) compareStrings(r relation, x, y operand) *predicate {
	if y.value == nil || y.value.Null {
		return c.predicate(func(out []columnar.Row, in []*columnar.Vector, rows []columnar.Row) []columnar.Row {
			return pickRelated(out, r, in[0].Strings, in[1].Strings, rows)
		}, x, y)
	}
	// With one argument, the predicate can go by the codes of a dictionary.
	repeated := columnar.Slice[string](c.store)
	fill(repeated, columnar.FirstRows(columnar.BatchSize), y.value.String)
	return c.predicate(func(out []columnar.Row, in []*columnar.Vector, rows []columnar.Row) []columnar.Row {
		return pickRelated(out, r, in[0].Strings, repeated, rows)
	}, x)
}

// compareAsRows is the row engine's order: the zeros are equal, and NaN is the greatest number.
func compareAsRows(x, y float64) int { return cmp.Compare(-y, -x) }

// align brings two operands to one layout and one scale.
func (c compiler) align(x, y operand) (operand, operand) {
	switch {
	case x.Kind == columnar.Double || y.Kind == columnar.Double:
		return c.convert(x, doubleType), c.convert(y, doubleType)
	case x.Kind != columnar.Decimal && y.Kind != columnar.Decimal:
		return x, y
	}
	scale := max(x.Scale, y.Scale)
	whole := max(wholeDigits(x.Type), wholeDigits(y.Type))
	if !c.Vectorized && x.Kind != y.Kind && whole+scale > decimal.MaxPrecision {
		// The row engine gives up digits of the fraction to make room for the integer.
		common := decimalType(decimal.MaxPrecision, decimal.MaxPrecision-whole)
		return c.convert(x, common), c.convert(y, common)
	}
	return c.stretch(x, scale), c.stretch(y, scale)
}

// stretch raises an exact number's scale for a comparison. What overflows lies beyond every decimal.
func (c compiler) stretch(x operand, scale int) operand {
	if x.Scale == scale {
		return x
	}
	saturating := unary(wideSlot, wideSlot, func(n decimal.Int128) (decimal.Int128, bool) {
		return stretched(n, scale-x.Scale), true
	})
	return c.derive(decimalType(decimal.MaxPrecision, scale), scalingUp(scale-x.Scale, saturating), x)
}

func stretched(n decimal.Int128, digits int) decimal.Int128 {
	product, ok := n.Rescale(0, digits)
	switch {
	case ok && product.Fits(decimal.MaxPrecision):
		return product
	case n.Hi < 0:
		return beyondDecimals.Neg()
	}
	return beyondDecimals
}

var beyondDecimals = decimal.Pow10[decimal.MaxPrecision]

func ordering[T any](r relation, from slot[T], compare func(x, y T) int) matcher {
	return func(out []columnar.Row, in []*columnar.Vector, rows []columnar.Row) []columnar.Row {
		n := 0
		for _, row := range rows {
			out[n] = row
			n += columnar.OneIf(r.holds(compare(from.get(in[0], row), from.get(in[1], row))))
		}
		return out[:n]
	}
}

func pickRelated[T cmp.Ordered](out []columnar.Row, r relation, x, y []T, rows []columnar.Row) []columnar.Row {
	if r == above || r == above|equal {
		x, y, r = y, x, r.mirrored()
	}
	n := 0
	switch r {
	case below:
		for _, row := range rows {
			out[n] = row
			n += columnar.OneIf(x[row] < y[row])
		}
	case below | equal:
		for _, row := range rows {
			out[n] = row
			n += columnar.OneIf(x[row] <= y[row])
		}
	default:
		want := r == equal
		for _, row := range rows {
			out[n] = row
			n += columnar.OneIf((x[row] == y[row]) == want)
		}
	}
	return out[:n]
}
