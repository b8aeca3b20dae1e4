package expr

import (
	"github.com/tezling/tezling/internal/columnar"
	"github.com/tezling/tezling/internal/columnar/packed"
)

// These functions compare elements by Java's equals. In the row engine, that depends on where each was read.

var removeForms = forms(onRows(newRemove, arrays).and(arrayOf(plainOrder), element).only(VectorizedEngine))

// combining returns the signatures of a function that keeps some different elements of one array, and may add those of a second.
func combining(keeps func(inSecond bool) bool, addsSecond bool) []Signature {
	build := func(c compiler, result columnar.Type, args []operand) Expr {
		var second, kept packed.Entries
		return c.strict(result, c.writing(func(dst []byte, in []*columnar.Vector, row columnar.Row) []byte {
			second.Reset()
			for _, item := range packed.All(in[1].Strings[row]) {
				second.Add(item, packed.Null)
			}
			kept.Reset()
			for _, item := range packed.All(in[0].Strings[row]) {
				if keeps(second.Has(item)) {
					kept.Add(item, packed.Null)
				}
			}
			if addsSecond {
				for _, item := range packed.All(in[1].Strings[row]) {
					kept.Add(item, packed.Null)
				}
			}
			return kept.AppendKeys(dst)
		}), args...)
	}
	return forms(onRows(build, arrays).and(arrayOf(plainOrder), Param{Kinds: arrays, Same: FirstArgument}).only(VectorizedEngine))
}

// newRemove leaves an empty array empty, even if the value is NULL.
func newRemove(c compiler, result columnar.Type, args []operand) Expr {
	var value itemMaker
	return c.lenient(result, c.composing(func(dst []byte, in []*columnar.Vector, row columnar.Row) ([]byte, error) {
		array := in[0].Value(row)
		unwanted := value.of(in[1], row)
		for _, item := range packed.All(array.String) {
			if item != unwanted {
				dst = item.Append(dst)
			}
		}
		return dst, orNull(!array.Null && (array.String == "" || !unwanted.Null))
	}), args...)
}
