package expr

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/cases"
	"golang.org/x/text/language"
	"golang.org/x/text/transform"

	"github.com/tezling/tezling/internal/columnar"
	"github.com/tezling/tezling/internal/columnar/literal"
)

var (
	charLengthForms = forms(takes(newCharLength, ints, texts))
	lengthForms     = forms(charLengthForms[0], onRows(measuring(compiler.asBytes, byteLength), ints, binaries))
	// The row engine counts bytes in the JVM's default encoding.
	octetLengthForms = forms(takes(measuring(asItIs, byteLength), ints).and(varying(texts)).only(VectorizedEngine))

	asciiForms       = forms(onRows(measuring(compiler.asBytes, firstByte), ints, texts|numbers))
	findInSetForms   = forms(onRows(newFindInSet, ints, texts|numbers, texts))
	levenshteinForms = forms(onRows(newLevenshtein, ints, texts, texts))
	soundexForms     = forms(onRows(newSoundex, plainTexts, texts))

	instrForms = forms(
		onRows(newInstr, ints, printable, printable),
		onRows(newInstr, ints, printable, printable).andConstant(upToInts),
		onRows(newInstr, ints, printable, printable).andConstant(upToInts).andConstant(upToInts))
	locateForms = forms(
		onRows(newLocate, ints, printable, printable),
		onRows(newLocate, ints, printable, printable).and(nullable(upToInts)))
)

func asItIs(_ compiler, x operand) operand { return x }

func byteLength(text string) int64 { return int64(len(text)) }

func newCharLength(c compiler, result columnar.Type, args []operand) Expr {
	var repaired []byte
	count := unary(stringSlot, intSlot, func(text string) (int64, bool) {
		if !c.Vectorized && !utf8.ValidString(text) {
			repaired = literal.AppendRepaired(repaired[:0], text)
			text = columnar.Borrow(repaired)
		}
		return int64(literal.Length(text)), true
	})
	return c.strict(result, func(out *columnar.Vector, in []*columnar.Vector, rows []columnar.Row) error {
		if !in[0].ASCII {
			return count(out, in, rows)
		}
		lengths, texts := out.Ints, in[0].Strings
		for _, row := range rows {
			lengths[row] = int64(len(texts[row]))
		}
		return nil
	}, args[0])
}

func firstByte(text string) int64 {
	if text == "" {
		return 0
	}
	return int64(int8(text[0]))
}

func newFindInSet(c compiler, result columnar.Type, args []operand) Expr {
	return c.strict(result, binary(stringSlot, stringSlot, intSlot, func(wanted, list string) (position int64, _ bool) {
		for member := range strings.SplitSeq(list, ",") {
			position++
			if member == wanted {
				return position, true
			}
		}
		return 0, true
	}), c.asBytes(args[0]), c.asBytes(args[1]))
}

// newInstr counts units, and searches backwards from a position that is not positive.
func newInstr(c compiler, result columnar.Type, args []operand) Expr {
	body := func(text, part string) (int64, bool) {
		at := strings.Index(text, part)
		if at < 0 || text == "" {
			return 0, true
		}
		return unitsOf(text[:at]) + 1, true
	}
	if len(args) > 2 {
		position, occurrence := int(args[2].integer()), int64(1)
		if len(args) > 3 {
			occurrence = args[3].integer()
		}
		var haystack, needle []uint16
		body = func(text, part string) (int64, bool) {
			haystack, needle = toUnits(haystack, text), toUnits(needle, part)
			return int64(1 + findUnits(haystack, needle, position, occurrence)), true
		}
	}
	return c.strict(result, binary(stringSlot, stringSlot, intSlot, body), c.asJavaStrings(args[:2])...)
}

func findUnits(haystack, needle []uint16, position int, occurrence int64) int {
	at, step, end := position-1, 1, len(haystack)
	if position <= 0 {
		at, step, end = len(haystack)+position, -1, len(haystack)+1
	}
	for ; 0 <= at && at < end; at += step {
		if slices.Equal(haystack[at:min(at+len(needle), len(haystack))], needle) {
			occurrence--
		}
		if occurrence == 0 {
			return at
		}
	}
	return -1
}

// newLocate checks its start against bytes, skips so many units, and counts code points.
func newLocate(c compiler, result columnar.Type, args []operand) Expr {
	if len(args) == 2 {
		args = append(args, c.constant(bigIntType, columnar.Value{Int: one}))
	}
	var repairedText, repairedPart []byte
	locate := func(part, text string, skipped int64) int64 {
		switch {
		case skipped < 0 || int64(len(text)-len(part)) < skipped:
			return 0
		case part == "":
			return 1
		case !utf8.ValidString(text) || !utf8.ValidString(part):
			repairedText, repairedPart = literal.AppendRepaired(repairedText[:0], text), literal.AppendRepaired(repairedPart[:0], part)
			text, part = columnar.Borrow(repairedText), columnar.Borrow(repairedPart)
		}
		start := 0
		for skipped > 0 && start < len(text) {
			_, size := utf8.DecodeRuneInString(text[start:])
			start, skipped = start+size, skipped-1-int64(size/utf8.UTFMax)
		}
		at := strings.Index(text[start:], part)
		if at < 0 {
			return 0
		}
		return int64(literal.Length(text[:start+at])) + 1
	}
	return c.lenient(result, eachRow(func(out *columnar.Vector, in []*columnar.Vector, row columnar.Row) {
		switch {
		case in[0].IsNull(row) || in[1].IsNull(row):
			out.SetNull(row)
		case in[2].IsNull(row):
			out.Ints[row] = 0
		default:
			out.Ints[row] = locate(in[0].Strings[row], in[1].Strings[row], in[2].Ints[row]-1)
		}
	}), c.asBytes(args[0]), c.asBytes(args[1]), args[2])
}

func newLevenshtein(c compiler, result columnar.Type, args []operand) Expr {
	var from, to []uint16
	var costs []int
	return c.strict(result, binary(stringSlot, stringSlot, intSlot, func(x, y string) (int64, bool) {
		from, to, costs = toUnits(from, x), toUnits(to, y), costs[:0]
		for j := range len(to) + 1 {
			costs = append(costs, j)
		}
		for i, a := range from {
			diagonal := costs[0]
			costs[0] = i + 1
			for j, b := range to {
				diagonal, costs[j+1] = costs[j+1], min(costs[j]+1, costs[j+1]+1, diagonal+columnar.OneIf(a != b))
			}
		}
		return int64(costs[len(to)]), true
	}), c.asJavaStrings(args)...)
}

// newSoundex is NULL if it meets a letter outside A to Z before the code is whole.
func newSoundex(c compiler, result columnar.Type, args []operand) Expr {
	const sounds, length = "01230120022455012623010202", 4
	caser := cases.Upper(language.English)
	var letters, capitals []byte
	return rewriting(compiler.asJavaString, func(dst []byte, text string) ([]byte, bool) {
		letters = letters[:0]
		for _, r := range text {
			if unicode.IsLetter(r) && r <= 0xffff {
				letters = utf8.AppendRune(letters, r)
			}
		}
		capitals, _, _ = transform.Append(caser, capitals[:0], letters)
		var last byte
		for i := 0; i < len(capitals) && len(dst) < length; i++ {
			letter := capitals[i]
			switch {
			case letter > 'Z':
				return dst, false
			case i == 0:
				dst = append(dst, letter)
			case letter == 'H' || letter == 'W':
				continue
			case sounds[letter-'A'] != '0' && sounds[letter-'A'] != last:
				dst = append(dst, sounds[letter-'A'])
			}
			last = sounds[letter-'A']
		}
		for len(dst) > 0 && len(dst) < length {
			dst = append(dst, '0')
		}
		return dst, true
	})(c, result, args)
}
