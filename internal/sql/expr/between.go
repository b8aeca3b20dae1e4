package expr

import (
	"github.com/tezling/tezling/internal/columnar"
	"github.com/tezling/tezling/internal/columnar/decimal"
)

// The first argument says whether it is NOT BETWEEN.
var betweenForms = func() (forms []Signature) {
	for _, family := range []Kinds{exacts, floats | doubles, texts, dates, timestamps, instants} {
		form := takes(newBetween, booleans).andConstant(booleans).onShort(Compares)
		form.Last = []Param{{Kinds: family}, {Kinds: family}, {Kinds: family}}
		forms = append(forms, form)
	}
	return forms
}()

func newBetween(c compiler, result columnar.Type, args []operand) Expr {
	negated, x, low, high := !args[0].value.Int.IsZero(), args[1], args[2], args[3]
	if low.value == nil || high.value == nil {
		return byRows(newOpenBetween)(c, result, args)
	}
	switch x.Kind.Layout() {
	case columnar.InStrings:
		from, to := low.value.String, high.value.String
		return c.predicate(matching(stringSlot, func(s string) bool { return (from <= s && s <= to) != negated }), x)
	case columnar.InFloats:
		if !c.Vectorized {
			return newOpenBetween(c, result, args)
		}
		from, to := low.value.Float, high.value.Float
		return c.predicate(matching(floatSlot, func(f float64) bool {
			// NaN is outside for Hive's filters, and inside for its projections.
			if c.filtering {
				return (from <= f && f <= to) != negated
			}
			return (f < from || to < f) == negated
		}), x)
	}
	if x.Kind != low.Kind || x.Kind != high.Kind {
		if max(x.Scale, low.Scale, high.Scale) > decimal.MaxPrecision-precisionOf(bigIntType) {
			return newOpenBetween(c, result, args)
		}
	}
	span := bounds{ceilingAt(low.value.Int, low.Scale, x.Scale), floorAt(high.value.Int, high.Scale, x.Scale), negated}
	return c.within(span, x)
}

// floorAt returns the greatest number of another scale that is not above n.
func floorAt(n decimal.Int128, from, to int) decimal.Int128 {
	if to >= from {
		return stretched(n, to-from)
	}
	nearest, _ := n.Rescale(from, to)
	if stretched(nearest, from-to).Cmp(n) > 0 {
		nearest, _ = nearest.Add(decimal.From(-1))
	}
	return nearest
}

func ceilingAt(n decimal.Int128, from, to int) decimal.Int128 {
	return floorAt(n.Neg(), from, to).Neg()
}

// openBetween is not an AND of two comparisons: it is NULL whenever the lower one is.
type openBetween struct {
	atLeast, atMost Expr
	negated         bool
	out             *columnar.Vector
}

func newOpenBetween(c compiler, _ columnar.Type, args []operand) Expr {
	return sharing(args[1], func(x operand) Expr {
		atLeast, atMost := c.compare(above|equal, x, args[2]), c.compare(below|equal, x, args[3])
		return &openBetween{atLeast, atMost, !args[0].value.Int.IsZero(), c.store.Vector(booleanType)}
	})
}

func (b *openBetween) Eval(batch *columnar.Batch, rows []columnar.Row) (*columnar.Vector, error) {
	atLeast, err := b.atLeast.Eval(batch, rows)
	if err != nil {
		return nil, err
	}
	atMost, err := b.atMost.Eval(batch, rows)
	if err != nil {
		return nil, err
	}
	b.out.Reset()
	for _, row := range rows {
		if atLeast.IsNull(row) || atMost.IsNull(row) && (b.negated || atLeast.Ints[row] != 0) {
			b.out.SetNull(row)
		}
		b.out.Ints[row] = atLeast.Ints[row]&atMost.Ints[row] ^ int64(columnar.OneIf(b.negated))
	}
	return b.out, nil
}
