package glob

import (
	"errors"
	"regexp"
	"regexp/syntax"
	"strings"
	"unicode/utf8"
)

// name is the part of a pattern between two slashes.
type name struct {
	pattern *regexp.Regexp // nil if it has no wildcard
	plain   string         // then, the name that it stands for
}

func (n name) matches(text string) bool {
	span := n.pattern.FindStringIndex(text)
	return span != nil && span[0] == 0 && span[1] == len(text)
}

// escaped leaves out what Java takes for the end of a line.
var escaped = regexp.MustCompile(`\\([^\n\r\x{85}\x{2028}\x{2029}])`)

func compileName(text string) (name, error) {
	if !strings.ContainsAny(text, `*?[{\`) {
		return name{plain: text}, nil
	}
	t := translation{}
	if err := t.read(text); err != nil {
		return name{}, err
	}
	pattern, err := regexp.Compile("(?s)^" + t.expression.String())
	if invalid, ok := errors.AsType[*syntax.Error](err); ok {
		return name{}, errors.New(invalid.Code.String()) // the user never wrote the expression that it quotes
	}
	if !t.hasWildcard {
		return name{plain: escaped.ReplaceAllString(text, "$1")}, nil
	}
	pattern.Longest()
	return name{pattern: pattern}, nil
}

// translation turns a name into a regular expression. Hadoop does so too, in the
// same dialect, and its oddities follow from that: \d is any digit, and since a
// wildcard is replaced even between brackets, [?] is a dot.
type translation struct {
	expression  strings.Builder
	hasWildcard bool
	inBrackets  bool
	openBraces  int
}

func (t *translation) read(text string) error {
	var previous rune
	escaping := false
	for _, c := range text {
		switch {
		case escaping && c < utf8.RuneSelf:
			t.expression.WriteString(`\` + string(c))
		case escaping:
			t.expression.WriteRune(c)
		case c == '[' && t.inBrackets:
			return errors.New("a [ has no ]")
		case c != '\\':
			t.expression.WriteString(t.translate(previous, c))
		}
		previous, escaping = c, c == '\\' && !escaping
	}
	switch {
	case escaping:
		return errors.New("it ends in a backslash")
	case t.inBrackets:
		return errors.New("a [ has no ]")
	case t.openBraces > 0:
		return errors.New("a { has no }")
	}
	return nil
}

func (t *translation) translate(previous, c rune) string {
	t.hasWildcard = t.hasWildcard || strings.ContainsRune("*?[{", c)
	switch {
	case c == '*':
		return ".*"
	case c == '?':
		return "."
	case c == '{':
		t.openBraces++
		return "(?:"
	case c == ',' && t.openBraces > 0:
		return "|"
	case c == '}' && t.openBraces > 0:
		t.openBraces--
		return ")"
	case c == '[', c == ']':
		t.inBrackets = c == '['
	case c == '!' && t.inBrackets && previous == '[':
		return "^"
	case c == '^' && !t.inBrackets, strings.ContainsRune(".$()|+", c):
		return `\` + string(c)
	}
	return string(c)
}
