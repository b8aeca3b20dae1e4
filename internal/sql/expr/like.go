package expr

import (
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/tezling/tezling/internal/columnar"
	"github.com/tezling/tezling/internal/columnar/literal"
)

// Hive has several matchers, which disagree about backslashes and about U+FFFD.
var likeForms = []Signature{{
	Result: booleans, build: newLike,
	Args: []Param{{Kinds: texts}, {Kinds: plainTexts, Constant: true, Without: "\\\uFFFD"}},
}}

func newLike(c compiler, _ columnar.Type, args []operand) Expr {
	pattern := args[1].value.String
	barred, isComplex := "", strings.Contains(pattern, "_")
	if c.LikeWithinLines && !c.Vectorized {
		barred = lineEnds
		isComplex = isComplex || strings.Contains(strings.TrimSuffix(strings.TrimPrefix(pattern, "%"), "%"), "%")
	}
	if isComplex {
		var repaired []byte
		return c.predicate(matching(stringSlot, func(text string) bool {
			if !utf8.ValidString(text) {
				repaired = literal.AppendRepaired(repaired[:0], text)
				text = columnar.Borrow(repaired)
			}
			if c.Vectorized {
				return matchLine(text, pattern)
			}
			return matchWildcards(text, pattern, barred)
		}), args[0])
	}
	parts := strings.Split(pattern, "%")
	if len(parts) == 1 {
		return c.compare(equal, args[0], args[1])
	}
	middle := slices.DeleteFunc(slices.Clone(parts[1:len(parts)-1]), func(part string) bool { return part == "" })
	return c.predicate(chain{parts[0], middle, parts[len(parts)-1]}.match, args[0])
}

// chain is a pattern whose only wildcard is the percent sign.
type chain struct {
	prefix string
	middle []string
	suffix string
}

func (c chain) match(out []columnar.Row, in []*columnar.Vector, rows []columnar.Row) []columnar.Row {
	n := 0
	for _, row := range rows {
		out[n] = row
		n += columnar.OneIf(c.matches(in[0].Strings[row]))
	}
	return out[:n]
}

func (c *chain) matches(text string) bool {
	if len(text) < len(c.prefix)+len(c.suffix) {
		return false
	}
	if c.prefix != "" && !strings.HasPrefix(text, c.prefix) || c.suffix != "" && !strings.HasSuffix(text, c.suffix) {
		return false
	}
	text = text[len(c.prefix) : len(text)-len(c.suffix)]
	for _, part := range c.middle {
		at := strings.Index(text, part)
		if at < 0 {
			return false
		}
		text = text[at+len(part):]
	}
	return true
}

const lineEnds = "\n\r\u0085\u2028\u2029"

// matchLine follows a regular expression of Java's with no flags: no wildcard takes the end of a
// line, and the text may have one more at its end.
func matchLine(text, pattern string) bool {
	if matchWildcards(text, pattern, lineEnds) {
		return true
	}
	last, size := utf8.DecodeLastRuneInString(text)
	if strings.HasSuffix(text, "\r\n") {
		size = 2
	}
	return strings.ContainsRune(lineEnds, last) && matchWildcards(text[:len(text)-size], pattern, lineEnds)
}

// matchWildcards takes valid UTF-8, in which no wildcard stands for a character of barred. After a
// mismatch, only the last percent sign needs to take more.
func matchWildcards(text, pattern, barred string) bool {
	isFree := func(text string) bool {
		first, _ := utf8.DecodeRuneInString(text)
		return first >= ' ' && first < utf8.RuneSelf || !strings.ContainsRune(barred, first)
	}
	var retryText, retryPattern string
	canRetry := false
	for text != "" {
		switch {
		case strings.HasPrefix(pattern, "%"):
			pattern = pattern[1:]
			retryText, retryPattern, canRetry = text, pattern, true
		case strings.HasPrefix(pattern, "_") && isFree(text):
			text, pattern = afterRune(text), pattern[1:]
		case pattern != "" && pattern[0] == text[0]:
			text, pattern = text[1:], pattern[1:]
		case canRetry && isFree(retryText):
			retryText = afterRune(retryText)
			text, pattern = retryText, retryPattern
		default:
			return false
		}
	}
	return strings.TrimLeft(pattern, "%") == ""
}

func afterRune(text string) string {
	_, size := utf8.DecodeRuneInString(text)
	return text[size:]
}
