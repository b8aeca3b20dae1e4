package expr

import (
	"slices"

	"github.com/tezling/tezling/internal/columnar"
)

// retypings lists the changes of a column's type after which Hive's readers give what a cast gives in the row engine.
var retypings = []struct{ from, to Kinds }{
	{integers, decimals | floats | doubles | texts},
	{decimals, decimals | floats | doubles},
	{floats, doubles},
	{texts | dates | timestamps | floats | doubles, texts},
}

// CanRetype reports whether [Retype] takes two types. A string stands for the field of an instant in delimited text.
func CanRetype(from, to columnar.Type, mode Mode) bool {
	switch {
	case from.Kind.IsInteger() && to.Kind.IsInteger():
		return from.Kind < to.Kind
	case to.Kind == columnar.Instant:
		return from == stringType && mode.hasOneZone()
	// The vectorized engine does not cut a text to its new length.
	case mode.Vectorized && to.Length > 0:
		return 0 < from.Length && from.Length <= to.Length
	}
	return slices.ContainsFunc(retypings, func(r struct{ from, to Kinds }) bool { return r.from.Has(from.Kind) && r.to.Has(to.Kind) })
}

// Retype returns what converts the first column of a batch from the type of its files to that of its table.
func Retype(from, to columnar.Type, mode Mode, store *columnar.Store) Expr {
	mode.Vectorized = false
	c := compiler{Mode: mode, store: store}
	x := operand{Expr: column(0), Type: from}
	if to.Kind == columnar.Instant {
		return c.strict(to, unary(stringSlot, wideSlot, c.instantParser()), x)
	}
	return c.convert(x, to).Expr
}
