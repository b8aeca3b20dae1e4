package expr

import (
	"github.com/tezling/tezling/internal/columnar"
	"github.com/tezling/tezling/internal/columnar/packed"
)

var (
	anyValue = nullable(anyKind | voids)

	arrayForms = forms(
		onRows(newArray, arrays),
		onRows(newArray, arrays).andMore(Param{Kinds: anyKind, Into: ResultFirstPart, Null: true}))
	mapForms = forms(
		onRows(newMap, maps),
		onRows(newMap, maps).andMore(
			Param{Kinds: flats, Into: ResultFirstPart, Null: true}, Param{Kinds: anyKind, Into: ResultSecondPart, Null: true}))
	structForms      = forms(onRows(newStruct(1), structs).andMore(anyValue))
	namedStructForms = forms(onRows(newStruct(2), structs).andMore(Param{Kinds: plainTexts, Constant: true}, anyValue))

	// The hook exports a dot as a call, with the field's position.
	fieldOfForms = forms(
		takes(newElement, anyKind|voids, structs).andConstant(ints),
		takes(newFieldOfEach, arrays).and(Param{Kinds: arrays, Elements: structs}).andConstant(ints))

	// The engines disagree on keys that are floats.
	indexForms = forms(
		takes(newElement, anyKind|voids, arrays, upToInts),
		takes(newLookup, anyKind|voids, maps).and(Param{Kinds: booleans | exacts | texts | dates, Same: ArgumentFirstPart}))

	sizeForms = forms(onRows(newSize, ints, arrays|maps))
)

// packing appends its arguments as items.
func packing(dst []byte, in []*columnar.Vector, row columnar.Row) []byte {
	for _, v := range in {
		dst = packed.Append(dst, v, row)
	}
	return dst
}

func (c compiler) toParts(args []operand, of columnar.Type) []operand {
	for i, arg := range args {
		args[i] = c.convert(arg, of.Part(i))
	}
	return args
}

func newArray(c compiler, result columnar.Type, args []operand) Expr {
	return c.lenient(result, c.writing(packing), c.toParts(args, result)...)
}

func newMap(c compiler, result columnar.Type, args []operand) Expr {
	var entries packed.Entries
	var all []byte
	return c.lenient(result, c.writing(func(dst []byte, in []*columnar.Vector, row columnar.Row) []byte {
		all = packing(all[:0], in, row)
		entries.PutAll(columnar.Borrow(all))
		return entries.Append(dst)
	}), c.toParts(args, result)...)
}

// newStruct takes the last of each so many arguments.
func newStruct(stride int) builder {
	return func(c compiler, result columnar.Type, args []operand) Expr {
		var fields []operand
		for i := stride - 1; i < len(args); i += stride {
			fields = append(fields, args[i])
		}
		return c.lenient(result, c.writing(packing), fields...)
	}
}

func newElement(c compiler, result columnar.Type, args []operand) Expr {
	return c.strict(result, eachRow(func(out *columnar.Vector, in []*columnar.Vector, row columnar.Row) {
		packed.At(in[0].Strings[row], int(in[1].Ints[row])).Store(out, row)
	}), args...)
}

func newFieldOfEach(c compiler, result columnar.Type, args []operand) Expr {
	position := int(args[1].integer())
	return rewriting(asItIs, func(dst []byte, items string) ([]byte, bool) {
		for _, item := range packed.All(items) {
			dst = packed.At(item.Body, position).Append(dst)
		}
		return dst, true
	})(c, result, args)
}

// itemMaker turns rows into items, each of which lasts until the next.
type itemMaker struct{ buffer []byte }

func (m *itemMaker) of(v *columnar.Vector, row columnar.Row) packed.Item {
	m.buffer = packed.Append(m.buffer[:0], v, row)
	item, _ := packed.Next(columnar.Borrow(m.buffer))
	return item
}

func newLookup(c compiler, result columnar.Type, args []operand) Expr {
	var key itemMaker
	return c.strict(result, eachRow(func(out *columnar.Vector, in []*columnar.Vector, row columnar.Row) {
		value, _ := packed.Find(in[0].Strings[row], key.of(in[1], row))
		value.Store(out, row)
	}), args...)
}

// newSize is -1 for NULL.
func newSize(c compiler, result columnar.Type, args []operand) Expr {
	return c.lenient(result, eachRow(func(out *columnar.Vector, in []*columnar.Vector, row columnar.Row) {
		out.Ints[row] = -1
		if !in[0].IsNull(row) {
			out.Ints[row] = int64(packed.Count(in[0].Strings[row]) / len(args[0].Parts()))
		}
	}), args[0])
}

// mapSide returns the signatures of map_keys, for 0, and of map_values, for 1. They make an empty array of NULL.
func mapSide(side int) []Signature {
	build := func(c compiler, result columnar.Type, args []operand) Expr {
		return c.lenient(result, c.writing(func(dst []byte, in []*columnar.Vector, row columnar.Row) []byte {
			for i, item := range packed.All(in[0].Value(row).String) {
				if i%2 == side {
					dst = item.Append(dst)
				}
			}
			return dst
		}), args[0])
	}
	return forms(onRows(build, arrays, maps))
}

func isMap(t columnar.Type) bool { return t.Kind == columnar.Map }

// withoutRepeatedKeys does what happens to a map when the vectorized engine makes a Java object of it.
func (c compiler) withoutRepeatedKeys(x operand) operand {
	var unique packed.UniqueKeys
	return c.derive(x.Type, c.writing(func(dst []byte, in []*columnar.Vector, row columnar.Row) []byte {
		return unique.Append(dst, x.Type, in[0].Strings[row])
	}), x)
}
