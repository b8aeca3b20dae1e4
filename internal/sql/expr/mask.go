package expr

import (
	"crypto/sha256"
	"slices"
	"time"
	"unicode"

	"github.com/tezling/tezling/internal/columnar"
	"github.com/tezling/tezling/internal/columnar/literal"
)

// maskSpan returns which of so many characters or digits a function hides, given its count n.
type maskSpan func(length, n int) (from, until int)

func maskAll(length, _ int) (int, int)          { return 0, length }
func maskFirst(_, n int) (int, int)             { return 0, n }
func maskLast(length, n int) (int, int)         { return length - n, length }
func maskAfterFirst(length, n int) (int, int)   { return n, length }
func maskBeforeLast(length, n int) (_, end int) { return 0, length - n }

const maskable = plainTexts | varchars | integers | dates

// unmasked is the replacement that keeps a character, or a part of a date.
const unmasked = -1

// mask holds a call's options, in the order of its arguments.
type mask struct {
	span                       maskSpan
	n                          int
	upper, lower, digit, other int
	number, day, month, year   int
}

// masking returns the signatures for each number of options. The first is a count, if the function has one.
func masking(span maskSpan, counted bool) (list []Signature) {
	number := Param{Kinds: ints, Constant: true}
	character := Param{Kinds: plainTexts, Constant: true, Like: `[\x00-\x{d7ff}]+`}
	options := []Param{number, character, character, character, character, number, number, number, number}[columnar.OneIf(!counted):]
	build := func(c compiler, result columnar.Type, args []operand) Expr {
		m := mask{span, 4, 'X', 'x', 'n', unmasked, 1, 1, 0, 0}
		targets := []*int{&m.n, &m.upper, &m.lower, &m.digit, &m.other, &m.number, &m.day, &m.month, &m.year}[columnar.OneIf(!counted):]
		for i, arg := range args[1:] {
			*targets[i] = int(arg.integer())
			if arg.Kind == columnar.String {
				*targets[i] = int([]rune(arg.value.String)[0]) // the text '1' for a number is then out of range, which means 1
			}
		}
		return m.build(c, result, args)
	}
	for n := range len(options) + 1 {
		list = append(list, onRows(build, maskable, maskable).and(options[:n]...))
	}
	// Ranger's policies pass -1 for other characters, and the text '1' for numbers.
	kept := slices.Clone(options)
	kept[len(kept)-5] = Param{Kinds: ints, Constant: true, Among: []float64{unmasked}}
	quoted := slices.Clone(kept)
	quoted[len(kept)-4] = Param{Kinds: plainTexts, Constant: true, Like: "1"}
	for n := len(kept) - 4; n <= len(kept); n++ {
		list = append(list, onRows(build, maskable, maskable).and(kept[:n]...))
	}
	for _, n := range []int{len(kept) - 3, len(kept)} {
		list = append(list, onRows(build, maskable, maskable).and(quoted[:n]...))
	}
	return list
}

func (m mask) build(c compiler, result columnar.Type, args []operand) Expr {
	m.n = max(m.n, 0)
	if m.number < 0 || m.number > 9 {
		m.number = 1
	}
	switch result.Kind {
	case columnar.Date:
		return c.strict(result, unary(intSlot, intSlot, m.onDate), args[0])
	case columnar.String, columnar.Varchar:
		var units []uint16
		return rewriting(compiler.repair, func(dst []byte, text string) ([]byte, bool) {
			units = toUnits(units, text)
			from, until := m.span(len(units), m.n)
			for i := max(from, 0); i < min(until, len(units)); i++ {
				units[i] = m.onUnit(units[i])
			}
			return appendFromUnits(dst, units), true
		})(c, result, args)
	}
	return c.settle(result, unary(intSlot, intSlot, func(x int64) (int64, bool) { return m.onNumber(x, result.Kind), true }), args[0])
}

func (m mask) onUnit(unit uint16) uint16 {
	replacement := m.other
	switch r := rune(unit); {
	case unicode.IsUpper(r):
		replacement = m.upper
	case unicode.IsLower(r):
		replacement = m.lower
	case unicode.IsDigit(r):
		replacement = m.digit
	}
	if replacement == unmasked {
		return unit
	}
	return uint16(replacement)
}

func (m mask) onNumber(x int64, kind columnar.Kind) (masked int64) {
	rest := literal.Wrap(max(x, -x), kind)
	length := 1
	for n := rest / 10; n != 0; n /= 10 {
		length++
	}
	from, until := m.span(length, m.n)
	if max(from, 0) >= min(until, length) && x == 0 {
		return 0
	}
	for place, weight := length-1, int64(1); place >= 0; place, weight, rest = place-1, weight*10, rest/10 {
		if from <= place && place < until {
			masked += int64(m.number) * weight
		} else {
			masked += rest % 10 * weight
		}
	}
	if x < 0 {
		return -masked
	}
	return masked
}

func (m mask) onDate(days int64) (int64, bool) {
	year, month, day := literal.Civil(days)
	if m.year != unmasked {
		year = m.year
	}
	if m.month != unmasked {
		month = 1
		if m.month > 0 && m.month < 12 {
			month += time.Month(m.month)
		}
	}
	if m.day != unmasked {
		day = 1
		if m.day > 0 && m.day <= 31 {
			day = m.day
		}
	}
	days = literal.Days(year, month, day)
	return days, days < literal.Days(year, month+1, 1)
}

var maskHashForms = forms(onRows(digest(compiler.repair, sha256.New), plainTexts, plainTexts).needs("hive.masking.algo=(sha256)?"))
