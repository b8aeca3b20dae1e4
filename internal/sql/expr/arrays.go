package expr

import (
	"errors"
	"slices"

	"github.com/tezling/tezling/internal/columnar"
	"github.com/tezling/tezling/internal/columnar/literal"
	"github.com/tezling/tezling/internal/columnar/packed"
)

func arrayOf(elements Kinds) Param { return Param{Kinds: arrays, Elements: elements} }

var (
	element = Param{Kinds: printable, Same: ArgumentFirstPart}
	// plainOrder has the kinds whose Java objects compare as their values do.
	plainOrder = booleans | integers | plainTexts | dates

	containsForms = forms(onRows(newContains, booleans, arrays).and(element))
	positionForms = forms(onRows(newPosition, ints, arrays).and(element))
	appendForms   = forms(onRows(newAppend, arrays, arrays).and(element))
	compactForms  = forms(onRows(rewriting(asItIs, appendCompacted), arrays, arrays))
	sliceForms    = forms(onRows(newSlice, arrays, arrays).andConstant(ints).andConstant(ints).failing())
	distinctForms = forms(onRows(newDistinct, arrays).and(arrayOf(plainOrder)))

	sortArrayForms = forms(onRows(newSortArray, arrays).and(arrayOf(printable | arrays | structs)).accepting(hasNoMap))

	arrayJoinForms = forms(
		onRows(newArrayJoin, plainTexts).and(arrayOf(plainOrder|doubles)).andConstant(plainTexts),
		onRows(newArrayJoin, plainTexts).and(arrayOf(plainOrder|doubles)).andConstant(plainTexts).andConstant(plainTexts))
)

func hasNoMap(args []Node) bool { return !args[0].Type.Has(isMap) }

// position counts from 1, and is 0 if the array lacks the value.
func position(in []*columnar.Vector, row columnar.Row, value *itemMaker) int64 {
	wanted := value.of(in[1], row)
	for i, item := range packed.All(in[0].Strings[row]) {
		if packed.Compare(in[1].Type, item, wanted) == 0 {
			return int64(i + 1)
		}
	}
	return 0
}

func newContains(c compiler, result columnar.Type, args []operand) Expr {
	var value itemMaker
	return c.lenient(result, eachRow(func(out *columnar.Vector, in []*columnar.Vector, row columnar.Row) {
		out.Ints[row] = int64(columnar.OneIf(!in[0].IsNull(row) && !in[1].IsNull(row) && position(in, row, &value) > 0))
	}), args...)
}

func newPosition(c compiler, result columnar.Type, args []operand) Expr {
	var value itemMaker
	return c.strict(result, eachRow(func(out *columnar.Vector, in []*columnar.Vector, row columnar.Row) {
		out.Ints[row] = position(in, row, &value)
	}), args...)
}

// newAppend leaves an empty array empty.
func newAppend(c compiler, result columnar.Type, args []operand) Expr {
	return c.lenient(result, c.composing(func(dst []byte, in []*columnar.Vector, row columnar.Row) ([]byte, error) {
		array := in[0].Value(row)
		if array.String == "" {
			return dst, orNull(!array.Null)
		}
		return packed.Append(append(dst, array.String...), in[1], row), nil
	}), args...)
}

func appendCompacted(dst []byte, items string) ([]byte, bool) {
	for _, item := range packed.All(items) {
		if !item.Null {
			dst = item.Append(dst)
		}
	}
	return dst, true
}

var errSlice = errors.New("array_slice has a negative start or length")

func newSlice(c compiler, result columnar.Type, args []operand) Expr {
	start, length := int(args[1].integer()), int(args[2].integer())
	return c.strict(result, c.composing(func(dst []byte, in []*columnar.Vector, row columnar.Row) ([]byte, error) {
		items := in[0].Strings[row]
		switch {
		case items == "" || start+length > packed.Count(items):
			return dst, nil
		case start < 0 || length < 0:
			return nil, errSlice
		}
		items = packed.Skip(items, start)
		return append(dst, items[:len(items)-len(packed.Skip(items, length))]...), nil
	}), args[0])
}

func newDistinct(c compiler, result columnar.Type, args []operand) Expr {
	var seen packed.Entries
	return rewriting(asItIs, func(dst []byte, items string) ([]byte, bool) {
		seen.Reset()
		for _, item := range packed.All(items) {
			seen.Add(item, packed.Null)
		}
		return seen.AppendKeys(dst), true
	})(c, result, args)
}

func newSortArray(c compiler, result columnar.Type, args []operand) Expr {
	var sorted []packed.Item
	return rewriting(asItIs, func(dst []byte, items string) ([]byte, bool) {
		sorted = sorted[:0]
		for _, item := range packed.All(items) {
			sorted = append(sorted, item)
		}
		slices.SortStableFunc(sorted, func(x, y packed.Item) int { return packed.Compare(result.Part(0), x, y) })
		for _, item := range sorted {
			dst = item.Append(dst)
		}
		return dst, true
	})(c, result, args)
}

// arrayExtreme returns the signatures of array_max, for the sign 1, and of array_min, for -1.
func arrayExtreme(sign int) []Signature {
	build := func(c compiler, result columnar.Type, args []operand) Expr {
		return c.strict(result, eachRow(func(out *columnar.Vector, in []*columnar.Vector, row columnar.Row) {
			best := packed.Null
			for _, item := range packed.All(in[0].Strings[row]) {
				if best.Null || !item.Null && sign*packed.Compare(result, item, best) > 0 {
					best = item
				}
			}
			best.Store(out, row)
		}), args[0])
	}
	return forms(onRows(build, plainOrder).and(arrayOf(plainOrder &^ plainTexts)))
}

// joining makes a kernel of an array and a separator. It skips NULLs unless it has a text for them.
func (c compiler) joining(array columnar.Type, forNull ...string) kernel {
	var cell packed.Cell
	return c.writing(func(dst []byte, in []*columnar.Vector, row columnar.Row) []byte {
		separator := ""
		for _, item := range packed.All(in[0].Strings[row]) {
			switch {
			case item.Null && len(forNull) == 0:
				continue
			case item.Null:
				dst = append(append(dst, separator...), forNull[0]...)
			case texts.Has(array.Part(0).Kind):
				dst = literal.AppendRepaired(append(dst, separator...), item.Body)
			default:
				dst = c.Style.Append(append(dst, separator...), cell.With(array.Part(0), item), 0)
			}
			separator = in[1].Strings[row]
		}
		return dst
	})
}

// newArrayJoin is NULL for an empty array.
func newArrayJoin(c compiler, result columnar.Type, args []operand) Expr {
	var forNull []string
	if len(args) == 3 {
		forNull = append(forNull, args[2].value.String)
	}
	filled := c.derive(args[0].Type, unary(stringSlot, stringSlot, func(items string) (string, bool) { return items, items != "" }), args[0])
	return c.strict(result, c.joining(args[0].Type, forNull...), filled, args[1])
}
