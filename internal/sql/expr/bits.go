package expr

import "github.com/tezling/tezling/internal/columnar"

func bitwise(f func(x, y int64) int64) []Signature {
	build := func(c compiler, result columnar.Type, args []operand) Expr {
		return c.strict(result, binary(intSlot, intSlot, intSlot, func(x, y int64) (int64, bool) { return f(x, y), true }), args...)
	}
	return forms(onRows(build, integers, integers, integers))
}

func bitAnd(x, y int64) int64 { return x & y }
func bitOr(x, y int64) int64  { return x | y }
func bitXor(x, y int64) int64 { return x ^ y }

var bitNotForms = forms(onRows(newBitNot, integers, integers))

func newBitNot(c compiler, result columnar.Type, args []operand) Expr {
	return c.strict(result, unary(intSlot, intSlot, func(x int64) (int64, bool) { return ^x, true }), args[0])
}

// shifting takes the distance modulo the width of the result, as Java does.
func shifting(f func(x, distance, width int64) int64) []Signature {
	build := func(c compiler, result columnar.Type, args []operand) Expr {
		width := int64(32) << columnar.OneIf(result.Kind == columnar.BigInt)
		return c.settle(result, binary(intSlot, intSlot, intSlot, func(x, distance int64) (int64, bool) {
			return f(x, distance&(width-1), width), true
		}), args...)
	}
	return forms(onRows(build, ints|bigInts, integers, upToInts))
}

func shiftLeft(x, distance, _ int64) int64  { return x << distance }
func shiftRight(x, distance, _ int64) int64 { return x >> distance }

func shiftInZeros(x, distance, width int64) int64 {
	return int64(uint64(x) << (64 - width) >> (64 - width) >> distance)
}
