package expr

import (
	"math"

	"github.com/tezling/tezling/internal/columnar"
	"github.com/tezling/tezling/internal/columnar/literal"
)

var substrForms = func() []Signature {
	text, integer := Param{Kinds: texts}, Param{Kinds: ints}
	fixed, varying := Param{Kinds: ints, Constant: true}, varying(ints)
	other, small := Param{Kinds: numbers | points}, Param{Kinds: upToInts}
	form := func(engines Engines, build builder, args ...Param) Signature {
		return Signature{Engines: engines, Result: plainTexts, Args: args, build: build}
	}
	return []Signature{
		form(VectorizedEngine, newByteSubstr, text, fixed),
		// With a negative length, the vectorized engine returns bytes of other rows.
		form(VectorizedEngine, newByteSubstr, text, fixed, Param{Kinds: ints, Constant: true, Unsigned: true}),
		form(VectorizedEngine, byRows(newSubstr), text, varying),
		form(VectorizedEngine, byRows(newSubstr), text, varying, integer),
		form(VectorizedEngine, byRows(newSubstr), text, integer, varying),
		form(RowEngine, newSubstr, text, integer),
		form(RowEngine, newSubstr, text, integer, integer),
		form(BothEngines, byRows(newSubstr), other, small),
		form(BothEngines, byRows(newSubstr), other, small, small),
	}
}()

// substring counts from 1, or from the end if position is negative.
func substring(text string, position, length int64) string {
	start := max(position-1, 0)
	if position < 0 {
		start = int64(literal.Length(text)) + position
	}
	if start < 0 || length <= 0 {
		return ""
	}
	text = text[literal.Offset(text, int(start)):]
	if length >= int64(len(text)) {
		return text
	}
	return text[:literal.Offset(text, int(length))]
}

// newByteSubstr leaves invalid UTF-8 as it is, and counts code points.
func newByteSubstr(c compiler, result columnar.Type, args []operand) Expr {
	position, length := int64(args[1].value.Int.Lo), int64(math.MaxInt32)
	if len(args) == 3 {
		length = int64(args[2].value.Int.Lo)
	}
	return c.strict(result, func(out *columnar.Vector, in []*columnar.Vector, rows []columnar.Row) error {
		for _, row := range rows {
			out.Strings[row] = substring(in[0].Strings[row], position, length)
		}
		return nil
	}, args[0])
}

// newSubstr counts as Java does, two for a character beyond U+FFFF. Half of one becomes a question mark.
func newSubstr(c compiler, result columnar.Type, args []operand) Expr {
	args[0] = c.asJavaString(args[0])
	return c.strict(result, c.writing(func(dst []byte, in []*columnar.Vector, row columnar.Row) []byte {
		text, position, length := in[0].Strings[row], in[1].Ints[row], int64(math.MaxInt32)
		if len(in) == 3 {
			length = in[2].Ints[row]
		}
		start := max(position-1, 0)
		if position < 0 {
			start = unitsOf(text) + position
		}
		if start < 0 {
			return dst
		}
		return appendUnits(dst, text, start, start+length)
	}), args...)
}
