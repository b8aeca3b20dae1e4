package expr

import (
	"slices"

	"github.com/tezling/tezling/internal/columnar"
	"github.com/tezling/tezling/internal/columnar/decimal"
)

// ShortUse says what a call does with decimals of up to 18 digits. The vectorized engine computes
// those in longs if the table's reader allows, and then gets some answers wrong: 1.00 / 3.0 is 3.333333.
// An expression does not show which way it goes, so such calls have no twin. ShortDecimals.java has the same rules.
type ShortUse uint8

// The uses.
const (
	NoShortUse ShortUse = iota
	Compares
	Computes
	Multiplies
	Divides
	Rounds
)

func (use ShortUse) goesWrong(call Node) bool {
	switch use {
	case NoShortUse:
		return false
	case Rounds:
		// It would turn the result of a call into 0.
		return call.Args[0].Function != "" && isShort(call.Args[0].Type)
	}
	if use != Compares && !isShort(call.Type) || slices.ContainsFunc(call.Args, isLong) {
		return false
	}
	if slices.ContainsFunc(call.Args, isDecimal) && slices.ContainsFunc(call.Args, mayExceedItsType) {
		// It would not check for overflow.
		return true
	}
	switch use {
	case Compares:
		return overflowsWhenAligned(call.Args)
	case Multiplies:
		// It would drop the zeros at the end of a constant, and misplace the point by as many digits.
		return usedScale(call.Args[0])+usedScale(call.Args[1]) != call.Type.Scale
	case Divides:
		// It would misplace the point, and lose the NULL of a division by zero.
		return !call.Args[1].isConstant() && precisionOf(call.Args[0].Type)+call.Type.Scale <= decimal.NarrowPrecision
	}
	return false
}

func overflowsWhenAligned(args []Node) bool {
	var whole, scale int
	anyDecimal := false
	for _, arg := range args {
		switch {
		case !exacts.Has(arg.Type.Kind):
		case arg.isConstant():
			whole = max(whole, digitsOf(arg.Constant.Int)-arg.Type.Scale)
		default:
			whole, scale = max(whole, wholeDigits(arg.Type)), max(scale, arg.Type.Scale)
			anyDecimal = anyDecimal || isDecimal(arg)
		}
	}
	return anyDecimal && whole+scale > decimal.NarrowPrecision
}

// mayExceedItsType holds for a computed integer, which has 64 bits in this engine, and for a narrowing
// cast of any integer.
func mayExceedItsType(n Node) bool {
	if n.Function != generic+"ToDecimal" || len(n.Args) != 1 {
		return n.Type.Kind.IsInteger() && mayGrow(n)
	}
	from := n.Args[0]
	return from.Type.Kind.IsInteger() && (mayGrow(from) || wholeDigits(from.Type) > wholeDigits(n.Type))
}

// mayGrow reports whether an integer may have more digits than its type. The sum of two plain ones does not.
func mayGrow(n Node) bool {
	isCall := func(n Node) bool { return n.Function != "" }
	isSum := n.Function == generic+"OPPlus" || n.Function == generic+"OPMinus"
	return isCall(n) && (!isSum || slices.ContainsFunc(n.Args, isCall))
}

// usedScale does not count the zeros at the end of a constant.
func usedScale(n Node) int {
	if !n.isConstant() {
		return n.Type.Scale
	}
	_, scale := n.Constant.Int.Trim(n.Type.Scale)
	return scale
}

func isDecimal(n Node) bool { return n.Type.Kind == columnar.Decimal }

func isShort(t columnar.Type) bool {
	return exacts.Has(t.Kind) && precisionOf(t) <= decimal.NarrowPrecision
}

// isLong holds for an argument that keeps its call from being computed in longs.
func isLong(n Node) bool { return exacts.Has(n.Type.Kind) && !n.isConstant() && !isShort(n.Type) }

func wholeDigits(t columnar.Type) int { return precisionOf(t) - t.Scale }
