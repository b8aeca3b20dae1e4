package expr

import (
	"strings"
	"unicode/utf8"

	"golang.org/x/text/cases"
	"golang.org/x/text/language"
	"golang.org/x/text/transform"

	"github.com/tezling/tezling/internal/columnar"
	"github.com/tezling/tezling/internal/columnar/literal"
)

var stringType = columnar.Type{Kind: columnar.String}

func castToText(result Kinds) []Signature {
	return forms(casting(result, flats), casting(result, instants).inLocalZone())
}

func (c compiler) toText(x operand, to columnar.Type) operand {
	switch {
	case x.Kind == columnar.Binary:
		x = c.repair(c.convert(x, stringType))
	case !texts.Has(x.Kind):
		x = c.derive(stringType, c.printing(x.Kind), x)
	case !c.Vectorized && to.Kind != columnar.String:
		x = c.repair(x)
	}
	if x.Type == to {
		return x
	}
	return c.derive(to, unary(stringSlot, stringSlot, func(s string) (string, bool) { return literal.Cut(s, to), true }), x)
}

// toBinary pads a CHAR.
func (c compiler) toBinary(x operand) operand {
	return c.derive(columnar.Type{Kind: columnar.Binary}, c.writing(func(dst []byte, in []*columnar.Vector, row columnar.Row) []byte {
		dst = append(dst, in[0].Strings[row]...)
		if x.Kind == columnar.Char {
			for range x.Length - literal.Length(in[0].Strings[row]) {
				dst = append(dst, ' ')
			}
		}
		return dst
	}), x)
}

func (c compiler) printing(kind columnar.Kind) kernel {
	var loose columnar.Vector
	return c.writing(func(dst []byte, in []*columnar.Vector, row columnar.Row) []byte {
		switch {
		case kind == columnar.Boolean && in[0].Ints[row] != 0:
			return append(dst, "TRUE"...)
		case kind == columnar.Boolean:
			return append(dst, "FALSE"...)
		case kind == columnar.Timestamp && c.Vectorized:
			return literal.AppendTimestampOfEra(dst, in[0].Int128(row))
		case kind == columnar.Date && c.Vectorized:
			return literal.AppendDateOfEra(dst, in[0].Ints[row])
		case kind.IsInteger():
			loose.Type, loose.Ints = bigIntType, in[0].Ints
			return literal.Append(dst, &loose, row)
		}
		return c.Style.Append(dst, in[0], row)
	})
}

// repair replaces invalid UTF-8, as happens to a text that Hive turns into a Java string.
func (c compiler) repair(x operand) operand {
	rewrite := c.writing(func(dst []byte, in []*columnar.Vector, row columnar.Row) []byte {
		return literal.AppendRepaired(dst, in[0].Strings[row])
	})
	if x.value != nil {
		return c.derive(x.Type, rewrite, x)
	}
	return operand{Type: x.Type, Expr: sharing(x, func(x operand) Expr { return repaired{x, c.derive(x.Type, rewrite, x)} })}
}

// repaired passes a vector on as it is, with its hints, unless one of its rows is no UTF-8.
type repaired struct{ given, rewritten Expr }

func (r repaired) Eval(batch *columnar.Batch, rows []columnar.Row) (*columnar.Vector, error) {
	v, err := r.given.Eval(batch, rows)
	if err != nil || literal.AreValid(v, rows) {
		return v, err
	}
	return r.rewritten.Eval(batch, rows)
}

// The row engine's functions return a CHAR that is neither padded nor cut, which a vector cannot hold.
var concatForms = []Signature{
	takes(newConcat, plainTexts|varchars).andMore(Param{Kinds: texts}),
	takes(newConcat, chars).andMore(Param{Kinds: texts}).only(VectorizedEngine),
	onRows(newMixedConcat, plainTexts).andMore(Param{Kinds: printable}),
	onRows(newByteConcat, binaries).andMore(Param{Kinds: binaries}),
}

func newConcat(c compiler, result columnar.Type, args []operand) Expr {
	// The vectorized engine joins two arguments itself, as bytes.
	if !c.Vectorized || len(args) != 2 {
		for i, arg := range args {
			args[i] = c.repair(arg)
		}
	}
	return newByteConcat(c, result, args)
}

func newMixedConcat(c compiler, result columnar.Type, args []operand) Expr {
	return newByteConcat(c, result, c.asJavaStrings(args))
}

func newByteConcat(c compiler, result columnar.Type, args []operand) Expr {
	return c.strict(result, c.writing(func(dst []byte, in []*columnar.Vector, row columnar.Row) []byte {
		for _, v := range in {
			dst = append(dst, v.Strings[row]...)
		}
		return dst
	}), args...)
}

// letterCase is how upper or lower changes a text.
type letterCase struct {
	first, last byte // the ASCII letters that change
	caser       func(language.Tag, ...cases.Option) cases.Caser
}

var (
	upper = letterCase{'a', 'z', cases.Upper}
	lower = letterCase{'A', 'Z', cases.Lower}
)

// Hive changes case by the JVM's locale. That of the tasks is not known, so that of the hook stands for it.
const plainCases = "user.language=(?!tr$|az$|lt$).*"

func caseMapping(to letterCase) []Signature {
	return forms(
		takes(to.build, plainTexts|varchars, texts).needs(plainCases),
		takes(to.build, chars, chars).only(VectorizedEngine).needs(plainCases),
		onRows(to.build, plainTexts, printable).needs(plainCases))
}

func (l letterCase) build(c compiler, result columnar.Type, args []operand) Expr {
	caser := l.caser(language.Und)
	return c.strict(result, c.writing(func(dst []byte, in []*columnar.Vector, row columnar.Row) []byte {
		text := in[0].Strings[row]
		if strings.ContainsFunc(text, func(r rune) bool { return r >= utf8.RuneSelf }) {
			dst, _, _ = transform.Append(caser, dst, columnar.Bytes(text))
			if !c.Vectorized {
				dst = dst[:len(literal.Cut(columnar.Borrow(dst), result))]
			}
			return dst
		}
		dst = append(dst, text...)
		for i, b := range dst {
			if l.first <= b && b <= l.last {
				dst[i] ^= 'a' - 'A'
			}
		}
		return dst
	}), c.asJavaString(args[0]))
}
