// Package sqlscript splits a file of Hive's SQL into its statements.
package sqlscript

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// token matches a comment, a quoted string or name, a word, or else one character. So an opening
// that is never closed is a token by itself.
var token = regexp.MustCompile(`(?s)^(?:--[^\n]*|/\*.*?\*/|/\*|'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*"|` + "`[^`]*`" + `|\w+|.)`)

// Hive does not parse these commands as SQL. In them, /* may be part of a path.
var plainCommands = []string{"set", "reset", "add", "dfs"}

// Statement is a statement without its comments.
type Statement struct {
	Line int // on which it begins
	Text string
}

// FirstToken returns the comment, quoted string, word or other character with which text begins.
func FirstToken(text string) string { return token.FindString(text) }

// FirstWord returns a statement's first token, in lower case.
func FirstWord(text string) string { return strings.ToLower(FirstToken(strings.TrimSpace(text))) }

// IsPlainCommand reports whether a statement is one, such as SET, that Hive does not parse as SQL.
func IsPlainCommand(text string) bool { return slices.Contains(plainCommands, FirstWord(text)) }

// nextToken returns the start of rest, which follows before in a statement.
func nextToken(before, rest string) string {
	if strings.HasPrefix(rest, "/*") && IsPlainCommand(before) {
		return "/"
	}
	return token.FindString(rest)
}

// isComment is false for a hint, which is meant for the planner.
func isComment(t string) bool {
	return strings.HasPrefix(t, "--") || strings.HasPrefix(t, "/*") && !strings.HasPrefix(t, "/*+")
}

// decodeScript takes UTF-8, or UTF-16 after a byte order mark, with any system's line ends.
func decodeScript(file []byte) (string, error) {
	text, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), file)
	if err != nil || !utf8.Valid(text) || slices.Contains(text, 0) {
		return "", errors.New("it is not text in UTF-8")
	}
	return strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(string(text)), nil
}

// Split returns a script's statements.
func Split(file []byte) (statements []Statement, err error) {
	rest, err := decodeScript(file)
	if err != nil {
		return nil, err
	}
	var text strings.Builder
	line, first := 1, 1
	finish := func() {
		if text.Len() > 0 {
			statements = append(statements, Statement{first, strings.TrimSpace(text.String())})
		}
		text.Reset()
	}
	for rest != "" {
		t := nextToken(text.String(), rest)
		switch {
		case slices.Contains([]string{"'", `"`, "`", "/*"}, t):
			return nil, fmt.Errorf("the %s on line %d is never closed", t, line)
		case t == ";":
			finish()
		case text.Len() == 0 && (isComment(t) || strings.TrimSpace(t) == ""):
		case isComment(t):
			text.WriteByte(' ')
		default:
			if text.Len() == 0 {
				first = line
			}
			text.WriteString(t)
		}
		line += strings.Count(t, "\n")
		rest = rest[len(t):]
	}
	finish()
	if len(statements) == 0 {
		return nil, errors.New("it holds no statement")
	}
	return statements, nil
}
