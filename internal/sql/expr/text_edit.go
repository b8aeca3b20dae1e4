package expr

import (
	"errors"
	"math"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/cases"
	"golang.org/x/text/language"
	"golang.org/x/text/transform"

	"github.com/tezling/tezling/internal/columnar"
)

// trimming returns the signatures of trim and its kin. The engines agree on characters of ASCII only.
func trimming(trim func(text, cutset string) string) []Signature {
	build := func(c compiler, result columnar.Type, args []operand) Expr {
		cutset := " "
		if len(args) == 2 {
			cutset = args[1].value.String
		}
		if !c.Vectorized {
			args[0] = c.repair(args[0])
		}
		return c.strict(result, unary(stringSlot, stringSlot, func(text string) (string, bool) { return trim(text, cutset), true }), args[0])
	}
	return forms(takes(build, plainTexts, texts), takes(build, plainTexts, texts).andText(onlyASCII))
}

const onlyASCII = `[\x00-\x7f]*`

var errNegativeLength = errors.New("lpad or rpad has a negative length")

func padding(left bool) []Signature {
	build := func(c compiler, result columnar.Type, args []operand) Expr {
		return c.strict(result, c.composing(func(dst []byte, in []*columnar.Vector, row columnar.Row) ([]byte, error) {
			text, length, filler := in[0].Strings[row], in[1].Ints[row], in[2].Strings[row]
			switch {
			case filler == "":
				return nil, errNull
			case length < 0:
				return nil, errNegativeLength
			}
			err := c.roomFor(3 * length)
			if err != nil {
				return nil, err
			}
			if !left {
				dst = appendUnits(dst, text, 0, length)
			}
			for missing, step := length-unitsOf(text), unitsOf(filler); missing > 0; missing -= step {
				dst = appendUnits(dst, filler, 0, missing)
			}
			if left {
				dst = appendUnits(dst, text, 0, length)
			}
			return dst, nil
		}), c.asJavaString(args[0]), args[1], c.asJavaString(args[2]))
	}
	return forms(onRows(build, plainTexts, printable, upToInts, printable).failing())
}

var (
	repeatForms  = forms(onRows(newRepeat, plainTexts, texts|numbers, upToInts))
	spaceForms   = forms(onRows(newSpace, plainTexts, upToInts))
	reverseForms = forms(onRows(rewriting(compiler.asBytes, appendReversed), plainTexts, texts|numbers|points))
	replaceForms = forms(onRows(newReplace, plainTexts, texts|numbers|points, texts|numbers, texts|numbers))
	quoteForms   = forms(onRows(rewriting(compiler.asJavaString, appendQuoted), plainTexts, printable))
	initcapForms = forms(onRows(newInitcap, plainTexts, texts).needs(plainCases))

	concatWithSeparatorForms = forms(onRows(newConcatWithSeparator, plainTexts, texts).
					andMore(Param{Kinds: texts | arrays, Elements: plainTexts | varchars, Null: true}))
	substringIndexForms = forms(onRows(newSubstringIndex, plainTexts, texts).andConstant(plainTexts).andConstant(upToInts))
	translateForms      = forms(onRows(newTranslate, plainTexts, texts).andConstant(plainTexts).andConstant(plainTexts).failing())
)

func newRepeat(c compiler, result columnar.Type, args []operand) Expr {
	return c.strict(result, c.composing(func(dst []byte, in []*columnar.Vector, row columnar.Row) ([]byte, error) {
		text := in[0].Strings[row]
		size := int(int32(in[1].Ints[row]) * int32(len(text)))
		err := c.roomFor(int64(size))
		for err == nil && len(dst) < size {
			dst = append(dst, text...)
		}
		return dst, err
	}), c.asBytes(args[0]), args[1])
}

func newSpace(c compiler, result columnar.Type, args []operand) Expr {
	return newRepeat(c, result, []operand{c.constant(stringType, columnar.Value{String: " "}), args[0]})
}

func appendReversed(dst []byte, text string) ([]byte, bool) {
	for start := len(text) - 1; start >= 0; start-- {
		if start == 0 || utf8.RuneStart(text[start]) {
			dst, text = append(dst, text[start:]...), text[:start]
		}
	}
	return dst, true
}

func newReplace(c compiler, result columnar.Type, args []operand) Expr {
	return c.strict(result, c.composing(func(dst []byte, in []*columnar.Vector, row columnar.Row) ([]byte, error) {
		text, old, with := in[0].Strings[row], in[1].Strings[row], in[2].Strings[row]
		if len(with) > len(old) {
			err := c.roomFor(int64(len(text) + strings.Count(text, old)*len(with)))
			if err != nil {
				return nil, err
			}
		}
		if old == "" && with != "" {
			for _, unit := range toUnits(nil, text) {
				dst = appendFromUnits(append(dst, with...), []uint16{unit})
			}
			return append(dst, with...), nil
		}
		return appendReplaced(dst, text, old, with), nil
	}), c.asJavaStrings(args)...)
}

func appendReplaced(dst []byte, text, old, with string) []byte {
	for {
		before, after, found := strings.Cut(text, old)
		if !found || old == "" {
			return append(dst, text...)
		}
		dst, text = append(append(dst, before...), with...), after
	}
}

func appendQuoted(dst []byte, text string) ([]byte, bool) {
	return append(appendReplaced(append(dst, '\''), text, "'", `\'`), '\''), true
}

func newInitcap(c compiler, result columnar.Type, args []operand) Expr {
	caser := cases.Lower(language.Und)
	var lowered []byte
	return rewriting(compiler.asJavaString, func(dst []byte, text string) ([]byte, bool) {
		lowered, _, _ = transform.Append(caser, lowered[:0], columnar.Bytes(text))
		startsWord := true
		for _, r := range columnar.Borrow(lowered) {
			if startsWord {
				r = unicode.ToTitle(r)
			}
			dst = utf8.AppendRune(dst, r)
			startsWord = '\t' <= r && r <= '\r' || '\x1c' <= r && r <= ' '
		}
		return dst, true
	})(c, result, args)
}

func newConcatWithSeparator(c compiler, result columnar.Type, args []operand) Expr {
	return sharing(c.asJavaString(args[0]), func(separator operand) Expr {
		args[0] = separator
		return c.concatWithSeparator(result, args)
	})
}

func (c compiler) concatWithSeparator(result columnar.Type, args []operand) Expr {
	for i, arg := range args[1:] {
		if arg.Kind == columnar.Array {
			arg = operand{Expr: c.strict(stringType, c.joining(arg.Type, "null"), arg, args[0]), Type: stringType}
		}
		args[1+i] = c.asJavaString(arg)
	}
	return c.lenient(result, c.composing(func(dst []byte, in []*columnar.Vector, row columnar.Row) ([]byte, error) {
		if in[0].IsNull(row) {
			return nil, errNull
		}
		separator := ""
		for _, v := range in[1:] {
			if !v.IsNull(row) {
				dst = append(append(dst, separator...), v.Strings[row]...)
				separator = in[0].Strings[row]
			}
		}
		return dst, nil
	}), args...)
}

// newSubstringIndex counts delimiters that overlap. From the right, it drops only their first character.
func newSubstringIndex(c compiler, result columnar.Type, args []operand) Expr {
	delimiter, n := args[1].value.String, args[2].integer()
	return rewriting(compiler.asJavaString, func(dst []byte, text string) ([]byte, bool) {
		if delimiter == "" || n == 0 {
			return dst, true
		}
		at := -1
		if n < 0 {
			at = len(text)
		}
		for range max(n, -n) {
			if n < 0 {
				at = strings.LastIndex(text[:min(at-1+len(delimiter), len(text))], delimiter)
			} else if next := strings.Index(text[at+1:], delimiter); next >= 0 {
				at += 1 + next
			} else {
				at = -1
			}
			if at < 0 {
				return append(dst, text...), true
			}
		}
		if n < 0 {
			return appendUnits(dst, text[at:], 1, math.MaxInt32), true
		}
		return append(dst, text[:at]...), true
	})(c, result, args)
}

var errNotUTF8 = errors.New("translate has a text that is not UTF-8")

func newTranslate(c compiler, result columnar.Type, args []operand) Expr {
	from, to := []rune(args[1].value.String), []rune(args[2].value.String)
	return c.strict(result, c.composing(func(dst []byte, in []*columnar.Vector, row columnar.Row) ([]byte, error) {
		for text := in[0].Strings[row]; text != ""; {
			r, size := decodeUnchecked(text)
			if size == 0 {
				return nil, errNotUTF8
			}
			text = text[size:]
			switch at := slices.Index(from, r); {
			case at >= len(to):
			case at >= 0:
				dst = utf8.AppendRune(dst, to[at])
			case utf8.ValidRune(r):
				dst = utf8.AppendRune(dst, r)
			default:
				dst = append(dst, '?')
			}
		}
		return dst, nil
	}), c.asBytes(args[0]))
}

// decodeUnchecked is Hadoop's Text.bytesToCodePoint, which trusts the first byte. The size is 0 where Hive fails.
func decodeUnchecked(text string) (r rune, size int) {
	r = rune(text[0])
	if r < utf8.RuneSelf {
		return r, 1
	}
	for r&(0x80>>size) != 0 {
		size++
	}
	if size < 2 || size > min(utf8.UTFMax, len(text)) {
		return 0, 0
	}
	r &= 0x7f >> size
	for _, b := range []byte(text[1:size]) {
		r = r<<6 + rune(b) - 0x80
	}
	if r < 0 || r > unicode.MaxRune {
		return 0, 0
	}
	return r, size
}
