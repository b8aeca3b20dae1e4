package expr

import (
	"slices"

	"github.com/tezling/tezling/internal/columnar"
	"github.com/tezling/tezling/internal/columnar/decimal"
)

// ShortUse says what a call does with decimals of up to 18 digits. The vectorized engine computes
// those in longs if the table's reader allows, and then gets some answers wrong: 1.00 / 3.0 is 3.333333.
// A plan does not show which way it goes, so such calls have no twin. ShortDecimals.java has the same rules.
type ShortUse uint8

// The uses.
const (
	NoShortUse ShortUse = iota
	Compares
	Computes
	Divides
	Rounds
)

func (use ShortUse) goesWrong(call Node) bool {
	if use == Rounds {
		// It would turn the result of a call into 0.
		return call.Args[0].Function != "" && isShort(call.Args[0].Type)
	}
	if use == NoShortUse || use != Compares && !isShort(call.Type) {
		return false
	}
	var whole, scale int
	anyDecimal := false
	for _, arg := range call.Args {
		switch {
		case !exacts.Has(arg.Type.Kind):
		case arg.isConstant():
			whole = max(whole, digitsOf(arg.Constant.Int)-arg.Type.Scale)
		case !isShort(arg.Type):
			return false
		default:
			whole, scale = max(whole, wholeDigits(arg.Type)), max(scale, arg.Type.Scale)
			anyDecimal = anyDecimal || arg.Type.Kind == columnar.Decimal
		}
	}
	switch {
	case slices.ContainsFunc(call.Args, isNarrowingCast):
		// It would not check for overflow.
		return true
	case use == Compares:
		// One side would overflow on its way to the other's scale.
		return anyDecimal && whole+scale > decimal.NarrowPrecision
	case use == Divides:
		// It would misplace the point, and lose the NULL of a division by zero.
		return !call.Args[1].isConstant() && precisionOf(call.Args[0].Type)+call.Type.Scale <= decimal.NarrowPrecision
	}
	return false
}

func isShort(t columnar.Type) bool {
	return exacts.Has(t.Kind) && precisionOf(t) <= decimal.NarrowPrecision
}

func wholeDigits(t columnar.Type) int { return precisionOf(t) - t.Scale }

func isNarrowingCast(n Node) bool {
	return n.Function == generic+"ToDecimal" && len(n.Args) == 1 && isShort(n.Type) &&
		exacts.Has(n.Args[0].Type.Kind) && wholeDigits(n.Args[0].Type) > wholeDigits(n.Type)
}
