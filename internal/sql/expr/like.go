package expr

import (
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/tezling/tezling/internal/columnar"
)

// Hive has five ways to match, which disagree about backslashes and about U+FFFD.
var likeForms = []Signature{{
	Result: booleans, build: newLike,
	Args: []Param{{Kinds: texts}, {Kinds: plainTexts, Constant: true, Without: "\\\uFFFD"}},
}}

func newLike(c compiler, _ columnar.Type, args []operand) Expr {
	pattern := args[1].value.String
	if strings.Contains(pattern, "_") {
		return c.predicate(matching(stringSlot, func(text string) bool { return matchWildcards(text, pattern) }), c.repair(args[0]))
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
		n += count(c.matches(in[0].Strings[row]))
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

// matchWildcards takes valid UTF-8. After a mismatch, only the last percent sign needs to take more.
func matchWildcards(text, pattern string) bool {
	var retryText, retryPattern string
	canRetry := false
	for text != "" {
		switch {
		case strings.HasPrefix(pattern, "%"):
			pattern = pattern[1:]
			retryText, retryPattern, canRetry = text, pattern, true
		case strings.HasPrefix(pattern, "_"):
			text, pattern = afterRune(text), pattern[1:]
		case pattern != "" && pattern[0] == text[0]:
			text, pattern = text[1:], pattern[1:]
		case canRetry:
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
